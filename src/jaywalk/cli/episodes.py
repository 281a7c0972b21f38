"""`jaywalk run` and `jaywalk explain`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from jaywalk.cli import options
from jaywalk.cli.default_folders import reserve_folder
from jaywalk.cli.options import pairs
from jaywalk.cli.output import at_work, print_json, print_table, say, say_where
from jaywalk.core.errors import InputError

if TYPE_CHECKING:
    from jaywalk.results.runs import Run


def run(
    scenario: Annotated[str, Argument(help="A name from 'jaywalk list', or a YAML or .xosc file.")] = "child-dart-out",
    seed: options.Seed = 0,
    settings: options.Settings = None,
    stack: options.StackName = "fusion",
    use: options.Uses = None,
    agent: options.AgentName = "planner",
    fault: options.FaultOption = None,
    repair: options.Repairs = None,
    sim: options.Sim = "embedded",
    out: options.Out = None,
    no_report: options.NoReport = False,
    as_json: options.Json = False,
) -> None:
    """Run one episode, and measure each stage's error."""
    from jaywalk.api.episodes import run_episode
    from jaywalk.experiments.execution import Execution
    from jaywalk.scenarios import SUITES

    if scenario.lower() in SUITES.names():
        raise InputError(f"{scenario} is a suite. Run it with 'jaywalk study', or name one of its scenarios.")
    name = Path(scenario).stem if Path(scenario).suffix else scenario
    out = out or reserve_folder(Path("runs"), f"{name}-seed{seed}")
    system, execution = (
        options.system(stack, use, agent, fault, repair),
        Execution.of(sim, out=out, report=not no_report),
    )
    with at_work():
        result = run_episode(scenario, seed, pairs("--set", settings), system, execution)
    if as_json:
        print_json(result.as_json())
    else:
        _print_run(result, out)


def _print_run(result: "Run", out: Path) -> None:
    from jaywalk.attribution.phrases import what_happened
    from jaywalk.loop.closed_loop import UNSAFE
    from jaywalk.report import wording

    say(wording.setting_of(result), "dim")
    for note in result.episode.recording.instance.scenario.notes:
        say(note, "dim")
    if gave_way := result.episode.recording.gave_way:
        say(f"Gave way: {', '.join(f'{name} for {seconds:g} s' for name, seconds in gave_way.items())}.", "dim")
    say(what_happened(result.episode.recording), "bold red" if result.outcome.ending in UNSAFE else "bold green")
    say(" · ".join(f"{name} {value}" for name, value in wording.safety_facts(result.outcome).items()))
    if result.episode.spec.stack.has_stages:
        print_table(*wording.error_table(result))
    steps = max(result.timing.steps, 1)
    spent = ", ".join(
        f"{name} {1000 * seconds / steps:.1f}" for name, seconds in result.timing.seconds_by_stage.items()
    )
    say(f"\nA step took {1000 * result.timing.loop_seconds / steps:.1f} ms: {spent}", "dim")
    say_where(out)
    if result.outcome.collided:
        say(f"Find out why: jaywalk explain {shlex.quote(str(out))}")


def explain(
    run_dir: Annotated[Path, Argument(help="A folder that 'jaywalk run' wrote.")],
    measure: options.Measure = "harm",
    stack: Annotated[str | None, Option(metavar="FILE", help="Name your own stages or weights again.")] = None,
    use: options.Uses = None,
    agent: Annotated[str | None, Option(metavar="module:Class|FILE", help="Name your own agent again.")] = None,
    sim: Annotated[str | None, Option(metavar="carla://HOST:PORT", help="The server to rerun on.")] = None,
    out: options.Out = None,
    no_report: options.NoReport = False,
    as_json: options.Json = False,
) -> None:
    """Name the error that caused a crash, by reruns with repairs."""
    from jaywalk.api.episodes import explain_run
    from jaywalk.experiments.execution import Execution
    from jaywalk.report.wording import share_table

    if out is None and not no_report:
        out = reserve_folder(run_dir, "explanation")
    system, execution = options.system(stack, use, agent), Execution.of(sim, out=out, report=not no_report)
    with at_work():
        found = explain_run(run_dir, system, execution, measure)
    if as_json:
        print_json(found.as_json() | {"out": out and str(out)})
        return
    headline, *story = found.story
    say(headline, "bold")
    say("\n".join(story))
    print_table(*share_table(found))
    others = f", tied with {' and '.join(found.tied)}" if found.settled else f" or {' or '.join(found.tied)}, not clear"
    say(f"\nCause: {found.cause or 'none'}" + others * bool(found.tied), "bold")
    if out:
        say_where(out)
