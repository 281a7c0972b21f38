"""People's trajectories as each of a rig's cameras sees them, true or tracked, with their true futures."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Bytes, Complexes, Ints
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.models.torch_models import load_model
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, Category
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.episodes import EpisodeSpec, iterate_steps
from jaywalk.loop.oracles.tracking import true_tracks
from jaywalk.prediction.histories import Histories, motion_of
from jaywalk.prediction.multiverse.grid import AGO, AHEAD, COLUMNS, ROWS, SEEN, TIMES, Viewpoint, fill_history
from jaywalk.prediction.multiverse.network import MultiverseNetwork
from jaywalk.prediction.multiverse.segmentation import Segmenter, scene_classes
from jaywalk.sim.simulator import NO_ACTOR, Simulator
from jaywalk.training.driving import Arrays

_EVERY, _TELEPORT = 6, 100.0


class PeopleInView(NamedTuple):
    """The tracked people that the first camera shows at one step. Positions are x + iy in the world, m."""

    step: int
    views: list[Viewpoint]
    classes: list[Bytes]
    actors: Ints
    tracked: Complexes
    """(N, 8) the tracks' histories."""
    true: Complexes
    """(N, 8) the true histories, from the steps at which the actor was visible; NaN if it is not visible now."""


def _people_in_view(
    loop: Loop, segmenter: Segmenter, tracked: Complexes, true: Complexes, visible: Ints
) -> PeopleInView:
    (frame, truth), actor_ids = loop.sim_step, loop.stack_output.track_actor_ids
    views = [Viewpoint(camera, truth.ego) for camera in loop.setup.rig.cameras]
    people = np.append(CATEGORY_OF_KIND[truth.actor_states.kind] == Category.PEDESTRIAN, False)
    rows = np.flatnonzero(people[actor_ids] & (actor_ids != NO_ACTOR) & views[0].shows(tracked[:, -1, 0]))
    by_actor = np.full((len(truth.actor_states), SEEN), np.nan, complex)
    by_actor[visible] = fill_history(true)
    classes = [scene_classes(segmenter, frame.image(n), view.camera) for n, view in enumerate(views) if len(rows)]
    return PeopleInView(
        truth.step, views, classes, actor_ids[rows], fill_history(tracked[rows]), by_actor[actor_ids[rows]]
    )


def walks_of(spec: EpisodeSpec, simulator: Simulator, segmenter: Segmenter) -> Iterator[tuple[PeopleInView, Complexes]]:
    """Run an episode, and yield some of its steps, each with (N, 12) true futures; NaN past the episode's end."""
    samples, positions = [], []
    for loop in iterate_steps(spec, simulator):
        truth, tracks, exact = loop.sim_step.truth, loop.stack_output.tracks, true_tracks(loop.sim_step.truth)
        if not truth.step:
            from_tracks, from_truth = (Histories(AGO, loop.setup.dt, 2) for _ in range(2))
        histories = from_tracks.add(tracks.id, motion_of(tracks)), from_truth.add(exact.id, motion_of(exact))
        positions.append(as_points(truth.actor_states.position[:, :2]))
        if truth.step % _EVERY == _EVERY - 1:
            samples.append(_people_in_view(loop, segmenter, *histories, exact.id))
    ahead = np.rint(TIMES / loop.setup.dt).astype(np.int64)
    paths = np.pad(positions, ((0, ahead[-1]), (0, 0)), constant_values=np.nan)
    for sample in (each for each in samples if len(each.actors)):
        future = paths[sample.step + ahead, sample.actors[:, None]]
        yield sample, np.where(np.abs(future - sample.tracked[:, -1:]) < _TELEPORT, future, np.nan)


def grid_examples(model: Path, spec: EpisodeSpec, simulator: Simulator) -> Arrays:
    """Return (N, V, 20) past and future in cells, and (N, V, rows, columns) classes, for the rig's V cameras."""
    segmenter, count = load_model(MultiverseNetwork, model, "multiverse")[0].segmenter, len(spec.stack.rig.cameras)
    paths, scenes = [np.empty((0, count, SEEN + AHEAD), complex)], [np.empty((0, count, ROWS, COLUMNS), np.uint8)]
    for sample, future in walks_of(spec, simulator, segmenter):
        whole, grids = (
            np.column_stack([sample.tracked, future]),
            [v.grids(sample.tracked[:, -1]) for v in sample.views],
        )
        each_view = list(zip(sample.views, grids, sample.classes, strict=True))
        paths.append(np.stack([grid.to_cells(view.to_image(whole)) for view, grid, _ in each_view], axis=1))
        scenes.append(np.stack([grid.scenes(classes, view.camera) for view, grid, classes in each_view], axis=1))
    known = np.isfinite(np.concatenate(paths)[:, 0, SEEN + 2])
    return {"paths": np.concatenate(paths)[known].astype(np.complex64), "scenes": np.concatenate(scenes)[known]}
