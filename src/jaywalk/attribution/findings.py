"""Everything that reruns found out about one episode, from which its story is told."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from jaywalk.attribution.minimal_repair import Window, narrow
from jaywalk.attribution.response import Response, response_to
from jaywalk.attribution.sensors.sensing import Sensing
from jaywalk.attribution.shares import Attribution, Question, attribute
from jaywalk.attribution.sight_lines import SightLine, sight_line
from jaywalk.attribution.timeline import Progress, Timeline, timeline_of
from jaywalk.attribution.variations import Robustness, necessary_conditions, robustness_of
from jaywalk.loop.recording import Recording
from jaywalk.loop.stages.repairs import Repair


@dataclass(frozen=True)
class RerunOutcome:
    """How one rerun ended."""

    ending: str
    """As in a run's outcome."""
    avoids: bool
    """Whether it is free of the problem, and succeeds."""
    actor: str | None
    """The actor that it hit."""
    impact_speed: float | None
    """The closing speed at that contact, m/s."""

    @classmethod
    def of(cls, question: Question, repair: Repair) -> Self:
        """Return the outcome with a repair."""
        rerun = question.reruns.repaired(repair)
        contact = rerun.outcome.contact
        actor = contact and rerun.actor_label(contact.actor)
        return cls(rerun.outcome.ending, question.avoids(rerun), actor, contact and contact.impact_speed)


@dataclass(frozen=True)
class Findings(Attribution):
    """The attribution of one episode, with the evidence for it. What needs a crash is None or empty without one."""

    measure: str
    """What was attributed, such as `harm`."""
    subject: str | None
    """The object that stages were repaired for: the victim, the nearest actor, or what set off a needless brake."""
    first_evidence: float | None
    """When those repairs began, s."""
    outcomes: dict[str, RerunOutcome]
    """The rerun for each term. A stage is repaired alone, and each later term together with all before it."""
    conditions: list[str]
    """Those of `grip`, `rain`, `fog` and `light` without any one of which there is no crash."""
    whole_repairs: list[str]
    """If the cause is `other_objects`: the stages whose repair for every object avoids the problem."""
    timeline: Timeline | None = None
    """When each stage caught up with the victim, and its errors in the time that mattered."""
    response: Response | None = None
    """The time that the stack had, and the time that it took."""
    sight_line: SightLine | None = None
    """Where the victim was just before it came into view, unless it was in view from the start."""
    sensing: Sensing | None = None
    """For a stack without stages, in place of `timeline` and `response`: what the agent could see, and what it did."""
    window: Window | None = None
    """The narrowest repair that avoids the crash, if any repair for the victim does and the system repeats."""
    everywhere: RerunOutcome | None = None
    """The rerun with the window's stages repaired for every object from the start, as a fix of them would be."""
    robustness: Robustness | None = None
    """How the answer holds in neighbouring episodes. It is None for a system that does not repeat."""


class Investigation(NamedTuple):
    """The findings, with the reruns that the story and the report show."""

    findings: Findings
    repair: Repair | None
    """The named repair: the one that removes the cause, with any other that it needs to avoid the problem."""
    proof: Recording | None
    """The rerun of `Findings.window`."""


def named_repair(question: Question, attribution: Attribution) -> Repair | None:
    """Return the repair that removes the cause, with any other that it needs to avoid the problem."""
    if attribution.cause not in question.terms:
        return question.later_repairs.get(str(attribution.cause))
    with_cause = [stages for stages in attribution.causes if attribution.cause in stages]
    with_cause.sort(key=lambda stages: (len(stages), -sum(attribution.shares[stage] for stage in stages)))
    return question.repair(frozenset((with_cause or attribution.causes or [[attribution.cause]])[0]))


def investigate(question: Question) -> Investigation:
    """Attribute an episode. For a crash, also find its timeline, its conditions, its proof and its robustness."""
    reruns, original, subject, attribution = question.reruns, question.original, question.subject, attribute(question)
    contact, repair = None if question.about_braking else original.outcome.contact, named_repair(question, attribution)
    repairs = {stage: question.repair(frozenset([stage])) for stage in question.terms} | question.later_repairs
    whole = [stage for stage in question.terms if attribution.cause == "other_objects"]
    findings = Findings(
        **vars(attribution),
        measure=question.name,
        subject=None
        if subject is None
        else original.actor_label(subject.actor)
        if subject.actor >= 0
        else "false positives",
        first_evidence=None if subject is None else float(original.times[subject.first_step]),
        outcomes={term: RerunOutcome.of(question, each) for term, each in repairs.items()},
        conditions=necessary_conditions(reruns, question.trials) if contact else [],
        whole_repairs=[stage for stage in whole if question.is_avoided(Repair(frozenset([stage])))],
    )
    if contact is None:
        return Investigation(findings, repair, None)

    victim, progress = contact.actor, Progress.of(original, contact.actor)
    last, window, proof, proved = question.last_step_to_brake, None, None, None
    if repair and repair.steps and attribution.causes and reruns.repeats:
        narrowed, proof = narrow(reruns, repair)
        assert narrowed.steps is not None
        proved, findings = (
            narrowed.steps,
            replace(findings, everywhere=RerunOutcome.of(question, Repair(repair.stages))),
        )
        start, end = (
            round(min(step, len(proof.ego)) * proof.dt, 9) for step in (narrowed.steps.start, narrowed.steps.stop)
        )
        stages = question.in_order(repair.stages)
        window = Window(
            stages, findings.subject if stages != ["latency"] else None, start, end, float(proof.gaps[:, victim].min())
        )
    hidden = [step for step in range(len(original.ego) if last is None else last + 1) if not progress.in_view[step]]
    findings = replace(
        findings,
        timeline=timeline_of(original, victim, progress, last, proved),
        response=response_to(reruns, victim, progress, last),
        sight_line=sight_line(original, victim, hidden[-1]) if hidden else None,
        window=window,
        robustness=robustness_of(reruns, victim, repair) if reruns.repeats else None,
    )
    return Investigation(findings, repair, proof)
