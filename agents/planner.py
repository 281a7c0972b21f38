"""A planner that picks, at every step, the speed profile with the least risk, lost progress and discomfort."""

import math
from typing import NamedTuple

import numpy as np
from pydantic import Field

from jaywalk.agents.corridor import TIMES, Corridor, corridor, speed_profile
from jaywalk.agents.cruise import PULL_AWAY, hold_speed, target_speed
from jaywalk.core.arrays import Floats
from jaywalk.core.config.base import Config
from jaywalk.core.jit import kernel
from jaywalk.core.records import Context, Control, Forecasts, Setup, Tracks
from jaywalk.core.world.lane_keeping import bend_at
from jaywalk.core.world.road import Light

_BRAKING = np.array([0.0, -0.5, -1.0, -1.5, -2.0, -2.5, -3.0, -3.75, -5.0, -6.5, -9.0])
_COMMITTED_SECONDS = 0.9
"""A profile holds its first acceleration this long. What follows is a fallback that later steps may revise."""
_STOP_DECEL = 2.0
_EDGING_SPEED, _STANDING_SPEED = 2.0, 0.5
"""On a recorded drive it passes at the first speed whatever is clear of its path and slower than the second, m/s."""
_NEGLIGIBLE_RISK, _LIKELY_CONTACT_GAIN = 0.03, 8.0


class PlannerSettings(Config):
    """The options of the `planner` agent."""

    risk_weight: float = Field(200.0, ge=0)
    """Cost of the chance of a contact, in metres of progress. More is slower and safer."""
    risk_half_life: float = Field(1.0, gt=0)
    """A risk that lies this much further ahead counts half, s, since there will be time to plan again."""
    comfort_weight: float = Field(0.6, ge=0)
    """Cost of each (m/s²)² of braking."""
    jerk_weight: float = Field(0.05, ge=0)
    """Cost of each (m/s²)² of change from the last command."""
    stand_off: float = Field(1.5, ge=0)
    """Room to keep in front, m."""
    headway: float = Field(0.25, ge=0)
    """More room in front, as seconds at the ego's speed."""
    cornering: float = Field(2.5, gt=0)
    """The most sideways acceleration in bends, m/s²."""


class _Costs(NamedTuple):
    risk_weight: float
    risk_half_life: float
    comfort_weight: float
    jerk_weight: float
    stand_off: float
    headway: float


