"""A DDS participant that carries ROS messages, and knows who else publishes and subscribes."""

import atexit
import logging
from functools import cache
from time import monotonic
from typing import Any, NamedTuple, Self

from cyclonedds.builtin import BuiltinDataReader, BuiltinTopicDcpsPublication, BuiltinTopicDcpsSubscription
from cyclonedds.core import DDSException, InstanceState, ReadCondition, SampleState, ViewState, WaitSet
from cyclonedds.domain import Domain, DomainParticipant
from cyclonedds.idl import IdlStruct, make_idl_struct, types
from cyclonedds.log import set_log_sink
from cyclonedds.pub import DataWriter
from cyclonedds.qos import Policy, Qos
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic
from rosbags.interfaces import Nodetype

from jaywalk.stack.adapters.ros2.messages import FULL_NAMES, NANOSECONDS, STORE, Message, encode

_POLICY: Any = Policy
"""Its members are made at run time."""
_UNREAD = SampleState.NotRead | ViewState.Any | InstanceState.Any
_DEPTH, _MANY = 32, 256
_PREFIX = "rt"


class Endpoint(NamedTuple):
    """A publisher or a subscriber of another participant."""

    topic: str
    type: str
    """As in `sensor_msgs/msg/Image`."""
    publishes: bool
    reliable: bool
    latched: bool
    """Its durability is transient-local."""


class _Bytes(IdlStruct):
    """A sample that is CDR already. Cyclone's own serialiser takes ten times as long as that of rosbags."""

    def __init__(self, cdr: bytes) -> None:
        self.cdr = cdr

    def serialize(self, *_: Any, **__: Any) -> bytes:
        return self.cdr

    @classmethod
    def deserialize(cls, data: bytes, *_: Any, **__: Any) -> Self:
        return cls(data)

    deserialize_key = deserialize


def _member_type(kind: Nodetype, detail: Any) -> Any:
    if kind == Nodetype.BASE:
        return {"string": str, "bool": bool}.get(detail[0]) or getattr(types, detail[0])
    if kind == Nodetype.NAME:
        return _sample_class(detail)
    item, length = detail
    container: Any = types.array if kind == Nodetype.ARRAY else types.sequence
    return container[_member_type(*item), length] if length else container[_member_type(*item)]


@cache
def _sample_class(full_name: str) -> Any:
    """Return a type as DDS knows it. Peers may compare its structure with their own."""
    package, _, name = full_name.split("/")
    members = {member: _member_type(*field) for member, field in STORE.fielddefs[full_name][1]}
    return make_idl_struct(name, f"{package}::msg::dds_::{name}_", members, dataclassify=False, bases=(_Bytes,))


def _qos(*, reliable: bool, latched: bool = False, depth: int = _DEPTH) -> Qos:
    return Qos(
        _POLICY.Reliability.Reliable(NANOSECONDS) if reliable else _POLICY.Reliability.BestEffort,
        _POLICY.Durability.TransientLocal if latched else _POLICY.Durability.Volatile,
        _POLICY.History.KeepLast(depth),
        _POLICY.DataRepresentation(use_cdrv0_representation=True),
        _POLICY.TypeConsistency.AllowTypeCoercion(ignore_member_names=True),
        _POLICY.IgnoreLocal.Participant,
    )


_malformed: dict[int, str] = {}
"""By domain, Cyclone's latest note of a message that it dropped because it did not fit its type."""


def _log(_: object, note: Any) -> None:
    logging.getLogger("jaywalk").debug("Cyclone DDS: %s", note.message.strip())
    if "deserialization" in note.message:
        _malformed[note.domid] = note.message


set_log_sink(_log)  # type: ignore[no-untyped-call]
atexit.register(set_log_sink, None)


