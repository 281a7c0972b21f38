"""ROS 2 nodes in any of a stack's slots."""

from jaywalk.core.config.registry import Entry

ENTRIES: dict[str, dict[str, Entry]] = {}
"""By role, the names that it adds to the registries."""
