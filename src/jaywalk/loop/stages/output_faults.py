"""Faults that corrupt a stage's output. Each class wraps a stage for one episode."""

import math
from collections import deque

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.geometry.frames import rotation, to_ego, to_world
from jaywalk.core.randomness import uniform, uniforms
from jaywalk.core.records import Context, Detections, Tracks
from jaywalk.core.world.kinds import CATEGORY_SIZE, Category
from jaywalk.loop.faults import FaultInjector, InjectedFault
from jaywalk.loop.stages.absent import at_rest
from jaywalk.loop.stages.interface import Matched, Stage, Step
from jaywalk.loop.stages.repairs import Repair
from jaywalk.sim.simulator import NO_ACTOR

_SECONDS_BETWEEN_BURSTS = 2.0
_FALSE_POSITIVE_SECONDS, _LOST_SECONDS, _SWAPPED_SECONDS = 0.5, 0.2, 0.5
_SWAP_RADIUS = 5.0
_HORIZON = 500.0
"""The distance of an image box whose foot does not meet the ground any nearer, m."""
_FIRST_NEW_TRACK_ID, _FIRST_FALSE_TRACK_ID = 1_000_000, 3_000_000


class _FaultyStage:
    def __init__(self, stage: Stage, faults: FaultInjector, dt: float) -> None:
        self._stage, self._faults, self._active, self._dt = stage, faults, faults.active, dt

    def _steps(self, seconds: float) -> int:
        return round(seconds / self._dt)


class DetectionFaults(_FaultyStage):
    """Misclassifies detections, and loses them singly, in bursts, or outside a range or a field of view."""

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Run the detector, and apply the faults that are active."""
        (found, actor_ids, cache_key), time, now = self._stage(given, step), step.truth.time, step.truth.step
        kept = np.ones(len(found), bool)
        for injected in self._active("detection.misclassify", time):
            shift = 1 + (injected.uniforms(actor_ids, now, substream=1) * (Category.UNKNOWN - 1)).astype(np.int64)
            wrong = (found.category + shift) % Category.UNKNOWN
            found = found.replace(category=np.where(injected.strikes(actor_ids, now), wrong, found.category))
        for injected in self._active("detection.miss", time):
            kept &= ~injected.strikes(actor_ids, now)
        for injected in self._active("detection.burst", time):
            for began in range(now - self._steps(injected.dose) + 1, now + 1):
                begins = injected.uniforms(actor_ids, began) < self._dt / _SECONDS_BETWEEN_BURSTS
                kept &= ~(injected.reaches(actor_ids) & begins)
        for injected in self._active("detection.range", time):
            distance = np.hypot(*_places(found, actor_ids, step).T)
            kept &= ~(injected.reaches(actor_ids) & (distance > injected.dose))
        for injected in self._active("detection.fov", time):
            # The field of view is that of the body's front, whatever the gear.
            ahead, left = _places(found, actor_ids, step).T * (-1 if step.context.setup.reverse else 1)
            kept &= ~(injected.reaches(actor_ids) & (2 * np.degrees(np.abs(np.arctan2(left, ahead))) > injected.dose))
        # These faults keep no state, so what follows them can still be cached.
        cache_key = cache_key and (cache_key, self._faults.of_stage("detection"))
        return Matched(found.select(kept), actor_ids[kept], cache_key)


def _places(found: Detections, actor_ids: Ints, step: Step) -> Floats:
    """Return (N, 2) where each detected object is, m, ego frame. For a real actor that is its true centre."""
    places, real = np.empty((len(actor_ids), 2)), actor_ids != NO_ACTOR
    places[real] = to_ego(step.truth.actor_states.position[actor_ids[real], :2], step.truth.ego)
    for row in np.flatnonzero(~real).tolist():
        places[row] = _apparent_place(found, row, step.context)
    return places


def _apparent_place(found: Detections, row: int, context: Context) -> Floats:
    """Return (2,) where a false positive seems to be, by its position, its points or its box's foot, m, ego frame."""
    if found.position is not None and np.isfinite(found.position[row]).all():
        return to_ego(found.position[row], context.ego)
    if found.points is not None and len(found.points[row]):
        return np.asarray(context.frame.points[found.points[row], :2].mean(axis=0), float)
    if found.image_box is None or not found.image_box[row].any():
        return np.zeros(2)
    camera = context.setup.rig.cameras[0 if found.camera is None else found.camera[row]]
    left, _, right, bottom = found.image_box[row]
    ray = np.array([(left + right - camera.width) / 2, bottom - camera.height / 2, camera.focal]) @ camera.axes
    descent = max(-ray[2], camera.z * np.hypot(*ray[:2]) / _HORIZON)
    return np.asarray(camera.position[:2] + ray[:2] * camera.z / descent)


