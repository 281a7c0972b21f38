"""Stand-ins for ROS 2 nodes, which speak real DDS: `ros_node.py INPUT:OUTPUT ... [--OPTION ...]`.

Each pair, such as `lidar:tracks`, is one node. All of them keep state, as real nodes do.
"""

import argparse
import math
import os
import sys
import time
import uuid

import numpy as np

from jaywalk.stack.adapters.ros2 import dds, messages
from jaywalk.stack.adapters.ros2.messages import as_nanoseconds, as_time, decode, header, new

TOPICS = {
    "lidar": ("/sensing/lidar/concatenated/pointcloud", "PointCloud2"),
    "image": ("/sensing/camera/camera0/image_rect_color", "Image"),
    "detections": ("/perception/object_recognition/detection/objects", "DetectedObjects"),
    "tracks": ("/perception/object_recognition/tracking/objects", "TrackedObjects"),
    "forecasts": ("/perception/object_recognition/objects", "PredictedObjects"),
    "control": ("/control/command/control_cmd", "Control"),
}
ODOMETRY = "/localization/kinematic_state"
DRIFT = 0.05
"""Every forecast moves along y at this speed, m/s, which tells it from a straight line."""


def pose(x, y):
    return new("Pose", new("Point", x, y, 0.75))


class Node:
    """Sees what stands in the lane, on a road along the x axis, and brakes for it."""

    def __init__(self, pair, options):
        self.input, self.output = pair.split(":")
        self.options, self.steps, self.latest, self.uuids, self.remembered = options, 0, None, {}, []
        self.last = None
        self.hears = ("/jaywalk" if self.input in options.remap else "") + TOPICS[self.input][0]
        self.says, self.kind = options.topic or TOPICS[self.output][0], TOPICS[self.output][1]

    def places(self, message, ego):
        """Return each object's UUID, or None, and its x and y in the map."""
        if self.input == "image":
            return []
        if self.input == "lidar":
            x, y, z, _ = np.frombuffer(message.data, "<f4").reshape(-1, 4).T
            ahead = x[(z > 0.4) & (abs(y) < 0.8) & (x > 0)]
            return [(None, ego.x + float(ahead.min()) + 2.2, ego.y)] if len(ahead) else []
        name = "initial_pose_with_covariance" if self.input == "forecasts" else "pose_with_covariance"
        found = [(getattr(o, "object_id", None), getattr(o.kinematics, name).pose.position) for o in message.objects]
        return [(object_id, at.x, at.y) for object_id, at in found]

    def reply(self, message, ego, stamp):
        places, fault = self.places(message, ego), self.options.fault
        if self.options.remember:
            places = self.remembered = places or self.remembered
        if self.output == "control":
            is_near = any(0 < x - ego.x < 25 and abs(y - ego.y) < 1.5 for _, x, y in places)
            accel = math.nan if fault == "nan" else -8.0 * is_near
            return new("Control", as_time(stamp), longitudinal=new("Longitudinal", acceleration=accel))
        objects = [self.item(row, *place) for row, place in enumerate(places)]
        return new(self.kind, header(stamp, "odom" if fault == "frame" else "map"), objects)

    def item(self, row, object_id, x, y):
        # Each step of its life moves an object by 1 mm, so that state from an earlier episode shows.
        x = math.nan if self.options.fault == "nan" else x + self.options.offset + 0.001 * self.steps
        own_id = self.uuids.setdefault(row, new("UUID", np.frombuffer(uuid.uuid4().bytes, np.uint8)))
        state, kind = new("PoseWithCovariance", pose(x, y)), self.kind.removesuffix("s")
        fields = {} if self.output == "detections" else {"object_id": object_id or own_id}
        kinematics = new(f"{kind}Kinematics", state)
        if self.output == "forecasts":
            path = new("PredictedPath", [pose(x, y + DRIFT * t) for t in range(3)], as_time(10**9, "Duration"), 1.0)
            kinematics = new(f"{kind}Kinematics", state, predicted_paths=[path])
        shape, classes = new("Shape", dimensions=new("Vector3", 4.4, 1.8, 1.5)), [new("ObjectClassification", 1, 1.0)]
        return new(kind, classification=classes, kinematics=kinematics, shape=shape, **fields)

    def answer(self, participant, ego, clock):
        fault, self.steps = self.options.fault, self.steps + 1
        stamp = clock if self.options.stamp == "clock" else as_nanoseconds(self.latest.header.stamp)
        stamp = {"zero": 0, "wall": time.time_ns(), "stale": stamp - 10**8, "future": stamp + 10**9}.get(fault, stamp)
        if self.steps == 3 and fault == "die":
            sys.exit("out of coffee")
        if self.steps == 3 and fault == "hang":
            time.sleep(1000)
        if self.steps == 3 and fault == "pause":
            time.sleep(1.5)
        if fault == "repeat" and self.last:
            participant.publish(self.says, self.last)
        if fault == "rubbish":
            dds.encode = lambda message: messages.encode(message) + b"a field of a later version"
        if fault != "mute":
            self.last = self.reply(self.latest, ego, stamp)
            participant.publish(self.says, self.last)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("pairs", nargs="+")
    parser.add_argument("--remap", nargs="*", default=[])
    parser.add_argument("--offset", type=float, default=0.0)
    for name in ("fault", "stamp", "topic", "log"):
        parser.add_argument(f"--{name}")
    for name in ("timer", "remember", "reset", "lossy", "best-effort"):
        parser.add_argument(f"--{name}", action="store_true")
    options = parser.parse_args()
    if options.log:
        with open(options.log, "a") as log:  # noqa: PTH123
            print(os.getpid(), os.environ["ROS_DOMAIN_ID"], file=log)
    if options.lossy or options.best_effort:
        qos = dds._qos
        dds._qos = lambda **given: qos(**given | {"reliable": False})
    participant = dds.Participant(int(os.environ["ROS_DOMAIN_ID"]), os.environ["CYCLONEDDS_URI"])
    nodes, ego, clock, losses = [Node(pair, options) for pair in options.pairs], None, 0, options.lossy
    if options.reset:
        participant.subscribe("/jaywalk/reset", "Empty")
    participant.subscribe("/clock", "Clock")
    participant.subscribe(ODOMETRY, "Odometry")
    for node in nodes:
        participant.subscribe(node.hears, TOPICS[node.input][1])
        participant.advertise(node.says, "Path" if options.fault == "type" else node.kind)
    while True:
        participant.wait(1.0)
        participant.discover()
        # A second look finds what was sent first but came while the other topics were being read.
        news = participant.take() + participant.take()
        # As in rclpy, a timer fires only after the messages that are waiting.
        for topic, data in sorted(news, key=lambda each: (each[0] != ODOMETRY, each[0] == "/clock")):
            if topic == ODOMETRY:
                ego = decode(data, "Odometry").pose.pose.position
            elif topic == "/jaywalk/reset":
                nodes = [Node(pair, options) for pair in options.pairs]
            elif topic == "/clock":
                earlier, clock = clock, as_nanoseconds(decode(data, "Clock").clock)
                for node in nodes:
                    if options.timer and node.latest and clock // 10**8 > earlier // 10**8:
                        node.answer(participant, ego, clock)
            for node in (node for node in nodes if node.hears == topic):
                if losses and node.steps == 2:
                    losses = False
                    continue
                node.latest = decode(data, TOPICS[node.input][1])
                if not options.timer:
                    node.answer(participant, ego, clock)


if __name__ == "__main__":
    main()
