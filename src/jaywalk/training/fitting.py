"""The loop that trains the small networks."""

import math
from collections.abc import Callable
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from rich.progress import Progress

from jaywalk.core.arrays import Array
from jaywalk.core.errors import InputError
from jaywalk.core.randomness import generator, stream
from jaywalk.results.folders import replace_file

_WARM_UP, _CHECKPOINT_EVERY = 200, 500
_VALIDATED_TENTHS = (5, 7, 9, 10)


def rendered(
    file: Path, streets: int, render: Callable[[int], list[tuple[Array, ...]]], progress: Progress
) -> list[Array]:
    """The columns of every street's rows, joined. They are rendered once, and kept in the file."""
    if not file.exists():
        parts = [part for street in progress.track(range(streets), description="Rendering") for part in render(street)]
        if not parts:
            raise InputError("no training street fits this town. Load another, or add ?road=own to the address.")
        partial = file.with_suffix(".partial.npz")
        np.savez(partial, *map(np.concatenate, zip(*parts, strict=True)))
        partial.replace(file)
    with np.load(file) as stored:
        return list(stored.values())


def saved_bytes(content: Any) -> bytes:
    """Left to write a file itself, torch hides a full disk in an error of its own."""
    torch.save(content, file := BytesIO())
    return file.getvalue()


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def learning_rate(peak: float, step: int, steps: int) -> float:
    return peak * min(step / _WARM_UP, 0.01 + 0.99 * math.cos(math.pi / 2 * step / steps) ** 2)


class Schedule(NamedTuple):
    steps: int
    peak_rate: float
    decay: float = 0.03
    seed: int = 0


def fit(
    model: torch.nn.Module,
    loss_of: Callable[[np.random.Generator], torch.Tensor],
    schedule: Schedule,
    checkpoint: Path,
    progress: Progress,
    error: Callable[[], float] | None = None,
) -> None:
    """`loss_of` draws a batch from a generator that the step alone fixes, so a resumed run ends as a whole one does.

    With a validation `error`, the model ends with the weights for which that was least.
    """
    optimiser = torch.optim.AdamW(model.parameters(), schedule.peak_rate, weight_decay=schedule.decay, fused=True)
    saved: dict[str, Any] = {"step": 0, "least_error": math.inf, "best": None}
    if checkpoint.exists():
        saved = torch.load(checkpoint, best_device(), weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
    steps, validated = schedule.steps, {schedule.steps * tenths // 10 for tenths in _VALIDATED_TENTHS}
    model.train()
    task = progress.add_task("Training", total=steps, completed=saved["step"])
    for step in range(saved["step"] + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = learning_rate(schedule.peak_rate, step, steps)
        torch.manual_seed(stream(step, f"dropout {schedule.seed}"))
        loss = loss_of(generator(step + schedule.seed * steps, "batch"))
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
        optimiser.step()
        progress.update(task, advance=1, description=f"Training, loss {loss.item():5.2f}")
        if error and step in validated:
            model.eval()
            if (now := error()) < saved["least_error"]:
                saved |= {"least_error": now, "best": deepcopy(model.state_dict())}
            model.train()
        if step % _CHECKPOINT_EVERY == 0 or step == steps:
            saved |= {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "step": step}
            replace_file(checkpoint, saved_bytes(saved))
    if saved["best"]:
        model.load_state_dict(saved["best"])
    model.eval()
