"""What agents use of the Leaderboard and of ScenarioRunner, for an environment that lacks them."""

from datetime import datetime
from enum import Enum, IntEnum
from typing import Any

Track = Enum("Track", {name: name for name in ("SENSORS", "MAP", "SENSORS_QUALIFIER", "MAP_QUALIFIER")})  # type: ignore[misc]


class RoadOption(IntEnum):
    """The manoeuvre that a waypoint belongs to. Networks take the value as their input."""

    VOID = -1
    LEFT = 1
    RIGHT = 2
    STRAIGHT = 3
    LANEFOLLOW = 4
    CHANGELANELEFT = 5
    CHANGELANERIGHT = 6


class GameTime:
    """The simulator's clock."""

    _tick: Any = None

    @classmethod
    def restart(cls) -> None:
        """Go back to the time before the first tick."""
        cls._tick = None

    @classmethod
    def on_carla_tick(cls, timestamp: Any) -> None:
        """Take a tick's `frame` and `elapsed_seconds`."""
        cls._tick = timestamp

    @classmethod
    def get_time(cls) -> float:
        """Return the time of the last tick, s."""
        return float(cls._tick.elapsed_seconds if cls._tick else 0)

    get_carla_time = get_time

    @classmethod
    def get_frame(cls) -> int:
        """Return the number of the last tick."""
        return int(cls._tick.frame if cls._tick else 0)

    get_wallclocktime = datetime.now


def downsample_route(route: list[tuple[Any, Any]], sample_factor: float) -> list[int]:
    """Return the indices of a route's ends, of each change of manoeuvre, and of a point every `sample_factor` m."""
    kept, metres = [0], 0.0
    for index in range(1, len(route)):
        (before, manoeuvre_before), (here, manoeuvre) = route[index - 1 : index + 1]
        begins = manoeuvre != manoeuvre_before and not manoeuvre_before.name.startswith("CHANGE")
        if begins or manoeuvre.name.startswith("CHANGE") or metres > sample_factor or index == len(route) - 1:
            kept, metres = [*kept, index], 0.0
        else:
            metres += here.location.distance(before.location)
    return kept


class SensorInterface:
    """Holds one tick's data, for an agent that replaces `__call__`."""

    def __init__(self, data: Any = None) -> None:
        self._data = data

    def get_data(self, frame: int = 0) -> Any:
        """Return each sensor's frame number and data, by its id."""
        return self._data


class AutonomousAgent:
    """The base class of agents, for either version of the Leaderboard."""

    constructor_calls_setup = False
    plan_spacing = 50.0

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        self.track = Track["SENSORS"]
        self._global_plan: Any = None
        self._global_plan_world_coord: Any = None
        self.sensor_interface = SensorInterface()
        self.wallclock_t0 = None
        if AutonomousAgent.constructor_calls_setup:
            self.setup((*arguments, *keywords.values())[0])

    def setup(self, path_to_conf_file: str) -> None:
        """Get ready for a route."""

    def sensors(self) -> list[dict[str, Any]]:
        """Return a description of each sensor."""
        return []

    def set_global_plan(self, global_plan_gps: list[Any], global_plan_world_coord: list[Any]) -> None:
        """Keep a sparse copy of the route."""
        kept = downsample_route(global_plan_world_coord, AutonomousAgent.plan_spacing)
        self._global_plan = [global_plan_gps[index] for index in kept]
        self._global_plan_world_coord = [global_plan_world_coord[index] for index in kept]

    def run_step(self, input_data: dict[str, Any], timestamp: float) -> Any:
        """Return the `carla.VehicleControl` for a step."""
        raise NotImplementedError(f"{type(self).__name__} has no run_step")

    def destroy(self) -> None:
        """Release what `setup` took."""

    def __call__(self) -> Any:
        """Run a step on the data that waits in `sensor_interface`."""
        return self.run_step(self.sensor_interface.get_data(GameTime.get_frame()), GameTime.get_time())
