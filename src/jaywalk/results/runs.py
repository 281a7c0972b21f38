"""One scored episode, and the run folder that stores it."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from jaywalk.core.config.documents import Document
from jaywalk.core.config.registry import ORACLE, is_user_code
from jaywalk.core.errors import InputError
from jaywalk.loop.episodes import EpisodeResult, EpisodeSpec, Timing
from jaywalk.loop.recording import Recording
from jaywalk.metrics.errors import ErrorAnalysis, Errors
from jaywalk.metrics.safety import Harm, Safety, assess_safety, fatality_risk
from jaywalk.results.folders import MANIFEST, manifest, new_folder, read_manifest, to_json, write_table
from jaywalk.scenarios.instance import instantiate
from jaywalk.scenarios.logical import ConcreteScenario
from jaywalk.scenarios.references import PlacementError
from jaywalk.scenarios.schema import Scenario
from jaywalk.stack import PIPELINE
from jaywalk.stack.components import MODELLED, RECORDED, ComponentSpec, own_files
from jaywalk.stack.config import Stack

if TYPE_CHECKING:
    import polars as pl

_ROAD_COPY = "road.xodr"


def detection_source(stack: Stack) -> str:
    name = stack.components["detection"].name
    return name if name in (ORACLE, MODELLED, RECORDED) else "inferred"


@dataclass
class Run:
    episode: EpisodeResult
    harm: Harm = fatality_risk
    out: Path | None = None
    """The run folder, once it is saved."""

    @property
    def digest(self) -> str:
        return self.episode.recording.digest

    @property
    def timing(self) -> Timing:
        return self.episode.timing

    @cached_property
    def outcome(self) -> Safety:
        return assess_safety(self.episode.recording, self.harm)

    @cached_property
    def analysis(self) -> ErrorAnalysis:
        return ErrorAnalysis(self.episode.recording)

    @property
    def errors(self) -> Errors:
        return self.analysis.overall

    @cached_property
    def tables(self) -> "dict[str, pl.DataFrame]":
        """`ego`, `actors`, `detections`, `tracks`, `forecasts`, `identity_events` and `errors`."""
        from jaywalk.results.tables import tables_of

        return tables_of(self.episode.recording, self.analysis)

    def as_json(self) -> dict[str, Any]:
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
            "actors_react_to_ego": spec.case.instance.scenario.reacts_to_ego,
            "notes": list(spec.case.instance.scenario.notes),
            "out": self.out and str(self.out),
            "digest": self.digest,
            "outcome": asdict(self.outcome),
            "errors": asdict(self.errors),
            "timing": asdict(self.timing),
        }

    def __repr__(self) -> str:
        return f"Run({self.episode.spec.case.name!r}, seed={self.episode.spec.case.seed}, {self.outcome})"


def save_run(run: Run, folder: Path, report: Callable[[Run], str] | None) -> None:
    spec = run.episode.spec
    config = {
        "scenario": spec.case.instance.scenario.model_dump(mode="json"),
        "stack": spec.stack.describe(),
        "agent": spec.agent.describe(),
    }
    summary = {name: value for name, value in run.as_json().items() if name != "out"}
    with new_folder(folder) as scratch:
        for name, table in run.tables.items():
            write_table(scratch / f"{name}.parquet", table)
        if road_file := spec.case.instance.scenario.road.file:
            shutil.copyfile(road_file, scratch / _ROAD_COPY)
        if report:
            (scratch / "report.html").write_text(report(run), encoding="utf-8")
        content = manifest("run", **summary, models=run.episode.provenance, config=config)
        (scratch / MANIFEST).write_text(to_json(content), encoding="utf-8")
    run.out = folder


def repeats(folder: Path, recording: Recording) -> bool:
    """Whether an episode is a stored one but for rounding, which another version or CPU may do differently."""
    import polars as pl

    try:
        ego, actors = (pl.read_parquet(folder / f"{name}.parquet", glob=False) for name in ("ego", "actors"))
        stored = [ego.select("x", "y").to_numpy(), ego["command"].to_numpy()[:-1], actors.select("x", "y").to_numpy()]
    except (OSError, pl.exceptions.PolarsError):
        return False
    played = [recording.ego[:, :2], recording.controls[:, 0], recording.boxes[..., :2].reshape(-1, 2)]
    return all(a.shape == b.shape and np.allclose(a, b, rtol=0, atol=1e-6) for a, b in zip(stored, played, strict=True))


def _needs_consent(described: Mapping[str, Any]) -> bool:
    """Users' code runs when it is loaded, and so can a weights file."""
    return is_user_code(str(described["use"])) or bool(own_files(described))


def load_episode_spec(folder: Path, offered: Mapping[str, ComponentSpec]) -> tuple[EpisodeSpec, dict[str, Any]]:
    """The trial behind a run folder, and its manifest. Code that it names is loaded only if `offered`."""
    content = read_manifest(folder, "run")
    document = Document(str(folder / MANIFEST), content, {})
    try:
        config = content["config"]
        described = {role: config["stack"][role] for role in PIPELINE} | {"agent": config["agent"]}
        components = {}
        for role, entry in described.items():
            if not _needs_consent(entry):
                components[role] = ComponentSpec.read(role, entry, document, ["config", role])
                if role in offered and offered[role].name != entry["use"]:
                    raise InputError(f"{folder} was made with {entry['use']} as its {role}, not {offered[role].name}.")
            elif role in offered:
                components[role] = offered[role]
            else:
                option = "--agent" if role == "agent" else f"--use {role}=... or --stack"
                used = entry["use"] if is_user_code(entry["use"]) else next(iter(own_files(entry).values()))
                raise InputError(
                    f"{folder} was made with {used} as its {role}, and a run folder never loads code by itself. "
                    f"If you trust it, name it again with {option}."
                )
        agent = components.pop("agent")
        stack = Stack.load(config["stack"], components)
        if config["scenario"]["road"].get("file"):
            config["scenario"]["road"]["file"] = str(folder / _ROAD_COPY)
        instance = instantiate(document.validate(Scenario, config["scenario"], ["config", "scenario"]), content["seed"])
        case = ConcreteScenario(content["scenario"], content["seed"], content["parameters"], instance)
        return EpisodeSpec(case, Stack(**vars(stack) | {"name": content["stack"]}), agent), content
    except (KeyError, TypeError, AttributeError, PlacementError) as error:
        raise InputError(f"{document.name} is damaged: {type(error).__name__}: {error}") from None
