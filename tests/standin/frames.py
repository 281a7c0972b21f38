"""CARLA's left-handed frame, written apart from the backend's conversions so that a sign error cannot cancel out.

A pose is [[x, y, z], [pitch, yaw, roll]] in metres and degrees: x forward, y right, z up.
"""

import numpy as np
from scipy.spatial.transform import Rotation


def basis(pose):
    """Return the (3, 3) matrix whose columns are the body's forward, right and up directions."""
    pitch, yaw, roll = pose[1]
    return Rotation.from_euler("ZYX", [yaw, -pitch, -roll], degrees=True).as_matrix()


def place(pose, point):
    return basis(pose) @ np.asarray(point, dtype=float) + pose[0]


def attach(parent, child):
    """Return the world pose of a child that is given in its parent's frame."""
    yaw, pitch, roll = Rotation.from_matrix(basis(parent) @ basis(child)).as_euler("ZYX", degrees=True)
    return [place(parent, child[0]).tolist(), [-pitch, yaw, -roll]]


def on_map(point):
    """Return a point in OpenDRIVE's frame, whose north is CARLA's -y."""
    east, south, up = point
    return np.array([east, -south, up])


def map_heading(pose):
    east, north, _ = on_map(basis(pose)[:, 0])
    return float(np.arctan2(north, east))
