"""Drivers that read the ground truth. They show whether a crash was avoidable, and the last moment to brake."""

from collections.abc import Callable
from functools import partial

import numpy as np

from jaywalk.agents.cruise import hold_speed
from jaywalk.attribution.reruns import Reruns
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.records import Control, Setup
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.loop.pipeline import Pipeline
from jaywalk.loop.recording import Recording
from jaywalk.loop.stages.interface import StepCache
from jaywalk.loop.stages.repairs import Repair
from jaywalk.sim.contact import Contact, ego_box
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.sim.simulator import GroundTruth, Simulator
from jaywalk.stack import STAGES

_LOOK_AHEAD = np.arange(0, 10, 0.05)
_STANDING_SECONDS = 5.0

Policy = Callable[[Loop], Control | None]
"""Returns a step's command, or None to begin braking."""


class _BrakingDriver:
    """Follows a policy, and brakes fully from the first step at which that gives None."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def reset(self, setup: Setup) -> None:
        self._braking, self.steps_standing = False, 0

    def act(self, loop: Loop) -> Control:
        command = None if self._braking else self._policy(loop)
        self._braking = command is None
        self.steps_standing += self._braking and loop.context.ego.speed == 0
        return command or Control(-loop.setup.vehicle.max_decel)


def _hits(reruns: Reruns, actor: int, policy: Policy) -> bool:
    contact = _contact(reruns.spec, reruns.simulator, reruns.cache, policy)
    return contact is not None and contact.actor == actor


def _contact(
    spec: EpisodeSpec, simulator: Simulator, cache: Callable[[], StepCache] | None, policy: Policy
) -> Contact | None:
    """Return the contact that a braking driver makes, if there is one before it has stood still for some time."""
    loop, driver = Loop(simulator, Pipeline(spec.stack, Repair(frozenset(STAGES))), cache), _BrakingDriver(policy)
    for _ in loop.drive(spec.case.instance, driver):
        if driver.steps_standing >= round(_STANDING_SECONDS / loop.setup.dt):
            break
    return loop.outcome.contact if loop.outcome else None


def _on_collision_course(loop: Loop, truth: GroundTruth, actor: int) -> bool:
    ego, target = ego_box(truth.ego, loop.setup.vehicle), truth.actor_states.boxes[actor]
    poses = loop.setup.route.line.poses(truth.ego.station + truth.ego.speed * _LOOK_AHEAD)
    places = target[:2] + truth.actor_states.velocity[actor] * _LOOK_AHEAD[:, None]
    close = np.hypot(*(poses[:, :2] - places).T) < (ego[3:].sum() + target[3:].sum()) / 2
    pairs = zip(poses[close], places[close], strict=True)
    return any(box_gap(np.r_[pose, ego[3:]], np.r_[place, target[2:]]) <= 0 for pose, place in pairs)


def _until_threatened(loop: Loop, actor: int, on_sight: bool) -> Control | None:
    truth = loop.sim_step.truth
    if (truth.visibility.visible[actor] or not on_sight) and _on_collision_course(loop, truth, actor):
        return None
    return Control(hold_speed(truth.ego.speed, loop.setup.route.speed))


def is_avoidable(reruns: Reruns, actor: int) -> bool:
    """Tell whether full braking avoids an actor, from the first step at which it is on a collision course."""
    return not _hits(reruns, actor, partial(_until_threatened, actor=actor, on_sight=False))


def best_impact_speed(spec: EpisodeSpec, actor: int) -> float | None:
    """Return the least impact speed that the brakes allow, m/s, or None if they avoid the actor.

    Braking begins at the first step at which the actor is visible and on a collision course.
    """
    contact = _contact(spec, EmbeddedSimulator(), None, partial(_until_threatened, actor=actor, on_sight=True))
    return contact.impact_speed if contact and contact.at_fault else None


def last_step_to_brake(reruns: Reruns, original: Recording, actor: int) -> int | None:
    """Return the latest step from which full braking, with no latency, would have avoided the actor."""

    def hits_from(step: int) -> bool:
        def as_before(loop: Loop) -> Control | None:
            now = loop.sim_step.truth.step
            return Control(*original.controls[now, 1:].tolist()) if now < step else None

        return _hits(reruns, actor, as_before)

    return next((step for step in reversed(range(len(original.controls))) if not hits_from(step)), None)
