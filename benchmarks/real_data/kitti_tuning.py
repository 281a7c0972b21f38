"""Choose the settings in src/jaywalk/logs/kitti.yaml, and cross-validate them to show what to expect on other drives.

The candidates are drawn at random beforehand. Each drive is scored with the candidate that is best on the other drives.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import yaml

from jaywalk.logs.kitti_tracking import bundled_tuning, track_kitti
from jaywalk.logs.scoring import KITTI_CLASSES, score_kitti
from jaywalk.metrics.mot import Tally
from jaywalk.sim.logs import kitti_files
from jaywalk.sim.logs.scores import ScoreReader
from jaywalk.stack.components import ComponentSpec

TRACKER = {
    "birth_score": (0.05, 0.4),
    "sure_score": (0.6, 0.95),
    "confirmation": (0.6, 2.0),
    "least_quality": (0.15, 0.5),
    "score_weight": (0.0, 0.8),
    "agility": (0.5, 5.0),
    "sideways": (0.1, 1.0),
    "keep_seconds": (1.0, 3.0),
    "confidence_half_life": (0.4, 1.5),
    "report_seconds": (0.0, 0.3),
}
BOXES = {"smoothing": (0.0, 0.8), "size_smoothing": (0.3, 1.0)}
RANGES_BY_CLASS = {"Car": ("cars", (0.7, 1.5), (0.97, 1.02)), "Pedestrian": ("people", (0.3, 0.7), (0.66, 0.8))}


def load(root, kind):
    for name, files in kitti_files.find_sequences(root / "det_pointrcnn" / kind).items():
        calibration = kitti_files.Calibration(root / f"calib/{name}.txt")
        found = ScoreReader("logit").kitti(kitti_files.read_objects(files, Counter()))
        poses = kitti_files.poses_of(name, root / "poses_orbslam3", calibration, 1)
        labels = kitti_files.read_objects([root / f"label_02/{name}.txt"], Counter())
        yield name, (found, calibration.projection, poses), labels


def hota(tallies):
    return Tally.pooled(tallies).scores()["hota"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="A folder with det_pointrcnn, calib, poses_orbslam3 and label_02")
    parser.add_argument("--candidates", type=int, default=100)
    arguments, draws, tracker = parser.parse_args(), np.random.default_rng(0), ComponentSpec.choose("tracking", "pc3t")

    def drawn(ranges):
        return {name: round(float(draws.uniform(*ends)), 2) for name, ends in ranges.items()}

    for kind in KITTI_CLASSES:
        (group, radius, footprint), drives, results = RANGES_BY_CLASS[kind], list(load(arguments.root, kind)), []
        for _ in range(arguments.candidates):
            tuning = bundled_tuning()[group] | drawn(BOXES | {"footprint": footprint})
            tuning["tracker"] = tuning["tracker"] | drawn(TRACKER | {"search_radius": radius})
            tracks = (track_kitti(*inputs, True, tracker, True, {group: tuning})[0] for _, inputs, _ in drives)
            results.append((tuning, [score_kitti(d[2], t, kind) for d, t in zip(drives, tracks, strict=True)]))
        held_out = [
            max((tallies for _, tallies in results), key=lambda each: hota(each[:n] + each[n + 1 :]))[n]
            for n in range(len(drives))
        ]
        best, tallies = max(results, key=lambda result: hota(result[1]))
        each = {drive[0]: round(100 * hota([t]), 1) for drive, t in zip(drives, held_out, strict=True) if t.seen}
        print(f"# {kind}: HOTA {100 * hota(held_out):.1f} cross-validated, {100 * hota(tallies):.1f} fitted; {each}")
        print(yaml.safe_dump({group: best}, sort_keys=False), flush=True)


if __name__ == "__main__":
    main()
