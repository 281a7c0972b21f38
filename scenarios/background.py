"""Scatters parked cars, traffic and walkers around the ego's route. Each group has its own random stream."""

import math
from collections.abc import Iterator

import numpy as np

from ..core.arrays import Floats
from ..core.kinds import Kind
from ..core.polyline import Polyline
from ..core.randomness import generator
from ..core.road import Road, Route
from .roles import Role, draw_size
from .routes import lanes_from, line_along
from .schema import Background

_MARGIN = 35.0
"""Actors start within this distance of the part of the route that the ego drives, m."""
_SPACING = 0.5
_PARKING_SPACE = 6.2
_WIDEST_ROAD = 40.0
_TRAFFIC = (Kind.CAR,) * 6 + (Kind.VAN, Kind.VAN, Kind.BUS, Kind.MOTORCYCLIST)


class _Ground:
    """Knows which places are near the route, and which are taken."""

    def __init__(self, road: Road, route: Route, roles: list[Role]) -> None:
        self.road = road
        self._driven = route.line.poses(np.linspace(route.start, route.goal + 20, 24))[:, :2]
        self._taken = [np.r_[route.line.pose(route.start)[:2], 4.0]]
        for role in roles:
            for s in np.arange(role.start, min(role.end, role.start + 14 if role.moves else role.start) + 0.1, 1.0):
                self._taken.append(np.r_[role.path.pose(s)[:2], role.size[0] / 2 + 0.3])

    def spots(self, lanes: list[int]) -> Floats:
        """(N, 2) lane and arc length of evenly spaced places near the route."""
        spots = [np.empty((0, 2))]
        for lane in lanes:
            line = self.road.lanes[lane].centre
            s = np.arange(3.0, line.length - 3, _SPACING)
            distance = np.linalg.norm(line.poses(s)[:, None, :2] - self._driven, axis=2).min(axis=1)
            spots.append(np.column_stack([np.full(len(s), lane), s])[distance < _MARGIN])
        return np.concatenate(spots)

    def claim(self, place: tuple[float, float, float], half_length: float, half_width: float) -> bool:
        """Take the box round a pose, if it is free."""
        x, y, heading = place
        dx, dy, radius = (np.array(self._taken) - (x, y, 0)).T
        along, across = dx * math.cos(heading) + dy * math.sin(heading), dy * math.cos(heading) - dx * math.sin(heading)
        if np.any((np.abs(along) < half_length + radius) & (np.abs(across) < half_width + np.minimum(radius, 0.8))):
            return False
        self._taken.append(np.array([x, y, half_length]))
        return True

    def lanes(self, kind: str) -> list[int]:
        return [index for index, lane in enumerate(self.road.lanes) if lane.kind == kind and not lane.in_junction]


def scatter(
    background: Background, road: Road, route: Route, route_lanes: tuple[int, ...], scripted: list[Role], seed: int
) -> list[Role]:
    if background == Background():
        return []
    ground = _Ground(road, route, scripted)
    driving = [lane for lane in ground.lanes("driving") if background.in_ego_lane or lane not in route_lanes]
    groups = (
        (background.crossers, _crossers(background, ground, generator(seed, "crossers"))),
        (math.inf if background.parked else 0, _parked(background, ground, generator(seed, "parked"))),
        (background.traffic, _traffic(background, ground, driving, _TRAFFIC, generator(seed, "traffic"))),
        (background.cyclists, _traffic(background, ground, driving, (Kind.CYCLIST,), generator(seed, "cyclists"))),
        (background.walkers, _walkers(ground, generator(seed, "walkers"))),
    )
    roles: list[Role] = []
    for count, candidates in groups:
        wanted = len(roles) + count
        while len(roles) < wanted and (role := next(candidates, None)):
            roles.append(role)
    return roles


def _person(rng: np.random.Generator) -> tuple[Kind, Floats, float]:
    kind = Kind.CHILD if rng.random() < 0.15 else Kind.ADULT
    return kind, draw_size(kind, rng), float(np.clip(rng.normal(1.3, 0.2), 0.7, 1.9))


