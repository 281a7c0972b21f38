"""The part of an episode that every simulator shares: it steps the behaviours, and puts the truth together."""

import math
from collections.abc import Callable

import numpy as np

from jaywalk.core.arrays import Array, Floats, Ints32
from jaywalk.core.jit import kernel
from jaywalk.core.randomness import stream, uniforms
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Ego
from jaywalk.core.world.lane_strips import covers, lane_strips
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.actor_states import ActorStates
from jaywalk.sim.actor_tables import ActorTables, assemble, set_off
from jaywalk.sim.behaviours import advance, note_speed, roll_forward
from jaywalk.sim.contact import find_contact
from jaywalk.sim.simulator import GroundTruth
from jaywalk.sim.story.event_tables import KEEP_SPACING, pack
from jaywalk.sim.story.scheduler import direct, fire
from jaywalk.sim.visibility import ActorVisibility

_OFF_ROUTE = 12.0
_INSTANT = 2e-9


@kernel
def _copy(state: Array) -> Array:
    """NumPy copies records field by field, which takes ten times as long."""
    return state.copy()


@kernel
def _note_ego(state: Array, x: float, y: float, heading: float, speed: float, station: float, time: float) -> None:
    ego = state[len(state) - 1]
    ego.odometer += math.hypot(x - ego.x, y - ego.y)
    ego.x, ego.y, ego.heading, ego.s = x, y, heading, station
    ego.vx, ego.vy = speed * math.cos(heading), speed * math.sin(heading)
    note_speed(ego, speed, time)


class _Future:
    def __init__(self, cast: ActorTables, state: Array, time: float) -> None:
        self._from = cast, state, time
        self._paths: Floats | None = None

    def __call__(self) -> Floats:
        if self._paths is None:
            self._paths = roll_forward(*self._from)
        return self._paths


class ActorEngine:
    def __init__(self, instance: ScenarioInstance) -> None:
        self.instance, roles = instance, instance.actors
        self._first_cues, courses = pack(instance)
        self._cast, self._first_state = assemble(instance, courses)
        self._has_story = len(self._first_cues.events) > 1 or instance.scenario.until is not None
        self._may_jump = bool(courses) or bool((self._first_cues.actions["speed_plan"] == KEEP_SPACING).any())
        if self._has_story:
            # What is due at time 0 shows in the first frame already.
            fire(self._cast, self._first_cues, self._first_state, 0, _INSTANT)
            set_off(self._first_state)
        self.first_state = self._first_state[:-1]
        self._vehicle = instance.scenario.ego.vehicle
        self.pavements = lane_strips(instance.road, "pavement")
        self.kind = np.array([role.kind for role in roles], np.int64)
        self.size = np.reshape([role.size for role in roles], (-1, 3))
        drawn = uniforms(stream(instance.seed, "looks"), np.arange(len(roles)), 0) * 2**31
        self.look = np.array([d if r.look is None else r.look for r, d in zip(roles, drawn, strict=True)], np.int64)
        self.rewind()

    def rewind(self) -> None:
        self._state, self._cues, self.step = self._first_state.copy(), self._first_cues.copy(), 0
        self._last: GroundTruth | None = None
        self._finished = False

    @property
    def state(self) -> Array:
        """(N,) without the ego's row."""
        return self._state[:-1]

    def advance(self) -> None:
        """Actors react to the ego as the last truth had it. `state` becomes a new array, so old ones stay valid."""
        self._before, self._state = self._state, _copy(self._state)
        if self._has_story:
            self._finished = direct(self._cast, self._cues, self._state, self.step)
        advance(self._cast, self._state, self.step * DEFAULT_STEP_SECONDS, True)
        self.step += 1

    def follow(self, first: int, positions: Floats, headings: Floats, velocities: Floats) -> None:
        """Take the state of the actors from `first` on from a simulator that moves them itself."""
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
    ) -> GroundTruth:
        """Once after `rewind`, and once after each `advance`."""
        time, last = round(self.step * DEFAULT_STEP_SECONDS, 9), self._last
        ego_before, bodies_before, elapsed = (
            (last.ego, last.actor_states, DEFAULT_STEP_SECONDS) if last else (ego, actor_states, 0.0)
        )
        if last and self._may_jump and (jumped := (self._state["jumps"] != self._before["jumps"])[:-1]).any():
            # One that was put somewhere else did not pass through what lies between.
            position = np.where(jumped[:, None], actor_states.position, bodies_before.position)
            bodies_before = bodies_before.replace(position=position)
        gaps, contact = find_contact(
            self._vehicle, (ego_before, ego), (bodies_before, actor_states), time - elapsed, elapsed
        )
        astray = math.dist(self.instance.route.line.pose(ego.station)[:2], ego[:2]) > _OFF_ROUTE
        off_road = hit_scenery or astray or covers(self.pavements, ego.x, ego.y)
        _note_ego(self._state, ego.x, ego.y, ego.heading, ego.speed, ego.station, time)
        future = _Future(self._cast, self._state, time)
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
            future,
        )
        return self._last
