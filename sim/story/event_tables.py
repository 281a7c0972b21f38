"""Packs all of a scenario's events into a tree that is stored in flat arrays."""

import math
from typing import Any, NamedTuple, get_args

import numpy as np

from jaywalk.core.arrays import Array, Floats, Ints
from jaywalk.core.world.lane_strips import lane_strips
from jaywalk.core.world.road import CARRIAGEWAY
from jaywalk.scenarios import events
from jaywalk.scenarios.events import EGO, Action, Check, Condition, Event
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.scenarios.placed_actors import USUAL_ACCEL
from jaywalk.sim.actor_tables import BEHAVIOURS, Capacity, padded, record_type

NO_ROW = -1
_QUANTITIES = [
    name for kind in (events.Clock, events.Progress, events.Motion, events.Relation) for name in get_args(kind)
]
TIME, WAITED, VARIABLE = range(3)
IS_WAITING, IS_RUNNING, IS_DONE, STARTS, ENDS, STOPS, SKIPS = range(3, 10)
SPEED, ACCEL, TRAVELLED, STANDING = range(10, 14)
SPEED_OVER, DISTANCE, HEADWAY, TTC, AHEAD, SECONDS_AHEAD = range(14, 20)
LEVEL, RISING, FALLING, BOTH, ONCE = range(5)
STRAIGHT, ALONG, ACROSS = range(3)
DORMANT, WAITING, RUNNING, DONE = range(4)
PARALLEL, OVERRIDE, SKIP = range(3)
_PRIORITIES = {"parallel": PARALLEL, "override": OVERRIDE, "skip": SKIP}
_SIDES = {"ahead": 1, "behind": -1, "either": 0}
NO_CHANGE, SET_SPEED, KEEP_PACE, ARRIVE, KEEP_SPACING, KEEP_TIMES = range(6)

EVENT = record_type(
    floats="armed started ended stopped skipped speed_end shift_end speed_from speed_to speed_seconds end_odometer",
    ints="parent previous last actor times priority when_from when_to until_from until_to status runs",
)
"""An event's links and progress.

Events are in depth-first order, and the rows up to `last` are this event's parts. `previous` must have started before
it.
"""

CHECK = record_type(
    floats="value delay x y since",
    ints="of below equal above subject actors_from actors_to every way by_path between_boxes edge closes "
    "history_from history_size step level level_before",
)
"""One comparison of a condition.

`below`, `equal` and `above` say on which side of the value it holds. `closes` marks the last check of a group.
"""

ACTION = record_type(
    floats="speed factor rate run_up seconds hold_seconds hold_metres x y other_x other_y metres gap_seconds decel "
    "shift shift_seconds shift_metres shift_speed shift_accel course_start course_length times plus",
    ints="speed_plan other shape side between_boxes keep lane_of lanes shift_shape turn_back course_from course_to "
    "beside lasts by_clock times_from times_to behaviour variable",
)
"""An event's action. NaN and `NO_ROW` mark the values that are not given."""


class EventTables(NamedTuple):
    """A scenario's events. An episode changes `events`, `checks`, `variables` and `history`.

    The tables may have spare rows, which nothing refers to. `events[0].last` is the number of events.
    """

    events: Array
    checks: Array
    variables: Floats
    """(V, 3) each variable's value, its previous value, and the time of the change."""
    history: Floats
    """For each delayed check, a ring buffer of the times at which it held in past steps."""
    actions: Array
    """One `ACTION` for each event."""
    actors: Ints
    """The rows of the actors that the checks refer to."""
    timetables: Floats
    """(T, 2) times and arc lengths."""
    lanes: Floats
    """The lane strips of the carriageway."""
    steady_ego: bool
    """Whether the ego starts at its route's speed."""

    def copy(self) -> "EventTables":
        """Return tables with their own copies of the arrays that an episode changes."""
        return self._replace(**{name: getattr(self, name).copy() for name in self._fields[:4]})


