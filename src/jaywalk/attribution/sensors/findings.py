"""Gathers what reruns in changed worlds found out about one episode."""

from dataclasses import replace

from jaywalk.attribution.findings import Findings, Investigation, RerunOutcome, named_repair
from jaywalk.attribution.sensors.question import WorldQuestion
from jaywalk.attribution.sensors.sensing import sensing_of
from jaywalk.attribution.shares import attribute
from jaywalk.attribution.sight_lines import sight_line
from jaywalk.attribution.variations import necessary_conditions, robustness_of


def investigate_world(question: WorldQuestion) -> Investigation:
    """Attribute an episode. For a crash, also find what the agent saw and did, its conditions and its robustness."""
    reruns, original, subject, attribution = question.reruns, question.original, question.subject, attribute(question)
    contact, repair = None if question.about_braking else original.outcome.contact, named_repair(question, attribution)
    if repair and not (repair.hides if attribution.cause == "occlusion" else repair.stages):
        repair = None
    repairs = {term: question.repair(frozenset([term])) for term in question.terms} | question.later_repairs
    findings = Findings(
        **vars(attribution),
        measure=question.name,
        subject=None if question.victim is None else original.actor_label(question.victim),
        first_evidence=None if subject is None else float(original.times[subject.first_step]),
        outcomes={term: RerunOutcome.of(question, each) for term, each in repairs.items()},
        conditions=necessary_conditions(reruns, question.trials) if contact else [],
        whole_repairs=[],
    )
    if contact is None:
        return Investigation(findings, repair, None)
    in_view = question.sightings.in_view(set())[: question.decisive_step + 1]
    unseen = [step for step, is_seen in enumerate(in_view) if not is_seen]
    as_read = replace(original, setup=replace(original.setup, rig=question.sightings.rig))
    unheld = repair and replace(repair, held=(), steps=None)
    findings = replace(
        findings,
        sensing=sensing_of(question),
        sight_line=sight_line(as_read, contact.actor, unseen[-1]) if unseen else None,
        robustness=robustness_of(reruns, contact.actor, unheld, question.stays_stopped) if reruns.repeats else None,
    )
    return Investigation(findings, repair, None)
