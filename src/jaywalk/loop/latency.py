"""The delay from a sensor frame until the control that it led to reaches the vehicle."""

from jaywalk.core.records import Control
from jaywalk.loop.faults import FaultInjector
from jaywalk.loop.stages.repairs import Repair

_COASTING = Control(0.0)


class Latency:
    """Delays the commands of one episode by the stack's latency, any `latency.delay` faults, and their own."""

    def __init__(self, seconds: float, faults: FaultInjector, repair: Repair, dt: float) -> None:
        self._seconds, self._faults, self._repair, self._dt = seconds, faults, repair, dt
        self._has_faults = bool(faults.of_stage("latency"))
        self._commands: list[tuple[Control, float]] = []
        self.delays: list[float] = []
        """The whole delay of each command so far, s."""

    def __call__(self, command: Control, time: float, own: float = 0.0) -> Control:
        """Take this step's command, and return the one that arrives. One that arrives within a step is blended in.

        `own` is how long the system says that it took over this command, s. A command that is overtaken is lost.
        """
        if self._repair.covers("latency", len(self._commands)):
            self._commands.append((command, 0.0))
            self.delays.append(0.0)
            return command
        seconds = self._seconds
        if self._has_faults:
            seconds += sum(injected.dose for injected in self._faults.active("latency.delay", time))
        self._commands.append((command, own))
        self.delays.append(seconds + own)
        newer, fraction, older = None, 0.0, _COASTING
        for age, (sent, took) in enumerate(reversed(self._commands)):
            whole, part = divmod(round((seconds + took) / self._dt, 9), 1)
            if whole < age or (whole == age and not part):
                older = sent
                break
            if whole == age and newer is None:
                newer, fraction = sent, part
        return older if newer is None else _blend(newer, older, fraction)


def _blend(newer: Control, older: Control, share: float) -> Control:
    """Return the mean command of a step in which the older one holds for a share of the time."""
    accel = newer.accel + share * (older.accel - newer.accel)
    if newer.steer is None or older.steer is None:
        return Control(accel, newer.steer)
    return Control(accel, newer.steer + share * (older.steer - newer.steer))
