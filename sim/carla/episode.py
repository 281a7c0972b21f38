"""One episode on the server: spawning, warming up, driving the ego and moving the actors, tick by tick."""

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
from jaywalk.sim.carla.messages import TICK_SECONDS, TICKS_PER_STEP, CarlaEpisodeConfig, Reading, Spawn
from jaywalk.sim.carla.pedals import Pedals
from jaywalk.sim.carla.sensors import Sensors

_FULL_LOCK = math.radians(70)
_KERB_HEIGHT = 0.15
_SETTLING_TICKS, _ROLLING_TICKS, _WAKING_TICKS = 12, 10, 60
_WALKER_SLACK = 0.04
"""A walker that has fallen this far behind, m, through a slow start or at a kerb, is put where it should be."""
_SPEED_PER_GEAR = 6.0
_WINGS_HEIGHT, _WINGS_SPACING = 200.0, 15.0
_GONE = 1e4


class CarlaEpisode:
    def __init__(
        self, client: Any, world: Any, town: Any, wardrobe: BlueprintCatalog, spec: CarlaEpisodeConfig, timeout: float
    ) -> None:
        self._client, self._world, self._town, self._wardrobe = client, world, town, wardrobe
        self._spec, self._timeout = spec, timeout
        self._sensors, self._pedals = Sensors(spec, wardrobe), Pedals(spec.speed)
        self._entrances = [spec.ego, *spec.actors]
        self._spawned: list[int] = []
        self._were_moving = np.zeros(len(self._entrances), bool)
        self._frame, self._client_seconds = 0, 0.0

    def begin(self, traffic_port: int) -> Reading:
        spec = self._spec
        # Spawning into an overlap fails, so everybody appears high up, and is then put in place.
        wings = [
            transform(_WINGS_SPACING * (n % 40), _WINGS_SPACING * (n // 40), _WINGS_HEIGHT, 0)
            for n in range(len(self._entrances))
        ]
        blueprints = [self._wardrobe.blueprint(entrance.model.blueprint) for entrance in self._entrances]
        self._ids = self._spawn([command.SpawnActor(*pair) for pair in zip(blueprints, wings, strict=True)])
        self._ego = ego = self._ids[0]
        self._targets = np.array([entrance.pose for entrance in self._entrances])
        commands = [command.ApplyVehicleControl(ego, carla.VehicleControl(brake=1.0, manual_gear_shift=True, gear=1))]
        for actor, entrance in zip(self._ids, self._entrances, strict=True):
            has_physics = actor == ego or entrance.by_traffic_manager or _walks(entrance)
            if not has_physics:
                commands.append(command.SetSimulatePhysics(actor, False))
            commands.append(command.ApplyTransform(actor, self._standing(entrance, entrance.pose, 0.05 * has_physics)))
        self._tick(commands)
        self._sensors.listen(self._world, self._spawn(self._sensors.spawn_commands(ego)))
        for _ in range(_SETTLING_TICKS):
            self._tick([])
        if not any(self._sensors.are_awake(self._tick([])) for _ in range(_WAKING_TICKS)):
            raise SimulatorError("a sensor sends no data. Is the server in no-rendering mode?")
        self._get_rolling()
        driven = [actor for actor, e in zip(self._ids, self._entrances, strict=True) if e.by_traffic_manager]
        self._run([command.SetAutopilot(actor, True, traffic_port) for actor in driven])
        self._first_frame = self._frame
        self._sensors.collisions()
        self._strangers = [(r.id, self._world.get_actor(r.id).bounding_box) for r in spec.residents if r.is_actor]
        return self._read()

    def _get_rolling(self) -> None:
        """Hold the ego at its speed, in a fitting gear, so that the speed does not sag once it is let go."""
        spec, ego = self._spec, self._world.get_actor(self._ego)
        x, y, heading = spec.ego.pose
        if spec.weather.light != "day":
            ego.set_light_state(
                carla.VehicleLightState(carla.VehicleLightState.Position | carla.VehicleLightState.LowBeam)
            )
        back = spec.speed * TICK_SECONDS
        before = self._standing(spec.ego, (x - back * math.cos(heading), y - back * math.sin(heading), heading))
        gear = min(1 + int(spec.speed / _SPEED_PER_GEAR), 5)
        throttle, brake = self._pedals.press(0.0, spec.speed, TICK_SECONDS)
        control = carla.VehicleControl(throttle=throttle, brake=brake, manual_gear_shift=True, gear=gear)
        ego.enable_constant_velocity(vector(spec.speed, 0))
        for _ in range(_ROLLING_TICKS):
            self._tick([command.ApplyVehicleControl(self._ego, control), command.ApplyTransform(self._ego, before)])
        ego.disable_constant_velocity()

    def step(self, accel: float, steer: float, targets: Floats) -> Reading:
        """`targets` is (N, 3): where the behaviours want each actor at the end of the step."""
        start, end = self._targets, np.vstack([self._targets[0], targets[: len(self._spec.actors)]])
        are_moving = (start != end).any(axis=1) & [not entrance.by_traffic_manager for entrance in self._entrances]
        # A walker's control lasts until the next, so one that has arrived needs one more.
        moving, self._were_moving = np.flatnonzero(are_moving | self._were_moving).tolist(), are_moving
        self._client_seconds = 0.0
        for tick in range(TICKS_PER_STEP):
            now, then = (start + (end - start) * (tick + done) / TICKS_PER_STEP for done in (0, 1))
            throttle, brake = self._pedals.press(accel, self._speed(), TICK_SECONDS)
            wheel = min(max(-steer / _FULL_LOCK, -1.0), 1.0)
            commands = [command.ApplyVehicleControl(self._ego, carla.VehicleControl(throttle, wheel, brake))]
            for row in moving:
                commands += self._move(row, now[row].tolist(), then[row].tolist())
            self._tick(commands)
        self._targets = end
        return self._read()

    def _move(self, row: int, now: list[float], then: list[float]) -> list[Any]:
        actor, entrance = self._ids[row], self._entrances[row]
        if not _walks(entrance):
            return [command.ApplyTransform(actor, self._standing(entrance, then))]
        x, y, _ = triple(self._state(actor).get_transform().location)
        commands = []
        if math.hypot(x - now[0], y - now[1]) > _WALKER_SLACK:
            commands.append(command.ApplyTransform(actor, self._standing(entrance, now, 0.02)))
            x, y = now[:2]
        distance = math.hypot(then[0] - x, then[1] - y) * (now[:2] != then[:2])
        # The direction's length would scale the speed.
        angle = math.atan2(then[1] - y, then[0] - x) if distance else then[2]
        control = carla.WalkerControl(vector(math.cos(angle), math.sin(angle)), distance / TICK_SECONDS)
        return [*commands, command.ApplyWalkerControl(actor, control)]

    def _standing(self, entrance: Spawn, pose: Any, lift: float = 0.0) -> Any:
        """The transform that stands the centre of the actor's box on the ground at a pose."""
        x, y, heading = pose
        place = self._town.get_waypoint(carla.Location(vector(x, y)), True, carla.LaneType.Any)
        ground = place.transform.location.z + _KERB_HEIGHT * (place.lane_type == carla.LaneType.Sidewalk)
        ahead, left, up = entrance.model.offset
        cos, sin = math.cos(heading), math.sin(heading)
        return transform(x - cos * ahead + sin * left, y - sin * ahead - cos * left, ground - up + lift, heading)

    def _run(self, commands: list[Any]) -> list[Any]:
        """Batches report their errors, which single controls do not. A batch that also ticks can deadlock."""
        started = perf_counter()
        responses: list[Any] = self._client.apply_batch_sync(commands, False) if commands else []
        self._client_seconds += perf_counter() - started
        return responses

    def _spawn(self, commands: list[Any]) -> list[int]:
        responses = self._run(commands)
        self._spawned += [response.actor_id for response in responses if not response.error]
        for response in responses:
            if response.error:
                raise SimulatorError(f"an actor could not be spawned: {response.error}.")
        return [response.actor_id for response in responses]

    def _tick(self, commands: list[Any]) -> int:
        for response in self._run(commands):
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
        """A handle on a removed actor would read zeros without complaint."""
        if (state := self._snapshot.find(actor)) is None:
            raise SimulatorError(f"actor {actor} has vanished from the world.")
        return state

    def _speed(self) -> float:
        state = self._state(self._ego)
        return max(float(state.get_velocity().dot(state.get_transform().get_forward_vector())), 0.0)

    def _row(self, actor: int, offset: tuple[float, float, float]) -> tuple[float, ...]:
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
        self._sensors.publish(measurements)
        rows = [
            (_GONE, _GONE, 0, 0, 0, 0)
            if e.by_traffic_manager and not self._snapshot.has_actor(actor)
            else self._row(actor, e.model.offset)
            for actor, e in zip(self._ids, self._entrances, strict=True)
        ]
        boxes = dict(self._strangers)
        for resident in self._spec.residents:
            if not resident.is_actor:
                rows.append((*resident.box[:2], resident.bottom, resident.box[2], 0, 0))
            elif self._snapshot.has_actor(resident.id):
                x, y, z = triple(boxes[resident.id].location)
                rows.append(self._row(resident.id, (x, y, z - resident.height / 2)))
            else:
                rows.append((_GONE, _GONE, 0, 0, 0, 0))
        ego = self._state(self._ego)
        return Reading(
            poses=np.array(rows, dtype=float),
            ids=self._ids + [resident.id * resident.is_actor for resident in self._spec.residents],
            accel=ego.get_acceleration().dot(ego.get_transform().get_forward_vector()),
            sensors=np.array([matrix_of(each.transform) for each in measurements[:1] + measurements[1::2]]),
            points=len(measurements[0]),
            collisions=[
                ((frame - self._first_frame) * TICK_SECONDS, other)
                for frame, other in self._sensors.collisions()
                if frame > self._first_frame
            ],
            client_seconds=self._client_seconds,
        )

    def end(self) -> None:
        """Sensors were spawned last, and go first."""
        self._sensors.stop(self._frame)
        self._run([command.DestroyActor(actor) for actor in reversed(self._spawned)])
        self._spawned = []


def _walks(entrance: Spawn) -> bool:
    return entrance.model.blueprint.startswith("walker.")
