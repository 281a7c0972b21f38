"""Repairs that change what the sensors get, and nothing else: clear air, daylight, and objects left unrendered."""

from dataclasses import replace
from functools import lru_cache, reduce

from jaywalk.core.arrays import Floats
from jaywalk.loop.stages.repairs import HeldControls, Repair
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.scenarios.schema import Scenario
from jaywalk.sim.backends import EMBEDDED
from jaywalk.sim.simulator import SimStep, Simulator, WorldChange

CONDITIONS = {"weather": ("rain", "fog"), "light": ("light",)}
"""The conditions that the repair of each term takes away. The road's grip always stays."""
NO_CHANGE = WorldChange()


def renders_again(simulator: Simulator) -> bool:
    """Tell whether a simulator can render any step in a changed world, and so can leave out an actor."""
    return simulator.name == EMBEDDED


def change_at(step: int | None, repair: Repair, lasting: frozenset[str]) -> WorldChange:
    """Return the change at a step, or with None at any. `lasting` are the terms that the stack has repaired."""
    terms = lasting | repair.stages if step is None or repair.steps is None or step in repair.steps else lasting
    conditions = tuple(each for term, names in CONDITIONS.items() if term in terms for each in names)
    return WorldChange(conditions, repair.hidden_actors, repair.hidden_props)


def changed_step(sim_step: SimStep, change: WorldChange) -> SimStep:
    """Return a step as the sensors get it in a changed world. The actors' true states stay as they are."""
    truth = sim_step.truth
    if truth.render is None or change == NO_CHANGE:
        return sim_step
    frame, visibility, points, pixels = truth.render(change)
    return SimStep(frame, replace(truth, visibility=visibility, point_actor_ids=points, pixel_actor_ids=pixels))


# CARLA tells a rerun from a new episode by the instance's identity.
@lru_cache(maxsize=4)
def changed_world(instance: ScenarioInstance, change: WorldChange) -> ScenarioInstance:
    """Return an episode in other weather or light, for a simulator that cannot render a step again."""
    if not change.conditions:
        return instance
    return replace(instance, scenario=reduce(Scenario.without, change.conditions, instance.scenario))


def held_controls(controls: Floats) -> HeldControls:
    """Return (S, 3) rows of `Recording.controls` as `Repair.held` takes them."""
    return tuple(map(tuple, controls.tolist()))
