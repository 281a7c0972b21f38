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
    counts = f"{found.finished} of {found.planned} episodes finished and {found.failed} failed"
    return f"{found.name}: {counts}, on the {found.simulator} simulator."


def _fail_if_episodes_did(found: "Study") -> None:
    if found.failed:
        raise StageError(
            f"{found.failed} episodes failed, and the same command tries them again. "
            f"The first error was: {found.failures[0]}"
        )


def study(
    targets: options.Targets,
    seeds: Annotated[
        int | None, Option(metavar="COUNT", min=1, max=10**7, help="The number of seeds. [default: the suite's, or 20]")
    ] = None,
    seed: options.Seed = 0,
    settings: options.SettingLists = None,
    stack: Annotated[
        list[str] | None,
        Option(metavar="NAME|FILE", help="The perception stack. Repeat it to compare. [default: fusion]"),
    ] = None,
    use: options.Uses = None,
    agent: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|module:Class|FILE", help="The agent that drives. Repeat it to compare. [default: planner]"
        ),
    ] = None,
    fault: options.FaultOption = None,
    repair: options.Repairs = None,
    attribute: Annotated[bool, Option("--attribute", help="Split the measure among the stages, by reruns.")] = False,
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
    from jaywalk.api.studies import study_system
    from jaywalk.experiments.execution import Execution
    from jaywalk.experiments.selection import Selection
    from jaywalk.report.scorecards import score_table
    from jaywalk.report.wording import study_tables

    selection = Selection.of(targets, options.lists("--set", settings), seed, seeds)
    system = options.system(stack, use, agent, fault, repair)
    execution = Execution.of(sim, workers, ray, progress=True, out=out, report=not no_report, csv=csv)
    with at_work(_RESUME):
        found = study_system(selection, system, execution, attribute, measure)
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
        Option(
            metavar="STAGE.KIND=FROM:TO:STEP",
            help="The doses to sweep. Give two for a heat map. A single value is a fixed fault.",
        ),
    ],
    limit: Annotated[float, Option(metavar="RATE", help="The collision rate that the budget must keep under.")] = 0.1,
    confidence: Annotated[float, Option(metavar="P", help="The confidence with which it must do so.")] = 0.95,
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
    from jaywalk.api.studies import sweep_system
    from jaywalk.experiments.execution import Execution
    from jaywalk.experiments.selection import Selection
    from jaywalk.report.wording import sweep_table
    from jaywalk.stack.system import System

    faults = pairs("--fault", fault)
    swept = {kind: doses for kind, doses in faults.items() if ":" in doses}
    fixed = {kind: dose for kind, dose in faults.items() if kind not in swept}
    selection = Selection.of(targets, pairs("--set", settings), seed, seeds)
    system = System.of(stack, pairs("--use", use), agent, fixed, repair or ())
    execution = Execution.of(sim, workers, ray, progress=True, out=out, report=not no_report, csv=csv)
    with at_work(_RESUME):
        found = sweep_system(selection, system, execution, swept, limit, confidence)
    if as_json:
        print_json(found.as_json())
    else:
        say(_counts(found.study))
        print_tables([sweep_table(found)])
        say("\n" + "\n".join(found.statements()), "bold")
        say_where(found.study.out)
    _fail_if_episodes_did(found.study)
