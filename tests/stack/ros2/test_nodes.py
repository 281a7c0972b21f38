"""ROS 2 nodes in each slot, over real DDS on loopback."""

import os
import shlex
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from drives.scripted_drives import ego, scenario_of

import jaywalk
from jaywalk import FORECAST_TIMES
from jaywalk.core.errors import InputError, StageError
from jaywalk.env.drive_env import DriveEnv
from jaywalk.stack.adapters.ros2 import domains, slot
from jaywalk.stack.adapters.ros2.launch import Launch
from jaywalk.stack.adapters.ros2.session import Session
from jaywalk.stack.adapters.ros2.settings import RosSettings

pytestmark = pytest.mark.slow
NODE = shlex.join([sys.executable, str(Path(__file__).parents[2] / "standin/ros_node.py")])
PARKED = {
    "duration": 3.5,
    "road": {"scenery": "open"},
    "ego": {"kph": 36},
    "actors": {"car": {"kind": "car", "at": {"s": 34}}},
}
SHORT = PARKED | {"duration": 0.5}
IDEAL_LIDAR = {"extends": "ideal", "rig": {"cameras": []}}


@pytest.fixture(autouse=True)
def _nothing_is_left_running():
    yield
    assert [pid for pid, _ in started() if Path(f"/proc/{pid}").exists()] == []


def nodes(arguments, **options):
    return {"use": "ros2", "launch": f"{NODE} {arguments} --log {Path.cwd()}/started.txt", "settle": 0.1, **options}


def started():
    """Return the process id and the domain of each launch so far."""
    log = Path("started.txt")
    return [tuple(line.split()) for line in log.read_text().splitlines()] if log.exists() else []


def run(scenario=SHORT, stack=IDEAL_LIDAR, agent="cruise", **use):
    return jaywalk.run(scenario, stack=stack, use=use, agent=agent)


def drift(result):
    """Return how fast each forecast moves along y, m/s."""
    seen = result.episode.recording.perception
    return (seen.forecasts.paths[:, 0, -1, 1] - seen.tracks.position[:, 1]) / FORECAST_TIMES[-1]


def age(result):
    """Return how many steps the tracker had seen when it reported each track."""
    seen, recording = result.episode.recording.perception, result.episode.recording
    return np.rint((seen.tracks.position[:, 0] - recording.boxes[0, 0, 0]) * 1000).tolist()


@pytest.fixture
def by_hand(monkeypatch):
    """Start nodes as a user would, in a domain that nothing else uses."""
    launches, (domain, lock) = [], domains.reserve(None)

    def start(arguments):
        launches.append(Launch(RosSettings(launch=f"{NODE} {arguments}"), domain))
        monkeypatch.setenv("ROS_DOMAIN_ID", str(domain))
        # Once the nodes listen, no other test takes their domain for free.
        for _ in range(600):
            try:
                domains._bound(domain, 10).close()
            except OSError:
                break
            launches[0]._tree.wait(0.05)
        lock.close()

    yield start
    for launch in launches:
        launch.close()


def test_separate_launches_never_hear_each_other():
    result = run(
        PARKED,
        "lidar",
        nodes("forecasts:control"),
        detection=nodes("lidar:detections"),
        localization="ros2",
        tracking=nodes("detections:tracks"),
        prediction=nodes("tracks:forecasts"),
    )
    assert not result.outcome.collided and result.outcome.peak_decel == pytest.approx(8)
    assert result.errors.tracking.position_error < 0.2 and drift(result) == pytest.approx(0.05)
    assert len({domain for _, domain in started()}) == 4


def test_a_shared_launch_starts_once_and_each_node_gets_the_repaired_input():
    shared = nodes("lidar:detections detections:tracks tracks:control --remap detections tracks")
    use = {"detection": shared, "tracking": shared, "prediction": None}
    blind = jaywalk.run(PARKED, stack="lidar", use=use, agent=shared, faults={"detection.miss": 1.0})
    before, seeing = len(started()), jaywalk.run(PARKED, stack="lidar", use=use, agent=shared)
    assert blind.outcome.collided and not seeing.outcome.collided and len(started()) == before + 1


def test_nodes_that_hear_each_other_are_told_the_remap():
    shared, topic = nodes("lidar:detections detections:tracks"), "/perception/object_recognition/detection/objects"
    with pytest.raises(StageError, match=f"-r {topic}:=/jaywalk{topic}"):
        run(stack="lidar", detection=shared, tracking=shared)


