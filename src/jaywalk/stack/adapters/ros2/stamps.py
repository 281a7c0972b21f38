"""Reads a reply's stamp, and says what is wrong with one that belongs to no step."""

import time

from jaywalk.stack.adapters.ros2.messages import NANOSECONDS, Message, as_nanoseconds

_TOLERANCE = 1_000_000
"""A stamp that has been through a float is still the same within this, ns."""
_DAY = 86_400


def stamp_of(reply: Message) -> int:
    """Return the stamp of a list of objects or of a control command, ns."""
    if hasattr(reply, "header"):
        return as_nanoseconds(reply.header.stamp)
    return as_nanoseconds(reply.stamp) or as_nanoseconds(reply.longitudinal.stamp)


def is_same(stamp: int, other: int) -> bool:
    """Tell whether two stamps mean the same time."""
    return abs(stamp - other) <= _TOLERANCE


def what_is_wrong(stamp: int, expected: int) -> str:
    """Describe a stamp that is not the expected one, and how to mend it."""
    seconds, copy = (stamp - expected) / NANOSECONDS, "Copy the stamp of the input into the reply"
    if stamp == 0:
        return f"a zero stamp. {copy}"
    if abs(stamp / NANOSECONDS - time.time()) < _DAY:
        return f"a wall-clock stamp. {copy}, or set the node's parameter use_sim_time"
    if seconds > 0:
        return f"a stamp {seconds:.3g} s in the future. {copy}"
    return f"a stale stamp, {-seconds:.3g} s older than the step. {copy}"
