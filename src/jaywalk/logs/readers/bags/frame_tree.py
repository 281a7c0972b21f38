"""Where each frame of a bag lies in the world at any time, from its transforms and its odometry."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.spatial.transform import Rotation

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError
from jaywalk.logs.readers.bags.topics import ODOMETRY, Bag, stamp
from jaywalk.stack.adapters.ros2.frames import BASE_LINK, MAP, Placement
from jaywalk.stack.adapters.ros2.messages import Message

_BODY_FRAMES = (BASE_LINK, "base_footprint", "")
_RESTART = 1.0
"""Stamps that go back by more, s, are from a clock that was restarted."""


class _Link(NamedTuple):
    parent: str
    times: Floats
    """(T,) s."""
    poses: Floats
    """(T, 7) the child's origin, m, and its quaternion, x, y, z, w, whose sign never jumps."""

    def at(self, times: Floats) -> tuple[Rotation, Floats]:
        after = np.minimum(np.searchsorted(self.times, times), len(self.times) - 1)
        before = np.maximum(after - 1, 0)
        share = np.clip((times - self.times[before]) / np.maximum(self.times[after] - self.times[before], 1e-9), 0, 1)
        poses = self.poses[before] + share[:, None] * (self.poses[after] - self.poses[before])
        return Rotation.from_quat(poses[:, 3:]), poses[:, :3]


def _link(parent: str, samples: list[list[float]]) -> _Link:
    rows = np.array(samples)
    rows = rows[np.isfinite(rows).all(axis=1) & rows[:, 4:].any(axis=1)]
    rows = rows[np.unique(rows[:, 0], return_index=True)[1]]
    rows[1:, 4:] *= np.cumprod(np.where((rows[1:, 4:] * rows[:-1, 4:]).sum(axis=1) < 0, -1, 1))[:, None]
    return _Link(parent, rows[:, 0].copy(), rows[:, 1:])


def _sample(time: float, place: Message, turn: Message) -> list[float]:
    return [time, place.x, place.y, place.z, turn.x, turn.y, turn.z, turn.w]


class FrameTree:
    """The world is the frame at the root of `base_link`'s chain, which is `map` wherever a bag has that."""

    def __init__(self, bag: Bag) -> None:
        self._path, transforms = bag.path, bag.topics(["TFMessage"])
        odometry, samples, from_odometry = bag.topic(ODOMETRY), defaultdict(list), defaultdict(list)
        for topic in [odometry] if odometry else [topic for topic in transforms if not topic.endswith("static")]:
            bag.check_duration(topic)
        for topic, recorded, message in bag.messages(odometry, *transforms):
            for each in [message] if topic == odometry else message.transforms:
                frames = each.child_frame_id.lstrip("/"), each.header.frame_id.lstrip("/")
                time = 0.0 if topic.endswith("static") else stamp(each.header, recorded)
                if topic != odometry:
                    samples[frames].append(_sample(time, each.transform.translation, each.transform.rotation))
                elif frames[0] in _BODY_FRAMES:
                    pose = each.pose.pose
                    from_odometry[frames[1] or MAP].append(_sample(time, pose.position, pose.orientation))
        has_parent = any(child == BASE_LINK for child, _ in samples)
        for parent, rows in from_odometry.items():
            if parent == MAP or not has_parent:
                samples = defaultdict(
                    list, {frames: each for frames, each in samples.items() if frames[0] != BASE_LINK}
                )
                samples[BASE_LINK, parent] = rows
        links = ((child, _link(parent, rows)) for (child, parent), rows in samples.items() if child != MAP)
        # Of two parents, a frame keeps the one with more samples.
        self._links = {
            child: link for child, link in sorted(links, key=lambda each: len(each[1].times)) if len(link.times)
        }
        chain, self.world = self._chain(BASE_LINK)
        if not chain or len(times := max((link.times for link in chain), key=len)) < 2:
            raise bag.lacks(f"poses of {BASE_LINK}, as nav_msgs/msg/Odometry or on /tf")
        self._times = times
        for (child, _), rows in samples.items():
            if child == BASE_LINK and (back := -np.diff([row[0] for row in rows]).min(initial=0)) > _RESTART:
                raise InputError(f"{bag.path}: the ego's stamps go back by {back:,.1f} s. Cut the bag at that restart.")

    def _chain(self, frame: str) -> tuple[list[_Link], str]:
        """Return the links from a frame up to its root, and that root."""
        chain: list[_Link] = []
        while frame in self._links and len(chain) <= len(self._links):
            chain.append(self._links[frame])
            frame = chain[-1].parent
        return chain, frame

    def _at(self, frame: str, times: Floats) -> tuple[Floats, Floats]:
        """Return the (T, 3, 3) axes and the (T, 3) origins of a frame."""
        (chain, root), origins = self._chain(frame.lstrip("/")), np.zeros((len(times), 3))
        if root != self.world:
            raise InputError(
                f"{self._path}: no transform joins the frame '{frame}' of the objects to '{self.world}', in which "
                "the ego moves. Record /tf and /tf_static too."
            )
        axes = np.tile(np.eye(3), (len(times), 1, 1))
        for turn, shift in (link.at(times) for link in chain):
            axes, origins = turn.as_matrix() @ axes, turn.apply(origins) + shift
        return axes, origins

    def placement(self, frame: str, time: float) -> Placement:
        """Return where a frame lies in the world. Raise `InputError` if nothing says."""
        axes, origins = self._at(frame, np.array([time]))
        return Placement(axes[0], origins[0])

    def base_link(self) -> pl.DataFrame:
        """Return `time`, `x`, `y` and `heading` of `base_link`, at each of its stamps."""
        axes, origins = self._at(BASE_LINK, self._times)
        heading = np.arctan2(axes[:, 1, 0], axes[:, 0, 0])
        return pl.DataFrame({"time": self._times, "x": origins[:, 0], "y": origins[:, 1], "heading": heading})
