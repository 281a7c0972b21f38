"""Whether the ego kept its set speed and its lane. One that does not can dodge a hazard without seeing it."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import pose_at
from jaywalk.core.jit import kernel
from jaywalk.loop.progress import Progress
from jaywalk.loop.recording import Recording

_SPEEDING_SHARE, _DAWDLING_SHARE, _SPEED_MARGIN = 0.05, 0.1, 2 / 3.6
_LANE_MARGIN = 1.0
"""An ego whose centre is this far from its route has left its lane, m."""
_LEAST_SECONDS = 1.0
"""Less time than this with a clear way ahead says nothing about the ego's pace, s."""
_LEEWAY_SECONDS = 1.5
"""An ego may follow a change of its set speed this much sooner or later."""


class Conduct(NamedTuple):
    """The fields of `Safety` that have these names."""

    speeding: float
    dawdling: float
    lane_departure: float


def assess_conduct(recording: Recording) -> Conduct:
    """Work out how far the ego strayed from its set speed and its route without a reason."""
    route, speed = recording.setup.route, recording.ego[:, 3]
    progress = Progress.of(
        recording.setup, recording.ego, recording.boxes, recording.velocity, recording.valid, speed.copy()
    )
    steps = round(_LEEWAY_SECONDS / recording.dt)
    nearby = sliding_window_view(np.pad(progress.set_speed, steps, "edge"), 2 * steps + 1)
    # An ego that starts too fast is not to blame for that, but it may not gain speed.
    initial = np.minimum.accumulate(speed) * np.logical_and.accumulate(speed > progress.set_speed)
    limit = np.maximum(initial, nearby.max(axis=1))
    is_speeding = speed - limit > np.maximum(_SPEEDING_SHARE * limit, _SPEED_MARGIN)
    free = (nearby.min(axis=1) - speed)[progress.unhindered & (progress.set_speed > 0)]
    shortfall = float(np.median(free)) if len(free) * recording.dt >= _LEAST_SECONDS else 0.0
    offsets = _offsets(route.line.table, recording.ego)
    return Conduct(
        speeding=float((speed - limit).max(initial=0.0, where=is_speeding)),
        dawdling=shortfall if shortfall > max(_DAWDLING_SHARE * route.speed, _SPEED_MARGIN) else 0.0,
        lane_departure=float(offsets.max(initial=0.0, where=~progress.held_up & (offsets > _LANE_MARGIN))),
    )


@kernel
def _offsets(route: Floats, ego: Floats) -> Floats:
    """(S,) how far the ego's centre is to either side of its route, m."""
    offsets = np.empty(len(ego))
    for step in range(len(ego)):
        x, y, heading = pose_at(route, ego[step, 6], 0.0)
        offsets[step] = abs((ego[step, 1] - y) * np.cos(heading) - (ego[step, 0] - x) * np.sin(heading))
    return offsets