def _table(rows: list[dict[str, Any]], layout: np.dtype[np.void], no_float: float, no_int: int) -> Array:
    blanks = {name: no_float if layout[name].kind == "f" else no_int for name in layout.names or ()}
    return np.array(
        [tuple(blank if row.get(n) is None else row[n] for n, blank in blanks.items()) for row in rows], layout
    )


class _Builder:
    """Collects the rows of the event tables as dictionaries."""

    def __init__(self, instance: ScenarioInstance, dt: float, ego_row: int) -> None:
        self.instance, self.dt, scenario = instance, dt, instance.scenario
        self.rows = {name: row for row, name in enumerate(scenario.actors)} | {EGO: ego_row}
        self.variables = {name: row for row, name in enumerate(scenario.variables)}
        self.events: list[dict[str, Any]] = []
        self.checks: list[dict[str, Any]] = []
        self.actions: list[dict[str, Any]] = []
        self.actors: list[int] = []
        self.courses: list[Floats] = []
        self.timetables: list[tuple[float, float]] = []
        self.named: dict[str | None, int] = {}
        self.history = self.course_points = 0

    def add(self, event: Event, actor: str, parent: int, previous: int = NO_ROW) -> int:
        """Append an event and its parts, and return its row."""
        index, actor = len(self.events), event.actor or actor
        row = {"parent": parent, "previous": previous, "actor": self.rows[actor], "times": event.times}
        row["priority"], self.named[event.name] = _PRIORITIES[event.priority], index
        row["when_from"], row["when_to"] = self._condition(event.when, actor)
        row["until_from"], row["until_to"] = self._condition(event.until, actor)
        self.events.append(row)
        self.actions.append(self._action(event.do, actor))
        for part in event.parts:
            self.add(part, actor, index)
        row["last"] = len(self.events)
        return index

    def _condition(self, condition: Condition | None, actor: str) -> tuple[int, int]:
        first = len(self.checks)
        for group in condition.groups(actor) if condition else ():
            self.checks += [self._check(check, actor) for check in group or [Check(of="time", value=0)]]
            self.checks[-1]["closes"] = True
        return first, len(self.checks)

    def _check(self, check: Check, actor: str) -> dict[str, Any]:
        row = vars(check) | {
            "of": _QUANTITIES.index(check.of),
            "below": check.rule in ("<", "<=", "!="),
            "equal": check.rule in ("<=", "==", ">="),
            "above": check.rule in (">", ">=", "!="),
            "subject": self.variables[str(check.name)]
            if check.of == "variable"
            else self.rows.get(check.to or "", NO_ROW),
            "way": get_args(events.Way).index(check.way),
            "edge": get_args(events.Edge).index(check.edge),
            "actors_from": len(self.actors),
            "history_from": self.history,
            "history_size": math.ceil(check.delay / self.dt) + 3,
            "step": -2,
        }
        self.actors += [self.rows[name] for name in check.actors or [actor]]
        self.history += row["history_size"]
        if check.place:
            row["x"], row["y"] = self.instance.locate(check.place)
        return row | {"actors_to": len(self.actors)}

    def _action(self, do: Action, actor: str) -> dict[str, Any]:
        shapes = get_args(events.Shape)
        row = vars(do) | {"shape": shapes.index(do.shape), "shift_shape": shapes.index(do.shift_shape)}
        row |= {"behaviour": BEHAVIOURS.get(do.behaviour or ""), "variable": None, "speed_plan": NO_CHANGE}
        if change := do.variable:
            row |= {"variable": self.variables[change.name], "times": change.times, "plus": change.plus}
        if do.lane:
            row |= {"lane_of": self.rows[do.lane.of or actor], "lanes": do.lane.by, "shift": do.shift or 0.0}
        if do.follow:
            row |= self._course(do.follow)
        return row | (self._speed_plan(do, actor) if do.moves else {})

    def _speed_plan(self, do: Action, actor: str) -> dict[str, Any]:
        rate = do.accel or USUAL_ACCEL[self.instance.actors[self.rows[actor]].kind]
        if do.kph is not None:
            return {"speed_plan": SET_SPEED, "speed": do.kph / 3.6, "rate": rate}
        if pace := do.pace:
            row = {"other": self.rows[pace.of], "factor": pace.factor, "speed": pace.plus_kph / 3.6, "rate": rate}
            return row | {"speed_plan": KEEP_PACE if pace.keep else SET_SPEED}
        if arrive := do.arrive:
            places = (*self.instance.locate(arrive.at), *self.instance.locate(arrive.other_at))
            row = dict(zip(("x", "y", "other_x", "other_y"), places, strict=True))
            row |= {"speed_plan": ARRIVE, "other": self.rows[arrive.other], "metres": arrive.steady}
            return row | {"speed": arrive.kph and arrive.kph / 3.6}
        if spacing := do.spacing:
            row = {"speed_plan": KEEP_SPACING, "other": self.rows[spacing.to], "side": _SIDES[spacing.side]}
            row |= {"metres": spacing.metres, "gap_seconds": spacing.seconds, "speed": spacing.max_kph / 3.6}
            row |= {"between_boxes": spacing.between_boxes, "keep": spacing.keep}
            return row | {"rate": spacing.accel or spacing.decel, "decel": spacing.decel or spacing.accel}
        return {}

    def _course(self, course: events.Course) -> dict[str, Any]:
        line, stations = self.instance.line_through(course.path)
        row = {"course_from": self.course_points, "course_start": course.start, "course_length": line.length}
        self.courses.append(line.table)
        self.course_points += len(line.table)
        row |= {"course_to": self.course_points, "beside": self.rows.get(course.beside or "", NO_ROW)}
        if course.times:
            row |= {"speed_plan": KEEP_TIMES, "times_from": len(self.timetables), "by_clock": course.by_clock}
            self.timetables += zip(course.times, stations.tolist(), strict=True)
        return row | {"times_to": len(self.timetables), "lasts": course.lasts and not course.times}


