"""The tf tree: `map` is the world frame, and `base_link` is on the ground below the rear axle, facing the bonnet."""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from jaywalk.core.arrays import Floats
from jaywalk.core.records import Context, Setup
from jaywalk.stack.adapters.ros2.messages import Message, header, new

MAP, BASE_LINK, LIDAR = "map", "base_link", "lidar"
_OPTICAL_TO_BODY = np.array([[0.0, -1.0, 0.0], [0.0, 0.0, -1.0], [1.0, 0.0, 0.0]])


class Placement(NamedTuple):
    """Where a frame lies in its parent."""

    axes: Floats
    """(3, 3) its x, y and z axes as columns."""
    origin: Floats
    """(3,) m."""

    def inside(self, parent: "Placement") -> "Placement":
        """Return where it lies in its parent's parent."""
        return Placement(parent.axes @ self.axes, parent.axes @ self.origin + parent.origin)


def gear(setup: Setup) -> int:
    """Return -1 in reverse gear, where the ego frame and `base_link` face opposite ways, and otherwise 1."""
    return -1 if setup.reverse else 1


def base_link(context: Context) -> tuple[float, float, float]:
    """Return its x and y in the map, m, and its yaw, rad."""
    ego, behind = context.ego, context.setup.vehicle.rear_axle
    yaw = ego.heading + math.pi * context.setup.reverse
    return ego.x - behind * math.cos(ego.heading), ego.y - behind * math.sin(ego.heading), yaw


def optical_frame(camera: int) -> str:
    """Return the frame of a camera's images: x right, y down and z forward."""
    return f"camera{camera}/camera_optical_link"


def sensor_frames(setup: Setup) -> dict[str, Placement]:
    """Return where each sensor's frames lie in `base_link`."""
    sign = gear(setup)
    ego_frame = Placement(np.diag([sign, sign, 1.0]), np.array([abs(setup.vehicle.rear_axle), 0.0, 0.0]))
    frames = {LIDAR: Placement(ego_frame.axes, setup.rig.lidar.position)} if setup.rig.lidar else {}
    for index, camera in enumerate(setup.rig.cameras):
        frames[f"camera{index}/camera_link"] = Placement(camera.axes.T @ _OPTICAL_TO_BODY, camera.position)
        frames[optical_frame(index)] = Placement(camera.axes.T, camera.position)
    return {name: frame.inside(ego_frame) for name, frame in frames.items()}


def in_map(frame: str, context: Context) -> Placement:
    """Return where a frame lies in the map at this step. Raise `ValueError` if there is no such frame."""
    if (name := frame.removeprefix("/")) == MAP:
        return Placement(np.eye(3), np.zeros(3))
    x, y, yaw = base_link(context)
    base = Placement(Rotation.from_euler("z", yaw).as_matrix(), np.array([x, y, 0.0]))
    if name == BASE_LINK:
        return base
    if name not in (sensors := sensor_frames(context.setup)):
        found = f"the unknown frame '{frame}'" if frame else "no frame"
        raise ValueError(f"{found} in header.frame_id. The frames are {', '.join([MAP, BASE_LINK, *sensors])}")
    return sensors[name].inside(base)


def level_pose(x: float, y: float, yaw: float, z: float = 0.0) -> Message:
    """Return a `Pose` with no roll or pitch."""
    return new("Pose", new("Point", x, y, z), new("Quaternion", 0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2)))


def moving_transforms(context: Context, stamp: int) -> Message:
    """Return the message for `/tf`."""
    x, y, _ = place = base_link(context)
    transform = new("Transform", new("Vector3", x, y, 0.0), level_pose(*place).orientation)
    return new("TFMessage", [new("TransformStamped", header(stamp, MAP), BASE_LINK, transform)])


def static_transforms(setup: Setup, stamp: int) -> Message:
    """Return the message for `/tf_static`."""
    transforms = []
    for name, (axes, origin) in sensor_frames(setup).items():
        transform = new("Transform", new("Vector3", *origin), new("Quaternion", *Rotation.from_matrix(axes).as_quat()))
        transforms.append(new("TransformStamped", header(stamp, BASE_LINK), name, transform))
    return new("TFMessage", transforms)
