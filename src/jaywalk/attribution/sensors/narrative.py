"""Tells the story of an agent that reads the sensors: what it could see, what it did, and what each change gives."""

from collections.abc import Iterator
from functools import partial

from jaywalk.attribution import evidence
from jaywalk.attribution.findings import Findings, Investigation
from jaywalk.attribution.narrative import term_label, tie
from jaywalk.attribution.phrases import FAILURES, length, listed, result_of, seconds, sentence, speed, what_happened
from jaywalk.attribution.sensors.question import WorldQuestion
from jaywalk.attribution.sensors.sensing import Sensing, SensorView
from jaywalk.core.errors import counted
from jaywalk.loop.stages.repairs import Repair
from jaywalk.sim.contact import Contact

UNUSED_TRACKS = (
    "The agent reads the sensors, and gives the same commands whatever the stages tell it. "
    "So it is explained as with --stack sensors."
)
_CHANGES = {"sensor_faults": "no sensor faults", "weather": "clear air", "light": "daylight", "latency": "no latency"}
_NAMES = {"weather": "the weather", "light": "the darkness", "latency": "the latency"}
_LIGHTS = {"day": "by day", "dusk": "at dusk", "night": "at night"}
_MOST_LISTED = 3


def change_label(question: WorldQuestion, repair: Repair) -> str:
    """Name a rerun's changes so that they can follow the word "with"."""
    changes = [_CHANGES[term] for term in question.in_order(repair.stages)]
    if repair.hides:
        first, *others = question.sightings.occluders
        changes.append(f"{'the occluders' if others else first.label} not rendered")
    return listed(changes) if changes else "nothing changed"


def _some(occluders: list[str]) -> str:
    named = list(dict.fromkeys(occluders))[:_MOST_LISTED]
    return listed(named + [counted(len(occluders) - len(named), "other object")] * (len(occluders) > len(named)))


def tell_world(question: WorldQuestion, investigation: Investigation) -> list[str]:
    """Return the story's sentences. The first can stand alone as a headline."""
    findings, contact = investigation.findings, question.original.outcome.contact
    sentences: Iterator[str | None]
    if question.about_braking:
        sentences = _of_braking(question, investigation)
    elif contact:
        sentences = _of_crash(question, investigation, contact)
    else:
        sentences = _of_near_miss(question, findings)
    return list(filter(None, sentences))


def _of_crash(question: WorldQuestion, investigation: Investigation, contact: Contact) -> Iterator[str | None]:
    findings, repair, _ = investigation
    sensing, victim = findings.sensing, str(findings.subject)
    assert sensing is not None
    yield _headline(question, investigation, contact)
    yield _setting(sensing)
    yield from (_view(victim, view, sensing) for view in sensing.views)
    if not sensing.views:
        yield "The agent never read a sensor."
    if findings.cause == "coverage" and findings.sight_line:
        yield evidence.out_of_sight(victim, findings.sight_line, "coverage")
    elif sensing.hidden_until is not None:
        yield sentence(f"{victim} was hidden by {_some(sensing.occluders)} until {seconds(sensing.hidden_until)} s")
    yield _response(sensing)
    if "grip" in findings.conditions:
        yield "The same system has no crash on a dry road, with its better grip."
    yield from _alternatives(findings, "crash")
    shown = repair or question.later_repairs["occlusion"]
    if shown.stages or shown.hides:
        yield f"{'With' if repair else 'Even with'} {_rerun(question, shown, contact.actor)}."
    if repair and question.needs_control(repair) and question.is_avoided(repair):
        yield "If the victim is not rendered in that rerun, the car crashes, so the agent did respond to the victim."
    if findings.occlusion > 0 and shown != (unhidden := question.later_repairs["occlusion"]):
        yield f"With {_rerun(question, unhidden, contact.actor)}."
    yield from _rejected(question, contact.actor)
    if not question.can_hide:
        yield (
            "This simulator cannot leave an actor out of its frames. So occlusion stays in the residual, "
            "and no rerun checks that the agent brakes for the victim and not for something else."
        )
    if robust := findings.robustness:
        recurs = f"The crash recurs in {robust.recurs} of {robust.neighbours} neighbouring episodes"
        avoided = f", and that change avoids it in {robust.avoided} of those" * bool(repair and robust.recurs)
        yield f"{recurs}, with other noise and timing{avoided}."


