"""Measure how many identity switches appearance features save in simulated crowds, on the same detections.

DeepSORT gets YOLO's boxes and is scored in the image, at IoU 0.5. PC3T gets `pillars` and is scored on the ground.
"""

import argparse

import numpy as np

import jaywalk
from jaywalk.core.geometry.boxes import image_iou
from jaywalk.loop.episodes import EpisodeSpec, iterate_steps
from jaywalk.metrics.mot import Overlap, Tally, score_tracking
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack

CROWD = {
    "duration": 12,
    "split": "test",
    "road": {"crossings": [58], "pavement_width": 4},
    "ego": {"kph": 4, "distance": 12},
    "background": {"walkers": 25, "crossers": 25, "temperament": {"gap": 1}},
}
TRACKERS = {"without": {"use": "deepsort", "appearance": False}, "with": "deepsort", "bytetrack": "bytetrack"}


def score_image_trackers(seed):
    stack, steps = Stack.load("fusion", {"detection": "yolo", "tracking": "oracle"}), {name: [] for name in TRACKERS}
    trackers = {name: ComponentSpec.choose("tracking", choice).build() for name, choice in TRACKERS.items()}
    for loop in iterate_steps(
        EpisodeSpec(LogicalScenario.load(CROWD).case(seed), stack, ComponentSpec.choose("agent", "aeb")),
        EmbeddedSimulator(),
    ):
        visibility = loop.sim_step.truth.visibility
        seen = np.flatnonzero(visibility.in_camera[:, 0])
        for name, tracker in trackers.items():
            if not loop.sim_step.truth.step:
                tracker.reset(loop.setup)
            tracks = tracker.track(loop.stack_output.located, loop.context)
            steps[name].append(Overlap(seen, tracks.id, image_iou(visibility.image_box[seen, 0], tracks.image_box)))
    return {name: score_tracking(each, len(loop.instance.actors), 5000).tally for name, each in steps.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=(5000, 5020))
    seeds = range(*parser.parse_args().seeds)
    tallies = [score_image_trackers(seed) for seed in seeds]
    for name in TRACKERS:
        scores = Tally.pooled(each[name] for each in tallies).scores()
        print(f"{name}: {scores['switches']} switches, HOTA {scores['hota']:.3f}, IDF1 {scores['idf1']:.3f}")
    for weight in ({"appearance_weight": 0}, {}):
        use = {"detection": "pillars", "tracking": {"use": "pc3t", **weight}}
        runs = [jaywalk.run(CROWD, seed=seed, use=use, agent="aeb").errors.tracking for seed in seeds]
        print(f"pc3t {weight}: {sum(r.switches for r in runs)} switches, HOTA {np.mean([r.hota for r in runs]):.3f}")


if __name__ == "__main__":
    main()
