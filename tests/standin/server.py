"""The world, and the calls that the client makes on it. Methods are named as on the wire."""

import math
import os
import struct
import threading
import time
from copy import deepcopy

import msgpack
import numpy as np

from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.world.lane_strips import ground_height, lane_strips
from jaywalk.scenarios.roads.opendrive import parse_opendrive
from standin import frames
from standin.actors import Actor, definitions
from standin.sensors import COLLISION, WORLD_STATE, SensorRenderer
from standin.wire import Bare, Refusal, Streams, answer_calls, listen, wrapped

ASYNCHRONOUS = [False, False, [False], True, 0.01, 10, 0.0, True, 3000.0, 2000.0, True]
_STATE_STREAM, _LOST_AT_FIRST = 1, 3
_ORIGIN = [[0, 0, 0], [0, 0, 0]]


def _ground_box(actor):
    return np.array([*frames.on_map(actor.foot)[:2], frames.map_heading(actor.pose), *actor.size[:2]])


class Server:
    def __init__(self, town, version):
        self.lock, self.streams, self._version, self.town = threading.RLock(), Streams(), version, town
        self.settings, self.weather = list(ASYNCHRONOUS), [5.0] * 5 + [45.0] + [0.0] * 8
        self.episode = self.frame = self.seconds = 0
        self.last_id, self.faults, self.counts = 100, {}, {"loads": 0, "collisions": 0, "silent": 0}
        self.traffic_manager = None
        self.load_new_episode("Standin", True, 0)
        self._compile_kernels()
        self.port = listen(lambda connection: answer_calls(connection, self, self.lock))
        threading.Thread(target=self._free_run, daemon=True).start()

    def _compile_kernels(self):
        """Run every sensor once, since a tick that compiles would outlast a client's timeout."""
        car = self.spawn_actor([1, "vehicle.seat.leon", []], deepcopy(self.spawn_points[0]))[0]
        self.spawn_actor([1, "walker.pedestrian.0001", []], deepcopy(self.spawn_points[1]))
        for uid, name, _, attributes in definitions():
            if name.startswith("sensor."):
                self.spawn_actor_with_parent([uid, name, [row[:3] for row in attributes]], [[0, 0, 2], [0, 0, 0]], car)
        for _ in range(_LOST_AT_FIRST + 1):
            self._tick()
        for actor in list(self.actors):
            self.destroy_actor(actor)

    def _free_run(self):
        while True:
            time.sleep(0.02)
            with self.lock:
                if not self.settings[0]:
                    self._tick()

    # The tests' own calls.

    def standin_status(self):
        hidden = sorted(self.hidden)
        actors = [actor.name for actor in self.actors.values()]
        return {
            "actors": actors,
            "settings": self.settings,
            "weather": self.weather,
            "map": self.name,
            "hidden": hidden,
        }

    def standin_counts(self):
        return self.counts | {"frame": self.frame}

    def standin_faults(self, faults):
        """Replace the injected faults.

        `stall` and `die` count a client's ticks until they happen, and `lose_frames` and `garble` the ticks with
        sensors. `lose_states` counts the world states that are lost from now, and `refuse` names a blueprint that
        cannot be spawned. `engine_ids` gives instance ids that are not the actors', and `late=False` stops late frames.
        """
        self.faults = faults

    # Episodes and maps.

    def version(self):
        return self._version

    def get_episode_info(self):
        return [self.episode, [self.streams.token(_STATE_STREAM)]]

    def get_sensor_token(self, stream):
        return [self.streams.token(stream)]

    def get_episode_settings(self):
        return self.settings

    def set_episode_settings(self, settings):
        self.settings = settings
        return self.frame

    def get_required_files(self, _):
        return []

    query_lights_state = get_required_files

    def get_weather_parameters(self):
        return self.weather

    def set_weather_parameters(self, weather):
        self.weather, self.renderer = weather, None

    def copy_opendrive_to_file(self, text, _):
        self.sent = text

    def load_new_episode(self, name, reset_settings, _):
        for actor in list(getattr(self, "actors", ())):
            self.destroy_actor(actor)
        self.name = name or self.name
        self.opendrive = self.sent if self.name == "OpenDriveMap" else self.town
        self.road = parse_opendrive(self.opendrive.encode(), self.name)
        self.actors, self.hidden, self.renderer, self.touching = {}, set(), None, set()
        self.settings = list(ASYNCHRONOUS) if reset_settings else self.settings
        self.episode += 1
        self.counts["loads"] += 1
        long_lanes = [lane for lane in self.road.lanes if lane.kind == "driving" and lane.centre.length > 60]
        self.spawn_points = [self._pose(*lane.centre.pose(s), 0.3) for lane in long_lanes for s in (15, 45)]
        # Parked cars are meshes, not actors.
        poses = [self._pose(*lane.centre.pose(40, -3.4)) for lane in long_lanes if self.name != "OpenDriveMap"]
        self.scenery = [Actor(-1 - n, [1, "vehicle.seat.leon", []], pose) for n, pose in enumerate(poses)]

    @staticmethod
    def _pose(east, north, heading, up=0.0):
        return [[east, -north, up], [0.0, -math.degrees(heading), 0.0]]

    def get_map_info(self):
        return [f"Carla/Maps/{self.name}", self.spawn_points]

    def get_map_data(self):
        return self.opendrive

    def get_environment_objects(self, tag):
        return [
            [
                each.pose,
                [frames.place(each.pose, each.centre).tolist(), each.box()[1], each.pose[1]],
                10**12 - each.id,
                "SM",
                tag,
            ]
            for each in self.scenery
            if each.tag == tag
        ]

    def enable_environment_objects(self, ids, enable):
        self.hidden, self.renderer = self.hidden - set(ids) if enable else self.hidden | set(ids), None

    # Actors.

    def get_actor_definitions(self):
        return definitions()

    def spawn_actor(self, description, pose):
        return self.spawn_actor_with_parent(description, pose, 0)

    def spawn_actor_with_parent(self, description, pose, parent, *_):
        actor = Actor(self.last_id + 1, description, pose, parent)
        level = [other for other in self._bodies() if abs(other.foot[2] - actor.foot[2]) < 2]
        blocked = actor.tag and any(box_gap(_ground_box(actor), _ground_box(other)) <= 0 for other in level)
        if blocked or self.faults.get("refuse") == actor.name:
            raise Refusal("Spawn failed because of collision at spawn position")
        self.last_id += 1
        actor.token = b"" if actor.tag else self.streams.token(actor.id)
        self.actors[actor.id], self.renderer = actor, None
        return actor.packed()

    def _actor(self, number):
        if number not in self.actors:
            raise Refusal("actor not found")
        return self.actors[number]

    def _bodies(self):
        return [a for a in self.actors.values() if a.tag] + [
            a for a in self.scenery if 10**12 - a.id not in self.hidden
        ]

    def get_actors_by_id(self, ids):
        return [self.actors[number].packed() for number in ids if number in self.actors]

    def get_actor_bounding_box(self, number):
        return self._actor(number).box()

    def destroy_actor(self, number):
        self.streams.end(self._actor(number).id)
        del self.actors[number]
        self.renderer = None
        return True

    def enable_actor_constant_velocity(self, number, velocity):
        self._actor(number).constant_velocity = velocity

    def disable_actor_constant_velocity(self, number):
        self._actor(number).constant_velocity = None

    def set_vehicle_light_state(self, number, _):
        self._actor(number)

    def apply_batch(self, commands, _):
        return Bare(wrapped(self._command, command[0]) for command in commands)

    def _command(self, index, fields):
        if index == 0:
            return self.spawn_actor_with_parent(fields[0], fields[1], fields[2][-1] or 0)[0]
        actor = self._actor(fields[0])
        match index:
            case 1:
                self.destroy_actor(actor.id)
            case 2 | 4:
                actor.control = fields[1]
            case 6:
                actor.pose = deepcopy(fields[1])
            case 14:
                actor.physics = fields[1]
        return actor.id

    # What the Traffic Manager, which runs in the client, asks of a server.

    def is_traffic_manager_running(self, _):
        return self.traffic_manager is not None

    def add_traffic_manager_running(self, place):
        self.traffic_manager = place
        return True

    def destroy_traffic_manager(self, _):
        self.traffic_manager = None
        return True

    def set_actor_autopilot(self, number, _):
        self._actor(number)

    def reset_all_traffic_lights(self):
        pass

    def get_vehicle_light_states(self):
        return []

    def set_actor_simulate_physics(self, number, physics):
        self._actor(number).physics = physics

    # Time.

    def _is_due(self, fault):
        if fault in self.faults:
            self.faults[fault] -= 1
        return self.faults.get(fault, 0) < 0

    def tick_cue(self):
        # The world's own ticks do not count, or these faults would depend on how fast a client starts.
        if self._is_due("die"):
            os._exit(1)
        if self._is_due("stall"):
            del self.faults["stall"]
            time.sleep(8)
        return self._tick()

    def _tick(self):
        dt = self.settings[2][-1] or 0.02
        self.frame, self.seconds = self.frame + 1, self.seconds + dt
        pavements = lane_strips(self.road, "pavement")
        for actor in self.actors.values():
            if actor.tag and actor.physics:
                actor.move(dt, ground_height(pavements, *frames.on_map(actor.foot)[:2]))
        poses = {
            a.id: frames.attach(self.actors[a.parent].pose, a.pose) if a.parent in self.actors else a.pose
            for a in self.actors.values()
        }
        state = struct.pack("<Qdf3iI", self.episode, time.time(), dt, 0, 0, 0, 0)
        state += b"".join(actor.state(poses[actor.id]) for actor in self.actors.values())
        if "lose_states" not in self.faults or self._is_due("lose_states"):
            self.streams.send(_STATE_STREAM, WORLD_STATE, self.frame, self.seconds, _ORIGIN, state)

        sensors = [actor for actor in self.actors.values() if not actor.tag and actor.parent in self.actors]
        losing, garbling = bool(sensors) and self._is_due("lose_frames"), bool(sensors) and self._is_due("garble")
        for sensor in sensors:
            sensor.ticks += 1
            if sensor.name.endswith("collision"):
                self._report_collisions(sensor, poses[sensor.id])
            elif sensor.ticks > _LOST_AT_FIRST and not (losing and sensor.name.endswith("rgb")):
                self.renderer = self.renderer or SensorRenderer(
                    self.road, self._bodies(), self.weather, self.faults.get("engine_ids", False)
                )
                kind, body = self.renderer.measure(sensor, poses[sensor.id], self.frame, dt)
                late = 0.03 * (self.frame % 14 == 0 and "camera" in sensor.name and self.faults.get("late", True))
                self.streams.send(
                    sensor.id, 250 if garbling else kind, self.frame, self.seconds, poses[sensor.id], body, late
                )
        if garbling:
            del self.faults["garble"]
        return self.frame

    def _report_collisions(self, sensor, pose):
        ego = self.actors[sensor.parent]
        for other in self.actors.values():
            if other.tag and other is not ego and box_gap(_ground_box(ego), _ground_box(other)) <= 0:
                silent = other.tag == 19 or other.attributes.get("is_invincible") == "true"
                self.counts["silent" if silent else "collisions"] += 1
                if not silent:
                    body = msgpack.packb([ego.packed(), other.packed(), [0.0, 0.0, 0.0]])
                    self.streams.send(sensor.id, COLLISION, self.frame, self.seconds, pose, body)
