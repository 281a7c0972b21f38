"""Measure the trackers on real detections: their scores, PC3T's ablations, the forecast error they add, and speed."""

import os

os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

import argparse
from pathlib import Path

import numpy as np
import polars as pl

import jaywalk
from jaywalk.logs.tracking import follow
from jaywalk.stack.components import ComponentSpec

VARIANTS = {
    "default": {},
    "no size or heading cost": {"size_weight": 0, "heading_weight": 0},
    "no motion cost": {"speed_weight": 0, "direction_weight": 0},
    "no confidence model": {"confidence_half_life": 1e9},
    "no coasting": {"keep_seconds": 0},
    "no score rules": {"birth_score": 0, "least_quality": 0, "score_weight": 0},
    "paper": {"paper": True},
}


def line(name, found):
    scores = (f"{kind} {100 * own['all']['hota']:.1f} / {own['all']['switches']}" for kind, own in found.scores.items())
    print(f"{name}: HOTA / switches: {', '.join(scores)}", flush=True)


def kitti(root):
    def track(folder="", **options):
        given = {"poses": root / "poses_orbslam3", "labels": root / "label_02"} | options
        return jaywalk.track(root / "det_pointrcnn" / folder, "kitti", calib=root / "calib", **given)

    for name, options in VARIANTS.items():
        line(name, track(use={"tracking": {"use": "pc3t", **options}}))
    line("the detections' own boxes", track(reshape=False))
    line("no poses", track(poses=None))
    for name in ("bytetrack", "deepsort"):
        line(name, track(use={"tracking": name}))
    for kind, own in track().scores.items():
        print(kind, {name: round(100 * each["hota"], 1) for name, each in own.items() if each["objects"]})
    ours, theirs = (track("Car", labels=None, use={"tracking": name}) for name in ("pc3t", "bytetrack"))
    rates = [each.frames / each.track_seconds for each in (ours, theirs)]
    print(f"car frames a second: pc3t {rates[0]:.0f}, bytetrack {rates[1]:.0f}; {rates[0] / rates[1]:.1f}x")


def forecasts(root):
    """Print pedestrians' forecast error from labels and from tracks, over all the drives."""
    options, rows = {"detections": root / "det_pointrcnn/Pedestrian", "use": {"prediction": "constant-velocity"}}, []
    for file in sorted((root / "label_02").glob("*.txt")):
        rows += jaywalk.replay(root, sequence=file.stem, **options).analysis.forecast_causes()
    errors = pl.col("^.*_.de$")
    table = pl.DataFrame(rows).filter(category="pedestrian").group_by("cause", maintain_order=True)
    print(table.agg(pl.sum("windows"), ((errors * pl.col("windows")).sum() / pl.sum("windows")).round(3)))


def mot(root):
    for name in ("deepsort", "bytetrack"):
        scores = jaywalk.track(root, "mot", use={"tracking": name}).scores["Pedestrian"]
        print(name, {sequence: round(100 * own["hota"], 1) for sequence, own in scores.items()})


def scaling(frames=200):
    """Time PC3T on crowds of one walker per 20 m², a tenth of whom are missed in each frame."""
    for count in (50, 100, 200, 500):
        draws = np.random.default_rng(0)
        start, velocity = draws.uniform(0, np.sqrt(20 * count), (count, 2)), draws.normal(0, 0.8, (count, 2))
        at, who = np.nonzero(draws.random((frames, count)) > 0.1)
        place = start[who] + 0.1 * at[:, None] * velocity[who] + draws.normal(0, 0.05, (len(at), 2))
        same = (0, 0.9, (0.5, 0.5, 1.7), 0.0, 0.005 * np.eye(2))
        category, score, size, heading, covariance = (np.repeat([each], len(at), axis=0) for each in same)
        found = jaywalk.Detections(category, score, None, None, None, place, size, heading, covariance)
        seconds = min(
            follow(ComponentSpec.choose("tracking", "pc3t"), found, at, np.zeros((frames, 3)), 0.1)[3] for _ in range(3)
        )
        print(f"{count} objects: {1e6 * seconds / frames:.0f} µs a frame, {1e6 * seconds / frames / count:.2f} each")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds kitti-tracking and mot")
    data = parser.parse_args().data
    kitti(data / "kitti-tracking")
    forecasts(data / "kitti-tracking")
    mot(data / "mot")
    scaling()


if __name__ == "__main__":
    main()
