"""The CARLA backend, through the unmodified official client, against the stand-in server."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from itertools import pairwise
from multiprocessing.connection import Connection
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from drives.scripted_drives import ego, scenario_of
from hypothesis import given, strategies as st
from standin import StandIn, frames

import jaywalk
from jaywalk.core.world.rig import Camera, Lidar, Rig, Sensor
from jaywalk.perception.camera import networks
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.backends import open_simulator

pytestmark = [pytest.mark.slow, pytest.mark.carla]

BUNDLED = {"extends": "fusion", "detection": {"use": "fusion", "weights": "bundled"}}
SMALL_RIG = Rig.of(cameras=(Camera(width=160, height=96),), lidar=Lidar(beams=16, columns=256))
SMALL = {"extends": "ideal", "rig": SMALL_RIG.describe()}
WALKER = {
    "kind": "adult",
    "at": {"s": 20, "d": -3},
    "heading_deg": 90,
    "script": [{"when": {"meet": {}}, "do": {"kph": 7}}],
}
SHORT = {"ego": {"kph": 25, "distance": 24}, "duration": 6, "actors": {"walker": WALKER}}
BLINK = {"duration": 0.7, "actors": {"walker": {"kind": "adult", "at": {"s": 20, "d": -3}, "kph": 5}}}


def instance_of(scenario):
    return LogicalScenario.load(scenario).case(0).instance


angles, metres = st.floats(-80, 80), st.floats(-50, 50)


@given(st.tuples(metres, metres, metres), st.tuples(angles, angles, angles))
def test_the_standins_frames_agree_with_the_clients(location, rotation):
    import carla

    theirs = carla.Transform(carla.Location(*location), carla.Rotation(*rotation)).transform(carla.Location(1, 2, 3))
    assert frames.place([location, rotation], (1, 2, 3)) == pytest.approx((theirs.x, theirs.y, theirs.z), abs=1e-3)


def test_the_backends_frames_put_left_on_the_left():
    from jaywalk.sim.carla import handedness

    pose = handedness.transform(10, 5, 1, np.pi / 2, pitch=np.pi / 6)
    assert (pose.location.y, pose.rotation.yaw, pose.rotation.pitch) == pytest.approx((-5, -90, -30))
    assert handedness.matrix_of(pose) @ (2, 1, 0, 1) == pytest.approx((9, 5 + np.sqrt(3), 0, 1), abs=1e-5)


def test_the_simulator_contract(cli, server):
    code, result, _ = cli("doctor", "--sim", server.address(), "--json")
    assert [check for check in result["checks"] if not check["passed"] or "not checked" in check["found"]] == []
    assert code == 0 and {"camera sync", "headlamps", "street lamps", "sizes", "ground"} < {
        check["name"] for check in result["checks"]
    }


def test_fusion_stops_for_the_pedestrian(server):
    run = jaywalk.run("ncap/cpna", stack=BUNDLED, agent="aeb", sim=server.address(), out="run")
    assert (run.outcome.ending, run.as_json()["simulator"]) == ("goal", "carla")
    assert run.tables["errors"].filter(group="pedestrian")["localization_mae"][0] < 0.2
    assert run.tables["detections"].filter(actor=0)["left"].is_not_null().sum() > 20


@pytest.mark.parametrize(("kph", "impact"), [(20, 75), (55, 25)])
def test_cruise_hits_the_stated_point_in_spite_of_slow_walkers_and_neutral_gear(server, kph, impact):
    run = jaywalk.run(
        "ncap/cpna", set={"ego_kph": kph, "impact": impact}, stack=SMALL, agent="cruise", sim=server.address()
    )
    assert 3.6 * run.outcome.impact_speed == pytest.approx(kph, abs=0.5)
    assert run.outcome.impact_offset - 0.06 == pytest.approx(1.815 * (impact / 100 - 0.5), abs=0.15)


def test_explain_names_a_planted_fault_and_states_the_drift(cli, server):
    jaywalk.run(
        SHORT,
        stack=SMALL,
        agent="aeb",
        faults={"tracking.drop": 1},
        sim=server.address(reload=True),
        out="run",
        report=False,
    )
    loads = server.call("standin_counts")["loads"]
    code, result, _ = cli("explain", "run", "--json")
    assert (code, result["cause"], result["simulator"]) == (0, "tracking", "carla")
    assert result["drift"] < 0.01 and "drifted" in result["story"][-1]
    assert server.call("standin_counts")["loads"] - loads >= result["reruns"]


def test_a_silent_collision_with_a_bicycle_of_no_width_is_found(server):
    scenario = {"ego": {"kph": 30}, "actors": {"rider": {"kind": "cyclist", "look": 0, "at": {"s": 8, "d": 1.05}}}}
    run = jaywalk.run(scenario, stack=SMALL, agent="cruise", sim=server.address())
    notes = run.as_json()["simulator_notes"]
    assert (run.outcome.actor, notes["collision_sensor"]) == ("cyclist #0", [])
    assert notes["substituted_sizes"] == ["vehicle.bh.crossbike"]


def test_the_collision_sensor_confirms_a_hit_on_a_walker(server):
    scenario = {"ego": {"kph": 30}, "actors": {"walker": {"kind": "adult", "at": {"s": 8}}}}
    with closing(open_simulator(server.address())) as simulator:
        simulator.reset(instance_of(scenario), SMALL_RIG)
        contacts = [simulator.step(0, 0).truth.contact for _ in range(14)]
        contact = next(filter(None, contacts))
        assert simulator.notes()["collision_sensor"][0] == {"actor": 0, "time": pytest.approx(contact.time, abs=0.1)}


def test_parked_scenery_counts_as_truth_and_hides_people(server):
    run = jaywalk.run({"duration": 3}, stack="lidar", repairs=["detection"], agent="cruise", sim=server.address())
    actors, cars = run.tables["actors"], run.tables["detections"].filter(category="car")
    assert set(actors["name"]) == {"scenery"} and actors["visible"].any()
    assert cars["x"].count() > 20 and run.errors.localization.mae < 1

    van = {"kind": "van", "at": {"s": 8}}
    scenario = {"ego": {"kph": 0}, "duration": 0.2, "actors": {"van": van, "child": {"kind": "child", "at": {"s": 14}}}}
    assert jaywalk.run(scenario, stack="ideal", sim=server.address()).episode.recording.visible[-1, :2].tolist() == [
        True,
        False,
    ]


def test_a_turn_finds_the_junction_and_night_reaches_the_camera(server, root):
    stack = SMALL | {"rig": {"cameras": [{"width": 160, "height": 96}], "lidar": None}}
    run = jaywalk.run(
        {"extends": str(root / "examples/junction_turn.yaml"), "actors": {"jogger": None}},
        set={"light": "night"},
        stack=stack,
        sim=server.address(),
        out="run",
    )
    recording = run.episode.recording
    assert run.outcome.ending == "goal"
    assert recording.ego[-1, 2] - recording.ego[0, 2] == pytest.approx(-np.pi / 2, abs=0.05)
    assert recording.frames[0].image()[:30].mean() < 60


def test_traffic_manager_cars_drive_and_count_as_truth(server):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    run = jaywalk.run({"ego": {"kph": 0}, "duration": 6}, stack=SMALL, sim=server.address(traffic=3, traffic_port=port))
    traffic = run.tables["actors"].filter(name="traffic")
    assert traffic["actor"].n_unique() == 3
    assert np.hypot(traffic["vx"], traffic["vy"]).max() > 1


def test_the_gymnasium_env(server):
    with gymnasium.make("jaywalk/Drive-v0", scenario=SHORT, stack=SMALL, sim=server.address()) as env:
        env.reset(seed=0)
        while not (result := env.step(np.zeros(1, np.float32)))[2]:
            pass
    assert result[4]["ending"] == "contact"


def test_fifty_episodes_in_a_row(server):
    server.inject(late=False)
    found = jaywalk.study(BLINK, seeds=50, stack=SMALL, sim=server.address(), report=False)
    assert (found.finished, found.failed) == (50, 0)


def test_two_servers_share_a_study_beside_the_embedded_simulator(server):
    with StandIn() as other:
        sims = ["embedded", server.address(), other.address()]
        found = jaywalk.study(SHORT, seeds=4, stack=SMALL, agent="cruise", sim=sims, workers=1, report=False)
        assert other.status()["actors"] == [] and other.call("standin_counts")["cues"] > 0
    assert found.side_by_side().select("simulator", "collided", "finished").rows() == [
        ("embedded", 4, 4),
        ("carla", 4, 4),
    ]
    assert abs(found.comparisons[0].harm.value) < 1e-4


def test_somebody_elses_actors_survive_and_count_as_truth():
    with StandIn() as server:
        server.call("spawn_actor", [1, "vehicle.seat.leon", []], [[150, 30, 0], [0, 0, 0]])
        server.call("spawn_actor", [1, "vehicle.seat.leon", [["role_name", 4, "jaywalk"]]], [[150, 60, 0], [0, 0, 0]])
        run = jaywalk.run(BLINK, stack=SMALL, sim=server.address())
        assert run.tables["actors"].filter(name="visitor", step=0).select("x", "y").rows() == [
            pytest.approx((150.25, -30))
        ]
        with pytest.raises(jaywalk.SimulatorError, match="would destroy the actors"):
            jaywalk.run(BLINK, stack=SMALL, sim=server.address(road="own"))
        assert server.status()["actors"] == ["vehicle.seat.leon"]


def test_the_default_detector_is_coco_and_never_the_bundled_one(server, monkeypatch):
    asked = set()
    monkeypatch.setattr(networks, "_download", lambda name: asked.add(name) or networks.weights_file("bundled"))
    assert jaywalk.run(BLINK, sim=server.address()).outcome.ending == "timeout"
    assert asked == {"yolo11n.pt"}


def test_training_images_come_from_the_server(server, tmp_path):
    from jaywalk.training.images import ImageSet

    frame = server.call("standin_counts")["frame"]
    images = ImageSet(tmp_path, 2, server.address(), lambda: None)
    crop, labels = images.crop(np.random.default_rng(0), 320, 640)
    assert server.call("standin_counts")["frame"] > frame + 30
    assert crop.std() > 20 and len(labels) > 2


def fails(cli, address, words):
    Path("scenario.yaml").write_text("{duration: 3, actors: {rider: {kind: cyclist, at: {s: 40}}}}")
    code, out, said = cli("run", "scenario.yaml", "--stack", "ideal", "--sim", address, "--out", "results")
    assert (code, out, said.count("\n")) == (3, "", 1), said
    assert words in said and not Path("results").exists()


def test_a_study_on_ray_is_refused(cli, server):
    code, _, said = cli("study", "ncap/cpna", "--ray", f"127.0.0.1:{server.port}", "--sim", server.address())
    assert code == 2 and "embedded simulator only" in said


def test_no_server(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        fails(cli, f"carla://127.0.0.1:{unused.getsockname()[1]}?timeout=1", "no server answers")


def test_versions_are_checked_before_the_client_can_abort(cli, server):
    server.inject(version="0.10.0")
    fails(cli, server.address(any_version=True), "the server is version 0.10.0, which has other vehicles")
    server.inject(version="e78db15")
    assert jaywalk.run(BLINK, stack=SMALL, sim=server.address(any_version=True)).outcome.ending == "timeout"


def test_a_failed_spawn(cli, server):
    server.inject(refuse="sensor.other.collision")
    fails(cli, server.address(), "could not be spawned")


def test_a_lost_sensor_frame(cli, server):
    server.inject(lose_frames=30)
    fails(cli, server.address(timeout=6), "sensor.camera.rgb lost frame")


def test_a_server_that_stalls_and_recovers_is_put_back(cli, server):
    server.inject(stall=40)
    fails(cli, server.address(timeout=6), "stopped answering")


def test_a_server_found_in_synchronous_mode_is_used_and_left_so():
    with StandIn() as server:
        server.call("set_episode_settings", [True, *server.status()["settings"][1:]])
        server.inject(lose_states=1)
        before = server.status()
        assert jaywalk.run(BLINK, stack=SMALL, sim=server.address()).outcome.ending == "timeout"
        assert server.status() == before


def test_a_second_jaywalk_leaves_the_first_alone(server):
    with closing(open_simulator(server.address())) as first:
        first.reset(instance_of(BLINK), SMALL_RIG)
        with pytest.raises(jaywalk.SimulatorError, match="another jaywalk"):
            jaywalk.run(BLINK, stack=SMALL, sim=server.address())
        assert first.step(0, 0).truth.time == 0.1


def test_a_native_abort_in_the_client_fails_one_episode_only(server):
    server.inject(garble=60)
    found = jaywalk.study(BLINK, seeds=4, stack=SMALL, sim=server.address(), report=False)
    assert (found.finished, found.failed) == (3, 1)
    assert "the client crashed" in found.failures[0]


def test_a_server_that_dies_keeps_the_finished_episodes(server):
    options = {"seeds": 5, "stack": SMALL, "out": "study", "report": False}
    with StandIn() as dying:
        dying.call("set_episode_settings", [True, *dying.status()["settings"][1:]])
        jaywalk.run(BLINK, stack=SMALL, sim=dying.address())
        dying.inject(die=75)
        first = jaywalk.study(BLINK, sim=dying.address(timeout=6), **options)
    assert (first.finished, first.failed, len(first.failures)) == (1, 4, 1)
    assert "stopped answering" in first.failures[0]
    resumed = jaywalk.study(BLINK, sim=server.address(), **options)
    assert resumed.finished == 5 and resumed.episodes.row(0) == first.episodes.select(resumed.episodes.columns).row(0)


@pytest.mark.parametrize(
    ("command", "sent"), [("run", signal.SIGINT), ("study", signal.SIGINT), ("run", signal.SIGKILL)]
)
def test_an_interruption_leaves_the_server_as_it_was(server, command, sent):
    before = server.status()
    Path("long.yaml").write_text("{ego: {kph: 0}, duration: 600}")
    arguments = [sys.executable, "-m", "jaywalk", command, "long.yaml", "--stack", "ideal", "--sim", server.address()]
    process = subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, start_new_session=True)
    while process.poll() is None and len(server.status()["actors"]) < 3:
        time.sleep(0.05)
    time.sleep(1)
    # A terminal sends Ctrl-C to every process of the job.
    (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)
    said = process.communicate(timeout=60)[1]
    assert "Traceback" not in said and ("interrupted" in said) == (sent == signal.SIGINT)
    deadline = time.monotonic() + 20 * (sent == signal.SIGKILL)
    while server.status() != before and time.monotonic() < deadline:
        time.sleep(0.1)
    assert server.status() == before


@pytest.mark.parametrize("then", ["close", "reset"])
def test_ctrl_c_in_the_middle_of_a_reply_drops_the_child(server, monkeypatch, then):
    def interrupted_recv(pipe):
        # The reply's length and first bytes are gone, so whoever reads on takes the rest for a new message.
        assert pipe.poll(60) and os.read(pipe.fileno(), 6)
        monkeypatch.setattr(Connection, "recv", lambda other: pytest.fail("read on") if other is pipe else recv(other))
        raise KeyboardInterrupt

    recv, instance, before = Connection.recv, instance_of(BLINK), server.status()
    with closing(open_simulator(server.address())) as simulator:
        simulator.reset(instance, SMALL_RIG)
        monkeypatch.setattr(Connection, "recv", interrupted_recv)
        with pytest.raises(KeyboardInterrupt):
            simulator.step(0, 0)
        if then == "reset":
            with pytest.raises(jaywalk.SimulatorError, match="no episode is running"):
                simulator.step(0, 0)
            simulator.reset(instance, SMALL_RIG)
            assert simulator.step(0, 0).truth.time == 0.1
    assert server.status() == before


@pytest.mark.parametrize("dt", [0.05, 0.2])
def test_the_step_has_the_length_that_is_asked_for(server, dt):
    with closing(open_simulator(server.address())) as simulator:
        first = simulator.reset(instance_of(BLINK | {"ego": {"kph": 36}}), SMALL_RIG, dt).truth
        frame = server.call("standin_counts")["frame"]
        last = [simulator.step(0, 0) for _ in range(3)][-1].truth
        assert server.call("standin_counts")["frame"] - frame == round(3 * dt / 0.05)
    assert last.time == pytest.approx(3 * dt)
    assert last.ego.station - first.ego.station == pytest.approx(30 * dt, rel=0.05)


def test_sensors_deliver_with_their_period_and_delay(server):
    camera, lidar = SMALL_RIG.cameras[0], SMALL_RIG.lidar
    rig = Rig((Sensor("now", camera), Sensor("lidar", lidar, period=0.2), Sensor("late", camera, delay=0.2)))
    with closing(open_simulator(server.address())) as simulator:
        steps = [simulator.reset(instance_of(SHORT), rig), *(simulator.step(0, 0) for _ in range(4))]
    points = [step.frame.points for step in steps]
    assert [np.array_equal(a, b) for a, b in pairwise(points)] == [True, False, True, False]
    now, late = ([step.truth.pixel_actor_ids(index) for step in steps] for index in (0, 1))
    assert np.array_equal(late[4], now[2]) and np.array_equal(late[1], now[0]) and not np.array_equal(now[4], now[2])


def test_an_actor_that_leaves_the_world_is_masked(server):
    visitor = server.call("spawn_actor", [1, "vehicle.seat.leon", []], [[150, 30, 0], [0, 0, 0]])[0]
    with closing(open_simulator(server.address())) as simulator:
        assert simulator.reset(instance_of(BLINK), SMALL_RIG).truth.actor_states.valid.all()
        server.call("destroy_actor", visitor)
        valid = simulator.step(0, 0).truth.actor_states.valid
        assert valid.tolist() == [actor.name != "visitor" for actor in simulator.instance.actors] and not valid.all()


def test_a_recorded_drive_is_refused(server, tmp_path):
    with pytest.raises(jaywalk.InputError, match="CARLA cannot play a recorded drive"):
        jaywalk.run(scenario_of(tmp_path, ego([0, 2], [5, 5])), stack="ideal", sim=server.address())
