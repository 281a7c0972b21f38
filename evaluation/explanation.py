"""Why an episode went wrong: the shares, the story, and the narrowest repair that proves it."""

from dataclasses import asdict, dataclass, field
from typing import Any

from ..core.records import STEP_SECONDS
from . import story
from .attribution import Attribution, attribute, choose_measure
from .episodes import Episode
from .metrics.safety import Harm, fatality_risk
from .narrowing import narrow
from .reference import last_step_to_brake
from .reruns import Reruns
from .stack import STAGES
from .timeline import Timeline, timeline_of


@dataclass(frozen=True)
class Window:
    """The narrowest repair that avoids the crash."""

    stages: list[str]
    actor: str | None
    """None if it has to cover every object."""
    start: float
    end: float
    min_gap: float
    """To the actor that was hit, in the rerun that proves it, m."""
    digest: str


@dataclass(frozen=True)
class Explanation(Attribution):
    measure: str
    story: list[str]
    timeline: Timeline | None
    window: Window | None
    reruns: int
    original: Episode = field(repr=False)
    contrast: tuple[str, Episode] | None = field(repr=False)
    """A better run to show beside the original, and its title."""

    def as_json(self) -> dict[str, Any]:
        episode = self.original
        return {
            "scenario": episode.trial.case.name,
            "seed": episode.trial.case.seed,
            "simulator": episode.recording.simulator,
            **{name: value for name, value in vars(self).items() if name not in ("original", "contrast")},
            "interactions": {"+".join(pair): value for pair, value in self.interactions.items()},
            "timeline": self.timeline and asdict(self.timeline),
            "window": self.window and asdict(self.window),
        }


def explain_trial(reruns: Reruns, original: Episode, measure: str = "harm", harm: Harm = fatality_risk) -> Explanation:
    """`original` is the whole, unrepaired episode of these reruns."""
    attribution, recording = attribute(reruns, choose_measure(measure, harm)), original.recording
    contact, cause = recording.outcome.contact, attribution.cause
    sentences, timeline, window, contrast = [story.what_happened(recording)], None, None, None
    about_braking = measure == "needless_brakes"
    if contact and not about_braking:
        timeline = timeline_of(recording, contact.actor, last_step_to_brake(reruns, recording, contact.actor))
        stack = original.trial.stack
        latency = stack.latency + sum(fault.value for fault in stack.faults if fault.stage == "latency")
        sentences += filter(None, [story.sequence(timeline), story.evidence(str(cause), timeline, latency)])
    if cause:
        sentences.append(story.verdict(attribution, "needless braking" if about_braking else "crash"))

    if attribution.causes:
        names = next((stages for stages in attribution.causes if cause in stages), attribution.causes[0])
        contrast = f"{' and '.join(names)} repaired", reruns.play(frozenset(names), whole=True)
        if contact and not about_braking:
            patch = narrow(reruns, frozenset(names), recording)
            narrowed = reruns.play(patch=patch).recording
            if narrowed.outcome.contact is None:
                sentences += story.proof(patch, contrast[1].recording, narrowed, contact.actor)
                steps = (patch.first_step, min(patch.last_step + 1, len(narrowed.ego)))
                start, end = (round(step * STEP_SECONDS, 9) for step in steps)
                actor = None if patch.actor is None else recording.actor_label(patch.actor)
                window = Window(names, actor, start, end, float(narrowed.gaps[:, contact.actor].min()), narrowed.digest)
    elif cause:
        contrast = "seeing everything", reruns.play(frozenset(STAGES), see_through=True, whole=True)
    return Explanation(
        **vars(attribution),
        measure=measure,
        story=sentences,
        timeline=timeline,
        window=window,
        reruns=reruns.count,
        original=original,
        contrast=contrast,
    )
