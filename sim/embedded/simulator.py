"""The embedded simulator: physics and behaviours at every step, sensors only when somebody reads them."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from jaywalk.core.arrays import Array, Floats
from jaywalk.core.jit import kernel
from jaywalk.core.records import Ego, Frame
from jaywalk.core.world.lane_strips import ground_height
from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.instance import Staging
from jaywalk.sim.actor_engine import Troupe
from jaywalk.sim.actor_states import Bodies, Props
from jaywalk.sim.embedded.chassis import Chassis
from jaywalk.sim.scenery import furnish
from jaywalk.sim.simulator import Moment, Sweep
from jaywalk.sim.visibility import Visibility

if TYPE_CHECKING:
    from jaywalk.sim.embedded.camera import CameraRenderer
    from jaywalk.sim.embedded.lidar import LidarRenderer
    from jaywalk.sim.embedded.scene import Scene


class World:
    """One episode's scenery and sensors. Meshes are made when the first sensor is read."""

    def __init__(self, staging: Staging, rig: Rig) -> None:
        self.staging, self.rig, self.troupe = staging, rig, Troupe(staging)
        self.props = furnish(staging)
        self.visibility = Visibility(rig, self.props)
        self._last_sweep: tuple[Bodies, Sweep] | None = None

    def bodies(self, state: Array) -> Bodies:
        troupe = self.troupe
        position, heading, velocity, accel, odometer = _kinematics(state, troupe.pavements)
        return Bodies(troupe.kind, position, heading, troupe.size, velocity, accel, odometer, troupe.look)

    @cached_property
    def _scene(self) -> "Scene":
        from jaywalk.sim.embedded.scene import Scene

        return Scene(self.staging.road, self.props, self.bodies(self.troupe.first_state), self.staging.seed)

    @cached_property
    def cameras(self) -> list["CameraRenderer"]:
        from jaywalk.sim.embedded.camera import CameraRenderer

        scenario, seed = self.staging.scenario, self.staging.seed
        return [CameraRenderer(self._scene, c, scenario.ego.vehicle, scenario.weather, seed) for c in self.rig.cameras]

    @cached_property
    def lidar(self) -> "LidarRenderer | None":
        from jaywalk.sim.embedded.lidar import LidarRenderer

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
    name = address = "embedded"
    repeatable = True

    def __init__(self) -> None:
        self._world: World | None = None

    @property
    def world(self) -> World:
        assert self._world is not None, "reset comes first"
        return self._world

    @property
    def staging(self) -> Staging:
        return self.world.staging

    @property
    def props(self) -> Props:
        return self.world.props

    def notes(self) -> dict[str, Any]:
        return {}

    def reset(self, staging: Staging, rig: Rig) -> Moment:
        if self._world is None or self._world.staging is not staging or self._world.rig != rig:
            self._world = World(staging, rig)
        scenario = staging.scenario
        self._chassis = Chassis(scenario.ego.vehicle, scenario.weather.friction, staging.route, staging.start_speed)
        self._world.troupe.rewind()
        return self._moment()

    def step(self, accel: float, steer: float) -> Moment:
        self.world.troupe.advance()
        self._chassis.step(accel, steer)
        return self._moment()

    def close(self) -> None:
        pass

    def _moment(self) -> Moment:
        world, ego = self.world, self._chassis.ego
        bodies, step = world.bodies(world.troupe.state), world.troupe.step
        sweep = partial(world.sweep, bodies, ego, step)
        frame = Frame(lambda camera: world.cameras[camera].image(bodies, ego, step), lambda: sweep().points)
        truth = world.troupe.truth(
            ego,
            bodies,
            world.visibility.look(bodies, ego),
            lambda: sweep().owners,
            lambda camera: world.cameras[camera].labels(bodies, ego).actors - 1,
        )
        return Moment(frame, truth)
