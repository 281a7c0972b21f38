"""`jaywalk train`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

from jaywalk.cli import options
from jaywalk.cli.logs import BagLabels, EgoId, Poses, Rate, Scores, Topics
from jaywalk.cli.options import pairs
from jaywalk.cli.output import at_work, print_json, print_table, say
from jaywalk.core.errors import InputError, writing

train = Typer(help="Build a model from simulated data or from logs. The same command resumes.", no_args_is_help=True)
Folder = Annotated[Path, Option("--out", metavar="DIR", help="A folder for the model.")]
Streets = Annotated[int, Option("--streets", metavar="COUNT", min=1, help="The number of streets to render.")]
Steps = Annotated[int, Option("--steps", metavar="COUNT", min=1, help="The number of batches to train on.")]
_RESUME = "The same command resumes."
_FORECAST_SCORES = (
    "{part}, on {windows:,} windows: ADE / FDE is {min_ade:.3f} / {min_fde:.3f} m for the best of {modes} modes, "
    "{top1_ade:.3f} / {top1_fde:.3f} m for the likeliest, and {constant_velocity_ade:.3f} / "
    "{constant_velocity_fde:.3f} m for constant velocity. The mAP is {map:.3f}."
)


def _train(make: Callable[[Any], Path], out: Path, usage: str, as_json: bool) -> None:
    from rich.console import Console
    from rich.progress import Progress

    with writing(out), at_work(_RESUME), Progress(console=Console(stderr=True)) as progress:
        weights = make(progress)
    if as_json:
        print_json({"weights": str(weights)})
    else:
        say(f"Weights: {weights}. Use them in a stack file, as '{usage.replace('FILE', str(weights))}'.")


@train.command()
def detector(
    images: Annotated[
        int, Option(metavar="COUNT", min=8, help="The number of images to render. Each takes 0.6 MB of disk.")
    ] = 12_000,
    steps: Steps = 24_000,
    sim: options.Sim = "embedded",
    out: Folder = Path("runs/detector"),
    as_json: options.Json = False,
) -> None:
    """Rebuild the bundled camera detector."""
    from jaywalk.training.detector import train_detector

    _train(partial(train_detector, out, images, steps, sim), out, "detection: {use: fusion, weights: FILE}", as_json)


@train.command()
def lidar(
    streets: Streets = 3000,
    steps: Steps = 60_000,
    sim: options.Sim = "embedded",
    out: Folder = Path("runs/lidar"),
    as_json: options.Json = False,
) -> None:
    """Rebuild the bundled LiDAR detector."""
    from jaywalk.training.pillars import train_pillars

    _train(partial(train_pillars, out, streets, steps, sim), out, "detection: {use: pillars, model: FILE}", as_json)


@train.command()
def appearance(
    streets: Streets = 1500,
    steps: Steps = 5000,
    sim: options.Sim = "embedded",
    out: Folder = Path("runs/appearance"),
    as_json: options.Json = False,
) -> None:
    """Rebuild DeepSORT's appearance network."""
    from jaywalk.training.appearance import train_appearance

    _train(partial(train_appearance, out, streets, steps, sim), out, "tracking: {use: deepsort, model: FILE}", as_json)


@train.command()
def distance(
    streets: Streets = 1600,
    steps: Steps = 16_000,
    stack: options.StackName = "camera",
    sim: options.Sim = "embedded",
    out: Folder = Path("runs/distance"),
    as_json: options.Json = False,
) -> None:
    """Rebuild CDR, on ground-truth boxes and then on those of the stack's detector."""
    from jaywalk.stack.config import Stack
    from jaywalk.training.distance.cdr import train_cdr

    detection = Stack.load(stack).for_simulator(sim).component("detection")
    make = partial(train_cdr, out, streets, steps, detection, sim)
    _train(make, out, "localization: {use: cdr, model: FILE}", as_json)