def test_forecasts_of_a_box_follow_the_repair_of_its_tracks():
    box = nodes("lidar:forecasts --offset 1.5")
    use = {"perception": box, "prediction": box}
    for repairs, error in (((), 1.5), (("position",), 0.0)):
        result = jaywalk.run(SHORT, stack="lidar", use=use, agent="cruise", repairs=repairs)
        seen, true_x = result.episode.recording.perception, result.episode.recording.boxes[0, 0, 0]
        assert seen.forecasts.paths[:, 0, -1, 0] == pytest.approx(true_x + error, abs=0.2)
        assert drift(result) == pytest.approx(0.05)


def test_a_tracker_with_its_own_forecasts_still_forecasts_once_it_is_repaired():
    both = nodes("detections:forecasts")
    use = {"tracking": both, "prediction": both}
    for repairs in ((), ("tracking",)):
        assert drift(jaywalk.run(SHORT, stack=IDEAL_LIDAR, use=use, repairs=repairs)) == pytest.approx(0.05)


def test_an_agent_can_take_detections():
    assert not run(PARKED, agent=nodes("detections:control"), tracking=None, prediction=None).outcome.collided


def test_an_agent_on_sensors_gets_only_those_that_it_subscribes_to(monkeypatch):
    monkeypatch.setattr("jaywalk.core.records.Frame.image", lambda *_: pytest.fail("An image was rendered."))
    assert not run(PARKED, "sensors", nodes("lidar:control")).outcome.collided


@pytest.mark.parametrize("kind", ["--timer --stamp clock", "--timer", "--stamp clock", "--lossy"])
def test_each_step_gets_its_own_answer_from_any_kind_of_node(kind, monkeypatch):
    monkeypatch.setattr(slot, "_RESEND_SECONDS", 1.0)
    assert_own_answers(nodes(f"detections:tracks {kind}"))


@pytest.mark.parametrize("kind", ["--fault repeat", "--stamp clock"])
def test_the_last_answer_is_never_taken_for_the_next_if_the_trigger_is_given(kind):
    assert_own_answers(nodes(f"detections:tracks {kind}", trigger="input"))


def test_a_best_effort_node_that_pauses_gets_each_step_once():
    assert age(run(tracking=nodes("detections:tracks --best-effort --fault pause"))) == [1, 2, 3, 4, 5, 6]


def assert_own_answers(tracker):
    walker = {"kind": "adult", "at": {"s": 20}, "kph": 5, "heading_deg": 90}
    result = run(SHORT | {"actors": {"walker": walker}}, tracking=tracker)
    recording = result.episode.recording
    assert recording.perception.tracks.position[:, 1] == pytest.approx(recording.boxes[:, 0, 1])


def test_a_topic_can_be_renamed_and_a_wrong_name_is_pointed_out():
    with pytest.raises(StageError, match=r"set `topics: \{tracks: /mine\}`"):
        run(tracking=nodes("detections:tracks --topic /mine", timeout=5))
    assert age(run(tracking=nodes("detections:tracks --topic /mine", topics={"tracks": "mine"}))) == [1, 2, 3, 4, 5, 6]


def test_each_episode_gets_fresh_nodes_and_each_env_its_own():
    use = {"tracking": nodes("detections:tracks")}
    first, second = (DriveEnv(SHORT, stack=IDEAL_LIDAR, use=use) for _ in range(2))
    with closing(first), closing(second):
        before = first.reset(seed=0)[0]
        second.reset(seed=0)
        for env in (first, second, first):
            env.step(env.action_space.sample())
        assert np.array_equal(first.reset(seed=0)[0], before)
    assert len(started()) == 3 and len({domain for _, domain in started()}) == 2


def test_running_nodes_need_no_options_and_are_reset(by_hand):
    by_hand("detections:tracks --remember --reset")
    assert age(run(tracking="ros2")) == age(run(tracking="ros2")) == [11, 12, 13, 14, 15, 16]


def test_running_nodes_get_one_worker_however_many_are_asked_for(by_hand):
    by_hand("detections:tracks")
    study = jaywalk.study(SHORT, stack=IDEAL_LIDAR, use={"tracking": "ros2"}, seeds=3, workers=2, report=False)
    assert (study.finished, study.failed) == (3, 0)


def test_nodes_that_remember_the_last_episode_are_refused():
    use = {"tracking": nodes("detections:tracks --remember", restart=False)}
    with closing(DriveEnv(SHORT, stack=IDEAL_LIDAR, use=use)) as env:
        env.reset(seed=0)
        with pytest.raises(StageError, match="still report objects from the last episode"):
            env.reset(seed=0)


