"""jaywalk's ROS messages have Autoware's layout and follow its conventions."""

import math

import numpy as np
import pytest
from rosbags.typesys import get_types_from_msg
from scipy.spatial.transform import Rotation

from jaywalk import FORECAST_TIMES, Forecasts, Tracks
from jaywalk.core.records import Context, Ego, Frame, Setup
from jaywalk.core.world.kinds import Category
from jaywalk.core.world.rig import Camera, Rig, Vehicle
from jaywalk.stack.adapters.ros2 import frames, objects, sensors
from jaywalk.stack.adapters.ros2.launch import launched_files
from jaywalk.stack.adapters.ros2.messages import STORE, as_time, decode, encode, header, new
from jaywalk.stack.adapters.ros2.settings import RosSettings

POINTS = np.array([[10.0, 2.0, 1.9, 0.5], [5.0, 0.0, 1.9 - 5 * math.tan(math.radians(24)), 1.0]], np.float32)


def context(reverse=False):
    """The middle of the ego is at (100, 50), and it travels north. Its rear axle is 1.5 m from the middle."""
    rig, vehicle = Rig.of(cameras=[Camera(x=0.5, z=1.5)]), Vehicle(rear_axle=1.5, wheelbase=2.5)
    setup = Setup(rig.in_gear(reverse), vehicle.in_gear(reverse), None, None, reverse=reverse)
    frame = Frame(lambda _: np.zeros((320, 640, 3), np.uint8), POINTS.copy)
    return Context(0.0, Ego(100.0, 50.0, math.pi / 2, 5.0, steer=math.atan(0.1)), frame, setup)


def sent(topic, at, **options):
    settings = RosSettings(**options)
    source = (sensors.state_sources(settings) | sensors.sensor_sources(settings, at.setup))[topic]
    return decode(encode(source.build(at, 0)), source.kind)


def xyz(vector):
    return vector.x, vector.y, vector.z


def item(kind, position=(0, 0, 0), yaw=0.0, speed=(0, 0), label=1, shape=None, paths=(), number=0):
    orientation = new("Quaternion", *Rotation.from_euler("z", yaw).as_quat())
    state = [new("PoseWithCovariance", new("Pose", new("Point", *position), orientation))]
    fields = {
        "classification": [new("ObjectClassification", 0, 0.1), new("ObjectClassification", label, 0.9)],
        "shape": shape or new("Shape", dimensions=new("Vector3", 4.0, 2.0, 1.5)),
    }
    if kind != "Detected":
        state.append(new("TwistWithCovariance", new("Twist", new("Vector3", *speed))))
        fields["object_id"] = new("UUID", np.full(16, number, np.uint8))
    more = {"predicted_paths": list(paths)} if kind == "Predicted" else {}
    return new(f"{kind}Object", kinematics=new(f"{kind}ObjectKinematics", *state, **more), **fields)


def listed(kind, frame, *items):
    return decode(encode(new(f"{kind}Objects", header(0, frame), list(items))), f"{kind}Objects")


def path(places, step, confidence):
    poses = [new("Pose", new("Point", x, y, 0.0)) for x, y in places]
    return new("PredictedPath", poses, as_time(round(step * 1e9), "Duration"), confidence)


def test_the_types_are_those_of_autoware(root):
    files = sorted((root.parent / "shared/ros").glob("*/msg/*.msg"))
    if not files:
        pytest.skip("Autoware's message files are not in ../shared/ros.")
    theirs = {}
    for file in files:
        theirs |= get_types_from_msg(file.read_text(), f"{file.parents[1].name}/msg/{file.stem}")
    ours = {name: fields for name, (_, fields) in STORE.fielddefs.items() if name.startswith("autoware")}
    assert ours == {name: fields for name, (_, fields) in theirs.items()}

    labels = {name: value for name, _, value in theirs["autoware_perception_msgs/msg/ObjectClassification"][0]}
    found = objects.read_detections(
        listed("Detected", "map", *(item("Detected", label=n) for n in labels.values())), context()
    )
    assert dict(zip(labels, (Category(each).name for each in found.category), strict=False)) == {
        **dict.fromkeys(("UNKNOWN", "ANIMAL", "HAZARD"), "UNKNOWN"),
        **dict.fromkeys(("TRUCK", "BUS", "TRAILER"), "HEAVY"),
        "CAR": "CAR",
        "MOTORCYCLE": "MOTORCYCLIST",
        "BICYCLE": "CYCLIST",
        "PEDESTRIAN": "PEDESTRIAN",
    }


