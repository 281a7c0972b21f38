"""Routes that follow the successors of a flat road's lanes."""

import numpy as np

from jaywalk.core.geometry.frames import wrap
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.road import Road, Signal

_TURN_ANGLES = {"straight": 0.0, "left": np.pi / 2, "right": -np.pi / 2}


def turn_of(road: Road, lane: int) -> str:
    """Return which of "straight", "left" and "right" is nearest to a lane's change of heading."""
    headings = road.lanes[lane].centre.table[:, 3]
    return min(_TURN_ANGLES, key=lambda turn: abs(wrap(headings[-1] - headings[0] - _TURN_ANGLES[turn])))


def lanes_from(road: Road, first: int, turn: str, metres: float = 600.0) -> tuple[int, ...]:
    """Return `first` and the lanes that follow it for `metres` past its end, taking `turn` wherever there is one."""
    lanes = [first]
    while metres > 0 and (onward := [lane for lane in road.lanes[lanes[-1]].successors if lane not in lanes]):
        lanes.append(next((lane for lane in onward if turn_of(road, lane) == turn), onward[0]))
        metres -= road.lanes[lanes[-1]].centre.length
    return tuple(lanes)


def line_along(road: Road, lanes: tuple[int, ...]) -> tuple[Polyline, tuple[tuple[float, Signal], ...]]:
    """Return the centre line of consecutive lanes, and each stop line on it as its arc length, m, and its signal."""
    centres = [road.lanes[lane].centre for lane in lanes]
    ends = dict(zip(lanes, np.cumsum([centre.length for centre in centres]).tolist(), strict=True))
    return Polyline.joining(centres), tuple((ends[s.lane], s) for s in road.signals if s.lane in ends)
