import pytest

from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator


@pytest.fixture
def simulate():
    """Runs a scenario on open ground under one command, and returns every `SimStep`. By default the ego stands."""

    def call(seconds, dt, actors=None, *, accel=0.0, steer=0.0, rig=None, capacity=None, **body):
        scenario = {"road": {"scenery": "open"}, "ego": {"kph": 0}, "actors": actors or {}} | body
        simulator = EmbeddedSimulator(capacity)
        first = simulator.reset(LogicalScenario.load(scenario).case(0).instance, rig or Rig.of(), dt)
        return [first, *(simulator.step(accel, steer) for _ in range(round(seconds / dt)))]

    return call
