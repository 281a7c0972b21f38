"""Puts an attribution into plain words. Every number comes from the recordings."""

from jaywalk.attribution.minimal_repair import Window
from jaywalk.attribution.shares import Attribution
from jaywalk.attribution.timeline import Timeline
from jaywalk.loop.recording import Recording
from jaywalk.stack import STAGES

_ENDINGS = {
    "goal": "the car reached its goal",
    "finished": "the scenario came to its end",
    "timeout": "the car ran out of time",
    "off_road": "the car left the road",
}


def _listed(names: list[str], word: str = "and") -> str:
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else names[0]


def _after(what: str, time: float | None, before: float | None) -> str:
    if time is None:
        return f"never {what}"
    if before is None or time < before:
        return f"{what} at {time:.1f} s"
    return f"{what} at once" if time == before else f"{what} {time - before:.1f} s later"


def what_happened(recording: Recording) -> str:
    """Say how the episode ended."""
    contact = recording.outcome.contact
    if contact is None:
        return f"No contact: {_ENDINGS[recording.outcome.ending]} at {recording.outcome.time:.1f} s."
    actor = recording.actor_label(contact.actor)
    if contact.at_fault:
        return f"The car hit {actor} at {contact.time:.2f} s, at {3.6 * contact.impact_speed:.0f} km/h."
    return f"{actor.capitalize()} ran into the car at {contact.time:.2f} s, which was not the car's fault."


def sequence(line: Timeline) -> str:
    """Say when each stage caught up with the actor, and when the agent braked."""
    steps = [
        "never visible" if line.visible is None else f"visible at {line.visible:.1f} s",
        _after("detected", line.detected, line.visible),
        _after("tracked", line.tracked, line.detected),
        _after("forecast in path", line.forecast_in_path, None),
    ]
    braked = "The agent did not brake" if line.braked is None else f"The agent braked at {line.braked:.1f} s"
    if line.braked is not None and line.brakes_reached != line.braked:
        braked += ", which " + _after("reached the brakes", line.brakes_reached, None)
    last = line.last_moment_to_brake
    chance = "no braking would have avoided it" if last is None else f"the last moment to brake was {last:.1f} s"
    return f"{line.actor.capitalize()} was {', '.join(steps)}. {braked}; {chance}."


def evidence(cause: str, line: Timeline, latency: float) -> str | None:
    """Give the blamed stage's error about the actor, if there is a figure for it."""
    if cause == "detection" and line.missed_share:
        return f"The detector missed it in {line.missed_share:.0%} of the frames in which it was visible."
    if cause == "localization" and line.range_error is not None:
        return (
            f"It was placed {abs(line.range_error):.2f} m too {'far' if line.range_error > 0 else 'near'} on average."
        )
    if cause == "tracking" and line.untracked_share is not None:
        off = (
            ""
            if line.velocity_error is None
            else f", and the track's velocity was off by {line.velocity_error:.1f} m/s"
        )
        return f"It had no track in {line.untracked_share:.0%} of the frames in which it was detected{off}."
    return f"Controls took {latency:.2g} s to arrive." if cause == "latency" and latency else None


def verdict(attribution: Attribution, problem: str = "crash") -> str:
    """Name the cause, and the repairs that avoid the problem."""
    causes = [_listed(stages) + " together" * (len(stages) > 1) for stages in attribution.causes]
    blame = {
        "occlusion": "It was hidden for too long: perfect perception crashes too, unless it sees through obstacles.",
        "agent": "The agent is to blame: it does no better seeing everything, where a reference driver does.",
        "unavoidable": "It was unavoidable: a driver who saw everything and braked at once would hit it too.",
    }
    if attribution.cause not in STAGES:
        by_luck = f" Repairing {_listed(causes, 'or')} happens to avoid it." if causes else ""
        return blame[str(attribution.cause)] + by_luck
    if not causes:
        return f"No repair avoids the {problem}, but {attribution.cause} made it worse than anything else did."
    if len(causes) > 1 and max(map(len, attribution.causes)) > 1:
        return f"To avoid the {problem}, repair {'; or '.join(causes)}."
    if len(causes) > 1:
        return f"The errors cause the {problem} only together: repairing any one of {_listed(causes)} avoids it."
    if len(attribution.causes[0]) > 1:
        return f"Each of {_listed(attribution.causes[0])} causes the {problem} by itself, so all must be repaired."
    return f"The cause is {attribution.causes[0][0]}."


def _result(recording: Recording, actor: int) -> str:
    gap = float(recording.gaps[:, actor].min())
    halts = recording.ego[:, 3] == 0
    if halts.any() and recording.gaps[halts, actor][0] < gap + 0.1:
        return f"stops {recording.gaps[halts, actor][0]:.1f} m short"
    return f"misses it by {gap:.1f} m" if gap >= 0.1 else f"misses it by {100 * gap:.1f} cm"


def proof(window: Window, repaired: Recording, narrowed: Recording, actor: int) -> list[str]:
    """Say what happens with the whole repair, and with the narrowest one."""
    who = f" for {window.actor} alone" * (window.actor is not None)
    return [
        f"With {_listed(window.stages)} repaired, the car {_result(repaired, actor)}.",
        f"Repairing it{who}, from {window.start:.1f} to {window.end:.1f} s, is enough: "
        f"in that rerun the car {_result(narrowed, actor)}.",
    ]
