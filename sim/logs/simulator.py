"""Replays a recorded drive as a simulator that ignores its controls. The labels serve as ground truth."""

from functools import partial
from typing import Any

import numpy as np

from jaywalk.core.arrays import Array, Bools, Floats, Ints32
from jaywalk.core.errors import InputError
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.geometry.frames import to_ego
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Ego, Frame
from jaywalk.core.world.kinds import Kind
from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.scenarios.placed_actors import PlacedActor
from jaywalk.scenarios.schema import Scenario
from jaywalk.sim.actor_states import ABSENT_DISTANCE, ActorStates, Props
from jaywalk.sim.contact import ego_box
from jaywalk.sim.logs import kitti_files as kitti
from jaywalk.sim.logs.drives import LOG_STEP_SECONDS, Drive, unmapped
from jaywalk.sim.logs.kitti_files import Objects
from jaywalk.sim.logs.kitti_geometry import KIND_OF_TYPE, in_world, visible_shares
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth, SimStep
from jaywalk.sim.visibility import ActorVisibility

LOG = "log"
HISTORY_STEPS = 5
"""A label's velocity is its mean over this many past steps, so a forecast from labels cannot see the future."""
_MARGIN = 0.15


class LogSimulator:
    """A `Simulator` that plays one recorded drive, whatever instance, rig and commands it is given."""

    name = address = LOG
    repeatable = True
    props = Props.empty()

    def __init__(self, drive: Drive) -> None:
        self._drive, labels = drive, drive.labels or Objects.of(np.empty((0, 18)))
        labels = labels.select(np.isin(labels.frame, drive.frames))
        labels = labels.replace(frame=np.searchsorted(drive.frames, labels.frame))
        self._ignored = labels.select(np.isin(labels.type, (kitti.DONT_CARE, kitti.MISC)))
        self._tabulate(labels.select(~np.isin(labels.type, (kitti.DONT_CARE, kitti.MISC))))
        road, route = unmapped(drive.poses)
        actors = tuple(
            PlacedActor(f"label {number}", Kind(kind), size, route.line)
            for number, kind, size in zip(self._ids, self._kind, self._size, strict=True)
        )
        scenario = Scenario(duration=max(len(drive.frames) * LOG_STEP_SECONDS, 0.1), notes=drive.notes)
        self.instance = ScenarioInstance(scenario, 0, road, route, 0.0, actors)
        driven = np.hypot(*np.diff(drive.poses[:, :2], axis=0, prepend=drive.poses[:1, :2]).T)
        speed = np.r_[driven[1:2], driven[1:]][: len(driven)] / LOG_STEP_SECONDS if len(driven) > 1 else driven
        self._ego = np.column_stack([drive.poses, speed, np.zeros((len(speed), 2)), np.cumsum(driven)])

    def _tabulate(self, labels: Objects) -> None:
        """Arrange the labels as (steps, actors) tables. Where an actor has no label, it is invalid and far away."""
        self._ids, first, actor = np.unique(labels.id, return_index=True, return_inverse=True)
        self._kind, self._size = KIND_OF_TYPE[labels.type[first]], labels.size[first, ::-1].copy()

        def table(values: Array, otherwise: Any) -> Array:
            filled = np.full((len(self._drive.frames), len(first), *values.shape[1:]), otherwise, values.dtype)
            filled[labels.frame, actor] = values
            return filled

        centres, heading = in_world(labels, self._drive.poses[labels.frame])
        self._position = table(np.column_stack([centres, kitti.CAMERA_HEIGHT - labels.place[:, 1]]), ABSENT_DISTANCE)
        self._heading, self._image_box = table(heading, 0), table(labels.image_box, 0)
        self._share = table(visible_shares(labels), 0)
        self._velocity, self._valid = np.zeros((*self._share.shape, 2)), self._share > 0
        for lag in range(1, HISTORY_STEPS + 1):
            both = self._valid[lag:] & self._valid[:-lag]
            moved = (self._position[lag:] - self._position[:-lag])[..., :2]
            self._velocity[lag:][both] = moved[both] / (lag * LOG_STEP_SECONDS)

    def is_labelled(self, step: int, places: Floats) -> Bools:
        """Return whether an object at each of (N, 2) world positions would have had a label. NaN counts as yes."""
        if self._drive.labels is None or self._drive.view is None:
            return np.zeros(len(places), bool)
        seen = to_ego(places, Ego(*self._ego[step]))
        u, v, depth = (
            self._drive.rig.cameras[0].projection @ np.column_stack([seen, np.full((len(seen), 2), (0.8, 1))]).T
        )
        u, v = (each[:, None] / np.maximum(depth, 1e-3)[:, None] for each in (u, v))
        left, top, right, bottom = self._ignored.image_box[self._ignored.frame == step].T
        ignored = ((left <= u) & (u <= right) & (top <= v) & (v <= bottom)).any(axis=1)
        in_view = (depth > 0) & (self._drive.view[0] < u[:, 0]) & (u[:, 0] < self._drive.view[2])
        return np.asarray((in_view & ~ignored) | np.isnan(depth))

    def notes(self) -> dict[str, Any]:
        """Return the number of frames, and whether the drive has labels."""
        return {"frames": len(np.unique(self._drive.frames)), "labelled": self._drive.labels is not None}

    def reset(self, instance: ScenarioInstance, rig: Rig, dt: float = DEFAULT_STEP_SECONDS) -> SimStep:
        """Go back to the first frame. Raise `InputError` for any `dt` but the log's own."""
        if dt != LOG_STEP_SECONDS:
            raise InputError(f"a log replays in steps of {LOG_STEP_SECONDS:g} s, not {dt:g} s.")
        self.at = 0
        return self._sim_step()

    def step(self, accel: float, steer: float) -> SimStep:
        """Return the next recorded step. The command has no effect."""
        self.at += 1
        return self._sim_step()

    def close(self) -> None:
        """Do nothing, since a drive holds no resources that need closing."""

    def _point_actor_ids(self, frame: Frame, actor_states: ActorStates, ego: Ego) -> Ints32:
        points, actor_ids = frame.points, np.full(len(frame.points), NO_ACTOR, np.int32)
        for actor in np.flatnonzero(actor_states.valid):
            x, y = to_ego(actor_states.position[actor, :2], ego)
            own = (points[:, 0] - x + 1j * (points[:, 1] - y)) * np.exp(
                1j * (ego.heading - actor_states.heading[actor])
            )
            length, width, height = actor_states.size[actor] + 2 * _MARGIN
            above = points[:, 2] - actor_states.position[actor, 2]
            inside = (np.abs(own.real) < length / 2) & (np.abs(own.imag) < width / 2)
            actor_ids[inside & (above > _MARGIN) & (above < height)] = actor
        return actor_ids

    def _sim_step(self) -> SimStep:
        step, drive, share, valid = self.at, self._drive, self._share[self.at], self._valid[self.at]
        number, ego, zeros = int(drive.frames[step]), Ego(*self._ego[step].tolist()), np.zeros(len(share))
        frame = Frame(lambda _: drive.read_image(number), partial(drive.read_points, number))
        moving = (self._position[step], self._heading[step], self._size, self._velocity[step])
        actor_states = ActorStates(self._kind, *moving, zeros, zeros, self._ids, valid)
        visibility = ActorVisibility(
            valid, valid, valid[:, None], share[:, None], share, lambda: self._image_box[step, :, None], lambda: valid
        )
        gaps, own = np.full(len(share), ABSENT_DISTANCE), ego_box(ego, self.instance.scenario.ego.vehicle)
        gaps[valid] = [box_gap(own, box) for box in actor_states.boxes[valid]]
        camera = drive.rig.cameras[0]
        truth = GroundTruth(
            step=step,
            time=round(step * LOG_STEP_SECONDS, 9),
            ego=ego,
            actor_states=actor_states,
            visibility=visibility,
            gaps=gaps,
            contact=None,
            off_road=False,
            finished=step == len(drive.frames) - 1,
            point_actor_ids=partial(self._point_actor_ids, frame, actor_states, ego),
            pixel_actor_ids=lambda _: np.full((camera.height, camera.width), NO_ACTOR, np.int32),
        )
        return SimStep(frame, truth)
