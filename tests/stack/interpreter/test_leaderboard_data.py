"""What a Leaderboard agent gets, and what its controls do, against CARLA's conventions."""

import math

import numpy as np
import pytest
from leaderboard_agents import (
    CAMERA,
    EXAMPLE,
    GNSS,
    IMU,
    KEEP,
    LIDAR,
    OPEN,
    SPEED,
    in_bare_python,  # noqa: F401
    kept,
    notes,
    write_agent,
)

import jaywalk
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.records import Context, Ego
from jaywalk.core.world.road import Route
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.stack.adapters.leaderboard.plan import global_plan
from jaywalk.stack.adapters.leaderboard.readings import Readings, bgra, half_sweep, latitude_longitude
from jaywalk.stack.adapters.leaderboard.sensors import Mount, SensorSuite

CAR_ON_THE_LEFT = OPEN | {"actors": {"car": {"kind": "car", "at": {"s": 10, "d": 6}}}}


def read(sensors, egos, seed=None):
    readings = Readings(SensorSuite.read(sensors), seed)
    return [readings.read(Context(0.05 * step, ego, None, None)) for step, ego in enumerate(egos)]


def manoeuvres(plan):
    options = [point["option"] for point in plan]
    return [option for before, option in zip([None, *options], options, strict=False) if option != before]


def test_a_pose_is_mirrored_into_the_rig():
    right = CAMERA | {"x": 1.3, "y": 0.4, "z": 2.3, "yaw": 60, "pitch": -15}
    rig = SensorSuite.read([right, LIDAR | {"y": -0.5}]).rig()
    forward = rig.cameras[0].axes[2]
    assert rig.cameras[0].position == pytest.approx([1.3, -0.4, 2.3])
    assert forward == pytest.approx([0.5 * 0.9659, -0.866 * 0.9659, -0.2588], abs=1e-3)
    assert rig.lidar.position == pytest.approx([0, 0.5, 2])
    assert rig.lidar.beams * rig.lidar.columns * 10 == pytest.approx(600_000, rel=1e-3)


def test_images_are_bgra():
    assert bgra(np.full((2, 3, 3), (10, 20, 30), np.uint8)).tolist() == [[[30, 20, 10, 255]] * 3] * 2


@pytest.mark.parametrize(
    ("mount", "step", "wanted"),
    [
        ({"z": 2}, 1, [10, -3, -1]),
        ({"x": 1, "y": -4, "z": 2}, 0, [9, 1, -1]),
        # TransFuser mounts it so, and finds the way ahead at positive y, in even steps.
        ({"x": 1.3, "z": 2.5, "yaw": -90}, 0, [3, 8.7, -1.5]),
    ],
)
def test_a_point_ahead_and_to_the_left_arrives_in_every_other_step(mount, step, wanted):
    point = np.array([[10, 3, 1, 0.1]], np.float32)
    seen, unseen = (half_sweep(point, Mount(**mount), each) for each in (step, step + 1))
    assert seen.dtype == np.float32 and unseen.shape == (0, 4)
    assert seen[0] == pytest.approx([*wanted, math.exp(-0.004 * math.hypot(*wanted))], abs=1e-5)


def test_a_degree_is_111_km_and_north_is_y():
    degrees = latitude_longitude(np.array([[1113.1949, 0], [0, -1113.1949]]))
    assert degrees == pytest.approx(np.array([[0, 0.01], [-0.01, 0]]), abs=1e-9)
    # This is what the client of CARLA 0.9.15 gives for its x = 300 and y = -2000.
    assert latitude_longitude(np.array([300.0, 2000.0])) == pytest.approx([0.017966305388, 0.002694945852], abs=1e-11)


@pytest.mark.parametrize(
    ("heading", "yaw", "compass"), [(90, 0, 0), (0, 0, 90), (-90, 0, 180), (180, 0, 270), (0, 45, 135)]
)
def test_the_compass_runs_clockwise_from_north(heading, yaw, compass):
    (data,) = read([IMU | {"yaw": yaw}], [Ego(3, 4, math.radians(heading), 10)])
    assert data["imu"] == pytest.approx([0, 0, 9.81, 0, 0, 0, math.radians(compass)], abs=1e-9)


