"""An agent that reads the sensors is explained by changing the world. Each test plants one known cause."""

import json
import re
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import jaywalk
from jaywalk import Control
from jaywalk.attribution.explanation import explain_episode
from jaywalk.attribution.questions import question_for
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.sensors.unused_tracks import ignores_tracks
from jaywalk.attribution.shares import attribute
from jaywalk.metrics.safety import fatality_risk
from jaywalk.sim.actor_states import Prop, Props
from jaywalk.sim.embedded.simulator import EmbeddedSimulator

PixelAgent = runpy.run_path(str(Path(__file__).parents[2] / "examples/pixel_agent.py"))["PixelAgent"]
TERMS = ["sensor_faults", "weather", "light", "latency"]
CAMERA = {"cameras": [{"width": 200, "height": 100, "fov_deg": 50}], "lidar": None}
LIDAR = {"cameras": [], "lidar": {"beams": 24, "columns": 360, "lower_deg": -12}}
CROSSING = {"when": {"meet": {"impact": 50}}, "do": {"kph": 5}}
WALKER = {"kind": "adult", "look": 1, "at": {"s": 34, "d": -3.4}, "heading_deg": 90, "script": [CROSSING]}
RUNNER = WALKER | {"script": [CROSSING | {"do": {"kph": 9}}]}
BUS = {"kind": "bus", "size": [6, 1.8, 2.4], "at": {"s": 30.4, "d": -1.95}}
NIGHT = {"light": "night", "street_lamps": False}


@pytest.fixture(autouse=True)
def _without_replays(monkeypatch):
    """The replays that look for noise have their own tests, and would take most of the time here."""
    monkeypatch.setattr("jaywalk.attribution.reruns.find_noise", lambda *_: (False, 0.0))
    monkeypatch.setattr("jaywalk.attribution.variations.NEIGHBOURS", 2)


def scene(**keys):
    road = {"scenery": "open", "markings": False, "lane_width": 11}
    return {"duration": 10, "road": road, "ego": {"kph": 40, "distance": 38}, "actors": {"walker": WALKER}} | keys


class LidarAgent:
    """Brakes for any return from the road ahead that is above the ground."""

    steers, aside = False, 1.9

    def reset(self, setup):
        self.speed = setup.route.speed

    def sees(self, context):
        x, y, z, _ = context.frame.points.T
        return ((x > 2) & (x < 19) & (np.abs(y) < self.aside) & (z > 0.4)).any()

    def act(self, tracks, forecasts, context):
        return Control(-9.0 if self.sees(context) else min(self.speed - context.ego.speed, 2.0))


class Blind:
    """Looks only at the sky, to tell day from night."""

    steers = False

    def reset(self, setup):
        self.speed, self.before, self.until = setup.route.speed, None, 0.0

    def act(self, tracks, forecasts, context):
        is_day, before = context.frame.image(0)[:10].mean() > 100, self.before
        self.before = is_day
        accel = self.respond(is_day, before, context.time)
        return Control(min(self.speed - context.ego.speed, 2.0) if accel is None else accel)

    def respond(self, is_day, before, time):
        return None


class SlowerByDay(Blind):
    def respond(self, is_day, before, time):
        self.speed = 7.0 if is_day else self.speed


class BrakesForShadows(Blind):
    def respond(self, is_day, before, time):
        return -6.0 if is_day and 1.0 < time < 2.2 else None


class Startled(Blind):
    """Brakes at a sudden change of the light, and stops for good if it starts by day."""

    def respond(self, is_day, before, time):
        if is_day != bool(before):
            self.until = 99.0 if before is None else time + 1.2
        return -9.0 if time < self.until else None


class Dim(PixelAgent):
    """Sees people by day only."""

    def upright(self, edges, ahead, aside):
        return super().upright(edges, ahead, aside) * (self.brightness > 100)

    def act(self, tracks, forecasts, context):
        self.brightness = context.frame.image(0)[:10].mean()
        return super().act(tracks, forecasts, context)


class DimAndStopsForGoodAtAShadow(Dim):
    def act(self, tracks, forecasts, context):
        command = super().act(tracks, forecasts, context)
        self.brake_until = 99.0 if self.brightness > 100 and context.time < 0.15 else self.brake_until
        return command


