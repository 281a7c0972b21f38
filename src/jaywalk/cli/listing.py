"""`jaywalk list`."""

from collections.abc import Callable
from typing import Annotated, Any

from typer import Argument

from jaywalk.cli import options
from jaywalk.cli.output import print_json, print_table
from jaywalk.core.config.registry import ORACLE
from jaywalk.core.errors import unknown

Things = list[dict[str, Any]]


def _scenarios() -> Things:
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


def _suites() -> Things:
    from jaywalk.scenarios import SUITES

    return [{"name": name, "description": SUITES.load(name)[1].data["description"]} for name in SUITES.names()]


def _stacks() -> Things:
    from jaywalk.stack import STACKS, STAGES

    files = {name: STACKS.load(name)[1].data for name in STACKS.names()}
    return [
        {"name": name, "description": file["description"], "parameters": {stage: file[stage] for stage in STAGES}}
        for name, file in files.items()
    ]


def _stages() -> Things:
    from jaywalk.stack import PIPELINE
    from jaywalk.stack.components import REGISTRIES

    found = [(stage, name, entry.summary) for stage in PIPELINE for name, entry in REGISTRIES[stage].entries().items()]
    found.append(("STAGE", ORACLE, "The stage with no error of its own"))
    return [{"name": f"{stage}={name}", "description": summary} for stage, name, summary in found]


def _agents() -> Things:
    from jaywalk.agents import AGENTS

    return [{"name": name, "description": entry.summary} for name, entry in AGENTS.entries().items()]


def _faults() -> Things:
    from jaywalk.stack.fault_specs import FAULT_KINDS

    return [
        {"name": name, "description": kind.summary, "parameters": {kind.unit: f"{kind.low:g} to {kind.high:g}"}}
        for name, kind in FAULT_KINDS.items()
    ]


_KINDS: dict[str, Callable[[], Things]] = {
    "scenarios": _scenarios,
    "suites": _suites,
    "stacks": _stacks,
    "stages": _stages,
    "agents": _agents,
    "faults": _faults,
}


def list_things(
    kind: Annotated[str | None, Argument(help=f"One of: {', '.join(_KINDS)}.")] = None, as_json: options.Json = False
) -> None:
    """Show what is there, with its parameters."""
    if kind is not None and kind.lower() not in _KINDS:
        raise unknown("kind", kind, _KINDS)
    listed = {name: find() for name, find in _KINDS.items() if kind is None or kind.lower() == name}
    if as_json:
        print_json(listed)
        return
    for name, things in listed.items():
        rows = [
            [
                thing["name"],
                thing["description"],
                ", ".join(f"{n}: {v}" for n, v in thing.get("parameters", {}).items()),
            ]
            for thing in things
        ]
        columns = 3 if any(row[2] for row in rows) else 2
        print_table(name.capitalize(), ["Name", "What it is", "Parameters"][:columns], [row[:columns] for row in rows])
