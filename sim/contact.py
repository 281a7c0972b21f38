"""Finds the first contact between the ego's box and an actor's, and the least gaps, between two steps."""

import math
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Bools, Floats
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.geometry.frames import to_ego
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.core.records import Ego
from jaywalk.core.world.rig import Vehicle
from jaywalk.sim.actor_states import ABSENT_DISTANCE, ActorStates

_NEAR = 5.0
"""Gaps wider than this, m, are measured only at the steps."""
_STANDING = 0.1


class Contact(NamedTuple):
    """The first touch of the ego's box and an actor's."""

    time: float
    """Time since the start of the episode, s."""
    actor: int
    """The id of the actor that was touched."""
    impact_speed: float
    """Closing speed along the ego's heading, m/s."""
    ego_speed: float
    """The ego's speed at that time, m/s."""
    ahead: float
    """How far the centre of the actor's box was ahead of the ego's, m."""
    left: float
    """How far the centre of the actor's box was to the left of the ego's, m."""
    at_fault: bool
    """Whether it was the ego's fault. It is not if the ego stood still, or was hit from behind."""


@tight_kernel
def _interpolate(before: Floats, after: Floats, share: float, box: Floats) -> None:
    for column in range(5):
        box[column] = before[column] + share * (after[column] - before[column])


@tight_kernel
def sweep_boxes_into(
    ego_before: Floats, ego_after: Floats, before: Floats, after: Floats, valid: Bools, gaps: Floats, scratch: Floats
) -> tuple[float, int]:
    """Write the least gaps to (N,) `gaps`, and return the share of the step at the first contact and its actor.

    The ego's (5,) and the actors' (N, 5) ground boxes move linearly. Without a contact, the result is infinity and -1.
    An invalid actor is never hit, and its gap is at least `ABSENT_DISTANCE`. `scratch` is (2, 5).

    This is conservative advancement: no corner moves faster than `bound`, so nothing touches sooner than gap / bound.
    """
    first, hit, ego, box = np.inf, -1, scratch[0], scratch[1]
    ego_swing = abs(ego_after[2] - ego_before[2]) * math.hypot(ego_after[3], ego_after[4]) / 2
    for i in range(len(after)):
        if not valid[i]:
            gaps[i] = max(box_gap(ego_after, after[i]), ABSENT_DISTANCE)
            continue
        bound = math.hypot(
            after[i, 0] - before[i, 0] - ego_after[0] + ego_before[0],
            after[i, 1] - before[i, 1] - ego_after[1] + ego_before[1],
        )
        bound += ego_swing + abs(after[i, 2] - before[i, 2]) * math.hypot(after[i, 3], after[i, 4]) / 2 + 1e-9
        gaps[i] = max(box_gap(ego_after, after[i]), 0.0)
        share = 0.0 if gaps[i] < bound + _NEAR else 2.0
        while share <= 1.0:
            _interpolate(ego_before, ego_after, share, ego)
            _interpolate(before[i], after[i], share, box)
            gap = box_gap(ego, box)
            if gap < 1e-4:
                gaps[i] = 0.0
                if share < first:
                    first, hit = share, i
                break
            gaps[i] = min(gaps[i], gap)
            share = 2.0 if share == 1.0 else min(share + min(gap / bound, 0.1), 1.0)
    return first, hit


@kernel
def sweep_boxes(
    ego_before: Floats, ego_after: Floats, before: Floats, after: Floats, valid: Bools | None = None
) -> tuple[Floats, float, int]:
    """Run `sweep_boxes_into` on new arrays, and return the gaps before its results. By default all actors are valid."""
    gaps, mask = np.empty(len(after)), np.ones(len(after), np.bool_) if valid is None else valid
    first, hit = sweep_boxes_into(ego_before, ego_after, before, after, mask, gaps, np.empty((2, 5)))
    return gaps, first, hit


def ego_box(ego: Ego, vehicle: Vehicle) -> Floats:
    """Return the ego's (5,) ground box, world frame."""
    return np.array([ego.x, ego.y, ego.heading, vehicle.length, vehicle.width])


def find_contact(
    vehicle: Vehicle, egos: tuple[Ego, Ego], actor_states: tuple[ActorStates, ActorStates], time: float, dt: float
) -> tuple[Floats, Contact | None]:
    """Return the (N,) least gaps in m during a step that starts at `time`, and the first contact in it."""
    before, after = actor_states
    ego_before, ego_after = ego_box(egos[0], vehicle), ego_box(egos[1], vehicle)
    gaps, share, actor = sweep_boxes(ego_before, ego_after, before.boxes, after.boxes, after.valid)
    if actor < 0:
        return gaps, None
    ego = Ego(*(start + share * (end - start) for start, end in zip(*egos, strict=True)))
    position = before.position[actor] + share * (after.position[actor] - before.position[actor])
    velocity = before.velocity[actor] + share * (after.velocity[actor] - before.velocity[actor])
    closing = ego.speed - float(velocity @ (math.cos(ego.heading), math.sin(ego.heading)))
    ahead, left = to_ego(position[:2], ego).tolist()
    at_fault = ego.speed > _STANDING and not (ahead < 0 and closing < 0)
    return gaps, Contact(time + share * dt, actor, abs(closing), ego.speed, ahead, left, at_fault)
