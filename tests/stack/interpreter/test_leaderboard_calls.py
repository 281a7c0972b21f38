"""How a Leaderboard agent is loaded and called, what it is refused, and how it may fail."""

import re
from pathlib import Path

import pytest
import yaml
from leaderboard_agents import (
    CAMERA,
    IMU,
    LIDAR,
    OPEN,
    SPEED,
    in_bare_python,  # noqa: F401
    notes,
    write_agent,
)

import jaywalk
from jaywalk.core.errors import InputError, StageError
from jaywalk.stack.adapters.leaderboard.agent import LeaderboardAgent

CALLS = """
def setup(self, config):
    note("setup", config, self._global_plan is not None)
def set_global_plan(self, gps, world):
    note("plan")
    super().set_global_plan(gps, world)
def destroy(self):
    note("destroy", len(self._global_plan))
"""
FIRST = "def __init__(self, path_to_conf_file, route_index=None):\n    super().__init__(path_to_conf_file)\n"
SECOND = "def __init__(self, carla_host, carla_port, debug=False):\n    super().__init__(carla_host, carla_port)\n"
REAL_BASE = """
    import carla
    from agents.navigation.local_planner import RoadOption
    from srunner.scenariomanager.carla_data_provider import CarlaDataProvider

    Track = None

    class AutonomousAgent:
        def __init__(self, carla_host, carla_port, debug=False):
            self.get_hero()
        def get_hero(self):
            CarlaDataProvider.get_world()
        def set_global_plan(self, gps, world):
            self.first = gps[0][1]
        def setup(self, config):
            assert self.first is RoadOption.LANEFOLLOW
        def __call__(self):
            raise AssertionError("this would wait for a server")
"""


def run_command(cli, agent):
    Path("agent.yaml").write_text(yaml.safe_dump(agent))
    Path("open.yaml").write_text(yaml.safe_dump(OPEN))
    return cli("run", "open.yaml", "--agent", "agent.yaml", "--out", "out", "--no-report")


@pytest.mark.parametrize(
    ("constructor", "options", "calls", "waypoints"),
    [
        (FIRST, {}, [["setup", "a+b", False], ["plan"]], 3),
        (SECOND, {}, [["plan"], ["setup", "a+b", True]], 2),
        ("", {}, [["setup", "a+b", True], ["plan"]], 3),
        ("", {"version": 2}, [["plan"], ["setup", "a+b", True]], 2),
    ],
    ids=["1.0", "2.x", "either", "told"],
)
def test_the_order_of_calls(constructor, options, calls, waypoints):
    jaywalk.run(OPEN, agent=write_agent(step="note(timestamp)", rest=CALLS + constructor, config="a+b", **options))
    assert notes()[:2] == calls and notes()[2][0] == "destroy"
    assert notes()[3:] == [*calls, [0.05], [0.1], ["destroy", waypoints]]


def test_an_agent_needs_no_base_class_and_no_carla(write):
    text = """
        from types import SimpleNamespace

        def get_entry_point():
            return "Bare"

        class Bare:
            def setup(self, config):
                self.plan = None
            def sensors(self):
                return []
            def set_global_plan(self, gps, world):
                self.plan = world
            def run_step(self, data, timestamp):
                return SimpleNamespace(throttle=0, steer=0, brake=len(self.plan) / 180)
    """
    run = jaywalk.run(OPEN, agent={"use": "leaderboard", "agent": write("leaderboard.py", text)})
    assert run.episode.recording.controls[0, 0] == pytest.approx(-4.25)


def test_an_agent_may_replace_the_call():
    rest = "def __call__(self):\n    note(sorted(self.sensor_interface.get_data(1)))\n    return super().__call__()"
    jaywalk.run(OPEN, agent=write_agent(step="note(timestamp)", rest=rest))
    assert notes() == [[["speed"]], [0.05], [["speed"]], [0.1]]


