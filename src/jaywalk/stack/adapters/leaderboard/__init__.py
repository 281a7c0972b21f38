"""A CARLA Leaderboard agent as the agent."""

from jaywalk.core.config.registry import Entry

ENTRIES: dict[str, dict[str, Entry]] = {}
"""By role, the names that it adds to the registries."""
