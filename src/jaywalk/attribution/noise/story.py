"""The sentences that a story gains when it comes from repeated reruns."""

from collections.abc import Callable

from jaywalk.attribution.findings import Investigation
from jaywalk.attribution.narrative import term_label
from jaywalk.attribution.phrases import listed, what_happened
from jaywalk.attribution.shares import Question
from jaywalk.loop.stages.repairs import Repair

_RARE = 0.25


def with_noise(
    story: list[str], question: Question, investigation: Investigation, label: Callable[[Repair], str]
) -> list[str]:
    """Return a story that says how sure it is, how often the problem recurs, and where the noise comes from."""
    (findings, repair, _), reruns = investigation, question.reruns
    (headline, *rest), recurrence = story, findings.recurrence
    assert recurrence is not None
    if not findings.settled:
        names = listed([term_label(name) for name in (str(findings.cause), *findings.tied)], "or")
        headline = f"After {reruns.count} reruns, it is still not clear whether the cause is {names}."
        rest = rest if question.about_braking else [what_happened(question.original), *rest]
    problem = "needless brake" if question.about_braking else "crash"
    lead = f"The {problem} recurs" if question.has_problem else f"A {problem} occurs"
    often = f"{lead} in {recurrence.recurs} of {recurrence.reruns} reruns"
    often += f" (95 % interval: {100 * recurrence.low:.0f} to {100 * recurrence.high:.0f} %)"
    if question.has_problem and recurrence.recurs < _RARE * recurrence.reruns:
        often += ", so it took bad luck"
    if repair:
        draws = reruns.draws(repair, question.trials)
        avoided = f"in {sum(map(question.avoids, draws))} of {len(draws)}"
        often += f", and with {label(repair)} it is avoided {avoided}"
    replay = "The times and errors above are those of one replay that ended as the run did."
    # Noise that showed only in the tracks has moved nothing.
    has_drift = reruns.drift() > 0 or not reruns.simulator.repeatable
    drift = f" Two identical runs drifted {reruns.drift():.2g} m apart." * has_drift
    return [headline, *rest, f"{often}.", replay, f"{reruns.noise}{drift}"]
