"""`jaywalk study` and `jaywalk sweep`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from jaywalk.cli import options
from jaywalk.cli.options import pairs
from jaywalk.cli.output import at_work, print_json, print_tables, say, say_where
from jaywalk.core.errors import StageError

if TYPE_CHECKING:
    from jaywalk.experiments.studies.summary import Study

_RESUME = "Finished episodes are kept, and the same command resumes."


def _counts(found: "Study") -> str:
    counts = f"{found.planned} planned, {found.finished} finished, {found.failed} failed"
    return f"{found.name}: {counts}; {found.simulator} simulator"


def _fail_if_episodes_did(found: "Study") -> None:
    if found.failed:
        raise StageError(
            f"{found.failed} episodes failed; the same command tries them again. First: {found.failures[0]}"
        )


def study(
    targets: options.Targets,
    seeds: Annotated[
        int | None, Option(metavar="COUNT", min=1, max=10**7, help="How many seeds. [default: the suite's, or 20]")
    ] = None,
    seed: options.Seed = 0,
    settings: options.SettingLists = None,
    stack: Annotated[list[str] | None, Option(metavar="NAME|FILE", help="Repeat to compare. [default: fusion]")] = None,
    use: options.Uses = None,
    agent: Annotated[
        list[str] | None, Option(metavar="NAME|module:Class|FILE", help="Repeat to compare. [default: planner]")
    ] = None,
    fault: options.FaultOption = None,
    repair: options.Repairs = None,
    attribute: Annotated[bool, Option("--attribute", help="Give each stage's share, by reruns.")] = False,
    measure: options.Measure = "harm",
    sim: options.Sims = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    out: options.Out = None,
    csv: options.Csv = False,
    no_report: options.NoReport = False,
    as_json: options.Json = False,
) -> None:
    """Run scenarios x seeds x stacks x agents. The same command resumes."""
    from jaywalk.api import studies
    from jaywalk.report.scorecards import score_table
    from jaywalk.report.wording import study_tables

    with at_work(_RESUME):
        found = studies.study(
            list(targets),
            seeds=seeds,
            seed=seed,
            set=options.lists("--set", settings),
            stack=list(stack or ["fusion"]),
            use=pairs("--use", use),
            agent=agent or ["planner"],
            faults=pairs("--fault", fault),
            repairs=repair or (),
            attribute=attribute,
            measure=measure,
            sim=sim or ["embedded"],
            workers=workers,
            ray=ray,
            out=out,
            report=not no_report,
            csv=csv,
            progress=True,
        )
    if as_json:
        print_json(found.as_json())
    else:
        say(_counts(found))
        print_tables([*study_tables(found), *map(score_table, found.scores)])
        say_where(found.out)
    _fail_if_episodes_did(found)


def sweep(
    targets: options.Targets,
    fault: Annotated[
        list[str],
        Option(metavar="STAGE.KIND=FROM:TO:STEP", help="The doses; twice for a heat map. One value is a fixed fault."),
    ],
    limit: Annotated[float, Option(metavar="RATE", help="The collision rate that the budget must keep under.")] = 0.1,
    confidence: Annotated[float, Option(metavar="P", help="With this confidence.")] = 0.95,
    seeds: options.Seeds = 30,
    seed: options.Seed = 0,
    settings: options.Settings = None,
    stack: options.StackName = "fusion",
    use: options.Uses = None,
    agent: options.AgentName = "planner",
    repair: options.Repairs = None,
    sim: options.Sims = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    out: options.Out = None,
    csv: options.Csv = False,
    no_report: options.NoReport = False,
    as_json: options.Json = False,
) -> None:
    """Draw harm against a fault's dose, and state the error budget."""
    from jaywalk.api import studies
    from jaywalk.report.wording import sweep_table

    faults = pairs("--fault", fault)
    with at_work(_RESUME):
        found = studies.sweep(
            list(targets),
            {kind: doses for kind, doses in faults.items() if ":" in doses},
            limit=limit,
            confidence=confidence,
            seeds=seeds,
            seed=seed,
            set=pairs("--set", settings),
            stack=stack,
            use=pairs("--use", use),
            agent=agent,
            faults={kind: dose for kind, dose in faults.items() if ":" not in dose},
            repairs=repair or (),
            sim=sim or ["embedded"],
            workers=workers,
            ray=ray,
            out=out,
            report=not no_report,
            csv=csv,
            progress=True,
        )
    if as_json:
        print_json(found.as_json())
    else:
        say(_counts(found.study))
        print_tables([sweep_table(found)])
        say("\n" + "\n".join(found.statements()), "bold")
        say_where(found.study.out)
    _fail_if_episodes_did(found.study)
