"""Samples a stack's detection and localization errors, and its false positives, at every step of one episode."""

import math

import numpy as np

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.errors import InputError
from jaywalk.core.geometry.boxes import growth_shift
from jaywalk.core.geometry.frames import rotation
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.records import Detections
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, Category
from jaywalk.loop.episodes import EpisodeSpec, iterate_steps
from jaywalk.loop.surrogate import model as at
from jaywalk.loop.surrogate.detections import cell_for
from jaywalk.loop.surrogate.model import error_axes, light_of
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth, Simulator
from jaywalk.training.errors.samples import ACTOR_COLUMNS, DUPLICATE_COLUMNS, FalsePositiveLinker, Samples

_ERRORS, _SECOND = ACTOR_COLUMNS.index("score"), ACTOR_COLUMNS.index(DUPLICATE_COLUMNS[0])
_BEHIND, _AHEAD, _BESIDE = -10.0, 50.0, 12.0
"""False positives further from the ego and its route, m, would slow the surrogate down and change no decision."""
_MISMATCHED = ({Category.PEDESTRIAN, Category.CAR}, {Category.PEDESTRIAN, Category.HEAVY})


def _errors(located: Detections, row: int, truth: GroundTruth, actor: int) -> tuple[float, ...]:
    assert located.position is not None and located.size is not None
    assert located.heading is not None and located.covariance is not None
    actor_states, (length, width, _) = truth.actor_states, located.size[row]
    dx, dy = actor_states.position[actor, :2] - truth.ego[:2]
    axis, side = error_axes(actor_states.kind[actor], dx, dy, actor_states.heading[actor])
    turned = (located.heading[row] - axis + math.pi / 2) % math.pi - math.pi / 2
    grown = np.array([length, width]) - actor_states.size[actor, :2]
    error = located.position[row] - actor_states.position[actor, :2]
    if actor_states.kind[actor] >= at.FIRST_VEHICLE:
        error -= growth_shift(dx, dy, axis, length, width, *grown)
    frame = rotation(axis)
    stated = np.sqrt(np.abs(np.diag(frame.T @ located.covariance[row] @ frame)))
    return located.score[row], located.category[row], *error @ frame * (1, side), *stated, *grown, turned


def _stated(located: Detections, row: int) -> float:
    assert located.covariance is not None
    return math.sqrt(np.trace(located.covariance[row]) / 2)


def _second_box(located: Detections, row: int, truth: GroundTruth, actor: int) -> tuple[float, ...]:
    assert located.position is not None
    states = truth.actor_states
    centre = states.position[actor, :2]
    dx, dy = centre - truth.ego[:2]
    axis, side = error_axes(states.kind[actor], dx, dy, states.heading[actor])
    offset = (located.position[row] - centre) @ rotation(axis) * (1, side) / (states.size[actor, :2] / 2)
    return located.category[row], located.score[row], _stated(located, row), *offset


class Collector:
    """Gathers the samples of one episode, step by step."""

    def __init__(self, route: Polyline, light: int) -> None:
        self._route, self._light, self._false_positives = route, light, FalsePositiveLinker(light)
        self._actors: list[Floats] = []

    def record(self, truth: GroundTruth, located: Detections, actor_ids: Ints) -> None:
        """Take a step's located detections, and the actor behind each."""
        assert located.position is not None
        states, visibility, actors = truth.actor_states, truth.visibility, range(len(truth.actor_states.kind))
        rows, false_positives = np.full((len(actors), len(ACTOR_COLUMNS)), np.nan), []
        seen = states.kind, states.position, visibility.share, visibility.in_camera, *truth.ego[:2], self._light
        rows[:, 0], rows[:, 1] = actors, len(self._actors)
        rows[:, 2], rows[:, 3] = [cell_for(*seen, actor) for actor in actors], visibility.share
        for row in np.argsort(-located.score, kind="stable").tolist():
            actor, category, place = int(actor_ids[row]), located.category[row], located.position[row]
            if actor == NO_ACTOR:
                s, d = self._route.project(*place)
                if _BEHIND <= (ahead := s - truth.ego.station) < _AHEAD and abs(d) < _BESIDE:
                    false_positives.append((*place, ahead, d, category, located.score[row], _stated(located, row)))
            elif np.isnan(rows[actor, _ERRORS]) and {category, CATEGORY_OF_KIND[states.kind[actor]]} not in _MISMATCHED:
                rows[actor, _ERRORS:_SECOND] = _errors(located, row, truth, actor)
            elif np.isnan(rows[actor, _SECOND]):
                # A second box, or a part of a car that is taken for a person, is only ever where its actor is.
                rows[actor, _SECOND:] = _second_box(located, row, truth, actor)
        self._actors.append(rows[rows[:, 2] >= 0])
        self._false_positives.add(np.reshape(false_positives, (-1, 7)))

    def samples(self) -> Samples:
        """Return all that was recorded."""
        actors = np.concatenate([np.empty((0, len(ACTOR_COLUMNS))), *self._actors])
        in_order = actors[np.argsort(actors[:, 0], kind="stable")]
        return Samples(in_order, self._false_positives.table(), self._light, len(self._actors))


def sample_errors(spec: EpisodeSpec, simulator: Simulator) -> Samples:
    """Run an episode, and return its errors."""
    if spec.case.instance.scenario.weather_changes:
        raise InputError(f"an error model is fitted in steady weather, and that of {spec.case.name} changes.")
    steps = iterate_steps(spec, simulator)
    loop = next(steps)
    collector = Collector(loop.setup.route.line, light_of(loop.instance.scenario.weather))
    while loop.outcome is None:
        output = loop.stack_output
        collector.record(loop.sim_step.truth, output.located, output.actor_ids[output.located.key])
        next(steps)
    return collector.samples()
