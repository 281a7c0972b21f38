"""What passes between jaywalk and the child process that holds the client. It is all in jaywalk's frame."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from jaywalk.core.arrays import Floats
from jaywalk.core.world.rig import Camera, Lidar
from jaywalk.core.world.weather import Weather

TICKS_PER_STEP, TICK_SECONDS = 2, 0.05
"""CARLA's physics does not repeat at longer ticks."""
POINT_BYTES = 24


@dataclass
class ServerState:
    """How the server was before jaywalk came. With it, a new child can clean up after one that crashed."""

    version: str
    map: str
    settings: dict[str, Any]
    weather: dict[str, float]
    replaced_map: bool = False
    hidden: list[int] = field(default_factory=list)


class Model(NamedTuple):
    blueprint: str
    size: tuple[float, float, float]
    offset: tuple[float, float, float]
    """From the actor's origin to the centre of its box's bottom face, in its own frame, m."""
    substituted: bool
    """Whether CARLA's box was unsound, so that the usual size stands in for it."""


class ExistingActor(NamedTuple):
    """A vehicle or walker that is in the world already: parked scenery, or somebody else's actor."""

    id: int
    is_actor: bool
    kind: int
    box: tuple[float, float, float, float, float]
    """A ground box, world frame."""
    bottom: float
    height: float


class Town(NamedTuple):
    opendrive: str
    name: str
    residents: list[ExistingActor]
    spawn_points: list[tuple[float, float, float]]


class Spawn(NamedTuple):
    model: Model
    pose: tuple[float, float, float]
    by_traffic_manager: bool = False


class CarlaEpisodeConfig(NamedTuple):
    ego: Spawn
    speed: float
    actors: list[Spawn]
    residents: list[ExistingActor]
    """Those that count as truth. Their rows follow the actors'."""
    hidden: list[int]
    """Parked scenery that is in an actor's way."""
    cameras: tuple[Camera, ...]
    lidar: Lidar
    weather: Weather
    seed: int
    buffer: str
    """A file for the sensors' bytes, laid out as `buffer_slots` says. A pipe would take milliseconds."""


class Reading(NamedTuple):
    """One frame: the world's state and every sensor's data are of the same tick."""

    poses: Floats
    """(1 + N, 6) for the ego and then each actor: x, y and z of its box's bottom centre, heading, vx and vy."""
    ids: list[int]
    """CARLA's, in the same order; 0 for scenery."""
    accel: float
    sensors: Floats
    """(1 + C, 4, 4) from the LiDAR's frame, and each camera's, to the world; x forward, y left, z up."""
    points: int
    collisions: list[tuple[float, int]]
    """The time of each new event of the collision sensor, by its frame, and the other actor's id."""
    client_seconds: float
    """Spent inside the client's own calls, and waiting for the server."""


def buffer_slots(cameras: tuple[Camera, ...], lidar: Lidar) -> list[slice]:
    """The LiDAR's, then each camera's colour image and instance image."""
    sizes = [
        2 * POINT_BYTES * lidar.beams * lidar.columns,
        *(4 * c.width * c.height for c in cameras for _ in range(2)),
    ]
    return [slice(sum(sizes[:index]), sum(sizes[: index + 1])) for index in range(len(sizes))]
