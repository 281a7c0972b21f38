"""A class file gives in another interpreter what it gives in this one."""

import ast
import json
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from drives.scripted_drives import ego, scenario_of

import jaywalk
from jaywalk.core.records import Context, Frame
from jaywalk.core.world.rig import Rig
from jaywalk.stack.adapters.interpreter.portable import portable_files
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.instances import Instances
from jaywalk.stack.validation import CheckedStage


@pytest.fixture(params=["bare_python", "old_python"])
def other(request):
    return request.getfixturevalue(request.param)


def test_every_portable_file_has_the_syntax_of_python_3_9_and_imports_only_numpy():
    for name, text in portable_files().items():
        for node in ast.walk(ast.parse(text, name, feature_version=(3, 9))):
            if isinstance(node, ast.Import | ast.ImportFrom) and name != "jaywalk/__init__.py":
                module = node.module if isinstance(node, ast.ImportFrom) else node.names[0].name
                assert module.partition(".")[0] in {*sys.stdlib_module_names, "numpy", "jaywalk"}, name


@pytest.mark.slow
def test_the_examples_drive_alike_in_all_five_roles(root, old_python):
    files = {
        "detection": "grid_detector",
        "localization": "centroid_locator",
        "tracking": "nearest_tracker",
        "prediction": "two_mode_predictor",
        "agent": "timid_agent",
    }

    def run(**python):
        use = {role: {"use": f"{root}/examples/{name}.py", **python} for role, name in files.items()}
        return jaywalk.run("ncap/cpna", stack="lidar", agent=use.pop("agent"), use=use).episode.recording

    here, there = run(), run(python=old_python)
    assert len(here.perception.tracks) > 20
    assert there.perception.tracks.id.tolist() == here.perception.tracks.id.tolist()
    np.testing.assert_allclose(there.perception.tracks.position, here.perception.tracks.position, atol=1e-4)
    np.testing.assert_allclose(there.ego, here.ego, atol=1e-4)


READS_EVERYTHING = """
    import copy, json, pickle
    import numpy as np
    from jaywalk import COASTING, FORECAST_TIMES, Category, Context, Setup, Tracks, point_sets, to_ego, to_world

    class Box:
        def reset(self, setup):
            self.setup = setup

        def perceive(self, context):
            setup, ego = context.setup, context.ego
            assert setup is self.setup and isinstance(setup, Setup) and isinstance(context, Context)
            line, camera, lane = setup.route.line, setup.rig.cameras[0], setup.road.lanes[0]
            image, points = context.frame.image(0), pickle.loads(pickle.dumps(context)).frame.points
            image[0, 0], points[0, 3] = 0, 0
            numbers = [
                camera.projection, camera.focal, camera.turned_round().axes, setup.rig.lidar.position, setup.dt,
                setup.vehicle.in_gear(True).rear_axle, copy.deepcopy(setup).route.goal, setup.seed, COASTING,
                line.project(ego.x + 3, ego.y + 1), line.poses([1, 5], 2), line.offset(1).between(2, 9).length,
                line.nearest(3, 4), lane.centre.reversed().points, lane.width, FORECAST_TIMES, Category.HEAVY,
                [signal.light(17.0) for signal in setup.road.signals], len(point_sets([np.arange(2)] * 3)),
                to_ego(to_world(np.ones((2, 2)), ego) + 1, ego), image.sum(), image.shape, points[::500],
            ]
            words = [lane.kind, camera.name, str(image.dtype), str(points.dtype), setup.rig.describe()]
            with open("seen.json", "w") as file:
                json.dump([np.concatenate([np.ravel(each) for each in numbers]).tolist(), words], file)
            return Tracks([4], [Category.CAR], [[1, 2]], np.zeros((1, 2), "f4"), [(4, 2, 1)], np.ones(4)[::4])
"""


def test_the_setup_the_context_and_the_helpers_are_all_there(other, write, start, context_of):
    context = context_of(*start(road={"kind": "junction", "signals": True}))
    seen = []
    for python in ({}, {"python": other}):
        with Instances():
            box = CheckedStage(ComponentSpec.choose("perception", {"use": write("box.py", READS_EVERYTHING), **python}))
            box.reset(context.setup)
            tracks = box.perceive(context)
        assert (tracks.id, tracks.category, tracks.position.tolist()) == (4, jaywalk.Category.CAR, [[1, 2]])
        seen.append(json.loads(Path("seen.json").read_text()))
    np.testing.assert_allclose(seen[1][0], seen[0][0], atol=1e-9)
    assert seen[1][1] == seen[0][1]


def test_an_image_tracker_needs_no_numba_there(other, write, start, context_of):
    text = """
        import numpy as np
        import jaywalk

        class InOrder(jaywalk.ImageTracker):
            def follow(self, boxes, detections, context):
                return jaywalk.Followed(np.arange(len(boxes)), np.arange(len(boxes)), boxes)
    """
    context, velocities = context_of(*start()), []
    found = jaywalk.Detections(np.zeros(1, int), np.ones(1), np.array([[0, 0, 9, 20.0]]), key=np.arange(1))
    found = found.replace(heading=np.zeros(1), covariance=0.01 * np.eye(2)[None])
    for python in ({}, {"python": other}):
        with Instances():
            tracker = CheckedStage(ComponentSpec.choose("tracking", {"use": write("order.py", text), **python}))
            tracker.reset(context.setup)
            tracks = [tracker.track(found.replace(position=np.array([[0.1 * x, 0]])), context) for x in range(20)]
        velocities.append(tracks[-1].velocity)
    np.testing.assert_allclose(*velocities, atol=1e-9)
    np.testing.assert_allclose(velocities[1], [[1, 0]], atol=0.1)


