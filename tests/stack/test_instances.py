"""A user's class is constructed once and closed once, however the command ends."""

import copy
from collections import Counter
from pathlib import Path

import gymnasium
import pytest

import jaywalk

SERVER = """
import os
from jaywalk import Control
from jaywalk.prediction.constant_velocity import ConstantVelocity

def note(word):
    with open({log!r}, "a") as log:
        print(word, os.getpid(), file=log)

class Server(ConstantVelocity):
    def __init__(self, fails=None):
        self.fails, self.is_open = fails, True
        note("start")

    def reset(self, setup):
        assert self.is_open

    def act(self, tracks, forecasts, context):
        if self.fails == "interrupt":
            raise KeyboardInterrupt
        assert self.fails != "act"
        return Control(0.0)

    def close(self):
        self.is_open = False
        note("close")
        assert self.fails != "close"
"""
CRASH = {"set": {"ego_kph": 60}, "stack": "ideal"}


@pytest.fixture(autouse=True)
def counts(tmp_path):
    log = tmp_path / "logs" / "events"
    log.parent.mkdir()
    Path("server.py").write_text(SERVER.format(log=str(log)))

    def taken():
        words = log.read_text().split()[::2]
        log.unlink()
        return dict(Counter(words))

    return taken


ONCE = {"start": 1, "close": 1}


@pytest.mark.parametrize("system", [{"agent": "server.py"}, {"agent": "cruise", "use": {"prediction": "server.py"}}])
def test_one_instance_serves_a_run_and_one_all_reruns(counts, system):
    run = jaywalk.run("ncap/cpna", **CRASH, **system)
    assert counts() == ONCE
    assert jaywalk.explain(run).reruns > 10
    assert counts() == ONCE


def test_the_only_instance_of_a_predictor_is_also_fed_the_ground_truth():
    own, bundled = (
        jaywalk.run("ncap/cpna", stack="surrogate", agent="aeb", use={"prediction": name})
        for name in ("server.py", "constant-velocity")
    )
    assert own.errors.prediction == bundled.errors.prediction and own.errors.prediction.from_truth.top1_ade > 0


def test_a_failure_or_an_interrupt_closes_it_once(counts):
    with pytest.raises(jaywalk.StageError):
        jaywalk.run("ncap/cpna", **CRASH, agent={"use": "server.py", "fails": "act"})
    assert counts() == ONCE
    with pytest.raises(KeyboardInterrupt):
        jaywalk.run("ncap/cpna", **CRASH, agent={"use": "server.py", "fails": "interrupt"})
    assert counts() == ONCE


def test_a_failure_to_close_loses_no_result(counts, caplog):
    assert jaywalk.run("ncap/cpna", **CRASH, agent={"use": "server.py", "fails": "close"}).outcome.collided
    assert counts() == ONCE and "Closing the agent" in caplog.text


@pytest.mark.slow
def test_each_worker_has_one_instance(counts):
    jaywalk.study("ncap/cpna", seeds=6, stack="ideal", agent="server.py", workers=2, report=False)
    assert counts() == {"start": 2, "close": 2}


def test_an_environment_closes_its_own_instance_and_builds_another_if_it_is_used_again(counts):
    env = gymnasium.make("jaywalk/Drive-v0", scenario="ncap/cpna", stack="ideal", use={"prediction": "server.py"})
    env.reset(seed=0)
    twin = copy.deepcopy(env)
    env.close()
    env.close()
    assert counts() == ONCE
    twin.reset(seed=1)
    env.reset(seed=1)
    env.close()
    assert counts() == ONCE


def test_an_object_that_is_passed_in_is_left_open():
    class Mine:
        is_open = True

        def reset(self, setup):
            pass

        def act(self, tracks, forecasts, context):
            return jaywalk.Control(0.0)

        def close(self):
            self.is_open = False

    jaywalk.run("ncap/cpna", **CRASH, agent=(mine := Mine()))
    assert mine.is_open
