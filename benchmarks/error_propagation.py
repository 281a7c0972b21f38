"""Reproduce Tables 2 to 4 of the error-propagation paper with exact ground truth, and count collisions.

The networks from before fine-tuning, and Multiverse without SimAug, are in weights/ beside this file.
"""

import argparse
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from closed_loop import episodes, plan_of, summary
from shapely import Point, distance, polygons

from jaywalk.core.geometry.boxes import corners
from jaywalk.core.geometry.frames import to_ego
from jaywalk.core.world.kinds import CATEGORY_NAMES, CATEGORY_OF_KIND
from jaywalk.core.world.rig import Camera, Rig
from jaywalk.loop.matching import match_detections
from jaywalk.perception.distance.depth import depth_map
from jaywalk.perception.distance.lidar_rule import LidarRuleSettings, nearest_points
from jaywalk.prediction.multiverse.grid import AHEAD
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.training.multiverse.walks import walks_of
from jaywalk.training.street_scenes import context_of, street_frames

WEIGHTS = Path(__file__).parent / "weights"
LOCATORS = {
    "ground-plane": "ground-plane",
    "cdr, true boxes": {"use": "cdr", "model": str(WEIGHTS / "cdr-true-boxes.pt")},
    "cdr": "cdr",
    "depth": "depth",
    "lidar-rule": "lidar-rule",
}
FORECASTERS = {
    "no SimAug": {"use": "multiverse", "model": str(WEIGHTS / "multiverse-no-simaug.pt")},
    "true boxes": {"use": "multiverse", "model": str(WEIGHTS / "multiverse-true-boxes.pt")},
    "fine-tuned": {"use": "multiverse"},
}
UNSEEN_MOUNTING = {"name": "unseen", "x": -2, "y": 2.5, "z": 5.5, "yaw_deg": -22, "pitch_deg": 15, "fov_deg": 85}
RANGES = (0, 10, 20, 40, np.inf)


def forecast_errors(stages, sim_step, past, future, camera):
    """Yield each forecaster's name, and its (N, 4) minADE and minFDE in pixels and then in metres."""
    view, grids = sim_step.views[camera], sim_step.views[camera].grids(past[:, -1])
    seen, scenes = view.to_image(past), grids.scenes(sim_step.classes[camera], view.camera)
    paths = {name: stage.in_image(seen, grids, scenes).paths for name, stage in stages.items()}
    paths["constant velocity"] = (seen[:, -1:] + (seen[:, -1:] - seen[:, -2:-1]) * np.arange(1, AHEAD + 1))[:, None]
    paths["fine-tuned, top 1"] = paths["fine-tuned"][:, :1]
    for name, pixels in paths.items():
        gaps = np.abs(pixels - view.to_image(future)[:, None]), np.abs(view.to_ground(pixels) - future[:, None])
        yield name, np.column_stack([each.min(axis=1) for gap in gaps for each in (gap.mean(axis=2), gap[..., -1])])


def forecasts(split, seeds):
    stages = {
        name: ComponentSpec.choose("prediction", spec | {"modes": 20}).build() for name, spec in FORECASTERS.items()
    }
    stack = {"extends": "camera", "prediction": "kinematic"}
    runs = {
        "": plan_of([f"urban/{split}"], split, seeds, stack, "planner"),
        "unseen mounting, ": plan_of(
            [f"urban/{split}"], split, seeds, {"extends": "ideal", "rig": {"cameras": [UNSEEN_MOUNTING]}}, "planner"
        ),
    }
    found = defaultdict(list)
    for label, plan in runs.items():
        for spec in map(plan.spec, range(len(plan))):
            for sim_step, future in walks_of(spec, EmbeddedSimulator(), stages["fine-tuned"].network.segmenter):
                # As in the paper, a window counts if the person stays in the image.
                rows = np.flatnonzero(np.isfinite(future + sim_step.true[:, -1:]).all(axis=1))
                rows = rows[sim_step.views[0].shows(future[rows, -1])]
                for source, past in {
                    "true boxes": sim_step.true,
                    **({} if label else {"tracks": sim_step.tracked}),
                }.items():
                    for name, errors in (
                        forecast_errors(stages, sim_step, past[rows], future[rows], 0) if len(rows) else ()
                    ):
                        found[f"{label}from {source}", name].append(errors)
    print("Table 2. minADE and minFDE of 20 modes, 4.8 s ahead: in pixels of a 640 x 320 image, and in metres")
    for (source, name), parts in found.items():
        print(
            f"  {source:34} {name:18} {sum(map(len, parts)):5} {np.concatenate(parts).mean(axis=0).round(2)}",
            flush=True,
        )


