"""Argoverse 2's motion forecasting scenarios: in each folder a Parquet table of tracks, and a map in JSON."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from rich.progress import Progress

from jaywalk.core.arrays import Complexes, Floats
from jaywalk.core.errors import InputError
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.kinds import CATEGORY_SIZE, Category
from jaywalk.prediction.modeseq.design import Design, Span
from jaywalk.prediction.modeseq.lanes import LaneMap, lane_map
from jaywalk.prediction.modeseq.scenes import EGO, Agents, views_of
from jaywalk.training.forecasting.examples import Data, Examples

SPAN = Span(
    ago=(0.0, 0.1, 0.2, 0.4, 0.7, 1.0, 1.5, 2.0, 3.0, 4.9),
    ahead=tuple(round(0.2 * step, 1) for step in range(1, 31)),
    kinematic=False,
)
_RATE, _STEPS, _NOW, _SCORED, _VALIDATION_EVERY = 10, 110, 49, 2, 10
_CATEGORIES = {
    "pedestrian": Category.PEDESTRIAN,
    "cyclist": Category.CYCLIST,
    "motorcyclist": Category.MOTORCYCLIST,
    "vehicle": Category.CAR,
    "bus": Category.HEAVY,
}


def _points(line: list[dict[str, float]]) -> Floats:
    return np.array([(point["x"], point["y"]) for point in line])


def _strip(kind: str, left: Floats, right: Floats, centre: Floats) -> tuple[str, Polyline, float]:
    return kind, Polyline.through(centre), float(np.linalg.norm(left[[0, -1]] - right[[0, -1]], axis=1).mean())


def _lanes(archive: dict[str, Any]) -> LaneMap:
    strips = []
    for lane in archive["lane_segments"].values():
        lines = (_points(lane[name]) for name in ("left_lane_boundary", "right_lane_boundary", "centerline"))
        strips.append(_strip("shoulder" if lane["lane_type"] == "BIKE" else "driving", *lines))
    for zebra in archive["pedestrian_crossings"].values():
        left, right = _points(zebra["edge1"])[[0, -1]], _points(zebra["edge2"])[[0, -1]]
        strips.append(_strip("crossing", left, right, (left + right) / 2))
    return lane_map(strips)


def _examples(table: pl.DataFrame, lanes: LaneMap, design: Design) -> Examples:
    """Return the examples at the benchmark's present time, with the tracks that it scores as targets."""
    now = table.filter(pl.col("timestep") == _NOW).sort("track_id")
    table = table.join(now.select("track_id").with_row_index("row"), on="track_id")

    def by_step(name: str) -> Complexes:
        values = np.full((len(now), _STEPS), np.nan, complex)
        values[table["row"], table["timestep"]] = table[f"{name}_x"].to_numpy() + 1j * table[f"{name}_y"].to_numpy()
        return values

    position, velocity = by_step("position"), by_step("velocity")
    past, future = (
        _NOW + np.rint(np.array(times) * rate).astype(int) for times, rate in ((SPAN.ago, -_RATE), (SPAN.ahead, _RATE))
    )
    category = np.array([_CATEGORIES.get(name, Category.UNKNOWN) for name in now["object_type"]], np.int64)
    agents = Agents(
        scene=np.zeros(len(now), np.int64),
        category=np.where(now["track_id"] == "AV", EGO, category),
        position=position[:, past],
        velocity=velocity[:, past],
        measured=np.isfinite(position[:, past]),
        heading=now["heading"].to_numpy(),
        size=CATEGORY_SIZE[category, :2],
        accel=np.nan_to_num(velocity[:, _NOW] - velocity[:, _NOW - 3]) * _RATE / 3,
        uncertainty=np.full((len(now), 2), 0.1),
        guess=position[:, _NOW, None] + velocity[:, _NOW, None] * SPAN.ahead,
    )
    targets = now["object_category"].to_numpy() >= _SCORED
    return Examples.of(views_of(agents, lanes, design, SPAN), position[:, future], targets)


def scenario_files(folder: Path) -> list[Path]:
    """Return every scenario's Parquet file below a folder, sorted."""
    return sorted(folder.rglob("scenario_*.parquet"))


def read_scenario(path: Path, design: Design) -> Examples:
    """Read one scenario and the map beside it, or raise `InputError`."""
    archive = path.with_name(path.stem.replace("scenario_", "log_map_archive_", 1) + ".json")
    try:
        examples = _examples(pl.read_parquet(path, glob=False), _lanes(json.loads(archive.read_bytes())), design)
    except OSError as error:
        raise InputError(f"cannot read the scenario {path} with its map: {error}.") from None
    except (KeyError, IndexError, TypeError, ValueError, pl.exceptions.PolarsError) as error:
        cause = f"{type(error).__name__}: {error!s:.100}"
        raise InputError(f"{path} and {archive.name} are no Argoverse 2 scenario and map ({cause}).") from None
    return examples.pruned(design.encoder_layers + (design.joint > 1))


def argoverse_data(folder: Path, design: Design, progress: Progress) -> Data:
    """Read a folder of scenarios. Those in `val`, or else every tenth, are for validation.

    Those in `test` have no future, and are skipped.
    """
    files = [path for path in scenario_files(folder) if "test" not in path.relative_to(folder).parts]
    held = {path for path in files if "val" in path.relative_to(folder).parts} or set(files[1::_VALIDATION_EVERY])
    parts: tuple[list[Examples], list[Examples]] = [], []
    for path in progress.track(files, description="Reading"):
        parts[path in held].append(read_scenario(path, design))
    return Data(SPAN, *map(Examples.joined, parts))
