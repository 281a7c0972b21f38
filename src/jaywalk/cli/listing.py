"""`jaywalk list`."""

from typing import Annotated

from typer import Argument

from jaywalk.api.catalog import KINDS, catalog
from jaywalk.cli import options
from jaywalk.cli.output import print_json, print_table


def list_catalog(
    kind: Annotated[str | None, Argument(help=f"One of: {', '.join(KINDS)}.")] = None, as_json: options.Json = False
) -> None:
    """List the scenarios, stacks, agents and more, with their parameters."""
    listed = catalog(kind)
    if as_json:
        print_json(listed)
        return
    for name, entries in listed.items():
        rows = [
            [each["name"], each["description"], ", ".join(f"{n}: {v}" for n, v in each.get("parameters", {}).items())]
            for each in entries
        ]
        columns = 3 if any(row[2] for row in rows) else 2
        print_table(
            name.capitalize(),
            ["Name", "Description", "Stages" if name == "stacks" else "Parameters"][:columns],
            [row[:columns] for row in rows],
        )
