"""Packs all of a scenario's events into a tree that is stored in flat arrays."""

import math
from typing import Any, NamedTuple, get_args

import numpy as np

from jaywalk.core.arrays import Array, Floats, Ints
from jaywalk.core.errors import InputError, suggestion
from jaywalk.core.world.kinds import Kind
from jaywalk.core.world.lane_strips import lane_strips
from jaywalk.core.world.road import CARRIAGEWAY
from jaywalk.scenarios import conditions, events
from jaywalk.scenarios.conditions import EGO, Check, Condition
from jaywalk.scenarios.events import Action, Course, Event
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.scenarios.placed_actors import USUAL_ACCEL
from jaywalk.scenarios.spots import Spot
from jaywalk.scenarios.units import Place
from jaywalk.sim.actor_tables import BEHAVIOURS, Capacity, has_nominal_ego, padded, record_type

NO_ROW = -1
_QUANTITIES = [
    name
    for kind in (conditions.Clock, conditions.Progress, conditions.Motion, conditions.Relation)
    for name in get_args(kind)
]
TIME, WAITED, VARIABLE = range(3)
IS_WAITING, IS_RUNNING, IS_DONE, STARTS, ENDS, STOPS, SKIPS = range(3, 10)
SPEED, ACCEL, TRAVELLED, STANDING, AT_ROAD_END, OFF_ROAD, CLEAR, ANGLE = range(10, 18)
ANGLE_TO, SPEED_OVER, DISTANCE, HEADWAY, TTC, AHEAD, SECONDS_AHEAD = range(18, 25)
BY_ACTOR, BY_PATH, BY_LANE, BY_ROAD = range(4)
_AXES, _SHAPES = get_args(conditions.Axes), get_args(events.Shape)
LEVEL, RISING, FALLING, BOTH, ONCE = range(5)
STRAIGHT, ALONG, ACROSS = range(3)
DORMANT, WAITING, RUNNING, DONE = range(4)
PARALLEL, OVERRIDE, SKIP = range(3)
_PRIORITIES = {"parallel": PARALLEL, "override": OVERRIDE, "skip": SKIP}
_SIDES = {"ahead": 1, "behind": -1, "left": 1, "right": -1, "either": 0}
NO_CHANGE, SET_SPEED, KEEP_PACE, ARRIVE, KEEP_SPACING, KEEP_TIMES = range(6)
NO_SHIFT, SHIFT, ABREAST, COURSE, JUMP = range(5)

EVENT = record_type(
    floats="armed started ended stopped skipped speed_end shift_end speed_from speed_to speed_seconds end_odometer",
    ints="parent previous last actor times priority when_from when_to until_from until_to status runs",
)
"""An event's links and progress.

Events are in depth-first order, and the rows up to `last` are this event's parts. `previous` must have started before
it.
"""

CHECK = record_type(
    floats="value delay x y since angle",
    ints="of below equal above subject actors_from actors_to every way axes between_boxes edge closes "
    "to_point turns_with history_from history_size step level level_before",
)
"""One comparison of a condition.

`below`, `equal` and `above` say on which side of the value it holds. `closes` marks the last check of a group. With
`to_point`, the other end of a relation is the point `x` and `y` away from the subject, in its axes if `turns_with`.
"""

ACTION = record_type(
    floats="speed factor rate run_up seconds hold_seconds hold_metres x y other_x other_y metres gap_seconds decel "
    "shift shift_seconds shift_metres shift_speed shift_accel course_start course_length times plus jerk_up jerk_down "
    "face max_speed max_accel max_decel goal_x goal_y hitch coupler",
    ints="speed_plan other shape side between_boxes keep axes exact reverses shift_plan shift_of shift_side "
    "shift_boxes shift_keep shift_axes lane_of lanes shift_shape turn_back course_from course_to beside lasts by_clock "
    "times_from times_to behaviour variable drives couples tractor deferred",
)
"""An event's action. NaN and `NO_ROW` mark the values that are not given.

One that is `deferred` needs the map or a new path, so the kernels leave it to the `Replanner` to start it.
"""


