"""The simulator contract, as checks that the tests run on every backend, and `jaywalk doctor` on a user's server."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from jaywalk.attribution.noise.replays import drift_between
from jaywalk.conformance.worlds import Finding, check_bodies, check_lights
from jaywalk.core.arrays import Floats
from jaywalk.core.errors import NoFit, SimulatorError
from jaywalk.core.geometry.boxes import image_iou
from jaywalk.core.geometry.frames import to_ego
from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.simulator import SimStep, Simulator

_SCENE = {
    "road": {"scenery": "open"},
    "ego": {"kph": 36, "distance": 50, "vehicle": {"actuator_delay": 0, "max_jerk": 1000}},
    "actors": {
        "walker": {"kind": "adult", "at": {"s": 32, "d": -3}, "heading_deg": 90, "kph": 3},
        "car": {"kind": "car", "at": {"s": 36, "d": 3.5}, "heading_deg": 180},
        "bystander": {"kind": "adult", "at": {"s": 12, "d": -3}},
    },
}
_WALKER, _CAR, _BYSTANDER = range(3)
_PASSING_STEPS = (5, 6, 7, 8)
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


def _reset(simulator: Simulator) -> SimStep:
    return simulator.reset(LogicalScenario.load(_SCENE).case(0).instance, Rig.of())


def _drives(simulator: Simulator) -> list[Drive]:
    """Make the same drive twice: hold 10 m/s, brake to a stop, then pull away to the left."""
    instance = LogicalScenario.load(_SCENE).case(0).instance
    commands = [(0.0, 0.0)] * _CRUISING_STEPS + [(-_BRAKING, 0.0)] * _BRAKING_STEPS + [(1.5, 0.3)] * _STEERING_STEPS
    return [[simulator.reset(instance, Rig.of()), *(simulator.step(*each) for each in commands)] for _ in range(2)]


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


def _camera_sync(drive: Drive) -> tuple[bool, str]:
    """Compare where the camera and the LiDAR show a pedestrian whom the ego passes closely."""
    camera, lags = Rig.of().cameras[0], []
    for frame, truth in (drive[step] for step in _PASSING_STEPS):
        points = frame.points[truth.point_actor_ids() == _BYSTANDER, :3] - camera.position
        columns = np.nonzero(truth.pixel_actor_ids(0) == _BYSTANDER)[1]
        if len(points) and len(columns):
            ahead, left, _ = points.mean(axis=0)
            lags.append(left * camera.focal / (camera.width / 2 - columns.mean() - 0.5) - ahead)
    if not lags:
        return False, "the camera and the LiDAR never both showed a pedestrian beside the road"
    lag = float(np.median(lags))
    return abs(lag) < 0.25, f"at 10 m/s, images lag the LiDAR by {lag:.2f} m; one tick would be 0.5 m"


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
    "camera sync": _camera_sync,
    "left and right": _left_and_right,
    "projected boxes": _boxes_on_pixels,
    "braking response": _braking,
}


def _check_map_loading(simulator: Simulator) -> Iterator[tuple[str, Finding]]:
    _reset(simulator)
    notes = simulator.notes()
    yield "map loading", (True, f"{notes['map']} is loaded; the ego is {notes['ego']}")


def _attempt(
    name: str, check: Callable[[Simulator], Iterator[tuple[str, Finding]]], simulator: Simulator
) -> list[CheckResult]:
    """Run a check. If the simulator fails, that is its result."""
    try:
        return [CheckResult(part, bool(passed), found) for part, (passed, found) in check(simulator)]
    except NoFit:
        return [CheckResult(name, True, "not checked, since that needs a road of its own")]
    except SimulatorError as error:
        return [CheckResult(name, False, str(error))]


def check_simulator(simulator: Simulator) -> list[CheckResult]:
    """Check the sensors, the labels, the brakes and the repeatability in a short drive, and then the world."""
    first, second = _drives(simulator)
    checks = [
        CheckResult(name, bool(passed), found) for name, check in _CHECKS.items() for passed, found in [check(first)]
    ]
    paths = [
        np.array([[m.truth.ego[:2], *m.truth.actor_states.position[:2, :2]] for m in drive])
        for drive in (first, second)
    ]
    drift = drift_between(*paths)
    checks.append(CheckResult("repeatability", drift < 0.1, f"two identical drives drift {drift:.3f} m apart"))
    # Loading a map can crash a server, so what needs that comes last.
    checks += _attempt("lights", check_lights, simulator) + _attempt("sizes and ground", check_bodies, simulator)
    return checks + (_attempt("map loading", _check_map_loading, simulator) if simulator.notes() else [])
