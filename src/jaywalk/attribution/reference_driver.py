"""Drivers that read the ground truth. They show whether a crash was avoidable, and the last moment to brake."""

from collections.abc import Callable
from functools import partial

import numpy as np

from jaywalk.agents.log import follow_recording
from jaywalk.attribution.reruns import Reruns, perfect_stack
from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.records import Control, Ego, Setup
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.loop.pipeline import Pipeline
from jaywalk.loop.recording import Recording
from jaywalk.loop.stages.interface import StepCache
from jaywalk.sim.contact import Contact, ego_box
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.sim.simulator import Simulator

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
    loop, driver = Loop(simulator, Pipeline(perfect_stack(spec.stack)), cache), _BrakingDriver(policy)
    for _ in loop.drive(spec.case.instance, driver):
        if driver.steps_standing >= round(_STANDING_SECONDS / loop.setup.dt):
            break
    return loop.outcome.contact if loop.outcome else None


def on_collision_course(setup: Setup, state: Ego, target: Floats, velocity: Floats, margin: float = 0.0) -> bool:
    """Tell whether a (5,) ground box at a (2,) velocity would come within a margin of the unbraked ego."""
    ego, poses = ego_box(state, setup.vehicle), setup.route.line.poses(state.station + state.speed * _LOOK_AHEAD)
    places = target[:2] + velocity * _LOOK_AHEAD[:, None]
    close = np.hypot(*(poses[:, :2] - places).T) < (ego[3:].sum() + target[3:].sum()) / 2 + margin
    pairs = zip(poses[close], places[close], strict=True)
    return any(box_gap(np.r_[pose, ego[3:]], np.r_[place, target[2:]]) <= margin for pose, place in pairs)


def _until_threatened(loop: Loop, actor: int, on_sight: bool) -> Control | None:
    truth = loop.sim_step.truth
    motion = truth.actor_states.boxes[actor], truth.actor_states.velocity[actor]
    if (truth.visibility.visible[actor] or not on_sight) and on_collision_course(loop.setup, truth.ego, *motion):
        return None
    return Control(follow_recording(loop.context))


def is_avoidable(reruns: Reruns, actor: int) -> bool:
    """Tell whether full braking avoids an actor, from the first step at which it is on a collision course."""
    return not _hits(reruns, actor, partial(_until_threatened, actor=actor, on_sight=False))


def contact_on_sight(spec: EpisodeSpec, actor: int) -> Contact | None:
    """Return the contact of a driver who brakes fully as soon as an actor is visible and on a collision course."""
    return _contact(spec, EmbeddedSimulator(), None, partial(_until_threatened, actor=actor, on_sight=True))


def best_impact_speed(spec: EpisodeSpec, actor: int) -> float | None:
    """Return the least impact speed that the brakes allow, m/s, or None if they avoid the actor.

    Braking begins at the first step at which the actor is visible and on a collision course.
    """
    contact = contact_on_sight(spec, actor)
    return contact.impact_speed if contact and contact.at_fault else None


def avoids_by_holding(reruns: Reruns, original: Recording, actor: int, step: int) -> bool:
    """Tell whether the actor is avoided if the acceleration that reached the vehicle at a step had been held."""

    def as_before(loop: Loop) -> Control:
        now = loop.sim_step.truth.step
        return Control(*original.controls[now, 1:].tolist()) if now <= step else Control(original.controls[step, 1])

    return not _hits(reruns, actor, lambda loop: None if loop.context.ego.speed == 0 else as_before(loop))


def last_step_to_brake(reruns: Reruns, original: Recording, actor: int) -> int | None:
    """Return the latest step from which full braking, with no latency, would have avoided the actor."""

    def hits_from(step: int) -> bool:
        def as_before(loop: Loop) -> Control | None:
            now = loop.sim_step.truth.step
            return Control(*original.controls[now, 1:].tolist()) if now < step else None

        return _hits(reruns, actor, as_before)

    return next((step for step in reversed(range(len(original.controls))) if not hits_from(step)), None)
