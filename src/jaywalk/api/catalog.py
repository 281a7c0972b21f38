"""List the scenarios, suites, stacks, stages, agents and faults that can be named. No kernel or model is loaded."""

from collections.abc import Callable
from typing import Any

from jaywalk.core.config.registry import ORACLE
from jaywalk.core.errors import unknown

Entries = list[dict[str, Any]]
"""Each entry has a `name` and a `description`, and may have `parameters`."""


def _scenarios() -> Entries:
    from jaywalk.scenarios import SCENARIOS
    from jaywalk.scenarios.parameters import take_parameters

    files = {name: SCENARIOS.load(name)[1] for name in SCENARIOS.names()}
    return [
        {
            "name": name,
            "description": file.data["description"],
            "parameters": {key: str(parameter) for key, parameter in take_parameters(file).items()},
        }
        for name, file in files.items()
    ]


def _suites() -> Entries:
    from jaywalk.scenarios import SUITES

    return [{"name": name, "description": SUITES.load(name)[1].data["description"]} for name in SUITES.names()]


def _stacks() -> Entries:
    from jaywalk.stack import STACKS, STAGES

    files = {name: STACKS.load(name)[1].data for name in STACKS.names()}
    return [
        {
            "name": name,
            "description": file["description"],
            "parameters": {stage: file[stage] for stage in STAGES if file[stage] is not None},
        }
        for name, file in files.items()
    ]


def _stages() -> Entries:
    from jaywalk.stack import PIPELINE
    from jaywalk.stack.components import REGISTRIES

    found = [(stage, name, entry.summary) for stage in PIPELINE for name, entry in REGISTRIES[stage].entries().items()]
    found.append(("STAGE", ORACLE, "The stage with no error of its own"))
    return [{"name": f"{stage}={name}", "description": summary} for stage, name, summary in found]


def _agents() -> Entries:
    from jaywalk.stack.components import REGISTRIES

    return [{"name": name, "description": entry.summary} for name, entry in REGISTRIES["agent"].entries().items()]


def _faults() -> Entries:
    from jaywalk.stack.fault_specs import FAULT_KINDS

    return [
        {"name": name, "description": kind.summary, "parameters": {kind.unit: f"{kind.low:g} to {kind.high:g}"}}
        for name, kind in FAULT_KINDS.items()
    ]


KINDS: dict[str, Callable[[], Entries]] = {
    "scenarios": _scenarios,
    "suites": _suites,
    "stacks": _stacks,
    "stages": _stages,
    "agents": _agents,
    "faults": _faults,
}


def catalog(kind: str | None = None) -> dict[str, Entries]:
    """Return the entries of one kind, or of every kind, by the name of the kind."""
    if kind is not None and kind.lower() not in KINDS:
        raise unknown("kind", kind, KINDS)
    return {name: find() for name, find in KINDS.items() if kind is None or kind.lower() == name}