@pytest.mark.parametrize(("reverse", "y", "yaw", "speed"), [(False, 48.5, 90, 5.0), (True, 51.5, -90, -5.0)])
def test_base_link_is_the_rear_axle(reverse, y, yaw, speed):
    odometry = sent("/localization/kinematic_state", context(reverse))
    (moving,) = sent("/tf", context(reverse)).transforms
    assert xyz(odometry.pose.pose.position) == xyz(moving.transform.translation) == pytest.approx((100, y, 0))
    turn = moving.transform.rotation
    assert Rotation.from_quat((*xyz(turn), turn.w)).as_euler("xyz", degrees=True) == pytest.approx((0, 0, yaw))
    assert (odometry.twist.twist.linear.x, odometry.twist.twist.angular.z) == pytest.approx((speed, 0.2))
    assert (moving.header.frame_id, moving.child_frame_id) == (odometry.header.frame_id, "base_link")


@pytest.mark.parametrize(("reverse", "first"), [(False, (11.5, 2.0)), (True, (-8.5, -2.0))])
def test_the_cloud_is_in_base_link(reverse, first):
    cloud = sent("/sensing/lidar/concatenated/pointcloud", context(reverse))
    formats = {2: "u1", 4: "<u2", 7: "<f4"}
    fields = {field.name: (formats[field.datatype], field.offset) for field in cloud.fields}
    points = np.frombuffer(cloud.data, np.dtype(fields))
    assert (cloud.header.frame_id, cloud.width, cloud.point_step) == ("base_link", 2, 16)
    assert points[0].item() == pytest.approx((*first, 1.9, 128, 1, 54))
    assert points[1].item()[3:] == (255, 1, 0)


def test_the_cloud_can_have_plain_floats():
    cloud = sent("/sensing/lidar/concatenated/pointcloud", context(), point_type="xyzi")
    assert np.frombuffer(cloud.data, "<f4")[:4] == pytest.approx((11.5, 2.0, 1.9, 0.5))


def test_camera_info_and_tf_project_as_the_rig_does():
    camera = Camera(x=0.5, y=0.3, yaw_deg=20, pitch_deg=5)
    at = context()._replace(setup=Setup(Rig.of(cameras=[camera]), Vehicle(rear_axle=1.5), None, None))
    info = sent("/sensing/camera/camera0/camera_info", at)
    transforms = {each.child_frame_id: each.transform for each in frames.static_transforms(at.setup, 0).transforms}
    move = transforms[info.header.frame_id]
    seen = (
        Rotation.from_quat((*xyz(move.rotation), move.rotation.w))
        .inv()
        .apply(np.subtract((11.5, 4, 1), xyz(move.translation)))
    )
    ours, theirs = camera.projection @ (10, 4, 1, 1), info.k.reshape(3, 3) @ seen
    assert theirs[:2] / theirs[2] + 0.5 == pytest.approx(ours[:2] / ours[2])


@pytest.mark.parametrize(
    ("frame", "position"),
    [
        ("map", (98, 60, 1)),
        ("base_link", (11.5, 2, 1)),
        ("/base_link", (11.5, 2, 1)),
        ("lidar", (10, 2, -0.9)),
        ("camera0/camera_link", (9.5, 2, -0.5)),
        ("camera0/camera_optical_link", (-2, 0.5, 9.5)),
    ],
)
def test_a_reply_is_read_in_its_frame(frame, position):
    found = objects.read_detections(listed("Detected", frame, item("Detected", position)), context())
    assert found.position[0] == pytest.approx((98, 60))


def test_a_twist_is_in_the_frame_of_its_object():
    reply = listed("Tracked", "base_link", item("Tracked", yaw=math.pi / 2, speed=(3.0, 1.0)))
    tracks = objects.read_tracks(reply, context(), {})
    assert (*tracks.velocity[0], math.cos(tracks.heading[0])) == pytest.approx((-3, -1, -1))
    assert tracks.covariance is None


