"""What an agent that reads the sensors could see of the victim, and what it did."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from jaywalk.attribution.sensors.question import WorldQuestion
from jaywalk.attribution.subject import BRAKING
from jaywalk.attribution.timeline import first_step, spell_start, time_of
from jaywalk.core.records import Ego
from jaywalk.core.world.lane_keeping import follow_route
from jaywalk.core.world.rig import Camera
from jaywalk.core.world.weather import Weather
from jaywalk.loop.world_changes import CONDITIONS
from jaywalk.sim.visibility import MIN_PIXELS, MIN_RETURNS

_SWERVE = 0.05
"""A steering angle that is this far from the one that follows the route counts as steering, rad."""
_RECALLED_SECONDS = 2.0
"""Braking and steering count as a response from this long before the last moment to brake."""


@dataclass(frozen=True)
class SensorView:
    """The victim in one sensor's data. Counts are in pixels for a camera, and in returns for the LiDAR."""

    sensor: str
    """The sensor's name."""
    unit: str
    """`pixel` or `return`."""
    first_seen: float | None
    """When it first had 40 pixels or 3 returns, s."""
    first_count: int | None
    """How many it had then."""
    count: int
    """How many it had at `Sensing.moment`."""
    contrast: float | None
    """How much its pixels differed from the image without it, just before that moment, in grey levels."""
    clear_contrast: float | None
    """The same by day, in clear air and without sensor faults."""


@dataclass(frozen=True)
class Sensing:
    """The original episode, as the agent had it. Times are in s from its start, and None means never."""

    views: list[SensorView]
    """One for each sensor that the agent read."""
    last_moment_to_brake: float | None
    """The latest time from which full braking, with no latency, avoids the victim."""
    moment: float
    """The time that the views and the weather are given for. It is that moment, if there is one."""
    occluders: list[str]
    """All that hid some of the victim in the last 4 s, the worst first."""
    hidden_until: float | None
    """When it came out, if they hid it altogether in that time."""
    light: str
    """`day`, `dusk` or `night`."""
    rain: float
    """As in a scenario's weather."""
    fog: float
    """As in a scenario's weather."""
    faults: list[str]
    """The sensor faults that were on."""
    braked: float | None
    """When the agent asked for 2 m/s² or more, in its last spell of braking."""
    released: float | None
    """When that spell ended, if it did before the contact."""
    hardest: float
    """The strongest deceleration that it asked for in the last seconds, m/s²."""
    steered: float | None
    """When the wheels first turned away from the route, in those seconds."""
    latency: float
    """The time from a command until it reached the vehicle."""


def sensing_of(question: WorldQuestion) -> Sensing:
    """Describe the original episode of a question, which must have a crash."""
    original, sightings, stack = question.original, question.sightings, question.reruns.spec.stack
    dt, setup, moment, end = original.dt, original.setup, question.decisive_step, len(original.controls)
    views = []
    for sensor, counts, contrast in sightings.sensors:
        unit, least = ("pixel", MIN_PIXELS) if isinstance(sensor.calibration, Camera) else ("return", MIN_RETURNS)
        first, count = first_step(counts >= least), int(counts[min(moment, len(counts) - 1)])
        first_count = None if first is None else int(counts[first])
        views.append(SensorView(sensor.name, unit, time_of(first, dt), first_count, count, *contrast or (None, None)))
    occluders = sightings.occluders
    hidden = np.flatnonzero(sightings.in_view({each.body for each in occluders}) & ~sightings.in_view(set()))

    since, commanded = max(moment - round(_RECALLED_SECONDS / dt), 0), original.controls[:, 0]
    braked = spell_start(commanded <= BRAKING, end) if (commanded[since:] <= BRAKING).any() else None
    usual = [follow_route(Ego(*ego), setup.route, setup.vehicle) for ego in original.ego[:end]]
    weather, on = original.weather_at(moment), original.times[since : moment + 1].tolist()
    for term, conditions in CONDITIONS.items():
        weather = reduce(Weather.without, conditions, weather) if term in stack.repairs else weather
    faults = stack.faults_in(original.instance.scenario)
    return Sensing(
        views=views,
        last_moment_to_brake=time_of(question.last_step_to_brake, dt),
        moment=round(moment * dt, 9),
        occluders=[each.label for each in occluders],
        hidden_until=time_of(int(hidden[-1]) + 1, dt) if len(hidden) else None,
        light=weather.light,
        rain=weather.rain,
        fog=weather.fog,
        faults=[str(each) for each in faults if stack.term_of(each) == "sensor_faults" and any(map(each.active, on))],
        braked=time_of(braked, dt),
        released=None if braked is None else time_of(first_step(commanded > BRAKING, braked), dt),
        hardest=0.0 - float(commanded[since:].min(initial=0)),
        steered=time_of(first_step(np.abs(original.controls[:, 2] - usual) > _SWERVE, since), dt),
        latency=float(original.latencies[min(moment if braked is None else braked, end - 1)]) if end else 0.0,
    )
