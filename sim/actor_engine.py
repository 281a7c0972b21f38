"""The part of an episode that every simulator shares: it steps the actors and assembles the ground truth."""

import math
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from jaywalk.core.arrays import Array, Bools, Floats, Ints32
from jaywalk.core.errors import InputError
from jaywalk.core.geometry.polyline import pose_at
from jaywalk.core.jit import tight_kernel
from jaywalk.core.randomness import stream, uniforms
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Ego
from jaywalk.core.world.lane_strips import covers, lane_strips
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.actor_states import ActorStates
from jaywalk.sim.actor_tables import EGO_ROW, STATE, Capacity, build_actor_tables, init_velocities
from jaywalk.sim.behaviours import SNAPSHOT_COLUMNS, advance, record_speed
from jaywalk.sim.contact import find_contact
from jaywalk.sim.playback import Playback
from jaywalk.sim.simulator import GroundTruth, Rendering, WorldChange
from jaywalk.sim.stop_lines import later_stops, past_stop_lines
from jaywalk.sim.story.event_tables import KEEP_SPACING, build_event_tables
from jaywalk.sim.story.scheduler import FINISHED, fire_events, schedule
from jaywalk.sim.story.trailers import tow
from jaywalk.sim.visibility import ActorVisibility

if TYPE_CHECKING:
    from jaywalk.scenarios.roads.network import RoadNetwork
    from jaywalk.sim.story.replanner import Replanner

_OFF_ROUTE = 12.0
_INSTANT = 2e-9


def _copy(state: Array) -> Array:
    """Copy records as a block, where NumPy would go field by field. It keeps the dtype that numba knows by identity."""
    return np.frombuffer(bytearray(state.view(np.uint8)), STATE)


@tight_kernel
def record_ego(
    state: Array, x: float, y: float, heading: float, speed: float, station: float, time: float, dt: float
) -> None:
    """Write the ego's motion at the end of a step into its row, where the behaviours and the events read it."""
    ego = state[EGO_ROW]
    ego.odometer += math.hypot(x - ego.x, y - ego.y)
    ego.x, ego.y, ego.heading, ego.s = x, y, heading, station
    ego.vx, ego.vy = speed * math.cos(heading), speed * math.sin(heading)
    record_speed(ego, speed, time, dt)


@tight_kernel
def _is_off_route(route: Floats, x: float, y: float, station: float) -> bool:
    route_x, route_y, _ = pose_at(route, station, 0.0)
    return math.hypot(x - route_x, y - route_y) > _OFF_ROUTE


