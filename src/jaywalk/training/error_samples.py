"""What a stack made of each actor, and its ghosts, step by step through one episode."""

import math
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.boxes import growth_shift
from jaywalk.core.geometry.frames import rotation
from jaywalk.core.records import Detections
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, Category
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.episodes import Trial, moments_of
from jaywalk.loop.surrogate import model as at
from jaywalk.loop.surrogate.model import AHEAD, BESIDE, GHOST_CELLS, bin_of, error_axes, light_of
from jaywalk.loop.surrogate.stages import cell_for
from jaywalk.sim.simulator import NO_ACTOR, Simulator, Truth

ACTOR_COLUMNS = (
    "cell",
    "share",
    "score",
    "category",
    "along",
    "across",
    "stated_along",
    "stated_across",
    "longer",
    "wider",
    "turned",
)
GHOST_COLUMNS = ("cell", "is_new", "score", "stated", "moved")
_SAME_GHOST = 0.7


class Samples(NamedTuple):
    actors: Floats
    """(S, N, 11) `ACTOR_COLUMNS`; NaN from the score on where the actor was missed."""
    ghosts: Floats
    """(G, 5) `GHOST_COLUMNS`. `cell` is that of its first step, and `moved` is NaN unless it goes on to the next."""
    light: int


def _errors(located: Detections, row: int, truth: Truth, actor: int) -> tuple[float, ...]:
    assert located.position is not None and located.size is not None
    assert located.heading is not None and located.covariance is not None
    bodies, (length, width, _) = truth.bodies, located.size[row]
    dx, dy = bodies.position[actor, :2] - truth.ego[:2]
    axis, side = error_axes(bodies.kind[actor], dx, dy, bodies.heading[actor])
    turned = (located.heading[row] - axis + math.pi / 2) % math.pi - math.pi / 2
    grown = np.array([length, width]) - bodies.size[actor, :2]
    error = located.position[row] - bodies.position[actor, :2]
    if bodies.kind[actor] >= at.FIRST_VEHICLE:
        error -= growth_shift(dx, dy, axis, length, width, *grown)
    frame = rotation(axis)
    stated = np.sqrt(np.abs(np.diag(frame.T @ located.covariance[row] @ frame)))
    return located.score[row], located.category[row], *error @ frame * (1, side), *stated, *grown, turned


class _Collector:
    def __init__(self, loop: Loop) -> None:
        self._loop, self.light = loop, light_of(loop.staging.scenario.weather)
        self.actors: list[Floats] = []
        self.ghosts: list[list[float]] = []
        self._standing: list[tuple[int, Floats, list[float]]] = []

    def note(self) -> None:
        truth, percept = self._loop.moment.truth, self._loop.percept
        bodies, sight, located = truth.bodies, truth.sight, percept.located
        rows, others = np.full((len(bodies), len(ACTOR_COLUMNS)), np.nan), []
        seen = (bodies.kind, bodies.position, sight.share, sight.in_camera, *truth.ego[:2], self.light)
        rows[:, 0], rows[:, 1] = [cell_for(*seen, actor) for actor in range(len(bodies))], sight.share
        for row in np.argsort(-located.score, kind="stable").tolist():
            actor = int(percept.owners[located.key[row]])  # type: ignore[index]
            # A sliver of a car that passes for a person acts as a ghost does, and so does a second box on one actor.
            sliver = actor != NO_ACTOR and {located.category[row], CATEGORY_OF_KIND[bodies.kind[actor]]} in _UNLIKE
            if actor == NO_ACTOR or sliver or not np.isnan(rows[actor, 2]):
                others.append(row)
            else:
                rows[actor, 2:] = _errors(located, row, truth, actor)
        self.actors.append(rows)
        self._note_ghosts(located.select(np.array(others, int)), truth)

    def _note_ghosts(self, found: Detections, truth: Truth) -> None:
        assert found.position is not None and found.covariance is not None
        earlier, self._standing = self._standing, []
        for category, score, place, covariance in zip(
            found.category, found.score, found.position, found.covariance, strict=True
        ):
            s, d = self._loop.setup.route.line.project(*place)
            row, column = bin_of(AHEAD, s - truth.ego.station) - 1, bin_of(BESIDE, abs(d)) - 1
            if not (0 <= row < GHOST_CELLS[2] and column < GHOST_CELLS[3]):
                continue
            cell = np.ravel_multi_index((self.light, category, row, column), GHOST_CELLS)
            sample = [float(cell), 1.0, score, math.sqrt(np.trace(covariance) / 2), math.nan]
            near = [(math.dist(place, old), n) for n, (sort, old, _) in enumerate(earlier) if sort == category]
            if near and min(near)[0] < _SAME_GHOST:
                last = earlier.pop(min(near)[1])[2]
                sample[:2], last[-1] = (last[0], 0.0), min(near)[0]
            self.ghosts.append(sample)
            self._standing.append((category, place, sample))


_UNLIKE = ({Category.PEDESTRIAN, Category.CAR}, {Category.PEDESTRIAN, Category.HEAVY})


def sample_errors(trial: Trial, simulator: Simulator) -> Samples:
    moments = moments_of(trial, simulator)
    collector = _Collector(loop := next(moments))
    while loop.outcome is None:
        collector.note()
        next(moments)
    actors = np.reshape(collector.actors, (len(collector.actors), len(loop.staging.roles), len(ACTOR_COLUMNS)))
    return Samples(actors, np.reshape(collector.ghosts, (-1, len(GHOST_COLUMNS))), collector.light)
