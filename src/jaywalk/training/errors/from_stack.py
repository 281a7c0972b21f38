"""Makes a surrogate of a stack: drives it, samples its errors, and fits the model."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from jaywalk.core.errors import InputError
from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.studies.plan import Plan, plan_hash
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.results.error_models import MODEL, STACK
from jaywalk.results.folders import replace_file
from jaywalk.scenarios.logical import Source
from jaywalk.scenarios.suites import gather
from jaywalk.sim.simulator import Simulator
from jaywalk.stack.components import MODELLED, ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.training.driving import Arrays, sample_episodes
from jaywalk.training.errors.fitting import fit_error_model
from jaywalk.training.errors.samples import ACTOR_COLUMNS, Samples
from jaywalk.training.errors.simulated import sample_errors
from jaywalk.training.work_dir import work_dir

SCENARIOS = ("urban/train", "nuisance", "busy-street")
LIGHTS = ("day", "dusk", "night")
_REPLACED = ("detection", "localization")


def _sampled(spec: EpisodeSpec, simulator: Simulator) -> Arrays:
    return dict(zip(Samples._fields, map(np.asarray, sample_errors(spec, simulator)), strict=True))


def collect(plan: Plan, folder: Path, executor_config: ExecutorConfig, progress: bool) -> Iterator[Samples]:
    """Yield the samples of each of the plan's episodes, which are cached in the folder."""
    for stored in sample_episodes(plan, _sampled, folder, executor_config, progress):
        actors, false_positives, *numbers = (stored[key] for key in Samples._fields)
        yield Samples(actors, false_positives, *map(int, numbers))


def train_error_model(plan: Plan, out: Path, executor_config: ExecutorConfig, progress: bool) -> Path:
    """Fit an error model in `out`, and return a stack file that uses it for detection and localization."""
    (stack := plan.arms[0].stack).component("detection")
    plan.check()
    executor_config.check(plan.addresses)
    with work_dir(out, plan_hash(plan.describe())) as work:
        episodes = list(collect(plan, work, executor_config, progress))
        if all(np.isnan(each.actors[:, ACTOR_COLUMNS.index("score")]).all() for each in episodes):
            raise InputError("the stack detected nobody in these scenarios, so there is nothing to fit.")
        replace_file(out / MODEL, fit_error_model(episodes).as_bytes(stack.rig))
    return write_stack(stack, f"A model of the errors of {stack.name}.", out)


def write_stack(stack: Stack, description: str, out: Path) -> Path:
    """Write and return a stack file in which the folder's model takes the place of detection and localization."""
    content = {"description": description, **stack.describe()}
    content |= {stage: {"use": MODELLED, "model": MODEL} for stage in _REPLACED}
    content["faults"] = stack.repaired(frozenset(_REPLACED)).describe()["faults"]
    replace_file(out / STACK, yaml.safe_dump(content, allow_unicode=True, sort_keys=False).encode())
    return out / STACK


def sampling_plan(
    targets: Sequence[Source], settings: Mapping[str, Any], seeds: range, stack: Stack, agent: ComponentSpec, sim: str
) -> Plan:
    """Plan the episodes to sample. A scenario with a `light` parameter runs in every light, unless that is set."""
    targets = targets or SCENARIOS
    if any("light" in suite_item.logical.parameters for suite_item in gather(targets, settings).items):
        settings = {"light": LIGHTS, **settings}
    return Plan.of(targets, settings, seeds.start, len(seeds), [stack], [agent], [sim])
