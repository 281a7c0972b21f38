"""Trains Multiverse on true trajectories with SimAug, and then fine-tunes it on a stack's tracks."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from rich.progress import Progress
from torch import Tensor

from jaywalk.core.errors import InputError
from jaywalk.core.models.torch_models import state_bytes
from jaywalk.core.world.rig import Rig
from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.studies.plan import Plan, plan_hash
from jaywalk.prediction.multiverse.grid import COLUMNS, ROWS, SEEN, UNSEEN
from jaywalk.prediction.multiverse.network import Forecaster, MultiverseNetwork, scene_shares
from jaywalk.results.folders import replace_file
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.training.driving import Arrays, sample_episodes
from jaywalk.training.errors.from_stack import SCENARIOS
from jaywalk.training.fitting import Schedule, best_device, fit
from jaywalk.training.multiverse.scenes import MOUNTINGS, fit_segmenter
from jaywalk.training.multiverse.walks import grid_examples
from jaywalk.training.work_dir import work_dir

MODEL, BEFORE_FINE_TUNING = "multiverse.pt", "multiverse-true-boxes.pt"
_BATCH, _MIXING, _WITHOUT_SCENE, _FAR_OUT = 32, 0.2, 0.1, 20.0


class Effort(NamedTuple):
    """How much data Multiverse is trained on, and for how long."""

    streets: int
    seeds: int
    """The seeds of each scenario for true trajectories. A third as many are driven with the stack."""
    steps: int
    simaug: bool = True


def losses(model: Forecaster, paths: Tensor, scene: Tensor) -> Tensor:
    """Return (B,) losses for (B, 20, 2) points in cells, which are NaN where the future is not known."""
    known, past, future = paths[:, SEEN:, 0].isfinite(), paths[:, :SEEN], paths[:, SEEN:].nan_to_num()
    half = paths.new_tensor((COLUMNS // 2, ROWS // 2))
    column, row = (future.round().clamp(-half, half) + half).long().unbind(dim=2)
    log_probabilities, points = model(past, scene, row * COLUMNS + column)
    # A small step up the image is a long one on the ground.
    off = ((points - future).abs() + 0.3 * (model.line(past) - future).abs()) @ paths.new_tensor((2.0, 6.0))
    each: Tensor = ((off - log_probabilities) * known).sum(dim=1) / known.sum(dim=1)
    return each


def mixed_with_hardest(model: Forecaster, paths: Tensor, scenes: Tensor, share: Tensor) -> tuple[Tensor, Tensor]:
    """Apply SimAug: blend the first of (B, V, ...) views with the other one that has the highest loss."""
    with torch.no_grad():
        hardness = losses(model, paths[:, 1:].flatten(0, 1), scenes[:, 1:].flatten(0, 1)).view(len(paths), -1)
    hardest = torch.arange(len(paths)), 1 + hardness.argmax(dim=1)
    mixed = torch.lerp(paths[:, 0], paths[hardest], share.view(-1, 1, 1))
    return mixed, torch.lerp(scenes[:, 0], scenes[hardest], share.view(-1, 1, 1, 1))


def _loss(model: Forecaster, walks: Arrays, simaug: bool, draws: np.random.Generator, _step: int) -> Tensor:
    rows, device = draws.integers(len(walks["paths"]), size=_BATCH), best_device()
    trajectories, classes = walks["paths"][rows], walks["scenes"][rows]
    trajectories[::2], classes[::2] = -trajectories[::2].conj(), classes[::2, :, :, ::-1]
    classes[draws.random(_BATCH) < _WITHOUT_SCENE] = UNSEEN
    paths = torch.view_as_real(torch.as_tensor(trajectories, device=device)).clamp(-_FAR_OUT, _FAR_OUT)
    scenes = scene_shares(torch.as_tensor(classes, device=device))
    if not simaug:
        return losses(model, paths[:, 0], scenes[:, 0]).mean()
    share = torch.as_tensor(draws.beta(_MIXING, _MIXING, _BATCH), dtype=torch.float32, device=device)
    return losses(model, *mixed_with_hardest(model, paths, scenes, share)).mean()


def _walks(stack: Stack, seeds: int, model: Path, folder: Path, executor_config: ExecutorConfig) -> Arrays:
    plan = Plan.of(SCENARIOS, {}, 0, seeds, [stack], [ComponentSpec.choose("agent", "planner")], ["embedded"])
    episodes = list(sample_episodes(plan, partial(grid_examples, model), folder, executor_config, progress=False))
    walks = {name: np.concatenate([episode[name] for episode in episodes]) for name in episodes[0]}
    if not len(walks["paths"]):
        raise InputError(f"the stack {stack.name} tracked nobody in view of its first camera.")
    return walks


def fit_multiverse(
    work: Path, stack: Stack, effort: Effort, executor_config: ExecutorConfig, progress: Progress
) -> dict[str, bytes]:
    """Train both phases, and return the contents of their weights files by name."""
    torch.manual_seed(0)
    network, made, segmenter_file = MultiverseNetwork().to(best_device()), {}, work.resolve() / "segmenter.pt"
    fit_segmenter(network.segmenter, effort.streets, 4 * effort.streets, work, progress)
    replace_file(segmenter_file, state_bytes(network))
    true_stack = replace(Stack.load("ideal"), rig=Rig.of(cameras=MOUNTINGS, lidar=None))
    for name, phase_stack, seeds, simaug, schedule in (
        (BEFORE_FINE_TUNING, true_stack, effort.seeds, effort.simaug, Schedule(effort.steps, 8e-3)),
        (MODEL, stack, effort.seeds // 3 + 1, False, Schedule(effort.steps // 2 + 1, 5e-3)),
    ):
        task = progress.add_task(f"Driving {phase_stack.name}", total=None)
        walks = _walks(phase_stack, seeds, segmenter_file, work / Path(name).stem, executor_config)
        progress.update(task, total=1, completed=1)
        checkpoint = work / f"{effort.steps}-{effort.simaug}-{name}"
        fit(network.forecaster, partial(_loss, network.forecaster, walks, simaug), schedule, checkpoint, progress)
        made[name] = state_bytes(network)
    return made


def train_multiverse(
    out: Path, stack: Stack, effort: Effort, executor_config: ExecutorConfig, progress: Progress
) -> Path:
    """Train Multiverse in `out`, and return its weights file. The same call resumes after an interruption."""
    if not stack.rig.cameras:
        raise InputError(f"Multiverse needs a camera, and the stack {stack.name} has none.")
    with work_dir(out, f"multiverse {effort.streets} {plan_hash(stack.describe())[:8]}") as work:
        for name, content in fit_multiverse(work, stack, effort, executor_config, progress).items():
            replace_file(out / name, content)
    return out / MODEL
