"""The speed at which a recorded ego drove its route, and the set speed that follows from it."""

from dataclasses import dataclass

import numpy as np

from jaywalk.core.arrays import Floats

_WAIT_GAIN = 1.0
"""The set speed falls by this much for each metre that the ego is ahead of the recording, 1/s."""
_PACE_METRES = 10.0
"""A late ego may go as fast as the recorded one has been within this distance ahead, so it skips past stops."""
_SAME_PLACE = 2.0
"""An ego that stops this close to where the recorded one did has come as far, m."""
_OVERRUN = 10.0
"""An ego that is this far past the recording's last place has arrived, however early it is, m."""


@dataclass(frozen=True, eq=False)
class SpeedProfile:
    """The recorded ego's motion along the route. After the last time it keeps its last speed."""

    times: Floats
    """(T,) s since the episode's start, from 0 on."""
    stations: Floats
    """(T,) arc lengths on the route, m. They never fall."""
    speeds: Floats
    """(T,) m/s."""

    @property
    def seconds(self) -> float:
        """How long the played part of the recording lasts."""
        return float(self.times[-1])

    def station_at(self, time: float) -> float:
        """Return the recorded arc length at a time, m."""
        return float(np.interp(time, self.times, self.stations) + self.speeds[-1] * max(time - self.seconds, 0.0))

    def speed_at(self, time: float) -> float:
        """Return the recorded speed at a time, m/s."""
        return float(np.interp(time, self.times, self.speeds))

    def time_at(self, station: float) -> float:
        """Return when the recorded ego first got to an arc length, s. That is infinite if it never did."""
        row = int(np.searchsorted(self.stations, station))
        if row == len(self.stations):
            return self.seconds + float((station - self.stations[-1]) / self.speeds[-1] if self.speeds[-1] else np.inf)
        rows = slice(max(row - 1, 0), row + 1)
        return float(np.interp(station, self.stations[rows], self.times[rows]))

    def set_speed(self, time: float, station: float) -> float:
        """Return the speed to hold, m/s: less than recorded for an early ego, and that of its place for a late one."""
        lag, recorded = self.station_at(time) - station, self.speed_at(time)
        if lag <= 0:
            return max(recorded + _WAIT_GAIN * lag, 0.0)
        first, last = np.searchsorted(self.stations, (station, station + _PACE_METRES))
        passed = self.speeds[first : min(last, np.searchsorted(self.times, time))]
        here = np.interp(station, self.stations, self.speeds)
        return float(max(here, passed.max(initial=0.0), recorded * (lag < _PACE_METRES)))

    def lateness(self, time: float, station: float) -> float:
        """Return how long ago the recorded ego was at an arc length, s. It is negative if that is yet to come."""
        station = station if self.speeds[-1] else min(station, self.stations[-1])
        stood = self.times[(self.speeds == 0) & (np.abs(self.stations - station) <= _SAME_PLACE)]
        there = np.append(stood, self.time_at(station))
        return time - float(np.clip(time, there.min(), there.max()))

    def has_arrived(self, time: float, station: float) -> bool:
        """Tell whether the recording is over and the ego has come as far, or the ego has left the recording behind."""
        beyond, distance = station - self.stations[-1], self.stations[-1] - self.stations[0]
        is_there = beyond >= -min(max(distance / 2, _SAME_PLACE / 2), _SAME_PLACE)
        return bool(beyond >= _OVERRUN or (is_there and time >= self.seconds - 1e-6))
