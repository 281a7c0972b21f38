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
from jaywalk.sim.logs.drives import LOG_STEP_SECONDS, Drive, Labels, unmapped
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth, SimStep
from jaywalk.sim.visibility import MIN_SHARE, ActorVisibility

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
        self._drive, (_, route) = drive, unmapped(drive.poses)
        self._tabulate(drive.labels or Labels.empty(len(drive.rig.cameras)))
        actors = tuple(
            PlacedActor(f"label {number}", Kind(kind), size, route.line)
            for number, kind, size in zip(self._ids, self._kind, self._size, strict=True)
        )
        scenario = Scenario(duration=max(len(drive.frames) * LOG_STEP_SECONDS, 0.1), notes=drive.notes)
        self.instance = ScenarioInstance(scenario, 0, drive.road, route, 0.0, actors)
        driven = np.hypot(*np.diff(drive.poses[:, :2], axis=0, prepend=drive.poses[:1, :2]).T)
        speed = np.r_[driven[1:2], driven[1:]][: len(driven)] / LOG_STEP_SECONDS if len(driven) > 1 else driven
        self._ego = np.column_stack([drive.poses, speed, np.zeros((len(speed), 2)), np.cumsum(driven)])

    def _tabulate(self, labels: Labels) -> None:
        """Arrange the labels as (steps, actors) tables. Where an actor has no label, it is invalid and far away."""
        self._ids, first, actor = np.unique(labels.id, return_index=True, return_inverse=True)
        self._kind, self._size = labels.kind[first], labels.size[first].copy()

        def table(values: Array, otherwise: Any) -> Array:
            filled = np.full((len(self._drive.frames), len(first), *values.shape[1:]), otherwise, values.dtype)
            filled[labels.step, actor] = values
            return filled

        self._position, self._heading = table(labels.position, ABSENT_DISTANCE), table(labels.heading, 0)
        self._image_box, self._share = table(labels.image_box, 0), table(labels.share, 0)
        self._velocity, self._valid = np.zeros((*self._share.shape, 2)), table(np.ones(len(labels), bool), False)
        for lag in range(1, HISTORY_STEPS + 1):
            both = self._valid[lag:] & self._valid[:-lag]
            moved = (self._position[lag:] - self._position[:-lag])[..., :2]
            self._velocity[lag:][both] = moved[both] / (lag * LOG_STEP_SECONDS)

    def is_labelled(self, step: int, places: Floats) -> Bools:
        """Return whether an object at each of (N, 2) world positions would have had a label. NaN counts as yes."""
        return self._drive.is_labelled(step, to_ego(places, Ego(*self._ego[step])))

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
            inside = (np.abs(own.real) < length / 2) & (np.abs(own.imag) < width / 2)
            ground = actor_states.position[actor, 2]
            above = points[:, 2] - (ground if self._drive.has_ground_heights else points[inside, 2].min(initial=np.inf))
            actor_ids[inside & (above > _MARGIN) & (above < height)] = actor
        return actor_ids

    def _sim_step(self) -> SimStep:
        step, drive, share, valid = self.at, self._drive, self._share[self.at], self._valid[self.at]
        number, ego, zeros = int(drive.frames[step]), Ego(*self._ego[step].tolist()), np.zeros(len(share))
        frame = Frame(lambda _: drive.read_image(number), partial(drive.read_points, number))
        moving = (self._position[step], self._heading[step], self._size, self._velocity[step])
        actor_states = ActorStates(self._kind, *moving, zeros, zeros, self._ids, valid)
        visible, detectable, shares = share >= MIN_SHARE, share > 0, np.tile(share[:, None], len(drive.rig.cameras))
        visibility = ActorVisibility(
            visible, detectable, shares >= MIN_SHARE, shares, share, lambda: self._image_box[step], lambda: detectable
        )
        gaps, own = np.full(len(share), ABSENT_DISTANCE), ego_box(ego, self.instance.scenario.ego.vehicle)
        gaps[valid] = [box_gap(own, box) for box in actor_states.boxes[valid]]
        cameras = drive.rig.cameras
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
            pixel_actor_ids=lambda index: np.full((cameras[index].height, cameras[index].width), NO_ACTOR, np.int32),
        )
        return SimStep(frame, truth)