def _name(term: str, sensing: Sensing | None) -> str:
    if term == "weather" and sensing and (sensing.rain or sensing.fog):
        return f"the {listed([name for name in ('rain', 'fog') if getattr(sensing, name)])}"
    return _NAMES.get(term) or term_label(term)


def _blamed(question: WorldQuestion, investigation: Investigation) -> str:
    """Name the cause, with any other term that must go too, or that is tied with it and would do as well."""
    findings, repair, _ = investigation
    cause = str(findings.cause)
    if repair and len(repair.stages) > 1 and findings.causes:
        return listed([_name(term, findings.sensing) for term in question.in_order(repair.stages)]) + " together"
    alone = [cause, *(term for term in findings.tied if [term] in findings.causes)]
    return listed([_name(term, findings.sensing) for term in alone], "or")


def _headline(question: WorldQuestion, investigation: Investigation, contact: Contact) -> str:
    findings, cause = investigation.findings, str(investigation.findings.cause)
    if cause == "unavoidable" and not contact.at_fault:
        return what_happened(question.original)
    crash = f"the car hit {findings.subject} at {speed(contact.impact_speed)}"
    crash = crash if contact.at_fault else f"{findings.subject} ran into the ego car"
    if cause in question.terms:
        return sentence(
            f"{_blamed(question, investigation)} {'caused the crash' if findings.causes else 'did most harm'}: {crash}"
        )
    limit = (findings.sight_line and findings.sight_line.limit) or "range"
    return {
        "coverage": f"{'Widen' if limit == 'field of view' else 'Extend'} the sensors' {limit}: {crash}.",
        "occlusion": f"The victim was hidden for too long: {crash}.",
        "agent": f"Fix the agent: {crash}, which a reference driver with the same brakes and grip avoids.",
        "unavoidable": f"The crash was unavoidable: {crash}, and a driver who saw everything could not stop either.",
    }[cause]


def _setting(sensing: Sensing) -> str:
    air = [f"fog with a visibility of {30 / sensing.fog:.0f} m"] if sensing.fog else []
    air += ["heavy rain" if sensing.rain > 0.6 else "rain"] if sensing.rain else []
    faults = [fault.partition(".")[2] for fault in sensing.faults]
    on = f"the sensor fault{'s' * (len(faults) > 1)} {listed(faults)}" if faults else "no sensor fault"
    return f"It happened {_LIGHTS[sensing.light]}, in {listed(air or ['clear air'])}, with {on}."


def _view(victim: str, view: SensorView, sensing: Sensing) -> str:
    sensor = f"The camera '{view.sensor}'" if view.unit == "pixel" else "The LiDAR"
    if view.first_seen is None or view.first_count is None:
        return f"{sensor} never had enough {view.unit}s of {victim} to show it."
    last = sensing.last_moment_to_brake
    then = f"at {seconds(sensing.moment)} s" if last is None else "at the last moment to brake"
    counts = (
        f"{sensor} first had {counted(view.first_count, view.unit)} of {victim} at {seconds(view.first_seen)} s, "
        f"and had {view.count or 'none'} {then}."
    )
    if view.contrast is None or view.clear_contrast is None or not view.count:
        return counts
    contrast = f"They differed from the background by {counted(round(view.contrast), 'grey level')}"
    if round(view.contrast) != round(view.clear_contrast):
        contrast += f", against {view.clear_contrast:.0f} by day, in clear air and without faults"
    return f"{counts} {contrast}."


