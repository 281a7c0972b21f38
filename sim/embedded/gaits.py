"""The skeleton of a person 1.75 m tall, and its poses for standing, walking, running and riding."""

import math
from enum import IntEnum
from functools import cache

import numpy as np

from jaywalk.core.arrays import Floats, Floats32, Ints
from jaywalk.core.world.kinds import Kind
from jaywalk.sim.actor_states import ActorStates

HEIGHT = 1.75
HIP, KNEE, ANKLE, SHOULDER, ELBOW = 0.92, 0.5, 0.08, 1.42, 1.12
"""Heights of the joints when standing, m."""
CRANK = (-0.08, 0.29)
"""x and z of a bicycle's bottom bracket, m."""
PHASES = 32


class Bone(IntEnum):
    """The bones of the skeleton. A right limb's bone is the left one's plus `RIGHT`."""

    FIXED = 0
    TORSO = 1
    THIGH = 2
    SHIN = 3
    FOOT = 4
    UPPER_ARM = 5
    FOREARM = 6


RIGHT = 5
BONES = 12


class Gait(IntEnum):
    """The ways in which a person stands, moves or rides."""

    STAND = 0
    SHUFFLE = 1
    STROLL = 2
    WALK = 3
    RUN = 4
    PEDAL = 5
    RIDE = 6


_GAIT_SPEEDS = np.array([0.1, 0.5, 1.0, 2.1])
_CYCLE_LENGTH = 1.45
"""Distance covered by two steps of a person of `HEIGHT`, m."""


def _swing(joint_height: float, angle: float) -> Floats:
    """Return the (4, 4) transform that swings the limb below a joint forwards by an angle."""
    cos, sin = math.cos(angle), math.sin(angle)
    z = joint_height
    return np.array([[cos, 0, -sin, z * sin], [0, 1, 0, 0], [sin, 0, cos, z - z * cos], [0, 0, 0, 1]])


def _reach(forward: float, down: float) -> tuple[float, float]:
    """Return the hip and knee angles that put the ankle at an offset from the hip. Thigh and shin are equal."""
    bend = math.acos(min(math.hypot(forward, down) / (HIP - ANKLE), 1.0))
    return math.atan2(forward, down) + bend, -2 * bend


def _limb_angles(gait: Gait, phase: float) -> tuple[float, float, float, float]:
    """Return the hip, knee, shoulder and elbow angles of one side, rad."""
    sin, cos = math.sin(phase), math.cos(phase)
    match gait:
        case Gait.STAND:
            return 0.07 * sin + 0.03, -0.06, -0.08 * sin, 0.25 + 0.9 * max(cos, 0) ** 8
        case Gait.RUN:
            return 0.3 + 0.6 * sin, -0.35 - 1.3 * max(math.cos(phase + 0.6), 0), -0.2 - 0.65 * sin, 1.5
        case Gait.PEDAL:
            return *_reach(CRANK[0] + 0.24 + 0.16 * sin, 0.98 - CRANK[1] - ANKLE - 0.16 * cos), 1.15, 0.35
        case Gait.RIDE:
            return *_reach(0.12, 0.48), 1.0, 0.5
        case _:
            size = gait / Gait.WALK
            knee = -0.1 - 0.9 * size * max(math.cos(phase + 0.5), 0) ** 2
            return size * (0.1 + 0.38 * sin), knee, -0.36 * size * sin, 0.3 + 0.2 * size * max(-sin, 0)


def _pose(gait: Gait, phase: float) -> Floats:
    """Return the (BONES, 4, 4) transforms from the standing model to the posed one."""
    bones = np.tile(np.eye(4), (BONES, 1, 1))
    bones[Bone.TORSO] = _swing(HIP, {Gait.RUN: -0.16, Gait.PEDAL: -0.5, Gait.RIDE: -0.35}.get(gait, -0.03))
    for side in (0, RIGHT):
        hip, knee, shoulder, elbow = _limb_angles(gait, phase + math.pi * (side > 0))
        bones[Bone.THIGH + side] = _swing(HIP, hip)
        bones[Bone.SHIN + side] = bones[Bone.THIGH + side] @ _swing(KNEE, knee)
        bones[Bone.FOOT + side] = bones[Bone.SHIN + side] @ _swing(ANKLE, -0.5 * (hip + knee))
        bones[Bone.UPPER_ARM + side] = bones[Bone.TORSO] @ _swing(SHOULDER, shoulder)
        bones[Bone.FOREARM + side] = bones[Bone.UPPER_ARM + side] @ _swing(ELBOW, elbow)
    lowest_ankle = min((bones[Bone.FOOT + side] @ (0, 0, ANKLE, 1))[2] for side in (0, RIGHT))
    seat = {Gait.PEDAL: (-0.24, 0.98 - HIP), Gait.RIDE: (-0.28, 0.84 - HIP)}.get(gait, (0.0, ANKLE - lowest_ankle))
    bones[1:, 0, 3] += seat[0]
    bones[1:, 2, 3] += seat[1]
    return bones


@cache
def pose_table() -> Floats32:
    """Return the (gaits * PHASES, BONES, 3, 4) bone transforms of all poses."""
    poses = [_pose(gait, 2 * math.pi * phase / PHASES) for gait in Gait for phase in range(PHASES)]
    return np.array(poses)[:, :, :3].astype(np.float32)


def poses_of(actor_states: ActorStates) -> Ints:
    """Return each actor's (N,) row in `pose_table`."""
    scale = actor_states.size[:, 2] / HEIGHT
    gait = np.searchsorted(_GAIT_SPEEDS, np.hypot(*actor_states.velocity.T) / np.sqrt(scale))
    gait[actor_states.kind == Kind.CYCLIST] = Gait.PEDAL
    gait[actor_states.kind == Kind.MOTORCYCLIST] = Gait.RIDE
    cycles = actor_states.odometer / (_CYCLE_LENGTH * scale * np.where(gait == Gait.PEDAL, 3.0, 1.0))
    poses: Ints = gait * PHASES + ((cycles * PHASES).astype(np.int64) + actor_states.look) % PHASES
    return poses
