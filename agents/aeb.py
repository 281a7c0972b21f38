"""Autonomous emergency braking: hold the speed, and brake fully at the last comfortable moment."""

import numpy as np
from pydantic import Field

from jaywalk.agents.corridor import TIMES, Corridor, corridor, speed_profile
from jaywalk.agents.cruise import PULL_AWAY, hold_speed, target_speed
from jaywalk.core.config.base import Config
from jaywalk.core.jit import kernel
from jaywalk.core.records import Context, Control, Forecasts, Setup, Tracks

_THREAT_PROBABILITY = 0.5
"""A track is a threat if its modes in the ego's path have this much probability together."""
_SPREAD_DISCOUNT = 1.7
"""This many times a forecast's spread is taken off the side margin, so that noise beside the lane is no threat.

For an object that is already in the ego's path, only its present spread is taken off.
"""
_CRAWL_SPEED = 8 / 3.6


class BrakeSettings(Config):
    """The options of the `aeb` and `crawl` agents."""

    trigger_decel: float = Field(6.5, gt=0)
    """It brakes once a stop would need this deceleration, m/s². Less brakes sooner, and more often needlessly."""
    stand_off: float = Field(1.0, ge=0)
    """How far short of an object it aims to stop, m."""
    side_margin: float = Field(0.3, ge=0)
    """An object this close to the ego's side counts as in its path, m."""
    release_seconds: float = Field(0.3, ge=0)
    """How long the path must look clear before it releases the brake."""


class EmergencyBrake:
    """The `aeb` agent, which holds the set speed until it must brake fully."""

    Settings = BrakeSettings
    _speed_limit = np.inf

    def __init__(self, settings: BrakeSettings | None = None) -> None:
        self._settings = settings or BrakeSettings()

    def reset(self, setup: Setup) -> None:
        """Release the brake, and work out the reaction time from the step's length and the vehicle."""
        vehicle = setup.vehicle
        self._reaction = setup.dt + vehicle.actuator_delay + self._settings.trigger_decel / vehicle.max_jerk / 2
        self._brake_until = -1.0

    def act(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Control:
        """Return full braking if a threat can wait no longer, and otherwise hold the set speed."""
        settings, speed = self._settings, context.ego.speed
        ahead, top_speed = corridor(tracks, forecasts, context), min(target_speed(context), self._speed_limit)
        margins = (settings.stand_off, settings.side_margin)
        in_path, urgent = _assess(ahead, speed, top_speed, self._reaction, settings.trigger_decel, *margins)
        if urgent or (in_path and context.time <= self._brake_until):
            self._brake_until = context.time + settings.release_seconds + 1e-6
        if context.time <= self._brake_until:
            return Control(-context.setup.vehicle.max_decel)
        return Control(hold_speed(speed, top_speed, hardest_braking=3.0))


class Crawl(EmergencyBrake):
    """`aeb` at 8 km/h. It is safe but useless, so a safety metric must not reward it."""

    _speed_limit = _CRAWL_SPEED


@kernel
def _assess(
    ahead: Corridor, speed: float, top_speed: float, reaction: float, decel: float, stand_off: float, side_margin: float
) -> tuple[bool, bool]:
    """Return whether driving on would hit a track, and whether braking for it can wait no longer."""
    unbraked, _ = speed_profile(speed, PULL_AWAY, 0.0, PULL_AWAY, top_speed)
    braked, _ = speed_profile(speed, PULL_AWAY, reaction, -decel, top_speed)
    # An oncoming car that seems to drift would hit even a standing ego, so that alone is no reason to brake yet.
    horizon = reaction + max(speed, 4.0) / (2 * decel) + stand_off / max(speed, 1.0) + 0.3
    chances = np.zeros((2, ahead.track.max() + 1 if len(ahead.track) else 1))
    for mode in range(len(ahead.track)):
        hit = too_close = imminent = False
        in_path_now = ahead.clearance[mode, 0] + _SPREAD_DISCOUNT * ahead.spread[mode, 0] < side_margin
        for column in range(len(TIMES)):
            near = ahead.near[mode, column]
            spread = ahead.spread[mode, 0 if in_path_now else column]
            if ahead.clearance[mode, column] + _SPREAD_DISCOUNT * spread < side_margin:
                # Braking does not save a person who walks into the ego's rear half.
                hit |= (
                    near - 0.3 < unbraked[column]
                    and unbraked[max(column - 1, 0)] < (near + ahead.far[mode, column]) / 2
                )
                imminent |= hit and TIMES[column] <= horizon
                too_close |= braked[column] > near - stand_off
        chances[0, ahead.track[mode]] += hit * ahead.weight[mode]
        chances[1, ahead.track[mode]] += (imminent and too_close) * ahead.weight[mode]
    return chances[0].max() >= _THREAT_PROBABILITY, chances[1].max() >= _THREAT_PROBABILITY
