"""The embedded simulator. It runs physics and behaviours at every step, and renders a sensor only when it is read."""

from dataclasses import replace
from functools import cached_property, partial, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from jaywalk.core.arrays import Array, Bools, Bytes, Floats, Ints32
from jaywalk.core.jit import kernel
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Ego, Frame
from jaywalk.core.world.lane_strips import ground_height
from jaywalk.core.world.rig import Camera, Lidar, Rig
from jaywalk.core.world.weather import Weather
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.actor_engine import ActorEngine
from jaywalk.sim.actor_states import ActorStates, Props
from jaywalk.sim.actor_tables import Capacity
from jaywalk.sim.embedded.chassis import Chassis
from jaywalk.sim.levels import Levels
from jaywalk.sim.scenery import place_props
from jaywalk.sim.simulator import LidarScan, Rendering, SimStep, WorldChange
from jaywalk.sim.visibility import VisibilityModel

if TYPE_CHECKING:
    from jaywalk.sim.embedded.camera import CameraRenderer
    from jaywalk.sim.embedded.lidar import LidarRenderer
    from jaywalk.sim.embedded.scene import Scene

Capture = tuple[ActorStates, Ego, int, Weather]
"""All that a sensor's measurement is rendered from: the actors, the ego, the number and the weather of one step."""
_NO_PROPS = frozenset[int]()


class World:
    """One episode's actors, scenery and sensors. Meshes are built when the first sensor is read."""

    def __init__(self, instance: ScenarioInstance, rig: Rig, dt: float, capacity: Capacity | None = None) -> None:
        self.instance, self.body_rig, self.engine = instance, rig, ActorEngine(instance, dt, capacity)
        self.rig = rig = rig.in_gear(instance.scenario.ego.reverse)
        self.props = place_props(instance)
        self.visibility_model = VisibilityModel(rig, self.props)
        self._cameras = [sensor for sensor in rig.sensors if isinstance(sensor.calibration, Camera)]
        self._lidar = next((sensor for sensor in rig.sensors if isinstance(sensor.calibration, Lidar)), None)
        self._may_lag = any(sensor.period or sensor.delay for sensor in rig.sensors)
        self._history: dict[int, Capture] = {}
        self._last_sweep: tuple[Capture, LidarScan] | None = None
        self._camera_renderers: tuple[Weather, list[CameraRenderer]] | None = None
        self._lidar_renderer: tuple[Weather, LidarRenderer] | None = None

    def actor_states(self, state: Array) -> ActorStates:
        """Return the actors' boxes and motion, from their (N,) `STATE` records."""
        engine = self.engine
        position, heading, velocity, accel, odometer, valid = _kinematics(state, engine.pavements)
        return ActorStates(engine.kind, position, heading, engine.size, velocity, accel, odometer, engine.look, valid)

    @cached_property
    def _scene(self) -> "Scene":
        from jaywalk.sim.embedded.scene import Scene
        from jaywalk.sim.embedded.street import steel_plate

        instance, actor_states = self.instance, self.actor_states(self.engine.first_state)
        line, bumper = instance.route.line, instance.route.start + instance.scenario.ego.vehicle.length / 2
        plates = tuple(steel_plate(line, bumper + ahead) for ahead in instance.scenario.steel_plates)
        return Scene(instance.road, self.props, actor_states, instance.seed, line.pose(0.0)[:2], plates)

    def weather(self) -> Weather:
        """Return the weather at the engine's present step."""
        return self.instance.scenario.weather_given(self.engine.variable)

    @property
    def cameras(self) -> list["CameraRenderer"]:
        """A renderer for each of the rig's cameras, in their order, in the weather of time 0."""
        return self._cameras_in(self.instance.scenario.weather)

    def _cameras_in(self, weather: Weather) -> list["CameraRenderer"]:
        if self._camera_renderers is None or self._camera_renderers[0] != weather:
            from jaywalk.sim.embedded.camera import CameraRenderer

            instance, ego = self.instance, self.instance.scenario.ego
            settings = ego.vehicle, weather, instance.seed, self.engine.dt, instance.noise_seed, ego.reverse
            renderers = [CameraRenderer(self._scene, camera, *settings) for camera in self.rig.cameras]
            self._camera_renderers = weather, renderers
        return self._camera_renderers[1]

    def _lidar_in(self, lidar: Lidar, weather: Weather) -> "LidarRenderer":
        if self._lidar_renderer is None or self._lidar_renderer[0] != weather:
            from jaywalk.sim.embedded.lidar import LidarRenderer

            self._lidar_renderer = weather, LidarRenderer(self._scene, lidar, weather, self.instance.noise_seed)
        return self._lidar_renderer[1]

    def image(self, camera: int, capture: Capture, hidden_props: frozenset[int] = _NO_PROPS) -> Bytes:
        """Return a camera's (H, W, 3) RGB image of a capture."""
        self._scene.hide_props(hidden_props)
        return self._cameras_in(capture[3])[camera].image(*capture[:3])

    def pixel_actor_ids(self, camera: int, capture: Capture, hidden_props: frozenset[int] = _NO_PROPS) -> Ints32:
        """Return (H, W) the actor in each pixel of that image, or `NO_ACTOR`."""
        self._scene.hide_props(hidden_props)
        return self._cameras_in(capture[3])[camera].labels(*capture[:2]).actors - 1

    def readable_captures(self, present: Capture) -> tuple[list[Capture], Capture]:
        """Return the newest capture that each camera, and that the LiDAR, has delivered. Call it at every step."""
        if not self._may_lag:
            return [present] * len(self._cameras), present
        step, dt = present[2], self.engine.dt
        # A sensor never goes back to an older capture, so those before the oldest one in use can be dropped.
        oldest = min(sensor.capture_step(step, dt) for sensor in self.rig.sensors)
        self._history = {past: capture for past, capture in self._history.items() if oldest <= past < step}
        self._history[step] = present
        cameras = [self._history[sensor.capture_step(step, dt)] for sensor in self._cameras]
        return cameras, self._history[self._lidar.capture_step(step, dt)] if self._lidar else present

    def sweep(self, capture: Capture, hidden_props: frozenset[int] = _NO_PROPS) -> LidarScan:
        """Return the LiDAR's scan of a capture, in the ego frame of that step. Without a LiDAR it is empty."""
        if self.rig.lidar is None:
            return LidarScan(np.empty((0, 4), np.float32), np.empty(0, np.int32))
        # The points and their actor ids are read one after the other. Older scans are not worth their memory.
        if self._last_sweep is None or self._last_sweep[0] is not capture:
            self._scene.hide_props(hidden_props)
            self._last_sweep = capture, self._lidar_in(self.rig.lidar, capture[3]).sweep(*capture[:3])
        return self._last_sweep[1]

    def render(
        self, present: Capture, cameras: list[Capture], lidar: Capture, change: WorldChange | None = None
    ) -> Rendering:
        """Return what the sensors get of the captures that they have delivered. Each is rendered when it is read."""
        model, props = self.visibility_model, _NO_PROPS
        if change:
            present, lidar, *cameras = (_changed(capture, change) for capture in (present, lidar, *cameras))
            if props := change.props:
                model = VisibilityModel(self.rig, self.props.select(np.delete(np.arange(len(self.props)), [*props])))
        sweep = partial(self.sweep, lidar, props)
        return Rendering(
            Frame(lambda camera: self.image(camera, cameras[camera], props), lambda: sweep().points),
            model.look(*present[:2]),
            lambda: sweep().actor_ids,
            lambda camera: self.pixel_actor_ids(camera, cameras[camera], props),
        )


