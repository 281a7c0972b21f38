"""`jaywalk check`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from jaywalk.cli import options
from jaywalk.cli.options import pairs
from jaywalk.cli.output import at_work, print_json, print_tables, say, say_where
from jaywalk.cli.places import reserved

_LISTED = 20


def check(
    targets: options.Targets,
    baseline: Annotated[Path, Option(metavar="DIR", help="A folder that 'jaywalk study' wrote.")],
    tolerance: Annotated[float, Option(metavar="RATE", help="The rise in collisions that a pass rules out.")] = 0.1,
    slack: Annotated[float, Option(metavar="SECONDS", help="An episode may lose this much more time.")] = 1.5,
    seeds: Annotated[int | None, Option(metavar="COUNT", min=1, max=10**7, help="[default: the baseline's]")] = None,
    seed: Annotated[int | None, Option(metavar="N", min=0, max=2**62, help="[default: the baseline's]")] = None,
    settings: options.SettingLists = None,
    stack: Annotated[str | None, Option(metavar="NAME|FILE", help="[default: the baseline's]")] = None,
    use: options.Uses = None,
    agent: Annotated[str | None, Option(metavar="NAME|module:Class|FILE", help="[default: the baseline's]")] = None,
    fault: options.FaultOption = None,
    repair: options.Repairs = None,
    sim: options.Sims = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    out: options.Out = None,
    no_report: options.NoReport = False,
    as_json: options.Json = False,
) -> None:
    """Gate a change against a stored study. Exits with 1 if it is worse, and 4 if that is unclear."""
    from jaywalk.api import gate
    from jaywalk.experiments.gate.checking import EXIT_CODES
    from jaywalk.report.gate import headline, setting, tables

    with at_work():
        found = gate.check(
            list(targets),
            baseline,
            tolerance=tolerance,
            slack=slack,
            seeds=seeds,
            seed=seed,
            set=options.lists("--set", settings),
            stack=stack,
            use=pairs("--use", use),
            agent=agent,
            faults=pairs("--fault", fault),
            repairs=repair or (),
            sim=sim or ["embedded"],
            workers=workers,
            ray=ray,
            out=out or reserved(Path("runs"), f"check-{Path(targets[0]).stem}"),
            report=not no_report,
            progress=True,
        )
    if as_json:
        print_json(found.as_json())
    else:
        say(setting(found), "dim")
        print_tables(tables(found, _LISTED))
        say(f"\n{headline(found)}", "bold green" if found.verdict == "pass" else "bold red")
        say_where(Path(str(found.out)))
    raise Exit(EXIT_CODES[found.verdict])
