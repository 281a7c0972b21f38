"""Why an episode went wrong: the shares, the story, and the narrowest repair that proves it."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from jaywalk.attribution import narrative
from jaywalk.attribution.minimal_repair import Window, narrow
from jaywalk.attribution.reference_driver import last_step_to_brake
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.shares import Attribution, attribute, choose_measure
from jaywalk.attribution.timeline import Timeline, timeline_of
from jaywalk.core.records import DEFAULT_STEP_SECONDS
from jaywalk.loop.episodes import EpisodeResult
from jaywalk.metrics.safety import Harm
from jaywalk.stack import STAGES


@dataclass(frozen=True)
class Explanation(Attribution):
    measure: str
    story: list[str]
    timeline: Timeline | None
    window: Window | None
    reruns: int
    drift: float
    """How far two identical runs came apart, m. A margin smaller than this proves nothing."""
    original: EpisodeResult = field(repr=False)
    contrast: tuple[str, Callable[[], EpisodeResult]] | None = field(repr=False)
    """The title of a better run to show beside the original, and a call that plays it."""

    def as_json(self) -> dict[str, Any]:
        episode = self.original
        return {
            "scenario": episode.spec.case.name,
            "seed": episode.spec.case.seed,
            "simulator": episode.recording.simulator,
            **{name: value for name, value in vars(self).items() if name not in ("original", "contrast")},
            "interactions": {"+".join(pair): value for pair, value in self.interactions.items()},
            "timeline": self.timeline and asdict(self.timeline),
            "window": self.window and asdict(self.window),
        }


def explain_episode(reruns: Reruns, measure: str, harm: Harm) -> Explanation:
    original = reruns.original
    attribution, recording = attribute(reruns, choose_measure(measure, harm)), original.recording
    contact, cause = recording.outcome.contact, attribution.cause
    sentences, timeline, window, contrast = [narrative.what_happened(recording)], None, None, None
    about_braking = measure == "needless_brakes"
    if contact and not about_braking:
        timeline = timeline_of(recording, contact.actor, last_step_to_brake(reruns, recording, contact.actor))
        stack = original.spec.stack
        when = contact.time if timeline.braked is None else timeline.braked
        latency = stack.latency + sum(f.value for f in stack.faults if f.stage == "latency" and f.active(when))
        sentences += filter(None, [narrative.sequence(timeline), narrative.evidence(str(cause), timeline, latency)])
    if cause:
        sentences.append(narrative.verdict(attribution, "needless braking" if about_braking else "crash"))

    if attribution.causes:
        names = next((stages for stages in attribution.causes if cause in stages), attribution.causes[0])
        contrast = f"{' and '.join(names)} repaired", partial(reruns.play, frozenset(names), whole=True)
        if contact and not about_braking and (narrowed := narrow(reruns, frozenset(names))):
            patch, proof = narrowed
            steps = (patch.first_step, min(patch.last_step + 1, len(proof.ego)))
            start, end = (round(step * DEFAULT_STEP_SECONDS, 9) for step in steps)
            actor = None if patch.actor is None else recording.actor_label(patch.actor)
            window = Window(names, actor, start, end, float(proof.gaps[:, contact.actor].min()))
            sentences += narrative.proof(window, reruns.repaired(frozenset(names)).recording, proof, contact.actor)
    elif cause:
        contrast = "seeing everything", partial(reruns.play, frozenset(STAGES), see_through=True, whole=True)
    drift = reruns.drift()
    if not reruns.simulator.repeatable:
        sentences.append(f"On this simulator, two identical runs drifted {drift:.3f} m apart.")
    return Explanation(
        **vars(attribution),
        measure=measure,
        story=sentences,
        timeline=timeline,
        window=window,
        reruns=reruns.count,
        drift=drift,
        original=original,
        contrast=contrast,
    )
