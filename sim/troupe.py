"""The part of an episode that every simulator shares: it steps the behaviours, and puts the truth together."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from ..core.arrays import Floats, Ints32
from ..core.ground import covers, lane_strips
from ..core.randomness import stream, uniforms
from ..core.records import STEP_SECONDS, Ego
from ..scenarios.staging import Staging
from .behaviours import advance, roll_forward
from .bodies import Bodies
from .cast import assemble
from .contact import find_contact
from .simulator import Truth
from .visibility import Sight

_OFF_ROUTE = 12.0


class Troupe:
    def __init__(self, staging: Staging) -> None:
        self.staging, roles = staging, staging.roles
        self._cast, self.first_state = assemble(staging)
        self._vehicle = staging.scenario.ego.vehicle
        self.pavements = lane_strips(staging.road, "pavement")
        self.kind = np.array([role.kind for role in roles], np.int64)
        self.size = np.reshape([role.size for role in roles], (-1, 3))
        drawn = uniforms(stream(staging.seed, "looks"), np.arange(len(roles)), 0) * 2**31
        self.look = np.array([d if r.look is None else r.look for r, d in zip(roles, drawn, strict=True)], np.int64)
        self.rewind()

    def rewind(self) -> None:
        self.state, self.step = self.first_state, 0
        self._last: Truth | None = None

    def advance(self) -> None:
        """Actors react to the ego as the last truth had it. `state` becomes a new array, so old ones stay valid."""
        assert self._last is not None
        self.state = self.state.copy()
        advance(self._cast, self.state, self._ego_row(self._last.ego), self.step * STEP_SECONDS, STEP_SECONDS, True)
        self.step += 1

    def follow(self, first: int, positions: Floats, headings: Floats, velocities: Floats) -> None:
        """Take the state of the actors from `first` on from a simulator that moves them itself."""
        rows = self.state[first:]
        (rows["x"], rows["y"]), (rows["vx"], rows["vy"]), rows["heading"] = positions.T, velocities.T, headings

    def truth(
        self,
        ego: Ego,
        bodies: Bodies,
        sight: Sight,
        point_owners: Callable[[], Ints32],
        pixel_owners: Callable[[int], Ints32],
        *,
        hit_scenery: bool = False,
    ) -> Truth:
        """Once after `rewind`, and once after each `advance`."""
        time, last = round(self.step * STEP_SECONDS, 9), self._last
        ego_before, bodies_before, elapsed = (last.ego, last.bodies, STEP_SECONDS) if last else (ego, bodies, 0.0)
        gaps, contact = find_contact(self._vehicle, (ego_before, ego), (bodies_before, bodies), time - elapsed, elapsed)
        astray = math.dist(self.staging.route.line.pose(ego.station)[:2], ego[:2]) > _OFF_ROUTE
        off_road = hit_scenery or astray or covers(self.pavements, ego.x, ego.y)
        future = cache(partial(roll_forward, self._cast, self.state, self._ego_row(ego), time))
        self._last = Truth(
            self.step, time, ego, bodies, sight, gaps, contact, off_road, point_owners, pixel_owners, future
        )
        return self._last

    def _ego_row(self, ego: Ego) -> Floats:
        length, width = self._vehicle.length, self._vehicle.width
        vx, vy = ego.speed * math.cos(ego.heading), ego.speed * math.sin(ego.heading)
        return np.array([ego.x, ego.y, ego.heading, length, width, vx, vy, ego.station + length / 2])
