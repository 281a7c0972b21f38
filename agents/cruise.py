"""Driving at a set speed."""

from pydantic import Field

from jaywalk.core.config.base import Config
from jaywalk.core.records import Context, Control, Forecasts, Setup, Tracks

PULL_AWAY = 2.0
"""The acceleration with which agents gain speed, m/s²."""
_PREVIEW_SECONDS = 1.0
"""`hold_speed` follows a changing target this much later."""


def target_speed(context: Context) -> float:
    """Return the set speed as it will be once `hold_speed` has taken effect, m/s."""
    time, ego, _, setup = context
    return setup.route.set_speed(time + _PREVIEW_SECONDS, ego.station + _PREVIEW_SECONDS * ego.speed)


def hold_speed(speed: float, target: float, hardest_braking: float = 0.0) -> float:
    """Return the acceleration that settles on a target speed, m/s²."""
    return min(max(1.2 * (target - speed), -hardest_braking), PULL_AWAY)


class CruiseSettings(Config):
    """The options of the `cruise` agent."""

    share: float = Field(1.0, gt=0, le=1)
    """The share of the set speed to drive at. Below 1, it gives the baseline for an agent that loses as much time."""


class Cruise:
    """The `cruise` agent, which holds its speed and ignores every track."""

    Settings = CruiseSettings

    def __init__(self, settings: CruiseSettings | None = None) -> None:
        self._share = (settings or CruiseSettings()).share

    def reset(self, setup: Setup) -> None:
        """Note whether the set speed ever calls for braking."""
        self._hardest_braking = 3.0 * (self._share < 1 or setup.route.profile is not None)

    def act(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Control:
        """Return the acceleration that holds the speed."""
        return Control(hold_speed(context.ego.speed, self._share * target_speed(context), self._hardest_braking))