def crash(scenario, agent, rig=CAMERA, latency=0.0, **options):
    run = jaywalk.run(scenario, stack={"extends": "sensors", "rig": rig, "latency": latency}, agent=agent, **options)
    assert run.outcome.collided
    return run


def attributed(run, *, whole=False):
    reruns = Reruns(run.episode.spec, EmbeddedSimulator())
    found = attribute(question_for(reruns, "harm", fatality_risk, whole=whole))
    assert list(found.shares) == TERMS
    assert sum(found.shares.values()) + found.occlusion + found.residual == pytest.approx(found.harm)
    return found


def test_the_example_brakes_for_a_walker_and_for_nothing_else():
    stack = {"extends": "sensors", "rig": CAMERA}
    run = jaywalk.run(scene(), stack=stack, agent=PixelAgent)
    assert run.outcome.ending == "goal" and run.episode.recording.controls[:, 0].min() == -9
    assert jaywalk.run(scene(actors={}), stack=stack, agent=PixelAgent).episode.recording.controls[:, 0].min() > -0.1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cause", "scenario", "agent", "options"),
    [
        ("sensor_faults", scene(), PixelAgent, {"faults": {"detection.blackout": 1}}),
        ("sensor_faults", scene(faults={"detection.lidar_dropout": 1}), LidarAgent, {"rig": LIDAR}),
        ("weather", scene(weather={"fog": 1}), PixelAgent(contrast=25), {}),
        ("light", scene(weather=NIGHT), Dim, {}),
        ("light", scene(weather_changes=[{"when": {"time": 0.5}, **NIGHT}]), Dim, {}),
        ("latency", scene(weather={"fog": 0.3, **NIGHT}), LidarAgent, {"rig": LIDAR, "latency": 1.0}),
    ],
)
def test_a_planted_cause_gets_all_the_harm(cause, scenario, agent, options):
    found = attributed(crash(scenario, agent, **options))
    assert (found.cause, found.causes) == (cause, [[cause]])
    assert found.shares[cause] == pytest.approx(found.harm, rel=0.05)


@pytest.mark.slow
def test_two_causes_that_must_both_go_share_the_harm():
    found = attributed(crash(scene(weather=NIGHT), Dim, faults={"detection.blackout": 1}))
    assert found.causes == [["sensor_faults", "light"]]
    assert found.shares["light"] == found.shares["sensor_faults"] == pytest.approx(found.harm / 2)


@pytest.mark.slow
@pytest.mark.parametrize("agent", [Blind, SlowerByDay, BrakesForShadows, Startled])
def test_daylight_gets_nothing_for_an_agent_that_never_sees_the_victim(agent):
    run = crash(scene(weather=NIGHT), agent)
    found = attributed(run)
    assert (found.cause, found.shares["light"]) == ("agent", 0)
    if agent in (SlowerByDay, BrakesForShadows):
        assert attributed(run, whole=True).cause == "light", "daylight from the start does avoid the crash"


@pytest.mark.slow
def test_daylight_comes_late_for_an_agent_that_would_stop_at_a_shadow():
    assert attributed(crash(scene(weather=NIGHT), DimAndStopsForGoodAtAShadow)).cause == "light"


@pytest.mark.slow
def test_to_brake_for_the_rest_of_a_group_is_no_wrong_reason():
    pair = {"walker": WALKER, "friend": WALKER | {"at": {"s": 34.8, "d": -3.4}}}
    assert attributed(crash(scene(weather=NIGHT, actors=pair), Dim)).cause == "light"


class WatchesTheKerb(LidarAgent):
    """Brakes for what is beside the road just where the walker crosses, so that parked buses do not stop it."""

    def sees(self, context):
        x, y, z, _ = context.frame.points.T
        along = x + context.ego.station - context.setup.route.start - context.setup.vehicle.length / 2
        return ((np.abs(along - 34) < 0.4) & (x < 19) & (y > -3.5) & (y < 1.5) & (z > 0.4)).any()


