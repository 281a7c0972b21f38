"""Agents, which turn tracks and forecasts into controls."""

from jaywalk.core.capabilities import bundled
from jaywalk.core.config.registry import Entry, Registry

DEFAULT_AGENT = "planner"
AGENTS = Registry(
    "agent",
    "act",
    {
        "planner": Entry("jaywalk.agents.planner:Planner", "Weighs forecasts against progress and comfort", bundled()),
        "aeb": Entry("jaywalk.agents.aeb:EmergencyBrake", "Holds its speed until it must brake", bundled()),
        "cruise": Entry("jaywalk.agents.cruise:Cruise", "Holds its speed and never brakes", bundled()),
        "crawl": Entry("jaywalk.agents.aeb:Crawl", "Slows to 8 km/h, and brakes when it must", bundled()),
        "log": Entry("jaywalk.agents.log:LogFollower", "Drives as the recorded ego did, and sees nothing", bundled()),
        "ppo": Entry(
            "jaywalk.agents.policies:BundledPolicy", "A small network, trained by PPO on surrogate", bundled()
        ),
        "sb3": Entry(
            "jaywalk.agents.policies:SavedPolicy",
            "A Stable-Baselines3 model; --agent FILE.zip gives it",
            bundled(steers=True, reads=None),
        ),
    },
)
