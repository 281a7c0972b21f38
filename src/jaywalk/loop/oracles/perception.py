"""The oracle of a black box, and the repair of a box's tracks by kind of error."""

from collections.abc import Iterator

import numpy as np

from jaywalk.core.arrays import Bools, Complexes, Ints
from jaywalk.core.geometry.frames import as_points, as_vectors
from jaywalk.core.records import Setup, Tracks
from jaywalk.loop.oracles.base import Oracle, spliced
from jaywalk.loop.oracles.coverage import BeyondTheRig
from jaywalk.loop.oracles.detection import DetectionOracle
from jaywalk.loop.oracles.localization import LocalizationOracle
from jaywalk.loop.oracles.tracking import FIRST_SPLICED_TRACK_ID, TrackingOracle
from jaywalk.loop.stages.interface import Matched, Stage, Step, chain, with_keys
from jaywalk.loop.stages.repairs import Repair
from jaywalk.loop.track_errors import SETTLING_SECONDS, along_sight, errors_of
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import NO_ACTOR

_NEVER = -1


class PerceptionOracle(Oracle):
    """The oracles of detection, localization and tracking in a row. It knows only what the sensors could tell."""

    role = "perception"

    def __init__(self, repair: Repair) -> None:
        self._repair = repair

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        """Start with no actor seen."""
        repair, tracker = self._repair, TrackingOracle()
        detector = DetectionOracle(with_points=False, real_boxes=False, sight=repair.sight)
        for oracle in (detector, tracker):
            oracle.reset(setup, instance)
        locator: Stage = LocalizationOracle()
        if repair.beyond_rig is not None and repair.actor is not None:
            locator = BeyondTheRig(locator, repair.actor, repair.beyond_rig)
        self._chain = chain(chain(chain(detector, with_keys), locator), tracker)

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return a track for each actor that was detectable within the last two seconds."""
        return self._chain(given, step)


class RepairedTracks:
    """Wraps a black box for one episode, and removes some kinds of error from its tracks. The others stay.

    `existence` adds the tracks that are late or missing, drops false and second ones, and corrects classes and ids.
    `position` gives a track the oracle's box, and `velocity` its velocity and acceleration.
    """

    def __init__(self, box: Stage, oracle: PerceptionOracle, repairs: tuple[Repair, ...], actors: int) -> None:
        """The first of `repairs` is the rerun's own. Any other holds for the whole stack."""
        self._box, self._oracle, self._repairs = box, oracle, repairs
        self._known_since, self._tracked_since = np.full((2, actors), _NEVER)
        """The steps from which each actor has had a track from the oracle, and from the box."""
        self._latest = np.zeros((actors, 2), complex)
        """The box's latest error about each actor, as in `TrackErrors`."""
        self._gives_covariance = False

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the box's tracks, with the repairs that hold at this step."""
        real, ideal, now = self._box(given, step), self._oracle(given, step), step.truth.step
        best = self._observe(real, ideal, step)
        output = self._with_existence(real, best, ideal, step)
        tracks, actor_ids, _ = output
        ideal_row = np.full(len(self._latest) + 1, _NEVER)
        ideal_row[ideal.actor_ids] = np.arange(len(ideal.actor_ids))
        for kind, columns, block in (
            ("position", ("position", "size", "heading"), slice(0, 2)),
            ("velocity", ("velocity", "accel"), slice(2, 4)),
        ):
            rows = self._covered(kind, actor_ids, now) & (ideal_row[actor_ids] != _NEVER)
            if rows.any():
                tracks = _with_columns(tracks, rows, ideal.rows.select(ideal_row[actor_ids[rows]]), columns, block)
        return Matched(tracks, actor_ids)

    def _holding(self, kind: str, now: int) -> Iterator[Repair]:
        return (repair for repair in self._repairs if repair.covers(kind, now))

    def _covered(self, kind: str, actor_ids: Ints, now: int) -> Bools:
        covered = np.zeros(len(actor_ids), bool)
        for repair in self._holding(kind, now):
            covered |= repair.covers_rows(actor_ids)
        return covered

    def _observe(self, real: Matched, ideal: Matched, step: Step) -> Bools:
        """Note the box's errors, and return (N,) which of its tracks is the nearest one of its actor."""
        (tracks, actor_ids, _), states, now = real, step.truth.actor_states, step.truth.step
        self._gives_covariance |= tracks.covariance is not None
        known = np.isin(np.arange(len(self._latest)), ideal.actor_ids)
        self._known_since[known & (self._known_since == _NEVER)] = now
        self._known_since[~known] = self._tracked_since[~known] = _NEVER
        rows = np.flatnonzero(actor_ids != NO_ACTOR)
        true = states.position[actor_ids[rows], :2], states.velocity[actor_ids[rows]]
        errors = errors_of(tracks.select(rows), *true, _ego(step))
        order = np.argsort(np.abs(errors[:, 0]), kind="stable")
        actors, first = np.unique(actor_ids[rows[order]], return_index=True)
        self._latest[actors] = errors[order[first]]
        self._tracked_since[actors[self._tracked_since[actors] == _NEVER]] = now
        return np.isin(np.arange(len(actor_ids)), rows[order[first]])

    def _with_existence(self, real: Matched, best: Bools, ideal: Matched, step: Step) -> Matched:
        """Give each covered actor that the oracle tracks one track, which has the errors that the box would make."""
        (tracks, actor_ids, _), now, repair = real, step.truth.step, self._repairs[0]
        taken, covered = (self._covered("existence", each.actor_ids, now) for each in (ideal, real))
        exact = np.zeros(len(taken), bool)
        if repair.beyond_rig is not None and now >= repair.beyond_rig:
            exact = repair.covers_rows(ideal.actor_ids) & ~np.isin(ideal.actor_ids, actor_ids)
            exact &= ~step.truth.visibility.detectable[ideal.actor_ids]
        if not (taken.any() or covered.any() or exact.any()):
            return real
        own, actors = ideal.rows, ideal.actor_ids
        states, errors = step.truth.actor_states, np.zeros((len(actors), 2), complex)
        true = np.column_stack([as_points(states.position[actors, :2]), as_points(states.velocity[actors])])
        state = np.column_stack([as_points(own.position), as_points(own.velocity)])
        size, heading, is_tracked = own.size.copy(), own.heading.copy(), np.isin(actors, actor_ids)
        for row in np.flatnonzero(taken & ~exact):
            errors[row] = self._error(int(actors[row]), bool(is_tracked[row]), step)
            if is_tracked[row]:
                source = np.flatnonzero(best & (actor_ids == actors[row]))[0]
                state[row], size[row], heading[row] = true[row], tracks.size[source], tracks.heading[source]
        state += along_sight(errors, true[:, 0], _ego(step), 1)
        own = own.replace(
            id=actors + FIRST_SPLICED_TRACK_ID,
            position=as_vectors(state[:, 0]),
            velocity=as_vectors(state[:, 1]),
            size=size,
            heading=heading,
            accel=None,
            detection=None,
            # Predictors assume a covariance where there is none, and would take zeros at their word.
            covariance=own.covariance if self._gives_covariance else None,
        )
        own = _with_uncertainty(own, actors, tracks.select(best), actor_ids[best])
        kept = ~covered | (best & ~np.isin(actor_ids, actors))
        return spliced(real, kept, Matched(own, actors), taken | exact)

    def _error(self, actor: int, is_tracked: bool, step: Step) -> Complexes:
        """Return the error that the box would make now, had it tracked an actor for as long as the oracle has."""
        now, recorded, latest = step.truth.step, self._repairs[0].track_errors, self._latest[actor]
        age, since = now - self._known_since[actor], self._tracked_since[actor]
        if since == _NEVER:
            # One sighting gives no velocity, so there is none to be wrong about.
            return np.zeros(2, complex) if recorded is None else recorded.at(actor, age) * (1, age > 0)
        is_new = (now - since) * step.context.setup.dt < SETTLING_SECONDS and since > self._known_since[actor]
        if recorded is None or not is_new:
            return np.asarray(latest)
        # A track that had not been late would have settled further by now.
        earlier = recorded.at(actor, age)
        return np.where(np.abs(earlier) < np.abs(latest), earlier, latest)


