"""Driving as a recording did."""

from jaywalk.agents.cruise import hold_speed
from jaywalk.core.records import Context, Control, Forecasts, Setup, Tracks

_BANDWIDTH = 1.4
"""How briskly an error of position is corrected, rad/s. A long step or a slow actuator allows less."""
_USUAL_LATENCY = 0.05
"""An agent is not told the stack's latency. This is half way between none and that of the bundled stacks, s."""
_HOLDING_DECEL, _CLOSE_ENOUGH = 1.0, 0.1


def follow_recording(context: Context) -> float:
    """Return the acceleration that keeps the ego where the recorded one was, m/s². Without one, it holds its speed."""
    time, ego, _, setup = context
    if (profile := setup.route.profile) is None:
        return hold_speed(ego.speed, setup.route.speed)
    arrives = time + setup.vehicle.actuator_delay + _USUAL_LATENCY
    speed, next_speed = profile.speed_at(arrives), profile.speed_at(arrives + setup.dt)
    lag = profile.station_at(time) - ego.station
    if not speed and not next_speed and lag < _CLOSE_ENOUGH:
        return -max(_HOLDING_DECEL, ego.speed)
    bandwidth = min(_BANDWIDTH, 0.35 / (arrives - time + setup.dt))
    return (next_speed - speed) / setup.dt + bandwidth * (bandwidth * lag + 1.8 * (profile.speed_at(time) - ego.speed))


class LogFollower:
    """The `log` agent, which drives as the recording did and ignores every track."""

    def reset(self, setup: Setup) -> None:
        """Do nothing, since it keeps no state."""

    def act(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Control:
        """Return the acceleration that follows the recording."""
        return Control(follow_recording(context))
