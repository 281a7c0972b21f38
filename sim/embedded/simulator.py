"""The embedded simulator: physics and behaviours at every step, sensors only when somebody reads them."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from jaywalk.core.arrays import Array, Floats
from jaywalk.core.jit import kernel
from jaywalk.core.records import Ego, Frame
from jaywalk.core.world.lane_strips import ground_height
from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.actor_engine import ActorEngine
from jaywalk.sim.actor_states import ActorStates, Props
from jaywalk.sim.embedded.chassis import Chassis
from jaywalk.sim.scenery import furnish
from jaywalk.sim.simulator import LidarScan, SimStep
from jaywalk.sim.visibility import VisibilityModel

if TYPE_CHECKING:
    from jaywalk.sim.embedded.camera import CameraRenderer
    from jaywalk.sim.embedded.lidar import LidarRenderer
    from jaywalk.sim.embedded.scene import Scene


class World:
    """One episode's scenery and sensors. Meshes are made when the first sensor is read."""

    def __init__(self, instance: ScenarioInstance, rig: Rig) -> None:
        self.instance, self.rig, self.engine = instance, rig, ActorEngine(instance)
        self.props = furnish(instance)
        self.visibility_model = VisibilityModel(rig, self.props)
        self._last_sweep: tuple[ActorStates, LidarScan] | None = None

    def actor_states(self, state: Array) -> ActorStates:
        engine = self.engine
        position, heading, velocity, accel, odometer = _kinematics(state, engine.pavements)
        return ActorStates(engine.kind, position, heading, engine.size, velocity, accel, odometer, engine.look)

    @cached_property
    def _scene(self) -> "Scene":
        from jaywalk.sim.embedded.scene import Scene

        return Scene(self.instance.road, self.props, self.actor_states(self.engine.first_state), self.instance.seed)

    @cached_property
    def cameras(self) -> list["CameraRenderer"]:
        from jaywalk.sim.embedded.camera import CameraRenderer

        scenario, seed = self.instance.scenario, self.instance.seed
        return [CameraRenderer(self._scene, c, scenario.ego.vehicle, scenario.weather, seed) for c in self.rig.cameras]

    @cached_property
    def lidar(self) -> "LidarRenderer | None":
        from jaywalk.sim.embedded.lidar import LidarRenderer

        lidar = self.rig.lidar
        return LidarRenderer(self._scene, lidar, self.instance.scenario.weather, self.instance.seed) if lidar else None

    def sweep(self, actor_states: ActorStates, ego: Ego, step: int) -> LidarScan:
        if self.lidar is None:
            return LidarScan(np.empty((0, 4), np.float32), np.empty(0, np.int32))
        # The points and their owners are asked for one after the other. Older sweeps are not worth their memory.
        if self._last_sweep is None or self._last_sweep[0] is not actor_states:
            self._last_sweep = actor_states, self.lidar.sweep(actor_states, ego, step)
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
    def instance(self) -> ScenarioInstance:
        return self.world.instance

    @property
    def props(self) -> Props:
        return self.world.props

    def notes(self) -> dict[str, Any]:
        return {}

    def reset(self, instance: ScenarioInstance, rig: Rig) -> SimStep:
        if self._world is None or self._world.instance is not instance or self._world.rig != rig:
            self._world = World(instance, rig)
        scenario = instance.scenario
        self._chassis = Chassis(scenario.ego.vehicle, scenario.weather.friction, instance.route, instance.start_speed)
        self._world.engine.rewind()
        return self._moment()

    def step(self, accel: float, steer: float) -> SimStep:
        self.world.engine.advance()
        self._chassis.step(accel, steer)
        return self._moment()

    def close(self) -> None:
        pass

    def _moment(self) -> SimStep:
        world, ego = self.world, self._chassis.ego
        actor_states, step = world.actor_states(world.engine.state), world.engine.step
        sweep = partial(world.sweep, actor_states, ego, step)
        frame = Frame(lambda camera: world.cameras[camera].image(actor_states, ego, step), lambda: sweep().points)
        truth = world.engine.truth(
            ego,
            actor_states,
            world.visibility_model.look(actor_states, ego),
            lambda: sweep().actor_ids,
            lambda camera: world.cameras[camera].labels(actor_states, ego).actors - 1,
        )
        return SimStep(frame, truth)