def build_event_tables(
    instance: ScenarioInstance, dt: float, capacity: Capacity | None = None
) -> tuple[EventTables, list[Floats]]:
    """Return the event tables at time 0, and the polyline tables of the courses that they refer to.

    Event 0 stands for the whole episode.
    """
    builder, scenario = _Builder(instance, dt, capacity.actors if capacity else len(instance.actors)), instance.scenario
    root = builder.add(Event(until=scenario.until, parts=scenario.story), EGO, NO_ROW)
    for actor in instance.actors:
        previous = NO_ROW
        for event in actor.script:
            previous = builder.add(event, actor.name, root, previous)
    builder.events[root] |= {"last": len(builder.events), "status": RUNNING, "armed": 0.0, "started": 0.0}
    for check in builder.checks:
        if IS_WAITING <= check["of"] <= SKIPS:
            check["subject"] = builder.named[check["name"]]
    event_tables = EventTables(
        _table(builder.events, EVENT, math.inf, 0),
        _table(builder.checks, CHECK, math.inf, 0),
        np.array([(value, value, 0.0) for value in scenario.variables.values()]).reshape(-1, 3),
        np.full(builder.history, math.inf),
        _table(builder.actions, ACTION, math.nan, NO_ROW),
        np.array(builder.actors, np.int64),
        np.array(builder.timetables, float).reshape(-1, 2),
        lane_strips(instance.road, *CARRIAGEWAY),
        instance.start_speed == instance.route.speed,
    )
    if capacity:
        own = {name: padded(getattr(event_tables, name), capacity.events) for name in EventTables._fields[:7]}
        event_tables = event_tables._replace(**own)  # type: ignore[arg-type]
    return event_tables, builder.courses
