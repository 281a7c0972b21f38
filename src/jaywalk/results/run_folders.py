"""Saves a run as a folder, and loads from that folder what is needed to run the episode again."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from jaywalk.core.config.documents import Document
from jaywalk.core.config.registry import is_user_code
from jaywalk.core.errors import InputError
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.results.folders import MANIFEST, new_folder
from jaywalk.results.manifests import read_manifest, write_result
from jaywalk.results.runs import Run
from jaywalk.scenarios.instance import instantiate
from jaywalk.scenarios.logical import ConcreteScenario
from jaywalk.scenarios.references import PlacementError
from jaywalk.scenarios.schema import Scenario
from jaywalk.stack.components import ComponentSpec, needs_consent, own_files, require_whole
from jaywalk.stack.config import Stack, stored_components
from jaywalk.stack.own_sensors import driven_by


def _copies(scenario: Scenario, folder: Path) -> dict[str, Path]:
    """Return where a run folder keeps the map or the tables of its scenario."""
    return {
        name: folder / ("road.xodr" if name == "file" else f"drive/{name}{file.suffix}")
        for name, file in scenario.files.items()
    }


def save_run(run: Run, folder: Path, page: Callable[[Run], str] | None) -> None:
    """Write a run folder and set `run.out`. `page` makes the report's HTML; with None there is no report."""
    spec, scenario = run.episode.spec, run.episode.spec.case.instance.scenario
    config = {
        "scenario": scenario.model_dump(mode="json"),
        "stack": spec.stack.describe(),
        "agent": spec.agent.describe(),
    }
    with new_folder(folder) as scratch:
        for name, copy in _copies(scenario, scratch).items():
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(scenario.files[name], copy)
        summary = run.as_json() | {"models": run.episode.provenance, "config": config}
        write_result(scratch, "run", summary, tables=run.tables, report=page(run) if page else None)
    run.out = folder


def load_episode_spec(folder: Path, offered: Mapping[str, ComponentSpec]) -> tuple[EpisodeSpec, dict[str, Any]]:
    """Return the episode that a run folder describes, and the folder's manifest.

    Code and weights that the folder names are never loaded from it. `offered` must give those components, by role.
    """
    content = read_manifest(folder, "run")
    document = Document(str(folder / MANIFEST), content, {})
    try:
        config = content["config"]
        require_whole(config["stack"])
        described = stored_components(config["stack"]) | {"agent": config["agent"]}
        components = {}
        for role, entry in described.items():
            if not needs_consent(entry):
                components[role] = ComponentSpec.read(role, entry, document, ["config", role])
                if role in offered and offered[role].name != entry["use"]:
                    raise InputError(f"{folder} was made with {entry['use']} as its {role}, not {offered[role].name}.")
            elif role in offered:
                components[role] = offered[role]
            else:
                option = "--agent" if role == "agent" else f"--use {role}=... or --stack"
                used = (
                    entry["use"] if is_user_code(entry["use"]) else next(iter(own_files(entry).values()), entry["use"])
                )
                raise InputError(
                    f"{folder} was made with {used} as its {role}, and a run folder never loads code by itself. "
                    f"If you trust it, name it again with {option}."
                )
        agent = components.pop("agent")
        stack = Stack.load(config["stack"], components)
        scenario = document.validate(Scenario, config["scenario"], ["config", "scenario"])
        instance = instantiate(scenario.with_files(_copies(scenario, folder)), content["seed"])
        case = ConcreteScenario(content["scenario"], content["seed"], content["parameters"], instance)
        return EpisodeSpec(case, driven_by(replace(stack, name=content["stack"]), agent), agent), content
    except (KeyError, TypeError, AttributeError, PlacementError) as error:
        raise InputError(f"{document.name} is damaged: {type(error).__name__}: {error}") from None
