"""Packs a scenario's actors into the record arrays that the kernels step.

The arrays have a fixed capacity. An actor's id is its row, spare rows follow the actors, and the ego is the last row.
"""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from jaywalk.core.arrays import Array, Floats
from jaywalk.core.geometry.frames import rotate, unrotate
from jaywalk.core.geometry.polyline import pose_at, project_between
from jaywalk.core.jit import inline, kernel
from jaywalk.core.randomness import generator
from jaywalk.core.world.kinds import Kind
from jaywalk.core.world.lane_strips import covers, lane_strips
from jaywalk.core.world.road import Road
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.scenarios.placed_actors import USUAL_ACCEL, PlacedActor
from jaywalk.sim.actor_states import ABSENT_DISTANCE

EGO_ROW = -1


def record_type(floats: str, ints: str) -> np.dtype[np.void]:
    """Return a record type with these space-separated float64 and int64 fields."""
    return np.dtype([(name, "f8") for name in floats.split()] + [(name, "i8") for name in ints.split()])


STATE = record_type(
    floats="s d speed accel target_speed rate direction shift_from shift_to shift_start shift_seconds wait_until "
    "odometer x y heading vx vy start end frame_x frame_y frame_heading elapsed last_speed still_since "
    "sideways facing yaw max_speed max_accel max_decel s_min s_max last_odometer road_end_since goal_x goal_y "
    "guide_start guide_t hitch coupler",
    ints="phase behaviour path_from path_to shift_shape speed_event shift_event jumps valid shift_by_distance "
    "has_facing driving on_course halts_behind halts_ahead guide_from guide_to towed tractor",
)
"""Everything about an actor that changes during an episode.

`x` and `y` are the centre of its box, and `s` and `d` locate the point that follows its path. The path's table is given
in the frame at `frame_x`, `frame_y` and `frame_heading`.

An event that fires between two steps advances its actor to that time, which is `elapsed` seconds into the step.
`speed_event` and `shift_event` are the events that control its speed and its lateral offset.

`speed` is negative while it drives backwards, and `direction` is -1 while it faces against its path. Its heading is
`facing` if `has_facing`, and else follows its motion, turned by `yaw`.

An actor that is `driving` needs a new path once `s` is outside `s_min` to `s_max`, unless it halts there. The guide is
the centre line of its lane, on which it is near `guide_start` plus its odometer, and which lies `guide_t` to the left
of the road's reference line. As many rows again follow the guide's table. Their first column is how far each of its
points has drifted to the left of that line.

`valid` is 0 in a spare row, and for an actor that a story has deleted or not yet added.
"""

TRAITS = record_type(
    floats="length width centre_x centre_y leeway kerb far_kerb gap pause sway stop_line green_from green_seconds "
    "cycle_seconds",
    ints="used unseen on_foot attentive reaction",
)
"""Everything about an actor that stays constant.

`used` is 0 in a spare row and for a recorded actor, which no behaviour moves. `unseen` marks the copy of the ego that
carries out nominal actions. `kerb` and `far_kerb` are the arc lengths at which a walker's path enters and leaves the
driving lanes.
"""

SCRIPTED, TRAFFIC, WALKER = range(3)
CARRY_ON, RUN, TURN_BACK = range(3)
BEHAVIOURS = {"scripted": SCRIPTED, "traffic": TRAFFIC, "walker": WALKER}
STILL = 0.01
"""An actor that is slower than this counts as standing, m/s."""
_WALKER_ACCEL = 0.9
_GAP_SPREAD = 0.35
"""Standard deviation of the logarithm of the gaps that walkers of one temperament accept."""


class Capacity(NamedTuple):
    """The sizes of an episode's tables. The states of episodes with the same capacity can be stacked."""

    actors: int
    """How many actors fit, apart from the ego."""
    events: int
    """The number of rows in each event table."""


class ActorTables(NamedTuple):
    """The constant part of an episode's actors."""

    traits: Array
    """(capacity + 1,) `TRAITS` records."""
    paths: Floats
    """The polyline tables of all paths, concatenated."""


def padded(table: Array, rows: int) -> Array:
    """Return a copy of a table, extended to `rows` with rows of zeros."""
    if rows < len(table):
        raise ValueError(f"a capacity of {rows} is too small for {len(table)} rows")
    longer = np.zeros((rows, *table.shape[1:]), table.dtype)
    longer[: len(table)] = table
    return longer


@inline
def pose_on(paths: Floats, actor: Any, s: float, d: float) -> tuple[float, float, float]:
    """Return the world x, y and heading at (s, d) on an actor's path."""
    x, y, heading = pose_at(paths[actor.path_from : actor.path_to], s, d)
    if actor.frame_heading:
        x, y = rotate(x, y, math.cos(actor.frame_heading), math.sin(actor.frame_heading))
    return x + actor.frame_x, y + actor.frame_y, heading + actor.frame_heading


@inline
def project_on(paths: Floats, actor: Any, x: float, y: float, s_from: float, s_to: float) -> tuple[float, float]:
    """Return the (s, d) of a world point, on the part of an actor's path between two arc lengths."""
    x, y = x - actor.frame_x, y - actor.frame_y
    if actor.frame_heading:
        x, y = unrotate(x, y, math.cos(actor.frame_heading), math.sin(actor.frame_heading))
    return project_between(paths[actor.path_from : actor.path_to], x, y, s_from, s_to)


