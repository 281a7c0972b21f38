"""The options of `ros2`, with Autoware's topics as defaults."""

import os
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from jaywalk.core.config.base import Config, Word

RELAY = "/jaywalk"
"""A node that subscribes to an object topic under this prefix gets it from jaywalk alone."""
RESET, ROUTE, SET_SPEED = "/jaywalk/reset", "/jaywalk/route", "/jaywalk/set_speed"
CLOCK, TF, TF_STATIC = "/clock", "/tf", "/tf_static"


def _full_name(name: str) -> str:
    full = name if name.startswith("/") else f"/{name}"
    if not re.fullmatch(r"(/[A-Za-z_]\w*)+", full, re.ASCII):
        raise ValueError(f"'{name}' is no valid name for a ROS topic")
    return full


_Topic = Annotated[str, AfterValidator(_full_name)]


class CameraTopics(Config):
    """The two topics of one camera."""

    image: _Topic
    info: _Topic


class Topics(Config):
    """The topics that can be renamed."""

    lidar: _Topic = "/sensing/lidar/concatenated/pointcloud"
    cameras: tuple[CameraTopics, ...] = ()
    """In the order of the rig. A camera that is not listed keeps Autoware's names."""
    odometry: _Topic = "/localization/kinematic_state"
    acceleration: _Topic = "/localization/acceleration"
    detections: _Topic = "/perception/object_recognition/detection/objects"
    tracks: _Topic = "/perception/object_recognition/tracking/objects"
    forecasts: _Topic = "/perception/object_recognition/objects"
    control: _Topic = "/control/command/control_cmd"

    @model_validator(mode="after")
    def _check_distinct(self) -> Self:
        names = [name for name in vars(self).values() if isinstance(name, str)]
        names += [name for camera in self.cameras for name in (camera.image, camera.info)]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"{repeated[0]} is the name of two topics")
        return self

    def camera(self, index: int) -> CameraTopics:
        """Return the topics of one of the rig's cameras."""
        if index < len(self.cameras):
            return self.cameras[index]
        stem = f"/sensing/camera/camera{index}"
        return CameraTopics(image=f"{stem}/image_rect_color", info=f"{stem}/camera_info")


class RosSettings(Config):
    """The options of `ros2` in any slot."""

    launch: Annotated[str, Field(min_length=1)] | Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    """A shell command, or a program and its arguments, that runs the nodes. Without it, they must be running."""
    folder: str | None = None
    """Where `launch` runs."""
    restart: bool = True
    """Start `launch` afresh for each episode. Otherwise the nodes are cleared, as those without a `launch` are."""
    version: str | int | None = None
    """Names the nodes' code, which jaywalk cannot see. Only with it does a study resume."""
    topics: Topics = Topics()
    point_type: Word[Literal["xyzirc", "xyzi"]] = "xyzirc"
    """Autoware's points, or four floats."""
    trigger: Word[Literal["input", "clock"]] | None = None
    """What makes the nodes answer: their input, or a timer. By default it is found out in the first steps."""
    timeout: float = Field(30.0, gt=0)
    """How long the nodes may take to appear, and to answer one step, s."""
    settle: float = Field(1.0, ge=0)
    """The nodes count as complete once no publisher or subscriber has appeared for this long, s."""
    domain: int | None = Field(None, ge=0, le=232)
    """By default a launch gets a free domain, and running nodes are looked for in ROS_DOMAIN_ID."""
    discovery: Word[Literal["local", "network"]] = "local"

    @field_validator("launch", mode="before")
    @classmethod
    def _as_words(cls, launch: Any) -> Any:
        """YAML reads some arguments as numbers, and no shell is there to expand `~`."""
        if not isinstance(launch, list | tuple):
            return launch
        return [os.path.expanduser(str(word)) if type(word) in (str, int, float) else word for word in launch]


class PredictorSettings(RosSettings):
    """The options of `ros2` as the predictor."""

    input: Word[Literal["sensors", "detections", "tracks"]] | None = None
    """Where the run of nodes begins. By default it is found from what they subscribe to."""


class AgentSettings(RosSettings):
    """The options of `ros2` as the agent."""

    input: Word[Literal["sensors", "detections", "tracks", "forecasts"]] | None = None
    """Where the run of nodes begins. By default it is found from what they subscribe to."""
    steers: bool | None = None
    """With False the car follows the route. By default it does so until the nodes fill in `lateral`."""
