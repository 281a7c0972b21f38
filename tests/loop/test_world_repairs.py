"""Repairs of the weather and the light reach the sensors alone, and held controls replay the original."""

import numpy as np
import pytest

import jaywalk
from jaywalk.core.world.weather import Weather
from jaywalk.loop.episodes import play
from jaywalk.loop.stages.repairs import FOREVER, Repair
from jaywalk.loop.world_changes import change_at, changed_world, held_controls
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator

STACK = {"extends": "sensors", "rig": {"cameras": [{"width": 64, "height": 32}], "lidar": None}}
CLEAR = {"duration": 2, "road": {"scenery": "open"}, "actors": {"walker": {"kind": "adult", "at": {"s": 40}}}}
STORM = {"rain": 1, "fog": 0.8, "light": "night"}
CHANGING = CLEAR | {"weather": {"fog": 0.3}, "weather_changes": [{"when": {"time": 0.5}, **STORM}]}


class Braking:
    def reset(self, setup):
        self.images = []

    def act(self, tracks, forecasts, context):
        self.images.append(context.frame.image(0))
        return jaywalk.Control(-9.0)


def drive(scenario, *repairs):
    run = jaywalk.run(scenario, stack=STACK, agent=(agent := Braking()), repairs=repairs)
    return run, np.array(agent.images)


@pytest.mark.parametrize("scenario", [CLEAR | {"weather": STORM}, CHANGING])
def test_the_sensors_get_a_clear_day_and_the_road_stays_wet(scenario):
    (dry, clear), (wet, stormy), (repaired, images) = drive(CLEAR), drive(scenario), drive(scenario, "weather", "light")
    assert repaired.digest == wet.digest != dry.digest
    assert np.array_equal(images[0], clear[0]) and not np.array_equal(stormy[0], clear[0])
    assert np.abs(images.mean((1, 2, 3)) - clear.mean((1, 2, 3))).max() < 3
    assert drive(scenario, "weather")[1][-1].mean() < 0.5 * clear[-1].mean()


def test_a_change_can_begin_late_while_the_stacks_own_repair_lasts():
    run, before = drive(CLEAR | {"weather": STORM}, "weather")
    agent = run.episode.spec.agent.source
    play(run.episode.spec, EmbeddedSimulator(), repair=Repair(frozenset(["light"]), steps=range(5, FOREVER)))
    assert np.array_equal(agent.images[:5], before[:5]) and agent.images[5].mean() > 2 * before[5].mean()


def test_held_controls_drive_as_the_original_did_whatever_the_agent_says():
    original = jaywalk.run(CLEAR, stack=STACK, agent="cruise").episode.recording
    repair = Repair(frozenset(["latency"]), held=held_controls(original.controls[:8]))
    rerun = play(drive(CLEAR)[0].episode.spec, EmbeddedSimulator(), repair=repair).recording
    assert np.array_equal(rerun.ego[:9], original.ego[:9]) and rerun.controls[8, :2].tolist() == [-9, -9]


def test_another_simulator_gets_a_scenario_with_clear_air_and_the_same_grip():
    instance = LogicalScenario.load(CHANGING).case(0).instance
    scenario = changed_world(instance, change_at(None, Repair(frozenset(["weather"])), frozenset())).scenario
    weather = scenario.weather_given(lambda _: 1)
    assert (weather.extinction, weather.light) == (0, "night")
    assert weather.friction == pytest.approx(Weather(rain=1).friction)
