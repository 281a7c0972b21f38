"""`jaywalk train`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from ..core.errors import writing
from . import options
from .options import pairs
from .output import at_work, print_json, say

train = Typer(help="Build a model from simulated data. The same command resumes.", no_args_is_help=True)
Folder = Annotated[Path, Option("--out", metavar="DIR", help="A folder for the model.")]
Streets = Annotated[int, Option("--streets", metavar="COUNT", min=1, help="Streets to render.")]
Steps = Annotated[int, Option("--steps", metavar="COUNT", min=1, help="Batches to train on.")]
_RESUME = "The same command resumes."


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
        int, Option(metavar="COUNT", min=8, help="Images to render; each takes 0.6 MB of disk.")
    ] = 12_000,
    steps: Steps = 24_000,
    sim: options.Sim = "embedded",
    out: Folder = Path("runs/detector"),
    as_json: options.Json = False,
) -> None:
    """Rebuild the bundled camera detector."""
    from ..training.detector import train_detector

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
    from ..training.pillars import train_pillars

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
    from ..training.appearance import train_appearance

    _train(partial(train_appearance, out, streets, steps, sim), out, "tracking: {use: deepsort, model: FILE}", as_json)


@train.command("error-model")
def error_model(
    targets: Annotated[
        list[str] | None,
        Argument(metavar="[TARGET...]", help="What to drive. [default: urban/train nuisance busy-street]"),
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
    out: Folder = Path("runs/error-model"),
    as_json: options.Json = False,
) -> None:
    """Fit a stack's detection and localization errors, for a surrogate that renders nothing."""
    from ..evaluation.parts import Part
    from ..evaluation.stack import Stack
    from ..evaluation.studies.workers import Capacity
    from ..training.surrogate import MODEL, sampling_plan, train_error_model

    with writing(out), at_work(_RESUME):
        driver = Stack.load(stack, pairs("--use", use)), Part.choose("agent", agent)
        plan = sampling_plan(targets or (), pairs("--set", settings), range(seed, seed + seeds), *driver, sim)
        surrogate = train_error_model(plan, out, Capacity(workers, ray), progress=True)
    if as_json:
        print_json({"model": str(out / MODEL), "stack": str(surrogate), "episodes": len(plan)})
    else:
        say(f"Fitted to {len(plan)} episodes. Use it as: --stack {surrogate}")
