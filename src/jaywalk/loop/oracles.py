"""Stages with no error of their own. Upstream error passes through them, so a repair hides nobody else's fault.

Their constants are fixed here, and never taken from the stack that they repair.
"""

import numpy as np

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.jit import kernel
from jaywalk.core.records import (
    COASTING,
    FORECAST_TIMES,
    STEP_SECONDS,
    Context,
    Detections,
    Forecasts,
    Tracks,
    point_sets,
)
from jaywalk.core.world.kinds import CATEGORY_OF_KIND
from jaywalk.perception.locator import BoxFitLocator
from jaywalk.prediction.constant_velocity import straight_paths
from jaywalk.sim.simulator import NO_ACTOR, Truth

_POSITION_COVARIANCE = 0.05**2 * np.eye(2)
_TRACK_COVARIANCE = np.diag([0.05, 0.05, 0.1, 0.1]) ** 2
_ERROR_GAIN, _ERROR_RATE_GAIN = 0.4, 0.1
_COASTING_STEPS = round(2.0 / STEP_SECONDS)
_SPREAD = 0.15


def detect(truth: Truth, *, evidence: bool, see_through: bool = False) -> tuple[Detections, Ints]:
    """Exactly the visible actors, and their ids. Without `evidence` they get no points, and no LiDAR is rendered."""
    sight = truth.sight
    actors = np.flatnonzero(sight.in_view if see_through else sight.visible)
    found = Detections(CATEGORY_OF_KIND[truth.bodies.kind[actors]], np.ones(len(actors)))
    if sight.in_camera.shape[1]:
        camera = (sight.camera_share + sight.in_camera)[actors].argmax(axis=1)
        found = found.replace(
            image_box=sight.image_box[actors, camera] * sight.in_camera[actors, camera, None], camera=camera
        )
    if evidence:
        owners = truth.point_owners()
        on_actors = np.flatnonzero(owners != NO_ACTOR)
        on_actors = on_actors[np.argsort(owners[on_actors], kind="stable")]
        starts = np.searchsorted(owners[on_actors], np.arange(len(truth.bodies) + 1))
        found = found.replace(points=point_sets([on_actors[starts[actor] : starts[actor + 1]] for actor in actors]))
    return found, actors


def true_boxes(found: Detections, owners: Ints, truth: Truth) -> Detections:
    """Detections that all have an owner, with that actor's position, size and heading."""
    bodies = truth.bodies
    return found.replace(
        position=bodies.position[owners, :2],
        size=bodies.size[owners],
        heading=bodies.heading[owners],
        covariance=np.repeat(_POSITION_COVARIANCE[None], len(owners), axis=0),
    )


def locate(found: Detections, owners: Ints, truth: Truth, context: Context) -> list[Detections]:
    """Real actors get their true boxes. Ghosts stay, and are placed by their evidence."""
    ghosts = owners == NO_ACTOR
    if not ghosts.any():
        return [true_boxes(found, owners, truth)]
    return [
        true_boxes(found.select(~ghosts), owners[~ghosts], truth),
        BoxFitLocator().locate(found.select(ghosts), context),
    ]


def true_tracks(truth: Truth) -> Tracks:
    """The visible actors, exactly. A track's id is its actor's."""
    bodies, rows = truth.bodies, np.flatnonzero(truth.sight.visible)
    covariance = np.repeat(_TRACK_COVARIANCE[None], len(rows), axis=0)
    seen = bodies.select(rows)
    columns = (CATEGORY_OF_KIND[seen.kind], seen.position[:, :2], seen.velocity, seen.size, seen.heading, covariance)
    return Tracks(rows, *columns, accel=_true_accel(truth, rows))


def _true_accel(truth: Truth, actors: Ints) -> Floats:
    """(N, 2) along the heading, m/s², world frame."""
    heading = truth.bodies.heading[actors]
    return np.column_stack([truth.bodies.accel[actors] * part(heading) for part in (np.cos, np.sin)])


# Columns of the oracle tracker's state, which has a row for every actor.
_ERROR, _ERROR_RATE, _POSITION, _VELOCITY, _SIZE, _HEADING = 0, 2, 4, 6, 8, 11
_CATEGORY, _KEY, _LAST_SEEN = range(3)


class Tracker:
    """Associates by true identity and drops ghosts. A track's id is its actor's.

    The state is the truth plus the measurement error after an alpha-beta filter: no lag, yet noise and bias pass.
    """

    def __init__(self, actors: int) -> None:
        self._state, self._labels = np.zeros((actors, 12)), np.full((actors, 3), -_COASTING_STEPS - 1)

    def track(self, located: Detections, owners: Ints, truth: Truth) -> Tracks:
        columns = (located.score, located.position, located.size, located.heading, located.category, located.key)
        score, position, size, heading, category, key = (np.ascontiguousarray(column) for column in columns)
        true = (truth.bodies.position, truth.bodies.velocity)
        _follow(self._state, self._labels, truth.step, owners, score, position, size, heading, category, key, *true)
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
    owners: Ints,
    score: Floats,
    position: Floats,
    size: Floats,
    heading: Floats,
    category: Ints,
    key: Ints,
    true_position: Floats,
    true_velocity: Floats,
) -> None:
    state[:, _POSITION:_VELOCITY] += STEP_SECONDS * state[:, _VELOCITY:_SIZE]
    labels[:, _KEY] = COASTING
    for row in np.argsort(-score, kind="mergesort"):
        actor = owners[row]
        if actor == NO_ACTOR or labels[actor, _LAST_SEEN] == step:
            continue
        unseen = step - labels[actor, _LAST_SEEN]
        for axis in range(2):
            measured = position[row, axis] - true_position[actor, axis]
            error, rate = measured, 0.0
            if unseen <= _COASTING_STEPS:
                expected = state[actor, _ERROR + axis] + STEP_SECONDS * state[actor, _ERROR_RATE + axis]
                error = expected + _ERROR_GAIN * (measured - expected)
                rate = state[actor, _ERROR_RATE + axis] + _ERROR_RATE_GAIN * (measured - expected) / (
                    unseen * STEP_SECONDS
                )
            state[actor, _ERROR + axis], state[actor, _ERROR_RATE + axis] = error, rate
            state[actor, _POSITION + axis] = true_position[actor, axis] + error
            state[actor, _VELOCITY + axis] = true_velocity[actor, axis] + rate
        state[actor, _SIZE:_HEADING], state[actor, _HEADING] = size[row], heading[row]
        labels[actor] = (category[row], key[row], step)


def predict(tracks: Tracks, owners: Ints, truth: Truth) -> Forecasts:
    """How manoeuvres already begun go on, shifted by the track's own errors. Ghosts keep their velocity."""
    paths, real = straight_paths(tracks), owners != NO_ACTOR
    if real.any():
        bodies, actors = truth.bodies, owners[real]
        true_line = bodies.position[actors, None, :2] + bodies.velocity[actors, None] * FORECAST_TIMES[:, None]
        paths[real] += truth.future()[actors] - true_line
    return Forecasts(paths[:, None], np.ones((len(tracks), 1)), np.full((len(tracks), 1, len(FORECAST_TIMES)), _SPREAD))
