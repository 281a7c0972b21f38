"""One of the bundled `lidar` stack's stages, or an agent, as a ROS 2 node: `bundled_nodes.py ROLE`.

The stages read the map, which a real node would load itself. Here `MapWriter` leaves it in a file for them.
"""

import argparse
import atexit
import math
import os
import pickle
import sys
from pathlib import Path
from tempfile import gettempdir

import numpy as np

from jaywalk import Forecasts
from jaywalk.core.records import Context, Ego, Frame
from jaywalk.perception.locator import BoxFitLocator
from jaywalk.prediction.constant_velocity import spread_of
from jaywalk.stack.adapters.ros2 import objects
from jaywalk.stack.adapters.ros2.dds import Participant
from jaywalk.stack.adapters.ros2.messages import NANOSECONDS, as_nanoseconds, as_time, decode, new
from jaywalk.stack.adapters.ros2.settings import ROUTE, Topics
from jaywalk.stack.adapters.ros2.wiring import KINDS
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack

MAP_FILE, TOPICS = "BUNDLED_NODES_MAP", Topics()
TYPES = KINDS | {"lidar": "PointCloud2", "odometry": "Odometry", "acceleration": "AccelWithCovarianceStamped"}
ENDS = {
    "detection": ("lidar", "detections"),
    "tracking": ("detections", "tracks"),
    "prediction": ("tracks", "forecasts"),
    "agent": ("forecasts", "control"),
}
SHORT_SIGHT = 8.0


def node(role, *arguments):
    """Return a slot's description. The nodes reset themselves, which is quicker than to load their kernels again."""
    return {"use": "ros2", "launch": [sys.executable, __file__, role, *arguments], "restart": False, "timeout": 200}


def stages(faulty=None):
    """Return `use` for a detector, a tracker and a predictor as separate nodes, of which one may have a fault."""
    use = {role: node(role, *["--faulty"] * (role == faulty)) for role in ("detection", "tracking", "prediction")}
    return use | {"localization": f"{__file__}:MapWriter"}


class MapWriter(BoxFitLocator):
    """The usual locator, which leaves the nodes' boxes as they are."""

    def __init__(self):
        super().__init__()
        # The file outlives the instance, for the reruns in which localization is repaired.
        self.file = Path(gettempdir(), f"bundled-nodes-{os.getpid()}.pickle")
        os.environ[MAP_FILE] = str(self.file)
        atexit.register(self.file.unlink, missing_ok=True)

    def reset(self, setup):
        self.file.write_bytes(pickle.dumps(setup))


class Node:
    def __init__(self, role, agent, faulty):
        roles = ("detection", "localization") if role == "detection" else (role,)
        specs = Stack.load("lidar").components | {"agent": ComponentSpec.choose("agent", agent)}
        self.stages, self.faulty, self.answer = [specs[each].build() for each in roles], faulty, getattr(self, role)

    def reset(self, route):
        self.setup, self.ids = pickle.loads(Path(os.environ[MAP_FILE]).read_bytes()), {}
        self.start = as_nanoseconds(route.header.stamp)
        for stage in self.stages:
            stage.reset(self.setup)

    def context(self, odometry, acceleration, stamp):
        pose, twist, vehicle = odometry.pose.pose, odometry.twist.twist, self.setup.vehicle
        heading, speed = 2 * math.atan2(pose.orientation.z, pose.orientation.w), twist.linear.x
        x, y = (pose.position.x, pose.position.y) + vehicle.rear_axle * np.array([math.cos(heading), math.sin(heading)])
        steer = math.atan(twist.angular.z * vehicle.wheelbase / speed) if speed else 0.0
        ego = Ego(
            x, y, heading, speed, acceleration.accel.accel.linear.x, steer, self.setup.route.line.project(x, y)[0]
        )
        return Context((stamp - self.start) / NANOSECONDS, ego, None, self.setup)

    def detection(self, cloud, context, stamp):
        """With its fault, it sees only what is near."""
        points = np.frombuffer(cloud.data, "<f4").reshape(-1, 4).copy()
        points[:, 0] -= self.setup.vehicle.rear_axle
        points[:, 3] = cloud.data[12::16] / 255
        context = context._replace(frame=Frame(None, lambda: points))
        found = self.stages[0].detect(context)
        found = self.stages[1].locate(found.replace(key=np.arange(len(found))), context)
        if self.faulty:
            found = found.select(np.linalg.norm(found.position - context.ego[:2], axis=1) < SHORT_SIGHT)
        return objects.detected_objects(found, stamp)

    def tracking(self, message, context, stamp):
        """With its fault, every track is at rest."""
        found = objects.read_detections(message, context)
        tracks = self.stages[0].track(found.replace(key=np.arange(len(found))), context)
        if self.faulty:
            tracks = tracks.replace(velocity=0 * tracks.velocity, accel=None)
        return objects.tracked_objects(tracks, stamp)

    def prediction(self, message, context, stamp):
        """With its fault, everything stays where it is."""
        tracks = objects.read_tracks(message, context, self.ids)
        forecasts = self.stages[0].predict(tracks, context)
        if self.faulty:
            forecasts = forecasts.replace(paths=0 * forecasts.paths + tracks.position[:, None, None])
        reply = objects.predicted_objects(tracks, forecasts, stamp)
        for theirs, ours in zip(message.objects, reply.objects, strict=True):
            ours.object_id = theirs.object_id
        return reply

    def agent(self, message, context, stamp):
        tracks, paths = objects.read_forecasts(message, context, self.ids)
        centres = np.reshape([each for each, _ in paths], (len(tracks), 1, spread_of(tracks).shape[1], 2))
        forecasts = Forecasts(centres, np.ones((len(tracks), 1)), spread_of(tracks)[:, None])
        accel = self.stages[0].act(tracks, forecasts, context).accel
        return new("Control", as_time(stamp), longitudinal=new("Longitudinal", acceleration=accel))


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("role", choices=ENDS)
    options.add_argument("--agent", default="aeb")
    options.add_argument("--faulty", action="store_true")
    arguments = options.parse_args()
    running, (taken, given) = Node(arguments.role, arguments.agent, arguments.faulty), ENDS[arguments.role]
    dds = Participant(int(os.environ["ROS_DOMAIN_ID"]), os.environ["CYCLONEDDS_URI"])
    inputs = {getattr(TOPICS, name): TYPES[name] for name in ("odometry", "acceleration", taken)}
    for topic, kind in ({ROUTE: "Path"} | inputs).items():
        dds.subscribe(topic, kind)
    dds.advertise(getattr(TOPICS, given), TYPES[given])
    latest, answered = dict.fromkeys(inputs), None
    while True:
        dds.wait(1.0)
        dds.discover()
        # The second look finds a route that was sent first, but came while the other topics were being read.
        for topic, data in dds.take() + dds.take():
            if topic == ROUTE:
                running.reset(decode(data, "Path"))
            else:
                latest[topic] = decode(data, inputs[topic])
        stamps = {each and as_nanoseconds(each.header.stamp) for each in latest.values()}
        if len(stamps) == 1 and (stamp := stamps.pop()) != answered:
            (odometry, acceleration, message), answered = latest.values(), stamp
            reply = running.answer(message, running.context(odometry, acceleration, stamp), stamp)
            dds.publish(getattr(TOPICS, given), reply)


if __name__ == "__main__":
    main()