class EventTables(NamedTuple):
    """A scenario's events. An episode changes `events`, `checks`, `variables`, `history`, `actions` and `readings`.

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
    readings: Floats
    """For each of `actors`, what was last looked up on the map for its check."""
    actors: Ints
    """The rows of the actors that the checks refer to."""
    timetables: Floats
    """(T, 3) times, arc lengths and headings. A heading is NaN where the actor faces along its path."""
    lanes: Floats
    """The lane strips of the carriageway."""
    steady_ego: bool
    """Whether the ego starts at its route's speed."""

    def copy(self) -> "EventTables":
        """Return tables with their own copies of the arrays that an episode changes."""
        return self._replace(**{name: getattr(self, name).copy() for name in self._fields[:6]})


class Deferred(NamedTuple):
    """What the kernels cannot work out, because it needs the map or makes new paths."""

    actions: dict[int, tuple[Action, dict[str, int]]]
    """By the row of its event, each deferred action, and the rows of the actors by the names that it knows them by."""
    checks: list[tuple[int, Check]]
    """The checks that need the map at every step, each with its row."""
    guided: set[int]
    """The rows of the actors that measure distances along their lanes."""
    rows: dict[str, int]
    """The rows of the actors, by name."""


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
        self.timetables = [np.empty((0, 3))]
        self.deferred = Deferred({}, [], set(), self.rows)
        self.named: dict[str | None, int] = {}
        self.history = self.course_points = self.course_times = 0

    def add(self, event: Event, actor: str, parent: int, previous: int = NO_ROW) -> int:
        """Append an event and its parts, and return its row."""
        index, actor = len(self.events), event.actor or actor
        rows = self.rows | {actor: len(self.instance.actors)} if event.do.nominal else self.rows
        row = {"parent": parent, "previous": previous, "actor": rows[actor], "times": event.times}
        row["priority"], self.named[event.name] = _PRIORITIES[event.priority], index
        row["when_from"], row["when_to"] = self._condition(event.when, actor)
        row["until_from"], row["until_to"] = self._condition(event.until, actor)
        self.events.append(row)
        self.actions.append(self._action(event.do, actor, rows))
        if self._is_deferred(event.do, rows[actor]):
            self.actions[-1]["deferred"], self.deferred.actions[index] = True, (event.do, rows)
        for part in event.parts:
            self.add(part, actor, index)
        row["last"] = len(self.events)
        return index

    def _condition(self, condition: Condition | None, actor: str) -> tuple[int, int]:
        first = len(self.checks)
        for group in condition.groups(actor) if condition else ():
            for check in group or [Check(of="time", value=0)]:
                self.checks.append(self._check(check, actor))
            self.checks[-1]["closes"] = True
        return first, len(self.checks)

    def _check(self, check: Check, actor: str) -> dict[str, Any]:
        row: dict[str, Any] = vars(check) | {
            "of": _QUANTITIES.index(check.of),
            "below": check.rule in ("<", "<=", "!="),
            "equal": check.rule in ("<=", "==", ">="),
            "above": check.rule in (">", ">=", "!="),
            "subject": self.variables[str(check.name)]
            if check.of == "variable"
            else self.rows.get(check.to or "", NO_ROW),
            "way": get_args(conditions.Way).index(check.way),
            "axes": _AXES.index(check.axes) if check.axes else BY_PATH if check.by_path else BY_ACTOR,
            "angle": math.radians(check.degrees),
            "edge": get_args(conditions.Edge).index(check.edge),
            "actors_from": len(self.actors),
            "history_from": self.history,
            "history_size": math.ceil(check.delay / self.dt) + 3,
            "step": -2,
        }
        self.actors += [self.rows[name] for name in check.actors or [actor]]
        self.history += row["history_size"]
        if check.place:
            row["x"], row["y"] = self.instance.locate(check.place)
        if step := check.displaced:
            row |= {"x": step.x, "y": step.y, "to_point": True, "turns_with": step.frame == "actor"}
        for name in check.clearance.among:
            if name not in self.rows:
                raise InputError(f"a clearance names '{name}', which is no actor. {suggestion(name, self.rows)}")
        is_angle = check.of in ("angle", "angle_to")
        if check.of == "clear" or (check.axes and not is_angle):
            self.deferred.guided.update(self.actors[row["actors_from"] :])
        if check.of in ("off_road", "clear") or (is_angle and check.axes) or (step and step.frame in ("road", "lane")):
            self.deferred.checks.append((len(self.checks), check))
        return row | {"actors_to": len(self.actors)}

    def _is_deferred(self, do: Action, row: int) -> bool:
        by_lanes = any(gap and gap.axes in ("lane", "road") for gap in (do.spacing, do.abreast))
        if by_lanes:
            self.deferred.guided.add(row)
        on_map = self.instance.scenario.road.file and (do.lane or do.follow or do.abreast)
        spots = do.arrive and Spot in (type(do.arrive.at), type(do.arrive.other_at))
        return bool(by_lanes or on_map or spots or do.offset or do.trajectory or do.teleport or do.route or do.couple)

    def _action(self, do: Action, actor: str, rows: dict[str, int]) -> dict[str, Any]:
        row = vars(do) | {"shape": _SHAPES.index(do.shape), "shift_shape": _SHAPES.index(do.shift_shape)}
        row |= {"behaviour": BEHAVIOURS.get(do.behaviour or ""), "variable": None, "speed_plan": NO_CHANGE}
        row["face"] = do.face_deg and math.radians(do.face_deg)
        if change := do.variable:
            row |= {"variable": self.variables[change.name], "times": change.times, "plus": change.plus}
        if driving := do.driving:
            row |= {"drives": True, "max_speed": (driving.max_kph or math.inf) / 3.6}
            row |= {"max_accel": driving.accel or math.inf, "max_decel": driving.decel or math.inf}
            row["goal_x"], row["goal_y"] = self.instance.locate(driving.goal) if driving.goal else (math.inf, 0.0)
        if couple := do.couple:
            row |= {"couples": True, "tractor": rows.get(couple.to or ""), "hitch": couple.hitch}
            row["coupler"] = couple.coupler
        row |= _shift_plan(do, actor, rows)
        if do.follow:
            columns, path, timetable = pack_course(do.follow, self.instance, self.course_points, self.course_times)
            self.courses.append(path)
            self.timetables.append(timetable)
            self.course_points, self.course_times = columns["course_to"], columns["times_to"]
            row |= columns | {"beside": rows.get(do.follow.beside or "")}
        return row | (self._speed_plan(do, actor, rows) if do.moves or do.nominal else {})

    def _speed_plan(self, do: Action, actor: str, rows: dict[str, int]) -> dict[str, Any]:
        rate = do.accel or USUAL_ACCEL[Kind.CAR if do.nominal else self.instance.actors[rows[actor]].kind]
        if do.kph is not None:
            return {"speed_plan": SET_SPEED, "speed": do.kph / 3.6, "rate": rate, "reverses": True}
        if pace := do.pace:
            row = {"other": rows[pace.of], "factor": pace.factor, "speed": pace.plus_kph / 3.6, "rate": rate}
            return row | {"speed_plan": KEEP_PACE if pace.keep else SET_SPEED, "reverses": pace.reverses}
        if arrive := do.arrive:
            row = {"speed_plan": ARRIVE, "other": rows[arrive.other], "metres": arrive.steady}
            for place, (x, y) in ((arrive.at, ("x", "y")), (arrive.other_at, ("other_x", "other_y"))):
                if isinstance(place, Place):
                    row[x], row[y] = self.instance.locate(place)
            row |= {"factor": arrive.factor, "gap_seconds": arrive.steady_seconds}
            return row | {"speed": arrive.kph and arrive.kph / 3.6}
        if spacing := do.spacing:
            row = {"speed_plan": KEEP_SPACING, "other": rows[spacing.to], "side": _SIDES[spacing.side]}
            row |= {"metres": spacing.metres, "gap_seconds": spacing.seconds, "speed": spacing.max_kph / 3.6}
            row |= {"between_boxes": spacing.between_boxes, "keep": spacing.keep, "axes": _AXES.index(spacing.axes)}
            row["jerk_up"], row["jerk_down"] = (jerk or math.inf for jerk in spacing.jerk)
            return row | {"rate": spacing.accel or spacing.decel, "decel": spacing.decel or spacing.accel}
        return {}


