"""The step's length is a value: what happens in seconds and metres does not depend on it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import jaywalk
from jaywalk.loop.episodes import play
from jaywalk.metrics.errors import ErrorAnalysis
from jaywalk.metrics.safety import assess_safety
from jaywalk.sim.embedded.simulator import EmbeddedSimulator


@cache
def recorded(dt, agent, stack="ideal", delay=0.0):
    spec = jaywalk.run("ncap/cpna", stack=stack, agent=agent, faults={"latency.delay": delay}).episode.spec
    return play(replace(spec, stack=replace(spec.stack, dt=dt)), EmbeddedSimulator()).recording


@pytest.mark.parametrize("dt", [0.05, 0.02])
def test_the_unbraked_contact_is_the_same(dt):
    usual, short = (assess_safety(recorded(each, "cruise")) for each in (0.1, dt))
    assert (short.time, short.impact_speed) == pytest.approx((usual.time, usual.impact_speed), abs=0.01)
    assert np.diff(recorded(dt, "cruise").times) == pytest.approx(dt)


@pytest.mark.parametrize("stack", ["ideal", "lidar"])
def test_an_emergency_stop_is_about_the_same(stack):
    usual, short = (assess_safety(recorded(each, "aeb", stack)) for each in (0.1, 0.05))
    assert (short.ending, short.hard_brakes, short.needless_brakes) == (usual.ending, 1, 0)
    assert short.time_lost == pytest.approx(usual.time_lost, abs=0.6)


def test_latency_and_the_forecast_horizon_are_in_seconds():
    recording = recorded(0.05, "aeb", delay=0.2)
    commanded, applied, _ = recording.controls.T
    assert applied[4:] == pytest.approx(commanded[:-4])
    usual, short = (ErrorAnalysis(recorded(each, "cruise")).overall.prediction for each in (0.1, 0.05))
    assert short.top1_fde == pytest.approx(usual.top1_fde, abs=0.05) and short.windows > 1.9 * usual.windows
