"""Tells the story of an episode: what to fix and by how much, and then why. Every number comes from a recording."""

from collections.abc import Callable, Iterator

from jaywalk.attribution import evidence
from jaywalk.attribution.boxes.track_evidence import error_before_brake, late_track, trailing_track, unmatched_track
from jaywalk.attribution.findings import Findings, Investigation
from jaywalk.attribution.phrases import FAILURES, length, listed, result_of, seconds, sentence, speed, what_happened
from jaywalk.attribution.response import Response
from jaywalk.attribution.shares import TIE, Question
from jaywalk.loop.stages.repairs import Repair
from jaywalk.sim.contact import Contact
from jaywalk.stack import TRACK_ERRORS

_LATE_SECONDS = 1.0
"""If the victim came into view less than this before the last moment to brake, the story says what kept it unseen."""
_MARGINAL = " That alone leaves little margin."
_PLACING = ("localization", "position")
_HINTS = {"existence": unmatched_track, "position": trailing_track}
_NOTABLE, _MOST_LISTED = 0.2, 3
_WITHOUT = {
    "grip": "on a dry road, with its better grip",
    "rain": "without rain in the air",
    "fog": "in clear air",
    "light": "by daylight",
}
_TERMS = {
    "other_objects": "the errors about other objects",
    "sensor_faults": "the sensor faults",
    "agent": "the agent",
    "unavoidable": "the unavoidable part",
}
_SIGHTS = {
    "rig": "perfect perception",
    "unlimited": "perfect perception of unlimited range and view",
    "through": "perfect perception that sees through obstacles",
}


def repair_label(question: Question, repair: Repair) -> str:
    """Name a repair so that it can follow the word "with"."""
    if repair.whole_stages == question.reruns.ideal.stages:
        return _SIGHTS[repair.sight]
    return f"{listed(question.in_order(repair.stages))} repaired"


def term_label(term: str) -> str:
    """Name a term in a sentence."""
    return _TERMS.get(term, term)


def _to_fix(terms: list[str], word: str = "and") -> str:
    """Name terms so that they can follow the word "fix". A box's terms are kinds of error."""
    kinds, others = ([term for term in terms if (term in TRACK_ERRORS) == is_kind] for is_kind in (True, False))
    return listed([f"perception's {listed(kinds, word)} errors", *others] if kinds else others, word)


def tell(question: Question, investigation: Investigation) -> list[str]:
    """Return the story's sentences. The first can stand alone as a headline."""
    findings, contact = investigation.findings, question.original.outcome.contact
    sentences: Iterator[str | None]
    if question.about_braking:
        sentences = _of_braking(question, findings)
    elif contact:
        sentences = _of_crash(question, investigation, contact)
    else:
        sentences = _of_near_miss(question, findings)
    return list(filter(None, sentences))


def _of_crash(question: Question, investigation: Investigation, contact: Contact) -> Iterator[str | None]:
    findings = investigation.findings
    line, response, cause = findings.timeline, findings.response, str(findings.cause)
    assert line is not None
    assert response is not None
    yield _headline(question, investigation, contact)
    if findings.conditions:
        yield f"The same system has no crash {listed([_WITHOUT[name] for name in findings.conditions], 'or')}."
    if contact.at_fault:
        yield evidence.easing_off(response)
        enough, is_repairable = (
            [stage for stage in question.terms if [stage] in findings.causes],
            bool(findings.causes) or cause == "agent",
        )
        yield evidence.time_budget(line.actor, response, enough=enough, is_repairable=is_repairable)
    named = investigation.repair.stages if investigation.repair and investigation.repair.steps else frozenset()
    blamed = question.in_order(named | {cause, *findings.tied})
    if "existence" in blamed and question.subject:
        yield late_track(question.original, question.subject)
    for stage in blamed:
        yield evidence.stage_error(stage, line, response)
        if stage in _HINTS and question.subject:
            yield _HINTS[stage](question.original, question.subject, line)
    if findings.sight_line and _came_late(response):
        yield evidence.out_of_sight(line.actor, findings.sight_line, cause)
    yield tie(findings)
    yield _repairs(question, findings, "crash")
    yield from _reruns(question, investigation, contact)
    if helpful := [stage for stage in question.terms if _helped(findings, stage, _NOTABLE)]:
        yield f"The errors of {listed(helpful)} happened to help, which makes a share negative."
    yield _robustness(question, investigation)


def _helped(findings: Findings, term: str, part: float) -> bool:
    """Tell whether a term is below 0 by more than a part of the whole, and not by the chance of noisy reruns."""
    is_sure = findings.intervals is None or findings.intervals[term].high < 0
    return is_sure and findings.shares[term] < -part * abs(findings.harm)


def _came_late(response: Response) -> bool:
    return response.since == "in view" and (response.available is None or response.available < _LATE_SECONDS)


