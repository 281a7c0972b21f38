"""Stages with no error of their own. Upstream error passes through them, so a repair hides nobody else's fault.

Their constants are fixed here, and never taken from the stack that they repair.
"""

import numpy as np

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.jit import kernel
from jaywalk.core.records import (
    COASTING,
    DEFAULT_STEP_SECONDS,
    FORECAST_TIMES,
    Context,
    Detections,
    Forecasts,
    Tracks,
    point_sets,
)
from jaywalk.core.world.kinds import CATEGORY_OF_KIND
from jaywalk.perception.locator import BoxFitLocator
from jaywalk.prediction.constant_velocity import straight_paths
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth

_POSITION_COVARIANCE = 0.05**2 * np.eye(2)
_TRACK_COVARIANCE = np.diag([0.05, 0.05, 0.1, 0.1]) ** 2
_ERROR_GAIN, _ERROR_RATE_GAIN = 0.4, 0.1
_COASTING_STEPS = round(2.0 / DEFAULT_STEP_SECONDS)
_SPREAD = 0.15


def detect(truth: GroundTruth, *, evidence: bool, see_through: bool = False) -> tuple[Detections, Ints]:
    """Exactly the visible actors, and their ids. Without `evidence` they get no points, and no LiDAR is rendered."""
    visibility = truth.visibility
    actors = np.flatnonzero(visibility.in_view if see_through else visibility.visible)
    found = Detections(CATEGORY_OF_KIND[truth.actor_states.kind[actors]], np.ones(len(actors)))
    if visibility.in_camera.shape[1]:
        camera = (visibility.camera_share + visibility.in_camera)[actors].argmax(axis=1)
        found = found.replace(
            image_box=visibility.image_box[actors, camera] * visibility.in_camera[actors, camera, None], camera=camera
        )
    if evidence:
        actor_ids = truth.point_actor_ids()
        on_actors = np.flatnonzero(actor_ids != NO_ACTOR)
        on_actors = on_actors[np.argsort(actor_ids[on_actors], kind="stable")]
        starts = np.searchsorted(actor_ids[on_actors], np.arange(len(truth.actor_states) + 1))
        found = found.replace(points=point_sets([on_actors[starts[actor] : starts[actor + 1]] for actor in actors]))
    return found, actors


def true_boxes(found: Detections, actor_ids: Ints, truth: GroundTruth) -> Detections:
    """Detections that all have an owner, with that actor's position, size and heading."""
    actor_states = truth.actor_states
    return found.replace(
        position=actor_states.position[actor_ids, :2],
        size=actor_states.size[actor_ids],
        heading=actor_states.heading[actor_ids],
        covariance=np.repeat(_POSITION_COVARIANCE[None], len(actor_ids), axis=0),
    )


def locate(found: Detections, actor_ids: Ints, truth: GroundTruth, context: Context) -> list[Detections]:
    """Real actors get their true boxes. Ghosts stay, and are placed by their evidence."""
    ghosts = actor_ids == NO_ACTOR
    if not ghosts.any():
        return [true_boxes(found, actor_ids, truth)]
    return [
        true_boxes(found.select(~ghosts), actor_ids[~ghosts], truth),
        BoxFitLocator().locate(found.select(ghosts), context),
    ]


def true_tracks(truth: GroundTruth) -> Tracks:
    """The visible actors, exactly. A track's id is its actor's."""
    actor_states, rows = truth.actor_states, np.flatnonzero(truth.visibility.visible)
    covariance = np.repeat(_TRACK_COVARIANCE[None], len(rows), axis=0)
    seen = actor_states.select(rows)
    columns = (CATEGORY_OF_KIND[seen.kind], seen.position[:, :2], seen.velocity, seen.size, seen.heading, covariance)
    return Tracks(rows, *columns, accel=_true_accel(truth, rows))


def _true_accel(truth: GroundTruth, actors: Ints) -> Floats:
    """(N, 2) along the heading, m/s², world frame."""
    heading = truth.actor_states.heading[actors]
    return np.column_stack([truth.actor_states.accel[actors] * part(heading) for part in (np.cos, np.sin)])


# Columns of the oracle tracker's state, which has a row for every actor.
_ERROR, _ERROR_RATE, _POSITION, _VELOCITY, _SIZE, _HEADING = 0, 2, 4, 6, 8, 11
_CATEGORY, _KEY, _LAST_SEEN = range(3)


class Tracker:
    """Associates by true identity and drops ghosts. A track's id is its actor's.

    The state is the truth plus the measurement error after an alpha-beta filter: no lag, yet noise and bias pass.
    """

    def __init__(self, actors: int) -> None:
        self._state, self._labels = np.zeros((actors, 12)), np.full((actors, 3), -_COASTING_STEPS - 1)

    def track(self, located: Detections, actor_ids: Ints, truth: GroundTruth) -> Tracks:
        columns = (located.score, located.position, located.size, located.heading, located.category, located.key)
        score, position, size, heading, category, key = (np.ascontiguousarray(column) for column in columns)
        true = (truth.actor_states.position, truth.actor_states.velocity)
        _follow(self._state, self._labels, truth.step, actor_ids, score, position, size, heading, category, key, *true)
        rows = np.flatnonzero(self._labels[:, _LAST_SEEN] >= truth.step - _COASTING_STEPS)
        state, labels = self._state[rows], self._labels[rows]
        return Tracks(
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


@kernel
def _follow(
    state: Floats,
    labels: Ints,
    step: int,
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
    state[:, _POSITION:_VELOCITY] += DEFAULT_STEP_SECONDS * state[:, _VELOCITY:_SIZE]
    labels[:, _KEY] = COASTING
    for row in np.argsort(-score, kind="mergesort"):
        actor = actor_ids[row]
        if actor == NO_ACTOR or labels[actor, _LAST_SEEN] == step:
            continue
        unseen = step - labels[actor, _LAST_SEEN]
        for axis in range(2):
            measured = position[row, axis] - true_position[actor, axis]
            error, rate = measured, 0.0
            if unseen <= _COASTING_STEPS:
                expected = state[actor, _ERROR + axis] + DEFAULT_STEP_SECONDS * state[actor, _ERROR_RATE + axis]
                error = expected + _ERROR_GAIN * (measured - expected)
                rate = state[actor, _ERROR_RATE + axis] + _ERROR_RATE_GAIN * (measured - expected) / (
                    unseen * DEFAULT_STEP_SECONDS
                )
            state[actor, _ERROR + axis], state[actor, _ERROR_RATE + axis] = error, rate
            state[actor, _POSITION + axis] = true_position[actor, axis] + error
            state[actor, _VELOCITY + axis] = true_velocity[actor, axis] + rate
        state[actor, _SIZE:_HEADING], state[actor, _HEADING] = size[row], heading[row]
        labels[actor] = (category[row], key[row], step)


def predict(tracks: Tracks, actor_ids: Ints, truth: GroundTruth) -> Forecasts:
    """How manoeuvres already begun go on, shifted by the track's own errors. Ghosts keep their velocity."""
    paths, real = straight_paths(tracks), actor_ids != NO_ACTOR
    if real.any():
        actor_states, actors = truth.actor_states, actor_ids[real]
        true_line = (
            actor_states.position[actors, None, :2] + actor_states.velocity[actors, None] * FORECAST_TIMES[:, None]
        )
        paths[real] += truth.future()[actors] - true_line
    return Forecasts(paths[:, None], np.ones((len(tracks), 1)), np.full((len(tracks), 1, len(FORECAST_TIMES)), _SPREAD))
