"""Driving at a set speed."""

from ..core.records import Context, Control, Forecasts, Setup, Tracks

PULL_AWAY = 2.0
"""m/s²."""


def hold_speed(speed: float, wanted: float, hardest_braking: float = 0.0) -> float:
    """The acceleration that settles on a speed, m/s²."""
    return min(max(1.2 * (wanted - speed), -hardest_braking), PULL_AWAY)


class Cruise:
    def reset(self, setup: Setup) -> None:
        pass

    def act(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Control:
        return Control(hold_speed(context.ego.speed, context.setup.route.speed))
