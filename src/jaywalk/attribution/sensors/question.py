"""Chooses the rerun that stands for each change of the world, so that none helps for the wrong reason.

A changed world can make an agent drive more slowly, or brake for a shadow, and so miss a victim that it never saw.
So the original's controls are held until the victim could first be sensed, and a rerun that helps must pass a control:
the same rerun with the victim not rendered must not do as well.
"""

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from jaywalk.attribution.noise.rounds import Cost
from jaywalk.attribution.reference_driver import on_collision_course
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.sensors.sightings import Sightings
from jaywalk.attribution.shares import Question
from jaywalk.attribution.subject import BRAKING, Subject, victim_of
from jaywalk.attribution.timeline import first_step
from jaywalk.core.records import Ego
from jaywalk.loop.recording import Recording
from jaywalk.loop.stages.repairs import FOREVER, NO_REPAIR, Repair
from jaywalk.loop.world_changes import held_controls, renders_again
from jaywalk.metrics.safety import Harm, fatality_risk, hard_brakes
from jaywalk.sim.simulator import NO_ACTOR

Flaw = Literal["control", "failure", "unrendered"]
"""Why a rerun proves nothing: its control does as well, it fails in another way, or it hits what is not rendered."""
_LEAD_SECONDS = 1.5
"""A change that comes late begins this long before the last moment to brake, or before a needless brake."""
_DRAWS = 3
"""Where reruns differ, the median of this many decides whether a change has a flaw."""
_STANDING = 0.1
_WALKING, _COMPANY = 0.3, 1.0
"""An actor that is faster than this, m/s, and would come within this of the ego, m, is a reason to brake too."""


