"""Sensor faults spoil the frame for all who read it."""

import gymnasium
import numpy as np
import pytest

import jaywalk
from jaywalk import Control
from jaywalk.perception.deepsort import DeepSort
from jaywalk.perception.distance.cdr import CdrLocator

SCENE = {"duration": 0.3, "actors": {"a": {"kind": "adult", "at": {"s": 12, "d": -2}}}}


class Watcher:
    def reset(self, setup):
        self.brightest = 0

    def act(self, tracks, forecasts, context):
        self.brightest = max(self.brightest, context.frame.image().max())
        return Control(0.0)


@pytest.mark.parametrize("stack", ["camera", "ideal"])
def test_an_agent_sees_a_blackout_until_detection_is_repaired(stack):
    agent = Watcher()
    jaywalk.run(SCENE, stack=stack, agent=agent, faults={"detection.blackout": 1})
    assert agent.brightest == 0
    jaywalk.run(SCENE, stack=stack, agent=agent, faults={"detection.blackout": 1}, repairs=["detection"])
    assert agent.brightest > 100


@pytest.mark.parametrize(("stage", "method"), [(CdrLocator, "locate"), (DeepSort, "track")])
def test_later_stages_see_a_blackout(stage, method, monkeypatch):
    seen, real = [], getattr(stage, method)
    monkeypatch.setattr(
        stage, method, lambda self, rows, at: seen.append(at.frame.image().max()) or real(self, rows, at)
    )
    jaywalk.run(SCENE, stack="camera", faults={"detection.blackout": 1})
    assert seen[-4:] == [0] * 4


def test_the_sensors_observation_loses_the_dropped_points():
    def observed(dose):
        options = {"stack": "lidar", "observation": "sensors", "faults": {"detection.lidar_dropout": dose}}
        return gymnasium.make("jaywalk/Drive-v0", scenario=SCENE, **options).reset(seed=0)[0]

    whole, empty = observed(0), observed(1)
    changed = [name for name in whole if not np.array_equal(whole[name], empty[name])]
    assert changed and all(np.ptp(empty[name]) == 0 for name in changed)
