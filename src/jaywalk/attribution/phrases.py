"""Small pieces of the sentences that describe episodes."""

from collections.abc import Sequence

from jaywalk.core.errors import counted
from jaywalk.loop.recorded.sources import ErrorSources
from jaywalk.loop.recording import Recording

_ENDINGS = {
    "goal": "the car reached its goal",
    "finished": "the scenario came to its end",
    "stalled": "the car had stopped or slowed with a clear way ahead when the scenario ended",
    "timeout": "the car ran out of time",
    "off_road": "the car left the road",
}
FAILURES = {"off_road": "leaves the road", "timeout": "runs out of time", "stalled": "stops with a clear way ahead"}


def listed(names: Sequence[str], word: str = "and") -> str:
    """Join names as "a, b and c"."""
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else names[0]


def sentence(text: str) -> str:
    """Begin a text with a capital, and end it with a full stop."""
    return f"{text[0].upper()}{text[1:]}."


def seconds(value: float) -> str:
    """Write a time's number, with a second decimal only if it needs one."""
    return f"{value + 0.0:.2f}".removesuffix("0")


def length(metres: float) -> str:
    """Write a distance so that it never rounds to nothing."""
    return f"{metres:.1f} m" if metres >= 0.095 else f"{100 * metres:.0f} cm" if metres >= 0.01 else "less than 1 cm"


def speed(metres_per_second: float) -> str:
    """Write an impact speed in km/h."""
    return f"{3.6 * metres_per_second:.0f} km/h" if metres_per_second > 0.2 else "less than 1 km/h"


def one_box(reason: str) -> str:
    """Say why three stages are explained as one."""
    return f"Detection, localization and tracking are explained as one box, since {reason}."


def recorded_part(sources: ErrorSources) -> str:
    """Say for how much of an episode the fitted model stood in for the recorded detector."""
    if not sources.modelled_steps:
        return f"In all {sources.steps} steps, the errors are those that the drive's detector made."
    actor_steps = sources.recorded_actor_steps + sources.modelled_actor_steps
    return (
        f"Where the view differed from the recording's, the fitted model took over, in {sources.modelled_steps} of "
        f"{sources.steps} steps: for {sources.modelled_actor_steps} of {actor_steps} sightings of actors, and for the "
        f"false positives in {counted(sources.modelled_false_positive_steps, 'step')}."
    )


def recorded_part_of(actor: str, recorded: int, modelled: int) -> str | None:
    """Say whose errors one actor had, given its steps in view of each kind."""
    if not recorded + modelled:
        return None
    if not modelled:
        return f"The errors about {actor} are those that the drive's detector made, in all its steps in view."
    return (
        f"The errors about {actor} come from the fitted model in {modelled} of its "
        f"{counted(recorded + modelled, 'step')} in view, and from the recording in {recorded or 'none'}."
    )


def what_happened(recording: Recording) -> str:
    """Say how the episode ended."""
    contact = recording.outcome.contact
    if contact is None:
        return f"No contact: {_ENDINGS[recording.outcome.ending]} at {recording.outcome.time:.1f} s."
    actor = recording.actor_label(contact.actor)
    if contact.at_fault:
        return f"The car hit {actor} at {contact.time:.2f} s, at {speed(contact.impact_speed)}."
    return sentence(f"{actor} ran into the ego car at {contact.time:.2f} s, which was not the car's fault")


def result_of(rerun: Recording, victim: int) -> str:
    """Say what the car does about the victim in a rerun that succeeds, or else how it fails."""
    if contact := rerun.outcome.contact:
        whom = "still hits it" if contact.actor == victim else f"hits {rerun.actor_label(contact.actor)} instead,"
        return (
            f"{whom} at {speed(contact.impact_speed)}"
            if contact.at_fault
            else f"is hit by {rerun.actor_label(contact.actor)}"
        )
    gap, halts = float(rerun.gaps[:, victim].min()), rerun.ego[:, 3] == 0
    if halts.any() and rerun.gaps[halts, victim][0] < gap + 0.1:
        return f"stops {length(rerun.gaps[halts, victim][0])} short"
    return f"misses it by {length(gap)}"
