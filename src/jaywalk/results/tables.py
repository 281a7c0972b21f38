"""Turns a recording into the polars tables that a run folder stores. docs/results.md lists the columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from jaywalk.core.arrays import Array, Ints
from jaywalk.core.records import Ego
from jaywalk.core.world.kinds import CATEGORY_NAMES, KIND_NAMES
from jaywalk.loop.recorded.sources import RECORDED, SOURCE_NAMES
from jaywalk.loop.recording import Recording
from jaywalk.metrics.errors import ErrorAnalysis
from jaywalk.metrics.safety import times_to_collision
from jaywalk.sim.simulator import NO_ACTOR


def _columns(names: str, columns: Array) -> dict[str, Array]:
    return dict(zip(names.split(), columns.T, strict=True))


def _actors(actor_ids: Ints) -> pl.Series:
    """Return a column of actor ids, which is null for a false positive."""
    return pl.Series(actor_ids).replace(NO_ACTOR, None)


def _flags(rows: Ints, count: int) -> Array:
    return np.bincount(rows, minlength=count) > 0


def _labels(codes: Ints, names: Sequence[str | None]) -> pl.Series:
    return pl.Series(names, dtype=pl.String).gather(codes)


def breakdown_table(analysis: ErrorAnalysis) -> pl.DataFrame:
    """Return the error metrics, with a row for the whole episode and one for each group of the breakdown."""
    groups = [("all", "all", analysis.overall), *analysis.breakdown()]
    return pl.DataFrame(
        [{"by": by, "group": name, **errors.flat()} for by, name, errors in groups], infer_schema_length=None
    )


def _body_headings(recording: Recording) -> Array:
    """Return (S,) where the ego's front points, rad. In reverse gear it travels the other way."""
    heading = recording.ego[:, 2]
    return heading - np.copysign(np.pi, heading[0]) if recording.setup.reverse else heading


def tables_of(recording: Recording, analysis: ErrorAnalysis) -> dict[str, pl.DataFrame]:
    """Return every table of a run folder by name. The recording must hold the stack's output."""
    perception = recording.perception
    assert perception is not None
    steps, actors = recording.gaps.shape
    step, actor = np.divmod(np.arange(steps * actors), max(actors, 1))
    detections, tracks, forecasts = perception.detections, perception.tracks, perception.forecasts
    modes, times = forecasts.paths.shape[1:3]
    ttc = times_to_collision(recording)
    false_detections, false_tracks = analysis.scored.false_detections, analysis.scored.false_tracks
    columns: dict[str, dict[str, Any]] = {
        "ego": {
            "step": np.arange(steps),
            "time": recording.times,
            **_columns(" ".join(Ego._fields), recording.ego),
            "heading": _body_headings(recording),
            **_columns("command applied_accel applied_steer", np.vstack([recording.controls, np.full(3, np.nan)])),
            "ttc": np.where(np.isfinite(ttc), ttc, np.nan),
        },
        "actors": {
            "step": step,
            "actor": actor,
            "name": _labels(actor, [placed.name for placed in recording.instance.actors]),
            "kind": _labels(recording.kinds[actor], KIND_NAMES),
            **_columns("x y heading length width", recording.boxes.reshape(-1, 5)),
            **_columns("vx vy", recording.velocity.reshape(-1, 2)),
            "gap": recording.gaps.ravel(),
            "visible": recording.visible.ravel(),
            "detectable": recording.detectable.ravel(),
            "visible_share": recording.share.ravel(),
        },
        "detections": {
            "step": detections.step,
            "actor": _actors(detections.actor),
            "category": _labels(detections.category, CATEGORY_NAMES),
            "score": detections.score,
            "camera": detections.camera,
            "duplicate": _flags(false_detections.row[false_detections.duplicate], len(detections)),
            **_columns(
                "left top right bottom",
                np.where(detections.image_box[:, 3:] > detections.image_box[:, 1:2], detections.image_box, np.nan),
            ),
            **_columns("x y", np.where(detections.placed[:, None], detections.position, np.nan)),
        },
        "tracks": {
            "step": perception.track_step,
            "track": tracks.id,
            "actor": _actors(perception.track_actor),
            "category": _labels(tracks.category, CATEGORY_NAMES),
            **_columns("x y vx vy", np.hstack([tracks.position, tracks.velocity])),
            **_columns("length width height", tracks.size),
            "heading": tracks.heading,
            "duplicate": _flags(false_tracks.row[false_tracks.duplicate], len(tracks)),
            "false_in_path": _flags(false_tracks.row[false_tracks.in_path], len(tracks)),
        },
        "forecasts": {
            "step": np.repeat(perception.track_step, modes),
            "track": np.repeat(tracks.id, modes),
            "mode": np.tile(np.arange(modes), len(tracks)),
            "weight": forecasts.weights.ravel(),
            "x": forecasts.paths[..., 0].reshape(-1, times),
            "y": forecasts.paths[..., 1].reshape(-1, times),
            "spread": forecasts.spread.reshape(-1, times),
        },
    }
    if sources := recording.sources:
        columns["ego"]["false_positives"] = _labels(RECORDED + sources.false_positives_modelled, SOURCE_NAMES)
        columns["actors"]["errors"] = _labels(sources.actors.ravel(), SOURCE_NAMES)
    events = [(round(e.step * recording.dt, 9), e.kind, e.actor, e.track) for e in analysis.identity_events]
    schema = {"time": pl.Float64, "event": pl.String, "actor": pl.Int64, "track": pl.Int64}
    return {name: pl.DataFrame(table, nan_to_null=True) for name, table in columns.items()} | {
        "identity_events": pl.DataFrame(events, schema, orient="row"),
        "errors": breakdown_table(analysis),
    }