@pytest.mark.slow
def test_every_occluder_goes_unrendered_and_nothing_else():
    actors = {"walker": RUNNER, "bus": BUS, "before": BUS | {"at": {"s": 24, "d": -1.95}}}
    actors["across"] = BUS | {"at": {"s": 24, "d": 4}}
    found = jaywalk.explain(crash(scene(actors=actors), WatchesTheKerb, LIDAR))
    assert (found.cause, found.occlusion) == ("occlusion", found.harm)
    assert found.sensing.occluders == ["bus #1", "bus #2"]
    assert "was hidden by bus #1 and bus #2 until" in " ".join(found.story)
    rerun = found.contrast[1]().recording
    assert np.array_equal(rerun.boxes[:20], found.original.recording.boxes[:20]) and rerun.valid.all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rig", "agent"),
    [
        ({"cameras": [], "lidar": LIDAR["lidar"] | {"range": 7}}, LidarAgent),
        ({"cameras": [CAMERA["cameras"][0] | {"yaw_deg": 60}], "lidar": LIDAR["lidar"]}, Blind),
    ],
)
def test_a_victim_beyond_the_sensors_that_the_agent_reads_is_coverage(rig, agent):
    found = attributed(crash(scene(), agent, rig))
    assert (found.cause, found.residual) == ("coverage", found.harm)


@pytest.mark.slow
def test_a_victim_that_nobody_could_stop_for_is_unavoidable():
    leap = WALKER | {"at": {"s": 34, "d": -1.6}, "script": [CROSSING | {"do": {"kph": 15, "accel": 15}}]}
    assert attributed(crash(scene(actors={"walker": leap}), Blind)).cause == "unavoidable"


@pytest.mark.slow
def test_the_story_tells_what_the_agent_could_see_and_did(tmp_path):
    run = crash(scene(), PixelAgent, faults={"detection.blackout": 1})
    found = jaywalk.explain(run, out=tmp_path / "why")
    (view,), story = found.sensing.views, " ".join(found.story)
    assert view.contrast == 0 < 15 < view.clear_contrast and 40 <= view.first_count < view.count
    assert found.story[0] == "The sensor faults caused the crash: the car hit adult #0 at 40 km/h."
    assert "with the sensor fault blackout=1." in story and "The agent did not brake." in story
    assert not re.search("track|detect|forecast", story)
    assert json.loads(json.dumps(found.as_json()))["sensing"]["faults"] == ["detection.blackout=1"]
    assert "no sensor faults" in (tmp_path / "why/report.html").read_text().lower()


class AlsoHeedsTracks(PixelAgent):
    def act(self, tracks, forecasts, context):
        command = super().act(tracks, forecasts, context)
        return Control(-0.5) if len(tracks) else command


@pytest.mark.parametrize(
    ("agent", "expected"), [(PixelAgent, True), (AlsoHeedsTracks, False), ("aeb", False), (SlowerByDay, True)]
)
def test_an_agent_that_would_use_tracks_is_told_apart_although_it_got_none(agent, expected):
    stack = {"extends": "ideal", "rig": CAMERA}
    run = jaywalk.run(scene(duration=1), stack=stack, agent=agent, faults={"detection.miss": 1})
    assert ignores_tracks(run.episode.spec, EmbeddedSimulator()) == expected


@pytest.mark.slow
def test_an_agent_that_ignores_its_stack_is_explained_by_the_sensors(tmp_path):
    faults = {"detection.blackout": 1, "tracking.drop": 0.5}
    stack = {"extends": "lidar", "rig": {"cameras": CAMERA["cameras"], "lidar": LIDAR["lidar"]}}
    found = jaywalk.explain(jaywalk.run(scene(), stack=stack, agent=PixelAgent, faults=faults))
    assert (list(found.shares), found.cause) == (TERMS, "sensor_faults")
    assert "as with --stack sensors" in found.story[1]


@pytest.mark.slow
def test_scenery_can_be_the_occluder(monkeypatch):
    def hedge(instance):
        x, y, _ = instance.route.line.pose(instance.origin + 28.4, -1.95)
        return Props(
            np.array([Prop.HEDGE]), np.array([[x, y, 0]]), np.zeros(1), np.array([[10, 1.8, 2.4]]), np.ones(1, int)
        )

    monkeypatch.setattr("jaywalk.sim.embedded.simulator.place_props", hedge)
    found = jaywalk.explain(crash(scene(actors={"walker": RUNNER}), WatchesTheKerb, LIDAR))
    assert (found.cause, found.sensing.occluders) == ("occlusion", ["a hedge"])


