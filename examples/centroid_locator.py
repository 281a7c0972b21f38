"""A locator of your own: jaywalk run ncap/cpna --use localization=examples/centroid_locator.py"""

import numpy as np

from jaywalk import to_world


class CentroidLocator:
    """Place each detection at the mean of its LiDAR points, and drop those that have none."""

    def reset(self, setup):
        pass

    def locate(self, detections, context):
        kept = detections.select(np.array([len(indices) > 0 for indices in detections.points], bool))
        centres = [context.frame.points[indices, :2].mean(axis=0) for indices in kept.points]
        return kept.replace(position=to_world(np.reshape(centres, (-1, 2)), context.ego))
