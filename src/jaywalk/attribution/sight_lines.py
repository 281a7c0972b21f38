"""Why the rig could not see an actor: it was out of range, out of view, or behind something."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.geometry.frames import to_ego, wrap
from jaywalk.core.records import Ego
from jaywalk.loop.recording import Recording
from jaywalk.sim.visibility import CAMERA_RANGE


@dataclass(frozen=True)
class SightLine:
    """The line from the ego to an actor, at one step."""

    time: float
    """The step's time, s."""
    distance: float
    """From the ego's centre, m."""
    bearing_deg: float
    """From the front of the ego's body, whatever the gear. Positive is to the left."""
    limit: Literal["range", "field of view"] | None
    """The limit of the rig that keeps the actor from being seen, or None if a sensor covers its place."""
    occluder: str | None
    """The actor on the line that is nearest to its far end, if there is one."""


def sight_line(recording: Recording, actor: int, step: int) -> SightLine:
    """Describe the line to an actor."""
    ego, boxes, rig = Ego(*recording.ego[step]), recording.boxes[step], recording.setup.rig
    ahead, left = to_ego(boxes[actor, :2], ego).tolist()
    distance, bearing = math.hypot(ahead, left), math.atan2(left, ahead)
    in_image = any(
        abs(wrap(math.atan2(left - camera.position[1], ahead - camera.position[0]) - math.radians(camera.yaw_deg)))
        < math.radians(camera.fov_deg) / 2
        for camera in rig.cameras
    )
    ranges = [CAMERA_RANGE] * in_image
    if lidar := rig.lidar:
        # Close by, its beams may pass over an actor.
        height = recording.instance.actors[actor].size[2]
        ranges += [lidar.range] * (math.degrees(math.atan2(height - lidar.position[2], distance)) > lidar.lower_deg)
    if recording.sources:
        view = recording.sources.view
        ranges = [min(max(ranges), view.range)] if ranges and math.degrees(abs(bearing)) <= view.fov_deg / 2 else []
    line = np.array([*(boxes[actor, :2] + ego[:2]) / 2, ego.heading + bearing, distance, 0.1])
    on_line = [
        other for other in np.flatnonzero(recording.valid[step]) if other != actor and box_gap(line, boxes[other]) <= 0
    ]
    nearest = min(on_line, key=lambda other: math.dist(boxes[other, :2], boxes[actor, :2]), default=None)
    occluder = None if nearest is None else recording.actor_label(int(nearest))
    limit: Literal["range", "field of view"] | None = "field of view"
    if ranges:
        limit = "range" if distance > max(ranges) else None
    bearing = wrap(bearing + math.pi) if recording.setup.reverse else bearing
    return SightLine(float(recording.times[step]), distance, math.degrees(bearing), limit, occluder)