@train.command()
def depth(
    streets: Streets = 1000,
    steps: Steps = 7000,
    sim: options.Sim = "embedded",
    out: Folder = Path("runs/depth"),
    as_json: options.Json = False,
) -> None:
    """Rebuild the depth network, from stereo pairs and sequences alone."""
    from jaywalk.training.distance.depth import train_depth

    _train(partial(train_depth, out, streets, steps, sim), out, "localization: {use: depth, model: FILE}", as_json)


@train.command()
def multiverse(
    streets: Streets = 500,
    seeds: options.Seeds = 12,
    steps: Steps = 2500,
    simaug: Annotated[bool, Option(help="Mix in the hardest of three more cameras' views.")] = True,
    stack: options.StackName = "camera",
    workers: options.Workers = None,
    out: Folder = Path("runs/multiverse"),
    as_json: options.Json = False,
) -> None:
    """Rebuild Multiverse and its scene classes, on ground-truth trajectories and then on the stack's tracks."""
    from jaywalk.experiments.executors.local import ExecutorConfig
    from jaywalk.stack.config import Stack
    from jaywalk.training.multiverse.trainer import Effort, train_multiverse

    tracker, effort = Stack.load(stack, {"prediction": "kinematic"}), Effort(streets, seeds, steps, simaug)
    make = partial(train_multiverse, out, tracker, effort, ExecutorConfig(workers, None))
    _train(make, out, "prediction: {use: multiverse, model: FILE}", as_json)


def _fit_to_logs(out: Path, as_json: bool, topic: Any, **keys: Any) -> None:
    from jaywalk.api.error_models import train_error_model
    from jaywalk.report.error_models import fit_headline, fit_setting, fit_tables

    with at_work():
        fitted = train_error_model(out=out, topics=topic or (), **keys)
    if as_json:
        return print_json(fitted.as_json())
    say(fit_setting(fitted), "dim")
    for table in fit_tables(fitted):
        print_table(*table)
    say(fit_headline(fitted), "bold")
    if keys["report"]:
        say(f"Report: {out / 'report.html'}")
    return say(f"Use it as: --stack {fitted.stack}")


@train.command("error-model")
def error_model(
    context: Context,
    targets: Annotated[
        list[str] | None,
        Argument(metavar="[TARGET...]", help="The scenarios to run. [default: urban/train nuisance busy-street]"),
    ] = None,
    stack: options.StackName = "fusion",
    use: options.Uses = None,
    agent: options.AgentName = "aeb",
    seeds: options.Seeds = 8,
    seed: options.Seed = 0,
    settings: options.Settings = None,
    sim: options.Sim = "embedded",
    workers: options.Workers = None,
    ray: options.Ray = None,
    log: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Fit a real detector instead, to these logs or imported drives.")
    ] = None,
    detections: Annotated[
        list[Path] | None, Option(metavar="PATH", help="What that detector reported: once, or once for each log.")
    ] = None,
    sequence: Annotated[
        list[str] | None, Option(metavar="NAME", help="The drives to take from the logs. [default: all]")
    ] = None,
    poses: Poses = None,
    scores: Scores = None,
    ego: EgoId = None,
    rate: Rate = None,
    labels: BagLabels = None,
    topic: Topics = None,
    no_report: options.NoReport = False,
    out: Folder = Path("runs/error-model"),
    as_json: options.Json = False,
) -> None:
    """Fit the errors of a stack or of a real detector, for a surrogate that renders nothing."""
    for_logs: dict[str, object] = {
        "log": log,
        "detections": detections,
        "sequence": sequence,
        "poses": poses,
        "scores": scores,
    }
    for_logs |= {"ego": ego, "rate": rate, "labels": labels, "topic": topic}
    for each in context.command.params:
        is_given = getattr(context.get_parameter_source(each.name or ""), "name", "") == "COMMANDLINE"
        if is_given and each.name not in ("out", "as_json", "no_report") and (each.name in for_logs) != bool(log):
            name = each.opts[0] if each.opts[0].startswith("-") else "a scenario"
            raise InputError(f"{name} {'does not go with' if log else 'needs'} --log.")
    if log:
        return _fit_to_logs(out, as_json, report=not no_report, **for_logs)

    from jaywalk.experiments.executors.local import ExecutorConfig
    from jaywalk.results.error_models import MODEL
    from jaywalk.training.errors.from_stack import sampling_plan, train_error_model

    with writing(out), at_work(_RESUME):
        system = options.system(stack, use, agent)
        driver = system.build_stack(), system.build_agent()
        plan = sampling_plan(targets or (), pairs("--set", settings), range(seed, seed + seeds), *driver, sim)
        surrogate = train_error_model(plan, out, ExecutorConfig(workers, ray), progress=True)
    if as_json:
        return print_json({"model": str(out / MODEL), "stack": str(surrogate), "episodes": len(plan)})
    return say(f"Fitted to {len(plan)} episodes. Use it as: --stack {surrogate}")