class InjectedFalsePositives(_FaultyStage):
    """Adds the pedestrians of `detection.ghosts`, under keys that follow the detector's.

    It wraps localization, because they hold no pixels or points for a locator to use, and bring their own position.
    Round a black box, it adds them as tracks.
    """

    def __init__(self, stage: Stage, faults: FaultInjector, dt: float, repair: Repair) -> None:
        super().__init__(stage, faults, dt)
        self._repair = repair
        self._alive: list[tuple[int, Floats]] = []
        self._born = 0

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Run the locator, and append the false positives that are alive."""
        output, truth = self._stage(given, step), step.truth
        for injected in self._active("detection.ghosts", truth.time):
            for number in range(int(injected.dose * self._dt + uniform(injected.key, 0, truth.step))):
                ahead, left = uniforms(injected.key, np.array([2 * number + 1, 2 * number + 2]), truth.step)
                position = to_world(np.array([8 + 27 * ahead, 8 * left - 4]), truth.ego)
                self._alive.append((truth.step + self._steps(_FALSE_POSITIVE_SECONDS), position))
                self._born += 1
        self._alive = [(end, position) for end, position in self._alive if truth.step < end]
        if not self._alive or (self._repair.covers("detection", truth.step) and self._repair.actor in (None, NO_ACTOR)):
            return output
        count = len(self._alive)
        category = np.full(count, Category.PEDESTRIAN)
        found = Detections(
            category,
            np.full(count, 0.6),
            position=np.array([position for _, position in self._alive]),
            size=CATEGORY_SIZE[category],
            heading=np.zeros(count),
            covariance=np.tile(0.01 * np.eye(2), (count, 1, 1)),
        )
        added: Detections | Tracks
        if isinstance(output.rows, Tracks):
            added = at_rest(found, _FIRST_FALSE_TRACK_ID + np.arange(self._born - count, self._born))
        else:
            added = found.replace(key=len(given.rows) + np.arange(count))
        return Matched(stack_rows([output.rows, added]), np.r_[output.actor_ids, np.full(count, NO_ACTOR)])


class LocalizationFaults(_FaultyStage):
    """Shifts positions by a range bias, noise, a bearing error and a drift of the ego's pose."""

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Run the locator, and apply the faults that are active."""
        (located, actor_ids, _), ego, time = self._stage(given, step), step.truth.ego, step.truth.time
        offsets = located.position - (ego.x, ego.y)
        shift = np.zeros_like(offsets)

        def add(injected: InjectedFault, error: Floats) -> None:
            shift[:] += injected.reaches(actor_ids)[:, None] * error

        for injected in self._active("localization.range_bias", time):
            distance = np.hypot(*offsets.T)[:, None] + 1e-9
            add(injected, offsets / distance * np.maximum(injected.dose, -distance))
        for injected in self._active("localization.noise", time):
            add(injected, injected.noise(actor_ids, step.truth.step))
        for injected in self._active("localization.miscalibration", time):
            add(injected, offsets @ rotation(math.radians(injected.dose)).T - offsets)
        for injected in self._active("localization.pose_drift", time):
            add(injected, rotation(ego.heading)[:, 1] * injected.dose * (time - injected.fault.start))
        return Matched(located.replace(position=located.position + shift), actor_ids)


class TrackingFaults(_FaultyStage):
    """Drops tracks, swaps neighbours, withholds new tracks, and adds errors to velocities."""

    def __init__(self, stage: Stage, faults: FaultInjector, dt: float) -> None:
        super().__init__(stage, faults, dt)
        self._aliases: dict[int, int] = {}
        self._lost_until: dict[int, int] = {}
        self._partners: dict[int, tuple[int, int]] = {}
        self._next_id = _FIRST_NEW_TRACK_ID
        self._first_steps: dict[int, int] = {}

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Run the tracker, and apply the faults that are active."""
        (tracks, actor_ids, _), time, now = self._stage(given, step), step.truth.time, step.truth.step
        ids = tracks.id.tolist()
        for injected in self._active("tracking.drop", time):
            for track in tracks.id[injected.strikes(actor_ids, now)].tolist():
                self._lost_until[track], self._aliases[track] = now + self._steps(_LOST_SECONDS), self._next_id
                self._next_id += 1
        for injected in self._active("tracking.swap", time):
            for row in np.flatnonzero(injected.strikes(actor_ids, now)).tolist():
                distance = np.hypot(*(tracks.position - tracks.position[row]).T) + 1e9 * (tracks.id == ids[row])
                if distance.min() < _SWAP_RADIUS:
                    self._swap(ids[row], ids[distance.argmin()], now + self._steps(_SWAPPED_SECONDS))
        velocity = tracks.velocity.copy()
        for row, track in enumerate(ids):
            partner, until = self._partners.get(track, (track, 0))
            if now < until and partner in ids:
                velocity[row] = tracks.velocity[ids.index(partner)]
        for injected in self._active("tracking.velocity_bias", time):
            offsets = tracks.position - (step.truth.ego.x, step.truth.ego.y)
            away = offsets / (np.hypot(*offsets.T)[:, None] + 1e-9)
            velocity += injected.reaches(actor_ids)[:, None] * injected.dose * away
        for injected in self._active("tracking.velocity_noise", time):
            velocity += injected.reaches(actor_ids)[:, None] * injected.noise(actor_ids, now)
        kept = np.array([now >= self._lost_until.get(track, 0) for track in ids], bool)
        renamed = np.array([self._aliases.get(track, track) for track in ids], np.int64)
        kept[kept] = self._confirmed(renamed[kept], actor_ids[kept], step)
        return Matched(tracks.replace(id=renamed, velocity=velocity).select(kept), actor_ids[kept])

    def _confirmed(self, ids: Ints, actor_ids: Ints, step: Step) -> Bools:
        """Tell which of (N,) tracks have been reported, without a break, for as long as confirmation takes."""
        now, confirmed = step.truth.step, np.ones(len(ids), bool)
        self._first_steps = {track: self._first_steps.get(track, now) for track in ids.tolist()}
        for injected in self._active("tracking.confirmation_delay", step.truth.time):
            ages = self._dt * np.array([now - self._first_steps[track] for track in ids.tolist()])
            confirmed &= ~(injected.reaches(actor_ids) & (ages < injected.dose - 1e-9))
        return confirmed

    def _swap(self, one: int, other: int, until: int) -> None:
        self._aliases |= {one: self._aliases.get(other, other), other: self._aliases.get(one, one)}
        self._partners |= {one: (other, until), other: (one, until)}


