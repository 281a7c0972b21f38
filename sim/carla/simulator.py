"""A CARLA server as a `Simulator`."""

import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from jaywalk.core.arrays import Bytes, Floats, Ints32
from jaywalk.core.errors import InputError
from jaywalk.core.geometry.frames import rotation, wrap
from jaywalk.core.geometry.polyline import project_between
from jaywalk.core.randomness import stream
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Ego, Frame
from jaywalk.core.world.kinds import Kind
from jaywalk.core.world.rig import Camera, Lidar, Rig
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim import noise
from jaywalk.sim.actor_engine import ActorEngine
from jaywalk.sim.actor_states import ActorStates, Props
from jaywalk.sim.carla import labels
from jaywalk.sim.carla.address import Address
from jaywalk.sim.carla.bridge import Bridge
from jaywalk.sim.carla.messages import POINT_BYTES, CarlaEpisodeConfig, Reading, buffer_slots
from jaywalk.sim.carla.spawn_plan import cast
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth, LidarScan, SimStep
from jaywalk.sim.visibility import Counted, VisibilityModel

_HEAD_START = 3
"""Votes that an actor's own id starts with as its instance id."""
_STANDING = 0.02


class CarlaSimulator:
    name, repeatable, props = "carla", False, Props.empty()

    def __init__(self, address: Address) -> None:
        self.address, self._server, self._bridge = str(address), address, Bridge(address)
        self._asked: ScenarioInstance | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self.client_seconds = 0.0
        """What the last step spent in the client's own calls."""

    @property
    def instance(self) -> ScenarioInstance:
        return self._engine.instance

    def notes(self) -> dict[str, Any]:
        return self._notes

    def reset(self, instance: ScenarioInstance, rig: Rig, dt: float = DEFAULT_STEP_SECONDS) -> SimStep:
        if dt != DEFAULT_STEP_SECONDS:
            raise InputError(f"CARLA runs in steps of {DEFAULT_STEP_SECONDS:g} s, not {dt:g} s.")
        road, server = instance.scenario.road, self._server
        opendrive = None
        if road.file:
            opendrive = Path(road.file).read_text(encoding="utf-8-sig", errors="replace").lstrip()
        elif server.road == "own":
            from jaywalk.scenarios.roads.opendrive_export import to_opendrive

            opendrive = to_opendrive(road)
        town = self._bridge.call("prepare", opendrive, server.reload and self._asked in (None, instance))
        self._asked = instance
        casting = cast(
            instance, town, bool(opendrive), server.traffic, lambda wanted: self._bridge.call("models", wanted)
        )
        self._engine, self._rig, self._visibility_model = (
            ActorEngine(casting.instance, dt),
            rig,
            VisibilityModel(rig, self.props),
        )
        self._lidar = rig.lidar or Lidar()
        self._slots = buffer_slots(rig.cameras, self._lidar)
        self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="jaywalk-", ignore_cleanup_errors=True)
        buffer = Path(self._scratch.name) / f"sensors-{self._slots[-1].stop}"
        self._buffer = np.asarray(
            np.memmap(buffer, np.uint8, "r+" if buffer.exists() else "w+", shape=self._slots[-1].stop)
        )
        self._scripted = sum(not actor.by_traffic_manager for actor in casting.actors)
        self._on_foot = (self._engine.kind <= Kind.CHILD).astype(np.int64)
        self._notes: dict[str, Any] = {
            "version": self._bridge.found and self._bridge.found.version,
            "map": town.name,
            "ego": casting.ego.model.blueprint,
            "substituted_sizes": sorted({actor.model.blueprint for actor in casting.actors if actor.model.substituted}),
            "collision_sensor": [],
        }
        weather, seed = instance.scenario.weather, stream(instance.seed, "carla")
        spec = CarlaEpisodeConfig(
            casting.ego, instance.start_speed, *casting[2:], rig.cameras, self._lidar, weather, seed, str(buffer)
        )
        reading: Reading = self._bridge.call("begin", spec)
        self._ballot = np.tile(np.array([NO_ACTOR, 0], np.int32), (labels.INSTANCE_IDS, 1))
        for row, actor in enumerate(reading.ids[1:]):
            if actor:
                self._ballot[actor % labels.INSTANCE_IDS] = row, _HEAD_START
        self._last: GroundTruth | None = None
        return self._moment(reading, 0.0)

    def step(self, accel: float, steer: float) -> SimStep:
        engine, vehicle = self._engine, self.instance.scenario.ego.vehicle
        engine.advance()
        targets = np.column_stack([engine.state[name] for name in ("x", "y", "heading")])
        accel = min(max(accel, -vehicle.max_decel), vehicle.max_accel)
        steer = min(max(steer, -vehicle.max_steer), vehicle.max_steer)
        return self._moment(self._bridge.call("step", accel, steer, targets), steer)

    def close(self) -> None:
        self._bridge.close()
        self._asked = None
        if self._scratch:
            self._scratch.cleanup()
            self._scratch = None

    def _measured(self, reading: Reading, steer: float) -> tuple[Ego, ActorStates]:
        """Poses are CARLA's, with heights counted from the ground below the ego."""
        engine, route, state, last = self._engine, self.instance.route, self._engine.state, self._last
        headings = reading.poses[:, 3]
        if last:
            before = np.r_[last.ego.heading, last.actor_states.heading]
            headings = before + (headings - before + math.pi) % (2 * math.pi) - math.pi
        else:
            headings[0] = (along := route.line.pose(route.start)[2]) + wrap(headings[0] - along)
        x, y, ground, _, vx, vy = reading.poses[0].tolist()
        near = last.ego.station if last else route.start
        station = project_between(route.line.table, x, y, near - 5, near + 15)[0]
        speed = math.hypot(vx, vy) * (math.hypot(vx, vy) > _STANDING)
        ego = Ego(x, y, float(headings[0]), speed, reading.accel * (speed > 0), steer, station)

        # An actor that is carried along has no velocity in CARLA, so take the behaviours'. They in turn see the others.
        poses, others = reading.poses[1:], slice(self._scripted, None)
        velocity = np.column_stack([state["vx"], state["vy"]])
        velocity[others] = poses[others, 4:]
        engine.follow(self._scripted, poses[others, :2], headings[1:][others], velocity[others])
        position = poses[:, :3] - (0, 0, ground)
        return ego, ActorStates(
            engine.kind,
            position,
            headings[1:].copy(),
            engine.size,
            velocity,
            state["accel"].copy(),
            state["odometer"].copy(),
            engine.look,
            engine.valid,
        )

    def _sweep(self, reading: Reading, actor_states: ActorStates) -> LidarScan:
        lidar, raw = self._lidar, self._buffer[: POINT_BYTES * reading.points].view(np.float32).reshape(-1, 6)
        start = noise.starts(stream(self.instance.seed, "lidar"), 1, self._engine.step)[0] // 2
        draws = (noise.normal_table()[start:], noise.uniform_table()[start:])
        optics = (lidar.position, lidar.range_noise, lidar.dropout)
        return LidarScan(
            *labels.read_sweep(raw, np.array(reading.ids), actor_states.boxes, reading.sensors[0], *optics, *draws)
        )

    def _camera(self, index: int, camera: Camera, sweep: LidarScan, counts: Floats) -> tuple[Bytes, Ints32]:
        shape, (colours, instances) = (camera.height, camera.width), self._slots[1 + 2 * index : 3 + 2 * index]
        image, actor_ids = np.empty((*shape, 3), np.uint8), np.full(shape, NO_ACTOR, np.int32)
        labels.to_rgb(self._buffer[colours], image.ravel())
        pixels = self._buffer[instances].view(np.uint32).reshape(shape)
        labels.vote(pixels, *sweep, camera.projection, self._on_foot, self._ballot)
        labels.read_owners(pixels, self._ballot, self._on_foot, actor_ids, counts)
        return image, actor_ids

    def _moment(self, reading: Reading, steer: float) -> SimStep:
        ego, actor_states = self._measured(reading, steer)
        cameras, sweep = self._rig.cameras, self._sweep(reading, actor_states)
        pixels = np.zeros((len(cameras), len(actor_states)))
        views = [self._camera(index, camera, sweep, pixels[index]) for index, camera in enumerate(cameras)]
        returns = np.bincount(sweep.actor_ids[sweep.actor_ids != NO_ACTOR], minlength=len(actor_states)) / max(
            1 - self._lidar.dropout, 0.01
        )
        projections = [
            _projection(c, pose, ego, reading.poses[0, 2]) for c, pose in zip(cameras, reading.sensors[1:], strict=True)
        ]
        visibility = self._visibility_model.look(actor_states, ego, Counted(pixels, returns, projections))
        if self._rig.lidar is None:
            sweep = LidarScan(sweep.points[:0], sweep.actor_ids[:0])

        rows = {actor: row for row, actor in enumerate(reading.ids[1:]) if actor}
        events = [{"time": round(time, 2), "actor": rows.get(other)} for time, other in reading.collisions]
        self._notes["collision_sensor"] += events[: 20 - len(self._notes["collision_sensor"])]
        self.client_seconds = reading.client_seconds
        self._last = self._engine.truth(
            ego,
            actor_states,
            visibility,
            lambda: sweep.actor_ids,
            lambda camera: views[camera][1],
            hit_scenery=any(e["actor"] is None for e in events),
        )
        return SimStep(Frame(lambda camera: views[camera][0], lambda: sweep.points), self._last)


def _projection(camera: Camera, pose: Floats, ego: Ego, ground: float) -> Floats:
    """(3, 4) from the level ego frame to the pixels of a camera that has this pose, pitched as the car is."""
    level = np.eye(4)
    level[:2, :2], level[:3, 3] = rotation(ego.heading), (ego.x, ego.y, ground)
    straight = camera.model_copy(update={"x": 0.0, "y": 0.0, "z": 0.0, "yaw_deg": 0.0, "pitch_deg": 0.0})
    projection: Floats = straight.projection @ np.linalg.inv(pose) @ level
    return projection
