"""The delay from a sensor frame until the control that it led to reaches the vehicle."""

from jaywalk.core.records import Control
from jaywalk.loop.faults import FaultInjector
from jaywalk.loop.stages.repairs import Repair

_COASTING = Control(0.0)


class Latency:
    """Delays the commands of one episode by the stack's latency and by any `latency.delay` faults."""

    def __init__(self, seconds: float, faults: FaultInjector, repair: Repair, dt: float) -> None:
        self._seconds, self._faults, self._repair, self._dt = seconds, faults, repair, dt
        self._commands: list[Control] = []
        self._constant = None if faults.of_stage("latency") else self._in_steps(0.0)

    def _in_steps(self, time: float) -> tuple[float, float]:
        """Return the delay at a time, as whole steps and the fraction of another."""
        seconds = self._seconds + sum(injected.dose for injected in self._faults.active("latency.delay", time))
        return divmod(round(seconds / self._dt, 9), 1)

    def __call__(self, command: Control, time: float) -> Control:
        """Take this step's command, and return the one that arrives. A delay between two steps blends two commands."""
        now = len(self._commands)
        self._commands.append(command)
        if self._repair.covers("latency", now):
            return command
        whole, fraction = self._constant or self._in_steps(time)
        sent = now - int(whole)
        newer = self._commands[sent] if sent >= 0 else _COASTING
        if not fraction:
            return newer
        older = self._commands[sent - 1] if sent >= 1 else _COASTING
        accel = newer.accel + fraction * (older.accel - newer.accel)
        if newer.steer is None or older.steer is None:
            return Control(accel, newer.steer)
        return Control(accel, newer.steer + fraction * (older.steer - newer.steer))
