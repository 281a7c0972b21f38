"""ROS 2 nodes in any of a stack's slots."""

from collections.abc import Mapping
from typing import Any

from jaywalk.core.capabilities import Capabilities
from jaywalk.core.config.registry import Entry

NAME = "ros2"
_STAGES = {
    "detection": ("RosDetector", "ROS 2 nodes: sensors in, DetectedObjects out"),
    "localization": ("RosLocator", "The same as box-fit, which keeps the positions of detection=ros2"),
    "tracking": ("RosTracker", "ROS 2 nodes: DetectedObjects in, TrackedObjects out"),
    "perception": ("RosPerceiver", "ROS 2 nodes: sensors in, TrackedObjects out"),
    "prediction": ("RosPredictor", "ROS 2 nodes: TrackedObjects in, PredictedObjects out"),
    "agent": ("RosAgent", "ROS 2 nodes: objects or sensors in, Control out"),
}

ENTRIES: dict[str, dict[str, Entry]] = {
    role: {NAME: Entry(f"{__name__}.stages:{class_name}", summary, Capabilities(takes_any_tracks=False))}
    for role, (class_name, summary) in _STAGES.items()
}
"""By role, the names that it adds to the registries."""


def hides_its_code(role: str, described: Mapping[str, Any]) -> bool:
    """Tell whether a component is ROS nodes of which nothing says whether they are the same as in an earlier run."""
    return described["use"] == NAME and role != "localization" and described.get("version") is None


def serves_one_at_a_time(name: str, options: Mapping[str, Any]) -> bool:
    """Tell whether a component is ROS nodes in a fixed domain, of which workers cannot each have their own."""
    has_own_domain = options.get("launch") and options.get("domain") is None and options.get("discovery") != "network"
    return name == NAME and not has_own_domain
