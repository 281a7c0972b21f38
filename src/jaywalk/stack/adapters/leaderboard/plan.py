"""The route as the Leaderboard's global plan: a waypoint for each metre, with the manoeuvre that it belongs to."""

import math
from itertools import groupby
from typing import Any

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.world.lane_strips import covers, lane_at, lane_strips
from jaywalk.core.world.road import Road, Route
from jaywalk.stack.adapters.leaderboard.readings import latitude_longitude

_BEYOND_GOAL = 10.0
"""The plan goes on for this far, m, so that an agent which stops at its end has arrived."""
_LEAST_TURN = math.radians(35)
"""CARLA's route planner calls a smaller turn straight."""
_IN_LANE = 0.3
"""A lane change begins and ends this far from the middle of a lane, m."""


def global_plan(road: Road, route: Route) -> list[dict[str, Any]]:
    """Return each waypoint's `x`, `y` and `yaw` in CARLA's world frame, its `lat` and `lon`, and its `RoadOption`."""
    poses = route.line.poses(np.arange(route.start, route.goal + _BEYOND_GOAL))
    places, options = latitude_longitude(poses[:, :2]).tolist(), _road_options(road, poses)
    return [
        {"x": x, "y": -y, "yaw": -math.degrees(math.remainder(way, math.tau)), "lat": lat, "lon": lon, "option": option}
        for (x, y, way), (lat, lon), option in zip(poses.tolist(), places, options, strict=True)
    ]


def _road_options(road: Road, poses: Floats) -> list[str]:
    """Return the name of a `RoadOption` for each of (N, 3) poses."""
    junctions = lane_strips(Road(tuple(lane for lane in road.lanes if lane.in_junction)), "driving")
    options: list[str] = []
    for in_junction, group in groupby(poses, lambda pose: covers(junctions, pose[0], pose[1])):
        run = list(group)
        if in_junction:
            turn = poses[min(len(options) + len(run), len(poses) - 1), 2] - poses[max(len(options) - 1, 0), 2]
            options += ["STRAIGHT" if abs(turn) < _LEAST_TURN else "LEFT" if turn > 0 else "RIGHT"] * len(run)
        else:
            options += _between_junctions(road, run)
    return options


def _between_junctions(road: Road, poses: list[Floats]) -> list[str]:
    lanes = lane_strips(road, "driving")
    options: list[str] = []
    offsets = (lane_at(lanes, *pose)[0] for pose in poses)
    for off_centre, group in groupby(offsets, lambda middle: not abs(middle) <= _IN_LANE):
        middles = np.fromiter(group, float)
        on_lanes = middles[np.isfinite(middles)]
        # In a change to the left, the middle of the ego's lane lies first to its right and then to its left.
        changes = off_centre and len(on_lanes) > 0 and on_lanes[0] * on_lanes[-1] < 0
        option = ("CHANGELANELEFT" if on_lanes[0] < 0 else "CHANGELANERIGHT") if changes else "LANEFOLLOW"
        options += [option] * len(middles)
    return options