def _ego(step: Step) -> complex:
    return complex(step.truth.ego.x, step.truth.ego.y)


def _with_uncertainty(own: Tracks, actors: Ints, real: Tracks, real_actors: Ints) -> Tracks:
    """Give tracks the acceleration and the covariance that the box has for the same actors."""
    _, rows, sources = np.intersect1d(actors, real_actors, return_indices=True)
    columns = ("accel", "covariance")
    return _with_columns(own, rows, real.select(sources), tuple(c for c in columns if getattr(real, c) is not None))


def _with_columns(
    tracks: Tracks, rows: Bools | Ints, source: Tracks, columns: tuple[str, ...], block: slice | None = None
) -> Tracks:
    """Return tracks with some rows of some columns, and one block of their covariance, taken from other tracks."""
    changed = {}
    for name in columns:
        given, taken = getattr(tracks, name), getattr(source, name)
        changed[name] = np.zeros((len(tracks), *taken.shape[1:])) if given is None else given.copy()
        changed[name][rows] = taken
    if block and tracks.covariance is not None and source.covariance is not None:
        covariance = changed["covariance"] = tracks.covariance.copy()
        covariance[rows, block, :] = covariance[rows, :, block] = 0
        covariance[rows, block, block] = source.covariance[:, block, block]
    return tracks.replace(**changed)
