"""Drivers that know the truth: they tell an unavoidable crash from a bad decision, and find the last chance."""

from collections.abc import Callable

import numpy as np

from ..agents.cruise import hold_speed
from ..core.geometry import box_gap
from ..core.records import Control
from ..sim.contact import ego_box
from ..sim.simulator import Truth
from .loop import Loop
from .pipeline import Pipeline
from .recording import Recording
from .reruns import Reruns
from .stack import STAGES

_LOOK_AHEAD = np.arange(0, 10, 0.05)


def _hits(reruns: Reruns, actor: int, drive: Callable[[Loop], Control | None]) -> bool:
    """Whether the actor is hit by a driver who brakes fully from the first step at which `drive` gives None."""
    stack = reruns.trial.stack.repaired(frozenset(STAGES))
    loop = Loop(reruns.simulator, Pipeline(stack), reruns.memo)
    loop.reset(reruns.trial.case.staging)
    braking, standing = False, 0
    while loop.outcome is None and standing < 50:
        command = None if braking else drive(loop)
        braking = command is None
        standing += braking and loop.moment.truth.ego.speed == 0
        loop.step(command or Control(-loop.setup.vehicle.max_decel))
    return bool(loop.outcome and loop.outcome.contact and loop.outcome.contact.actor == actor)


def _on_collision_course(loop: Loop, truth: Truth, actor: int) -> bool:
    ego, target = ego_box(truth.ego, loop.setup.vehicle), truth.bodies.boxes[actor]
    poses = loop.setup.route.line.poses(truth.ego.station + truth.ego.speed * _LOOK_AHEAD)
    places = target[:2] + truth.bodies.velocity[actor] * _LOOK_AHEAD[:, None]
    close = np.hypot(*(poses[:, :2] - places).T) < (ego[3:].sum() + target[3:].sum()) / 2
    pairs = zip(poses[close], places[close], strict=True)
    return any(box_gap(np.r_[pose, ego[3:]], np.r_[place, target[2:]]) <= 0 for pose, place in pairs)


def is_avoidable(reruns: Reruns, actor: int) -> bool:
    """By braking fully from the first step at which the actor, at its true velocity, would meet the unbraked ego."""

    def until_threatened(loop: Loop) -> Control | None:
        truth = loop.moment.truth
        return (
            None
            if _on_collision_course(loop, truth, actor)
            else Control(hold_speed(truth.ego.speed, loop.setup.route.speed))
        )

    return not _hits(reruns, actor, until_threatened)


def last_step_to_brake(reruns: Reruns, original: Recording, actor: int) -> int | None:
    """The latest step from which full braking, with no latency, would have kept clear of the actor."""

    def hits_from(step: int) -> bool:
        def as_before(loop: Loop) -> Control | None:
            now = loop.moment.truth.step
            return Control(*original.controls[now, 1:].tolist()) if now < step else None

        return _hits(reruns, actor, as_before)

    return next((step for step in reversed(range(len(original.controls))) if not hits_from(step)), None)