def test_only_the_sensors_that_are_read_are_rendered_and_an_old_frame_can_still_be_read(agent, start, context_of):
    first, rendered = context_of(*start()), []

    def context(time):
        def read(sensor):
            rendered.append((sensor, time))
            return np.full((3, 4), time, np.float32)

        return Context(time, first.ego, Frame(read, lambda: read("lidar")), first.setup)

    keep = "self.old = getattr(self, 'old', context)"
    mapping = agent(f"{keep}; return Control(context.time > 2 and self.old.frame.points[0, 0])")
    with Instances():
        driver = CheckedStage(ComponentSpec.choose("agent", mapping))
        driver.reset(first.setup)
        commands = [driver.act(jaywalk.Tracks.empty(), jaywalk.Tracks.empty(), context(t)).accel for t in (1, 2, 3, 4)]
    assert commands == [0, 0, 1, 1] and rendered == [("lidar", 1)]


def test_a_view_of_an_old_sweep_keeps_its_values(other, agent, start, context_of):
    first, nothing = context_of(*start()), jaywalk.Tracks.empty()
    keep = "self.kept = [*getattr(self, 'kept', []), context.frame.points[-3:].T]"
    mapping = agent(f"{keep}; return Control(sum(each[0, 0] for each in self.kept))") | {"python": other}
    with Instances():
        driver = CheckedStage(ComponentSpec.choose("agent", mapping))
        driver.reset(first.setup)
        for value in (1, 10, 100, 1000):
            frame = Frame(None, partial(np.full, (60_000, 4), value, np.float32))
            total = driver.act(nothing, nothing, first._replace(time=1.0, frame=frame)).accel
    assert total == 1111


def test_a_calibration_that_changes_in_an_episode_reaches_it(agent, start, context_of):
    usual, nothing = context_of(*start())._replace(time=1.0), jaywalk.Tracks.empty()
    turned = usual._replace(setup=replace(usual.setup, rig=Rig.of(cameras=[{"yaw_deg": 2}])))
    with Instances():
        driver = CheckedStage(
            ComponentSpec.choose("agent", agent("return Control(context.setup.rig.cameras[0].yaw_deg)"))
        )
        driver.reset(usual.setup)
        assert [driver.act(nothing, nothing, each).accel for each in (usual, turned, usual)] == [0, 2, 0]


def test_results_of_classes_that_only_the_other_side_has_arrive_as_numbers(agent, drive):
    tensor = "type('Tensor', (), {'__array__': lambda *_, **__: __import__('numpy').array(-2.5)})()"
    run = drive(agent(f"return type('Command', (Control,), {{}})({tensor})"))
    assert run.digest == drive({"use": agent("return Control(-2.5)")["use"]}).digest


def test_its_prints_stay_out_of_the_results_and_it_is_closed_once(agent, write, cli):
    inline = json.dumps(agent("print('hello'); os.write(1, b'native')"))
    scenario = write("short.yaml", "duration: 0.5")
    code, result, err = cli("run", scenario, "--stack", "ideal", "--agent", inline, "--json", "--no-report")
    assert code == 0 and [file["path"] for file in result["files"]] == ["mine.py"]
    assert "hello\nnative" in err and Path("closed.txt").read_text() == "closed\n"


def test_what_it_declares_passes_through(agent, drive):
    mapping = agent("self.step_latency = 0.25", "steers, repeats, provenance = False, False, {'weights_sha256': 'ab'}")
    capabilities = ComponentSpec.choose("agent", mapping).capabilities
    assert (capabilities.steers, capabilities.repeats, capabilities.trusted) == (False, False, False)
    there, here = drive(mapping).episode, drive({"use": mapping["use"]}).episode
    assert there.provenance == here.provenance and max(there.recording.latencies) == 0.25
    tracker = Path("mine.py").read_text().replace("def act", "stateless = True\n    def detect")
    Path("mine.py").write_text(tracker)
    spec = ComponentSpec.choose("detection", mapping)
    with Instances():
        assert spec.capabilities.stateless and CheckedStage(spec).provenance == {"weights_sha256": "ab"}


FOLLOWS_SET_SPEED = """
from jaywalk import Control

class Agent:
    def reset(self, setup):
        pass

    def act(self, tracks, forecasts, context):
        return Control(3 * (context.set_speed - context.ego.speed))
"""


@pytest.mark.slow
def test_an_agent_there_gets_the_set_speed_of_a_recorded_drive(other, tmp_path):
    (file := tmp_path / "follower.py").write_text(FOLLOWS_SET_SPEED)
    scenario = scenario_of(tmp_path, ego([0, 3, 5], [5, 0, 0]))
    recording = jaywalk.run(scenario, stack="ideal", agent={"use": str(file), "python": other}).episode.recording
    assert recording.ego[-1, [0, 3]] == pytest.approx((7.5, 0), abs=0.6)