class RendersOnce(EmbeddedSimulator):
    """Like CARLA, it shows only the world that it was given."""

    name = "once"

    def _sim_step(self):
        step = super()._sim_step()
        return step._replace(truth=replace(step.truth, render=None))


@pytest.mark.slow
def test_a_simulator_that_cannot_leave_things_out_says_so():
    def explained(run):
        return explain_episode(Reruns(run.episode.spec, RendersOnce()), "harm", fatality_risk)

    assert explained(crash(scene(weather=NIGHT), Dim)).cause == "light"
    found = explained(crash(scene(actors={"walker": RUNNER, "bus": BUS}), WatchesTheKerb, LIDAR))
    assert (found.cause, found.occlusion, found.residual) == ("occlusion", 0, found.harm)
    assert "occlusion stays in the residual" in " ".join(found.story)


class Jittery(LidarAgent):
    repeats = False

    def act(self, tracks, forecasts, context):
        return Control(super().act(tracks, forecasts, context).accel + np.random.default_rng().normal(0, 0.02))


@pytest.mark.slow
def test_an_agent_that_does_not_repeat_gets_intervals():
    found = jaywalk.explain(crash(scene(), Jittery, LIDAR, faults={"detection.lidar_dropout": 1}))
    assert found.cause == "sensor_faults" and found.intervals["sensor_faults"].low > 0
    assert "with no sensor faults it is avoided" in " ".join(found.story)


class AfraidOfTheDark(Blind):
    def respond(self, is_day, before, time):
        return -9.0 if not is_day and 1.5 < time < 2.2 else None


@pytest.mark.slow
def test_a_needless_brake_is_explained_too():
    run = jaywalk.run(
        scene(actors={}, weather=NIGHT), stack={"extends": "sensors", "rig": CAMERA}, agent=AfraidOfTheDark
    )
    found = jaywalk.explain(run, measure="needless_brakes")
    assert found.cause == "light" and found.story[0].startswith("The darkness caused it")


@pytest.mark.slow
def test_a_near_miss_an_empty_road_and_a_crash_at_the_start_have_stories():
    def story(scenario, measure="harm"):
        run = jaywalk.run(scenario, stack={"extends": "sensors", "rig": LIDAR, "latency": 0.3}, agent=LidarAgent)
        return " ".join(jaywalk.explain(run, measure=measure).story)

    assert "The latency took most off that gap" in story(scene(), "gap")
    assert story(scene(actors={})).startswith("No contact")
    assert story(scene(actors={"walker": {"kind": "adult", "at": {"s": 0.5}}})).startswith("The crash was unavoidable")


@pytest.mark.slow
def test_a_study_has_the_same_terms():
    stack = {
        "extends": "sensors",
        "rig": LIDAR,
        "latency": 0,
        "faults": [{"kind": "detection.lidar_dropout", "value": 1}],
    }
    (arm,) = jaywalk.study(
        scene(), seeds=1, stack=stack, agent=LidarAgent, attribute=True, workers=1, report=False
    ).arms
    assert set(arm.shares) == {*TERMS, "occlusion", "residual"}
    assert [term for term, share in arm.shares.items() if share.value] == ["sensor_faults"]


class DimAndLatches(Dim):
    def act(self, tracks, forecasts, context):
        command = super().act(tracks, forecasts, context)
        self.brake_until = 99.0 if command.accel < -5 else self.brake_until
        return command


@pytest.mark.slow
def test_an_agent_that_stops_for_the_victim_by_day_need_not_drive_on():
    found = jaywalk.explain(crash(scene(weather=NIGHT), DimAndLatches))
    assert (found.cause, found.causes, found.shares["light"]) == ("light", [["light"]], pytest.approx(found.harm))
    assert "although it then never drives on" in " ".join(found.story)
    assert found.robustness.avoided == found.robustness.recurs > 0


class AlsoBrakesForALamp(LidarAgent):
    def sees(self, context):
        return 1.0 < context.time < 3.2 or super().sees(context)


@pytest.mark.slow
def test_latency_is_the_cause_if_the_agent_braked_in_time_for_whatever_reason():
    found = jaywalk.explain(crash(scene(), AlsoBrakesForALamp, LIDAR, latency=1.5))
    assert (found.cause, found.causes) == ("latency", [["latency"]])
    assert "did respond to the victim" not in " ".join(found.story)
