"""ROS 2 nodes in any of a stack's slots."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from jaywalk.core.capabilities import Capabilities
from jaywalk.core.config.registry import Entry

NAME = "ros2"
_CAPABILITIES = Capabilities(takes_any_tracks=False)
_STAGES = {
    "detection": ("RosDetector", "ROS 2 nodes: sensors in, DetectedObjects out"),
    "localization": ("RosLocator", "The same as box-fit, which keeps the positions of detection=ros2"),
    "tracking": ("RosTracker", "ROS 2 nodes: DetectedObjects in, TrackedObjects out"),
    "perception": ("RosPerceiver", "ROS 2 nodes: sensors in, TrackedObjects out"),
    "prediction": ("RosPredictor", "ROS 2 nodes: TrackedObjects in, PredictedObjects out"),
    "agent": ("RosAgent", "ROS 2 nodes: objects or sensors in, Control out"),
}

ENTRIES: dict[str, dict[str, Entry]] = {
    role: {NAME: Entry(f"{__name__}.stages:{class_name}", summary, _CAPABILITIES)}
    for role, (class_name, summary) in _STAGES.items()
}
"""By role, the names that it adds to the registries."""


def hides_its_code(role: str, described: Mapping[str, Any]) -> bool:
    """Tell whether a component is ROS nodes of which nothing says whether they are the same as in an earlier run."""
    return described["use"] == NAME and role != "localization" and described.get("version") is None


def has_fixed_domain(options: Mapping[str, Any]) -> bool:
    """Tell whether nodes with these options are in one given domain, so that workers cannot each have their own."""
    return not options.get("launch") or options.get("domain") is not None or options.get("discovery") == "network"


def capabilities(role: str, options: Mapping[str, Any]) -> Capabilities:
    """Return what ROS nodes with these options can do. The locator has no nodes of its own."""
    return replace(_CAPABILITIES, exclusive=role != "localization" and has_fixed_domain(options))
