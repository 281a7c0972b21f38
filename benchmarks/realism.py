"""Measure whether a detector that was trained only on photographs recognizes the rendered actors.

It runs facebook/detr-resnet-50 on held-out streets by day. It needs the `hf` extra, and downloads the model.
"""

import argparse

import numpy as np
import torch
from transformers import AutoImageProcessor, AutoModelForObjectDetection

from jaywalk.core.geometry.boxes import image_iou
from jaywalk.core.geometry.frames import to_ego
from jaywalk.core.world.kinds import Kind
from jaywalk.core.world.rig import Rig
from jaywalk.core.world.weather import Weather
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.training.street_scenes import street_frames

MODEL = "facebook/detr-resnet-50"
GROUPS = {
    "pedestrians": ({Kind.ADULT, Kind.CHILD}, {"person"}),
    "vehicles": ({Kind.CAR, Kind.VAN, Kind.BUS}, {"car", "truck", "bus"}),
}
RANGE, UNOCCLUDED, SCORE, IOU = 25.0, 0.95, 0.5, 0.5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streets", type=int, default=100)
    parser.add_argument("--split", choices=["train", "test"], default="test")
    arguments = parser.parse_args()
    processor, model = AutoImageProcessor.from_pretrained(MODEL), AutoModelForObjectDetection.from_pretrained(MODEL)
    simulator, found = EmbeddedSimulator(), {group: [] for group in GROUPS}
    for street in range(arguments.streets):
        for (frame, truth), _ in street_frames(simulator, Rig.of(), arguments.split, street, Weather(), frames=1):
            image = frame.image().copy()
            with torch.inference_mode():
                output = model(**processor(images=image, return_tensors="pt"))
            result = processor.post_process_object_detection(output, SCORE, [image.shape[:2]])[0]
            names = [model.config.id2label[label] for label in result["labels"].tolist()]
            pixels = simulator.world.cameras[0].labels(truth.actor_states, truth.ego).actors
            near = np.hypot(*to_ego(truth.actor_states.position[:, :2], truth.ego).T) <= RANGE
            for actor in np.flatnonzero(near & (truth.visibility.camera_share[:, 0] >= UNOCCLUDED)):
                rows, columns = np.nonzero(pixels == actor + 1)
                drawn = np.array([[columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]], dtype=float)
                overlaps = image_iou(drawn, result["boxes"].double().numpy())[0]
                for group, (kinds, labels) in GROUPS.items():
                    if truth.actor_states.kind[actor] in kinds:
                        hits = (iou >= IOU and name in labels for iou, name in zip(overlaps, names, strict=True))
                        found[group].append(any(hits))
    for group, hits in found.items():
        print(f"{group}: found {sum(hits)} of {len(hits)} ({np.mean(hits):.1%})")


if __name__ == "__main__":
    main()
