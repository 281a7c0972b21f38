"""Turns a bag's lists of Autoware objects into tables in the world frame."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError
from jaywalk.core.world.kinds import CATEGORY_NAMES
from jaywalk.logs.readers.bags.frame_tree import FrameTree
from jaywalk.logs.readers.bags.topics import Bag, stamp
from jaywalk.scenarios.drives.record import POSE, SIZE
from jaywalk.stack.adapters.ros2.messages import Message
from jaywalk.stack.adapters.ros2.objects import bodies_in, faces_backwards, score_of

_NUMBERS = ("time", *POSE, *SIZE, "score", "category", "id")
_SHORT_ID = 8


class ObjectLists(NamedTuple):
    """The messages of one topic."""

    rows: pl.DataFrame
    """A row for each object of each message: its time, pose, size, score and category, and its id if it has one."""
    times: Floats
    """(F,) the stamps of all messages, s."""


def _names(uuids: list[bytes]) -> list[str]:
    """Return the start of each UUID, or its end or all of it if that tells them apart."""
    cuts = (slice(_SHORT_ID), slice(-_SHORT_ID, None), slice(None))
    choices = ([uuid.hex()[cut] for uuid in uuids] for cut in cuts)
    return next(names for names in choices if len(set(names)) == len(names))


def _rows(message: Message, time: float, tree: FrameTree, ids: dict[bytes, int]) -> Floats:
    """Return (N, 10) `_NUMBERS`."""
    frame = tree.placement(message.header.frame_id if message.objects else tree.world, time)
    bodies = bodies_in(message, frame)
    objects, columns = bodies.objects, bodies.columns
    if message.__msgtype__.endswith("DetectedObjects"):
        numbers = [0] * len(objects)
    else:
        numbers = [ids.setdefault(item.object_id.uuid.tobytes(), len(ids)) for item in objects]
    heading = columns["heading"] + math.pi * np.array([*map(faces_backwards, objects)])
    rest = columns["size"], [*map(score_of, objects)], columns["category"], numbers
    return np.column_stack([np.full(len(objects), time), columns["position"], heading, *rest])


def read_object_lists(bag: Bag, topic: str, tree: FrameTree, skips: Counter[str]) -> ObjectLists:
    """Read a topic of detected, tracked or predicted objects. Of messages with one stamp, the last counts."""
    ids, by_time = dict[bytes, int](), dict[float, Floats]()
    for _, recorded, message in bag.messages(topic):
        time = stamp(message.header, recorded)
        try:
            by_time[time] = _rows(message, time, tree, ids)
        except InputError:
            raise
        except ValueError as error:
            skips[f"messages with {error}"] += 1
    rows = pl.DataFrame(np.concatenate([np.empty((0, len(_NUMBERS))), *by_time.values()]), _NUMBERS, orient="row")
    named = {"category": CATEGORY_NAMES, "id": _names([*ids]) or [""]}
    texts = (pl.Series(name, names).gather(rows[name].cast(pl.Int64)) for name, names in named.items())
    return ObjectLists(rows.with_columns(texts), np.sort([*by_time]))
