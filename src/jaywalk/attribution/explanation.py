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
from jaywalk.loop.episodes import EpisodeResult
from jaywalk.loop.stages.repairs import Repair
from jaywalk.metrics.safety import Harm
from jaywalk.stack import STAGES


@dataclass(frozen=True)
class Explanation(Attribution):
    """What `explain` returns: the attribution, with a story and the rerun that proves it."""

    measure: str
    """What was attributed, such as `harm`."""
    story: list[str]
    """What happened and why, in sentences."""
    timeline: Timeline | None
    """When each stage caught up with the actor that was hit. It is None without a contact."""
    window: Window | None
    """The narrowest repair that avoids the crash, if any repair does."""
    reruns: int
    """How many episodes were driven."""
    drift: float
    """How far two identical runs came apart, m. A margin smaller than this proves nothing."""
    original: EpisodeResult = field(repr=False)
    """The episode that is explained."""
    contrast: tuple[str, Callable[[], EpisodeResult]] | None = field(repr=False)
    """The title of a better run to show beside the original, and a call that plays it."""

    def as_json(self) -> dict[str, Any]:
        """Return all but the recordings, as plain data."""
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
    """Attribute a measure of the original episode, and tell its story."""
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
        contrast = f"{' and '.join(names)} repaired", partial(reruns.play, Repair(frozenset(names)), whole=True)
        if contact and not about_braking and (narrowed := narrow(reruns, frozenset(names))):
            repair, proof = narrowed
            assert repair.steps is not None
            steps = (repair.steps.start, min(repair.steps.stop, len(proof.ego)))
            start, end = (round(step * recording.dt, 9) for step in steps)
            actor = None if repair.actor is None else recording.actor_label(repair.actor)
            window = Window(names, actor, start, end, float(proof.gaps[:, contact.actor].min()))
            sentences += narrative.proof(window, reruns.repaired(frozenset(names)).recording, proof, contact.actor)
    elif cause:
        contrast = "seeing everything", partial(reruns.play, Repair(frozenset(STAGES), see_through=True), whole=True)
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
