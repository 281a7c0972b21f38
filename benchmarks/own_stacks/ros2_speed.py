"""Time a step in which a ROS 2 node reads an image and a sweep, and returns 30 tracks that it has ready.

All of that time is what ROS 2 adds. The frames are of busy-street, and are already rendered.
"""

import argparse
import os
import sys
from time import perf_counter

import numpy as np

from jaywalk import Context, Setup, Tracks
from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.adapters.ros2.dds import Participant
from jaywalk.stack.adapters.ros2.messages import decode
from jaywalk.stack.adapters.ros2.objects import tracked_objects
from jaywalk.stack.adapters.ros2.settings import Topics
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.instances import Instances
from jaywalk.stack.validation import CheckedStage


def serve():
    dds, topics, rows = (
        Participant(int(os.environ["ROS_DOMAIN_ID"]), os.environ["CYCLONEDDS_URI"]),
        Topics(),
        np.arange(30),
    )
    reply = tracked_objects(Tracks(rows, rows % 5, *np.ones((2, 30, 2)), np.ones((30, 3)), np.zeros(30)), 0)
    kinds, stamps = {topics.camera(0).image: "Image", topics.lidar: "PointCloud2"}, []
    for topic, kind in kinds.items():
        dds.subscribe(topic, kind)
    dds.advertise(topics.tracks, "TrackedObjects")
    while True:
        dds.wait(1.0)
        dds.discover()
        stamps += [decode(data, kinds[topic]).header.stamp for topic, data in dds.take()]
        if len(stamps) == len(kinds):
            reply.header.stamp, stamps = stamps[0], []
            dds.publish(topics.tracks, reply)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--steps", type=int, default=1000)
    options.add_argument("--launch", help="A node of your own, in place of this file's.")
    options.add_argument("--serve", action="store_true", help="Be the node.")
    if (arguments := options.parse_args()).serve:
        serve()
    simulator, rig, seconds = EmbeddedSimulator(), Rig.of(), []
    simulator.reset(instance := LogicalScenario.load("busy-street").case(0).instance, rig)
    setup = Setup(rig, instance.scenario.ego.vehicle, instance.road, instance.route)
    steps = [(step, step.frame.image(), step.frame.points) for step in (simulator.step(0.0, 0.0) for _ in range(20))]
    with Instances():
        launch = arguments.launch or [sys.executable, __file__, "--serve"]
        (box := CheckedStage(ComponentSpec.choose("perception", {"use": "ros2", "launch": launch}))).reset(setup)
        for count in range(arguments.steps + 1):
            (step, image, points), started = steps[count % len(steps)], perf_counter()
            box.perceive(Context(count * setup.dt, step.truth.ego, step.frame, setup))
            seconds.append(perf_counter() - started)
    median, high = 1000 * np.percentile(seconds[1:], [50, 95])
    print(f"An image of {image.shape[1]} x {image.shape[0]} and {len(points):,} points; {arguments.steps} steps")
    print(f"Added: median {median:.2f} ms, mean {1000 * np.mean(seconds[1:]):.2f} ms, 95th percentile {high:.2f} ms")


if __name__ == "__main__":
    main()
