"""Score `ground-plane` distances on KITTI's labelled boxes, and Multiverse's image forecasts on JAAD's tracks."""

import sys
from pathlib import Path

# This script reports as error_propagation.py does, which is one folder up.
sys.path.append(str(Path(__file__).parents[1]))

import argparse
from collections import Counter
from itertools import pairwise

import numpy as np
from error_propagation import FORECASTERS, RANGES, cell
from lxml import etree
from numpy.lib.stride_tricks import sliding_window_view

from jaywalk.core.records import Context, Detections, Ego, Setup
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, Category
from jaywalk.core.world.rig import Vehicle
from jaywalk.core.world.road import Road
from jaywalk.perception.locator import GroundPlaneLocator
from jaywalk.prediction.multiverse.grid import AHEAD, COLUMNS, ROWS, SEEN, UNSEEN, Grids
from jaywalk.sim.logs import kitti_files
from jaywalk.sim.logs.kitti_drives import open_kitti
from jaywalk.sim.logs.kitti_geometry import KIND_OF_TYPE
from jaywalk.stack.components import ComponentSpec

FRAMES_A_STEP = 12


def kitti(folder):
    """Score the labels that are not truncated. The camera is taken to be level and 1.65 m up."""
    parts = []
    for path in sorted((folder / "label_02").glob("*.txt")):
        drive, labels = (
            open_kitti(folder, path.stem, folder / "det_pointrcnn", None, None),
            kitti_files.read_objects([path], Counter()),
        )
        labels = labels.select(labels.truncated == 0)
        category = CATEGORY_OF_KIND[KIND_OF_TYPE[labels.type]]
        found = Detections(category, np.ones(len(labels)), labels.image_box + np.tile(drive.view[:2], 2))
        context = Context(0.0, Ego(0, 0, 0, 0), None, Setup(drive.rig, Vehicle(), Road(()), None))
        true = np.hypot(labels.place[:, 0], labels.place[:, 2])
        parts.append(
            np.column_stack([category, true, np.hypot(*GroundPlaneLocator().locate(found, context).position.T) - true])
        )
    category, true, errors = np.concatenate(parts).T
    kinds = (Category.PEDESTRIAN, Category.CYCLIST, Category.CAR)
    groups = {kind.name.lower(): category == kind for kind in kinds} | {
        "all three": (known := np.isin(category, kinds))
    }
    groups |= {f"{near} to {far} m": known & (near <= true) & (true < far) for near, far in pairwise(RANGES)}
    for name, rows in groups.items():
        print(f"KITTI, {name:12} {rows.sum():6} boxes: {cell(errors[rows])}, bias {errors[rows].mean():+.2f} m")


def jaad_windows(folder):
    """Yield (N, 20, 4) boxes of single people at 2.5 Hz, starting at every third frame."""
    for path in sorted((folder / "annotations").glob("*.xml")):
        for track in etree.parse(path).iterfind("track"):
            boxes = np.array([[float(box.get(key)) for key in ("frame", "xtl", "ytl", "xbr", "ybr")] for box in track])
            if track.get("label") != "people" and len(boxes) > (span := FRAMES_A_STEP * (SEEN + AHEAD - 1)):
                windows = sliding_window_view(boxes, span + 1, axis=0)[::3, :, ::FRAMES_A_STEP].swapaxes(1, 2)
                yield windows[windows[:, -1, 0] - windows[:, 0, 0] == span, :, 1:]


def jaad(folder):
    """Score the forecasts without scene classes or ego-motion compensation, since the data has no images or poses."""
    boxes = np.concatenate(tracks := list(jaad_windows(folder)))
    feet = (boxes[..., 0] + boxes[..., 2]) / 2 + 1j * boxes[..., 3]
    past, future = feet[:, :SEEN], feet[:, SEEN:]
    grids, scenes = (
        Grids(past[:, -1], boxes[:, SEEN - 1, 3] - boxes[:, SEEN - 1, 1]),
        np.full((len(boxes), ROWS, COLUMNS), UNSEEN),
    )
    paths = {"constant velocity": (past[:, -1:] + (past[:, -1:] - past[:, -2:-1]) * np.arange(1, AHEAD + 1))[:, None]}
    for name, spec in FORECASTERS.items():
        paths[name] = (
            ComponentSpec.choose("prediction", spec | {"modes": 20}).build().in_image(past, grids, scenes).paths
        )
    print(f"JAAD, {len(boxes)} windows of {len(tracks)} people. ADE and FDE in pixels of 1920 x 1080")
    for name, modes in paths.items():
        gaps = np.abs(modes - future[:, None])
        least, top = (
            f"{each.mean(axis=2).min(axis=1).mean():.0f} / {each[..., -1].min(axis=1).mean():.0f}"
            for each in (gaps, gaps[:, :1])
        )
        print(f"  {name:18} best mode {least}, likeliest mode {top}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="A folder with kitti-tracking and jaad.")
    data = parser.parse_args().data
    kitti(data / "kitti-tracking")
    jaad(data / "jaad")
