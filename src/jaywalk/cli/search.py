"""`jaywalk search`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from jaywalk.cli import options
from jaywalk.cli.options import pairs
from jaywalk.cli.output import at_work, print_json, print_tables, say, say_where
from jaywalk.cli.places import reserved
from jaywalk.core.errors import StageError


def search(
    targets: options.Targets,
    budget: Annotated[int, Option("--budget", "--trials", metavar="COUNT", help="Scenarios to try.")] = 400,
    keep: Annotated[int, Option(metavar="COUNT", help="Distinct failures to simplify, confirm and save.")] = 8,
    sampler: Annotated[str, Option(metavar="tpe|random", help="How to choose them.")] = "tpe",
    seed: options.Seed = 0,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE|FROM:TO", help="Fix a parameter, or give its range.")
    ] = None,
    fault: Annotated[
        list[str] | None, Option(metavar="STAGE.KIND=VALUE|FROM:TO", help="Plant a fault, or search its doses.")
    ] = None,
    stack: options.StackName = "surrogate",
    confirm: Annotated[
        str | None, Option(metavar="NAME|FILE", help="The full stack to confirm on. [default for surrogate: fusion]")
    ] = None,
    use: options.Uses = None,
    agent: options.AgentName = "planner",
    repair: options.Repairs = None,
    sim: options.Sims = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    out: options.Out = None,
    no_report: options.NoReport = False,
    as_json: options.Json = False,
) -> None:
    """Find failures that perfect perception avoids, and save them as scenario files."""
    from jaywalk.api import searches
    from jaywalk.report.search import headline, setting, tables

    out = out or reserved(Path("runs"), f"search-{Path(targets[0]).stem}")
    with at_work():
        found = searches.search(
            list(targets),
            budget=budget,
            keep=keep,
            sampler=sampler,
            seed=seed,
            set=pairs("--set", settings),
            faults=pairs("--fault", fault),
            stack=stack,
            confirm=confirm,
            use=pairs("--use", use),
            agent=agent,
            repairs=repair or [],
            sim=sim or ["embedded"],
            workers=workers,
            ray=ray,
            out=out,
            report=not no_report,
            progress=True,
        )
    if as_json:
        print_json(found.as_json())
    else:
        say(setting(found), "dim")
        print_tables(tables(found))
        say(f"\n{headline(found)}", "bold")
        if found.found:
            say(f"The first again: {found.found[0].command}")
        say_where(out)
    if found.failed:
        raise StageError(f"{found.failed} trials could not be run. First: {found.first_error}")
