"""What each fault does to its stage's input or output. Draws depend on the actor and the step, not on the stack."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from jaywalk.core.arrays import Bools, Bytes, Floats, Ints
from jaywalk.core.errors import InputError, suggestion
from jaywalk.core.geometry.frames import rotation, to_world
from jaywalk.core.randomness import normals, stream, uniform, uniforms
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Context, Detections, Forecasts, Frame, Tracks
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, CATEGORY_SIZE, Category
from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth
from jaywalk.stack.fault_specs import FAULT_KINDS, Fault

_BURST_CHANCE = DEFAULT_STEP_SECONDS / 2.0
_GHOST_SECONDS, _LOST_SECONDS, _SWAPPED_SECONDS = 0.5, 0.2, 0.5
_SWAP_RADIUS = 5.0
_FIRST_NEW_ID = 1_000_000


def _steps(seconds: float) -> int:
    return round(seconds / DEFAULT_STEP_SECONDS)


@dataclass(frozen=True)
class _Planted:
    fault: Fault
    key: int
    actors: Bools
    """(N + 1,) which actors it reaches; the last entry stands for ghosts."""

    def reaches(self, actor_ids: Ints) -> Bools:
        return self.actors[actor_ids]

    def draws(self, actor_ids: Ints, step: int) -> Floats:
        return uniforms(self.key, _subjects(actor_ids), step)

    def strikes(self, actor_ids: Ints, step: int) -> Bools:
        return self.reaches(actor_ids) & (self.draws(actor_ids, step) < self.fault.value)


def _subjects(actor_ids: Ints) -> Ints:
    """Each ghost draws under a number of its own."""
    return np.where(actor_ids == NO_ACTOR, _FIRST_NEW_ID + np.arange(len(actor_ids)), actor_ids)


def _reach(fault: Fault, instance: ScenarioInstance) -> Bools:
    names = [role.name for role in instance.actors]
    reached = np.ones(len(names) + 1, bool)
    if fault.category:
        reached &= [CATEGORY_OF_KIND[role.kind] == Category[fault.category.upper()] for role in instance.actors] + [
            False
        ]
    if fault.actor is not None:
        named = [fault.actor in (name, index) for index, name in enumerate(names)]
        if not any(named):
            raise InputError(
                f"fault {fault.kind}: there is no actor '{fault.actor}'. {suggestion(str(fault.actor), set(names))}"
            )
        reached &= [*named, False]
    return reached


class FaultInjector:
    """The faults of one episode. `actor_ids` are the actors behind the rows, as in `matching`."""

    def __init__(self, faults: tuple[Fault, ...], instance: ScenarioInstance) -> None:
        self._planted: dict[str, list[_Planted]] = {}
        for fault in faults:
            same = self._planted.setdefault(fault.kind, [])
            same.append(_Planted(fault, stream(instance.seed, f"{fault.kind} {len(same)}"), _reach(fault, instance)))
        self.stages = {fault.stage for fault in faults}
        self._spoils_sensors = any(FAULT_KINDS[fault.kind].sensor for fault in faults)
        self._ghosts: list[tuple[int, Floats]] = []
        self._aliases: dict[int, int] = {}
        self._lost_until: dict[int, int] = {}
        self._partners: dict[int, tuple[int, int]] = {}
        self._new_ids = _FIRST_NEW_ID
        stalest = max((planted.fault.value for planted in self._planted.get("prediction.stale", ())), default=0.0)
        self._old_paths: deque[dict[int, Floats]] = deque(maxlen=_steps(stalest) + 1)

    def _active(self, kind: str, time: float) -> Iterator[_Planted]:
        return (planted for planted in self._planted.get(kind, ()) if planted.fault.active(time))

    def delay(self, time: float) -> float:
        return sum(planted.fault.value for planted in self._active("latency.delay", time))

    def sensors(self, context: Context, step: int) -> tuple[Context, Ints | None]:
        """What the detector gets, and, if points were dropped, each remaining point's index in the whole sweep."""
        if not self._spoils_sensors:
            return context, None
        frame, setup, kept = context.frame, context.setup, None
        for planted in self._active("detection.lidar_dropout", context.time):
            kept = np.arange(len(frame.points)) if kept is None else kept
            kept = kept[uniforms(planted.key, kept, step) >= planted.fault.value]
        for planted in self._active("detection.miscalibration", context.time):
            cameras = tuple(
                c.model_copy(update={"yaw_deg": c.yaw_deg + planted.fault.value}) for c in setup.rig.cameras
            )
            setup = replace(setup, rig=Rig.of(cameras=cameras, lidar=setup.rig.lidar))
        spoiled = Frame(
            lambda camera: self._image(frame.image(camera), camera, context.time, step),
            lambda: frame.points if kept is None else frame.points[kept],
        )
        return context._replace(frame=spoiled, setup=setup), kept

    def _image(self, image: Bytes, camera: int, time: float, step: int) -> Bytes:
        import cv2

        for planted in self._active("detection.blur", time):
            if planted.fault.value:
                image = np.asarray(cv2.GaussianBlur(image, (0, 0), planted.fault.value), np.uint8)
        for planted in self._active("detection.glare", time):
            down, across = (
                np.exp(-((np.linspace(-1, 1, side) / 0.9) ** 4), dtype=np.float32) for side in image.shape[:2]
            )
            veil = (planted.fault.value * np.outer(down, across))[..., None]
            image = (image + veil * (255 - image)).astype(np.uint8)
        for planted in self._active("detection.blackout", time):
            if uniform(planted.key, camera, step) < planted.fault.value:
                image = np.zeros_like(image)
        return image

    def detections(self, found: Detections, actor_ids: Ints, truth: GroundTruth) -> tuple[Detections, Ints]:
        step, kept = truth.step, np.ones(len(found), bool)
        for planted in self._active("detection.misclassify", truth.time):
            shift = 1 + (uniforms(planted.key + 1, _subjects(actor_ids), step) * (Category.UNKNOWN - 1)).astype(
                np.int64
            )
            wrong = (found.category + shift) % Category.UNKNOWN
            found = found.replace(category=np.where(planted.strikes(actor_ids, step), wrong, found.category))
        for planted in self._active("detection.miss", truth.time):
            kept &= ~planted.strikes(actor_ids, step)
        for planted in self._active("detection.burst", truth.time):
            for began in range(step - _steps(planted.fault.value) + 1, step + 1):
                kept &= ~(planted.reaches(actor_ids) & (planted.draws(actor_ids, began) < _BURST_CHANCE))
        return found.select(kept), actor_ids[kept]

    def ghosts(self, truth: GroundTruth) -> Detections | None:
        """Ghosts bring their own position, since they hold no pixels or points for a locator to use."""
        for planted in self._active("detection.ghosts", truth.time):
            expected = planted.fault.value * DEFAULT_STEP_SECONDS
            for ghost in range(int(expected + uniform(planted.key, 0, truth.step))):
                ahead, left = uniforms(planted.key, np.array([2 * ghost + 1, 2 * ghost + 2]), truth.step)
                place = to_world(np.array([8 + 27 * ahead, 8 * left - 4]), truth.ego)
                self._ghosts.append((truth.step + _steps(_GHOST_SECONDS), place))
        self._ghosts = [ghost for ghost in self._ghosts if truth.step < ghost[0]]
        if not self._ghosts:
            return None
        category = np.full(len(self._ghosts), Category.PEDESTRIAN)
        return Detections(
            category,
            np.full(len(category), 0.6),
            position=np.array([place for _, place in self._ghosts]),
            size=CATEGORY_SIZE[category],
            heading=np.zeros(len(category)),
            covariance=np.tile(0.01 * np.eye(2), (len(category), 1, 1)),
        )

    def positions(self, located: Detections, actor_ids: Ints, truth: GroundTruth) -> Detections:
        assert located.position is not None
        ego, time = truth.ego, truth.time
        offsets = located.position - (ego.x, ego.y)
        shift = np.zeros_like(offsets)

        def add(planted: _Planted, error: Floats) -> None:
            shift[:] += planted.reaches(actor_ids)[:, None] * error

        for planted in self._active("localization.range_bias", time):
            distance = np.hypot(*offsets.T)[:, None] + 1e-9
            add(planted, offsets / distance * np.maximum(planted.fault.value, -distance))
        for planted in self._active("localization.noise", time):
            axes = [normals(planted.key + axis, _subjects(actor_ids), truth.step) for axis in range(2)]
            add(planted, planted.fault.value * np.column_stack(axes))
        for planted in self._active("localization.miscalibration", time):
            add(planted, offsets @ rotation(math.radians(planted.fault.value)).T - offsets)
        for planted in self._active("localization.pose_drift", time):
            add(planted, rotation(ego.heading)[:, 1] * planted.fault.value * (time - planted.fault.start))
        return located.replace(position=located.position + shift)

    def tracks(self, tracks: Tracks, actor_ids: Ints, truth: GroundTruth) -> tuple[Tracks, Ints]:
        step, ids = truth.step, tracks.id.tolist()
        for planted in self._active("tracking.drop", truth.time):
            for track in tracks.id[planted.strikes(actor_ids, step)].tolist():
                self._lost_until[track], self._aliases[track] = step + _steps(_LOST_SECONDS), self._new_ids
                self._new_ids += 1
        for planted in self._active("tracking.swap", truth.time):
            for row in np.flatnonzero(planted.strikes(actor_ids, step)).tolist():
                distance = np.hypot(*(tracks.position - tracks.position[row]).T) + 1e9 * (tracks.id == ids[row])
                if distance.min() < _SWAP_RADIUS:
                    one, other = ids[row], ids[distance.argmin()]
                    self._aliases |= {one: self._aliases.get(other, other), other: self._aliases.get(one, one)}
                    until = step + _steps(_SWAPPED_SECONDS)
                    self._partners |= {one: (other, until), other: (one, until)}
        velocity = tracks.velocity.copy()
        for row, track in enumerate(ids):
            partner, until = self._partners.get(track, (track, 0))
            if step < until and partner in ids:
                velocity[row] = tracks.velocity[ids.index(partner)]
        kept = np.array([step >= self._lost_until.get(track, 0) for track in ids], bool)
        renamed = np.array([self._aliases.get(track, track) for track in ids], np.int64)
        return tracks.replace(id=renamed, velocity=velocity).select(kept), actor_ids[kept]

    def forecasts(self, forecasts: Forecasts, tracks: Tracks, actor_ids: Ints, truth: GroundTruth) -> Forecasts:
        paths, ids = forecasts.paths.copy(), tracks.id.tolist()
        self._old_paths.append(dict(zip(ids, forecasts.paths, strict=True)))
        for planted in self._active("prediction.stale", truth.time):
            recent = list(self._old_paths)[-1 - _steps(planted.fault.value) :]
            for row in np.flatnonzero(planted.reaches(actor_ids)):
                olds = (old[ids[row]] for old in recent if ids[row] in old)
                paths[row] = next(old for old in olds if old.shape == paths[row].shape)
        for planted in self._active("prediction.speed_scale", truth.time):
            rows = planted.reaches(actor_ids)
            paths[rows] += (planted.fault.value - 1) * (paths - tracks.position[:, None, None])[rows]
        return forecasts.replace(paths=paths)
