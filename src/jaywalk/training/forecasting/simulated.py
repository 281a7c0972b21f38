"""Examples from simulated drives: a tracker's own output, or true histories, against the true future."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from jaywalk.core.arrays import Array, Bools, Complexes, Ints
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.randomness import generator
from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.studies.plan import Plan
from jaywalk.loop.episodes import EpisodeSpec, iterate_steps
from jaywalk.loop.oracles.tracking import true_tracks
from jaywalk.prediction.modeseq.design import Design, Span
from jaywalk.prediction.modeseq.lanes import map_of
from jaywalk.prediction.modeseq.scene_builder import SceneBuilder
from jaywalk.prediction.modeseq.scenes import EGO, Agents, views_of
from jaywalk.sim.simulator import NO_ACTOR, Simulator
from jaywalk.training.driving import Arrays, sample_episodes
from jaywalk.training.forecasting.examples import Data, Examples

SCENARIOS = ("urban/train", "nuisance", "busy-street", "child-dart-out")
DRIVES = {"surrogate": 64, "lidar": 16, "fusion": 8}
"""Seeds for each stack. The cheap ones give the variety of scenes, and the real ones the real errors."""
_SPAN = Span()
_STRIDE, _BYSTANDER_SHARE, _WITHOUT_MAP = 3, 0.06, 0.05
_TRUE_EVERY, _VALIDATION_EVERY = 10, 8
"""One episode in ten gives true histories, since the predictor gets those when the tracker is repaired."""
_MAX_TRACK_ERROR, _TELEPORT = 1.5, 50.0


def _may_matter(agents: Agents, ego: Array) -> Bools:
    """Say which agents are, or are forecast to come, near the path of (A, 7) egos. The true future plays no part."""
    positions = np.column_stack([agents.position[:, 0], agents.guess]) - as_points(ego[:, :2])[:, None]
    positions *= np.exp(-1j * ego[:, 2:3])
    ahead, beside = positions[:, 0].real, np.abs(positions.imag).min(axis=1)
    return np.asarray((ahead > 0) & (ahead < 12 + 3.5 * ego[:, 3]) & (beside < 2.8 + 0.04 * ahead))


def _futures(agents: Agents, actor_ids: Ints, true_paths: Complexes, dt: float) -> Complexes:
    """Return (A, H) target futures from (S, N) true positions.

    A false positive stays where it is, and a track far from its actor moves in parallel with that actor.
    """
    ahead = np.rint(np.array(_SPAN.ahead) / dt).astype(np.int64)
    # The added column answers for `NO_ACTOR`, and the added rows for the time after the episode.
    paths = np.pad(np.pad(true_paths, ((0, 0), (0, 1))), ((0, ahead[-1]), (0, 0)), constant_values=np.nan)
    now, future = paths[agents.scene, actor_ids], paths[agents.scene[:, None] + ahead, actor_ids[:, None]]
    error = agents.position[:, 0] - now
    shift = error * ((actor_ids == NO_ACTOR) | (np.abs(error) > _MAX_TRACK_ERROR + agents.size[:, 0] / 4))
    return np.where(np.abs(future - now[:, None]) < 3 * _TELEPORT, future + shift[:, None], np.nan)


def episode_examples(
    design: Design, tracked: bool, spec: EpisodeSpec, simulator: Simulator, bystander_share: float = _BYSTANDER_SHARE
) -> Arrays:
    """Run an episode, and return its examples as arrays. Histories are the tracker's if `tracked`, and else true.

    Of the agents that are far from the ego's path, `bystander_share` are drawn.
    """
    draws = generator(spec.case.seed, f"examples of {spec.case.name}")
    tracked &= bool(draws.integers(_TRUE_EVERY))
    phase, scenes, actor_ids, egos, true_paths = draws.integers(_STRIDE), [], [], [], []
    for loop in iterate_steps(spec, simulator):
        truth = loop.sim_step.truth
        if not truth.step:
            builder = SceneBuilder(_SPAN, loop.setup)
        tracks = loop.stack_output.tracks if tracked else true_tracks(truth)
        seen = builder.add_step(tracks, loop.context)
        true_paths.append(as_points(truth.actor_states.position[:, :2]))
        egos.append(truth.ego)
        if truth.step % _STRIDE == phase or not truth.step:
            scenes.append(seen)
            actor_ids.append(np.append(loop.stack_output.track_actor_ids if tracked else tracks.id, NO_ACTOR))
    agents = stack_rows(scenes)
    views = views_of(agents, map_of(loop.setup.road), design, _SPAN)
    # Recorded logs have no map.
    mapped = draws.random(len(egos))[agents.scene, None, None] > _WITHOUT_MAP
    views = views.replace(lane_traits=views.lane_traits * mapped)
    drawn = _may_matter(agents, np.array(egos)[agents.scene]) | (draws.random(len(agents)) < bystander_share)
    future = _futures(agents, np.concatenate(actor_ids), np.array(true_paths), loop.setup.dt)
    future[agents.category == EGO] = np.nan
    return Examples.of(views, future, drawn).pruned(design.encoder_layers + (design.joint > 1)).as_arrays()


def simulated_data(
    plans: Sequence[Plan], design: Design, tracked: bool, work: Path, executor_config: ExecutorConfig
) -> Data:
    """Run the plans, and split their examples. One seed in eight is for validation, so no layout is in both parts."""
    parts: tuple[list[Examples], list[Examples]] = [], []
    for number, plan in enumerate(plans):
        episodes = sample_episodes(
            plan, partial(episode_examples, design, tracked), work / str(number), executor_config, progress=True
        )
        for episode, arrays in enumerate(episodes):
            seed = plan.locate(episode)[1] - plan.seeds.start
            parts[seed % _VALIDATION_EVERY == 1].append(Examples.from_arrays(arrays))
    return Data(_SPAN, *map(Examples.joined, parts))
