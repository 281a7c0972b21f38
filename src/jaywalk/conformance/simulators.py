"""The simulator contract, as checks that the tests run on every backend, and `jaywalk doctor` on a user's server."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from jaywalk.attribution.reruns import drift_between
from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.boxes import image_iou
from jaywalk.core.geometry.frames import to_ego
from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.simulator import SimStep, Simulator

_SCENE = {
    "road": {"scenery": "open"},
    "ego": {"kph": 36, "distance": 50},
    "actors": {
        "walker": {"kind": "adult", "at": {"s": 32, "d": -3}, "heading_deg": 90, "kph": 3},
        "car": {"kind": "car", "at": {"s": 36, "d": 3.5}, "heading_deg": 180},
    },
}
_WALKER, _CAR = 0, 1
_CRUISING_STEPS, _BRAKING_STEPS, _STEERING_STEPS = 20, 25, 15
_BRAKING, _LONGEST_LAG = 6.0, 0.3


class CheckResult(NamedTuple):
    """The result of one check."""

    name: str
    """What was checked."""
    passed: bool
    """Whether it holds."""
    found: str
    """What was measured, or what went wrong."""


Drive = list[SimStep]


def _drive(simulator: Simulator) -> Iterator[Drive]:
    """Yield the same drive again and again: hold 10 m/s, brake to a stop, then pull away to the left."""
    instance = LogicalScenario.load(_SCENE).case(0).instance
    commands = [(0.0, 0.0)] * _CRUISING_STEPS + [(-_BRAKING, 0.0)] * _BRAKING_STEPS + [(1.5, 0.3)] * _STEERING_STEPS
    while True:
        yield [simulator.reset(instance, Rig.of()), *(simulator.step(*command) for command in commands)]


def _walker_offsets(drive: Drive) -> Floats:
    """(S, 2) from the pedestrian's true centre to the middle of its LiDAR points, ego frame, while the ego cruises."""
    offsets = []
    for frame, truth in drive[5:_CRUISING_STEPS]:
        points = frame.points[truth.point_actor_ids() == _WALKER, :2]
        centre = to_ego(truth.actor_states.position[_WALKER, :2], truth.ego)
        offsets.append(points.mean(axis=0) - centre if len(points) else np.full(2, np.inf))
    return np.array(offsets)


def _overlaps(sim_step: SimStep) -> list[float]:
    """Return the IoU of each actor's true image box with the box round its labelled pixels."""
    actor_ids, overlaps = sim_step.truth.pixel_actor_ids(0), []
    for actor in (_WALKER, _CAR):
        rows, columns = np.nonzero(actor_ids == actor)
        drawn = [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1] if len(rows) else [0, 0, 0, 0]
        overlaps.append(
            float(image_iou(np.array([drawn], float), sim_step.truth.visibility.image_box[[actor], 0])[0, 0])
        )
    return overlaps


def _lidar_on_walker(drive: Drive) -> tuple[bool, str]:
    points = int((drive[_CRUISING_STEPS].truth.point_actor_ids() == _WALKER).sum())
    return points >= 10, f"{points} points on a pedestrian 12 m ahead"


def _frame_sync(drive: Drive) -> tuple[bool, str]:
    worst = float(np.abs(_walker_offsets(drive)[:, 0]).max())
    return (
        worst < 0.35,
        f"at 10 m/s, a pedestrian's points lie within {worst:.2f} m of it; one tick's lag would be 0.5 m",
    )


def _left_and_right(drive: Drive) -> tuple[bool, str]:
    frame, truth = drive[10]
    points, pixels = truth.point_actor_ids(), truth.pixel_actor_ids(0)
    sides = []
    for actor, sign in ((_WALKER, -1), (_CAR, 1)):
        lateral, columns = frame.points[points == actor, 1], np.nonzero(pixels == actor)[1]
        sides.append(bool(len(lateral) and (sign * lateral > 0).all()))
        sides.append(bool(len(columns) and (sign * (pixels.shape[1] / 2 - columns) > 0).all()))
    turn = drive[-1].truth.ego.heading - drive[-1 - _STEERING_STEPS].truth.ego.heading
    return all(sides) and turn > 0.02, f"{sum(sides)} of 4 on their side; steering left turned by {turn:+.2f} rad"


def _boxes_on_pixels(drive: Drive) -> tuple[bool, str]:
    worst = min(min(_overlaps(drive[step])) for step in (12, 16, _CRUISING_STEPS, _CRUISING_STEPS + 4))
    return worst > 0.35, f"true boxes overlap the labelled pixels by an IoU of {worst:.2f} or more"


def _braking(drive: Drive) -> tuple[bool, str]:
    egos = [sim_step.truth.ego for sim_step in drive[: _CRUISING_STEPS + _BRAKING_STEPS + 1]]
    sag = max(abs(ego.speed - 10) for ego in egos[: _CRUISING_STEPS + 1])
    distance, least = egos[-1].station - egos[_CRUISING_STEPS].station, 10**2 / (2 * _BRAKING)
    passed = sag < 0.4 and egos[-1].speed == 0 and least - 1 < distance < least + 10 * _LONGEST_LAG
    return passed, f"held 10 m/s within {sag:.2f}; stopped in {distance:.1f} m, where {least:.1f} m has no lag"


_CHECKS: dict[str, Callable[[Drive], tuple[bool, str]]] = {
    "LiDAR points on a pedestrian": _lidar_on_walker,
    "frame sync": _frame_sync,
    "left and right": _left_and_right,
    "projected boxes": _boxes_on_pixels,
    "braking response": _braking,
}


def check_simulator(simulator: Simulator) -> list[CheckResult]:
    """Drive a short scene twice, and check the sensors, the labels, the brakes and the repeatability."""
    drives = _drive(simulator)
    first, second = next(drives), next(drives)
    checks = [
        CheckResult(name, bool(passed), found) for name, check in _CHECKS.items() for passed, found in [check(first)]
    ]
    paths = [
        np.array([[m.truth.ego[:2], *m.truth.actor_states.position[:2, :2]] for m in drive])
        for drive in (first, second)
    ]
    drift = drift_between(*paths)
    return [*checks, CheckResult("repeatability", drift < 0.1, f"two identical drives drift {drift:.3f} m apart")]
