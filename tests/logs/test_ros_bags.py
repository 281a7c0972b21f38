"""Bags are written here with rosbags, from a drive whose truth is known."""

import math
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from rosbags.interfaces import Nodetype
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

import jaywalk
from jaywalk.core.errors import InputError
from jaywalk.logs.readers import read_log
from jaywalk.logs.readers.options import LogOptions
from jaywalk.stack.adapters.ros2.frames import level_pose
from jaywalk.stack.adapters.ros2.messages import STORE, encode, header, new

AUTOWARE = Path(__file__).parents[3] / "shared/ros/autoware_perception_msgs/msg"
START = 1_700_000_000 * 10**9
TRACKS, DETECTED = "/perception/object_recognition/tracking/objects", "/perception/object_recognition/detection/objects"
BOX = new("Shape", 0, dimensions=new("Vector3", 4.5, 1.9, 1.6))
CYLINDER = new("Shape", 1, dimensions=new("Vector3", 0.7, 0.0, 1.8))
CORNERS = [new("Point32", x, y, 0.0) for x, y in ((0, 0), (2, 0), (2, 1), (0, 1))]
POLYGON = new("Shape", 2, new("Polygon", CORNERS), new("Vector3", 0.0, 0.0, 0.5))


def base_link(time):
    """The rear axle goes north at 5 m/s."""
    return 80_000.0, 40_000 + 5 * time, math.pi / 2


def truth(time):
    """Autoware's label, the shape and the pose of a parked car, a walker and a kerbside object."""
    return [
        (1, BOX, (80_003, 40_020, math.pi / 2)),
        (7, CYLINDER, (79_992 + time, 40_030, 0.0)),
        (0, POLYGON, (80_005, 40_010, 0.0)),
    ]


def objects(kind, stamp, frame, items):
    listed = []
    for number, (label, shape, pose) in enumerate(items):
        kinematics = new(f"{kind}ObjectKinematics", new("PoseWithCovariance", level_pose(*pose)))
        uuid = [] if kind == "Detected" else [new("UUID", np.full(16, number + 1, np.uint8))]
        listed.append(new(f"{kind}Object", *uuid, 0.75, [new("ObjectClassification", label, 1.0)], kinematics, shape))
    return new(f"{kind}Objects", header(stamp, frame), listed)


def transform(stamp, parent, child, *pose):
    pose = level_pose(*pose)
    moved = new("Transform", new("Vector3", pose.position.x, pose.position.y, 0.0), pose.orientation)
    return new("TFMessage", [new("TransformStamped", header(stamp, parent), child, moved)])


def drive(poses="odometry", labels="Tracked", topic=TRACKS, frame="base_link", scene=truth, seconds=2):
    """Yield topics, stamps and messages. The objects' stamps lie between those of the poses."""
    if frame == "lidar":
        yield "/tf_static", START, transform(0, "base_link", "lidar", 1.0, 0.0, 0.0)
    for step in range(seconds * 25 + 1):
        stamp, pose = START + step * 40_000_000, base_link(step / 25)
        if poses == "odometry":
            odometry = new("Odometry", header(stamp, "map"), "base_link", new("PoseWithCovariance", level_pose(*pose)))
            yield "/localization/kinematic_state", stamp, odometry
        elif poses == "tf":
            yield "/tf", stamp, transform(stamp, "map", "odom", 80_000.0, 40_000.0, math.pi / 2)
            yield "/tf", stamp, transform(stamp, "odom", "base_link", step / 5, 0.0, 0.0)
    for step in range(seconds * 10 + 1):
        stamp, (ego_x, ego_y, _) = START + step * 100_000_000, base_link(step / 10)
        yield topic, stamp, objects(labels, stamp, "map", scene(step / 10))
        label, shape, (x, y, yaw) = truth(step / 10)[1]
        seen = [(label, shape, (y - ego_y - (frame == "lidar"), ego_x - x, yaw - math.pi / 2))] * (step != 4)
        yield DETECTED, stamp, objects("Detected", stamp, frame, seen)


