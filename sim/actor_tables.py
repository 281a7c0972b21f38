"""Packs a scenario's roles into the flat arrays that the kernels step. The ego is the last row of each."""

import math
from typing import Any, NamedTuple

import numpy as np

from jaywalk.core.arrays import Array, Floats
from jaywalk.core.geometry.polyline import pose_at, project_between
from jaywalk.core.jit import inline, kernel
from jaywalk.core.randomness import generator
from jaywalk.core.world.kinds import Kind
from jaywalk.core.world.lane_strips import covers, lane_strips
from jaywalk.core.world.road import Road
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.scenarios.placed_actors import USUAL_ACCEL, PlacedActor


def record(floats: str, ints: str) -> np.dtype[np.void]:
    return np.dtype([(name, "f8") for name in floats.split()] + [(name, "i8") for name in ints.split()])


STATE = record(
    floats="s d speed accel target_speed rate direction shift_from shift_to shift_start shift_seconds wait_until "
    "odometer x y heading vx vy start end frame_x frame_y frame_heading early last_speed still_since",
    ints="phase behaviour path_from path_to shift_shape speed_by shift_by jumps",
)
"""All that changes about an actor. `x` and `y` are its box's centre, and `s` and `d` the point that follows its path.

The path's table is given in a frame that lies at `frame_`. An event that fires between two steps moves its actor on
to that moment, which is `early` seconds into the step. `speed_by` and `shift_by` are the events in charge of it.
"""

TRAITS = record(
    floats="length width centre_x centre_y leeway kerb far_kerb gap pause sway stop_line green_from green_seconds "
    "cycle_seconds",
    ints="on_foot attentive reaction",
)
"""All that stays the same. `kerb` and `far_kerb` are where a walker's path enters and leaves the driving lanes."""

SCRIPTED, TRAFFIC, WALKER = range(3)
CARRY_ON, RUN, TURN_BACK = range(3)
BEHAVIOURS = {"scripted": SCRIPTED, "traffic": TRAFFIC, "walker": WALKER}
STILL = 0.01
"""Anything slower stands, m/s."""
_STROLLING_RATE = 0.9
_GAP_SPREAD = 0.35
"""Of the logarithm of the gaps that walkers of one temperament wait for."""


class ActorTables(NamedTuple):
    traits: Array
    paths: Floats
    """All the polyline tables, one after another."""


@inline
def pose_on(paths: Floats, actor: Any, s: float, d: float) -> tuple[float, float, float]:
    """World x, y and heading at (s, d) on an actor's path."""
    x, y, heading = pose_at(paths[actor.path_from : actor.path_to], s, d)
    if actor.frame_heading:
        cos, sin = math.cos(actor.frame_heading), math.sin(actor.frame_heading)
        x, y = x * cos - y * sin, x * sin + y * cos
    return x + actor.frame_x, y + actor.frame_y, heading + actor.frame_heading


@inline
def project_on(paths: Floats, actor: Any, x: float, y: float, s_from: float, s_to: float) -> tuple[float, float]:
    """(s, d) of a world point on part of an actor's path."""
    x, y = x - actor.frame_x, y - actor.frame_y
    if actor.frame_heading:
        cos, sin = math.cos(actor.frame_heading), math.sin(actor.frame_heading)
        x, y = x * cos + y * sin, y * cos - x * sin
    return project_between(paths[actor.path_from : actor.path_to], x, y, s_from, s_to)


@kernel
def _kerbs(path: Floats, start: float, driving: Floats) -> tuple[float, float]:
    entered, s = np.inf, start
    while s < path[-1, 2]:
        x, y, _ = pose_at(path, s, 0.0)
        if covers(driving, x, y):
            entered = min(entered, s)
        elif s > entered:
            break
        s += 0.25
    return entered, s


def _traits(role: PlacedActor, road: Road, rng: np.random.Generator) -> tuple[float, ...]:
    traits = {
        "length": role.size[0],
        "width": role.size[1],
        "centre_x": role.centre[0],
        "centre_y": role.centre[1],
        "leeway": role.leeway,
        "on_foot": role.kind in (Kind.ADULT, Kind.CHILD),
        "stop_line": math.inf,
    }
    if role.stop:
        traits |= {"stop_line": role.stop[0], **vars(role.stop[1])}
    if role.behaviour == "walker":
        mind, (*chances, patience, sway) = role.temperament, rng.random(6).tolist()
        limits = (mind.ignore, mind.hesitate, mind.turn_back, mind.run)
        ignores, hesitates, turns_back, runs = (drawn < limit for drawn, limit in zip(chances, limits, strict=True))
        if not role.keeps_to_lane:
            traits["kerb"], traits["far_kerb"] = _kerbs(role.path.table, role.start, lane_strips(road, "driving"))
        traits |= {
            "kerb": traits.get("kerb", math.inf),
            "gap": mind.gap * math.exp(_GAP_SPREAD * rng.standard_normal()),
            "sway": 1.0 + sway,
            "attentive": not ignores,
            "pause": hesitates * (0.8 + 1.2 * patience),
            "reaction": CARRY_ON if ignores else TURN_BACK if turns_back else RUN if runs else CARRY_ON,
        }
    return tuple(traits.get(name, 0) for name in TRAITS.names or ())


def ego_actor(instance: ScenarioInstance) -> PlacedActor:
    """Its path places the centre of its box, unlike the others'."""
    route, vehicle = instance.route, instance.scenario.ego.vehicle
    size = np.array([vehicle.length, vehicle.width, 1.5])
    return PlacedActor("ego", Kind.CAR, size, route.line, route.start, route.goal, route.speed)


def assemble(instance: ScenarioInstance, courses: list[Floats]) -> tuple[ActorTables, Array]:
    """The tables, and the state at time 0. `courses` are more polyline tables, which come first in `paths`."""
    roles, rng = (*instance.actors, ego_actor(instance)), generator(instance.seed, "temperaments")
    traits = np.array([_traits(role, instance.road, rng) for role in roles], TRAITS)
    traits["centre_x"][-1] = instance.scenario.ego.vehicle.rear_axle
    state, points = np.zeros(len(roles), STATE), [len(role.path.table) for role in roles]
    state["path_to"] = np.cumsum(points) + sum(map(len, courses))
    state["path_from"] = state["path_to"] - points
    rows = [(role.start, role.end, role.speed, *role.first_pose) for role in roles]
    state["start"], state["end"], state["target_speed"], state["x"], state["y"], state["heading"] = np.array(rows).T
    state["s"], state["behaviour"] = state["start"], [BEHAVIOURS[role.behaviour] for role in roles]
    state["speed"] = np.r_[state["target_speed"][:-1], instance.start_speed]
    state["rate"] = USUAL_ACCEL[[int(role.kind) for role in roles]]
    state["rate"][state["behaviour"] == WALKER] = _STROLLING_RATE
    state["direction"] = state["shift_seconds"] = 1.0
    set_off(state)
    return ActorTables(traits, np.concatenate([*courses, *(role.path.table for role in roles)])), state


def set_off(state: Array) -> None:
    """Complete the state at time 0, after any change of its speeds."""
    speed = state["last_speed"] = state["speed"]
    state["vx"], state["vy"] = speed * np.cos(state["heading"]), speed * np.sin(state["heading"])
    state["still_since"] = np.where(speed < STILL, 0.0, np.inf)
