"""Runs one episode on the server: spawns, warms up, drives the ego and moves the actors, tick by tick."""

import math
from time import perf_counter
from typing import Any

import carla
import numpy as np
from carla import command

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import SimulatorError
from jaywalk.sim.carla.blueprints import BlueprintCatalog
from jaywalk.sim.carla.handedness import heading_of, matrix_of, transform, triple, vector
from jaywalk.sim.carla.messages import TICK_SECONDS, CarlaEpisodeConfig, Reading, Spawn
from jaywalk.sim.carla.pedals import Pedals
from jaywalk.sim.carla.sensors import Sensors

_FULL_LOCK = math.radians(70)
_KERB_HEIGHT = 0.15
_SETTLING_TICKS, _ROLLING_TICKS, _SENSOR_START_TICKS = 12, 10, 60
_WALKER_SLACK = 0.04
"""A walker that has fallen this far behind, m, through a slow start or at a kerb, is put where it should be."""
_SPEED_PER_GEAR = 6.0
_SPAWN_HEIGHT, _SPAWN_SPACING = 200.0, 15.0
_VANISHED = (1e4, 1e4, 0, 0, 0, 0)
"""The row of `Reading.poses` for an actor that has left the world."""


class CarlaEpisode:
    """The actors and sensors of one episode, in the child process. Row 0 is the ego's."""

    def __init__(
        self,
        client: Any,
        world: Any,
        carla_map: Any,
        catalog: BlueprintCatalog,
        config: CarlaEpisodeConfig,
        timeout: float,
    ) -> None:
        self._client, self._world, self._map, self._catalog = client, world, carla_map, catalog
        self._config, self._timeout = config, timeout
        self._sensors, self._pedals = Sensors(config, catalog), Pedals(config.speed)
        self._spawns = [config.ego, *config.actors]
        self._spawned: list[int] = []
        self._were_moving = np.zeros(len(self._spawns), bool)
        self._frame, self._client_seconds = 0, 0.0

    def begin(self, traffic_port: int) -> Reading:
        """Spawn the actors and sensors, bring the ego up to speed, and return the first reading."""
        config = self._config
        # Spawning into an overlap fails, so every actor is spawned high up, and is then put in place.
        aloft = [
            transform(_SPAWN_SPACING * (n % 40), _SPAWN_SPACING * (n // 40), _SPAWN_HEIGHT, 0)
            for n in range(len(self._spawns))
        ]
        blueprints = [self._catalog.blueprint(spawn.model.blueprint) for spawn in self._spawns]
        self._ids = self._spawn_actors([command.SpawnActor(*pair) for pair in zip(blueprints, aloft, strict=True)])
        self._ego = ego = self._ids[0]
        self._targets = np.array([spawn.pose for spawn in self._spawns])
        commands = [command.ApplyVehicleControl(ego, carla.VehicleControl(brake=1.0, manual_gear_shift=True, gear=1))]
        for actor, spawn in zip(self._ids, self._spawns, strict=True):
            has_physics = actor == ego or spawn.by_traffic_manager or _is_walker(spawn)
            if not has_physics:
                commands.append(command.SetSimulatePhysics(actor, False))
            commands.append(command.ApplyTransform(actor, self._on_ground(spawn, spawn.pose, 0.05 * has_physics)))
        self._tick(commands)
        self._sensors.listen(self._world, self._spawn_actors(self._sensors.spawn_commands(ego)))
        for _ in range(_SETTLING_TICKS):
            self._tick([])
        if not any(self._sensors.have_started(self._tick([])) for _ in range(_SENSOR_START_TICKS)):
            raise SimulatorError("a sensor sends no data. Is the server in no-rendering mode?")
        self._reach_start_speed()
        driven = [actor for actor, spawn in zip(self._ids, self._spawns, strict=True) if spawn.by_traffic_manager]
        self._apply_batch([command.SetAutopilot(actor, True, traffic_port) for actor in driven])
        self._first_frame = self._frame
        self._sensors.collisions()
        existing = [each.id for each in config.existing_actors if each.is_actor]
        self._existing_boxes = {actor: self._world.get_actor(actor).bounding_box for actor in existing}
        return self._read()

    def _reach_start_speed(self) -> None:
        """Hold the ego at its speed, in a fitting gear, so that the speed does not sag once it is let go."""
        config, ego = self._config, self._world.get_actor(self._ego)
        x, y, heading = config.ego.pose
        if config.weather.light != "day":
            ego.set_light_state(
                carla.VehicleLightState(carla.VehicleLightState.Position | carla.VehicleLightState.LowBeam)
            )
        back = config.speed * TICK_SECONDS
        before = self._on_ground(config.ego, (x - back * math.cos(heading), y - back * math.sin(heading), heading))
        gear = min(1 + int(config.speed / _SPEED_PER_GEAR), 5)
        throttle, brake = self._pedals.press(0.0, config.speed, TICK_SECONDS)
        control = carla.VehicleControl(throttle=throttle, brake=brake, manual_gear_shift=True, gear=gear)
        ego.enable_constant_velocity(vector(config.speed, 0))
        for _ in range(_ROLLING_TICKS):
            self._tick([command.ApplyVehicleControl(self._ego, control), command.ApplyTransform(self._ego, before)])
        ego.disable_constant_velocity()

    def step(self, accel: float, steer: float, targets: Floats) -> Reading:
        """Run one step with the ego's command, in m/s² and rad, and return the reading at its end.

        `targets` is (N, 3): the x, y and heading that each actor should have by then, world frame.
        """
        start, end = self._targets, np.vstack([self._targets[0], targets[: len(self._config.actors)]])
        are_moving = (start != end).any(axis=1) & [not spawn.by_traffic_manager for spawn in self._spawns]
        # A walker's control lasts until the next, so one that has arrived needs one more.
        moving, self._were_moving = np.flatnonzero(are_moving | self._were_moving).tolist(), are_moving
        self._client_seconds = 0.0
        ticks = self._config.ticks_per_step
        for tick in range(ticks):
            now, then = (start + (end - start) * (tick + done) / ticks for done in (0, 1))
            throttle, brake = self._pedals.press(accel, self._speed(), TICK_SECONDS)
            wheel = min(max(-steer / _FULL_LOCK, -1.0), 1.0)
            commands = [command.ApplyVehicleControl(self._ego, carla.VehicleControl(throttle, wheel, brake))]
            for row in moving:
                commands += self._move(row, now[row].tolist(), then[row].tolist())
            self._tick(commands)
        self._targets = end
        return self._read()

    def _move(self, row: int, now: list[float], then: list[float]) -> list[Any]:
        actor, spawn = self._ids[row], self._spawns[row]
        if not _is_walker(spawn):
            return [command.ApplyTransform(actor, self._on_ground(spawn, then))]
        x, y, _ = triple(self._state(actor).get_transform().location)
        commands = []
        if math.hypot(x - now[0], y - now[1]) > _WALKER_SLACK:
            commands.append(command.ApplyTransform(actor, self._on_ground(spawn, now, 0.02)))
            x, y = now[:2]
        distance = math.hypot(then[0] - x, then[1] - y) * (now[:2] != then[:2])
        # The direction's length would scale the speed.
        angle = math.atan2(then[1] - y, then[0] - x) if distance else then[2]
        control = carla.WalkerControl(vector(math.cos(angle), math.sin(angle)), distance / TICK_SECONDS)
        return [*commands, command.ApplyWalkerControl(actor, control)]

    def _on_ground(self, spawn: Spawn, pose: Any, lift: float = 0.0) -> Any:
        """Return the transform that puts the centre of the actor's box on the ground at a pose."""
        x, y, heading = pose
        place = self._map.get_waypoint(carla.Location(vector(x, y)), True, carla.LaneType.Any)
        ground = place.transform.location.z + _KERB_HEIGHT * (place.lane_type == carla.LaneType.Sidewalk)
        ahead, left, up = spawn.model.offset
        # `from_body` would import numba, which the child process otherwise starts without.
        cos, sin = math.cos(heading), math.sin(heading)
        return transform(x - cos * ahead + sin * left, y - sin * ahead - cos * left, ground - up + lift, heading)

    def _apply_batch(self, commands: list[Any]) -> list[Any]:
        """Apply commands as a batch, since single controls report no errors. A batch that also ticks can deadlock."""
        started = perf_counter()
        responses: list[Any] = self._client.apply_batch_sync(commands, False) if commands else []
        self._client_seconds += perf_counter() - started
        return responses

    def _spawn_actors(self, commands: list[Any]) -> list[int]:
        responses = self._apply_batch(commands)
        self._spawned += [response.actor_id for response in responses if not response.error]
        for response in responses:
            if response.error:
                raise SimulatorError(f"an actor could not be spawned: {response.error}.")
        return [response.actor_id for response in responses]

    def _tick(self, commands: list[Any]) -> int:
        for response in self._apply_batch(commands):
            if response.error:
                raise SimulatorError(f"a command was refused: {response.error}.")
        started = perf_counter()
        self._frame = int(self._world.tick(self._timeout))
        self._snapshot = self._world.get_snapshot()
        self._client_seconds += perf_counter() - started
        if self._snapshot.frame != self._frame:
            raise SimulatorError("the world moved on by itself. Is another client ticking it?")
        return self._frame

    def _state(self, actor: int) -> Any:
        """Return an actor's snapshot. A handle on a removed actor would read zeros without an error."""
        if (state := self._snapshot.find(actor)) is None:
            raise SimulatorError(f"actor {actor} has vanished from the world.")
        return state

    def _speed(self) -> float:
        state = self._state(self._ego)
        return max(float(state.get_velocity().dot(state.get_transform().get_forward_vector())), 0.0)

    def _pose_row(self, actor: int, offset: tuple[float, float, float]) -> tuple[float, ...]:
        state = self._state(actor)
        pose = state.get_transform()
        return (
            *triple(pose.transform(carla.Location(vector(*offset)))),
            heading_of(pose.rotation),
            *triple(state.get_velocity())[:2],
        )

    def _read(self) -> Reading:
        started = perf_counter()
        measurements = self._sensors.gather(self._frame, self._timeout)
        self._client_seconds += perf_counter() - started
        self._sensors.write_to_buffer(measurements)
        rows = [
            _VANISHED
            if spawn.by_traffic_manager and not self._snapshot.has_actor(actor)
            else self._pose_row(actor, spawn.model.offset)
            for actor, spawn in zip(self._ids, self._spawns, strict=True)
        ]
        for existing in self._config.existing_actors:
            if not existing.is_actor:
                rows.append((*existing.box[:2], existing.bottom, existing.box[2], 0, 0))
            elif self._snapshot.has_actor(existing.id):
                x, y, z = triple(self._existing_boxes[existing.id].location)
                rows.append(self._pose_row(existing.id, (x, y, z - existing.height / 2)))
            else:
                rows.append(_VANISHED)
        ego = self._state(self._ego)
        return Reading(
            poses=np.array(rows, dtype=float),
            valid=[row is not _VANISHED for row in rows],
            ids=self._ids + [existing.id * existing.is_actor for existing in self._config.existing_actors],
            accel=ego.get_acceleration().dot(ego.get_transform().get_forward_vector()),
            sensor_poses=np.array([matrix_of(each.transform) for each in measurements[:1] + measurements[1::2]]),
            point_count=len(measurements[0]),
            collisions=[
                ((frame - self._first_frame) * TICK_SECONDS, other)
                for frame, other in self._sensors.collisions()
                if frame > self._first_frame
            ],
            client_seconds=self._client_seconds,
        )

    def end(self) -> None:
        """Destroy all that the episode spawned, the sensors first."""
        self._sensors.stop(self._frame)
        self._apply_batch([command.DestroyActor(actor) for actor in reversed(self._spawned)])
        self._spawned = []


def _is_walker(spawn: Spawn) -> bool:
    return spawn.model.blueprint.startswith("walker.")
