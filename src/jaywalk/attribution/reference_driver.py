"""Drivers that know the truth: they tell an unavoidable crash from a bad decision, and find the last chance."""

from collections.abc import Callable
from functools import partial

import numpy as np

from jaywalk.agents.cruise import hold_speed
from jaywalk.attribution.reruns import Reruns
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.records import Control
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.loop.pipeline import Memo, Pipeline
from jaywalk.loop.recording import Recording
from jaywalk.sim.contact import Contact, ego_box
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.sim.simulator import GroundTruth, Simulator
from jaywalk.stack import STAGES

_LOOK_AHEAD = np.arange(0, 10, 0.05)


def _hits(reruns: Reruns, actor: int, drive: Callable[[Loop], Control | None]) -> bool:
    contact = _contact(reruns.spec, reruns.simulator, reruns.memo, drive)
    return contact is not None and contact.actor == actor


def _contact(
    spec: EpisodeSpec, simulator: Simulator, memo: Callable[[], Memo] | None, drive: Callable[[Loop], Control | None]
) -> Contact | None:
    """Of a driver who brakes fully from the first step at which `drive` gives None."""
    loop = Loop(simulator, Pipeline(spec.stack.repaired(frozenset(STAGES))), memo)
    loop.reset(spec.case.instance)
    braking, standing = False, 0
    while loop.outcome is None and standing < 50:
        command = None if braking else drive(loop)
        braking = command is None
        standing += braking and loop.sim_step.truth.ego.speed == 0
        loop.step(command or Control(-loop.setup.vehicle.max_decel))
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
    """By braking fully from the first step at which the actor, at its true velocity, would meet the unbraked ego."""
    return not _hits(reruns, actor, partial(_until_threatened, actor=actor, on_sight=False))


def best_impact_speed(spec: EpisodeSpec, actor: int) -> float | None:
    """What the brakes allow, m/s, from the first such step at which the rig can see the actor. None is no contact."""
    contact = _contact(spec, EmbeddedSimulator(), None, partial(_until_threatened, actor=actor, on_sight=True))
    return contact.impact_speed if contact and contact.at_fault else None


def last_step_to_brake(reruns: Reruns, original: Recording, actor: int) -> int | None:
    """The latest step from which full braking, with no latency, would have kept clear of the actor."""

    def hits_from(step: int) -> bool:
        def as_before(loop: Loop) -> Control | None:
            now = loop.sim_step.truth.step
            return Control(*original.controls[now, 1:].tolist()) if now < step else None

        return _hits(reruns, actor, as_before)

    return next((step for step in reversed(range(len(original.controls))) if not hits_from(step)), None)