class Participant:
    """One member of a DDS domain. Topics and types go by their ROS names."""

    def __init__(self, domain: int, config: str) -> None:
        _malformed.pop(domain, None)
        self._number, self._domain = domain, Domain(domain, config)
        self._participant = DomainParticipant(domain)
        self._key = self._participant.guid
        self._waitset = WaitSet(self._participant)
        self._writers: dict[str, Any] = {}
        self._readers: dict[tuple[str, bool], Any] = {}
        self._announcements = {
            publishes: self._watched(BuiltinDataReader(self._participant, topic))
            for publishes, topic in ((True, BuiltinTopicDcpsPublication), (False, BuiltinTopicDcpsSubscription))
        }
        self.endpoints: dict[Any, Endpoint] = {}
        """Those of other participants, as of the last `discover`."""
        self.changed = monotonic()
        """When an endpoint last came or went, be it one of its own."""

    def _watched(self, reader: Any) -> Any:
        self._waitset.attach(ReadCondition(reader, _UNREAD))
        return reader

    def _topic(self, topic: str, kind: str) -> Any:
        self.changed = monotonic()
        return Topic(self._participant, _PREFIX + topic, _sample_class(FULL_NAMES[kind]))

    def advertise(self, topic: str, kind: str, *, latched: bool = False) -> None:
        """Become a publisher. It is reliable, which best-effort subscribers match too."""
        if topic not in self._writers:
            qos = _qos(reliable=True, latched=latched, depth=1)
            self._writers[topic] = DataWriter(self._participant, self._topic(topic, kind), qos)

    def subscribe(self, topic: str, kind: str) -> None:
        """Become a subscriber that matches the topic's publishers. It is volatile, so it gets no old messages."""
        key = (topic, all(each.reliable for each in self.publishers(topic)))
        if key not in self._readers:
            reader = DataReader(self._participant, self._topic(topic, kind), _qos(reliable=key[1]))
            self._readers[key] = self._watched(reader)

    def publish(self, topic: str, message: Message) -> None:
        """Send a message on an advertised topic. It is dropped if a subscriber has stopped reading."""
        writer = self._writers[topic]
        try:
            writer.write(writer.data_type(encode(message)))
        except DDSException as error:
            if error.code != DDSException.DDS_RETCODE_TIMEOUT:
                raise

    def take(self) -> list[tuple[str, bytes]]:
        """Return the messages that have come since the last call, each with its topic."""
        return [
            (topic, sample.cdr)
            for (topic, _), reader in self._readers.items()
            for sample in reader.take(_DEPTH)
            if sample.sample_info.valid_data
        ]

    def discover(self) -> None:
        """Bring `endpoints` up to date."""
        for publishes, reader in self._announcements.items():
            while announcements := reader.take(_MANY):
                for each in announcements:
                    self._note(each, publishes)

    def _note(self, announced: Any, publishes: bool) -> None:
        if announced.sample_info.instance_state != InstanceState.Alive:
            if self.endpoints.pop(announced.key, None):
                self.changed = monotonic()
        elif announced.participant_key != self._key and announced.topic_name.startswith(f"{_PREFIX}/"):
            self.changed = monotonic()
            self.endpoints[announced.key] = Endpoint(
                announced.topic_name.removeprefix(_PREFIX),
                announced.type_name.replace("::dds_::", "::").replace("::", "/").removesuffix("_"),
                publishes,
                _POLICY.Reliability.BestEffort not in announced.qos,
                _POLICY.Durability.Volatile not in announced.qos,
            )

    def publishers(self, topic: str) -> list[Endpoint]:
        """Return the others' publishers on a topic."""
        return [each for each in self.endpoints.values() if each.topic == topic and each.publishes]

    def subscribers(self, topic: str) -> list[Endpoint]:
        """Return the others' subscribers to a topic."""
        return [each for each in self.endpoints.values() if each.topic == topic and not each.publishes]

    def has_dropped(self, topic: str) -> bool:
        """Tell whether a message on a topic has been dropped because its bytes did not fit the type."""
        return f"{_PREFIX}{topic}/" in _malformed.get(self._number, "")

    def is_unmatched(self, topic: str) -> bool:
        """Tell whether others use a topic, and yet DDS has connected none of them to this participant."""
        if topic in self._writers and self.subscribers(topic):
            return not self._writers[topic].get_matched_subscriptions()
        readers = [reader for (name, _), reader in self._readers.items() if name == topic]
        return bool(readers and self.publishers(topic)) and not any(r.get_matched_publications() for r in readers)

    def wait(self, seconds: float) -> None:
        """Wait for so long, or until there is something to `take` or to `discover`."""
        self._waitset.wait(int(seconds * NANOSECONDS))

    def close(self) -> None:
        """Leave the domain."""
        # The library has no other way to delete an entity at a known time. A domain takes all in it along.
        self._domain.__del__()
