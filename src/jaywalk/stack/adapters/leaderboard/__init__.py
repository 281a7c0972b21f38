"""A CARLA Leaderboard agent as the agent."""

from jaywalk.core.capabilities import Capabilities
from jaywalk.core.config.registry import Entry

ENTRIES: dict[str, dict[str, Entry]] = {
    "agent": {
        "leaderboard": Entry(
            "jaywalk.stack.adapters.leaderboard.agent:LeaderboardAgent",
            "An unmodified CARLA Leaderboard agent, with its own sensors",
            Capabilities(trusted=False),
        )
    }
}
"""By role, the names that it adds to the registries."""
