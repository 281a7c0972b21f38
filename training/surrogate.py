"""Makes a surrogate of a stack: drives it, samples its errors, and fits the model."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from ..core.errors import StageError
from ..evaluation.episodes import Trial
from ..evaluation.folders import replace_file
from ..evaluation.parts import MODELLED, Part
from ..evaluation.stack import Stack
from ..evaluation.studies.orders import Row
from ..evaluation.studies.plan import Plan, plan_hash
from ..evaluation.studies.runner import progress_bar, run_episodes
from ..evaluation.studies.workers import Capacity
from ..scenarios.families import Source
from ..scenarios.suites import gather
from ..sim.simulator import Simulator
from .error_model import fit_error_model
from .error_samples import Samples, sample_errors
from .workshop import workshop

SCENARIOS = ("urban/train", "nuisance", "busy-street")
LIGHTS = ("day", "dusk", "night")
MODEL, STACK = "error-model.npz", "stack.yaml"
_REPLACED = ("detection", "localization")


def _sampled(trial: Trial, simulator: Simulator) -> Row:
    np.savez_compressed(file := BytesIO(), **sample_errors(trial, simulator)._asdict())
    return {"samples": file.getvalue()}


def collect(plan: Plan, folder: Path, capacity: Capacity, progress: bool) -> Iterator[Samples]:
    """Each episode's samples are kept in the folder, so that none is driven twice."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"{episode}.npz" for episode in range(len(plan))]
    missing = [episode for episode, file in enumerate(files) if not file.exists()]
    with (
        progress_bar(progress, len(plan), len(plan) - len(missing)) as advance,
        closing(run_episodes(plan, missing, len(missing), _sampled, capacity)) as rows,
    ):
        for row in rows:
            if row["error"]:
                raise StageError(f"{row['scenario']}, seed {row['seed']}: {row['error']}")
            replace_file(files[row["episode"]], row["samples"])
            advance()
    for file in files:
        with np.load(file) as stored:
            yield Samples(stored["actors"], stored["ghosts"], int(stored["light"]))


def train_error_model(plan: Plan, out: Path, capacity: Capacity, progress: bool) -> Path:
    """Returns a stack file: the plan's stack, with the model in place of its detection and localization."""
    plan.check()
    capacity.check(plan.addresses)
    with workshop(out, plan_hash(plan.describe())) as work:
        replace_file(out / MODEL, fit_error_model(list(collect(plan, work, capacity, progress))).as_bytes())
    stack = plan.arms[0].stack
    content = {"description": f"A model of the errors of {stack.name}.", **stack.describe()}
    content |= {stage: {"use": MODELLED, "model": MODEL} for stage in _REPLACED}
    content["faults"] = stack.repaired(frozenset(_REPLACED)).describe()["faults"]
    replace_file(out / STACK, yaml.safe_dump(content, allow_unicode=True, sort_keys=False).encode())
    return out / STACK


def sampling_plan(
    targets: Sequence[Source], settings: Mapping[str, Any], seeds: range, stack: Stack, agent: Part, sim: str
) -> Plan:
    """Scenarios that have a `light` are driven in each one, unless it is set."""
    targets = targets or SCENARIOS
    if any("light" in member.family.parameters for member in gather(targets, settings).members):
        settings = {"light": LIGHTS, **settings}
    return Plan.of(targets, settings, seeds.start, len(seeds), [stack], [agent], [sim])