@pytest.mark.parametrize("by", ["option", "variable"])
def test_a_real_package_is_used_and_listed(write, monkeypatch, by):
    write("kit/leaderboard/autoagents/autonomous_agent.py", REAL_BASE)
    if by == "variable":
        monkeypatch.setenv("PYTHONPATH", "kit")
    options = {"python_path": ["kit"]} if by == "option" else {}
    agent = write_agent(step="note(self.first.name, self.get_metric_info()['right_vector'])", **options)
    files = jaywalk.run(OPEN, agent=agent).as_json()["files"]
    assert notes()[0] == ["LANEFOLLOW", [0, 1, 0]]
    assert {Path(file["path"]).name for file in files} == {"mine.py", "autonomous_agent.py"}


def test_folders_that_only_have_the_packages_names_do_no_harm(write):
    for name in ("carla/CarlaUE4.sh", "leaderboard/leaderboard/__init__.py", "agents/__init__.py"):
        write(name, "")
    write("agents/gains.py", "BRAKE = 0.5")
    step = """
        from agents.gains import BRAKE
        from agents.navigation.basic_agent import BasicAgent
        from agents.navigation.local_planner import RoadOption
        note(BRAKE, RoadOption.LEFT.value)
    """
    jaywalk.run(OPEN, agent=write_agent(step=step))
    assert notes()[0] == [0.5, 1]


def test_paths_start_at_the_yaml_file_and_weights_are_listed(write):
    write_agent(rest="def setup(self, config):\n    note(open(os.path.join(config, 'net.pth')).read())")
    write("team/checkpoint/net.pth", "weights")
    Path("mine.py").rename("team/mine.py")
    agent = write("team/agent.yaml", "{use: leaderboard, agent: mine.py, config: ./checkpoint}")
    files = jaywalk.run(OPEN, agent=agent).as_json()["files"]
    assert notes()[0] == ["weights"] and {Path(file["path"]).name for file in files} == {"mine.py", "net.pth"}


@pytest.mark.parametrize("options", ["", "python_path: [..]", "python_path: lib"])
def test_an_agent_finds_its_repository_from_any_working_folder(write, options):
    module = {"": "team_code.gains", "python_path: [..]": "repo.team_code.gains"}.get(options, "lib_gains")
    write_agent(step=f"from {module} import BRAKE; note(BRAKE)")
    for name in ("team_code/gains.py", "lib/lib_gains.py"):
        write(f"code/repo/{name}", "BRAKE = 0.5")
    Path("code/repo/.git").mkdir()
    Path("mine.py").rename("code/repo/team_code/mine.py")
    jaywalk.run(OPEN, agent=write("code/repo/agent.yaml", f"use: leaderboard\nagent: team_code/mine.py\n{options}"))
    assert notes()[0] == [0.5]


