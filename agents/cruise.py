"""Driving at a set speed."""

from pydantic import Field

from jaywalk.core.config.base import Config
from jaywalk.core.records import Context, Control, Forecasts, Setup, Tracks

PULL_AWAY = 2.0
"""m/s²."""


def hold_speed(speed: float, wanted: float, hardest_braking: float = 0.0) -> float:
    """The acceleration that settles on a speed, m/s²."""
    return min(max(1.2 * (wanted - speed), -hardest_braking), PULL_AWAY)


class CruiseSettings(Config):
    share: float = Field(1.0, gt=0, le=1)
    """Of the set speed. Below 1, it is the constant speed that a driver who loses time must beat."""


class Cruise:
    Settings = CruiseSettings

    def __init__(self, settings: CruiseSettings | None = None) -> None:
        self._share = (settings or CruiseSettings()).share

    def reset(self, setup: Setup) -> None:
        self._speed = self._share * setup.route.speed

    def act(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Control:
        return Control(hold_speed(context.ego.speed, self._speed, hardest_braking=3.0 * (self._share < 1)))
