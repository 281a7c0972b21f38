"""Oracles: stages with no error of their own. Upstream error passes through them, so a repair hides no other stage's.

Their constants are fixed here, and never taken from the stage that they repair.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints
from jaywalk.core.concatenation import stack_forecasts, stack_rows
from jaywalk.core.jit import kernel
from jaywalk.core.records import COASTING, FORECAST_TIMES, Detections, Forecasts, Setup, Tracks, point_sets
from jaywalk.core.world.kinds import CATEGORY_OF_KIND
from jaywalk.loop.stages.caching import Cached
from jaywalk.loop.stages.interface import Matched, Step
from jaywalk.perception.locator import BoxFitLocator
from jaywalk.prediction.constant_velocity import straight_paths
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth

_POSITION_COVARIANCE = 0.05**2 * np.eye(2)
_TRACK_COVARIANCE = np.diag([0.05, 0.05, 0.1, 0.1]) ** 2
_ERROR_GAIN, _ERROR_RATE_GAIN = 0.4, 0.1
_COASTING_SECONDS = 2.0
_FORECAST_SPREAD = 0.15
_FIRST_SPLICED_TRACK_ID = 2_000_000

RowFilter = Callable[[Ints], Bools]
"""Picks rows by their (N,) actor ids."""


class Oracle(ABC):
    """A perfect stage, which can also put some of its rows in the place of a real stage's."""

    role: str
    stateless = True

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:  # noqa: B027
        """Forget the last episode."""

    @abstractmethod
    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return what a perfect stage would make of the input."""

    def splice(self, real: Matched, own: Matched, covered: RowFilter, step: Step) -> Matched:
        """Return the rows of `real` that are not covered, followed by the covered rows of the oracle's `own` output."""
        kept, taken = ~covered(real.actor_ids), covered(own.actor_ids)
        rows = stack_rows([real.rows.select(kept), own.rows.select(taken)])
        return Matched(rows, np.r_[real.actor_ids[kept], own.actor_ids[taken]])


class DetectionOracle(Oracle):
    """Detects exactly the visible actors."""

    role = "detection"

    def __init__(self, *, with_points: bool, with_positions: bool, see_through: bool) -> None:
        """Set what its detections hold.

        Args:
            with_points: Give each its LiDAR points, which a real locator needs. Otherwise no LiDAR is rendered.
            with_positions: Locate those that are spliced in among detections which have positions already.
            see_through: Also detect the actors in view that something hides.
        """
        self._with_points, self._with_positions, self._see_through = with_points, with_positions, see_through
        self._cached = Cached(self._detect, ("oracle", with_points, see_through))

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the detections, each with its true class and image box."""
        return self._cached(given, step)

    def _detect(self, given: Matched, step: Step) -> Matched:
        truth, visibility = step.truth, step.truth.visibility
        actors = np.flatnonzero(visibility.in_view if self._see_through else visibility.visible)
        found = Detections(CATEGORY_OF_KIND[truth.actor_states.kind[actors]], np.ones(len(actors)))
        if visibility.in_camera.shape[1]:
            camera = (visibility.camera_share + visibility.in_camera)[actors].argmax(axis=1)
            boxes = visibility.image_box[actors, camera] * visibility.in_camera[actors, camera, None]
            found = found.replace(image_box=boxes, camera=camera)
        if self._with_points:
            point_actors = truth.point_actor_ids()
            points = np.flatnonzero(point_actors != NO_ACTOR)
            points = points[np.argsort(point_actors[points], kind="stable")]
            starts = np.searchsorted(point_actors[points], np.arange(len(truth.actor_states) + 1))
            found = found.replace(points=point_sets([points[starts[actor] : starts[actor + 1]] for actor in actors]))
        return Matched(found, actors)

    def splice(self, real: Matched, own: Matched, covered: RowFilter, step: Step) -> Matched:
        """Splice as any oracle does. Locators pass on the positions that they are given, so all rows need one."""
        if self._with_positions and real.rows.position is not None:
            taken = own.rows.replace(key=own.actor_ids).select(covered(own.actor_ids))
            located = BoxFitLocator().locate(taken, step.context)
            own = Matched(located, np.asarray(located.key))
        return super().splice(real, own, covered, step)


class LocalizationOracle(Oracle):
    """Gives each real actor its true box. False positives stay, and are placed by their pixels or points."""

    role = "localization"

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the located detections."""
        found, actor_ids, _ = given
        false = actor_ids == NO_ACTOR
        if not false.any():
            return Matched(_with_true_boxes(found, actor_ids, step.truth), actor_ids)
        real = _with_true_boxes(found.select(~false), actor_ids[~false], step.truth)
        located = stack_rows([real, BoxFitLocator().locate(found.select(false), step.context)])
        return Matched(located, actor_ids[located.key])


def _with_true_boxes(found: Detections, actor_ids: Ints, truth: GroundTruth) -> Detections:
    states = truth.actor_states
    return found.replace(
        position=states.position[actor_ids, :2],
        size=states.size[actor_ids],
        heading=states.heading[actor_ids],
        covariance=np.repeat(_POSITION_COVARIANCE[None], len(actor_ids), axis=0),
    )


def true_tracks(truth: GroundTruth) -> Tracks:
    """Return the exact states of the visible actors as tracks. A track's id is its actor's."""
    rows = np.flatnonzero(truth.visibility.visible)
    seen, covariance = truth.actor_states.select(rows), np.repeat(_TRACK_COVARIANCE[None], len(rows), axis=0)
    columns = (CATEGORY_OF_KIND[seen.kind], seen.position[:, :2], seen.velocity, seen.size, seen.heading, covariance)
    return Tracks(rows, *columns, accel=_true_accel(truth, rows))


