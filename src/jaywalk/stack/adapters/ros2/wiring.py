"""Decides from the nodes' publishers and subscribers which topics a slot uses, and names what is wrongly connected."""

from typing import NamedTuple

from jaywalk.stack.adapters.ros2.dds import Participant
from jaywalk.stack.adapters.ros2.messages import FULL_NAMES
from jaywalk.stack.adapters.ros2.settings import RELAY, Topics

KINDS = {
    "detections": "DetectedObjects",
    "tracks": "TrackedObjects",
    "forecasts": "PredictedObjects",
    "control": "Control",
}
"""The message type at each place in the chain, by the key of its topic."""


class Wiring(NamedTuple):
    """How a slot is connected. Inputs and outputs are keys of `KINDS`."""

    inputs: dict[str, str]
    """The topic on which the nodes hear each input from jaywalk alone."""
    bypassed: list[str]
    """The inputs that they hear from another node."""
    output: str | None
    """The first of the slot's outputs that has a publisher."""

    @classmethod
    def found(cls, dds: Participant, topics: Topics, inputs: tuple[str, ...], outputs: tuple[str, ...]) -> "Wiring":
        """Look at the endpoints that have been discovered."""
        heard, bypassed = {}, []
        for name in inputs:
            topic = getattr(topics, name)
            if dds.subscribers(RELAY + topic):
                heard[name] = RELAY + topic
            elif dds.subscribers(topic) and dds.publishers(topic):
                bypassed.append(name)
            elif dds.subscribers(topic):
                heard[name] = topic
        return cls(heard, bypassed, next((name for name in outputs if dds.publishers(getattr(topics, name))), None))


def mismatch(dds: Participant, sent: dict[str, str], received: dict[str, str]) -> str | None:
    """Name an endpoint that cannot match jaywalk's, given the type of each topic that it sends or receives."""
    for each in dds.endpoints.values():
        kind = (received if each.publishes else sent).get(each.topic)
        if kind and each.type != FULL_NAMES[kind]:
            verb = "publish" if each.publishes else "subscribe to"
            return f"{verb} {each.topic} with the wrong type, {each.type}. It should be {FULL_NAMES[kind]}."
        if kind and each.latched and not each.publishes:
            return f"subscribe to {each.topic} as transient-local, which jaywalk's is not. Make it volatile."
    return None


def absence(dds: Participant, topics: Topics, names: tuple[str, ...], *, publishes: bool) -> str:
    """Say that nothing publishes, or subscribes to, any of some topics, and point out one of the same type."""
    verb, wanted = "publish" if publishes else "subscribe to", " or ".join(getattr(topics, name) for name in names)
    for name in names:
        for each in dds.endpoints.values():
            if each.publishes == publishes and each.type == FULL_NAMES[KINDS.get(name, "PointCloud2")]:
                mend = f"`topics: {{{name}: {each.topic}}}`"
                return f"do not {verb} {wanted}, but {each.topic}. If that is the one, set {mend}."
    return f"do not {verb} {wanted}."


def remap(topic: str) -> str:
    """Say how to put jaywalk between the node that publishes a topic and the one that subscribes."""
    return (
        f"hear {topic} straight from another node, so jaywalk cannot stand between the two. Start the subscriber with "
        f"`--ros-args -r {topic}:={RELAY}{topic}`, or give each slot its own `launch`."
    )