def range_errors(split, streets):
    """Return a row of range errors for each true positive, and the depth network's mean relative error."""
    simulator, rig, camera, rows, relative = EmbeddedSimulator(), Rig.of(), Camera(), [], []
    detector, locators = (
        ComponentSpec.choose("detection", "yolo").build(),
        [ComponentSpec.choose("localization", each).build() for each in LOCATORS.values()],
    )
    for street in range(100_000, 100_000 + streets):
        for sim_step, _ in street_frames(simulator, rig, split, street, frames=2):
            truth, context = sim_step.truth, context_of(simulator, rig, sim_step)
            actor_ids = match_detections(found := detector.detect(context), truth)
            actors, found = actor_ids[actor_ids >= 0], found.select(actor_ids >= 0)
            ranges = np.full((len(actors), len(locators) + 1), np.nan)
            for column, locator in enumerate(locators):
                located = locator.locate(found.replace(key=np.arange(len(found))), context)
                ranges[located.key, column] = np.hypot(*(to_ego(located.position, truth.ego) - camera.position[:2]).T)
            ranges[:, -1] = nearest_points(sim_step.frame.points, found.image_box, camera, LidarRuleSettings())[:, 0]
            outlines = to_ego(corners(truth.actor_states.boxes[actors]).reshape(-1, 2), truth.ego).reshape(-1, 4, 2)
            centre, near = (
                np.hypot(*(outlines.mean(axis=1) - camera.position[:2]).T),
                distance(polygons(outlines), Point(camera.x, camera.y)),
            )
            errors = ranges - np.column_stack([*[centre] * len(locators), near])
            rows.append(
                np.column_stack(
                    [
                        CATEGORY_OF_KIND[truth.actor_states.kind[actors]],
                        centre,
                        truth.visibility.camera_share[actors, 0],
                        errors,
                    ]
                )
            )
            true = simulator.world.cameras[0].labels(truth.actor_states, truth.ego).depth
            guessed = cv2.resize(depth_map(locators[3].network, sim_step.frame.image(), camera), true.shape[::-1])
            relative.append(np.abs(guessed[true < 80].clip(max=80) / true[true < 80] - 1).mean())
    return np.concatenate(rows), np.mean(relative)


def cell(errors):
    known = np.abs(errors[np.isfinite(errors)])
    return f"{known.mean():.2f}/{known.std():.2f}/{np.percentile(known, 95):.2f}" if len(known) else "-"


def distances(split, streets):
    table, relative = range_errors(split, streets)
    (category, centre, share), errors = table[:, :3].T, table[:, 3:]
    groups = {name: category == index for index, name in enumerate(CATEGORY_NAMES[:5])}
    groups |= {f"{near} to {far} m": (near <= centre) & (centre < far) for near, far in pairwise(RANGES)}
    print("Tables 3 and 4. MAE/deviation/95th percentile of the range to the centre, m:", " | ".join(LOCATORS))
    for name, rows in (groups | {"within 30 m": centre < 30, "all": centre > 0}).items():
        labelled = np.isfinite(errors[rows, -1]).mean()
        print(
            f"  {name:14} {rows.sum():5}",
            *(f"{cell(column):18}" for column in errors[rows, :-1].T),
            f"of {labelled:.0%}",
        )
    print(f"The depth network's absolute relative error, unscaled, on pixels within 80 m: {relative:.3f}")
    print("The LiDAR rule as a label, against the true range to the nearest side; then bias, and share over 2 m off")
    for name, rows in {
        "over 90 % visible": share >= 0.9,
        "50 to 90 %": (share >= 0.5) & (share < 0.9),
        "under 50 %": share < 0.5,
    }.items():
        for who, own in (("people", category == 0), ("vehicles", category >= 3)):
            known = errors[rows & own & np.isfinite(errors[:, -1]), -1]
            print(
                f"  {who:9} {name:18} {len(known):4} of {(rows & own).sum():4}",
                f"{cell(known):18} {known.mean():+.2f} {np.mean(abs(known) > 2):.0%}",
                flush=True,
            )


def collisions(split, seeds):
    true_positions = {"localization": "oracle"}
    arms = {"true distances": true_positions, "true boxes, cdr": {"detection": "oracle", "localization": "cdr"}}
    arms |= {name: {"localization": spec} for name, spec in LOCATORS.items()}
    arms["lidar-rule"] |= {"rig": {"lidar": {}}}
    arms |= {f"multiverse, {name}": {"prediction": FORECASTERS[name]} for name in ("true boxes", "fine-tuned")}
    print("Collisions with aeb, each compared with the stack with true distances")
    reference = None
    for name, changes in arms.items():
        table = episodes(
            [f"urban/{split}"], split, seeds, {"extends": "camera", "prediction": "kinematic"} | changes, "aeb"
        )
        print(f"  {name:24} {summary(table, reference)}", flush=True)
        reference = table if reference is None else reference


if __name__ == "__main__":
    parts = {"forecasts": (forecasts, 3), "distances": (distances, 300), "collisions": (collisions, 3)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="|".join(parts))
    parser.add_argument("--split", default="test")
    parser.add_argument("--size", type=int, help="Seeds, or streets.")
    arguments = parser.parse_args()
    for run, size in map(parts.get, arguments.parts):
        run(arguments.split, arguments.size or size)