def test_running_nodes_serve_one_jaywalk_at_a_time():
    domain, lock = domains.reserve(None)
    with lock, pytest.raises(StageError, match="only one at a time"):
        run(tracking={"use": "ros2", "domain": domain})


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("stale", "a stale stamp, 0.1 s older than the step"),
        ("zero", "a zero stamp"),
        ("wall", "a wall-clock stamp"),
        ("future", "a stamp 1 s in the future"),
        ("frame", "the unknown frame 'odom'"),
        ("type", "the wrong type, nav_msgs/msg/Path"),
        ("nan", "NaN or infinity in a position"),
        ("rubbish", "bytes that are no autoware_perception_msgs/msg/TrackedObjects"),
        ("die", "exited with code 1.\nThe launch printed:\n  out of coffee"),
        ("hang", "failed at 0.2 s: the nodes for tracking gave no answer"),
    ],
)
def test_a_bad_node_ends_in_one_message(cli, monkeypatch, fault, message):
    if "stamp" in message:
        monkeypatch.setattr(slot, "_GRACE_SECONDS", -slot._PROBE_SECONDS)
    Path("node.yaml").write_text(
        repr(nodes(f"detections:tracks --fault {fault}", timeout=5 if fault == "hang" else 30))
    )
    code, _, err = cli("run", "ncap/ccrs", "--stack", "ideal", "--use", "tracking=node.yaml", "--no-report")
    assert code == 3 and message in err and "Traceback" not in err


@pytest.mark.parametrize(
    ("launch", "message"),
    [("sleep 100", "never appeared in DDS domain"), (["no-such-program"], "cannot start")],
)
def test_a_launch_without_nodes_is_named(launch, message):
    with pytest.raises(StageError, match=message):
        run(agent={"use": "ros2", "launch": launch, "timeout": 0.3})


@pytest.mark.parametrize("options", [{"topics": {"tracks": "my topic"}}, {"topics": {"tracks": "/a", "lidar": "a"}}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match="topic"):
        run(tracking={"use": "ros2", **options})


def test_a_launch_is_kept_on_loopback_whatever_the_environment_says(monkeypatch):
    monkeypatch.setenv("CYCLONEDDS_URI", "no-such-file.xml")
    monkeypatch.setenv("ROS_DOMAIN_ID", "101")
    assert age(run(tracking=nodes("detections:tracks"))) and started()[0][1] != os.environ["ROS_DOMAIN_ID"]


def test_explain_names_the_node_that_is_wrong():
    tracker = nodes("detections:tracks --offset 30 --reset", restart=False)
    assert jaywalk.explain(run(PARKED, agent="aeb", tracking=tracker)).cause == "tracking"
    assert len(started()) == 2


def test_each_worker_has_nodes_of_its_own():
    use = {"tracking": nodes("detections:tracks")}
    study = jaywalk.study(SHORT, stack=IDEAL_LIDAR, use=use, agent="cruise", seeds=4, workers=2, report=False)
    assert study.finished == len(started()) == 4 and len({domain for _, domain in started()}) == 2
    assert any(file["path"].endswith("ros_node.py") for file in study.as_json()["files"])


def test_a_launch_that_leaves_its_nodes_in_the_background_is_told_to_wait():
    with pytest.raises(StageError, match="end it with `wait`"):
        run(agent={"use": "ros2", "launch": "sleep 100 &"})


def test_a_study_resumes_only_if_the_nodes_have_a_version():
    def study(out, **options):
        use = {"tracking": nodes("detections:tracks", **options)}
        return jaywalk.study(SHORT, stack=IDEAL_LIDAR, use=use, seeds=1, workers=1, report=False, out=out)

    study("unknown")
    with pytest.raises(InputError, match="cannot tell whether the ROS 2 nodes have changed"):
        study("unknown")
    study("known", version="a1b2")
    assert study("known", version="a1b2").finished == 1 and len(started()) == 2
    with pytest.raises(InputError, match="other settings or code"):
        study("known", version="c3d4")


def test_a_launch_list_may_hold_numbers_and_the_home_folder(monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    assert RosSettings(launch=["~/node", "--rate", 10]).launch == ("/home/me/node", "--rate", "10")


def test_the_set_speed_of_a_recorded_drive_is_offered_at_every_step(monkeypatch, tmp_path):
    speeds, publish = [], Session.publish

    def watched(session, topic, build):
        if topic == "/jaywalk/set_speed" and not session.is_clearing:
            speeds.append(build().data)
        publish(session, topic, build)

    monkeypatch.setattr(Session, "publish", watched)
    run(scenario_of(tmp_path, ego([0, 1], [2, 1])), agent="log", tracking=nodes("detections:tracks"))
    assert speeds[-11:] == pytest.approx(np.linspace(2, 1, 11), abs=0.1)