@kernel
def _kerbs(path: Floats, start: float, driving: Floats) -> tuple[float, float]:
    """Return the arc lengths at which a path first enters the driving lanes and then leaves them."""
    entered, s = np.inf, start
    while s < path[-1, 2]:
        x, y, _ = pose_at(path, s, 0.0)
        if covers(driving, x, y):
            entered = min(entered, s)
        elif s > entered:
            break
        s += 0.25
    return entered, s


def _traits(actor: PlacedActor, road: Road, rng: np.random.Generator) -> tuple[float, ...]:
    traits = {
        "used": actor.recorded is None,
        "length": actor.size[0],
        "width": actor.size[1],
        "centre_x": actor.centre[0],
        "centre_y": actor.centre[1],
        "leeway": actor.leeway,
        "on_foot": actor.kind in (Kind.ADULT, Kind.CHILD),
        "stop_line": math.inf,
    }
    if actor.stop:
        traits |= {"stop_line": actor.stop[0], **vars(actor.stop[1])}
    if actor.behaviour == "walker":
        temperament, (*chances, patience, sway) = actor.temperament, rng.random(6).tolist()
        limits = (temperament.ignore, temperament.hesitate, temperament.turn_back, temperament.run)
        ignores, hesitates, turns_back, runs = (drawn < limit for drawn, limit in zip(chances, limits, strict=True))
        if not actor.keeps_to_lane:
            traits["kerb"], traits["far_kerb"] = _kerbs(actor.path.table, actor.start, lane_strips(road, "driving"))
        traits |= {
            "kerb": traits.get("kerb", math.inf),
            "gap": temperament.gap * math.exp(_GAP_SPREAD * rng.standard_normal()),
            "sway": 1.0 + sway,
            "attentive": not ignores,
            "pause": hesitates * (0.8 + 1.2 * patience),
            "reaction": CARRY_ON if ignores else TURN_BACK if turns_back else RUN if runs else CARRY_ON,
        }
    return tuple(traits.get(name, 0) for name in TRAITS.names or ())


def ego_actor(instance: ScenarioInstance) -> PlacedActor:
    """Return the ego as a placed actor. Unlike the other actors' paths, its path is that of its box's centre."""
    route, vehicle = instance.ego_route, instance.scenario.ego.vehicle
    size = np.array([vehicle.length, vehicle.width, 1.5])
    return PlacedActor("ego", Kind.CAR, size, route.line, route.start, route.goal, route.speed)


def has_nominal_ego(instance: ScenarioInstance) -> bool:
    """Return whether the row after the last actor's holds an unseen copy of the ego, for its nominal actions."""
    return any(event.do.nominal for event, _ in instance.scenario.events())


def _with_spare_rows(table: Array, actors: int) -> Array:
    """Insert unused rows between the last actor and the ego."""
    longer = padded(padded(table[:EGO_ROW], actors), actors + 1)
    longer[EGO_ROW] = table[EGO_ROW]
    return longer


def build_actor_tables(
    instance: ScenarioInstance, courses: list[Floats], capacity: Capacity | None = None
) -> tuple[ActorTables, Array]:
    """Return the actor tables and the (capacity + 1,) `STATE` records at time 0.

    `courses` are the polyline tables of the paths that events assign, and come first in `paths`. Without a capacity
    there are no spare rows.
    """
    ego, rng = ego_actor(instance), generator(instance.seed, "temperaments")
    copies = [replace(ego, end=math.inf, speed=instance.start_speed)] * has_nominal_ego(instance)
    actors = (*instance.actors, *copies, ego)
    traits = np.array([_traits(actor, instance.road, rng) for actor in actors], TRAITS)
    traits["centre_x"][EGO_ROW] = instance.scenario.ego.vehicle.rear_axle
    traits["unseen"][len(instance.actors) : EGO_ROW] = True
    state, points = np.zeros(len(actors), STATE), [len(actor.path.table) for actor in actors]
    state["path_to"] = np.cumsum(points) + sum(map(len, courses))
    state["path_from"] = state["path_to"] - points
    rows = [(actor.start, actor.end, actor.speed, *actor.first_pose) for actor in actors]
    state["start"], state["end"], state["target_speed"], state["x"], state["y"], state["heading"] = np.array(rows).T
    state["s"], state["behaviour"] = state["start"], [BEHAVIOURS[actor.behaviour] for actor in actors]
    state["speed"] = np.r_[state["target_speed"][:-1], instance.start_speed]
    state["rate"] = USUAL_ACCEL[[int(actor.kind) for actor in actors]]
    state["rate"][state["behaviour"] == WALKER] = _WALKER_ACCEL
    state["direction"] = state["shift_seconds"] = 1.0
    for unlimited in ("max_speed", "max_accel", "max_decel", "road_end_since", "goal_x"):
        state[unlimited] = np.inf
    x, y = state["x"], state["y"]
    state["valid"] = (np.hypot(x - x[EGO_ROW], y - y[EGO_ROW]) < ABSENT_DISTANCE) > traits["unseen"]
    init_velocities(state)
    if capacity:
        traits, state = _with_spare_rows(traits, capacity.actors), _with_spare_rows(state, capacity.actors)
    return ActorTables(traits, np.concatenate([*courses, *(actor.path.table for actor in actors)])), state


def init_velocities(state: Array) -> None:
    """Derive the velocities and standstill times at time 0 from the speeds."""
    speed = state["last_speed"] = state["speed"]
    course = state["heading"] - state["yaw"]
    state["vx"], state["vy"] = speed * np.cos(course), speed * np.sin(course)
    state["still_since"] = np.where(np.abs(speed) < STILL, 0.0, np.inf)
