"""A black box of your own: jaywalk run ncap/cpna --stack lidar --use perception=examples/object_list_box.py"""

import numpy as np

from jaywalk import Category, Tracks, to_world


class ObjectListBox:
    """Take a LiDAR sweep, and list the small things ahead. Replace its body by the calls to your own system."""

    def reset(self, setup):
        self.dt, self.objects, self.next_id = setup.dt, {}, 0

    def perceive(self, context):
        x, y, z, _ = (points := context.frame.points).T
        left, before, self.objects = points[(z > 0.4) & (z < 1.6) & (x > 2) & (np.abs(y) < 6), :2], self.objects, {}
        while len(left):
            distance = np.linalg.norm(left - left[0], axis=1)
            group, left = left[distance < 1.5], left[distance >= 1.5]
            if len(group) >= 3 and np.ptp(group, axis=0).max() < 0.9:
                # The points are in the ego's frame, and tracks are in the world's.
                self.follow(to_world(group.mean(axis=0), context.ego), before)
        count, states = len(self.objects), np.reshape(list(self.objects.values()), (-1, 2, 2))
        return Tracks(
            id=np.array(list(self.objects)),
            category=np.full(count, Category.PEDESTRIAN),
            position=states[:, 0],
            velocity=states[:, 1],
            size=np.tile([0.5, 0.5, 1.7], (count, 1)),
            heading=np.zeros(count),
        )

    def follow(self, position, before):
        old = next((key for key, (place, _) in before.items() if np.linalg.norm(position - place) < 0.7), None)
        if old is None:
            self.objects[self.next_id], self.next_id = (position, np.zeros(2)), self.next_id + 1
        else:
            place, velocity = before.pop(old)
            self.objects[old] = position, 0.7 * velocity + 0.3 * (position - place) / self.dt

    def close(self):
        """Stop here whatever the constructor has started. jaywalk calls this once."""