class PredictionFaults(_FaultyStage):
    """Replaces forecasts by older ones, and scales the distance that they cover."""

    def __init__(self, stage: Stage, faults: FaultInjector, dt: float) -> None:
        super().__init__(stage, faults, dt)
        oldest = max((fault.value for fault in faults.faults if fault.kind == "prediction.stale"), default=0.0)
        self._past_paths: deque[dict[int, Floats]] = deque(maxlen=self._steps(oldest) + 1)

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Run the predictor, and apply the faults that are active."""
        (forecasts, actor_ids, _), tracks = self._stage(given, step), given.rows
        paths, ids = forecasts.paths.copy(), tracks.id.tolist()
        self._past_paths.append(dict(zip(ids, forecasts.paths, strict=True)))
        for injected in self._active("prediction.stale", step.truth.time):
            recent = list(self._past_paths)[-1 - self._steps(injected.dose) :]
            for row in np.flatnonzero(injected.reaches(actor_ids)):
                earlier = (past[ids[row]] for past in recent if ids[row] in past)
                paths[row] = next(path for path in earlier if path.shape == paths[row].shape)
        for injected in self._active("prediction.speed_scale", step.truth.time):
            rows = injected.reaches(actor_ids)
            paths[rows] += (injected.dose - 1) * (paths - tracks.position[:, None, None])[rows]
        return Matched(forecasts.replace(paths=paths), actor_ids)


OUTPUT_FAULTS: dict[str, type[DetectionFaults | LocalizationFaults | TrackingFaults | PredictionFaults]] = {
    "detection": DetectionFaults,
    "localization": LocalizationFaults,
    "tracking": TrackingFaults,
    "prediction": PredictionFaults,
}
