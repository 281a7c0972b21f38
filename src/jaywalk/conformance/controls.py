"""Finds mistakes of sign and unit in an agent's commands, by asking it where any driver would answer alike."""

from collections.abc import Callable
from typing import Any

import numpy as np

from jaywalk.conformance.drives import Drive, Probe
from jaywalk.conformance.verdicts import OK, Verdict, failure
from jaywalk.core.arrays import Floats
from jaywalk.core.records import Control

_OPEN = {"scenery": "open"}
_IN_THE_WAY = {
    "walker": {"kind": "adult", "at": {"s": 18, "d": 0.4}},
    "car": {"kind": "car", "at": {"s": 22}},
}
_BEND_RADIUS = 60
_QUARTER_TURN = 1.5
"""No wheel turns this far, rad."""


def _commands(drive: Drive) -> tuple[Floats, Floats]:
    """Return the last few accelerations and steering angles. An angle that is not given is 0."""
    accel, steer = np.array([(each.accel, each.steer or 0.0) for each in drive.answers[-5:]]).T
    return accel, steer


def check_pedals(drive_through: Callable[[Probe], Drive]) -> Verdict:
    """Check the sign of `accel`: far below and above the set speed, and just before a crash."""

    def commands(steps: int, **scenario: Any) -> tuple[Floats, Floats]:
        return _commands(drive_through(Probe({"road": _OPEN} | scenario, steps)))

    mend = "A positive `accel` speeds up, and a negative one brakes"
    slow, fast = (commands(15, ego={"kph": kph, "start_kph": start})[0] for kph, start in ((40, 10), (25, 60)))
    if slow.max() < -0.1 and fast.min() > -0.05:
        return Verdict("failed", f"`accel` has the wrong sign: it brakes when far too slow, not when too fast. {mend}")
    (free, _), (blocked, steer) = commands(20), commands(20, actors=_IN_THE_WAY)
    if np.median(blocked) > max(free.max(), 0) + 1 and blocked.min() > -0.1 and np.abs(steer).max() < 0.05:
        return Verdict("failed", f"the brake has the wrong sign: it speeds up at an obstacle, and only there. {mend}")
    return OK


def check_steering(drive_through: Callable[[Probe], Drive]) -> Verdict:
    """Check the sign and the unit of `steer`, while the car runs straight on in a left and in a right bend."""
    roads = (_OPEN | {"kind": "curve", "radius": side * _BEND_RADIUS} for side in (1, -1))
    probes = (Probe({"road": road, "ego": {"start": 90}}, 10, lambda _: Control(0.0, 0.0)) for road in roads)
    left, right = (_commands(drive_through(probe))[1] for probe in probes)
    mistakes = []
    if left.max() < -0.002 and right.min() > 0.002:
        mistakes.append("`steer` has the wrong sign: it steers out of both bends. Negate it")
    if (angle := np.median(np.abs([left, right]))) > _QUARTER_TURN:
        mistakes.append(f"`steer` is in degrees: it asks for {angle:.1f} in a gentle bend. Give radians")
    return failure(mistakes) if mistakes else OK
