"""The tracking oracle."""

import math
from typing import Any

import numpy as np

from jaywalk.core.arrays import Array, Floats, Ints, contiguous
from jaywalk.core.geometry.polyline import pose_at, project_between
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.core.records import COASTING, Ego, Setup, Tracks
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, Category
from jaywalk.loop.oracles.base import Oracle, spliced
from jaywalk.loop.stages.interface import Matched, Step
from jaywalk.loop.stages.repairs import Repair
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth

_TRACK_COVARIANCE = np.diag([0.05, 0.05, 0.1, 0.1]) ** 2
_UNKNOWN_SPEED = 3.0
"""The standard deviation that is stated for a velocity which has not been measured, m/s."""
_LEAST_GAIN, _LEAST_RATE_GAIN = 0.4, 0.1
_USUAL_NOISE = 0.1
"""With more noise than this, m, the least gains fall, as those of a steady Kalman filter do."""
_COASTING_SECONDS = 2.0
_IN_LANE, _ALIGNED = 0.5, 0.9
_PEDESTRIAN, _UNKNOWN = int(Category.PEDESTRIAN), int(Category.UNKNOWN)
FIRST_SPLICED_TRACK_ID = 2_000_000

# Vectors in the plane are complex numbers. `secant` is the true mean velocity between the last two sightings.
# For each axis, `filter` holds the three entries of the covariance of the error and its rate.
_STATE = np.dtype(
    [
        *(
            (name, "c16")
            for name in ("position", "velocity", "accel", "true_position", "secant", "error", "error_rate")
        ),
        *((name, "f8") for name in ("heading", "interval")),
        *((name, "i8") for name in ("category", "key", "last_seen", "sightings", "in_a_row")),
        ("size", "f8", 3),
        ("filter", "f8", (2, 3)),
    ]
)


def true_tracks(truth: GroundTruth) -> Tracks:
    """Return the exact states of the visible actors as tracks. A track's id is its actor's."""
    rows = np.flatnonzero(truth.visibility.visible)
    seen, covariance = truth.actor_states.select(rows), np.repeat(_TRACK_COVARIANCE[None], len(rows), axis=0)
    columns = (CATEGORY_OF_KIND[seen.kind], seen.position[:, :2], seen.velocity, seen.size, seen.heading, covariance)
    return Tracks(rows, *columns, accel=true_accel(truth, rows))


def true_accel(truth: GroundTruth, actors: Ints) -> Floats:
    """Return (N, 2) the acceleration along each actor's heading, m/s², world frame."""
    heading = truth.actor_states.heading[actors]
    return np.column_stack([truth.actor_states.accel[actors] * part(heading) for part in (np.cos, np.sin)])