class Planner:
    """The `planner` agent, which follows the route and chooses only its acceleration."""

    Settings = PlannerSettings

    def __init__(self, settings: PlannerSettings | None = None) -> None:
        self._settings = settings or PlannerSettings()
        self._costs = _Costs(**self._settings.model_dump(include=set(_Costs._fields)))

    def reset(self, setup: Setup) -> None:
        """Forget the last command."""
        self._last = 0.0

    def act(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Control:
        """Return the first acceleration of the cheapest speed profile."""
        ego, route = context.ego, context.setup.route
        in_bends = _bend_speed(route.line.table, ego.station, ego.speed, self._settings.cornering)
        top_speed = min(target_speed(context), in_bends)
        free = min(hold_speed(ego.speed, top_speed, hardest_braking=3.0), _signal_accel(context))
        ahead = corridor(tracks, forecasts, context)
        accel = _best_accel(ahead, ego.speed, top_speed, free, self._last, self._costs)
        if route.profile and accel < (edging := min(free, hold_speed(ego.speed, _EDGING_SPEED, math.inf))):
            # A recorded route may lead so close past things that the risk would keep the planner there for ever.
            stands = np.hypot(*tracks.velocity[ahead.track].T) < _STANDING_SPEED
            others = Corridor(*(column[~stands | (ahead.clearance[:, 0] <= 0)] for column in ahead))
            slowly = min(top_speed, _EDGING_SPEED)
            accel = max(accel, _best_accel(others, ego.speed, slowly, edging, self._last, self._costs))
        self._last = accel
        return Control(accel)


def _signal_accel(context: Context) -> float:
    """Return the most acceleration that still stops at the next light, if it is not green and a stop is possible."""
    ego = context.ego
    for station, signal in context.setup.route.stops:
        room, light = station - ego.station - context.setup.vehicle.length / 2, signal.light(context.time)
        if room > 0 and light != Light.GREEN and ego.speed**2 / (2 * room) < (3.5 if light == Light.AMBER else 7.0):
            needed = ego.speed**2 / (2 * max(room - 1.0 - 0.2 * ego.speed, room / 2))
            if needed > 0.75 * _STOP_DECEL or room < 2.5:
                return -min(max(needed, 0.5), 7.0)
    return math.inf


@kernel
def _bend_speed(route: Floats, station: float, speed: float, cornering: float) -> float:
    """Return the speed from which gentle braking meets every bend ahead slowly enough, m/s."""
    allowed = np.inf
    for ahead in np.arange(0.0, speed * speed / (2 * _STOP_DECEL) + speed + 4, 2.0):
        in_bend = cornering / (abs(bend_at(route, station + ahead, 4.0)) + 1e-9)
        allowed = min(allowed, math.sqrt(in_bend + 2 * _STOP_DECEL * max(ahead - speed, 0.0)))
    return allowed


@kernel
def _normal_cdf(margin: float) -> float:
    """Return the probability that a standard normal value is below the margin."""
    return 0.0 if margin < -3.5 else 1.0 if margin > 3.5 else 0.5 * math.erfc(-margin / math.sqrt(2.0))


@kernel
def _collision_risk(ahead: Corridor) -> Floats:
    """Return (M, S) the risk that each mode is in the ego's path. A track's modes are weighed together."""
    chances = np.empty_like(ahead.clearance)
    totals = np.zeros((ahead.track.max() + 1 if len(chances) else 0, len(TIMES)))
    for mode, column in np.ndindex(len(chances), len(TIMES)):
        margin = (0.1 - ahead.clearance[mode, column]) / (ahead.spread[mode, column] + 0.02)
        chances[mode, column] = _normal_cdf(float(margin))
        totals[ahead.track[mode], column] += ahead.weight[mode] * chances[mode, column]
    for mode, column in np.ndindex(len(chances), len(TIMES)):
        # A likely contact must outweigh any comfort, while a remote chance only takes off some speed.
        total = float(totals[ahead.track[mode], column])
        chances[mode, column] *= (
            max(total - _NEGLIGIBLE_RISK, 0.0) * (1 + _LIKELY_CONTACT_GAIN * total**2) / max(total, _NEGLIGIBLE_RISK)
        )
    return chances


@kernel
def _best_accel(ahead: Corridor, speed: float, top_speed: float, free: float, last: float, costs: _Costs) -> float:
    """Return the cheapest profile's first acceleration. `free` is the one for an empty road, and the upper limit."""
    lateral_risk = _collision_risk(ahead) * 0.5 ** (TIMES / costs.risk_half_life)
    best, least = free, np.inf
    for first in np.append(free, _BRAKING[free > _BRAKING]):
        for then in (PULL_AWAY, 0.0, -2.0, -4.0, min(first, 0.0)):
            distances, speeds = speed_profile(speed, first, _COMMITTED_SECONDS, then, top_speed)
            cost = costs.comfort_weight * (min(first, 0.0) ** 2 + 0.3 * min(then, 0.0) ** 2) * (speed > 0.0)
            cost += costs.jerk_weight * (first - max(last, -4.0)) ** 2 * (first < last and speed > 0.0) - distances[-1]
            for mode in range(len(lateral_risk)):
                worst = 0.0
                for column in range(1, len(TIMES)):
                    if lateral_risk[mode, column] > 0.0 and speeds[column - 1] + speeds[column] > 0.0:
                        sigma = ahead.spread[mode, column] + 0.2
                        front = distances[column] + costs.stand_off + costs.headway * speeds[column]
                        along = _normal_cdf((front - ahead.near[mode, column]) / sigma)
                        along *= _normal_cdf((ahead.far[mode, column] - distances[column - 1]) / sigma)
                        worst = max(worst, lateral_risk[mode, column] * along * (0.15 + speeds[column] / 10))
                cost += costs.risk_weight * ahead.weight[mode] * worst
            if cost < least:
                best, least = first, cost
    return float(best)