def _headline(question: Question, investigation: Investigation, contact: Contact) -> str:
    findings, original = investigation.findings, question.original
    cause, response, victim = str(findings.cause), findings.response, original.actor_label(contact.actor)
    assert response is not None
    if cause == "unavoidable" and not contact.at_fault:
        return what_happened(original)
    crash = (
        f"the car hit {victim} at {speed(contact.impact_speed)}"
        if contact.at_fault
        else f"{victim} ran into the ego car"
    )
    late = (
        f", and the brakes came {seconds(response.saving)} s too late" if response.saving and contact.at_fault else ""
    )
    if (
        cause in question.terms
        and response.easing_off
        and response.easing_off.had in ("a forecast in the path", "a track")
    ):
        return f"Check the agent before you fix {_to_fix([cause])}: it braked in time and then eased off, and {crash}."
    if cause in question.terms:
        return f"{_stages_to_fix(question, investigation)}: {crash}{late}." + _MARGINAL * _is_marginal(findings)
    if cause == "agent" and response.easing_off:
        return f"Fix the agent: it braked in time and then eased off, and {crash}."
    if cause in ("coverage", "occlusion") and not (findings.sight_line and _came_late(response)):
        return f"The victim was seen in time, but the agent needed more than the sensors show: {crash}."
    limit = (findings.sight_line and findings.sight_line.limit) or "range"
    return {
        "other_objects": f"Fix the errors about other objects: {crash}, and no repair for the victim alone avoids it.",
        "coverage": f"{'Widen' if limit == 'field of view' else 'Extend'} the sensors' {limit}: {crash}{late}.",
        "occlusion": f"The victim was hidden for too long: {crash}{late}.",
        "agent": f"Fix the agent: {crash}, which a reference driver with the same brakes and grip avoids.",
        "unavoidable": f"The crash was unavoidable: {crash}, and a driver who saw everything could not stop either.",
    }[cause]


def _stages_to_fix(question: Question, investigation: Investigation) -> str:
    findings, repair, _ = investigation
    assert repair is not None
    assert findings.timeline is not None
    if not findings.causes or findings.cause not in repair.stages:
        return f"Fix {_to_fix([str(findings.cause)])} first"
    if len(repair.stages) > 1:
        return f"Fix {_to_fix(question.in_order(repair.stages))}"
    alone = [name for name in (str(findings.cause), *findings.tied) if [name] in findings.causes]
    # A few centimetres can tip a close call, but nobody could fix them.
    useful = [name for name in alone if name not in _PLACING or not evidence.is_placed_well(findings.timeline)]
    return f"Fix {_to_fix(useful or alone, 'or')}" + ", or the sensors' coverage" * ("coverage" in findings.tied)


def _is_marginal(findings: Findings) -> bool:
    """Tell whether the named repair avoids this crash, but not most neighbours, or not as a fix for everything."""
    robust = findings.robustness
    fails_nearby = robust is not None and 2 * (robust.avoided or 0) < robust.recurs
    return findings.everywhere is not None and (fails_nearby or not findings.everywhere.avoids)


def tie(findings: Findings, label: Callable[[str], str] = term_label) -> str | None:
    """Return the sentence on the terms that are tied with the cause, if there are any."""
    if not findings.tied or not findings.settled:
        return None
    names = [label(name) for name in (str(findings.cause), *findings.tied)]
    near = "too close to tell apart" if findings.intervals else f"within {100 * TIE:.0f} % of each other"
    return sentence(f"{listed(names)} are tied: their shares are {near}")


def _repairs(question: Question, findings: Findings, problem: str) -> str | None:
    """List the smallest sets of repairs that avoid the problem."""
    sets = [listed(stages) + " together" * (len(stages) > 1) for stages in findings.causes]
    if not sets:
        return (
            None
            if findings.cause not in question.terms
            else f"No repair for {findings.subject} avoids the {problem}, but {findings.cause} made it worst."
        )
    if findings.cause not in question.terms:
        return f"Repairing {'; or '.join(sets[:_MOST_LISTED])} also avoids the {problem}."
    if len(sets) == 1:
        return f"It takes {sets[0]} to avoid the {problem}." if len(findings.causes[0]) > 1 else None
    if len(findings.causes[0]) > 1 and len(sets) > _MOST_LISTED:
        return f"No single repair avoids the {problem}, but each of {len(sets)} combinations of repairs does."
    if max(map(len, findings.causes)) > 1:
        return f"To avoid the {problem}, repair {'; or '.join(sets)}."
    which = "either" if len(sets) == 2 else "any one of"
    return f"Repairing {which} {listed(sets, 'or')} is enough to avoid the {problem}."


def _outcome(question: Question, repair: Repair, victim: int) -> str:
    rerun = question.reruns.repaired(repair)
    if rerun.outcome.ending in FAILURES and not question.avoids(rerun):
        return f"the car {FAILURES[rerun.outcome.ending]}, which is no escape"
    return f"the car {result_of(rerun, victim)}"


