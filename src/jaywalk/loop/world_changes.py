"""The world as a repair changes it for the sensors."""

from jaywalk.loop.stages.repairs import Repair
from jaywalk.scenarios.instance import ScenarioInstance


def changed_world(instance: ScenarioInstance, repair: Repair) -> ScenarioInstance:
    """Return the episode in the world of a repair."""
    return instance