def write(path, messages, storage=StoragePlugin.SQLITE3, compression=None, store=STORE, package=None):
    writer, connections = Writer(path, version=9, storage_plugin=storage), {}
    if compression:
        writer.set_compression(compression, CompressionFormat.ZSTD)
    with writer:
        for topic, stamp, message in sorted(messages, key=lambda each: each[1]):
            if topic not in connections:
                name, (text, _) = message.__msgtype__, store.generate_msgdef(message.__msgtype__, ros_version=2)
                name, text = (each.replace("autoware_", package or "autoware_") for each in (name, text))
                connections[topic] = writer.add_connection(topic, name, msgdef=text, rihs01="RIHS01_" + "0" * 64)
            # A message is recorded later than its stamp.
            writer.write(connections[topic], stamp + 70_000_000, encode(message))
    return path


def assert_right(record, ids=("01010101", "02020202", "03030303")):
    assert record.ego.row(25) == pytest.approx((1.0, 80_000, 40_005 + 1.349, math.pi / 2))
    at_one = record.objects.filter(pl.col("time") == 1.0)
    assert at_one.select("id", "kind").rows() == list(zip(ids, ("car", "adult", "obstacle"), strict=True))
    expected = [
        (80_003, 40_020, math.pi / 2, 4.5, 1.9, 1.6),
        (79_993, 40_030, 0, 0.7, 0.7, 1.8),
        (80_006, 40_010.5, 0, 2, 1, 0.5),
    ]
    assert at_one.drop("time", "id", "kind", "visible").to_numpy() == pytest.approx(np.array(expected), abs=1e-5)
    times = np.delete(np.arange(21) / 10, 4)
    expected = np.column_stack([times, 79_992 + times, np.tile((40_030, 0, 0.75), (20, 1))])
    assert record.detections["time", "x", "y", "heading", "score"].to_numpy() == pytest.approx(expected, abs=1e-5)
    assert record.detection_times == pytest.approx(np.arange(21) / 10)


@pytest.mark.parametrize(
    ("content", "storage"),
    [
        ({}, {}),
        ({"poses": "tf", "frame": "lidar"}, {"storage": StoragePlugin.MCAP}),
        ({"labels": "Predicted", "topic": "/other"}, {"package": "autoware_auto_"}),
        ({}, {"storage": StoragePlugin.MCAP, "compression": CompressionMode.STORAGE}),
        ({}, {"compression": CompressionMode.FILE}),
        ({}, {"compression": CompressionMode.MESSAGE}),
    ],
)
def test_a_bag_gives_the_true_drive(tmp_path, content, storage):
    record = read_log(write(tmp_path / "bag", drive(**content), **storage))
    assert_right(record)
    assert any("the vehicle's own tracks" in note for note in record.notes)


def test_a_bare_mcap_file_imports(tmp_path):
    path = write(tmp_path / "bag", drive(), StoragePlugin.MCAP) / "bag.mcap"
    assert_right(read_log(path))
    imported = jaywalk.import_log(path, tmp_path / "out")
    assert imported.actors == {"car": 1, "adult": 1, "obstacle": 1}


@pytest.mark.parametrize("package", ["autoware_", "autoware_auto_"])
def test_a_bag_without_definitions(tmp_path, package):
    path = write(tmp_path / "bag", drive(), package=package) / "bag.db3"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM message_definitions")
    assert_right(read_log(path))


def idl(name):
    """Return a type and all that it uses as rosbag2 stores those that were defined in IDL, as autoware_auto's were."""
    words = {"float64": "double", "float32": "float", "bool": "boolean"}
    package, _, short = name.split("/")
    members, used = [], {}
    for field, (node, detail) in STORE.fielddefs[name][1]:
        (inner, item), length = detail if node in (Nodetype.ARRAY, Nodetype.SEQUENCE) else ((node, detail), 0)
        used |= idl(item) if inner == Nodetype.NAME else {}
        kind = item.replace("/", "::") if inner == Nodetype.NAME else words.get(item[0], item[0])
        members.append(
            f"sequence<{kind}> {field};"
            if node == Nodetype.SEQUENCE
            else f"{kind} {field}" + f"[{length}]" * bool(length) + ";"
        )
    struct = f"module {package} {{ module msg {{ struct {short} {{ {' '.join(members)} }}; }}; }};"
    return {name: f"{'=' * 80}\nIDL: {name}\n{struct}\n"} | used


