"""A detector of your own: jaywalk run ncap/cpna --use detection=examples/grid_detector.py"""

import numpy as np

from jaywalk import Category, Detections, point_sets


class GridDetector:
    """Report a pedestrian in every square metre ahead that holds a few waist-high LiDAR points."""

    stateless = True

    def reset(self, setup):
        pass

    def detect(self, context):
        x, y, z, _ = context.frame.points.T
        raised = np.flatnonzero((z > 0.4) & (z < 1.6) & (x > 2) & (x < 45) & (np.abs(y) < 5))
        squares = 100 * np.floor(x[raised]) + np.floor(y[raised])
        groups = [raised[squares == square] for square in np.unique(squares)]
        groups = [group for group in groups if len(group) >= 3]
        return Detections(
            category=np.full(len(groups), Category.PEDESTRIAN),
            score=np.full(len(groups), 0.7),
            points=point_sets(groups),
        )
