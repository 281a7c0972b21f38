"""The embedded simulator: physics and behaviours at every step, sensors only when somebody reads them."""

import math
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from ...core.arrays import Array, Floats
from ...core.ground import covers, ground_height, lane_strips
from ...core.jit import kernel
from ...core.randomness import stream, uniforms
from ...core.records import STEP_SECONDS, Ego, Frame
from ...core.rig import Rig
from ...scenarios.staging import Staging
from ..behaviours import advance, roll_forward
from ..bodies import Bodies, Props
from ..cast import assemble
from ..contact import find_contact
from ..scenery import furnish
from ..simulator import Moment, Sweep, Truth
from ..visibility import Visibility
from .chassis import Chassis

if TYPE_CHECKING:
    from .camera import CameraRenderer
    from .lidar import LidarRenderer
    from .scene import Scene

_OFF_ROUTE = 12.0


class World:
    """All that stays the same in an episode. Meshes are made when the first sensor is read."""

    def __init__(self, staging: Staging, rig: Rig) -> None:
        self.staging, self.rig = staging, rig
        self.cast, self.first_state = assemble(staging)
        roles = staging.roles
        self.pavements = lane_strips(staging.road, "pavement")
        self._kind = np.array([role.kind for role in roles], np.int64)
        self._size = np.reshape([role.size for role in roles], (-1, 3))
        drawn = uniforms(stream(staging.seed, "looks"), np.arange(len(roles)), 0) * 2**31
        self._look = np.array(
            [d if role.look is None else role.look for role, d in zip(roles, drawn, strict=True)], np.int64
        )
        self.props = furnish(staging)
        self.visibility = Visibility(rig, self.props)
        self._last_sweep: tuple[Bodies, Sweep] | None = None

    def bodies(self, state: Array) -> Bodies:
        position, heading, velocity, accel, odometer = _kinematics(state, self.pavements)
        return Bodies(self._kind, position, heading, self._size, velocity, accel, odometer, self._look)

    @cached_property
    def _scene(self) -> "Scene":
        from .scene import Scene

        return Scene(self.staging.road, self.props, self.bodies(self.first_state), self.staging.seed)

    @cached_property
    def cameras(self) -> list["CameraRenderer"]:
        from .camera import CameraRenderer

        scenario, seed = self.staging.scenario, self.staging.seed
        return [CameraRenderer(self._scene, c, scenario.ego.vehicle, scenario.weather, seed) for c in self.rig.cameras]

    @cached_property
    def lidar(self) -> "LidarRenderer | None":
        from .lidar import LidarRenderer

        lidar = self.rig.lidar
        return LidarRenderer(self._scene, lidar, self.staging.scenario.weather, self.staging.seed) if lidar else None

    def sweep(self, bodies: Bodies, ego: Ego, step: int) -> Sweep:
        if self.lidar is None:
            return Sweep(np.empty((0, 4), np.float32), np.empty(0, np.int32))
        # The points and their owners are asked for one after the other. Older sweeps are not worth their memory.
        if self._last_sweep is None or self._last_sweep[0] is not bodies:
            self._last_sweep = bodies, self.lidar.sweep(bodies, ego, step)
        return self._last_sweep[1]


@kernel
def _kinematics(state: Array, pavements: Floats) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    count = len(state)
    position, velocity, rest = np.empty((count, 3)), np.empty((count, 2)), np.empty((3, count))
    for i in range(count):
        actor = state[i]
        position[i] = (actor.x, actor.y, ground_height(pavements, actor.x, actor.y))
        velocity[i] = (actor.vx, actor.vy)
        rest[0, i], rest[1, i], rest[2, i] = actor.heading, actor.accel, actor.odometer
    return position, rest[0], velocity, rest[1], rest[2]


class EmbeddedSimulator:
    name = "embedded"

    def __init__(self) -> None:
        self._world: World | None = None

    @property
    def world(self) -> World:
        assert self._world is not None, "reset comes first"
        return self._world

    @property
    def props(self) -> Props:
        return self.world.props

    def reset(self, staging: Staging, rig: Rig) -> Moment:
        if self._world is None or self._world.staging is not staging or self._world.rig != rig:
            self._world = World(staging, rig)
        scenario = staging.scenario
        self._vehicle = scenario.ego.vehicle
        self._chassis = Chassis(self._vehicle, scenario.weather.friction, staging.route, staging.start_speed)
        self._state, self._step = self._world.first_state, 0
        self._bodies = self._world.bodies(self._state)
        return self._moment(self._chassis.ego, self._bodies, 0.0)

    def step(self, accel: float, steer: float) -> Moment:
        ego, bodies = self._chassis.ego, self._bodies
        self._state = self._state.copy()
        advance(self.world.cast, self._state, self._ego_row(ego), self._step * STEP_SECONDS, STEP_SECONDS, True)
        self._chassis.step(accel, steer)
        self._bodies = self.world.bodies(self._state)
        self._step += 1
        return self._moment(ego, bodies, STEP_SECONDS)

    def _ego_row(self, ego: Ego) -> Floats:
        length, width = self._vehicle.length, self._vehicle.width
        vx, vy = ego.speed * math.cos(ego.heading), ego.speed * math.sin(ego.heading)
        return np.array([ego.x, ego.y, ego.heading, length, width, vx, vy, ego.station + length / 2])

    def _moment(self, ego_before: Ego, bodies_before: Bodies, elapsed: float) -> Moment:
        world, ego, bodies, step = self.world, self._chassis.ego, self._bodies, self._step
        time = round(step * STEP_SECONDS, 9)
        gaps, contact = find_contact(self._vehicle, (ego_before, ego), (bodies_before, bodies), time - elapsed, elapsed)
        on_route = world.staging.route.line.pose(ego.station)
        off_road = covers(world.pavements, ego.x, ego.y) or math.dist(on_route[:2], ego[:2]) > _OFF_ROUTE
        sweep = partial(world.sweep, bodies, ego, step)
        frame = Frame(lambda camera: world.cameras[camera].image(bodies, ego, step), lambda: sweep().points)
        future = cache(partial(roll_forward, world.cast, self._state, self._ego_row(ego), time))
        sight = world.visibility.look(bodies, ego)
        return Moment(
            frame, Truth(step, time, ego, bodies, sight, gaps, contact, off_road, lambda: sweep().owners, future)
        )