class TrackingOracle(Oracle):
    """Associates by true identity, and drops false positives. A track's id is its actor's.

    One sighting gives a position, two give a velocity, and three an acceleration. The state is the motion that exact
    positions would show, plus the filtered measurement error. So it has no lag, and upstream error passes through it.
    """

    role = "tracking"

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        """Start with a row for every actor, none of which has been seen."""
        self._setup, self._coasting_steps = setup, round(_COASTING_SECONDS / setup.dt)
        self._state = np.zeros(len(instance.actors), _STATE)
        self._state["last_seen"] = -self._coasting_steps - 1

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Update the tracks, and return those that were detected within the last two seconds."""
        found, states, setup = given.rows, step.truth.actor_states, self._setup
        measured = contiguous(
            found.score, found.position, found.size, found.heading, found.category, found.key, found.covariance
        )
        true = contiguous(states.position, states.velocity, states.accel, states.heading)
        clock = (step.truth.step, setup.dt, self._coasting_steps)
        own = (step.truth.ego, setup.vehicle.width, setup.route.line.table)
        _update(self._state, *clock, *own, given.actor_ids, *measured, *true)
        tracks = Tracks(*_report(self._state, step.truth.step - self._coasting_steps))
        return Matched(tracks, tracks.id)

    def observe(self, given: Matched, real: Matched, step: Step) -> None:
        """Update the tracks."""
        self(given, step)

    def mend(self, given: Matched, real: Matched, repair: Repair, step: Step) -> Matched:
        """Replace the covered tracks, under ids that the real tracker does not use."""
        tracks, actor_ids, _ = self(given, step)
        own, kept = Matched(tracks.replace(id=tracks.id + FIRST_SPLICED_TRACK_ID), actor_ids), real.rows
        if len(kept) and kept.covariance is None:
            # Predictors assume a covariance where there is none, and would take zeros at their word.
            own = own._replace(rows=own.rows.replace(covariance=None))
        if len(kept) and kept.detection is None:
            own = own._replace(rows=own.rows.replace(detection=None))
        return spliced(real, ~repair.covers_rows(real.actor_ids), own, repair.covers_rows(actor_ids))


@tight_kernel
def _assumed_velocity(track: Any, ego: Ego, ego_width: float, route: Floats) -> complex:
    """Return the guess for a first sighting: at rest, except that traffic in the ego's lane keeps pace with the ego.

    A vehicle ahead that was reported at rest would set off an emergency brake.
    """
    if track.category in (_PEDESTRIAN, _UNKNOWN):
        return 0j
    s, d = project_between(route, track.position.real, track.position.imag, ego.station - 50.0, ego.station + 200.0)
    road = pose_at(route, s, 0.0)[2]
    in_lane = abs(d) < (ego_width + track.size[1]) / 2 + _IN_LANE and abs(math.cos(track.heading - road)) > _ALIGNED
    return ego.speed * complex(math.cos(road), math.sin(road)) if in_lane else 0j


@tight_kernel
def _noise(error: complex, covariance: Floats, axis: complex) -> float:
    """Return a measurement's variance along a unit vector: the stated one, or less if it is better than that."""
    x, y = axis.real, axis.imag
    stated = covariance[0, 0] * x * x + 2 * covariance[0, 1] * x * y + covariance[1, 1] * y * y
    return float(min(stated, (error / axis).real ** 2))


@tight_kernel
def _gains(p: Floats, noise: float, seconds: float, is_agile: bool) -> tuple[float, float]:
    """Step the covariance of one axis of the error and its rate, and return their gains."""
    cross = p[1] + seconds * p[2]
    variance = p[0] + seconds * (p[1] + cross)
    gain, rate_gain = (variance / (variance + noise), cross / (variance + noise)) if variance > 1e-18 else (0.0, 0.0)
    p[0], p[1], p[2] = (1 - gain) * variance, (1 - gain) * cross, p[2] - rate_gain * cross
    calm = _USUAL_NOISE / max(math.sqrt(noise), _USUAL_NOISE)
    # A pedestrian may turn at any time, so no tracker could afford to smooth its path as much as a vehicle's.
    calm = math.sqrt(calm) if is_agile else calm
    return max(gain, _LEAST_GAIN * calm), max(rate_gain, _LEAST_RATE_GAIN * calm**2 / seconds)


@tight_kernel
def _filter_error(track: Any, error: complex, covariance: Floats, sight: complex, seconds: float) -> None:
    """Take in a measurement's error, by a Kalman filter along the line of sight and another across it."""
    if track.sightings == 2:
        # No velocity was known so far. Exact positions supply it at once, and noisy ones only by degrees.
        track.error_rate = -track.secant
    track.error += seconds * track.error_rate
    surprise = error - track.error
    for index, axis in enumerate((sight, 1j * sight)):
        if track.sightings == 2:
            track.filter[index, 2] = (track.secant / axis).real ** 2
        gain, rate_gain = _gains(
            track.filter[index], _noise(error, covariance, axis), seconds, track.category == _PEDESTRIAN
        )
        track.error += gain * (surprise / axis).real * axis
        track.error_rate += rate_gain * (surprise / axis).real * axis


