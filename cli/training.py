"""`jaywalk train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import unknown, writing
from . import options
from .output import at_work, print_json, say


def train(
    model: Annotated[str, Argument(help="detector")],
    images: Annotated[
        int, Option(metavar="COUNT", min=8, help="Images to render; each takes 0.6 MB of disk.")
    ] = 12_000,
    steps: Annotated[int, Option(metavar="COUNT", min=1, help="Batches to train on.")] = 24_000,
    sim: options.Sim = "embedded",
    out: Annotated[Path, Option(metavar="DIR", help="A folder for the weights.")] = Path("runs/detector"),
    as_json: options.Json = False,
) -> None:
    """Rebuild a bundled model from simulated data. The same command resumes."""
    if model.lower() != "detector":
        raise unknown("model", model, ["detector"])
    from rich.console import Console
    from rich.progress import Progress

    from ..training.detector import train_detector

    with writing(out), at_work("The same command resumes."), Progress(console=Console(stderr=True)) as progress:
        weights = train_detector(out, images, steps, sim, progress)
    if as_json:
        print_json({"weights": str(weights)})
    else:
        say(f"Weights: {weights}. Use them in a stack file, as 'detection: {{use: fusion, weights: {weights}}}'.")
