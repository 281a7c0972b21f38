"""A CARLA server as a `Simulator`."""

import math
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from jaywalk.core.arrays import Bytes, Floats, Ints32
from jaywalk.core.errors import InputError, NoFit
from jaywalk.core.geometry.frames import rotation, wrap
from jaywalk.core.geometry.polyline import project_between
from jaywalk.core.randomness import stream
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Ego, Frame
from jaywalk.core.world.kinds import Kind
from jaywalk.core.world.rig import Camera, Lidar, Rig
from jaywalk.core.world.road import HEADROOM, Road
from jaywalk.core.world.weather import Weather
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.scenarios.roads.opendrive import parse_opendrive
from jaywalk.sim import noise
from jaywalk.sim.actor_engine import ActorEngine
from jaywalk.sim.actor_states import ActorStates, Props
from jaywalk.sim.carla import labels
from jaywalk.sim.carla.address import Address
from jaywalk.sim.carla.bridge import Bridge
from jaywalk.sim.carla.messages import (
    POINT_BYTES,
    ActorModel,
    CarlaEpisodeConfig,
    LoadedWorld,
    Reading,
    Targets,
    Town,
    buffer_slots,
    ticks_per_step,
)
from jaywalk.sim.carla.signals import signals_shown
from jaywalk.sim.carla.spawn_plan import plan_spawns
from jaywalk.sim.carla.town_fit import differences, place_in_town, route_poses
from jaywalk.sim.embedded.chassis import GRAVITY
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth, LidarScan, SimStep
from jaywalk.sim.visibility import ActorVisibility, Counted, VisibilityModel

_FIRST_VOTES = 3
"""The votes that an actor's own id starts with as its instance id."""
_STANDING_SPEED = 0.02
_MAX_COLLISION_NOTES = 20
_BRAKE_LAMP_DECEL = 0.7
_STEEPEST_SLOPE = 0.2
_NOTABLE_RESIZE = 1.0
"""The results mention an actor if a side of its blueprint differs from the scenario's by more than this, m."""
_NO_SCAN = LidarScan(np.empty((0, 4), np.float32), np.empty(0, np.int32))


class _Capture(NamedTuple):
    """What the sensors measured at one step."""

    images: list[tuple[Bytes, Ints32]]
    """For each camera, the (H, W, 3) image and the (H, W) actor in each pixel."""
    scan: LidarScan


class _Setting(NamedTuple):
    """Where a scenario is played."""

    road: Literal["town", "own", "file"]
    instance: ScenarioInstance
    """The scenario as it is placed there."""
    remarks: list[str]


