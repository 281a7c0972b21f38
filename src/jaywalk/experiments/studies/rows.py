"""Turns one episode into the results in its row of a study's table."""

import json
from dataclasses import asdict, dataclass

from jaywalk.attribution.reference_driver import best_impact_speed
from jaywalk.attribution.shares import attribute, choose_measure, start_reruns
from jaywalk.experiments.executors.tasks import Row
from jaywalk.loop.episodes import EpisodeSpec, play
from jaywalk.metrics.errors import ErrorAnalysis, flatten
from jaywalk.metrics.safety import Harm, assess_safety
from jaywalk.sim.simulator import Simulator


@dataclass(frozen=True)
class Scoring:
    harm: Harm
    measure: str | None = None
    """What to attribute, if anything."""
    errors: bool = True
    """Whether to measure each stage's error, which on `surrogate` takes longer than the episode."""

    def __call__(self, spec: EpisodeSpec, simulator: Simulator) -> Row:
        reruns = start_reruns(spec, simulator, self.measure) if self.measure else None
        played = reruns.original if reruns else play(spec, simulator, perception=self.errors)
        recording = played.recording
        row: Row = {"parameters": json.dumps(spec.case.parameters, ensure_ascii=False), "digest": recording.digest}
        row |= asdict(assess_safety(recording, self.harm))
        if self.errors:
            row |= ErrorAnalysis(recording).overall.flat()
        if spec.case.name.startswith("ncap/"):
            row["best_impact_speed"] = best_impact_speed(spec, actor=0)
        if reruns and self.measure:
            split = attribute(reruns, choose_measure(self.measure, self.harm))
            row |= {"attributed": split.harm, "cause": split.cause, "drift": reruns.drift()}
            row |= {"causes": " or ".join("+".join(stages) for stages in split.causes)}
            row |= flatten(split.shares | {"occlusion": split.occlusion, "residual": split.residual}, "share_")
            row |= {f"interaction_{first}_{second}": value for (first, second), value in split.interactions.items()}
        return row | {"loop_seconds": played.timing.loop_seconds}