def _changed(capture: Capture, change: WorldChange) -> Capture:
    actor_states, ego, step, weather = capture
    valid = actor_states.valid.copy()
    valid[[*change.actors]] = False
    return actor_states.replace(valid=valid), ego, step, reduce(Weather.without, change.conditions, weather)


@kernel
def _kinematics(state: Array, pavements: Floats) -> tuple[Floats, Floats, Floats, Floats, Floats, Bools]:
    count = len(state)
    position, velocity, rest = np.empty((count, 3)), np.empty((count, 2)), np.empty((3, count))
    valid = np.empty(count, np.bool_)
    for i in range(count):
        actor = state[i]
        position[i] = (actor.x, actor.y, ground_height(pavements, actor.x, actor.y))
        velocity[i] = (actor.vx, actor.vy)
        rest[0, i], rest[1, i], rest[2, i], valid[i] = actor.heading, actor.accel, actor.odometer, actor.valid
    return position, rest[0], velocity, rest[1], rest[2], valid


class EmbeddedSimulator:
    """The `Simulator` that runs on the CPU, in this process.

    A frame holds the newest measurement that each sensor has delivered, by `Sensor.capture_step`. The ground truth,
    with its visibility, is always that of the present step. `capacity` fixes the size of every episode's tables.
    """

    name = address = "embedded"
    repeatable = True

    def __init__(self, capacity: Capacity | None = None) -> None:
        self._capacity = capacity
        self._world: World | None = None

    @property
    def world(self) -> World:
        """The current episode's actors, scenery and sensors."""
        assert self._world is not None, "reset comes first"
        return self._world

    @property
    def instance(self) -> ScenarioInstance:
        """The scenario instance of the current episode."""
        return self.world.instance

    @property
    def props(self) -> Props:
        """The scenery of the current episode."""
        return self.world.props

    def notes(self) -> dict[str, Any]:
        """Return no notes, since the scenario and the seed describe the episode fully."""
        return {}

    def reset(self, instance: ScenarioInstance, rig: Rig, dt: float = DEFAULT_STEP_SECONDS) -> SimStep:
        """Start an episode whose steps last `dt` seconds. A rerun of the last episode reuses its scenery and meshes."""
        world = self._world
        if world is None or world.instance is not instance or world.body_rig != rig or world.engine.dt != dt:
            world = self._world = World(instance, rig, dt, self._capacity)
        world.engine.rewind()
        self._levels = Levels.of(instance)
        self._weather = world.weather()
        vehicle, friction = instance.scenario.ego.vehicle, self._weather.friction
        self._chassis = Chassis(vehicle, friction, instance.ego_route, instance.start_speed, world.engine.dt)
        return self._sim_step()

    def step(self, accel: float, steer: float) -> SimStep:
        """Hold a command, in m/s² and rad, for one step, and return the next step."""
        world = self.world
        world.engine.advance()
        if world.instance.scenario.weather_changes:
            self._weather = world.weather()
            self._chassis.set_friction(self._weather.friction)
        self._chassis.step(accel, steer)
        return self._sim_step()

    def close(self) -> None:
        """Do nothing, since this simulator holds no resources that need closing."""

    def _sim_step(self) -> SimStep:
        world, ego = self.world, self._chassis.ego
        actor_states = world.actor_states(world.engine.state)
        if self._levels:
            actor_states = self._levels.separate(actor_states, ego)
        present = actor_states, ego, world.engine.step, self._weather
        render = partial(world.render, present, *world.readable_captures(present))
        rendering = render()
        truth = world.engine.truth(ego, actor_states, *rendering[1:], render=render)
        if world.instance.scenario.weather_changes:
            truth = replace(truth, weather=self._weather)
        return SimStep(rendering.frame, truth)
