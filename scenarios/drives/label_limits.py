"""Makes up for what labels get wrong: they overlap the ego, and they end where the recording stopped looking."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.jit import kernel
from jaywalk.core.world.kinds import Kind
from jaywalk.scenarios.drives.recorded_motion import VX, VY, RecordedMotion
from jaywalk.scenarios.drives.tables import TABLE_STEP_SECONDS

_CLEARANCE = 0.2
"""A label that is closer than this to the recorded ego is moved away, m. The loop's ego strays by about half of it."""
_LABEL_ERROR = 0.8
"""No label is moved further than this, m."""
_SHIFTS = np.arange(0.05, _LABEL_ERROR + 0.01, 0.05)
_BRUSHING = 0.3
"""Another actor's label may reach this far into a parked one's without having used its place, m."""
_CARRY_ON_SECONDS = 3.0
"""How long an actor keeps its velocity after the recording's end, before it leaves."""


class Track(NamedTuple):
    """A recorded actor that is not placed yet."""

    name: str
    kind: Kind
    size: Floats
    motion: RecordedMotion

    @property
    def boxes(self) -> Floats:
        """(T, 5) ground boxes, world frame."""
        return self.motion.boxes(self.size)


@kernel
def _gaps(first: Floats, second: Floats) -> Floats:
    """(N,) the gaps between two sets of (N, 5) ground boxes, row by row, m."""
    gaps = np.empty(len(first))
    for row in range(len(first)):
        gaps[row] = box_gap(first[row], second[row])
    return gaps


@kernel
def _comes_within(box: Floats, others: Floats, gap: float) -> bool:
    """Tell whether any of (N, 5) ground boxes is closer to a (5,) one than `gap`, m."""
    for row in range(len(others)):
        reach = (box[3] + box[4] + others[row, 3] + others[row, 4]) / 2 + abs(gap)
        is_near = abs(box[0] - others[row, 0]) < reach and abs(box[1] - others[row, 1]) < reach
        if is_near and box_gap(box, others[row]) < gap:
            return True
    return False


def clear_of_ego(track: Track, ego: Track) -> tuple[Track | None, str]:
    """Return a track that does not touch the recorded ego, and a note on what was done to it, or "".

    A label that grazes the ego is moved aside. One that is inside it most of the time is the ego's own body or load,
    and gives None. Any other overlap is a collision in the recording, and stays.
    """
    rows = np.rint((track.motion.times - ego.motion.first) / TABLE_STEP_SECONDS).astype(np.int64)
    shared = (rows >= 0) & (rows < len(ego.motion.table))
    boxes, egos = track.boxes[shared], ego.boxes[rows[shared]]
    gaps = _gaps(boxes, egos)
    if gaps.min(initial=math.inf) >= _CLEARANCE:
        return track, ""
    worst = int(gaps.argmin())
    # The recording of a crash ends at the first touch.
    if rows[shared][worst] < len(ego.motion.table) - 1 or (gaps < _CLEARANCE).mean() > 0.5:
        ways = egos[worst, 2] + np.array([1, -1, 0, 2]) * math.pi / 2
        for metres in _SHIFTS:
            for shift in metres * np.column_stack([np.cos(ways), np.sin(ways)]):
                if _gaps(boxes + np.pad(shift, (0, 3)), egos).min() >= _CLEARANCE:
                    motion = replace(track.motion, table=track.motion.table + np.pad(shift, (0, 4)))
                    note = f"The label of '{track.name}' grazes the recorded ego, and was moved by {metres:.2f} m."
                    return track._replace(motion=motion), note
    if (gaps < 0).mean() > 0.5:
        return None, f"The label of '{track.name}' lies within the recorded ego, and was left out."
    when = track.motion.table[shared][int((gaps <= 0).argmax()), -1]
    return track, f"The recorded ego collides with '{track.name}' at {when:.1f} s." if gaps[worst] <= 0 else ""


def entering_beside_ego(track: Track, ego: Track) -> tuple[Track | None, str]:
    """Return a changed actor that does not come into the scene on top of the ego, and a note if it would have."""
    rows = np.rint((track.motion.times - ego.motion.first) / TABLE_STEP_SECONDS).astype(np.int64)
    shared = (rows >= 0) & (rows < len(ego.motion.table)) & (track.motion.times > -1e-6)
    gaps, times = _gaps(track.boxes[shared], ego.boxes[rows[shared]]), track.motion.times[shared]
    if not len(gaps) or gaps[0] > 0 or track.motion.enters == -math.inf:
        return track, ""
    note = f"The change would make '{track.name}' appear on top of the ego, so it stays out of the scene"
    if not len(clear := times[gaps >= _CLEARANCE]):
        return None, f"{note}."
    return track._replace(motion=replace(track.motion, enters=float(clear[0]))), f"{note} until {clear[0]:.1f} s."


def outlasting_labels(tracks: list[Track], ego: Track, last_time: float) -> list[Track]:
    """Return the tracks with the times at which they enter and leave. `last_time` is the recording's last, s.

    A vehicle or an obstacle that stands at its first or last label stands there before or after it too, unless somebody
    used its place then. All others that reach the recording's end carry on for a moment.
    """
    times = np.concatenate([np.empty(0), *(track.motion.times for track in tracks)])
    boxes = np.concatenate([np.empty((0, 5)), *(track.boxes for track in tracks)])
    order = np.argsort(times, kind="stable")
    times, boxes, ego_boxes = times[order], boxes[order], ego.boxes

    def stays(track: Track, row: int) -> bool:
        if track.kind < Kind.CAR or track.motion.table[row, [VX, VY]].any():
            return False
        time, box = track.motion.times[row], track.boxes[row]

        def beyond(all_times: Floats) -> slice:
            return (
                slice(np.searchsorted(all_times, time + 1e-6), None)
                if row
                else slice(np.searchsorted(all_times, time - 1e-6))
            )

        used = _comes_within(box, boxes[beyond(times)], -min(_BRUSHING, min(box[3:]) / 2))
        return not used and not _comes_within(box, ego_boxes[beyond(ego.motion.times)], _CLEARANCE)

    def lasting(track: Track) -> Track:
        motion = track.motion
        reaches_end = motion.table[-1, -1] > last_time - 2.5 * TABLE_STEP_SECONDS
        leaves = math.inf if stays(track, -1) else motion.leaves + _CARRY_ON_SECONDS * reaches_end
        enters = -math.inf if motion.enters > 0 and stays(track, 0) else motion.enters
        return track._replace(motion=replace(motion, enters=enters, leaves=leaves))

    return [lasting(track) for track in tracks]
