"""The messages that tell nodes about the ego, its route and its sensors' data."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats32
from jaywalk.core.records import Context, Ego, Frame, Setup
from jaywalk.core.world.rig import Lidar
from jaywalk.stack.adapters.ros2 import frames
from jaywalk.stack.adapters.ros2.messages import Message, header, new
from jaywalk.stack.adapters.ros2.settings import ROUTE, SET_SPEED, TF, RosSettings

_XYZ = [("x", "<f4"), ("y", "<f4"), ("z", "<f4")]
_POINT_TYPES = {
    "xyzi": np.dtype([*_XYZ, ("intensity", "<f4")]),
    "xyzirc": np.dtype([*_XYZ, ("intensity", "u1"), ("return_type", "u1"), ("channel", "<u2")]),
}
_FIELD_TYPES = {"uint8": 2, "uint16": 4, "float32": 7}
_STRONGEST_RETURN = 1
_ROUTE_SPACING = 1.0


class Source(NamedTuple):
    """A topic that is published at every step, if a node subscribes to it."""

    kind: str
    build: Callable[[Context, int], Message]
    """Takes the step and its stamp, ns."""


def state_sources(settings: RosSettings) -> dict[str, Source]:
    """Return the ego's state, by topic."""
    return {
        TF: Source("TFMessage", frames.moving_transforms),
        settings.topics.odometry: Source("Odometry", _odometry),
        settings.topics.acceleration: Source("AccelWithCovarianceStamped", _acceleration),
    }


def sensor_sources(settings: RosSettings, setup: Setup) -> dict[str, Source]:
    """Return the data of the rig's sensors, by topic."""
    sources = {}
    for index in range(len(setup.rig.cameras)):
        topics = settings.topics.camera(index)
        sources[topics.info] = Source("CameraInfo", partial(_camera_info, index))
        sources[topics.image] = Source("Image", partial(_image, index))
    if setup.rig.lidar:
        sources[settings.topics.lidar] = Source("PointCloud2", partial(_cloud, settings.point_type))
    return sources


def route_messages(setup: Setup, stamp: int) -> dict[str, Message]:
    """Return the line that the ego should follow and its set speed, by topic."""
    line, in_map = setup.route.line, header(stamp, frames.MAP)
    poses = line.poses(np.arange(0.0, line.length, _ROUTE_SPACING)).tolist()
    path = new("Path", in_map, [new("PoseStamped", in_map, frames.level_pose(*pose)) for pose in poses])
    return {ROUTE: path, SET_SPEED: set_speed_message(setup, setup.route.set_speed(0.0, setup.route.start))}


def set_speed_message(setup: Setup, speed: float) -> Message:
    """Return the message for a set speed, m/s, which is negative in reverse gear."""
    return new("Float64", frames.gear(setup) * speed)


def _odometry(context: Context, stamp: int) -> Message:
    ego, setup = context.ego, context.setup
    turning = new("Vector3", z=ego.speed * math.tan(ego.steer) / setup.vehicle.wheelbase)
    twist = new("TwistWithCovariance", new("Twist", new("Vector3", frames.gear(setup) * ego.speed), turning))
    pose = new("PoseWithCovariance", frames.level_pose(*frames.base_link(context)))
    return new("Odometry", header(stamp, frames.MAP), frames.BASE_LINK, pose, twist)


def _acceleration(context: Context, stamp: int) -> Message:
    accel = new("Accel", new("Vector3", frames.gear(context.setup) * context.ego.accel))
    return new("AccelWithCovarianceStamped", header(stamp, frames.BASE_LINK), new("AccelWithCovariance", accel))


def _image(index: int, context: Context, stamp: int) -> Message:
    height, width, _ = (image := context.frame.image(index)).shape
    return new("Image", header(stamp, frames.optical_frame(index)), height, width, "rgb8", 0, 3 * width, image.ravel())


def _camera_info(index: int, context: Context, stamp: int) -> Message:
    camera = context.setup.rig.cameras[index]
    # ROS counts pixels from the middle of the first one, and jaywalk from its corner.
    k = np.array([[camera.focal, 0, (camera.width - 1) / 2], [0, camera.focal, (camera.height - 1) / 2], [0, 0, 1]])
    matrices = (k, np.eye(3), np.column_stack([k, np.zeros(3)]))
    at = header(stamp, frames.optical_frame(index))
    return new("CameraInfo", at, camera.height, camera.width, "plumb_bob", np.zeros(5), *map(np.ravel, matrices))


def _channels(points: Floats32, lidar: Lidar) -> Floats32:
    """Return (P,) the beam of each point, counted from the lowest."""
    x, y = points[:, 0] - lidar.x, points[:, 1] - lidar.y
    above_lowest = np.arctan2(points[:, 2] - lidar.z, np.sqrt(x * x + y * y)) - math.radians(lidar.lower_deg)
    beams: Floats32 = above_lowest * ((lidar.beams - 1) / math.radians(lidar.upper_deg - lidar.lower_deg))
    return np.rint(beams).clip(0, lidar.beams - 1)


def _cloud(point_type: str, context: Context, stamp: int) -> Message:
    """Return the sweep in `base_link`, as Autoware's concatenated cloud is."""
    points, setup, layout = context.frame.points, context.setup, _POINT_TYPES[point_type]
    cloud = np.array(points, "<f4", order="C").view(layout)[:, 0]
    if setup.reverse:
        cloud["x"], cloud["y"] = -points[:, 0], -points[:, 1]
    cloud["x"] += abs(setup.vehicle.rear_axle)
    if point_type == "xyzirc" and setup.rig.lidar:
        cloud["intensity"], cloud["return_type"] = np.rint(255 * points[:, 3]).clip(0, 255), _STRONGEST_RETURN
        cloud["channel"] = _channels(points, setup.rig.lidar)
    fields = [new("PointField", name, at, _FIELD_TYPES[kind.name], 1) for name, (kind, at, *_) in layout.fields.items()]  # type: ignore[union-attr]
    at, data = header(stamp, frames.BASE_LINK), cloud.view(np.uint8)
    return new("PointCloud2", at, 1, len(cloud), fields, False, layout.itemsize, len(data), data, True)


def empty_scene(setup: Setup, time: float) -> Context:
    """Return a step at the start of the route, in which the sensors see flat ground and a grey image."""
    cameras, route = setup.rig.cameras, setup.route

    def ground() -> Floats32:
        lidar = setup.rig.lidar or Lidar()
        ranges = lidar.z / np.tan(np.radians(np.linspace(-lidar.lower_deg, 2.0, lidar.beams)))
        places = (ranges[:, None] * np.exp(2j * np.pi * np.arange(lidar.columns) / lidar.columns)).ravel()
        columns = (places.real + lidar.x, places.imag + lidar.y, np.zeros(len(places)), np.full(len(places), 0.1))
        return np.column_stack(columns).astype(np.float32)

    frame = Frame(lambda index: np.full((cameras[index].height, cameras[index].width, 3), 128, np.uint8), ground)
    return Context(time, Ego(*route.line.pose(route.start), route.speed, station=route.start), frame, setup)
