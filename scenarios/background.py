"""Scatters parked cars, traffic and walkers around the ego's route. Each group has its own random stream."""

import math
from bisect import bisect
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, islice

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import Polyline, pose_at
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.core.randomness import generator
from jaywalk.core.world.kinds import Kind
from jaywalk.core.world.road import Road, Route
from jaywalk.scenarios.placed_actors import PlacedActor, draw_size
from jaywalk.scenarios.roads.routes import lanes_from, line_along
from jaywalk.scenarios.schema import Background
from jaywalk.scenarios.units import MAX_ACTORS

_MARGIN = 35.0
"""Actors start within this distance of the part of the route that the ego drives, m."""
_NOBODY = Background()
_SPACING = 0.5
_PARKING_SPACE = 6.2
_WIDEST_ROAD = 40.0
_TRAFFIC = (Kind.CAR,) * 6 + (Kind.VAN, Kind.VAN, Kind.BUS, Kind.MOTORCYCLIST)


@kernel
def _spots(line: Floats, driven: Floats, spacing: float) -> Floats:
    """The arc lengths, evenly spaced, at which a line is near some (N, 2) points."""
    spots = np.arange(3.0, line[-1, 2] - 3, spacing)
    near, skip = np.zeros(len(spots), np.bool_), -np.inf
    for spot, s in enumerate(spots):
        if s >= skip:
            x, y, _ = pose_at(line, s, 0.0)
            least = np.inf
            for point in range(len(driven)):
                least = min(least, (x - driven[point, 0]) ** 2 + (y - driven[point, 1]) ** 2)
            # The answer cannot change within the distance to the margin.
            inside, skip = least < _MARGIN**2, s + abs(math.sqrt(least) - _MARGIN)
        near[spot] = inside
    kept: Floats = spots[near]
    return kept


@tight_kernel
def _is_free(taken: Floats, x: float, y: float, heading: float, half_length: float, half_width: float) -> bool:
    """Whether a box keeps clear of (N, 3) circles."""
    cos, sin = math.cos(heading), math.sin(heading)
    for i in range(len(taken)):
        dx, dy, radius = taken[i, 0] - x, taken[i, 1] - y, taken[i, 2]
        if abs(dx * cos + dy * sin) < half_length + radius and abs(dy * cos - dx * sin) < half_width + min(radius, 0.8):
            return False
    return True


class _Ground:
    """Knows which places are near the route, and which are taken."""

    def __init__(self, road: Road, route: Route, roles: list[PlacedActor]) -> None:
        self.road = road
        self._driven = route.line.poses(route.start + np.arange(24) / 23 * (route.goal + 20 - route.start))[
            :, :2
        ].copy()
        taken = [(*route.line.pose(route.start)[:2], 4.0)]
        for role in roles:
            metres = int(min(role.end - role.start, 14) + 0.1) if role.moves else 0
            taken += [(*role.path.pose(role.start + s)[:2], role.size[0] / 2 + 0.3) for s in range(metres + 1)]
        self._taken = np.array(taken)

    def spots(self, lanes: list[int], spacing: float) -> list[tuple[int, Floats]]:
        """Each lane, with the arc lengths of its places near the route."""
        return [(lane, _spots(self.road.lanes[lane].centre.table, self._driven, spacing)) for lane in lanes]

    def shuffled_spots(self, lanes: list[int], rng: np.random.Generator) -> Iterator[tuple[int, float]]:
        spots = self.spots(lanes, _SPACING)
        stations, ends = np.concatenate([[], *(s for _, s in spots)]), list(accumulate(len(s) for _, s in spots))
        return ((lanes[bisect(ends, spot)], stations[spot]) for spot in rng.permutation(len(stations)))

    def claim(self, place: tuple[float, float, float], half_length: float, half_width: float) -> bool:
        """Take the box round a pose, if it is free."""
        if free := _is_free(self._taken, *place, half_length, half_width):
            self._taken = np.concatenate([self._taken, ((*place[:2], half_length),)])
        return free

    def lanes(self, kind: str) -> list[int]:
        return [index for index, lane in enumerate(self.road.lanes) if lane.kind == kind and not lane.in_junction]


def scatter(
    background: Background,
    road: Road,
    route: Route,
    route_lanes: tuple[int, ...],
    scripted: list[PlacedActor],
    seed: int,
) -> list[PlacedActor]:
    if background == _NOBODY:
        return []
    ground = _Ground(road, route, scripted)
    driving = [lane for lane in ground.lanes("driving") if background.in_ego_lane or lane not in route_lanes]
    groups: dict[str, tuple[int, Callable[[np.random.Generator], Iterator[PlacedActor]]]] = {
        "crossers": (background.crossers, partial(_crossers, background, ground)),
        "parked": ((MAX_ACTORS + 1) * bool(background.parked), partial(_parked, background, ground)),
        "traffic": (background.traffic, partial(_traffic, background, ground, driving, _TRAFFIC)),
        "cyclists": (background.cyclists, partial(_traffic, background, ground, driving, (Kind.CYCLIST,))),
        "walkers": (background.walkers, partial(_walkers, ground)),
    }
    return [
        role for name, (count, draw) in groups.items() if count for role in islice(draw(generator(seed, name)), count)
    ]


