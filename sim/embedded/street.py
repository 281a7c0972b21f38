"""Meshes of the ground: carriageway, markings, kerbs and pavements, in the world frame."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.road import KERB_HEIGHT, Crossing, Lane, Road
from jaywalk.sim.embedded.materials import Material
from jaywalk.sim.embedded.mesh import Mesh, join, quad, surface

_PIECE = 36.0
"""Lanes are cut into pieces of this length, m, so that those out of view cost nothing."""
_TILE = 4.0
_PAINT_HEIGHT = 0.004
_DASH, _DASH_PERIOD = 3.0, 9.0


def _sheet(grid: Floats, material: Material) -> Mesh:
    return surface(grid, material, uv=(grid[..., :2] + grid[..., 2:]) / _TILE)


def _strip(
    line: Polyline,
    start: float,
    end: float,
    right: tuple[float, float],
    left: tuple[float, float],
    material: Material,
    drifts: tuple[float, float] = (0.0, 0.0),
) -> Mesh:
    """Return the band along a line between two edges, each given as (offset to the left, height).

    `drifts` is how far each edge moves to the left over the whole line, m. The offsets hold at its middle.
    """
    vertices = line.table[:, 2]
    stations = np.r_[start, vertices[(vertices > start) & (vertices < end)], end]
    edges = [
        np.column_stack([line.poses(stations, d + drift * (stations / line.length - 0.5))[:, :2], 0 * stations + z])
        for (d, z), drift in zip((right, left), drifts, strict=True)
    ]
    return _sheet(np.array(edges), material)


def _paint(line: Polyline, start: float, end: float, d: float, width: float, drift: float = 0.0) -> Mesh:
    right, left = (d - width / 2, _PAINT_HEIGHT), (d + width / 2, _PAINT_HEIGHT)
    return _strip(line, start, end, right, left, Material.MARKING, (drift, drift))


def _lane_piece(lane: Lane, start: float, end: float, keeps_left: bool) -> Iterator[Mesh]:
    line, half = lane.centre, lane.width / 2
    if lane.kind == "pavement" and lane.in_junction:
        # A paved area lies just below the kerbs that it overlaps.
        top = KERB_HEIGHT - _PAINT_HEIGHT
        yield _strip(line, start, end, (-half, top), (half, top), Material.PAVING)
        return
    if lane.kind == "pavement":
        top = KERB_HEIGHT
        yield _strip(line, start, end, (-half, top), (half - 0.18, top), Material.PAVING)
        yield _strip(line, start, end, (half - 0.18, top), (half, top), Material.KERB)
        yield _strip(line, start, end, (half, top), (half + 0.02, -0.02), Material.KERB)
        yield _strip(line, start, end, (-half - 0.02, -0.04), (-half, top), Material.KERB)
        return
    # Lanes overlap a little, so that no grass shows between two curves drawn with different vertices.
    margin = 1.0 if lane.in_junction else 0.05
    spread = lane.widening / 2
    yield _strip(line, start, end, (-half - margin, 0), (half + margin, 0), Material.ASPHALT, (-spread, spread))
    # The line on the kerb's side lies within the lane.
    left, right = (half - 0.15, -half) if keeps_left else (half, 0.15 - half)
    for marking, d, drift in ((lane.left_marking, left, spread), (lane.right_marking, right, -spread)):
        if marking == "solid":
            yield _paint(line, start, end, d, 0.12, drift)
        elif marking == "dashed":
            # Dashes are centred on the lane, so that those of the opposite lane fall on the same spots.
            first = (line.length - _DASH) / 2 % _DASH_PERIOD
            for dash in np.arange(start + first, min(end, line.length - _DASH), _DASH_PERIOD):
                yield _paint(line, dash, dash + _DASH, d, 0.12, drift)


def _zebra(crossing: Crossing) -> Mesh:
    along = np.array([math.cos(crossing.heading), math.sin(crossing.heading)]) * crossing.length / 2
    line = Polyline.through([(crossing.x, crossing.y) - along, (crossing.x, crossing.y) + along])
    return join([_paint(line, s, s + 0.5, 0, crossing.width) for s in np.arange(0.25, max(crossing.length - 0.5, 1))])


def _seen_from(road: Road, x: float, y: float) -> Road:
    lanes = (replace(lane, centre=Polyline(lane.centre.table - (x, y, 0, 0))) for lane in road.lanes)
    crossings = (replace(crossing, x=crossing.x - x, y=crossing.y - y) for crossing in road.crossings)
    return replace(road, lanes=tuple(lanes), crossings=tuple(crossings))


def steel_plate(route: Polyline, start: float) -> Mesh:
    """Return a trench plate of 12 by 8 feet and an inch thick, which lies along a route from an arc length on."""
    length, half, top = 3.658, 1.219, 0.0254
    side = ((-half, 0.0), (-half, top), (half, top), (half, 0.0))
    faces = [_strip(route, start, start + length, *edges, Material.STEEL) for edges in pairwise(side)]
    for s, d in ((start, half), (start + length, -half)):
        first, second = (np.append(route.pose(s, each)[:2], 0.0) for each in (d, -d))
        faces.append(quad(first, second - first, (0, 0, top), Material.STEEL))
    return join(faces)


@lru_cache(maxsize=8)
def street_meshes(road: Road, origin: tuple[float, ...] = (0.0, 0.0)) -> tuple[Mesh, ...]:
    """Return the ground as separate pieces: zebra crossings, lanes, stop lines, and last the surrounding grass.

    Their vertices count from the world position `origin`, m.
    """
    road = _seen_from(road, *origin)
    meshes = [_zebra(crossing) for crossing in road.crossings]
    for lane in road.lanes:
        for start in np.arange(0, lane.centre.length - 1e-3, _PIECE):
            end = min(start + _PIECE, lane.centre.length)
            meshes.append(join(list(_lane_piece(lane, start, end, road.left_hand_traffic))))
    for signal in road.signals:
        lane = road.lanes[signal.lane]
        meshes.append(_paint(lane.centre, lane.centre.length - 0.4, lane.centre.length, 0, lane.width))
    points = np.concatenate([lane.centre.points for lane in road.lanes])
    (west, south), (east, north) = points.min(axis=0) - 2000, points.max(axis=0) + 2000
    land = np.array([[(x, y, -0.03) for x in (west, east)] for y in (south, north)])
    return (*meshes, _sheet(land, Material.GRASS))
