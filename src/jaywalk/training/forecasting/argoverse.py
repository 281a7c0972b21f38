"""Examples by the protocol of Argoverse 2's motion forecasting benchmark, with its times and its scored tracks."""

from pathlib import Path

import numpy as np
import polars as pl
from rich.progress import Progress

from jaywalk.core.arrays import Complexes
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, CATEGORY_SIZE, KIND_NAMES
from jaywalk.logs.readers.argoverse import scenario_map, scenario_table
from jaywalk.logs.readers.argoverse_map import read_map
from jaywalk.logs.readers.cleaning import reading
from jaywalk.prediction.modeseq.design import Design, Span
from jaywalk.prediction.modeseq.lanes import LaneMap, lane_map
from jaywalk.prediction.modeseq.scenes import EGO, Agents, views_of
from jaywalk.scenarios.drives.record import DriveMap
from jaywalk.training.forecasting.examples import Data, Examples

SPAN = Span(
    ago=(0.0, 0.1, 0.2, 0.4, 0.7, 1.0, 1.5, 2.0, 3.0, 4.9),
    ahead=tuple(round(0.2 * step, 1) for step in range(1, 31)),
    kinematic=False,
)
_RATE, _STEPS, _NOW, _SCORED, _VALIDATION_EVERY = 10, 110, 49, 2, 10


def _lanes(road: DriveMap) -> LaneMap:
    strips = [
        ("shoulder" if lane.for_bicycles else "driving", Polyline.through(lane.centre), lane.width or 0.0)
        for lane in road.lanes
    ]
    for corners in road.crossings:
        left, right = corners[:2], corners[:1:-1]
        strips.append(("crossing", Polyline.through((left + right) / 2), float(np.hypot(*(left - right).T).mean())))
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
    category = CATEGORY_OF_KIND[[KIND_NAMES.index(kind) for kind in now["kind"]]]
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
    with reading(path, "an Argoverse 2 scenario"):
        examples = _examples(scenario_table(path), _lanes(read_map(scenario_map(path))), design)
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
