"""The prediction oracle."""

import math

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints, contiguous
from jaywalk.core.concatenation import stack_forecasts
from jaywalk.core.jit import kernel
from jaywalk.core.records import COASTING, FORECAST_TIMES, Setup
from jaywalk.core.world.kinds import Category
from jaywalk.loop.oracles.base import Oracle
from jaywalk.loop.oracles.tracking import true_accel
from jaywalk.loop.stages.interface import Matched, Step
from jaywalk.loop.stages.repairs import Repair
from jaywalk.prediction.kinematic import Kinematic
from jaywalk.scenarios.instance import ScenarioInstance

_PEDESTRIAN = int(Category.PEDESTRIAN)
_SPEEDING_UP = np.array([0.4, 1.0])
_SLOWING_DOWN = np.array([0.4, 1.0])
"""How long a pedestrian, and a vehicle, is expected to keep an acceleration, s."""
_RUNNING = 4.0


class PredictionOracle(Oracle):
    """Forecasts from each track's position and velocity, the map, and the actor's exact present acceleration.

    It knows the acceleration once it has been given three sightings, and only while the actor is detected. It never
    knows what an actor intends, so two episodes that look alike so far get the same forecasts.
    """

    role = "prediction"

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        """Start with no actor seen."""
        self._kinematic, self._sightings = Kinematic(), np.zeros(len(instance.actors) + 1, np.int64)
        self._kinematic.reset(setup)

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return a forecast with one mode for each track."""
        (tracks, actor_ids, _), known = given, self._count_sightings(given, step)
        accel = np.zeros((len(tracks), 2)) if tracks.accel is None else tracks.accel.copy()
        accel[known] = true_accel(step.truth, actor_ids[known])
        on_foot = tracks.category == _PEDESTRIAN
        # The kinematic forecast brings vehicles to a stop. Every other change of speed is added to it.
        forecasts = self._kinematic.predict(tracks.replace(accel=accel * ~(known & on_foot)[:, None]), step.context)
        _add_acceleration(forecasts.paths, known, *contiguous(tracks.velocity, accel, tracks.category))
        return Matched(forecasts, actor_ids)

    def observe(self, given: Matched, real: Matched, step: Step) -> None:
        """Count the sightings."""
        self._count_sightings(given, step)

    def mend(self, given: Matched, real: Matched, repair: Repair, step: Step) -> Matched:
        """Replace the covered rows where they stand, since forecasts are parallel to their tracks."""
        count = len(real.actor_ids)
        rows = np.arange(count) + count * repair.covers_rows(real.actor_ids)
        return Matched(stack_forecasts([real.rows, self(given, step).rows]).select(rows), real.actor_ids)

    def _count_sightings(self, given: Matched, step: Step) -> Bools:
        """Return (N,) the tracks whose actor is detected now, and for at least the third time."""
        detected = np.append(step.truth.visibility.detectable, False)[given.actor_ids]
        if given.rows.detection is not None:
            detected &= given.rows.detection != COASTING
        self._sightings[given.actor_ids[detected]] += 1
        return np.asarray(detected & (self._sightings[given.actor_ids] >= 3))


@kernel
def _add_acceleration(paths: Floats, known: Bools, velocity: Floats, accel: Floats, category: Ints) -> None:
    """Shift (N, 1, T, 2) paths by the distance that each known acceleration adds while it lasts."""
    for row in np.flatnonzero(known):
        rate, speed = math.hypot(accel[row, 0], accel[row, 1]), math.hypot(velocity[row, 0], velocity[row, 1])
        is_vehicle = int(category[row] != _PEDESTRIAN)
        slows = accel[row, 0] * velocity[row, 0] + accel[row, 1] * velocity[row, 1] < 0.0
        if rate == 0.0 or (slows and is_vehicle):
            continue
        seconds = min(_SLOWING_DOWN[0], speed / rate) if slows else _SPEEDING_UP[is_vehicle]
        if not (slows or is_vehicle):
            seconds = min(seconds, max(_RUNNING - speed, 0.0) / rate)
        for column, time in enumerate(FORECAST_TIMES):
            lasted = min(time, seconds)
            for axis in range(2):
                paths[row, 0, column, axis] += accel[row, axis] * lasted * (time - lasted / 2)
