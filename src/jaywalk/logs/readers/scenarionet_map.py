"""Turns the map features of a ScenarioNet scenario into a `DriveMap`."""

from typing import Any

import numpy as np
import shapely
from scipy.spatial import KDTree

from jaywalk.core.arrays import Floats
from jaywalk.core.world.road import Marking
from jaywalk.logs.readers.safe_pickle import numbers
from jaywalk.scenarios.drives.record import DriveMap, MapLane

_USUAL_WIDTH, _WIDTHS = 3.5, (1.0, 6.0)
_JOINT, _LINE_REACH = 0.5, 0.7
"""How near a lane must start to the end of another to follow it, and a painted line to a lane's edge to mark it, m."""


def _points(feature: dict[str, Any], key: str, least: int) -> Floats | None:
    if (value := feature.get(key)) is None or len(points := numbers(value)) < least:
        return None
    return points[:, :2] if np.isfinite(points[:, :2]).all() else None


def _width(feature: dict[str, Any], centre: Floats) -> float | None:
    """Return a lane's width from its outline or, for Waymo, from the distances to its two edges."""
    if (outline := _points(feature, "polygon", 3)) is not None:
        width = shapely.Polygon(outline).area / shapely.LineString(centre).length
    elif (sides := _points(feature, "width", 1)) is not None and sides.any():
        width = np.median(sides.sum(axis=1)[sides.any(axis=1)])
    else:
        return None
    return float(np.clip(width, *_WIDTHS))


def _successors(lanes: dict[str, dict[str, Any]], centres: list[Floats]) -> list[tuple[int, ...]]:
    """Return the lanes that follow each lane. Older converters give no links, and then the lanes' ends decide."""
    if any("exit_lanes" in lane for lane in lanes.values()):
        index_of = {name: index for index, name in enumerate(lanes)}
        exits = (
            [str(each) for each in lane.get("exit_lanes") or () if isinstance(each, str | int)]
            for lane in lanes.values()
        )
        return [tuple(index_of[name] for name in names if name in index_of) for names in exits]
    starts = KDTree([centre[0] for centre in centres]).query_ball_point([each[-1] for each in centres], _JOINT)
    return [
        tuple(other for other in sorted(near) if (centres[other][1] - centres[other][0]) @ (own[-1] - own[-2]) >= 0)
        for own, near in zip(centres, starts, strict=True)
    ]


def _markings(features: list[dict[str, Any]], centres: list[Floats], widths: Floats) -> list[list[Marking]]:
    """Return the left and the right marking of each lane, from the painted line that is nearest to its edge."""
    painted = [(each["type"], _points(each, "polyline", 2)) for each in features]
    kinds: list[Marking] = ["dashed" if "BROKEN" in kind else "solid" for kind, line in painted if line is not None]
    tree = shapely.STRtree([shapely.LineString(line) for _, line in painted if line is not None])
    lines = np.array([shapely.LineString(centre) for centre in centres])
    before, after = (
        shapely.get_coordinates(shapely.line_interpolate_point(lines, share, normalized=True)) @ (1, 1j)
        for share in (0.49, 0.51)
    )
    edges = ((before + after) / 2 + np.outer((0.5j, -0.5j), widths * np.exp(1j * np.angle(after - before)))).T.ravel()
    markings: list[list[Marking]] = [["none", "none"] for _ in centres]
    for edge, line in tree.query_nearest(shapely.points(edges.real, edges.imag), _LINE_REACH, all_matches=False).T:
        markings[edge // 2][edge % 2] = kinds[line]
    return markings


def _junction_lanes(centres: list[Floats], successors: list[tuple[int, ...]]) -> set[int]:
    """Return the lanes that cross another one. No converter says which lanes lie in a junction."""
    lines = np.array([shapely.LineString(centre) for centre in centres])
    pairs = shapely.STRtree(lines).query(lines, "crosses").T.tolist()
    return {one for one, other in pairs if other not in successors[one] and one not in successors[other]}


def _enclosed(rings: list[Floats]) -> tuple[Floats, ...]:
    """Return the area that outlines enclose, in pieces that have no holes. An outline within another is a hole."""
    area = shapely.make_valid(shapely.build_area(shapely.MultiLineString(rings)))
    if area.is_empty:
        return ()
    holes = [shapely.Polygon(hole) for part in shapely.get_parts(area) for hole in getattr(part, "interiors", ())]
    left, bottom, right, top = area.bounds
    cuts = np.unique([left, right, *(hole.representative_point().x for hole in holes)])
    pieces = shapely.get_parts(shapely.intersection(area, shapely.box(cuts[:-1], bottom, cuts[1:], top)))
    return tuple(shapely.get_coordinates(piece.exterior) for piece in pieces if piece.area)


def map_of(features: dict[Any, dict[str, Any]]) -> DriveMap | None:
    """Return the lanes and areas among the features, or None if there are none."""
    typed = {
        str(name): each
        for name, each in features.items()
        if isinstance(name, str | int) and isinstance(each.get("type"), str)
    }

    def areas(*types: str) -> tuple[Floats, ...]:
        outlines = (_points(each, "polygon", 3) for each in typed.values() if each["type"].startswith(types))
        return tuple(outline for outline in outlines if outline is not None)

    lines = {name: _points(each, "polyline", 2) for name, each in typed.items() if each["type"].startswith("LANE")}
    usable = {name: line for name, line in lines.items() if line is not None and np.ptp(line, axis=0).any()}
    features, centres, lanes = {name: typed[name] for name in usable}, list(usable.values()), []
    if centres:
        widths = [_width(*each) for each in zip(features.values(), centres, strict=True)]
        successors = _successors(features, centres)
        crossing = _junction_lanes(centres, successors)
        painted = [each for name, each in typed.items() if "ROAD_LINE" in each["type"] and "boundary" not in name]
        markings = _markings(painted, centres, np.array([width or _USUAL_WIDTH for width in widths]))
        lanes = [
            MapLane(centres[n], widths[n], successors[n], n in crossing, left, right, "BIKE" in each["type"])
            for n, (each, (left, right)) in enumerate(zip(features.values(), markings, strict=True))
        ]
    # nuScenes and nuPlan give the outline of the road as closed lines with these names.
    rings = [_points(each, "polyline", 4) for name, each in typed.items() if name.startswith("boundary_")]
    road = _enclosed([ring for ring in rings if ring is not None and (ring[0] == ring[-1]).all()])
    found = DriveMap(tuple(lanes), areas("CROSSWALK"), road, areas("BOUNDARY_SIDEWALK", "ROAD_EDGE_SIDEWALK"))
    return found if any(found) else None
