"""People's ways as each camera of a rig sees them, from truth or from the tracker, with their true futures."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Bytes, Complexes, Ints
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.models.torch_models import load_model
from jaywalk.core.records import DEFAULT_STEP_SECONDS
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, Category
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.episodes import EpisodeSpec, iterate_steps
from jaywalk.loop.stages.oracles import true_tracks
from jaywalk.prediction.histories import Histories, motion_of
from jaywalk.prediction.multiverse.grid import AGO, AHEAD, COLUMNS, ROWS, SEEN, TIMES, Viewpoint, completed
from jaywalk.prediction.multiverse.network import MultiverseNetwork
from jaywalk.prediction.multiverse.segmentation import Segmenter, scene_classes
from jaywalk.sim.simulator import NO_ACTOR, Simulator
from jaywalk.training.driving import Arrays

_AHEAD_STEPS, _EVERY, _LEAP = np.rint(TIMES / DEFAULT_STEP_SECONDS).astype(np.int64), 6, 100.0


class Sighted(NamedTuple):
    """The tracked people of one moment that the first camera shows. Places are x + iy in the world, m."""

    step: int
    views: list[Viewpoint]
    classes: list[Bytes]
    actors: Ints
    tracked: Complexes
    """(N, 8)"""
    true: Complexes
    """(N, 8) from the moments at which the actor was visible; NaN if it is not visible now."""


def _sighted(loop: Loop, segmenter: Segmenter, tracked: Complexes, true: Complexes, visible: Ints) -> Sighted:
    (frame, truth), actor_ids = loop.sim_step, loop.stack_output.track_actor_ids
    views = [Viewpoint(camera, truth.ego) for camera in loop.setup.rig.cameras]
    people = np.append(CATEGORY_OF_KIND[truth.actor_states.kind] == Category.PEDESTRIAN, False)
    rows = np.flatnonzero(people[actor_ids] & (actor_ids != NO_ACTOR) & views[0].shows(tracked[:, -1, 0]))
    by_actor = np.full((len(truth.actor_states), SEEN), np.nan, complex)
    by_actor[visible] = completed(true)
    classes = [scene_classes(segmenter, frame.image(n), view.camera) for n, view in enumerate(views) if len(rows)]
    return Sighted(truth.step, views, classes, actor_ids[rows], completed(tracked[rows]), by_actor[actor_ids[rows]])


def walks_of(spec: EpisodeSpec, simulator: Simulator, segmenter: Segmenter) -> Iterator[tuple[Sighted, Complexes]]:
    """Some moments of an episode, each with (N, 12) true futures; NaN past the episode's end."""
    sim_steps, places = [], []
    from_tracks, from_truth = (Histories(AGO, DEFAULT_STEP_SECONDS, 2) for _ in range(2))
    for loop in iterate_steps(spec, simulator):
        truth, tracks, exact = loop.sim_step.truth, loop.stack_output.tracks, true_tracks(loop.sim_step.truth)
        histories = from_tracks.add(tracks.id, motion_of(tracks)), from_truth.add(exact.id, motion_of(exact))
        places.append(as_points(truth.actor_states.position[:, :2]))
        if truth.step % _EVERY == _EVERY - 1:
            sim_steps.append(_sighted(loop, segmenter, *histories, exact.id))
    paths = np.pad(places, ((0, _AHEAD_STEPS[-1]), (0, 0)), constant_values=np.nan)
    for sim_step in (each for each in sim_steps if len(each.actors)):
        future = paths[sim_step.step + _AHEAD_STEPS, sim_step.actors[:, None]]
        yield sim_step, np.where(np.abs(future - sim_step.tracked[:, -1:]) < _LEAP, future, np.nan)


def gridded(model: Path, spec: EpisodeSpec, simulator: Simulator) -> Arrays:
    """(N, V, 20) past and future in cells, and (N, V, rows, columns) classes, for the rig's V cameras."""
    segmenter, count = load_model(MultiverseNetwork, model, "multiverse")[0].segmenter, len(spec.stack.rig.cameras)
    paths, scenes = [np.empty((0, count, SEEN + AHEAD), complex)], [np.empty((0, count, ROWS, COLUMNS), np.uint8)]
    for sim_step, future in walks_of(spec, simulator, segmenter):
        whole, grids = (
            np.column_stack([sim_step.tracked, future]),
            [v.grids(sim_step.tracked[:, -1]) for v in sim_step.views],
        )
        each_view = list(zip(sim_step.views, grids, sim_step.classes, strict=True))
        paths.append(np.stack([grid.to_cells(view.to_image(whole)) for view, grid, _ in each_view], axis=1))
        scenes.append(np.stack([grid.scenes(classes, view.camera) for view, grid, classes in each_view], axis=1))
    known = np.isfinite(np.concatenate(paths)[:, 0, SEEN + 2])
    return {"paths": np.concatenate(paths)[known].astype(np.complex64), "scenes": np.concatenate(scenes)[known]}
