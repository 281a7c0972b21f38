"""Makes a surrogate of a stack: drives it, samples its errors, and fits the model."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.studies.plan import Plan, plan_hash
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.results.folders import replace_file
from jaywalk.scenarios.logical import Source
from jaywalk.scenarios.suites import gather
from jaywalk.sim.simulator import Simulator
from jaywalk.stack.components import MODELLED, ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.training.driving import Arrays, driven
from jaywalk.training.error_model import fit_error_model
from jaywalk.training.error_samples import Samples, sample_errors
from jaywalk.training.work_dir import work_dir

SCENARIOS = ("urban/train", "nuisance", "busy-street")
LIGHTS = ("day", "dusk", "night")
MODEL, STACK = "error-model.npz", "stack.yaml"
_REPLACED = ("detection", "localization")


def _sampled(spec: EpisodeSpec, simulator: Simulator) -> Arrays:
    return {name: np.asarray(part) for name, part in sample_errors(spec, simulator)._asdict().items()}


def collect(plan: Plan, folder: Path, executor_config: ExecutorConfig, progress: bool) -> Iterator[Samples]:
    for stored in driven(plan, _sampled, folder, executor_config, progress):
        yield Samples(stored["actors"], stored["ghosts"], int(stored["light"]))


def train_error_model(plan: Plan, out: Path, executor_config: ExecutorConfig, progress: bool) -> Path:
    """Returns a stack file: the plan's stack, with the model in place of its detection and localization."""
    plan.check()
    executor_config.check(plan.addresses)
    with work_dir(out, plan_hash(plan.describe())) as work:
        replace_file(out / MODEL, fit_error_model(list(collect(plan, work, executor_config, progress))).as_bytes())
    stack = plan.arms[0].stack
    content = {"description": f"A model of the errors of {stack.name}.", **stack.describe()}
    content |= {stage: {"use": MODELLED, "model": MODEL} for stage in _REPLACED}
    content["faults"] = stack.repaired(frozenset(_REPLACED)).describe()["faults"]
    replace_file(out / STACK, yaml.safe_dump(content, allow_unicode=True, sort_keys=False).encode())
    return out / STACK


def sampling_plan(
    targets: Sequence[Source], settings: Mapping[str, Any], seeds: range, stack: Stack, agent: ComponentSpec, sim: str
) -> Plan:
    """Scenarios that have a `light` are driven in each one, unless it is set."""
    targets = targets or SCENARIOS
    if any("light" in suite_item.logical.parameters for suite_item in gather(targets, settings).items):
        settings = {"light": LIGHTS, **settings}
    return Plan.of(targets, settings, seeds.start, len(seeds), [stack], [agent], [sim])