def test_a_bag_with_definitions_in_idl(tmp_path):
    path = write(tmp_path / "bag", drive()) / "bag.db3"
    with closing(sqlite3.connect(path)) as database, database:
        for (name,) in database.execute("SELECT topic_type FROM message_definitions").fetchall():
            change = (
                "UPDATE message_definitions SET encoding='ros2idl', encoded_message_definition=? WHERE topic_type=?"
            )
            database.execute(change, ("".join(idl(name).values()), name))
    assert_right(read_log(path))


@pytest.mark.skipif(not AUTOWARE.is_dir(), reason="needs ../shared/ros")
def test_a_bag_with_autowares_own_definitions(tmp_path):
    store = get_typestore(Stores.ROS2_HUMBLE)
    for file in AUTOWARE.glob("*.msg"):
        store.register(get_types_from_msg(file.read_text(), f"autoware_perception_msgs/msg/{file.stem}"))
    assert_right(read_log(write(tmp_path / "bag", drive(), store=store)))


def test_labels_and_detections_from_other_files(tmp_path):
    messages = list(drive(scene=lambda time: []))
    bag = write(tmp_path / "bag", messages)
    labels = write(tmp_path / "truth", (each for each in drive() if each[0] == TRACKS))
    record = read_log(bag, options=LogOptions(labels=labels))
    assert_right(record)
    assert not any("own tracks" in note for note in record.notes)

    stamped = pl.col("time") + START / 1e9
    record.objects.with_columns(stamped, pl.col("id").str.tail(1)).write_csv(tmp_path / "truth.csv")
    record.detections.with_columns(stamped).write_csv(tmp_path / "found.csv")
    tables = read_log(bag, detections=tmp_path / "found.csv", options=LogOptions(labels=tmp_path / "truth.csv"))
    assert_right(tables, ("1", "2", "3"))


def test_one_of_several_topics_must_be_chosen(tmp_path):
    path = write(tmp_path / "bag", [*drive(topic="/lidar"), *drive(topic="/radar", scene=lambda time: [])])
    with pytest.raises(InputError, match=r"/lidar and /radar\. Choose one with --topic"):
        read_log(path)
    assert_right(read_log(path, options=LogOptions(topics=["/lidar"])))
    with pytest.raises(InputError, match="Did you mean '/lidar'"):
        read_log(path, options=LogOptions(topics=["/lidr"]))


def test_clutter_that_the_ego_drove_through_is_left_out(tmp_path):
    record = read_log(write(tmp_path / "bag", drive(scene=lambda time: [*truth(time), (0, BOX, (80_000, 40_008, 0))])))
    assert_right(record)
    assert record.skips == {"rows of unknown objects that the ego drove through": 21}


def test_a_message_with_nan_is_skipped(tmp_path):
    def scene(time):
        return truth(time) if time else [(1, BOX, (math.nan, 0, 0))]

    record = read_log(write(tmp_path / "bag", drive(scene=scene)))
    assert record.skips == {"messages with NaN or infinity in a position": 1}


@pytest.mark.parametrize(
    ("messages", "message"),
    [
        (lambda: drive(poses=None), "no poses of base_link.*It has: /perception"),
        (lambda: (each for each in drive() if each[0] != TRACKS), "no TrackedObjects.*--labels"),
        (lambda: drive(frame="radar"), "no transform joins the frame 'radar'"),
        (lambda: [*drive(), next(drive())[:1] + (START + 4000 * 10**9,) + next(drive())[2:]], "lasts 4,000 s"),
    ],
)
def test_the_message_says_what_a_bag_lacks(tmp_path, messages, message):
    with pytest.raises(InputError, match=message):
        read_log(write(tmp_path / "bag", messages()))


@pytest.mark.parametrize("storage", StoragePlugin)
def test_a_bag_that_is_cut_short(tmp_path, storage):
    (path,) = write(tmp_path / "bag", drive(), storage).glob("bag.*")
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(InputError, match="cannot be read as a ROS 2 bag"):
        read_log(path)


@pytest.mark.slow
def test_a_bag_needs_no_dds():
    code = "import sys; sys.modules['cyclonedds'] = None; import jaywalk.logs.readers.ros_bag"
    subprocess.run([sys.executable, "-c", code], check=True)
