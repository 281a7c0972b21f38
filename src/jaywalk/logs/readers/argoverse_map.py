"""Reads the vector map of an Argoverse 2 log or scenario."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.world.road import Marking
from jaywalk.logs.readers.cleaning import reading
from jaywalk.scenarios.drives.record import DriveMap, MapLane

_SPACING, _MOST_POINTS = 1.0, 1000


def _points(line: list[dict[str, float]]) -> Floats:
    points = np.array([(point["x"], point["y"]) for point in line], float)
    if len(points) < 2 or not np.isfinite(points).all():
        raise ValueError("a line has fewer than two points, or one that is no number")
    return points


def _marking(name: str) -> Marking:
    return "solid" if "SOLID" in name else "dashed" if "DASH" in name else "none"


def _lane(segment: dict[str, Any], index_of: dict[int, int]) -> MapLane:
    sides = [_points(segment[f"{side}_lane_boundary"]) @ (1, 1j) for side in ("left", "right")]
    arcs = [np.r_[0, np.cumsum(np.abs(np.diff(side)))] for side in sides]
    shares = np.linspace(0, 1, min(int(arcs[0][-1] / _SPACING) + 3, _MOST_POINTS))
    left, right = (np.interp(shares * arc[-1], arc, side) for arc, side in zip(arcs, sides, strict=True))
    middle = (left + right) / 2
    # The ends of a lane may be cut at a slant, so its width is measured square to its direction.
    across = ((left - right) * np.exp(-1j * np.angle(np.gradient(middle)))).imag
    return MapLane(
        _points(segment["centerline"]) if "centerline" in segment else np.column_stack([middle.real, middle.imag]),
        float(np.median(np.abs(across))),
        tuple(index_of[each] for each in segment["successors"] if each in index_of),
        bool(segment["is_intersection"]),
        _marking(segment["left_lane_mark_type"]),
        _marking(segment["right_lane_mark_type"]),
        for_bicycles=segment["lane_type"] == "BIKE",
    )


def _crossing(zebra: dict[str, Any]) -> Floats:
    """Return (4, 2) corners. People walk from the first to the second."""
    one, other = _points(zebra["edge1"])[[0, -1]], _points(zebra["edge2"])[[0, -1]]
    return np.vstack([one, other[::-1] if (one[-1] - one[0]) @ (other[-1] - other[0]) > 0 else other])


def read_map(path: Path) -> DriveMap:
    """Read a `log_map_archive` file, or raise `InputError`."""
    with reading(path, "an Argoverse 2 map"):
        archive = json.loads(path.read_bytes())
        segments = list(archive["lane_segments"].values())
        index_of = {segment["id"]: index for index, segment in enumerate(segments)}
        return DriveMap(
            tuple(_lane(segment, index_of) for segment in segments),
            tuple(map(_crossing, archive.get("pedestrian_crossings", {}).values())),
            tuple(_points(area["area_boundary"]) for area in archive["drivable_areas"].values()),
        )