def test_a_config_may_lie_in_the_home_folder(monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    assert LeaderboardAgent.Settings(agent=__file__, config="~/weights").config == "/home/me/weights"


def test_python_39_with_numpy_1_drives_alike(old_python):
    step = """
        points, pose = data["lidar"][1], self._global_plan_world_coord[-1][0]
        points[:, 1] *= -1
        control.steer = float(np.random.rand() + data["imu"][1][0]) + pose.get_matrix()[0][1]
        control.brake = len(points) / 1e5 + int(data["camera"][1].sum()) / 1e8
    """
    here, there = (write_agent([CAMERA, LIDAR, IMU], step, **options) for options in ({}, {"python": old_python}))
    assert jaywalk.run(OPEN, agent=here).digest == jaywalk.run(OPEN, agent=there).digest


def test_all_that_cannot_be_given_is_named_at_once(cli):
    sensors = [
        CAMERA | {"id": "rolled", "roll": 10, "fov": 170},
        CAMERA | {"id": "far", "y": 30},
        {"type": "sensor.camera.rgb", "id": "vague", "z": 1},
        LIDAR | {"pitch": -5},
        LIDAR | {"id": "rear"},
        {"type": "sensor.other.radar", "id": "radar"},
        {"type": "sensor.opendrive_map", "id": "map"},
        SPEED,
        SPEED,
        "gps",
    ]
    agent = write_agent(sensors, rest="def setup(self, config):\n    CarlaDataProvider.get_map()")
    code, _, error = run_command(cli, agent)
    assert code == 2 and error.count("cannot be given") == 1
    for phrase in (
        "CarlaDataProvider.get_map: part of CARLA's live world",
        "'rolled': a roll of 10°",
        "'rolled': fov = 170.0 (should be less than or equal to 140)",
        "'far': a y of 30, beyond ±20",
        "'vague': a camera without 'width'",
        "'lidar': a pitch of -5°",
        "'rear': a second LiDAR",
        "'radar': a sensor of the type sensor.other.radar",
        "'map': a sensor of the type sensor.opendrive_map",
        "'speed': several sensors",
        "'gps': a sensor needs a 'type' and an 'id'",
    ):
        assert phrase in " ".join(error.split())


def test_keys_without_an_effect_are_named(caplog):
    jaywalk.run(OPEN, agent=write_agent([LIDAR | {"range": 200}, IMU | {"sensor_tick": 0.05}, SPEED]))
    assert caplog.messages == [
        "In the sensors of mine.py, these have no effect, as on the Leaderboard: range of 'lidar'."
    ]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("CarlaDataProvider.get_world().get_actors()", "CarlaDataProvider.get_world: part of CARLA's live world"),
        ("carla.Client('', 0)", "carla.Client: part of CARLA's live world"),
        ("import srunner.tools.helper; srunner.tools.helper.gap()", "srunner.tools.helper.gap: its environment lacks"),
        ("control = carla.VehicleControl(throttle=1, reverse=True)", "reverse gear"),
        ("control = (1, 0, 0)", "returned tuple instead of a carla.VehicleControl"),
        ("control.steer = float('nan')", "a steer of nan"),
        ("control.steer = 'left'", "a steer of 'left'"),
        ("1 / 0", r"ZeroDivisionError: division by zero \(.*mine.py, line 21\)"),
        ("subprocess.Popen(['sleep', '60']); os._exit(7)", "code 7"),
        ("ctypes.string_at(0)", r"Segmentation fault.*mine.py, line 21"),
        pytest.param("time.sleep(60)", r"no answer for 3 s \(.*mine.py, line 21\)", marks=pytest.mark.slow),
    ],
)
def test_a_failure_is_one_message_and_exit_code_3(cli, monkeypatch, step, message):
    if "sleep(60)" in step:
        monkeypatch.setenv("JAYWALK_STAGE_SECONDS", "3")
    code, _, error = run_command(cli, write_agent(step=step))
    assert code == 3 and re.search(message, error) and len(error.splitlines()) == 1 and "at 0.0 s" in error


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "has no get_entry_point"),
        ("def get_entry_point(): return 'Gone'", {}, "returns 'Gone', which is no class"),
        ("class Idle: pass\ndef get_entry_point(): return 'Idle'", {}, "lacks setup, sensors"),
        ("", {"agent": "gone.py"}, "no Python file gone.py"),
        ("", {"python_path": ["gone"]}, "no folder .*gone"),
        ("import no_such_library", {}, "No module named 'no_such_library'.*`python_path`"),
    ],
)
def test_bad_input(write, bare_python, text, options, message):
    with pytest.raises(InputError, match=message):
        jaywalk.run(
            OPEN, agent={"use": "leaderboard", "agent": write("mine.py", text), "python": bare_python} | options
        )


def test_sensors_may_not_change_between_routes():
    rest = f"def sensors(self):\n    note()\n    return [{LIDAR} | dict(x=os.path.getsize('notes.txt'))]"
    with pytest.raises(StageError, match=r"not what mine\.py now asks for"):
        jaywalk.run(OPEN, agent=write_agent(rest=rest))