def _response(sensing: Sensing) -> str:
    last, braked = sensing.last_moment_to_brake, sensing.braked
    moment = (
        "Braking could not avoid it at any time."
        if last is None
        else f"The last moment to brake was at {seconds(last)} s."
    )
    steered = "" if sensing.steered is None else f" It steered away from its route at {seconds(sensing.steered)} s."
    if braked is None:
        gently = f"asked for {sensing.hardest:.1f} m/s² at most" if sensing.hardest >= 0.5 else "did not brake"
        return f"{moment} The agent {gently}.{steered}"
    did = f"The agent braked at {seconds(braked)} s, with up to {sensing.hardest:.1f} m/s²"
    did += "" if sensing.released is None else f", and let go at {seconds(sensing.released)} s"
    arrived = f" Its commands took {seconds(sensing.latency)} s to arrive" * (sensing.latency > 0)
    if last is not None and (late := round(braked + sensing.latency - last, 9)) > 0:
        arrived += f"{', so the' if arrived else ' The'} brakes came {seconds(late)} s too late"
    return f"{moment} {did}.{arrived}{'.' * bool(arrived)}{steered}"


def _alternatives(findings: Findings, problem: str) -> Iterator[str | None]:
    yield tie(findings, partial(_name, sensing=findings.sensing))
    if len(findings.causes) > 1:
        ways = "; or with ".join(listed([_CHANGES[term] for term in terms]) for terms in findings.causes)
        yield f"The {problem} is avoided with {ways}."


def _rerun(question: WorldQuestion, repair: Repair, victim: int) -> str:
    """Say what a rerun changed and how it ended, after the word "with"."""
    rerun, release = question.reruns.repaired(repair), seconds(len(repair.held) * question.original.dt)
    when = (
        f" from {release} s on"
        if repair.steps
        else f", and the original's controls until {release} s" * bool(repair.held)
    )
    result = result_of(rerun, victim)
    if rerun.outcome.ending in FAILURES and not question.avoids(rerun):
        result += f", but it {FAILURES[rerun.outcome.ending]}, which is no escape"
    elif question.stays_stopped(rerun) and not question.reruns.succeeds(rerun):
        result += ", although it then never drives on"
    return f"{change_label(question, repair)}{when}, the car {result}"


def _rejected(question: WorldQuestion, victim: int) -> Iterator[str]:
    """Tell of the smallest changes that seem to help, and do not count."""
    why = {
        "control": " It does about as well with the victim not rendered, so that change gets no share.",
        "unrendered": " It cannot see what is not rendered, so that proves nothing.",
        "failure": "",
    }
    for repair, flaw in question.rejected.items():
        if repair.hides or not any(other.stages < repair.stages for other in question.rejected):
            yield f"With {_rerun(question, repair, victim)}.{why[flaw]}"


def _of_near_miss(question: WorldQuestion, findings: Findings) -> Iterator[str]:
    yield what_happened(question.original)
    if question.name == "gap" and findings.subject:
        yield f"The car came within {length(-findings.harm)} of {findings.subject}."
        terms = findings.shares | {"occlusion": findings.occlusion}
        if (share := terms[term := max(terms, key=terms.__getitem__)]) >= 0.01:
            yield sentence(f"{_name(term, None)} took most off that gap: {length(share)}")


def _of_braking(question: WorldQuestion, investigation: Investigation) -> Iterator[str | None]:
    findings, subject = investigation.findings, question.subject
    if findings.cause is None or subject is None or subject.brake_step is None:
        yield "The car did not brake needlessly."
    else:
        brake = f"the car braked hard and needlessly at {seconds(question.original.times[subject.brake_step])} s"
        if findings.cause in question.terms:
            yield sentence(f"{_blamed(question, investigation)} caused it: {brake}")
        else:
            yield f"Fix the agent: {brake}."
            yield "It also brakes needlessly by day, in clear air, and without sensor faults or latency."
        if findings.harm > 1:
            yield f"It did so {round(findings.harm)} times, and this was the first."
        yield from _alternatives(findings, "needless brake")
    yield what_happened(question.original)