def test_the_imu_in_a_left_turn_and_under_braking():
    angles = 2 + 0.05 * 0.5 * np.arange(4)
    turning = read([IMU], [Ego(20 * math.sin(a), -20 * math.cos(a), a, 10) for a in angles])[-1]["imu"]
    assert turning[[1, 5]] == pytest.approx([-(10**2) / 20, -0.5], abs=0.01)
    braking = read([IMU], [Ego(0, 10 * t - 2 * t**2, math.pi / 2, 10 - 4 * t) for t in 0.05 * np.arange(4)])
    assert braking[-1]["imu"][:3] == pytest.approx([-4, 0, 9.81])


def test_gnss_has_the_leaderboards_noise_round_its_mount():
    fixes = [data["gnss"] for data in read([GNSS | {"x": -1.4, "y": 1}], [Ego(0, 0, math.pi / 2, 0)] * 2000, seed=1)]
    assert 111_319.5 * np.mean(fixes, axis=0)[:2] == pytest.approx([-1.4, 1], abs=0.05)
    assert np.std(fixes, axis=0) == pytest.approx(5e-6, rel=0.06)


@pytest.mark.parametrize("turn", ["left", "right", "straight"])
def test_the_plan_names_the_way_through_a_junction(turn):
    scenario = {"road": {"kind": "junction", "length": 160}, "ego": {"start": 30, "distance": 90, "turn": turn}}
    instance = LogicalScenario.load(scenario).case(0).instance
    plan = global_plan(instance.road, instance.route)
    assert manoeuvres(plan) == ["LANEFOLLOW", turn.upper(), "LANEFOLLOW"]
    assert plan[-1]["yaw"] - plan[0]["yaw"] == pytest.approx({"left": -90, "right": 90, "straight": 0}[turn], abs=1)
    assert len(plan) == 100


@pytest.mark.parametrize(("lane", "side", "option"), [(0, 1, "CHANGELANELEFT"), (1, -1, "CHANGELANERIGHT")])
def test_the_plan_names_a_lane_change_and_no_swerve(lane, side, option):
    instance = LogicalScenario.load({"road": {"lanes": 2}, "ego": {"lane": lane}}).case(0).instance
    offsets = side * np.array([0, 1, 0, 0, 3.5, 3.5])
    line = Polyline.through(instance.route.line.poses([20, 35, 50, 60, 90, 130], offsets)[:, :2])
    assert manoeuvres(global_plan(instance.road, Route(line, 0, 90, 10))) == ["LANEFOLLOW", option, "LANEFOLLOW"]


def test_a_car_on_the_left_arrives_as_carla_would_give_it():
    cameras = [CAMERA | {"id": name, "yaw": yaw} for name, yaw in (("left", -45), ("right", 45))]
    cameras.append(CAMERA | {"id": "above", "z": 20, "pitch": -90, "height": 96})
    agent = write_agent([*cameras, LIDAR], KEEP)
    jaywalk.run(OPEN | {"actors": {"car": {"kind": "car", "at": {"s": -30, "d": 6}}}}, agent=agent)
    without = kept(1)
    run = jaywalk.run(CAR_ON_THE_LEFT, agent=agent)
    ahead, left = jaywalk.to_ego(run.episode.recording.boxes[0, 0, :2], Ego(*run.episode.recording.ego[0]))
    raised = [
        points[(points[:, 2] > -1.5) & (np.abs(points[:, :2] - (12, 0)) < (5, 8)).all(axis=1) & (abs(points[:, 1]) > 4)]
        for points in (kept(0)["lidar"], kept(1)["lidar"])
    ]
    assert left == pytest.approx(6) and len(raised[0]) == 0 and len(raised[1]) > 100
    assert np.all(np.abs(raised[1][:, :2] - (ahead, -left)) < (2.6, 1.2))

    changed = {
        name: np.abs(kept(1)[name] - without[name].astype(int)).max(axis=2) > 25 for name in ("left", "right", "above")
    }
    assert kept(1)["left"].shape == (64, 96, 4) and changed["left"].sum() > 30 > 10 * changed["right"].sum()
    # From 20 m above, the way ahead is up, and a metre is 2.4 pixels.
    assert np.argwhere(changed["above"]).mean(axis=0) == pytest.approx([48 - 2.5 * ahead, 48 - 2.5 * left], abs=3)
    blue, _, red, alpha = kept(1)["right"][0, 48]
    assert blue > red and alpha == 255


