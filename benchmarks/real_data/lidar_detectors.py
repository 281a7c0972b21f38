"""Score both LiDAR detectors on held-out simulated streets and on KITTI's object benchmark, on one thread."""

import os

os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

import argparse
from collections import Counter
from pathlib import Path
from time import process_time

import numpy as np

from jaywalk import Category, Context, Setup
from jaywalk.core.assignment import UNPAIRED, greedy_pairs
from jaywalk.core.world.kinds import CATEGORY_OF_KIND
from jaywalk.core.world.rig import Rig
from jaywalk.loop.matching import match_detections
from jaywalk.metrics.reductions import average_precision
from jaywalk.perception.lidar.detector import LidarDetector
from jaywalk.perception.lidar.pillars import PillarDetector
from jaywalk.perception.locator import BoxFitLocator
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.sim.logs import kitti_files
from jaywalk.sim.logs.kitti_drives import kitti_drive
from jaywalk.sim.logs.simulator import LogSimulator
from jaywalk.training.street_scenes import street_frames

MATCH_RADIUS = {Category.PEDESTRIAN: 0.5, Category.CYCLIST: 0.5, Category.CAR: 1.0}
RANGE = 60.0


def detect(detector, simulator, sim_step, rig):
    instance = simulator.instance
    setup = Setup(rig, instance.scenario.ego.vehicle, instance.road, instance.route)
    context = Context(0.0, sim_step.truth.ego, sim_step.frame, setup)
    returns = np.bincount(sim_step.truth.point_actor_ids() + 1, minlength=len(sim_step.truth.actor_states) + 1)[1:]
    started = process_time()
    found = BoxFitLocator().locate(detector.detect(context), context)
    return found, returns, process_time() - started


def simulated(detector, split, streets):
    """Describe each class's AP and the time taken. Detections of actors with under 10 returns are ignored."""
    simulator, rig, times = EmbeddedSimulator(), Rig.of(cameras=()), []
    hits, false_positives, positives = {c: [] for c in MATCH_RADIUS}, {c: [] for c in MATCH_RADIUS}, Counter()
    for street in range(10_000, 10_000 + streets):
        for sim_step, _ in street_frames(simulator, rig, split, street, frames=2, groups=True):
            found, returns, seconds = detect(detector, simulator, sim_step, rig)
            actor_states, ego = sim_step.truth.actor_states, sim_step.truth.ego[:2]
            times.append(seconds)
            for category, radius in MATCH_RADIUS.items():
                own, real = found.select(found.category == category), CATEGORY_OF_KIND[actor_states.kind] == category
                places = actor_states.position[real, :2]
                counts = (returns[real] >= 10) & (np.hypot(*(places - ego).T) < RANGE)
                near = np.linalg.norm(own.position[:, None] - places, axis=2)
                paired = greedy_pairs(np.where(near <= radius, 1e-3 * near - own.score[:, None], np.inf))
                hits[category] += own.score[np.append(counts, False)[paired]].tolist()
                false_positives[category] += own.score[
                    (paired == UNPAIRED) & (np.hypot(*(own.position - ego).T) < RANGE)
                ].tolist()
                positives[category] += int(counts.sum())
    areas = {c: average_precision(np.array(hits[c]), np.array(false_positives[c]), positives[c]) for c in MATCH_RADIUS}
    scores = (f"{c.name.lower()} AP {areas[c]:.3f} of {positives[c]}" for c in MATCH_RADIUS)
    return f"{', '.join(scores)}; {1000 * np.median(times):.1f} ms, 99 % under {1000 * np.percentile(times, 99):.1f}"


def real_frames(root):
    for file in sorted((root / "label_2").glob("*.txt")):
        labels = kitti_files.read_objects([file], Counter())
        labels = labels.replace(frame=0 * labels.frame, id=np.arange(len(labels)))
        sensors = {0: root / f"image_2/{file.stem}.png"}, {0: root / f"velodyne/{file.stem}.bin"}
        calibration = kitti_files.Calibration(root / "calib" / file.name)
        drive = kitti_drive(file.stem, calibration, np.arange(1), np.zeros((1, 3)), *sensors, labels, None, Counter())
        simulator = LogSimulator(drive)
        yield simulator, simulator.reset(simulator.instance, drive.rig), drive.rig


def real(detector, frames):
    """Describe recall and precision on real sweeps.

    A label is found by a detection of its class that holds its points. Any other detection in the labelled view is a
    false positive.
    """
    tally, times = Counter(), []
    for simulator, sim_step, rig in frames:
        found, returns, seconds = detect(detector, simulator, sim_step, rig)
        actor_ids, category = (
            match_detections(found, sim_step.truth),
            CATEGORY_OF_KIND[sim_step.truth.actor_states.kind],
        )
        labelled = simulator.is_labelled(sim_step.truth.step, found.position) | (actor_ids >= 0)
        times.append(seconds)
        for wanted in (Category.CAR, Category.PEDESTRIAN):
            claimed, name = (found.category == wanted) & labelled, wanted.name.lower()
            right = np.isin(np.arange(len(category)), actor_ids[claimed]) & (category == wanted)
            plain = (category == wanted) & (returns >= 30)
            tally.update({f"{name}s": plain.sum(), f"{name}s found": (right & plain).sum()})
            tally.update(right=right.sum(), claimed=claimed.sum())
    recalls = (f"{tally[f'{name} found']} of {tally[name]} {name}" for name in ("cars", "pedestrians"))
    return f"{', '.join(recalls)}; {tally['right']} of {tally['claimed']} correct; {1000 * np.median(times):.1f} ms"


def dense_pillar_seconds():
    """Time the backbone of a very small, untrained PointPillars: 0.32 m cells out to 51 m, 32 and 64 channels."""
    import torch

    widths = ((32, 32, 2), (32, 32, 1), (32, 64, 2), (64, 64, 1), (64, 64, 1))
    layers = [part for i, o, stride in widths for part in (torch.nn.Conv2d(i, o, 3, stride, 1), torch.nn.ReLU())]
    network, grid, times = torch.nn.Sequential(*layers), torch.rand(1, 32, 320, 320), []
    with torch.inference_mode():
        network, grid = (each.to(memory_format=torch.channels_last) for each in (network, grid))
        for _ in range(10):
            started = process_time()
            network(grid)
            times.append(process_time() - started)
    return np.median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("objects", type=Path, help="a folder of KITTI's object benchmark")
    parser.add_argument("--streets", type=int, default=200)
    arguments = parser.parse_args()
    for name, detector in (("lidar", LidarDetector()), ("pillars", PillarDetector())):
        simulated(detector, "test", 5)
        print(f"{name}, simulated: {simulated(detector, 'test', arguments.streets)}")
        print(f"{name}, real: {real(detector, real_frames(arguments.objects))}")
    print(f"a dense pillar backbone: {1000 * dense_pillar_seconds():.1f} ms")


if __name__ == "__main__":
    main()