class CarlaSimulator:
    """The `Simulator` that drives a CARLA server. It connects at its first reset."""

    name, repeatable, props = "carla", False, Props.empty()

    def __init__(self, address: Address) -> None:
        self.address, self._server, self._bridge = str(address), address, Bridge(address)
        self._last_instance: ScenarioInstance | None = None
        self._town: tuple[str, Road | InputError] | None = None
        self._work_dir: tempfile.TemporaryDirectory[str] | None = None
        self.client_seconds = 0.0
        """The time that the last step spent in the client's own calls."""

    @property
    def instance(self) -> ScenarioInstance:
        """The current scenario instance as it is placed in the town, with the town's own vehicles added."""
        return self._engine.instance

    def notes(self) -> dict[str, Any]:
        """Return the server's version, the road played on, the blueprints, and the collision sensor's events."""
        return self._notes

    def reset(self, instance: ScenarioInstance, rig: Rig, dt: float = DEFAULT_STEP_SECONDS) -> SimStep:
        """Start an episode whose steps last `dt` seconds, which must be a whole number of the server's ticks."""
        if instance.scenario.drive:
            raise InputError("CARLA cannot play a recorded drive, whose road is no OpenDRIVE map. Use --sim embedded.")
        ticks, server = ticks_per_step(dt), self._server
        rig, setting = rig.in_gear(instance.scenario.ego.reverse), self._choose_setting(instance)
        opendrive = None if setting.road == "town" else _opendrive_of(instance)
        reload = server.reload and self._last_instance in (None, instance)
        world: LoadedWorld = self._bridge.call("prepare", opendrive, reload)
        self._last_instance = instance
        ego: ActorModel = self._bridge.call("ego_model")
        plan = plan_spawns(setting.instance, world, ego, server.traffic, partial(self._bridge.call, "models"))
        self._signals = signals_shown(plan.instance, world.traffic_lights)
        remarks = (*instance.scenario.notes, *setting.remarks, *self._remarks(instance, plan.instance, world))
        remarks += tuple(_enclosed_sensors(rig, ego))
        scenario = plan.instance.scenario.model_copy(update={"notes": remarks})
        self._engine, self._rig = ActorEngine(replace(plan.instance, scenario=scenario), dt), rig
        self._visibility_model = VisibilityModel(rig, self.props)
        # The labels need a LiDAR, even if the rig has none.
        self._lidar = rig.lidar or Lidar()
        self._scripted_count = sum(not actor.by_traffic_manager for actor in plan.actors)
        self._on_foot = (self._engine.kind <= Kind.CHILD).astype(np.int64)
        self._notes: dict[str, Any] = {
            "version": self._bridge.original_state and self._bridge.original_state.version,
            "road": setting.road,
            "map": world.name,
            "remarks": list(remarks[len(instance.scenario.notes) :]),
            "street_lamps": world.has_street_lamps,
            "traffic_lights": sum(signal is not None for signal in self._signals.values()),
            "ego": ego.blueprint,
            "substituted_sizes": sorted({actor.model.blueprint for actor in plan.actors if actor.model.substituted}),
            "carried": [],
            "collision_sensor": [],
        }
        config = CarlaEpisodeConfig(
            ego=ego,
            vehicle=scenario.ego.vehicle,
            route=route_poses(self.instance.ego_route),
            speed=instance.start_speed,
            reverse=scenario.ego.reverse,
            level=scenario.ego.z,
            actors=plan.actors,
            targets=self._targets(),
            existing_actors=plan.existing_actors,
            hidden=plan.hidden,
            cameras=rig.cameras,
            lidar=self._lidar,
            seed=stream(instance.seed, "carla"),
            ticks_per_step=ticks,
            buffer=self._open_buffer(),
        )
        reading: Reading = self._bridge.call("begin", config)
        self._votes = np.tile(np.array([NO_ACTOR, 0], np.int32), (labels.INSTANCE_IDS, 1))
        for row, actor in enumerate(reading.ids[1:]):
            if actor:
                self._votes[actor % labels.INSTANCE_IDS] = row, _FIRST_VOTES
        self._last: GroundTruth | None = None
        self._captures: dict[int, _Capture] = {}
        return self._sim_step(reading)

    def step(self, accel: float, steer: float) -> SimStep:
        """Hold a command, in m/s² and rad, for one step, and return the next step."""
        vehicle = self.instance.scenario.ego.vehicle
        self._engine.advance()
        # CARLA's tyres grip alike in any weather.
        grip = self._weather.friction * GRAVITY
        accel = min(max(accel, -vehicle.max_decel, -grip), vehicle.max_accel, grip)
        steer = min(max(steer, -vehicle.max_steer), vehicle.max_steer)
        return self._sim_step(self._bridge.call("step", accel, steer, self._targets()))

    def close(self) -> None:
        """Put the server back as it was, and release it."""
        self._bridge.close()
        self._last_instance = self._town = None
        if self._work_dir:
            self._work_dir.cleanup()
            self._work_dir = None

    def _town_road(self) -> tuple[str, Road | InputError]:
        """Return the name of the server's own map, and its road or why that cannot be read."""
        if self._town is None:
            town: Town = self._bridge.call("town")
            name = town.name.rpartition("/")[2]
            try:
                self._town = name, parse_opendrive(town.opendrive.encode(), name)
            except InputError as error:
                self._town = name, error
        return self._town

    def _choose_setting(self, own: ScenarioInstance) -> _Setting:
        if own.scenario.road.file or self._server.road == "own":
            return _Setting("file" if own.scenario.road.file else "own", own, [])
        (name, town), insists = self._town_road(), self._server.road == "town"
        try:
            if isinstance(town, InputError):
                raise NoFit(str(town))
            placed = place_in_town(own, town)
            problems = list(differences(own, placed, partial(self._bridge.call, "survey")))
            if problems and not insists:
                raise NoFit(problems[0])
        except NoFit as error:
            if insists:
                advice = "Load another town, or leave road=town out of the address."
                raise NoFit(f"the scenario does not fit {name}: {error} {advice}") from None
            return _Setting("own", own, [f"It was played on its own road, since it does not fit {name}: {error}"])
        remarks = [f"It was played in {name}.", *(f"It is another test there: {each}" for each in problems)]
        return _Setting("town", placed, remarks)

    def _remarks(self, own: ScenarioInstance, played: ScenarioInstance, world: LoadedWorld) -> Iterator[str]:
        """Yield what the scenario asks for and this world cannot give."""
        weather, shown = own.scenario.weather, {signal.name for signal in self._signals.values() if signal}
        if weather.light != "day" and weather.street_lamps and not world.has_street_lamps:
            yield "This map has no street lamps."
        if own.scenario.steel_plates:
            yield "CARLA shows no steel plate, so this says nothing about how a stack reacts to one."
        if any(
            signal.name not in shown for s, signal in played.route.stops if played.route.start < s < played.route.goal
        ):
            yield "The ego obeys a signal for which this map has no traffic light, so no camera shows it."
        for wanted, real in zip(own.actors[: len(own.scenario.actors)], played.actors, strict=False):
            if np.abs(real.size - wanted.size).max() > _NOTABLE_RESIZE:
                sizes = (" x ".join(f"{side:.1f}" for side in actor.size) for actor in (real, wanted))
                yield "'{}' is {} m, as its blueprint is, and not {} m.".format(real.name, *sizes)

    @property
    def _weather(self) -> Weather:
        return self.instance.scenario.weather_given(self._engine.variable)

    def _targets(self) -> Targets:
        """Return what the scenario wants of the world at the engine's step."""
        engine, state, weather = self._engine, self._engine.state, self._weather
        running = (state["odometer"] > 0) | (state["speed"] != 0)
        running[self._scripted_count :] = True
        time = engine.step * engine.dt
        return Targets(
            np.column_stack([state["x"], state["y"], state["heading"]]),
            engine.valid,
            np.column_stack([running & (weather.light != "day"), running & (state["accel"] < -_BRAKE_LAMP_DECEL)]),
            {light: int(signal.light(time)) if signal else None for light, signal in self._signals.items()},
            weather,
        )

    def _open_buffer(self) -> str:
        """Map the file that the child process writes the sensors' bytes to, and return its path."""
        self._slots = buffer_slots(self._rig.cameras, self._lidar)
        self._work_dir = self._work_dir or tempfile.TemporaryDirectory(prefix="jaywalk-", ignore_cleanup_errors=True)
        size = self._slots[-1].stop
        file = Path(self._work_dir.name) / f"sensors-{size}"
        self._buffer = np.asarray(np.memmap(file, np.uint8, "r+" if file.exists() else "w+", shape=size))
        return str(file)

    def _measured_states(self, reading: Reading) -> tuple[Ego, ActorStates]:
        """Return the states with CARLA's poses. Heights count from the ground below the ego."""
        engine, route, state, last = self._engine, self.instance.ego_route, self._engine.state, self._last
        headings = reading.poses[:, 3]
        if last:
            before = np.r_[last.ego.heading, last.actor_states.heading]
            headings = before + (headings - before + math.pi) % (2 * math.pi) - math.pi
        else:
            headings[0] = (along := route.line.pose(route.start)[2]) + wrap(headings[0] - along)
        x, y, ground, _, vx, vy = reading.poses[0].tolist()
        near = last.ego.station if last else route.start
        station = project_between(route.line.table, x, y, near - 5, near + max(15, 150 * engine.dt))[0]
        speed = math.hypot(vx, vy) * (math.hypot(vx, vy) > _STANDING_SPEED)
        ego = Ego(x, y, float(headings[0]), speed, reading.accel * (speed > 0), reading.steer, station)

        # A scripted actor has no velocity in CARLA, so it takes its behaviour's. The behaviours in turn see the others.
        poses, others = reading.poses[1:], slice(self._scripted_count, None)
        velocity = np.column_stack([state["vx"], state["vy"]])
        velocity[others] = poses[others, 4:]
        if last:
            # A walker that an AI controller drives may report no velocity.
            unreported = ~velocity.any(axis=1) & (self._on_foot == 1) & reading.valid[1:]
            unreported[: self._scripted_count] = False
            velocity[unreported] = (poses[:, :2] - last.actor_states.position[:, :2])[unreported] / engine.dt
        engine.follow(self._scripted_count, poses[others, :2], headings[1:][others], velocity[others])
        state["valid"][others] = reading.valid[1:][others]
        return ego, ActorStates(
            engine.kind,
            poses[:, :3] - (0, 0, ground),
            headings[1:].copy(),
            engine.size,
            velocity,
            state["accel"].copy(),
            state["odometer"].copy(),
            engine.look,
            engine.valid,
        )

    def _read_scan(self, reading: Reading, actor_states: ActorStates) -> LidarScan:
        lidar, raw = self._lidar, self._buffer[: POINT_BYTES * reading.point_count].view(np.float32).reshape(-1, 6)
        start = noise.starts(stream(self.instance.noise_seed, "lidar"), 1, self._engine.step)[0] // 2
        draws = (noise.normal_table()[start:], noise.uniform_table()[start:])
        optics = (lidar.position, lidar.range_noise, lidar.dropout)
        return LidarScan(
            *labels.read_scan(raw, np.array(reading.ids), actor_states.boxes, reading.sensor_poses[0], *optics, *draws)
        )

    def _read_camera(self, index: int, camera: Camera, scan: LidarScan, counts: Floats) -> tuple[Bytes, Ints32]:
        shape, (colours, instances) = (camera.height, camera.width), self._slots[1 + 2 * index : 3 + 2 * index]
        image, actor_ids = np.empty((*shape, 3), np.uint8), np.full(shape, NO_ACTOR, np.int32)
        labels.to_rgb(self._buffer[colours], image.ravel())
        pixels = self._buffer[instances].view(np.uint32).reshape(shape)
        labels.vote(pixels, *scan, camera.projection, self._on_foot, self._votes)
        labels.read_actor_ids(pixels, self._votes, self._on_foot, actor_ids, counts)
        return image, actor_ids

    def _read_sensors(self, reading: Reading, ego: Ego, actor_states: ActorStates) -> tuple[_Capture, ActorVisibility]:
        """Return this step's sensor data, and the visibility that follows from each actor's pixels and points."""
        cameras, scan = self._rig.cameras, self._read_scan(reading, actor_states)
        pixels = np.zeros((len(cameras), len(actor_states)))
        images = [self._read_camera(index, camera, scan, pixels[index]) for index, camera in enumerate(cameras)]
        points = np.bincount(scan.actor_ids[scan.actor_ids != NO_ACTOR], minlength=len(actor_states))
        projections = [
            _projection(camera, pose, ego, reading.poses[0, 2])
            for camera, pose in zip(cameras, reading.sensor_poses[1:], strict=True)
        ]
        counted = Counted(pixels, points / max(1 - self._lidar.dropout, 0.01), projections)
        return _Capture(images, scan), self._visibility_model.look(actor_states, ego, counted)

    def _delivered(self, present: _Capture) -> _Capture:
        """Return the newest data that each sensor has delivered, given its period, phase and delay."""
        step, sensors = self._engine.step, self._rig.sensors
        taken_at = [sensor.capture_step(step, self._engine.dt) for sensor in sensors]
        self._captures[step] = present
        self._captures = {past: each for past, each in self._captures.items() if past >= min(taken_at, default=step)}
        images: list[tuple[Bytes, Ints32]] = []
        scan = _NO_SCAN
        for sensor, past in zip(sensors, taken_at, strict=True):
            if isinstance(sensor.calibration, Camera):
                images.append(self._captures[past].images[len(images)])
            elif sensor.calibration is self._rig.lidar:
                scan = self._captures[past].scan
        return _Capture(images, scan)

    def _sim_step(self, reading: Reading) -> SimStep:
        ego, actor_states = self._measured_states(reading)
        present, visibility = self._read_sensors(reading, ego, actor_states)
        images, scan = self._delivered(present)
        rows = {actor: row for row, actor in enumerate(reading.ids[1:]) if actor}
        events = [{"time": round(time, 2), "actor": rows.get(other)} for time, other in reading.collisions]
        self._notes["collision_sensor"] += events[: _MAX_COLLISION_NOTES - len(self._notes["collision_sensor"])]
        self._notes["carried"], self.client_seconds = reading.carried, reading.client_seconds
        # What passes over or under the ego cannot touch it.
        distances = np.hypot(*(actor_states.position[:, :2] - ego[:2]).T)
        on_level = np.abs(actor_states.position[:, 2]) < HEADROOM + _STEEPEST_SLOPE * distances
        truth = self._engine.truth(
            ego,
            actor_states.replace(valid=actor_states.valid & on_level),
            visibility,
            lambda: scan.actor_ids,
            lambda camera: images[camera][1],
            hit_scenery=reading.has_fallen or any(event["actor"] is None for event in events),
        )
        changes = self.instance.scenario.weather_changes
        self._last = replace(truth, actor_states=actor_states, weather=self._weather if changes else None)
        return SimStep(Frame(lambda camera: images[camera][0], lambda: scan.points), self._last)


