"""Packs a scenario's roles into the flat arrays that the behaviour kernels step."""

import math
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, Floats
from ..core.ground import covers, lane_strips
from ..core.jit import kernel
from ..core.kinds import Kind
from ..core.polyline import pose_at
from ..core.randomness import generator
from ..core.road import Road
from ..scenarios.roles import USUAL_ACCEL, Role
from ..scenarios.schema import Event
from ..scenarios.staging import Staging, rate_of


def _record(floats: str, ints: str) -> np.dtype[np.void]:
    return np.dtype([(name, "f8") for name in floats.split()] + [(name, "i8") for name in ints.split()])


STATE = _record(
    floats="s d speed accel target_speed rate direction shift_from shift_to shift_start shift_seconds "
    "last_event wait_until odometer x y heading vx vy",
    ints="event phase",
)
"""All that changes about an actor. Copying this array forks the world."""

TRAITS = _record(
    floats="length width start end leeway kerb far_kerb gap pause stop_line green_from green_seconds cycle_seconds",
    ints="behaviour on_foot path_from path_to events_to attentive reaction",
)
"""All that stays the same. `kerb` and `far_kerb` are where a walker's path enters and leaves the driving lanes."""

EVENT = _record(
    floats="time after travelled ego_within ego_seconds speed rate shift shift_seconds", ints="any turn_back"
)
"""NaN marks a condition or an action that is not given."""

SCRIPTED, TRAFFIC, WALKER = range(3)
CARRY_ON, RUN, TURN_BACK = range(3)
_BEHAVIOURS = {"scripted": SCRIPTED, "traffic": TRAFFIC, "walker": WALKER}


class Cast(NamedTuple):
    traits: Array
    events: Array
    paths: Floats
    """All the actors' polyline tables, one after another."""
    route: Floats
    """The polyline table of the ego's route."""


def _event_row(event: Event, role: Role) -> tuple[float, ...]:
    when, do = event.when, event.do
    given = (when.time, when.after, when.travelled, when.ego_within, when.ego_seconds, do.kph and do.kph / 3.6)
    row = (*given, rate_of(do, role.kind), do.shift, do.shift_seconds, when.any, do.turn_back)
    return tuple(math.nan if value is None else value for value in row)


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


def _traits(role: Role, road: Road, rng: np.random.Generator) -> dict[str, float]:
    traits = {
        "length": role.size[0],
        "width": role.size[1],
        "start": role.start,
        "end": role.end,
        "leeway": role.leeway,
        "behaviour": _BEHAVIOURS[role.behaviour],
        "on_foot": role.kind in (Kind.ADULT, Kind.CHILD),
        "stop_line": math.inf,
    }
    if role.stop:
        traits |= {"stop_line": role.stop[0], **{k: v for k, v in vars(role.stop[1]).items() if k != "lane"}}
    if role.behaviour == "walker":
        mind = role.temperament
        ignores, hesitates, turns_back, runs = rng.random(4) < (mind.ignore, mind.hesitate, mind.turn_back, mind.run)
        traits["kerb"], traits["far_kerb"] = _kerbs(role.path.table, role.start, lane_strips(road, "driving"))
        traits |= {
            "gap": mind.gap,
            "attentive": not ignores,
            "pause": hesitates * rng.uniform(0.8, 2.0),
            "reaction": CARRY_ON if ignores else TURN_BACK if turns_back else RUN if runs else CARRY_ON,
        }
    return traits


def assemble(staging: Staging) -> tuple[Cast, Array]:
    """The cast, and its state at time 0."""
    roles = staging.roles
    traits, state = np.zeros(len(roles), TRAITS), np.zeros(len(roles), STATE)
    rng = generator(staging.seed, "temperaments")
    for row, role in zip(traits, roles, strict=True):
        for name, value in _traits(role, staging.road, rng).items():
            row[name] = value
    points, events = [len(role.path.table) for role in roles], [len(role.script) for role in roles]
    traits["path_to"], traits["events_to"] = np.cumsum(points), np.cumsum(events)
    traits["path_from"], state["event"] = traits["path_to"] - points, traits["events_to"] - events

    state["s"] = traits["start"]
    state["speed"] = state["target_speed"] = [role.speed for role in roles]
    state["rate"] = USUAL_ACCEL[[int(role.kind) for role in roles]]
    state["direction"] = state["shift_seconds"] = 1.0
    state["x"], state["y"], state["heading"] = np.reshape([role.path.pose(role.start) for role in roles], (-1, 3)).T
    state["vx"], state["vy"] = state["speed"] * np.cos(state["heading"]), state["speed"] * np.sin(state["heading"])
    cast = Cast(
        traits,
        np.array([_event_row(event, role) for role in roles for event in role.script], EVENT),
        np.concatenate([np.empty((0, 4)), *(role.path.table for role in roles)]),
        staging.route.line.table,
    )
    return cast, state