def _shift_plan(do: Action, actor: str, rows: dict[str, int]) -> dict[str, Any]:
    if gap := do.abreast:
        row = {"shift_plan": ABREAST, "shift": gap.metres, "shift_of": rows[gap.to], "shift_side": _SIDES[gap.side]}
        row |= {"shift_boxes": gap.between_boxes, "shift_keep": gap.keep, "shift_axes": _AXES.index(gap.axes)}
        return row | {"shift_speed": gap.speed or math.inf, "shift_accel": gap.accel or math.inf}
    if do.shift is None and not do.lane and not do.offset:
        return {"shift_plan": JUMP if do.teleport else NO_SHIFT}
    row = {"shift_plan": SHIFT, "shift": do.shift or 0.0}
    if offset := do.offset:
        row |= {"shift": offset.metres, "shift_of": rows.get(offset.of or "", NO_ROW), "shift_keep": offset.keep}
    return row | ({"lane_of": rows[do.lane.of or actor], "lanes": do.lane.by} if do.lane else {})


def pack_course(
    course: Course, instance: ScenarioInstance, points: int, times: int
) -> tuple[dict[str, Any], Floats, Floats]:
    """Return a course's `ACTION` fields, and the rows to append to `points` rows of paths and `times` of timetables."""
    (line, stations), blank = instance.line_through(course.path), np.full(len(course.path), np.nan)
    headings = np.unwrap(np.radians(course.headings_deg)) if course.headings_deg else blank
    timetable = np.column_stack([course.times or blank, stations, headings])
    timetable = timetable if course.times or course.headings_deg else timetable[:0]
    columns = {
        "shift_plan": COURSE,
        "course_from": points,
        "course_to": points + len(line.table),
        "course_start": course.start,
        "course_length": line.length,
        "times_from": times,
        "times_to": times + len(timetable),
        "by_clock": course.by_clock,
        "lasts": course.lasts and not course.times,
    }
    return columns | ({"speed_plan": KEEP_TIMES} if course.times else {}), line.table, timetable


def build_event_tables(
    instance: ScenarioInstance, dt: float, capacity: Capacity | None = None
) -> tuple[EventTables, list[Floats], Deferred]:
    """Return the event tables at time 0, the polyline tables of the courses that they refer to, and what is deferred.

    Event 0 stands for the whole episode.
    """
    ego_row = capacity.actors if capacity else len(instance.actors) + has_nominal_ego(instance)
    builder, scenario = _Builder(instance, dt, ego_row), instance.scenario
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
        np.zeros(len(builder.actors)),
        np.array(builder.actors, np.int64),
        np.concatenate(builder.timetables),
        lane_strips(instance.road, *CARRIAGEWAY),
        instance.start_speed == instance.route.speed and not instance.route.profile,
    )
    if capacity:
        own = {name: padded(getattr(event_tables, name), capacity.events) for name in EventTables._fields[:8]}
        event_tables = event_tables._replace(**own)  # type: ignore[arg-type]
    return event_tables, builder.courses, builder.deferred
