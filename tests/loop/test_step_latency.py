"""The latency that a stage or an agent gives for each step."""

import numpy as np
import pytest

import jaywalk
from jaywalk.prediction.kinematic import Kinematic
from jaywalk.stack.components import ComponentSpec


def slow_agent(seconds):
    class Slow:
        def reset(self, setup):
            self.inner = ComponentSpec.choose("agent", "aeb").build()
            self.inner.reset(setup)

        def act(self, *given):
            self.step_latency = seconds
            return self.inner.act(*given)

    return Slow


def drive(latency=0.0, **system):
    stack = {"extends": "ideal", "latency": latency}
    return jaywalk.run("ncap/cpnco", set={"ego_kph": 50}, stack=stack, **system)


def test_it_adds_up_with_the_stack_s_and_with_that_of_other_stages():
    class Predictor(Kinematic):
        step_latency = 0.125

    own = drive(0.25, agent=slow_agent(0.0625), use={"prediction": Predictor})
    assert own.digest == drive(0.4375, agent="aeb", use={"prediction": "kinematic"}).digest
    assert set(own.episode.recording.latencies) == {0.4375}


def test_each_command_arrives_at_its_own_time_and_one_that_is_overtaken_is_lost():
    class Counting:
        def reset(self, setup):
            pass

        def act(self, tracks, forecasts, context):
            step = round(context.time / context.setup.dt)
            self.step_latency = {1: 0.2, 2: 0.5, 3: 0.125}.get(step, 0.0 if step == 0 else 0.2)
            return jaywalk.Control(-(step + 1) / 100)

    applied = drive(agent=Counting).episode.recording.controls[:9, 1]
    np.testing.assert_allclose(-100 * applied, [1, 1, 1, 2, 3.5, 4, 5, 6, 7])


def test_a_repair_removes_it_and_explain_names_it():
    assert drive(agent=slow_agent(0.8), repairs=["latency"]).digest == drive(agent="aeb").digest
    assert jaywalk.explain(drive(agent=slow_agent(0.8))).cause == "latency"


@pytest.mark.parametrize("given", [-0.1, 80, float("nan"), "slow"])
def test_a_value_that_is_no_number_of_seconds_is_refused(given):
    with pytest.raises(jaywalk.StageError, match=r"a step_latency of .*, not 0 to 10 seconds"):
        drive(agent=slow_agent(given))