def _person(rng: np.random.Generator) -> tuple[Kind, Floats, float]:
    kind = Kind.CHILD if rng.random() < 0.15 else Kind.ADULT
    return kind, draw_size(kind, rng), min(max(rng.normal(1.3, 0.2), 0.7), 1.9)


def _walkers(ground: _Ground, rng: np.random.Generator) -> Iterator[PlacedActor]:
    for index, s in ground.shuffled_spots(ground.lanes("pavement"), rng):
        lane = ground.road.lanes[index]
        room = max(lane.width / 2 - 0.85, 0.1)
        path = lane.centre.offset(rng.uniform(-room, room))
        x, y, heading = path.pose(s * path.length / lane.centre.length)
        if ground.claim((x, y, heading), 0.4, 0.3):
            path = path.reversed() if rng.random() < 0.5 else path
            kind, size, speed = _person(rng)
            speed *= rng.random() > 0.12
            leeway = min(lane.width / 2 - room - 0.25, 0.6)
            start = path.project(x, y)[0]
            yield PlacedActor(
                "walker", kind, size, path, start, path.length, speed, "walker", leeway=leeway, keeps_to_lane=True
            )


def _crossers(background: Background, ground: _Ground, rng: np.random.Generator) -> Iterator[PlacedActor]:
    road, pavements = ground.road, ground.lanes("pavement")
    for index, s in ground.shuffled_spots(pavements, rng):
        near = road.lanes[index].centre
        x, y, _ = near.pose(s)
        zebra = min(road.crossings, key=lambda c: math.hypot(c.x - x, c.y - y), default=None)
        if zebra and math.hypot(zebra.x - x, zebra.y - y) < 25:
            s = near.project(zebra.x, zebra.y)[0] + rng.uniform(-1, 1)
        others = [i for i in pavements if i != index and road.lanes[i].centre.nearest(x, y)[1] < _WIDEST_ROAD]
        # The pavement opposite is the first that a line across the road meets.
        across = (near.pose(s, d)[:2] for d in np.arange(road.lanes[index].width / 2 + 4, _WIDEST_ROAD))
        met = (road.lanes[i] for x, y in across for i in others if road.lanes[i].centre.nearest(x, y)[1] < 1)
        if (opposite := next(met, None)) is None:
            continue
        far = opposite.centre
        landing = far.nearest(*near.pose(s)[:2])[0]
        approach = near.poses(s + np.linspace(rng.uniform(-12, 12), 0, 6))
        leaving = far.poses(np.clip(landing + np.linspace(0, rng.choice((-30, 30)), 12), 0, far.length))
        path = Polyline.through(np.vstack([approach, leaving])[:, :2])
        if ground.claim(path.pose(0), 0.4, 0.3):
            ground.claim(near.pose(s, road.lanes[index].width / 2 + 1.1), 0.8, 0.1)
            ground.claim(far.pose(landing, road.lanes[index].width / 2 + 1.1), 0.8, 0.1)
            kind, size, speed = _person(rng)
            yield PlacedActor("crosser", kind, size, path, 0.0, path.length, speed, "walker", background.temperament)


def _parked(background: Background, ground: _Ground, rng: np.random.Generator) -> Iterator[PlacedActor]:
    for index, spots in ground.spots(ground.lanes("parking"), _PARKING_SPACE):
        line = ground.road.lanes[index].centre
        for s, (chance, sort, slack) in zip(spots.tolist(), rng.random((len(spots), 3)).tolist(), strict=True):
            if chance >= background.parked:
                continue
            kind, s = Kind.VAN if sort < 0.15 else Kind.CAR, s + 0.4 * slack - 0.2
            size, (x, y, heading) = draw_size(kind, rng), line.pose(s)
            on_zebra = any(math.hypot(c.x - x, c.y - y) < c.length / 2 + 3 for c in ground.road.crossings)
            if not on_zebra and ground.claim((x, y, heading), size[0] / 2 + 0.1, size[1] / 2):
                yield PlacedActor("parked", kind, size, line, s, keeps_to_lane=True)


def _traffic(
    background: Background, ground: _Ground, lanes: list[int], kinds: tuple[Kind, ...], rng: np.random.Generator
) -> Iterator[PlacedActor]:
    road = ground.road
    for index, s in ground.shuffled_spots(lanes, rng):
        kind = kinds[rng.integers(len(kinds))]
        size, lane = draw_size(kind, rng), road.lanes[index]
        if not ground.claim(lane.centre.pose(s), size[0] / 2 + 3.5, size[1] / 2):
            continue
        # Nobody turns left, since oncoming traffic would have to be given way to.
        turn = "right" if rng.random() < 0.3 and kind != Kind.BUS else "straight"
        path, stops = line_along(road, lanes_from(road, index, turn))
        speed = background.traffic_kph / 3.6 * rng.uniform(0.85, 1.1)
        if kind == Kind.CYCLIST:
            path, speed = path.offset(0.7 - min(lane.width, 4) / 2), rng.uniform(3.5, 6)
        yield PlacedActor(
            "traffic", kind, size, path, s, math.inf, speed, "traffic", stop=next(iter(stops), None), keeps_to_lane=True
        )
