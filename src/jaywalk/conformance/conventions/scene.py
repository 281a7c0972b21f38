"""The scene in which mistakes of frames, units and time look different from each other and from noise.

The ego is far from the origin, on a bend, at a heading that is far from any axis or diagonal. It speeds up and slows
down, which tells an old frame from a wrong origin. Objects stand or move at all headings, and each passes close by.
"""

import cmath
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from jaywalk.conformance.drives import Probe
from jaywalk.core.arrays import Complexes
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Control
from jaywalk.scenarios.logical import LogicalScenario

_STEPS = 50
_TIMES = np.arange(_STEPS + 1) * DEFAULT_STEP_SECONDS
_START_SPEED, _ACCEL, _BRAKING, _BRAKES_FROM = 3.0, 3.0, -4.0, 3.0
_RADIUS, _START = 200.0, 260.0
# Each object's kind, speed in m/s, and the room that it needs round its centre, m.
_OBJECTS = (
    *[("adult", speed, 1.0) for speed in (0, 3, 1.5, 0, 3.5, 2, 0, 3, 2.5, 0, 1.5, 3.5)],
    *[("car", speed, 2.6) for speed in (0, 6, 0, 7, 5, 0)],
    *[("cyclist", speed, 1.2) for speed in (4, 5, 4.5)],
)
_EGO_ROOM = 1.8
TURNING_STEP = 20
"""After this step, the objects of the scene's variant move otherwise."""


def _accel(time: Any) -> Any:
    return np.where(time < _BRAKES_FROM, _ACCEL, _BRAKING)


def _actors(ego: Complexes, ahead: Complexes, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    """Yield actors that keep clear of each other and of an ego with (S,) positions and unit headings."""
    taken = [(ego + ahead * along, _EGO_ROOM) for along in (-2, 0, 2)]
    for number, (kind, speed, room) in enumerate(_OBJECTS):
        while True:
            step, heading = rng.integers(5, _STEPS), rng.uniform(-math.pi, math.pi)
            if kind != "adult" and speed:
                # A stack may ignore what is off the road, so a vehicle goes roughly along it, either way.
                heading = (
                    np.angle(ahead[step]) + rng.choice([-1, 1]) * rng.uniform(0.15, 0.5) + rng.choice([0, math.pi])
                )
            # People come near enough for a short range. Vehicles keep further off, so that they hide little.
            far, wide = (13, 6) if kind == "adult" else (30, 8)
            passing = ego[step] + ahead[step] * complex(rng.uniform(7, far), (-1) ** number * rng.uniform(1, wide))
            path = passing + cmath.rect(speed, heading) * (_TIMES - _TIMES[step])
            if all(np.abs(path - other).min() > room + needed for other, needed in taken):
                break
        taken.append((path, room))
        at = {"x": float(path[0].real), "y": float(path[0].imag)}
        yield {"kind": kind, "at": at, "heading_deg": math.degrees(heading) % 360, "kph": 3.6 * speed}


def probe_scene(seed: int = 0) -> Probe:
    """Return the scene. Another seed places the objects elsewhere, and an odd one bends the road to the right."""
    road = {"kind": "curve", "radius": _RADIUS * (-1) ** seed, "length": 400, "lanes": 2, "scenery": "open"}
    ego = {"kph": 40, "start_kph": 3.6 * _START_SPEED, "start": _START, "lane": 1}
    route = LogicalScenario.load({"road": road, "ego": ego}).case(0).instance.route
    speeds = _START_SPEED + np.cumsum(_accel(_TIMES)) * DEFAULT_STEP_SECONDS
    x, y, heading = route.line.poses(route.start + np.cumsum(speeds) * DEFAULT_STEP_SECONDS - 1).T
    actors = _actors(x + 1j * y, np.exp(1j * heading), np.random.default_rng(seed))
    scenario = {"road": road, "ego": ego, "actors": {f"actor_{row}": actor for row, actor in enumerate(actors)}}
    return Probe(scenario, _STEPS, lambda time: Control(float(_accel(time))))


def variant_of(probe: Probe) -> Probe:
    """Return the same scene up to `TURNING_STEP`, and one step more, in which every object's speed is another."""
    when = {"time": TURNING_STEP * DEFAULT_STEP_SECONDS}
    actors = {
        name: actor
        | {"script": [{"when": when, "do": {"kph": 0 if actor["kph"] > 12 else actor["kph"] + 16, "seconds": 0}}]}
        for name, actor in probe.scenario["actors"].items()
    }
    return probe._replace(scenario=probe.scenario | {"actors": actors}, steps=TURNING_STEP + 2)
