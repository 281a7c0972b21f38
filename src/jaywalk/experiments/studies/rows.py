"""Runs one episode and scores it, for its row in a study's table."""

import json
from dataclasses import asdict, dataclass

from jaywalk.attribution.phrases import one_box
from jaywalk.attribution.questions import question_for
from jaywalk.attribution.reference_driver import best_impact_speed
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.shares import attribute
from jaywalk.experiments.executors.tasks import Row
from jaywalk.experiments.studies.summary import RELEVANT_COLUMNS, SOURCE_PREFIX
from jaywalk.loop.episodes import EpisodeSpec, play
from jaywalk.metrics.errors import ErrorAnalysis, flatten
from jaywalk.metrics.protocols.validity import is_void
from jaywalk.metrics.safety import Harm, assess_safety
from jaywalk.sim.simulator import Simulator


@dataclass(frozen=True)
class Scoring:
    """The function that a worker calls for each episode of a study."""

    harm: Harm
    measure: str | None = None
    """The measure to attribute to the stages, or None for no attribution."""
    errors: bool = True
    """Whether to measure each stage's error and the best possible impact, which take longer than the episode."""

    def __call__(self, spec: EpisodeSpec, simulator: Simulator) -> Row:
        """Run an episode, with its reruns if it is attributed, and return its result columns."""
        reruns = Reruns(spec, simulator) if self.measure else None
        result = reruns.original if reruns else play(spec, simulator, perception=self.errors)
        recording = result.recording
        row: Row = {"parameters": json.dumps(spec.case.parameters, ensure_ascii=False), "digest": recording.digest}
        row |= asdict(assess_safety(recording, self.harm))
        if road := recording.notes.get("road"):
            row["carla_road"] = road
        if sources := result.error_sources:
            row |= flatten(asdict(sources), SOURCE_PREFIX)
        if result.thin_data:
            row["thin_data"] = "; ".join(result.thin_data)
        if self.errors:
            analysis = ErrorAnalysis(recording)
            relevant = flatten(analysis.relevant.flat(), "relevant_")
            row |= analysis.overall.flat() | {column: relevant[column] for column in RELEVANT_COLUMNS}
        if spec.case.name.startswith(("ncap/", "fmvss127/")):
            row["void"] = is_void(spec.case.instance, recording)
        if self.errors and spec.case.name.startswith("ncap/"):
            row["best_impact_speed"] = best_impact_speed(spec, actor=0)
        if reruns and self.measure:
            attribution = attribute(question_for(reruns, self.measure, self.harm, whole=True))
            row |= {"attributed": attribution.harm, "cause": attribution.cause, "drift": reruns.drift()}
            row |= {"causes": " or ".join("+".join(stages) for stages in attribution.causes)}
            row |= {"tied": " and ".join(attribution.tied)}
            remarks = (reruns.as_box and one_box(reruns.as_box), reruns.noise)
            row |= {
                "repeats": reruns.repeats,
                "settled": attribution.settled,
                "remarks": " ".join(filter(None, remarks)),
            }
            row |= flatten(attribution.terms, "share_")
            row |= {
                f"interaction_{first}_{second}": value for (first, second), value in attribution.interactions.items()
            }
        return row | {"loop_seconds": result.timing.loop_seconds}
