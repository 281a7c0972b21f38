"""Says where an episode on a recorded drive has room for scenery."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from jaywalk.core.arrays import Bools, Floats
from jaywalk.core.geometry.boxes import corners
from jaywalk.scenarios.drives.recorded_motion import VX, VY
from jaywalk.scenarios.drives.roads.loading import DriveRoad
from jaywalk.scenarios.drives.roads.shapes import hulls_of
from jaywalk.scenarios.instance import ScenarioInstance

_MARGIN = np.array([0, 0, 0, 0.8, 0.8])
_ROWS_APART = 3


def _unrecorded_ways(instance: ScenarioInstance) -> Iterator[Floats]:
    """Yield (T, 5) successive ground boxes of recorded actors, where they go and the recording did not."""
    changes = instance.scenario.drive.changes if instance.scenario.drive else {}
    for actor in instance.actors:
        if (motion := actor.recorded) is None:
            continue
        if actor.name in changes:
            boxes = motion.boxes(actor.size)
            yield np.concatenate([boxes[::_ROWS_APART], boxes[-1:]])
        if 0 < (run_on := motion.leaves - motion.times[-1]) < math.inf and motion.table[-1, [VX, VY]].any():
            boxes = motion.boxes(actor.size)[[-1, -1]]
            boxes[1, :2] += run_on * motion.table[-1, [VX, VY]]
            yield boxes


def has_room(instance: ScenarioInstance, footprints: Floats, opaque: Bools) -> Bools:
    """Return which of (N, 5) ground boxes are where nobody went or goes and, if they are `opaque`, hide nobody."""
    road = instance.road
    assert isinstance(road, DriveRoad)
    fits = np.asarray(shapely.contains_xy(road.surroundings, footprints[:, 0], footprints[:, 1]))
    props = shapely.STRtree(shapely.polygons(corners(footprints)))
    steps = np.concatenate(
        [np.empty((0, 2, 5)), *(np.stack([way[:-1], way[1:]], 1) for way in _unrecorded_ways(instance))]
    )
    swept = hulls_of(corners(steps + _MARGIN).reshape(-1, 8, 2))
    fits[props.query(np.concatenate([road.visited, swept]), "intersects")[1]] = False
    in_sight = props.query(road.seen_across, "intersects")[1]
    fits[in_sight[opaque[in_sight]]] = False
    return fits