def _enclosed_sensors(rig: Rig, ego: ActorModel) -> Iterator[str]:
    length, width, height = ego.size
    for sensor in rig.sensors:
        if (np.abs(sensor.calibration.position) < (length / 2, width / 2, height)).all():
            yield f"The sensor '{sensor.name}' is within the box of {ego.blueprint}, whose body may block its view."


def _opendrive_of(instance: ScenarioInstance) -> str:
    from jaywalk.scenarios.roads import opendrive_export

    road = instance.scenario.road
    if road.file:
        return opendrive_export.in_world_frame(Path(road.file))
    if road.kind == "none":
        return opendrive_export.open_ground(np.array(route_poses(instance.route))[:, :2])
    return opendrive_export.to_opendrive(road)


def _projection(camera: Camera, pose: Floats, ego: Ego, ground: float) -> Floats:
    """Return (3, 4) from the level ego frame to the pixels of a camera with this pose, which pitches with the car."""
    level = np.eye(4)
    level[:2, :2], level[:3, 3] = rotation(ego.heading), (ego.x, ego.y, ground)
    straight = camera.model_copy(update={"x": 0.0, "y": 0.0, "z": 0.0, "yaw_deg": 0.0, "pitch_deg": 0.0})
    projection: Floats = straight.projection @ np.linalg.inv(pose) @ level
    return projection