@train.command()
def predictor(
    targets: Annotated[
        list[str] | None,
        Argument(metavar="[TARGET...]", help="The scenarios to run. [default: urban/train, nuisance and two more]"),
    ] = None,
    drives: Annotated[
        list[str] | None,
        Option(
            "--drive",
            metavar="STACK=SEEDS",
            help="A stack and its number of seeds. [default: surrogate=64 lidar=16 fusion=8]",
        ),
    ] = None,
    true_histories: Annotated[
        bool, Option("--true-histories", help="Learn from the ground truth, not from the tracker.")
    ] = False,
    data: Annotated[Path | None, Option(metavar="DIR", help="Learn from ETH/UCY files or from logs instead.")] = None,
    leave_out: Annotated[str | None, Option(metavar="SCENE", help="Test on this ETH/UCY scene or file.")] = None,
    recipe: Annotated[str | None, Option(metavar="NAME|FILE", help="traffic, crowds, paper or your own.")] = None,
    steps: Annotated[
        int | None, Option(metavar="COUNT", min=1, help="The number of batches. [default: the recipe's]")
    ] = None,
    agent: options.AgentName = "planner",
    seed: options.Seed = 0,
    sim: options.Sim = "embedded",
    workers: options.Workers = None,
    ray: options.Ray = None,
    out: Folder = Path("runs/predictor"),
    as_json: options.Json = False,
) -> None:
    """Train ModeSeq, by default on what real trackers make of simulated traffic."""
    from jaywalk.experiments.execution import Execution
    from jaywalk.experiments.selection import Selection
    from jaywalk.stack.system import System
    from jaywalk.training.forecasting import sources
    from jaywalk.training.forecasting.recipe import Recipe
    from jaywalk.training.forecasting.simulated import DRIVES, SCENARIOS

    if (targets or drives or true_histories) if data else leave_out:
        raise InputError("--leave-out goes with --data, and targets, --drive and --true-histories without it.")
    with writing(out), at_work(_RESUME):
        chosen = Recipe.load(recipe or sources.usual_recipe(data), steps=steps)
        if data:
            report = sources.train_on_recordings(data, leave_out, chosen, out)
        else:
            execution, plans = Execution.of(sim, workers, ray), []
            for stack, seeds in (options.counts("--drive", drives) or DRIVES).items():
                system = System.of(stack, {"prediction": "kinematic"}, agent)
                plans.append(Selection.of(targets or SCENARIOS, None, seed, seeds).plan(system, execution))
                seed += seeds
            report = sources.train_on_drives(plans, not true_histories, chosen, out, execution.executor_config)
    if as_json:
        return print_json(report)
    for part in ("validation", "test"):
        if scores := report.get(part):
            say(_FORECAST_SCORES.format(part=part.capitalize(), modes=chosen.design.modes, **scores))
    return say(f"Use it in a stack file, as 'prediction: {{use: modeseq, model: {report['weights']}}}'.")