def _reruns(question: Question, investigation: Investigation, contact: Contact) -> Iterator[str]:
    """Tell what the named repair does, and anything in the table of terms that would otherwise be a puzzle."""
    (findings, repair, proof), victim, ideal = investigation, contact.actor, question.reruns.ideal
    if repair and repair.steps:
        scope, first = f" for {findings.subject}" * (repair.stages != {"latency"}), findings.first_evidence or 0.0
        response = findings.response
        seen = "glimpsed" if response and response.since == "in view" and (response.start or 0) > first else "visible"
        since = f"from {seconds(first)} s on, when the victim was first {seen}"
        yield f"With {repair_label(question, repair)}{scope} {since}, {_outcome(question, repair, victim)}."
        if (window := findings.window) and proof:
            end = "s on" if window.end > proof.times[-1] else f"to {seconds(window.end)} s"
            result = result_of(proof, victim)
            yield f"That repair is needed only from {seconds(window.start)} {end}: the car then {result}."
        if findings.everywhere and not findings.everywhere.avoids:
            outcome = _outcome(question, Repair(repair.stages), victim)
            yield f"But with that repair for every object from the start, the episode goes otherwise, and {outcome}."
        if _helped(findings, "other_objects", TIE) and not findings.outcomes["other_objects"].avoids:
            outcome = _outcome(question, ideal, victim)
            yield f"With perfect perception of every object {outcome}, so other_objects is negative."
        return
    if repair:
        outcome = _outcome(question, question.repair(ideal.stages), victim)
        yield f"With every stage repaired for {findings.subject}, {outcome}."
    shown = repair or question.later_repairs["occlusion"]
    lead = f"With {repair_label(question, shown)}" if repair else f"Even with {repair_label(question, shown)}"
    yield f"{lead}{' of every object' * (shown == ideal)}, {_outcome(question, shown, victim)}."
    if shown == ideal:
        one, other = (question.reruns.repaired(each).controls[:, 0] for each in (question.repair(ideal.stages), ideal))
        parting = next(
            (step for step, pair in enumerate(zip(one, other, strict=False)) if abs(pair[0] - pair[1]) > 0.1), None
        )
        if parting is not None:
            time = seconds(parting * question.original.dt)
            yield f"Errors about other objects, or false positives, first change the driving at {time} s."
    if findings.whole_repairs:
        yield f"Repairing {listed(findings.whole_repairs, 'or')} for every object is enough."


def _of_near_miss(question: Question, findings: Findings) -> Iterator[str]:
    yield what_happened(question.original)
    if question.name == "gap" and findings.subject:
        yield f"The car came within {length(-findings.harm)} of {findings.subject}."
        if (share := findings.shares[stage := max(question.terms, key=findings.shares.__getitem__)]) >= 0.01:
            yield f"Of the stages, {stage} took most off that gap: {length(share)}."


def _robustness(question: Question, investigation: Investigation) -> str | None:
    if (robust := investigation.findings.robustness) is None:
        return None
    found = (
        f"The crash recurs in {robust.recurs} of {robust.neighbours} neighbouring episodes, with other noise and timing"
    )
    if not robust.recurs:
        return f"{found}, so it took bad luck, and the cause may hold for this episode alone."
    if investigation.repair is None:
        return f"{found}."
    return (
        f"{found}, and with {repair_label(question, investigation.repair)} it is avoided in {robust.avoided} of those."
    )


def _of_braking(question: Question, findings: Findings) -> Iterator[str | None]:
    original, subject, cause = question.original, question.subject, findings.cause
    if cause is None:
        yield "The car did not brake needlessly."
        yield what_happened(original)
        return
    count, target = (
        round(question.measure(original)),
        "a false-positive track" if subject and subject.actor < 0 else findings.subject,
    )
    when = (
        f" at {seconds(original.times[subject.brake_step])} s, for {target}"
        if subject and subject.brake_step is not None
        else ""
    )
    alone = [name for name in (cause, *findings.tied) if [name] in findings.causes]
    fix = _to_fix(alone, "or") if cause in alone else _TERMS.get(cause) or _to_fix([cause])
    lead = {"coverage": "Extend the sensors' coverage", "occlusion": "Something was hidden for too long"}.get(
        cause, f"Fix {fix}"
    )
    yield f"{lead}: the car braked hard and needlessly{when}."
    if subject and cause in TRACK_ERRORS:
        yield error_before_brake(original, subject, cause)
    if count > 1:
        others = " Those that another object set off count as other_objects." * (findings.shares["other_objects"] > 0)
        yield f"It did so {count} times, and this was the first.{others}"
    yield tie(findings)
    yield _repairs(question, findings, "needless brake")
    if findings.whole_repairs:
        yield f"Repairing {listed(findings.whole_repairs, 'or')} for every object ends it."
    if cause == "agent":
        yield "It also brakes needlessly with perfect perception."
    yield what_happened(original)