@tight_kernel
def _follow(track: Any, true_position: complex, true_velocity: complex, true_accel: complex, seconds: float) -> complex:
    """Set the acceleration, and return the velocity, that the exact positions of a track's sightings show."""
    secant = (true_position - track.true_position) / seconds
    track.accel = (secant - track.secant) / ((seconds + track.interval) / 2) if track.sightings > 2 else 0j
    track.secant, track.interval = secant, seconds
    if track.in_a_row < 3:
        return complex(secant + track.accel * seconds / 2)
    track.accel = true_accel
    return true_velocity


@kernel
def _update(
    state: Array,
    step: int,
    dt: float,
    coasting_steps: int,
    ego: Ego,
    ego_width: float,
    route: Floats,
    actor_ids: Ints,
    score: Floats,
    position: Floats,
    size: Floats,
    heading: Floats,
    category: Ints,
    key: Ints,
    covariance: Floats,
    true_position: Floats,
    true_velocity: Floats,
    true_accel: Floats,
    true_heading: Floats,
) -> None:
    for actor in range(len(state)):
        state[actor].position += dt * state[actor].velocity
        state[actor].key = COASTING
    for row in np.argsort(-score, kind="mergesort"):
        actor = actor_ids[row]
        if actor == NO_ACTOR or state[actor].last_seen == step:
            continue
        track, true = state[actor], complex(true_position[actor, 0], true_position[actor, 1])
        steps, error = step - track.last_seen, complex(position[row, 0], position[row, 1]) - true
        track.size[:], track.heading, track.category, track.key = size[row], heading[row], category[row], key[row]
        track.sightings = track.sightings + 1 if steps <= coasting_steps else 1
        track.in_a_row, track.last_seen = track.in_a_row + 1 if steps == 1 else 1, step
        bearing = math.atan2(true.imag - ego.y, true.real - ego.x)
        sight = complex(math.cos(bearing), math.sin(bearing))
        if track.sightings == 1:
            for index, axis in enumerate((sight, 1j * sight)):
                track.filter[index] = _noise(error, covariance[row], axis), 0.0, 0.0
            track.error, track.position, track.accel = error, true + error, 0j
            track.velocity = _assumed_velocity(track, ego, ego_width, route)
        else:
            forwards = complex(math.cos(true_heading[actor]), math.sin(true_heading[actor]))
            accel = true_accel[actor] * forwards
            velocity = _follow(
                track, true, complex(true_velocity[actor, 0], true_velocity[actor, 1]), accel, steps * dt
            )
            _filter_error(track, error, covariance[row], sight, steps * dt)
            if track.category not in (_PEDESTRIAN, _UNKNOWN):
                # A vehicle cannot slide sideways, so the jitter of its box is not taken for that.
                track.error_rate = (track.error_rate / forwards).real * forwards
            track.position, track.velocity = true + track.error, velocity + track.error_rate
        track.true_position = true


@kernel
def _report(state: Array, oldest: int) -> tuple[Ints, Ints, Floats, Floats, Floats, Floats, Floats, Ints, Floats]:
    """Return the columns of `Tracks` for the actors that were last seen at step `oldest` or later."""
    ids = np.array([actor for actor in range(len(state)) if state[actor].last_seen >= oldest], np.int64)
    count = len(ids)
    labels, vectors = np.empty((2, count), np.int64), np.zeros((3, count, 2))
    size, heading, covariance = np.empty((count, 3)), np.empty(count), np.empty((count, 4, 4))
    for row in range(count):
        track = state[ids[row]]
        labels[0, row], labels[1, row], size[row], heading[row] = track.category, track.key, track.size, track.heading
        accel = track.accel if track.key != COASTING else 0j
        for column, vector in enumerate((track.position, track.velocity, accel)):
            vectors[column, row, 0], vectors[column, row, 1] = vector.real, vector.imag
        covariance[row] = _TRACK_COVARIANCE
        for axis in (2, 3):
            covariance[row, axis, axis] += _UNKNOWN_SPEED**2 if track.sightings == 1 else track.filter[:, 2].mean()
    return ids, labels[0], vectors[0], vectors[1], size, heading, covariance, labels[1], vectors[2]
