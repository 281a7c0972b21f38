"""Why an episode went wrong: the findings of its reruns, and their story."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from functools import partial
from typing import Any

from jaywalk.attribution.findings import Findings, investigate
from jaywalk.attribution.narrative import repair_label, tell
from jaywalk.attribution.noise.story import with_noise
from jaywalk.attribution.phrases import one_box, recorded_part, recorded_part_of
from jaywalk.attribution.questions import question_for
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.sensors.findings import investigate_world
from jaywalk.attribution.sensors.narrative import change_label, tell_world
from jaywalk.attribution.sensors.question import WorldQuestion
from jaywalk.loop.episodes import EpisodeResult
from jaywalk.loop.stages.repairs import Repair
from jaywalk.loop.surrogate.thin_data import thin_data_note
from jaywalk.metrics.safety import Harm
from jaywalk.sim.simulator import NO_ACTOR
from jaywalk.stack.system import files_that_ran

_MOST_TRIES = 5


@dataclass(frozen=True, kw_only=True)
class Explanation(Findings):
    """What `explain` returns: the attribution, with a story and the rerun that proves it."""

    story: list[str]
    """What to fix and why, in sentences."""
    reruns: int
    """How many episodes were driven."""
    drift: float
    """How far two identical runs came apart, m. A margin smaller than this proves nothing."""
    repeats: bool
    """Whether the system and the simulator repeat an episode. If not, the terms have `intervals`."""
    as_box: str | None
    """Why detection, localization and tracking are explained as one box, if they were wired as stages and are none."""
    original: EpisodeResult = field(repr=False)
    """The episode that is explained."""
    contrast: tuple[str, Callable[[], EpisodeResult]] | None = field(repr=False)
    """The title of a better run to show beside the original, and a call that plays it."""

    def as_json(self) -> dict[str, Any]:
        """Return all but the recordings, as plain data."""
        episode, contact = self.original, self.original.recording.outcome.contact
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.repr}
        return {
            "scenario": episode.spec.case.name,
            "seed": episode.spec.case.seed,
            "simulator": episode.recording.simulator,
            "files": files_that_ran(episode.spec.stack, episode.spec.agent),
            **({"error_sources": asdict(sources)} if (sources := episode.error_sources) else {}),
            **({"thin_data": episode.thin_data} if episode.thin_data else {}),
            "impact_speed": contact and contact.impact_speed,
            **{name: asdict(value) if is_dataclass(value) else value for name, value in values.items()},  # type: ignore[arg-type]
            "fractions": self.fractions,
            "intervals": self.intervals and {term: asdict(ends) for term, ends in self.intervals.items()},
            "interactions": {"+".join(pair): value for pair, value in self.interactions.items()},
            "outcomes": {term: asdict(outcome) for term, outcome in self.outcomes.items()},
        }


def _typical_run(reruns: Reruns, repair: Repair) -> EpisodeResult:
    """Play a rerun for the report. Under noise, a few tries are made for one that ends as most do."""
    for _ in range(_MOST_TRIES):
        if (run := reruns.play(repair, whole=True)).recording.outcome.ending == reruns.repaired(repair).outcome.ending:
            break
    return run


def explain_episode(reruns: Reruns, measure: str, harm: Harm) -> Explanation:
    """Attribute a measure of the original episode, and tell its story."""
    question = question_for(reruns, measure, harm)
    if isinstance(question, WorldQuestion):
        investigation = investigate_world(question)
        story, label = tell_world(question, investigation), partial(change_label, question)
    else:
        investigation = investigate(question)
        story, label = tell(question, investigation), partial(repair_label, question)
    findings, contrast, drift = investigation.findings, None, reruns.drift()
    if reruns.as_box:
        story.insert(1, one_box(reruns.as_box))
    if (sources := reruns.original.sources) and (counts := reruns.original.error_sources):
        actor = question.subject.actor if question.subject else NO_ACTOR
        if actor != NO_ACTOR and (part := recorded_part_of(str(findings.subject), *sources.steps_of(actor))):
            story.append(part)
        story.append(recorded_part(counts))
    if not reruns.repeats:
        story = with_noise(story, question, investigation, label)
    if thin := reruns.original.thin_data:
        story.append(thin_data_note(thin))
    shown = investigation.repair or question.later_repairs["occlusion"]
    if findings.cause and (shown.stages or shown.hides or shown.beyond_rig is not None):
        contrast = label(shown), partial(_typical_run, reruns, shown)
    return Explanation(
        **vars(findings),
        story=story,
        reruns=reruns.count,
        drift=drift,
        repeats=reruns.repeats,
        as_box=reruns.as_box,
        original=reruns.original,
        contrast=contrast,
    )
