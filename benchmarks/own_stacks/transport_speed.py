"""Time what `python: PATH` adds to a step in which a box reads an image and a sweep, and returns 30 tracks.

The same class runs here and in the other interpreter by turns, on frames of busy-street that are already rendered.
"""

import argparse
import sys
from time import perf_counter

import numpy as np

from jaywalk import Context, Setup, Tracks


class Reader:
    def reset(self, setup):
        rows = np.arange(30)
        self.tracks = Tracks(rows, rows % 5, np.ones((30, 2)), np.ones((30, 2)), np.ones((30, 3)), np.zeros(30))

    def perceive(self, context):
        assert context.frame.image().size and context.frame.points.size
        return self.tracks


def main():
    # The other interpreter imports this file too, and may have only jaywalk's records.
    from jaywalk.core.world.rig import Rig
    from jaywalk.scenarios.logical import LogicalScenario
    from jaywalk.sim.embedded.simulator import EmbeddedSimulator
    from jaywalk.stack.components import ComponentSpec
    from jaywalk.stack.instances import Instances
    from jaywalk.stack.validation import CheckedStage

    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--python", default=sys.executable)
    options.add_argument("--steps", type=int, default=1000)
    arguments, simulator, rig = options.parse_args(), EmbeddedSimulator(), Rig.of()
    simulator.reset(instance := LogicalScenario.load("busy-street").case(0).instance, rig)
    setup, contexts = Setup(rig, instance.scenario.ego.vehicle, instance.road, instance.route), []
    for _ in range(20):
        step = simulator.step(0.0, 0.0)
        contexts.append(Context(step.truth.time, step.truth.ego, step.frame, setup))
        image, points = step.frame.image(), step.frame.points
    seconds = np.zeros((arguments.steps, 2))
    with Instances():
        choices = ({"use": __file__}, {"use": __file__, "python": arguments.python})
        boxes = [CheckedStage(ComponentSpec.choose("perception", each)) for each in choices]
        for box in boxes:
            box.reset(setup)
        for row, column in np.ndindex(seconds.shape):
            started = perf_counter()
            boxes[column].perceive(contexts[row % len(contexts)])
            seconds[row, column] = perf_counter() - started
    (here, there), added = 1000 * np.median(seconds, axis=0), 1000 * np.diff(seconds).ravel()
    megabytes, (median, high) = (image.nbytes + points.nbytes) / 1e6, np.percentile(added, [50, 95])
    print(f"An image of {image.shape[1]} x {image.shape[0]} and {len(points):,} points, {megabytes:.1f} MB in all")
    print(f"Median of {len(seconds)} steps: {here:.2f} ms in process, {there:.2f} ms in {arguments.python}")
    print(f"Added: median {median:.2f} ms, mean {added.mean():.2f} ms, 95th percentile {high:.2f} ms")


if __name__ == "__main__":
    main()