def test_gnss_and_both_plans_agree_with_the_world():
    step = """
        pose = self._global_plan_world_coord[0][0]
        note(data["gnss"][1], data["imu"][1][-1], data["speed"], timestamp, pose.rotation.yaw)
        for (gps, option), (pose, same) in zip(self._global_plan, self._global_plan_world_coord):
            note(gps["lat"], gps["lon"], pose.location.x, pose.location.y, option.value, same.name)
    """
    scenario = {"road": {"kind": "curve", "radius": 60}, "ego": {"kph": 36, "start": 100}, "duration": 0.1}
    x, y, heading = jaywalk.run(
        scenario, agent=write_agent([GNSS, IMU, SPEED], step, noise=False)
    ).episode.recording.ego[0, :3]
    (gnss, compass, speed, timestamp, yaw), *plan = notes()[:4]
    assert 111_319.49 * np.array(gnss[:2]) == pytest.approx([y, x], abs=1e-3)
    assert yaw == pytest.approx(-math.degrees(heading)) and math.degrees(compass) == pytest.approx(yaw + 90)
    assert (speed, timestamp) == ([1, {"speed": 10.0}], 0.05)
    assert plan[0][2:] == [pytest.approx(x), pytest.approx(-y), 4, "LANEFOLLOW"]
    for latitude, longitude, east, south, *_ in plan:
        assert [111_319.49 * longitude, -111_319.49 * latitude] == pytest.approx([east, south], abs=1e-3)
    assert 48 < math.dist(plan[0][2:4], plan[1][2:4]) < 53


@pytest.mark.parametrize(
    ("control", "accel", "degrees"),
    [
        ("throttle=0.5, steer=0.1", 1.55, -7),
        ("throttle=7, steer=-3", 3.55, 70),
        ("brake=np.float32(0.5).item()", -4.45, 0),
        ("hand_brake=True", -8.45, 0),
    ],
)
def test_pedals_and_wheel(control, accel, degrees):
    run = jaywalk.run(OPEN | {"ego": {"kph": 36}}, agent=write_agent(step=f"control = carla.VehicleControl({control})"))
    assert run.episode.recording.controls[0] == pytest.approx([accel, accel, math.radians(degrees)])


@pytest.mark.slow
@pytest.mark.parametrize(
    "scenario",
    [
        {"road": {"kind": "curve", "radius": -40}, "ego": {"kph": 30, "start": 85, "distance": 50}},
        {
            "road": {"kind": "junction", "signals": False, "length": 160},
            "ego": {"kph": 18, "start": 60, "distance": 40, "turn": "left"},
        },
    ],
    ids=["bend", "junction"],
)
def test_the_example_steers_by_gnss_compass_and_plan(scenario):
    run = jaywalk.run(scenario, agent=EXAMPLE)
    assert (run.outcome.ending, run.outcome.lane_departure) == ("goal", 0)
    assert abs(np.ptp(run.episode.recording.ego[:, 2])) > 1


@pytest.mark.slow
def test_the_example_stops_for_what_its_lidar_sees():
    scenario = {"road": {"scenery": "open"}, "duration": 4, "actors": {"walker": {"kind": "adult", "at": {"s": 20}}}}
    run = jaywalk.run(scenario, agent=EXAMPLE)
    assert not run.outcome.collided and run.episode.recording.ego[:, 3].min() == 0 and run.outcome.min_gap < 5
    assert jaywalk.run(scenario, agent=EXAMPLE, faults={"detection.lidar_dropout": 1}).outcome.collided
