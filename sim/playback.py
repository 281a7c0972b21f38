"""Moves the recorded actors of a drive, each by its own clock."""

import math

import numpy as np

from jaywalk.core.arrays import Array, Floats
from jaywalk.core.jit import kernel
from jaywalk.scenarios.drives.recorded_motion import RECORDING_TIME, VX, VY, RecordedMotion
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.actor_states import ABSENT_DISTANCE
from jaywalk.sim.actor_tables import EGO_ROW
from jaywalk.sim.giving_way import advance_clocks
from jaywalk.sim.recorded_tracks import CLOCK, RecordedTracks, distance_at, pack_tracks, set_box, value_at


@kernel
def _write_rows(recorded: RecordedTracks, clocks: Array, rows: Array, time: float, dt: float, times: Floats) -> None:
    """Write the actors' motion at `time` into their (R,) `STATE` records, and their recording times into (R,)."""
    table, box = recorded.table, np.empty(5)
    for index in range(len(clocks)):
        track, own, actor = recorded.tracks[index], clocks[index], rows[index]
        clock = time - own.delay
        set_box(box, table, track, clock)
        # Like an actor that a story has deleted, an absent one is far from everything.
        actor.x, actor.y, actor.heading = box[0] + (0.0 if own.present else 2 * ABSENT_DISTANCE), box[1], box[2]
        actor.vx = own.present * own.rate * value_at(table, track, clock, VX)
        actor.vy = own.present * own.rate * value_at(table, track, clock, VY)
        speed = math.hypot(actor.vx, actor.vy)
        actor.accel = (speed - actor.speed) / dt if actor.valid and own.present and time else 0.0
        actor.jumps += actor.valid != own.present
        actor.speed, actor.odometer, actor.valid = speed, distance_at(table, track, clock), own.present
        unlabelled = clock - min(max(clock, track.first), track.last)
        times[index] = value_at(table, track, clock, RECORDING_TIME) + unlabelled


class Playback:
    """The clocks of an episode's recorded actors, which are the last of its actors."""

    def __init__(self, instance: ScenarioInstance, recorded_ego: RecordedMotion, dt: float) -> None:
        self._recorded, self._route, self._dt = pack_tracks(instance, recorded_ego), instance.route.line.table, dt
        self._own = slice(len(instance.actors) - len(self._recorded.tracks) + 1, len(instance.actors))

    def rewind(self, rows: Array) -> None:
        """Go back to time 0, and write that into the engine's `STATE` records."""
        tracks = self._recorded.tracks[:EGO_ROW]
        self.clocks = np.zeros(len(tracks), CLOCK)
        self.clocks["rate"], self.clocks["present"] = 1.0, (tracks["enters"] < 1e-6) & (tracks["leaves"] > -1e-6)
        self._write(rows, 0.0)

    def advance(self, rows: Array, time: float) -> None:
        """Advance the recorded actors by the step that starts at `time`."""
        advance_clocks(self._recorded, self.clocks, rows[EGO_ROW], self._route, time, self._dt)
        self._write(rows, time + self._dt)

    @property
    def delays(self) -> Floats:
        """(N,) the time that each actor has lost by giving way, s."""
        return np.concatenate([np.zeros(self._own.start), self.clocks["delay"]])

    def _write(self, rows: Array, time: float) -> None:
        self.recording_times = np.full(self._own.stop, np.nan)
        """(N,) as in `GroundTruth`."""
        _write_rows(self._recorded, self.clocks, rows[self._own], time, self._dt, self.recording_times[self._own])
