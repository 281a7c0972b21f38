"""One episode with its safety outcome and its perception errors."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jaywalk.core.config.registry import ORACLE
from jaywalk.loop.episodes import EpisodeResult, Timing
from jaywalk.loop.recorded.sources import ErrorSources
from jaywalk.metrics.errors import ErrorAnalysis, Errors
from jaywalk.metrics.safety import Harm, Safety, assess_safety, fatality_risk
from jaywalk.stack.components import MODELLED, RECORDED
from jaywalk.stack.config import Stack
from jaywalk.stack.system import files_that_ran

if TYPE_CHECKING:
    import polars as pl


def detection_source(stack: Stack) -> str:
    """Return where a stack's detections come from: `inferred`, `modelled`, `recorded` or `oracle`."""
    first = next((each.name for each in stack.components.values()), "")
    name = ORACLE if "detection" in stack.repairs else first
    return name if name in (ORACLE, MODELLED, RECORDED) else "inferred"


@dataclass
class Run:
    """The result of one episode. Its metrics and tables are computed on first use."""

    episode: EpisodeResult
    """What was run, its recording, its timing, and the hashes of the weights."""
    harm: Harm = fatality_risk
    """The function that scores a collision, from the kind of the actor hit and the impact speed in m/s."""
    out: Path | None = None
    """The run folder, or None if the run was not saved."""
    files: list[dict[str, str]] = field(init=False)
    """The `path`, `sha256` and `module` of each of the user's files that ran."""

    def __post_init__(self) -> None:
        self.files = files_that_ran(self.episode.spec.stack, self.episode.spec.agent)

    @property
    def digest(self) -> str:
        """A hash of the episode's states and controls. Two runs with the same digest are the same episode."""
        return self.episode.recording.digest

    @property
    def timing(self) -> Timing:
        """The number of steps, and the compute time of the loop and of each stage."""
        return self.episode.timing

    @property
    def error_sources(self) -> ErrorSources | None:
        """With the stack `recorded`, for how many steps the fitted model took over. Otherwise it is None."""
        return self.episode.error_sources

    @cached_property
    def outcome(self) -> Safety:
        """The safety metrics, such as how the episode ended, the impact speed and the smallest gap."""
        return assess_safety(self.episode.recording, self.harm)

    @cached_property
    def analysis(self) -> ErrorAnalysis:
        """The stack's output matched to the ground truth, from which errors can be broken down by group."""
        return ErrorAnalysis(self.episode.recording)

    @property
    def errors(self) -> Errors:
        """Each stage's error against the ground truth, over the whole episode."""
        return self.analysis.overall

    @property
    def relevant_errors(self) -> Errors:
        """The same for the objects that matter: those that move, or are in or near the ego's path."""
        return self.analysis.relevant

    @cached_property
    def tables(self) -> "dict[str, pl.DataFrame]":
        """The tables `ego`, `actors`, `detections`, `tracks`, `forecasts`, `identity_events` and `errors`."""
        from jaywalk.results.tables import tables_of

        return tables_of(self.episode.recording, self.analysis)

    def as_json(self) -> dict[str, Any]:
        """Return what `jaywalk run --json` prints."""
        spec = self.episode.spec
        return {
            "scenario": spec.case.name,
            "seed": spec.case.seed,
            "parameters": spec.case.parameters,
            "stack": spec.stack.name,
            "agent": spec.agent.name,
            "simulator": self.episode.recording.simulator,
            "address": self.episode.recording.address,
            "simulator_notes": self.episode.recording.notes,
            "detections": detection_source(spec.stack),
            **({"error_sources": asdict(self.error_sources)} if self.error_sources else {}),
            **({"thin_data": self.episode.thin_data} if self.episode.thin_data else {}),
            "actors_react_to_ego": spec.case.instance.scenario.reacts_to_ego,
            "gave_way": self.episode.recording.gave_way,
            "notes": list(spec.case.instance.scenario.notes),
            "out": self.out and str(self.out),
            "digest": self.digest,
            "files": self.files,
            "outcome": asdict(self.outcome),
            "errors": asdict(self.errors),
            "relevant_errors": asdict(self.relevant_errors),
            "timing": asdict(self.timing),
        }

    def __repr__(self) -> str:
        return f"Run({self.episode.spec.case.name!r}, seed={self.episode.spec.case.seed}, {self.outcome})"