class ActorEngine:
    """Runs the behaviours and the events of one scenario instance, in steps of `dt` seconds.

    With a `capacity` the tables have spare rows, which change no result.
    """

    def __init__(
        self, instance: ScenarioInstance, dt: float = DEFAULT_STEP_SECONDS, capacity: Capacity | None = None
    ) -> None:
        if not 0 < dt < math.inf:
            raise InputError(f"a step must last a positive number of seconds, not {dt:g}.")
        self.instance, self.dt, actors = instance, float(dt), instance.actors
        self._count = len(actors)
        self.event_tables, courses, deferred = build_event_tables(instance, self.dt, capacity)
        self.actor_tables, self.rows = build_actor_tables(instance, courses, capacity)
        self._scratch, actions = np.empty((len(self.rows), SNAPSHOT_COLUMNS)), self.event_tables.actions
        self._has_story = self.event_tables.events["last"][0] > 1 or instance.scenario.until is not None
        self._has_trailers, self._reads_map = bool((actions["couples"] == 1).any()), bool(deferred.checks)
        self._playback = Playback(instance, instance.recorded_ego, self.dt) if instance.recorded_ego else None
        if self._playback:
            self._playback.rewind(self.rows)
        self._may_jump = bool(courses or deferred.actions or self._playback) or bool(
            ((actions["speed_plan"] == KEEP_SPACING) | (actions["drives"] == 1) | (actions["shift_of"] >= 0)).any()
        )
        self._deferred, self.step = deferred, 0
        if self._has_story:
            self._start_story()
        self._first_tables, self._first_events, self._first_rows = self.actor_tables, self.event_tables, self.rows
        self.first_state = self._first_rows[: self._count]
        self._vehicle, self._route = instance.scenario.ego.vehicle, instance.route.line.table
        self._later_stops = later_stops(instance)
        self.pavements = lane_strips(instance.road, "pavement")
        self.kind = np.array([actor.kind for actor in actors], np.int64)
        self.size = np.reshape([actor.size for actor in actors], (-1, 3))
        drawn = uniforms(stream(instance.seed, "looks"), np.arange(len(actors)), 0) * 2**31
        self.look = np.array([d if a.look is None else a.look for a, d in zip(actors, drawn, strict=True)], np.int64)
        self.rewind()

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "network"}

    @cached_property
    def network(self) -> "RoadNetwork | None":
        """The scenario's OpenDRIVE map, if it has one. It is read when a story first needs it."""
        from jaywalk.scenarios.roads.opendrive import read_map

        file = self.instance.scenario.road.file
        return read_map(Path(file)).network if file else None

    def _replanner(self) -> "Replanner":
        from jaywalk.sim.story.replanner import Replanner

        return Replanner(self, self._deferred)

    def _read_map(self) -> None:
        from jaywalk.sim.story.map_checks import read_checks

        read_checks(self._replanner(), self.step * self.dt)

    def _start_story(self) -> None:
        """Fire the events that are due at time 0, so that they already show in the first frame."""
        for row in sorted(self._deferred.guided):
            self._replanner().lay_guide(row)
        if self._reads_map:
            self._read_map()
        while index := fire_events(self.actor_tables, self.event_tables, self.rows, 0, self.dt, _INSTANT):
            self._replanner().start(index, 0.0)
        if self._has_trailers:
            tow(self.actor_tables, self.rows, 0.0, self.dt)
        init_velocities(self.rows)

    def rewind(self) -> None:
        """Go back to step 0."""
        self.rows = self._first_rows.copy()
        """(capacity + 1,) the `STATE` records of the actors, the spare rows and the ego."""
        self.actor_tables, self.event_tables, self.step = self._first_tables, self._first_events.copy(), 0
        self._last: GroundTruth | None = None
        self._finished = False
        if self._playback:
            self._playback.rewind(self.rows)

    @property
    def state(self) -> Array:
        """(N,) the `STATE` records of the scenario's actors, as a view of `rows`."""
        return self.rows[: self._count]

    @property
    def valid(self) -> Bools:
        """(N,) whether each actor is in the scene."""
        return self.state["valid"].astype(np.bool_)

    def variable(self, name: str) -> float:
        """Return the present value of one of the scenario's variables."""
        return float(self.event_tables.variables[list(self.instance.scenario.variables).index(name), 0])

    def advance(self) -> None:
        """Advance the actors by one step. They react to the ego as it was in the last ground truth.

        `rows` becomes a new array, so that earlier steps keep their state.
        """
        self._rows_before, self.rows = self.rows, _copy(self.rows)
        time = self.step * self.dt
        if self._later_stops:
            self.actor_tables = past_stop_lines(self.actor_tables, self.rows, self._later_stops)
        if self._has_story:
            if self._reads_map:
                self._read_map()
            while (index := schedule(self.actor_tables, self.event_tables, self.rows, self.step, self.dt)) > 0:
                self._replanner().start(index, time)
            self._finished = index == FINISHED
        if advance(self.actor_tables, self.rows, self._scratch, time, self.dt):
            self._replanner().extend_paths(time + self.dt)
        if self._has_trailers:
            tow(self.actor_tables, self.rows, time + self.dt, self.dt)
        if self._playback:
            self._playback.advance(self.rows, time)
        self.step += 1

    def follow(self, first: int, positions: Floats, headings: Floats, velocities: Floats) -> None:
        """Overwrite the motion of the actors from row `first` on, for a simulator that moves them itself."""
        rows = self.state[first:]
        (rows["x"], rows["y"]), (rows["vx"], rows["vy"]), rows["heading"] = positions.T, velocities.T, headings

    def truth(
        self,
        ego: Ego,
        actor_states: ActorStates,
        visibility: ActorVisibility,
        point_actor_ids: Callable[[], Ints32],
        pixel_actor_ids: Callable[[int], Ints32],
        *,
        hit_scenery: bool = False,
        render: Callable[[WorldChange], Rendering] | None = None,
    ) -> GroundTruth:
        """Return this step's ground truth. Call it exactly once after `rewind`, and once after each `advance`."""
        time, last = round(self.step * self.dt, 9), self._last
        ego_before, actors_before, elapsed = (
            (last.ego, last.actor_states, self.dt) if last else (ego, actor_states, 0.0)
        )
        if last and self._may_jump:
            # A teleported actor did not pass through the space in between.
            jumped = (self.rows["jumps"] != self._rows_before["jumps"])[: self._count]
            if jumped.any():
                position = np.where(jumped[:, None], actor_states.position, actors_before.position)
                actors_before = actors_before.replace(position=position)
        gaps, contact = find_contact(
            self._vehicle, (ego_before, ego), (actors_before, actor_states), time - elapsed, elapsed
        )
        off_route = _is_off_route(self._route, ego.x, ego.y, ego.station)
        off_road = hit_scenery or off_route or covers(self.pavements, ego.x, ego.y)
        record_ego(self.rows, ego.x, ego.y, ego.heading, ego.speed, ego.station, time, self.dt)
        self._last = GroundTruth(
            self.step,
            time,
            ego,
            actor_states,
            visibility,
            gaps,
            contact,
            off_road,
            self._finished,
            point_actor_ids,
            pixel_actor_ids,
            render=render,
            recording_times=self._playback.recording_times if self._playback else None,
            delays=self._playback.delays if self._playback else None,
        )
        return self._last
