"""Fits a ModeSeq network to examples."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from rich.progress import Progress

from jaywalk.core.arrays import Ints
from jaywalk.core.errors import InputError
from jaywalk.core.models.torch_models import state_bytes
from jaywalk.core.randomness import generator
from jaywalk.experiments.studies.plan import plan_hash
from jaywalk.prediction.modeseq.batches import batch_of
from jaywalk.prediction.modeseq.network import Network
from jaywalk.results.folders import replace_file, to_json
from jaywalk.training.fitting import Schedule, best_device, fit
from jaywalk.training.forecasting.examples import Data, Examples
from jaywalk.training.forecasting.losses import total_loss
from jaywalk.training.forecasting.recipe import Recipe
from jaywalk.training.forecasting.scoring import calibrate, calibration_errors, scores, targets_of

MODEL = "modeseq.pt"
_MOST_VALIDATED = 6000


def validated_rows(examples: Examples, most: int = _MOST_VALIDATED) -> Ints:
    """Return the rows to validate on: all scored rows if they are few, and otherwise a draw by their weights."""
    rows = examples.scored
    if len(rows) <= most:
        return rows
    return np.sort(generator(0, "validation").choice(rows, most, p=examples.weight[rows] / examples.weight[rows].sum()))


def fit_network(data: Data, recipe: Recipe, checkpoint: Path, progress: Progress) -> Network:
    """Train a network, keep the weights that do best on the validation examples, and calibrate it on those."""
    examples, shares, checked = data.train, np.cumsum(data.train.weight), validated_rows(data.validation)
    if not shares[-1] or not len(checked):
        raise InputError(
            f"there is too little data: training and validation each need a track of {data.span.ahead[-1]:g} s more."
        )
    torch.manual_seed(recipe.seed)
    network = Network(recipe.design, data.span).to(device := best_device())

    def loss_of(draws: np.random.Generator, _step: int) -> torch.Tensor:
        groups = examples.groups(np.searchsorted(shares, draws.random(recipe.batch) * shares[-1]), recipe.design.joint)
        scale, mirror = float(np.exp(draws.uniform(*np.log(sorted(recipe.zoom))))), draws.random() < 0.5
        layers = network(batch_of(examples.views, groups, recipe.design, scale, mirror))
        return total_loss(layers, targets_of(examples, groups, device, scale, mirror), recipe) / scale

    def error() -> float:
        found = scores(network, data.validation, checked)
        return found["min_ade"] + found["min_fde"] / 2

    fit(network, loss_of, Schedule(recipe.steps, recipe.rate, recipe.decay, recipe.seed), checkpoint, progress, error)
    calibrate(network, data.validation, checked, recipe)
    return network


def train_network(data: Data, recipe: Recipe, out: Path, work: Path, progress: Progress) -> dict[str, Any]:
    """Write the network and its scores into `out`, and return the scores. The test examples decide nothing."""
    described = recipe.model_dump(mode="json")
    network = fit_network(data, recipe, work / f"checkpoint-{plan_hash(described)}.pt", progress)
    checked = data.validation, validated_rows(data.validation)
    report = {"weights": str(out / MODEL), "recipe": described, "validation": scores(network, *checked)}
    if data.test is not None and len(rows := data.test.scored):
        report["test"] = scores(network, data.test, rows) | calibration_errors(network, data.test, rows, recipe)
    replace_file(out / MODEL, state_bytes(network))
    replace_file(out / "scores.json", to_json(report).encode())
    return report
