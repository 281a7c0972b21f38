"""Runs one episode on the server: spawns, warms up, drives the ego and reads the world, tick by tick."""

import math
from time import perf_counter
from typing import Any

import carla
import numpy as np
from carla import command

from jaywalk.core.errors import SimulatorError
from jaywalk.sim.carla import lights
from jaywalk.sim.carla.blueprints import EGO_ROLE_NAME, BlueprintCatalog
from jaywalk.sim.carla.ground import Ground
from jaywalk.sim.carla.handedness import heading_of, matrix_of, triple, vector
from jaywalk.sim.carla.messages import TICK_SECONDS, CarlaEpisodeConfig, Pose, Reading, Targets
from jaywalk.sim.carla.pedals import FULL_LOCK, Actuators, Pedals
from jaywalk.sim.carla.scripted_actors import LONGEST_DROP, ScriptedActors, placed
from jaywalk.sim.carla.sensors import Sensors

_SETTLING_TICKS, _ROLLING_TICKS, _SENSOR_START_TICKS = 12, 10, 60
_SPEED_PER_GEAR = 6.0
_VANISHED = (1e4, 1e4, 0, 0, 0, 0)
"""The row of `Reading.poses` for an actor that has left the world."""


class CarlaEpisode:
    """The actors and sensors of one episode, in the child process."""

    def __init__(
        self,
        client: Any,
        world: Any,
        ground: Ground,
        catalog: BlueprintCatalog,
        config: CarlaEpisodeConfig,
        timeout: float,
    ) -> None:
        self._client, self._world, self._ground, self._catalog = client, world, ground, catalog
        self._config, self._timeout, self._targets = config, timeout, config.targets
        self._sensors, self._pedals = Sensors(config, catalog), Pedals(config.speed)
        self._actuators = Actuators(config.vehicle)
        self._way = -1 if config.reverse else 1
        route = ground.along(config.route, config.level)
        self._level, self._actors = float(route[0, 2]), ScriptedActors(config.actors, ground, route, config.targets)
        self._spawned: list[int] = []
        self._measurements: list[Any] | None = None
        self._frame, self._client_seconds = 0, 0.0

    def begin(self, traffic_port: int) -> Reading:
        """Spawn the actors and sensors, bring the ego up to speed, and return the first reading."""
        config, actors, blueprint = self._config, self._actors, self._catalog.blueprint
        # Spawning into an overlap fails, so every actor is spawned high up, and is then put in place.
        blueprints = [blueprint(config.ego.blueprint, role_name=EGO_ROLE_NAME)]
        blueprints += [blueprint(spawn.model.blueprint) for spawn in config.actors]
        self._ego, *actors.ids = self._spawn_actors(
            [command.SpawnActor(each, actors.aloft(row)) for row, each in enumerate(blueprints, -1)]
        )
        self._tick(
            [
                command.ApplyVehicleControl(self._ego, carla.VehicleControl(brake=1, manual_gear_shift=True, gear=1)),
                self._put_ego(config.route[0], 0.05),
                *actors.first_commands(),
                *self._switch_lights(None),
            ]
        )
        self._sensors.listen(self._world, self._spawn_actors(self._sensors.spawn_commands(self._ego)))
        for _ in range(_SETTLING_TICKS):
            self._tick(actors.catch_falling(self._state))
        if not any(self._sensors.have_started(self._tick([])) for _ in range(_SENSOR_START_TICKS)):
            raise SimulatorError("a sensor sends no data. Is the server in no-rendering mode?")
        self._sensors.drain()
        self._measurements = []
        self._reach_start_speed()
        driven = [actor for actor, spawn in zip(actors.ids, config.actors, strict=True) if spawn.by_traffic_manager]
        self._apply_batch([command.SetAutopilot(actor, True, traffic_port) for actor in driven])
        self._first_frame = self._frame
        self._sensors.collisions()
        existing = [each.id for each in config.existing_actors if each.is_actor]
        present = self._world.get_actors(existing) if existing else []
        self._existing_centres = {actor.id: triple(actor.bounding_box.location) for actor in present}
        return self._read()

    def _put_ego(self, pose: Pose, lift: float = 0.0) -> Any:
        pose = (*pose[:2], pose[2] + math.pi * self._config.reverse)
        height, pitch = self._ground.height(pose[0], pose[1], self._level), self._ground.pitch(pose, self._level)
        return command.ApplyTransform(self._ego, placed(self._config.ego, pose, height + lift, pitch))

    def _switch_lights(self, before: Targets | None) -> list[Any]:
        """Set the weather and the traffic lights where they have changed, and return any command for the headlamps."""
        now = self._targets
        for light, colour in now.colours.items():
            if before is None or before.colours[light] != colour:
                lights.show_colour(self._world, light, colour)
        if before and before.weather == now.weather:
            return []
        lights.set_weather(self._world, now.weather)
        return [lights.vehicle_lamps(self._ego, now.weather.light != "day", False)]

    def _reach_start_speed(self) -> None:
        """Hold the ego at its speed, in a fitting gear, so that the speed does not sag once it is let go."""
        config, ego = self._config, self._world.get_actor(self._ego)
        x, y, heading = config.route[0]
        back = config.speed * TICK_SECONDS
        put_back = self._put_ego((x - back * math.cos(heading), y - back * math.sin(heading), heading))
        gear = -1 if config.reverse else min(1 + int(config.speed / _SPEED_PER_GEAR), 5)
        throttle, brake = self._pedals.press(0.0, config.speed, TICK_SECONDS)
        control = carla.VehicleControl(throttle, 0.0, brake, reverse=config.reverse, manual_gear_shift=True, gear=gear)
        ego.enable_constant_velocity(vector(self._way * config.speed, 0))
        for _ in range(_ROLLING_TICKS):
            self._tick([command.ApplyVehicleControl(self._ego, control), put_back])
        ego.disable_constant_velocity()

    def step(self, accel: float, steer: float, targets: Targets) -> Reading:
        """Run one step with the ego's command, in m/s² and rad, and return the reading at its end."""
        ticks, before, self._targets = self._config.ticks_per_step, self._targets, targets
        self._client_seconds = 0.0
        due = self._actors.catch_falling(self._state) + self._actors.begin_step(targets, ticks * TICK_SECONDS)
        due += self._switch_lights(before)
        for tick in range(ticks):
            effort = self._actuators.follow(accel, steer)
            throttle, brake = self._pedals.press(effort, self._speed(), TICK_SECONDS)
            wheel = min(max(-self._way * self._actuators.wheels / FULL_LOCK, -1.0), 1.0)
            control = carla.VehicleControl(throttle, wheel, brake, reverse=self._config.reverse)
            due += self._actors.tick_commands(tick, ticks, self._state)
            self._tick([command.ApplyVehicleControl(self._ego, control), *due])
            due = []
        return self._read()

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
        if self._snapshot.frame != self._frame:
            raise SimulatorError("the world moved on by itself. Is another client ticking it?")
        if self._measurements is not None:
            # 0.9.15 numbers an image once it is rendered, so one that is not waited for gets the next tick's number.
            self._measurements = self._sensors.gather(self._frame, self._timeout)
        self._client_seconds += perf_counter() - started
        return self._frame

    def _state(self, actor: int) -> Any:
        """Return an actor's snapshot. A handle on a removed actor would read zeros without an error."""
        if (state := self._snapshot.find(actor)) is None:
            raise SimulatorError(f"actor {actor} has vanished from the world.")
        return state

    def _speed(self) -> float:
        state = self._state(self._ego)
        return max(self._way * float(state.get_velocity().dot(state.get_transform().get_forward_vector())), 0.0)

    def _pose_row(self, actor: int, offset: tuple[float, float, float]) -> tuple[float, ...]:
        state = self._state(actor)
        pose = state.get_transform()
        return (
            *triple(pose.transform(carla.Location(vector(*offset)))),
            heading_of(pose.rotation),
            *triple(state.get_velocity())[:2],
        )

    def _pose_rows(self) -> list[tuple[float, ...]]:
        x, y, z, heading, *velocity = self._pose_row(self._ego, self._config.ego.offset)
        rows = [(x, y, z, heading + math.pi * self._config.reverse, *velocity)]
        for row, (actor, spawn) in enumerate(zip(self._actors.ids, self._config.actors, strict=True)):
            if spawn.by_traffic_manager and not self._snapshot.has_actor(actor):
                rows.append(_VANISHED)
            elif spawn.by_traffic_manager or self._targets.valid[row]:
                rows.append(self._pose_row(actor, spawn.model.offset))
            else:
                x, y, heading = self._targets.poses[row].tolist()
                rows.append((x, y, self._level, heading, 0, 0))
        for existing in self._config.existing_actors:
            if not existing.is_actor:
                rows.append((*existing.box[:2], existing.bottom, existing.box[2], 0, 0))
            elif self._snapshot.has_actor(existing.id):
                x, y, z = self._existing_centres[existing.id]
                rows.append(self._pose_row(existing.id, (x, y, z - existing.height / 2)))
            else:
                rows.append(_VANISHED)
        return rows

    def _read(self) -> Reading:
        measurements, rows, ego = self._measurements, self._pose_rows(), self._state(self._ego)
        assert measurements
        self._sensors.write_to_buffer(measurements)
        self._level = self._ground.height(rows[0][0], rows[0][1], self._level)
        return Reading(
            poses=np.array(rows, dtype=float),
            valid=[row is not _VANISHED for row in rows],
            ids=[self._ego, *self._actors.ids, *(each.id * each.is_actor for each in self._config.existing_actors)],
            accel=self._way * ego.get_acceleration().dot(ego.get_transform().get_forward_vector()),
            steer=self._actuators.wheels,
            has_fallen=rows[0][2] < self._level - 2 * LONGEST_DROP,
            carried=sorted(self._actors.carried),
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
