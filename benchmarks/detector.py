"""Measure the recall and precision of the camera detector on held-out streets, by range, occlusion and light.

Boxes match at IoU 0.5. A box on a real pedestrian outside the row's group is ignored. Any other pedestrian box is a
false positive, and counts against every row in whose range band a pedestrian of that image height could stand.
"""

import argparse

import numpy as np

from jaywalk.core.assignment import greedy_pairs
from jaywalk.core.geometry.boxes import image_iou
from jaywalk.core.geometry.frames import to_ego
from jaywalk.core.records import Context, Setup
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, Category
from jaywalk.core.world.rig import Camera, Rig
from jaywalk.core.world.weather import Weather
from jaywalk.perception.camera.yolo import YoloDetector, YoloSettings
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.training.street_scenes import street_frames

WEATHERS = {
    "day": Weather(),
    "dusk": Weather(light="dusk"),
    "night, lit": Weather(light="night"),
    "night, unlit": Weather(light="night", street_lamps=False),
    "rain": Weather(rain=0.8),
    "fog, 60 m": Weather(fog=0.5),
}
HEADLINE = (0, 30, 0.5, 1.01)
BY_DAY = [
    (0, 15, 0.5, 1.01),
    (15, 30, 0.5, 1.01),
    (30, 50, 0.5, 1.01),
    (0, 30, 0.9, 1.01),
    (0, 30, 0.5, 0.9),
    (0, 30, 0.25, 0.5),
]
SHORTEST, TALLEST = 1.0, 2.0


def measure(detector, split, streets, weather):
    """Return each pedestrian's range, visible share and whether it was detected, and each false positive's height."""
    simulator, rig, people, false_heights = EmbeddedSimulator(), Rig.of(lidar=None), [], []
    for street in streets:
        for (frame, truth), _ in street_frames(simulator, rig, split, street, weather, frames=2):
            instance = simulator.world.instance
            setup = Setup(rig, instance.scenario.ego.vehicle, instance.road, instance.route)
            found = detector.detect(Context(truth.time, truth.ego, frame, setup))
            boxes = found.image_box[found.category == Category.PEDESTRIAN]
            share = truth.visibility.camera_share[:, 0]
            actors = np.flatnonzero((CATEGORY_OF_KIND[truth.actor_states.kind] == Category.PEDESTRIAN) & (share > 0))
            iou = image_iou(boxes, truth.visibility.image_box[actors, 0])
            paired = greedy_pairs(np.where(iou >= 0.5, -iou, np.inf))
            ranges = np.hypot(*to_ego(truth.actor_states.position[actors, :2], truth.ego).T)
            people.append(np.column_stack([ranges, share[actors], np.isin(np.arange(len(actors)), paired)]))
            false_heights.append((boxes[:, 3] - boxes[:, 1])[paired < 0])
    return np.concatenate(people), np.concatenate(false_heights)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streets", type=int, default=300)
    parser.add_argument("--weights", default="bundled")
    parser.add_argument("--split", choices=["train", "test"], default="test")
    parser.add_argument("--light", choices=WEATHERS, nargs="*", default=list(WEATHERS))
    arguments = parser.parse_args()
    # Training never gets this far, so these streets of its split serve for validation.
    first = 1_000_000 if arguments.split == "train" else 0
    detector, focal = YoloDetector(YoloSettings(weights=arguments.weights)), Camera().focal
    print("| Light | Range, m | Visible | Pedestrians | Recall | Precision |\n| --- | --- | --- | --- | --- | --- |")
    for light in arguments.light:
        people, false_heights = measure(
            detector, arguments.split, range(first, first + arguments.streets), WEATHERS[light]
        )
        ranges, share, found = people.T
        for near, far, least, most in [HEADLINE, *BY_DAY * (light == "day")]:
            hits = found[(near < ranges) & (ranges <= far) & (least <= share) & (share < most)]
            false_positives = np.count_nonzero(
                (SHORTEST * focal / far <= false_heights) & (false_heights * near <= TALLEST * focal)
            )
            precision = f"{hits.sum() / (hits.sum() + false_positives):.3f}" if (least, most) == HEADLINE[2:] else ""
            print(
                f"| {light} | {near}-{far} | {least:g}-{min(most, 1):g} |",
                f"{len(hits)} | {hits.mean():.3f} | {precision} |",
            )


if __name__ == "__main__":
    main()
