"""Opens a ROS 2 bag, chooses its topics by their types, and decodes their messages."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from rosbags.interfaces import Connection, MessageDefinitionFormat
from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore

from jaywalk.core.errors import InputError
from jaywalk.logs.readers.cleaning import check_duration
from jaywalk.scenarios.drives.record import MAX_DRIVE_SECONDS
from jaywalk.stack.adapters.ros2.messages import NANOSECONDS, Message, as_nanoseconds, decode

LABELS, DETECTIONS, ODOMETRY = ("TrackedObjects", "PredictedObjects"), ("DetectedObjects",), ("Odometry",)
_TYPE = re.compile(r"(?:autoware(?:_auto)?_perception|nav|tf2)_msgs/msg/(\w+)")
_USUAL_TOPICS = (
    "/object_recognition/tracking/objects",
    "/object_recognition/objects",
    "/object_recognition/detection/objects",
    "/localization/kinematic_state",
)
"""How the names of Autoware's final outputs end. Its bags have many more topics of the same types."""


def _kind(connection: Connection) -> str:
    return known[1] if (known := _TYPE.fullmatch(connection.msgtype)) else ""


def _decoder(connection: Connection) -> Callable[[bytes], Message]:
    """Decode by the definition in the bag, or else by today's, which `autoware_auto_perception_msgs` shares."""
    form, text = connection.msgdef
    if form == MessageDefinitionFormat.NONE or not text.strip():
        return partial(decode, kind=_kind(connection))
    if form == MessageDefinitionFormat.MSG:
        types = get_types_from_msg(text, connection.msgtype)
    else:
        parts = re.split(r"^={80}\nIDL: .*\n", text, flags=re.MULTILINE)
        types = {name: each for part in parts if part.strip() for name, each in get_types_from_idl(part).items()}
    # The store turns definitions into Python, so it gets plain names only, and none of the constants' free text.
    store, plain = get_typestore(Stores.EMPTY), [name for name in types if re.fullmatch(r"\w+/msg/\w+", name)]
    store.register({name: ([], types[name][1]) for name in plain})
    return partial(store.deserialize_cdr, typename=connection.msgtype)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # Storage, decompression and decoding each have errors of their own.
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        advice = "Is it damaged or cut short? `mcap recover` and `ros2 bag reindex` mend many such files."
        raise InputError(f"{path} cannot be read as a ROS 2 bag: {cause:.200}. {advice}") from None


class Bag:
    """An open bag. Use it in a `with` block."""

    def __init__(self, path: Path, wanted: Collection[str]) -> None:
        """`wanted` are topics that the user chose among several of one type."""
        self.path, self._wanted = path, {"/" + topic.lstrip("/") for topic in wanted}

    def __enter__(self) -> "Bag":
        with _reading(self.path):
            self._reader = Reader(self.path)
            self._reader.open()
        self._connections = [each for each in self._reader.connections if each.msgcount and _kind(each)]
        return self

    def __exit__(self, *_: object) -> None:
        self._reader.close()

    def topics(self, kinds: Sequence[str]) -> list[str]:
        """Return the topics that have messages of some types, given by their short names."""
        return sorted({each.topic for each in self._connections if _kind(each) in kinds})

    def topic(self, kinds: Sequence[str]) -> str | None:
        """Return the topic to read for some types, of which the first is preferred. Raise `InputError` on a tie."""
        topics = self.topics(kinds)
        choices = [[topic for topic in topics if topic in self._wanted]]
        choices += [[topic for topic in topics if topic.endswith(usual)] for usual in _USUAL_TOPICS]
        found = next(filter(None, [*choices, *(self.topics([kind]) for kind in kinds)]), [])
        if len(found) > 1:
            raise InputError(f"{self.path} has {kinds[0]} on {' and '.join(found)}. Choose one with --topic NAME.")
        return found[0] if found else None

    def lacks(self, what: str) -> InputError:
        """Return the error for a bag without the messages that are needed."""
        listed = sorted({f"{each.topic} ({each.msgtype})" for each in self._reader.connections if each.msgcount})
        return InputError(f"{self.path} has no {what}. It has: {', '.join(listed[:20]) or 'no messages'}.")

    def check_duration(self, topic: str) -> None:
        """Raise `InputError` if a topic goes on for too long, without reading it."""
        connections = [each for each in self._connections if each.topic == topic]
        with _reading(self.path):
            _, first, _ = next(self._reader.messages(connections))
            if next(self._reader.messages(connections, first + int(MAX_DRIVE_SECONDS + 1) * NANOSECONDS), None):
                check_duration(self.path, (self._reader.end_time - first) / NANOSECONDS)

    def messages(self, *topics: str | None) -> Iterator[tuple[str, int, Message]]:
        """Yield the topic, the time of recording, ns, and the content of each message on some topics."""
        if not (connections := [each for each in self._connections if each.topic in topics]):
            return
        with _reading(self.path):
            decoders = {each.id: _decoder(each) for each in connections}
            for connection, recorded, data in self._reader.messages(connections):
                yield connection.topic, recorded, decoders[connection.id](data)


def stamp(header: Message, recorded: int) -> float:
    """Return the time in a header, s, or the time of recording if the publisher left it at zero."""
    return (as_nanoseconds(header.stamp) or recorded) / NANOSECONDS