def _walkers(ground: _Ground, rng: np.random.Generator) -> Iterator[Role]:
    for index, s in rng.permutation(ground.spots(ground.lanes("pavement"))):
        lane = ground.road.lanes[int(index)]
        room = max(lane.width / 2 - 0.85, 0.1)
        path = lane.centre.offset(rng.uniform(-room, room))
        x, y, heading = path.pose(s * path.length / lane.centre.length)
        if ground.claim((x, y, heading), 0.4, 0.3):
            path = path.reversed() if rng.random() < 0.5 else path
            kind, size, speed = _person(rng)
            speed *= rng.random() > 0.12
            leeway = min(lane.width / 2 - room - 0.25, 0.6)
            start = path.project(x, y)[0]
            yield Role(
                "walker", kind, size, path, start, path.length, speed, "walker", leeway=leeway, keeps_to_lane=True
            )


def _crossers(background: Background, ground: _Ground, rng: np.random.Generator) -> Iterator[Role]:
    road, pavements = ground.road, ground.lanes("pavement")
    for index, s in rng.permutation(ground.spots(pavements)):
        near = road.lanes[int(index)].centre
        x, y, _ = near.pose(s)
        zebra = min(road.crossings, key=lambda c: math.hypot(c.x - x, c.y - y), default=None)
        if zebra and math.hypot(zebra.x - x, zebra.y - y) < 25:
            s = near.project(zebra.x, zebra.y)[0] + rng.uniform(-1, 1)
        others = [i for i in pavements if i != index and road.lanes[i].centre.nearest(x, y)[1] < _WIDEST_ROAD]
        # The pavement opposite is the first that a line across the road meets.
        across = (near.pose(s, d)[:2] for d in np.arange(road.lanes[int(index)].width / 2 + 4, _WIDEST_ROAD))
        met = (road.lanes[i] for x, y in across for i in others if road.lanes[i].centre.nearest(x, y)[1] < 1)
        if (opposite := next(met, None)) is None:
            continue
        far = opposite.centre
        landing = far.nearest(*near.pose(s)[:2])[0]
        approach = near.poses(s + np.linspace(rng.uniform(-12, 12), 0, 6))
        leaving = far.poses(np.clip(landing + np.linspace(0, rng.choice((-30, 30)), 12), 0, far.length))
        path = Polyline.through(np.vstack([approach, leaving])[:, :2])
        if ground.claim(path.pose(0), 0.4, 0.3):
            ground.claim(near.pose(s, road.lanes[int(index)].width / 2 + 1.1), 0.8, 0.1)
            ground.claim(far.pose(landing, road.lanes[int(index)].width / 2 + 1.1), 0.8, 0.1)
            kind, size, speed = _person(rng)
            yield Role("crosser", kind, size, path, 0.0, path.length, speed, "walker", background.temperament)


def _parked(background: Background, ground: _Ground, rng: np.random.Generator) -> Iterator[Role]:
    for index, s in ground.spots(ground.lanes("parking"))[:: round(_PARKING_SPACE / _SPACING)]:
        line = ground.road.lanes[int(index)].centre
        kind = Kind.VAN if rng.random() < 0.15 else Kind.CAR
        size, s, taken = draw_size(kind, rng), s + rng.uniform(-0.2, 0.2), rng.random() < background.parked
        x, y, heading = line.pose(s)
        on_zebra = any(math.hypot(c.x - x, c.y - y) < c.length / 2 + 3 for c in ground.road.crossings)
        if taken and not on_zebra and ground.claim((x, y, heading), size[0] / 2 + 0.1, size[1] / 2):
            yield Role("parked", kind, size, line, s, keeps_to_lane=True)


def _traffic(
    background: Background, ground: _Ground, lanes: list[int], kinds: tuple[Kind, ...], rng: np.random.Generator
) -> Iterator[Role]:
    road = ground.road
    for index, s in rng.permutation(ground.spots(lanes)):
        kind = kinds[rng.integers(len(kinds))]
        size, lane = draw_size(kind, rng), road.lanes[int(index)]
        if not ground.claim(lane.centre.pose(s), size[0] / 2 + 3.5, size[1] / 2):
            continue
        # Nobody turns left, since oncoming traffic would have to be given way to.
        turn = "right" if rng.random() < 0.3 and kind != Kind.BUS else "straight"
        path, stops = line_along(road, lanes_from(road, int(index), turn))
        speed = background.traffic_kph / 3.6 * rng.uniform(0.85, 1.1)
        if kind == Kind.CYCLIST:
            path, speed = path.offset(0.7 - min(lane.width, 4) / 2), rng.uniform(3.5, 6)
        yield Role(
            "traffic", kind, size, path, s, math.inf, speed, "traffic", stop=next(iter(stops), None), keeps_to_lane=True
        )