def test_cylinders_and_polygons_become_boxes():
    corners = new("Polygon", [new("Point32", x, y, 0.0) for x, y in ((0, -1), (4, -1), (4, 1), (1, 1))])
    shapes = new("Shape", 1, dimensions=new("Vector3", 0.6, 0.0, 1.7)), new("Shape", 2, corners, new("Vector3", z=1.0))
    reply = listed("Detected", "map", *(item("Detected", yaw=math.pi / 2, shape=shape) for shape in shapes))
    found = objects.read_detections(reply, context())
    assert found.size == pytest.approx(np.array([[0.6, 0.6, 1.7], [4, 2, 1]]))
    assert found.position == pytest.approx(np.array([[0, 0], [0, 2]]))


def test_a_uuid_keeps_its_id():
    ids = {}
    first, second = (listed("Tracked", "map", *(item("Tracked", number=n) for n in each)) for each in ((7, 9), (4, 7)))
    assert [objects.read_tracks(each, context(), ids).id.tolist() for each in (first, second)] == [[0, 1], [2, 0]]


def test_paths_are_resampled_and_their_confidences_sum_to_one():
    modes = path([(0, 0), (1, 0), (2, 0)], 0.5, 0.3), path([(0, 0)], 0.0, 0.1)
    reply = listed("Predicted", "map", item("Predicted", paths=modes), item("Predicted", speed=(0, 1), number=1))
    _, ((centres, weights), (straight, _)) = objects.read_forecasts(reply, context(), {})
    assert weights == pytest.approx((0.75, 0.25))
    assert centres[..., 0] == pytest.approx(np.array([2 * FORECAST_TIMES, 0 * FORECAST_TIMES]))
    assert straight[0, :, 1] == pytest.approx(FORECAST_TIMES)


def test_tracks_and_forecasts_survive_the_round_trip():
    covariance = np.diag([0.1, 0.2, 0.3, 0.4])[None]
    columns = ([5], [1], [[1.0, 2.0]], [[0.0, -3.0]], [[1.8, 0.6, 1.7]], [math.pi / 2])
    tracks = Tracks(*map(np.array, columns), covariance, accel=np.array([[0.5, 1.0]]))
    paths = np.random.default_rng(0).normal(size=(1, 2, len(FORECAST_TIMES), 2))
    message = objects.predicted_objects(tracks, Forecasts(paths, np.array([[0.25, 0.75]]), paths[..., 0]), 0)
    state = message.objects[0].kinematics
    assert xyz(state.initial_twist_with_covariance.twist.linear) == pytest.approx((3, 0, 0))
    assert xyz(state.predicted_paths[0].path[0].position) == pytest.approx((1, 2, 0.85))
    back, ((centres, weights),) = objects.read_forecasts(decode(encode(message), "PredictedObjects"), context(), {})
    for name in ("category", "position", "velocity", "size", "covariance", "accel"):
        assert getattr(back, name) == pytest.approx(getattr(tracks, name))
    assert centres == pytest.approx(paths[0]) and weights == pytest.approx((0.25, 0.75))


@pytest.mark.parametrize(
    ("frame", "items", "problem"),
    [
        ("", [item("Predicted")], "no frame in header.frame_id"),
        ("map", [item("Predicted"), item("Predicted")], "the same object_id"),
        ("map", [item("Predicted", speed=(math.inf, 0))], "infinity in a twist"),
        ("map", [item("Predicted", shape=new("Shape", 9))], "unknown shape type 9"),
        ("map", [item("Predicted", paths=[path([(0, 0), (1, 0)], 0, 1)])], "time_step is 0 s"),
        ("map", [item("Predicted", paths=[path([(0, 0)], 1, -1)])], "confidence is negative"),
    ],
)
def test_a_bad_list_is_named(frame, items, problem):
    with pytest.raises(ValueError, match=problem):
        objects.read_forecasts(listed("Predicted", frame, *items), context(), {})


def test_the_files_of_a_launch_are_found(tmp_path):
    for name in ("node.py", "car.yaml", "out.txt"):
        (tmp_path / name).touch()
    found = launched_files(RosSettings(launch="python3 node.py params:=car.yaml>out.txt", folder=str(tmp_path)))
    assert [file.name for file in found] == ["car.yaml", "node.py"]