class WorldQuestion(Question):
    """The question about an agent that reads the sensors itself."""

    def __init__(self, reruns: Reruns, measure: str = "harm", harm: Harm = fatality_risk, *, whole: bool = False):
        super().__init__(reruns, measure, harm, whole=whole)
        self.can_hide = renders_again(reruns.simulator)
        """Whether the simulator can leave an actor out of the frames."""
        self.rejected: dict[Repair, Flaw] = {}
        """The reruns that prove nothing, and for which no other of the same changes stands."""
        first = self.subject.first_step if self.subject and not reruns.repeats else 0
        self._chosen = {frozenset[str](): Repair(held=held_controls(self.original.controls[:first]))}

    def choose_subject(self) -> Subject | None:
        """Return the victim. A needless brake has no object that could be named, only a time."""
        if not self.about_braking:
            return victim_of(self.original)
        onset = next((step for step, needless in hard_brakes(self.original).items() if needless), None)
        return None if onset is None else Subject(NO_ACTOR, self._lead_to(onset), onset)

    @property
    def players(self) -> tuple[str, ...]:
        """The stack's terms. No rerun can give an agent other sensors, so coverage is never one."""
        return self.terms

    @cached_property
    def present(self) -> frozenset[str]:
        """The terms that the original has anything of."""
        original, stack = self.original, self.reruns.spec.stack
        weathers = original.weathers or [original.instance.scenario.weather]
        has = {
            "sensor_faults": "sensor_faults" in map(stack.term_of, stack.faults_in(original.instance.scenario)),
            "weather": any(each.extinction for each in weathers),
            "light": any(each.light != "day" for each in weathers),
            "latency": original.latencies.any(),
        }
        return frozenset(term for term in self.terms if has[term]) - stack.repairs

    @cached_property
    def victim(self) -> int | None:
        """The actor that was hit. Outside a study, that may be the one that came nearest."""
        if self.about_braking:
            return None
        contact = self.original.outcome.contact
        return self.subject.actor if self.subject else contact.actor if contact else None

    @cached_property
    def decisive_step(self) -> int:
        """The last moment to brake, or else a moment shortly before the victim came nearest."""
        last = self.last_step_to_brake
        return self._lead_to(int(self.original.gaps[:, self.victim].argmin())) if last is None else last

    @cached_property
    def sightings(self) -> Sightings:
        """What the sensors showed of the victim."""
        assert self.victim is not None
        return Sightings(self.reruns, self.victim, self.decisive_step)

    def repair(self, stages: frozenset[str]) -> Repair:
        """Return the rerun with some changes. If none proves anything, it is the best one with one change fewer."""
        stages &= self.present
        if self.whole:
            return Repair(stages)
        if self.subject is None:
            return NO_REPAIR
        if stages not in self._chosen:
            fewer = (self.repair(stages - {term}) for term in self.in_order(stages))
            sound = self._sound(Repair(stages), self.subject.first_step, self.repair(frozenset()))
            self._chosen[stages] = sound or min(fewer, key=self.cost)
        return self._chosen[stages]

    @cached_property
    def later_repairs(self) -> dict[str, Repair]:
        """The rerun with all changes in which the occluders are not rendered, if they can still matter."""
        changed = self.repair(frozenset(self.terms))
        if self.victim is None or not self.can_hide or (self.name != "gap" and not self.cost(changed)):
            return {"occlusion": changed}
        bodies, actors = {each.body for each in self.sightings.occluders}, len(self.original.kinds)
        if not bodies or (first := first_step(self.sightings.in_view(without=bodies))) is None:
            return {"occlusion": changed}
        bare = Repair(
            changed.stages,
            hidden_actors=frozenset(body for body in bodies if body < actors),
            hidden_props=frozenset(body - actors for body in bodies if body >= actors),
        )
        if self.whole:
            return {"occlusion": changed if self._hits_unrendered(bare) else bare}
        return {"occlusion": self._sound(bare, first, changed) or changed}

    def later_terms(self, left: float, cost: Cost) -> dict[str, float]:
        """Split what is left after all changes into occlusion and the residual."""
        residual = cost(self.later_repairs["occlusion"])
        return {"occlusion": left - residual, "residual": residual}

    def name_of_residual(self) -> str:
        """Blame the agent only if the sensors that it reads could show it the threat by the last moment to brake."""
        name, last = super().name_of_residual(), self.last_step_to_brake
        if name != "agent" or self.victim is None or last is None:
            return name
        rerun, actors = self.later_repairs["occlusion"], len(self.original.kinds)
        threats = [step for step in range(last + 1) if self._threatens(self.victim, step)]
        gone = {*rerun.hidden_actors, *(actors + prop for prop in rerun.hidden_props)}
        # A simulator that does not repeat may end the replay a little sooner.
        shown, covered = ({*np.flatnonzero(self.sightings.in_view(without))} for without in (gone, None))
        if not threats or shown.intersection(threats):
            return name
        return "occlusion" if covered.intersection(threats) else "coverage"

    def stays_stopped(self, rerun: Recording) -> bool:
        """Tell whether a rerun of a crash fails only in that the car stops and never drives on.

        Many agents latch their emergency brake. That is an escape only where a control shows that the stop was for the
        victim.
        """
        has_control = self.can_hide and not (self.whole or self.about_braking) and self.has_problem
        is_standing = rerun.outcome.ending in ("timeout", "stalled") and rerun.ego[-1, 3] < _STANDING
        return bool(has_control and is_standing)

    def avoids(self, rerun: Recording) -> bool:
        """Tell whether a rerun is free of the problem. It may end with the car standing."""
        return super().avoids(rerun) or self.stays_stopped(rerun)

    def needs_control(self, repair: Repair) -> bool:
        """Tell whether a rerun that helps must pass a control.

        One without latency need not, if the original's agent braked in time and until the contact. It only delivers
        the same braking sooner, whatever that was for.
        """
        last = self.last_step_to_brake
        braked_in_time = last is not None and (self.original.controls[last:, 0] <= BRAKING).all()
        return self.can_hide and not (braked_in_time and repair.stages == {"latency"} and not repair.hides)

    def _fails_otherwise(self, rerun: Recording) -> bool:
        return super()._fails_otherwise(rerun) and not self.stays_stopped(rerun)

    def _lead_to(self, step: int) -> int:
        return max(step - round(_LEAD_SECONDS / self.original.dt), 0)

    def _sound(self, change: Repair, first: int, before: Repair) -> Repair | None:
        """Return the first rerun with a change that has no flaw, given the one that it is to improve on.

        In the first, the agent sees the changed world all along, so that no sudden switch can startle it. The second
        switches late, for an agent that would brake for something else long before.
        """
        tries = [replace(change, held=held_controls(self.original.controls[:first]))]
        if self.can_hide and self.victim is not None and (change.stages - {"latency"} or change.hides):
            late = max(first, self._lead_to(self.decisive_step))
            tries.append(replace(change, steps=range(late, FOREVER), held=held_controls(self.original.controls[:late])))
        flaws = []
        for rerun in tries:
            if (flaw := self._flaw(rerun, before)) is None:
                return rerun
            flaws.append(flaw)
        self.rejected[tries[0]] = flaws[0]
        return None

    def _flaw(self, repair: Repair, before: Repair) -> Flaw | None:
        rerun = self._typical(repair)
        if self._fails_otherwise(rerun):
            return "failure"
        if self._hits_unrendered(repair):
            return "unrendered"
        gain, is_clear = self.cost(before) - self.cost(repair), rerun.outcome.contact is None
        if self.victim is None or not self.needs_control(repair) or not (gain > 0 or (is_clear and self.has_problem)):
            return None
        control = self._typical(replace(repair, hidden_actors=repair.hidden_actors | self._reasons_to_brake))
        if self.has_problem and is_clear:
            return None if control.outcome.contact else "control"
        return None if self.cost(before) - self.measure(control) < gain / 2 else "control"

    def _typical(self, repair: Repair) -> Recording:
        self.reruns.draws(repair, _DRAWS)
        return self.reruns.repaired(repair)

    def _hits_unrendered(self, repair: Repair) -> bool:
        contact = self.reruns.repaired(repair).outcome.contact
        return contact is not None and contact.actor in repair.hidden_actors

    @cached_property
    def _reasons_to_brake(self) -> frozenset[int]:
        """The victim, and any others in the way as it was hit. To stop for the rest of a group is no wrong reason."""
        assert self.victim is not None
        original, end = self.original, int(self.original.gaps[:, self.victim].argmin())
        steps = range(self.decisive_step, end + 1, max(round(0.3 / original.dt), 1))
        near = np.flatnonzero(original.gaps[end] < 10.0).tolist()
        return frozenset([self.victim, *(actor for actor in near if any(self._threatens(actor, s) for s in steps))])

    def _threatens(self, actor: int, step: int) -> bool:
        original = self.original
        box, velocity = original.boxes[step, actor], original.velocity[step, actor]
        margin = _COMPANY * (actor != self.victim and np.hypot(*velocity) > _WALKING)
        return bool(original.valid[step, actor]) and on_collision_course(
            original.setup, Ego(*original.ego[step]), box, velocity, margin
        )
