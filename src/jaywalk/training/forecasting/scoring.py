"""Scores a network on examples, and calibrates its confidences."""

from collections.abc import Iterator

import numpy as np
import torch

from jaywalk.core.arrays import Floats, Ints
from jaywalk.metrics.forecasts import Outcomes, forecast_scores
from jaywalk.prediction.modeseq.batches import NO_AGENT, batch_of, planar
from jaywalk.prediction.modeseq.network import Futures, Network, calibrated
from jaywalk.training.forecasting.examples import Examples
from jaywalk.training.forecasting.losses import Targets, assign
from jaywalk.training.forecasting.recipe import Recipe

_CHUNK, _BINS = 256, 10


def _chunks(groups: Ints) -> Iterator[Ints]:
    return (groups[start : start + _CHUNK] for start in range(0, len(groups), _CHUNK))


def targets_of(
    examples: Examples, groups: Ints, device: torch.device, scale: float = 1.0, mirror: bool = False
) -> Targets:
    """Return the ground truth of (B, G) groups, scaled and mirrored as their batch is."""
    future = examples.future[groups] * np.float32(scale)
    known = np.isfinite(future) & (groups != NO_AGENT)[..., None]
    points, speed = (
        planar(np.where(known, future.conj() if mirror else future, 0)),
        abs(examples.views.vectors[groups, 0]),
    )
    return Targets(*(torch.as_tensor(each, device=device) for each in (points, known, speed)))


def _futures(network: Network, examples: Examples, groups: Ints, modes: int | None = None) -> Futures:
    parts = [network.futures(examples.views, chunk, modes) for chunk in _chunks(groups)]
    return Futures(*map(np.concatenate, zip(*parts, strict=True)))


def scores(network: Network, examples: Examples, rows: Ints, modes: int | None = None) -> dict[str, float]:
    """Return the forecast metrics of some rows, beside constant velocity's. A joint network gets joint metrics."""
    groups = examples.groups(rows, network.design.joint)
    futures, velocity = _futures(network, examples, groups, modes), examples.views.vectors[groups, 0]
    future = np.where((groups != NO_AGENT)[..., None], examples.future[groups], np.nan)
    outcomes = Outcomes(futures.paths, futures.confidence, future, 0 * velocity, velocity, network.span.ahead[-1])
    straight = np.nanmean(abs(velocity[..., None] * network.span.ahead - future), axis=1)
    beside = {"constant_velocity_ade": float(straight.mean()), "constant_velocity_fde": float(straight[:, -1].mean())}
    return {"windows": len(rows), **forecast_scores(outcomes), **beside}


@torch.no_grad()
def _logits_and_choices(network: Network, examples: Examples, rows: Ints, recipe: Recipe) -> tuple[torch.Tensor, ...]:
    parts = []
    for groups in _chunks(examples.groups(rows, network.design.joint)):
        modes = network(batch_of(examples.views, groups, network.design))[-1]
        parts.append((modes.logits, assign(modes.paths, targets_of(examples, groups, modes.paths.device), recipe)[0]))
    return tuple(map(torch.cat, zip(*parts, strict=True)))


def calibrate(network: Network, examples: Examples, rows: Ints, recipe: Recipe) -> None:
    """Fit the calibration, so that a mode's weight is the probability that the true future is assigned to it."""
    logits, chosen = _logits_and_choices(network, examples, rows, recipe)
    logs = torch.zeros_like(network.calibration, requires_grad=True)
    optimiser = torch.optim.LBFGS([logs], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = torch.nn.functional.cross_entropy(calibrated(logits, logs.exp()), chosen) + 1e-5 * logs.square().sum()
        value.backward()  # type: ignore[no-untyped-call]
        return value

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    network.calibration.copy_(logs.detach().exp())


def calibration_error(weights: Floats, chosen: Ints) -> float:
    """Return the expected calibration error of (B, K) weights against the chosen modes, over ten bins."""
    bins, happened = np.minimum(weights * _BINS, _BINS - 1).astype(int), np.arange(weights.shape[1]) == chosen[:, None]
    return float(np.abs(np.bincount(bins.ravel(), (weights - happened).ravel())).sum() / weights.size)


def calibration_errors(network: Network, examples: Examples, rows: Ints, recipe: Recipe) -> dict[str, float]:
    """Return the expected calibration error with and without the network's calibration."""
    logits, chosen = (each.cpu() for each in _logits_and_choices(network, examples, rows, recipe))
    weights = {"calibration_error": network.calibration.cpu(), "uncalibrated_error": torch.tensor([1.0, 0.0])}
    return {
        name: calibration_error(calibrated(logits, calibration).softmax(dim=1).numpy(), chosen.numpy())
        for name, calibration in weights.items()
    }
