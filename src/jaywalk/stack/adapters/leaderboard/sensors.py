"""Reads what an agent's `sensors()` returns as a rig, and names all of it that cannot be given."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from pydantic import ValidationError

from jaywalk.core.config.base import Config
from jaywalk.core.world.rig import Camera, Lidar, Rig, RigConfig

STEP_SECONDS = 0.05
CAMERA, LIDAR = "sensor.camera.rgb", "sensor.lidar.ray_cast"
GNSS, IMU, SPEEDOMETER = "sensor.other.gnss", "sensor.other.imu", "sensor.speedometer"

_LIDAR = {
    "beams": 64,
    "columns": 938,
    "upper_deg": 10,
    "lower_deg": -30,
    "range": 85,
    "range_noise": 0,
    "dropout": 0.45,
}
"""The Leaderboard's, whatever an agent asks for. Its 600,000 rays a second at 10 Hz make 938 columns."""
_LEVEL = {CAMERA: ("roll",), LIDAR: ("roll", "pitch"), IMU: ("roll", "pitch")}
"""The angles that must be 0."""
_AGENTS_KEYS = {"fov_deg": "fov", "pitch_deg": "pitch"}


class Mount(Config):
    """A sensor's pose as CARLA gives it, in m and degrees: x forward, y right, and yaw to the right."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    roll: float = 0.0
    pitch: float = 0.0
    yaw: float = 0.0


class _Optics(Config):
    width: int
    height: int
    fov: float


class Request(NamedTuple):
    """One entry of `sensors()`."""

    id: str
    type: str
    mount: Mount


@dataclass
class SensorSuite:
    """An agent's sensors."""

    requests: list[Request] = field(default_factory=list)
    cameras: list[Camera] = field(default_factory=list)
    lidar: Lidar | None = None
    refused: list[str] = field(default_factory=list)
    """A phrase for each thing that cannot be given."""
    ignored: list[str] = field(default_factory=list)
    """A phrase for each key that has no effect, here or on the Leaderboard."""

    @classmethod
    def read(cls, entries: Any) -> Self:
        """Read the result of `sensors()`."""
        suite = cls()
        if not isinstance(entries, list):
            suite.refused.append(f"{entries!r:.60} from sensors(), which must be a list")
            return suite
        for entry in entries:
            if isinstance(entry, Mapping) and all(isinstance(entry.get(key), str) for key in ("id", "type")):
                suite.refused += [f"'{entry['id']}': {problem}" for problem in suite._add(entry)]
            else:
                suite.refused.append(f"{entry!r:.60}: a sensor needs a 'type' and an 'id', both as text")
        repeated = (name for name, count in Counter(each.id for each in suite.requests).items() if count > 1)
        suite.refused += [f"'{name}': several sensors with this id" for name in repeated]
        if not suite.refused:
            try:
                suite.rig()
            except ValidationError as error:
                suite.refused += _problems(error)
        return suite

    def rig(self) -> Rig | None:
        """Return its cameras and its LiDAR, or None if it has neither."""
        return RigConfig(cameras=tuple(self.cameras), lidar=self.lidar).build() if self.cameras or self.lidar else None

    def _add(self, entry: Mapping[str, Any]) -> Iterator[str]:
        name, kind = entry["id"], entry["type"]
        if kind not in (CAMERA, LIDAR, GNSS, IMU, SPEEDOMETER):
            yield f"a sensor of the type {kind}"
            return
        known = {"id", "type", *Mount.model_fields, *(_Optics.model_fields if kind == CAMERA else ())}
        self.ignored += [f"{key} of '{name}'" for key in entry if key not in known and not _is_every_step(key, entry)]
        try:
            mount = _part(Mount, entry)
            yield from (f"a {key} of {entry[key]}°" for key in _LEVEL.get(kind, ()) if getattr(mount, key) % 360)
            if kind == LIDAR and any(each.type == LIDAR for each in self.requests):
                yield "a second LiDAR"
            self.requests.append(Request(name, kind, mount))
            # CARLA puts a car's origin on the ground below its centre too, so only the handedness differs.
            place: dict[str, Any] = {"x": mount.x, "y": 0.0 - mount.y, "z": mount.z}
            if kind == LIDAR:
                self.lidar = Lidar(**_LIDAR | place)
            elif kind == CAMERA:
                optics = _part(_Optics, entry)
                place |= {"yaw_deg": (180 - mount.yaw) % 360 - 180, "pitch_deg": 0.0 - mount.pitch}
                self.cameras.append(
                    Camera(name=name, width=optics.width, height=optics.height, fov_deg=optics.fov, **place)
                )
        except ValidationError as error:
            yield from _problems(error)


def _part[Part: Config](model: type[Part], entry: Mapping[str, Any]) -> Part:
    return model.model_validate({key: entry[key] for key in model.model_fields if key in entry})


def _is_every_step(key: str, entry: Mapping[str, Any]) -> bool:
    if not isinstance(value := entry[key], int | float):
        return False
    return (key == "sensor_tick" and value <= STEP_SECONDS) or (key == "reading_frequency" and value >= 20)


def _problems(error: ValidationError) -> Iterator[str]:
    for each in error.errors():
        key = str(each["loc"][0])
        key = _AGENTS_KEYS.get(key, key)
        if each["type"] == "missing":
            yield f"a camera without '{key}'"
        elif key in ("y", "pitch") and isinstance(each["input"], float) and "than" in each["type"]:
            # These were mirrored, and their limits are symmetric.
            yield f"a {key} of {-each['input']:g}, beyond ±{abs(*each['ctx'].values()):g}"
        else:
            yield f"{key} = {each['input']!r:.30} ({each['msg'].removeprefix('Input ')})"
