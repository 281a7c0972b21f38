"""Compares a rerun with the episode that it should repeat, and says where and why they differ."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.loop.episodes import EpisodeResult
from jaywalk.loop.recording import Recording
from jaywalk.results.changes import changed_code, changed_settings, changed_versions, changed_weights
from jaywalk.results.runs import Run
from jaywalk.stack.system import files_that_ran

_ROUNDING = 1e-6
"""How far another version or CPU may move a position, m, or a command, m/s², in what is still the same episode."""
_OTHER_CAUSES = (
    "No version, weights or setting is known to have changed. The code of a stage or agent may have, or it draws "
    "random numbers that `setup.seed` does not fix, or the run is from another CPU."
)


class _Trace(NamedTuple):
    """The part of an episode that two runs are compared by."""

    ego: Floats
    """(S, 2) the ego's position at each step, world frame, m."""
    actors: Floats
    """(S, 2 A) every actor's position at each step, world frame, m."""
    commands: Floats
    """(S - 1, 1) the commanded acceleration, m/s²."""

    @classmethod
    def of(cls, recording: Recording) -> Self:
        actors = recording.boxes[..., :2].reshape(len(recording.ego), -1)
        return cls(recording.ego[:, :2], actors, recording.controls[:, :1])

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        import polars as pl

        try:
            ego, actors = (pl.read_parquet(folder / f"{name}.parquet", glob=False) for name in ("ego", "actors"))
            positions = actors.select("x", "y").to_numpy().reshape(len(ego), -1)
            return cls(ego.select("x", "y").to_numpy(), positions, ego.select("command").to_numpy()[:-1])
        except (OSError, ValueError, pl.exceptions.PolarsError):
            return None


def _first_difference(stored: _Trace, rerun: _Trace, tolerance: float) -> tuple[int, str] | None:
    """Return the first step at which two episodes differ, and what differs there."""
    if stored.actors.shape[1] != rerun.actors.shape[1]:
        return 0, "the number of actors"
    found = []
    names = ("the ego's position", "an actor's position", "the agent's command")
    for name, before, after in zip(names, stored, rerun, strict=True):
        steps = min(len(before), len(after))
        same = np.isclose(before[:steps], after[:steps], rtol=0, atol=tolerance, equal_nan=True).all(axis=1)
        if not same.all():
            found.append((int(same.argmin()), name))
    if len(stored.ego) != len(rerun.ego):
        found.append((min(len(stored.ego), len(rerun.ego)) - 1, "whether the episode ends"))
    return min(found, key=lambda each: each[0], default=None)


def known_changes(manifest: Mapping[str, Any], rerun: EpisodeResult) -> list[str]:
    """Return a clause for each version, weight, file and setting that differs from a manifest's."""
    clauses = changed_versions(manifest) + changed_weights(manifest.get("models"), rerun.provenance)
    clauses += changed_code(manifest.get("files"), files_that_ran(rerun.spec.stack, rerun.spec.agent))
    if config := manifest.get("config"):
        keys = changed_settings(config["stack"] | {"agent": config["agent"]}, rerun.spec.stack, rerun.spec.agent)
        clauses += [f"the setting '{key}' differs" for key in keys]
    return clauses


def why_not_repeated(original: Run | Path, manifest: Mapping[str, Any], rerun: EpisodeResult) -> str | None:
    """Return sentences that say where a rerun leaves the original and what has changed, or None if it repeats.

    Args:
        original: A run in memory, which must repeat exactly, or a run folder, which may differ by rounding.
        manifest: The folder's manifest. For a run in memory, its `digest` and `models` are enough.
        rerun: The episode, run again.
    """
    recording = rerun.recording
    if recording.digest == manifest.get("digest"):
        return None
    in_memory = isinstance(original, Run)
    stored = _Trace.of(original.episode.recording) if isinstance(original, Run) else _Trace.read(original)
    if stored is None:
        where = "Its digest differs, and the stored ego.parquet and actors.parquet cannot be read to find the step."
    elif difference := _first_difference(stored, _Trace.of(recording), 0.0 if in_memory else _ROUNDING):
        step, what = difference
        where = f"It first differs at step {step} ({recording.times[step]:.2f} s), in {what}."
    elif in_memory:
        where = "Its digest differs, although the positions and the commanded accelerations are the same."
    else:
        return None
    changes = known_changes(manifest, rerun)
    return f"{where} Since the run was made, {'; '.join(changes)}." if changes else f"{where} {_OTHER_CAUSES}"
