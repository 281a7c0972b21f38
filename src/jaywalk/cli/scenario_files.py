"""`jaywalk convert` and `jaywalk schema`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from jaywalk.cli import options
from jaywalk.cli.output import at_work, print_json, say


def convert(
    scenario: Annotated[str, Argument(help="A name from 'jaywalk list', or a YAML or .xosc file.")],
    file: Annotated[Path, Argument(help="A new YAML file.")],
    seed: options.Seed = 0,
    settings: options.Settings = None,
) -> None:
    """Write a scenario as plain YAML, with its parameters filled in."""
    from jaywalk.api.scenario_files import load_scenario

    with at_work():
        loaded = load_scenario(scenario, seed=seed, set=options.pairs("--set", settings))
        loaded.save(file)
    say("\n".join([*loaded.notes, f"Wrote {file}."]))


def schema() -> None:
    """Print the JSON Schema of scenario and suite files, for editors."""
    from jaywalk.scenarios.json_schema import file_schema

    print_json(file_schema())