def _true_accel(truth: GroundTruth, actors: Ints) -> Floats:
    """Return (N, 2) the acceleration along each actor's heading, m/s², world frame."""
    heading = truth.actor_states.heading[actors]
    return np.column_stack([truth.actor_states.accel[actors] * part(heading) for part in (np.cos, np.sin)])


# Columns of the tracking oracle's state, which has a row for every actor.
_ERROR, _ERROR_RATE, _POSITION, _VELOCITY, _SIZE, _HEADING = 0, 2, 4, 6, 8, 11
_CATEGORY, _KEY, _LAST_SEEN = range(3)


class TrackingOracle(Oracle):
    """Associates by true identity, and drops false positives. A track's id is its actor's.

    Its state is the ground truth plus the measurement error after an alpha-beta filter. So it has no lag, and yet
    upstream noise and bias pass through it.
    """

    role = "tracking"
    stateless = False

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        """Start with a row for every actor, none of which has been seen."""
        self._dt, self._coasting_steps, actors = setup.dt, round(_COASTING_SECONDS / setup.dt), len(instance.actors)
        self._state, self._labels = np.zeros((actors, 12)), np.full((actors, 3), -self._coasting_steps - 1)

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Update the tracks, and return those that were detected within the last two seconds."""
        located, truth = given.rows, step.truth
        columns = (located.score, located.position, located.size, located.heading, located.category, located.key)
        score, position, size, heading, category, key = map(np.ascontiguousarray, columns)
        _update_tracks(
            self._state,
            self._labels,
            truth.step,
            self._dt,
            self._coasting_steps,
            given.actor_ids,
            score,
            position,
            size,
            heading,
            category,
            key,
            truth.actor_states.position,
            truth.actor_states.velocity,
        )
        rows = np.flatnonzero(self._labels[:, _LAST_SEEN] >= truth.step - self._coasting_steps)
        state, labels = self._state[rows], self._labels[rows]
        tracks = Tracks(
            rows,
            labels[:, _CATEGORY],
            state[:, _POSITION:_VELOCITY],
            state[:, _VELOCITY:_SIZE],
            state[:, _SIZE:_HEADING],
            state[:, _HEADING],
            np.repeat(_TRACK_COVARIANCE[None], len(rows), axis=0),
            labels[:, _KEY],
            _true_accel(truth, rows) * (labels[:, _KEY, None] != COASTING),
        )
        return Matched(tracks, rows)

    def splice(self, real: Matched, own: Matched, covered: RowFilter, step: Step) -> Matched:
        """Splice as any oracle does, under track ids that the real tracker does not use."""
        renamed = own.rows.replace(id=own.rows.id + _FIRST_SPLICED_TRACK_ID)
        return super().splice(real, Matched(renamed, own.actor_ids), covered, step)


@kernel
def _update_tracks(
    state: Floats,
    labels: Ints,
    step: int,
    dt: float,
    coasting_steps: int,
    actor_ids: Ints,
    score: Floats,
    position: Floats,
    size: Floats,
    heading: Floats,
    category: Ints,
    key: Ints,
    true_position: Floats,
    true_velocity: Floats,
) -> None:
    state[:, _POSITION:_VELOCITY] += dt * state[:, _VELOCITY:_SIZE]
    labels[:, _KEY] = COASTING
    for row in np.argsort(-score, kind="mergesort"):
        actor = actor_ids[row]
        if actor == NO_ACTOR or labels[actor, _LAST_SEEN] == step:
            continue
        steps_missed = step - labels[actor, _LAST_SEEN]
        for axis in range(2):
            measured = position[row, axis] - true_position[actor, axis]
            error, rate = measured, 0.0
            if steps_missed <= coasting_steps:
                expected = state[actor, _ERROR + axis] + dt * state[actor, _ERROR_RATE + axis]
                error = expected + _ERROR_GAIN * (measured - expected)
                rate = state[actor, _ERROR_RATE + axis] + _ERROR_RATE_GAIN * (measured - expected) / (steps_missed * dt)
            state[actor, _ERROR + axis], state[actor, _ERROR_RATE + axis] = error, rate
            state[actor, _POSITION + axis] = true_position[actor, axis] + error
            state[actor, _VELOCITY + axis] = true_velocity[actor, axis] + rate
        state[actor, _SIZE:_HEADING], state[actor, _HEADING] = size[row], heading[row]
        labels[actor] = (category[row], key[row], step)


class PredictionOracle(Oracle):
    """Forecasts how manoeuvres already begun go on, shifted by each track's own errors.

    False positives keep their velocity.
    """

    role = "prediction"

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return a forecast with one mode for each track."""
        tracks, actor_ids, _ = given
        paths, real = straight_paths(tracks), actor_ids != NO_ACTOR
        if real.any():
            states, actors = step.truth.actor_states, actor_ids[real]
            true_line = states.position[actors, None, :2] + states.velocity[actors, None] * FORECAST_TIMES[:, None]
            paths[real] += step.truth.future()[actors] - true_line
        spread = np.full((len(tracks), 1, len(FORECAST_TIMES)), _FORECAST_SPREAD)
        return Matched(Forecasts(paths[:, None], np.ones((len(tracks), 1)), spread), actor_ids)

    def splice(self, real: Matched, own: Matched, covered: RowFilter, step: Step) -> Matched:
        """Replace the covered rows where they stand, since forecasts are parallel to their tracks."""
        count = len(real.actor_ids)
        rows = np.arange(count) + count * covered(real.actor_ids)
        return Matched(stack_forecasts([real.rows, own.rows]).select(rows), real.actor_ids)
