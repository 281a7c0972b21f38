"""What workers do for a search: try a scenario, and make a failure simple and sure."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from jaywalk.core.world.weather import Weather
from jaywalk.experiments.executors.tasks import Row
from jaywalk.loop.episodes import EpisodeSpec, play
from jaywalk.metrics.safety import Safety, assess_safety
from jaywalk.scenarios.instance import instantiate
from jaywalk.scenarios.references import PlacementError
from jaywalk.scenarios.schema import Background, Scenario
from jaywalk.sim.simulator import Simulator
from jaywalk.stack import STAGES
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import Fault

_OTHER_SEEDS = 3


def unplanted(scenario: Scenario, stack: Stack) -> list[Fault]:
    """A scenario's faults spare oracles. A search's do not, so it plants these on the stack."""
    faults = (Fault.of(*dose) for dose in scenario.faults.items())
    return [fault for fault in faults if fault.stage not in stack.imperfect]


def _drive(spec: EpisodeSpec, simulator: Simulator) -> tuple[Safety, bool]:
    """The outcome, and whether it is a collision that perfect perception avoids."""

    def outcome(stack: Stack) -> Safety:
        return assess_safety(play(replace(spec, stack=stack), simulator, perception=False).recording)

    found = outcome(spec.stack.with_faults(unplanted(spec.case.instance.scenario, spec.stack)))
    return found, found.collided and not outcome(spec.stack.repaired(frozenset(STAGES))).collided


def examine(spec: EpisodeSpec, simulator: Simulator) -> Row:
    found, failure = _drive(spec, simulator)
    # From 0 at a touch to 1 with nobody near. A crash that no stack avoids is of no use either.
    nearness = fmean(1.0 if room is None else room / (room + 1.0) for room in (found.min_ttc, found.min_gap))
    margin = -1.0 if failure else 0.5 if found.collided else nearness
    return {"failure": failure, "margin": margin, **_facts(found)}


def _facts(found: Safety) -> Row:
    return {name: getattr(found, name) for name in ("collided", "actor", "impact_speed", "harm")}


def _simplifications(scenario: Scenario) -> Iterator[tuple[str, str, Any]]:
    """What each one leaves out, and the field and key that it changes."""
    yield from ((kind, "faults", kind) for kind in scenario.faults)
    if scenario.background != Background():
        yield "background", "background", None
    yield from ((name, "actors", name) for name in reversed(scenario.actors))
    if scenario.weather != Weather():
        yield "weather", "weather", None
    if scenario.road.scenery != "open":
        yield "scenery", "road", None


def _without(scenario: Scenario, field: str, key: str | None) -> Scenario:
    plain = {
        "background": Background(),
        "weather": Weather(),
        "road": scenario.road.model_copy(update={"scenery": "open"}),
    }
    value = plain[field] if key is None else {k: v for k, v in getattr(scenario, field).items() if k != key}
    return scenario.model_copy(update={field: value})


@dataclass(frozen=True)
class Refining:
    """Leaves out all that a failure does not need, and tries what is left on the full stack, if there is one."""

    full: Stack | None

    def __call__(self, spec: EpisodeSpec, simulator: Simulator) -> Row:
        def failure(scenario: Scenario, stack: Stack) -> Safety | None:
            try:
                case = replace(spec.case, instance=instantiate(scenario, spec.case.seed))
            except PlacementError:
                return None
            found, failed = _drive(EpisodeSpec(case, stack, spec.agent), simulator)
            return found if failed else None

        def simplified(scenario: Scenario, stack: Stack, found: Safety) -> Row:
            removed = []
            for name, field, key in _simplifications(scenario):
                if still := failure(simpler := _without(scenario, field, key), stack):
                    scenario, found = simpler, still
                    removed.append(name)
            return {"simplest": scenario, "removed": removed, **_facts(found)}

        original = spec.case.instance.scenario
        row = simplified(original, spec.stack, _drive(spec, simulator)[0])
        if self.full is None:
            return row | {"confirmed": None}
        if found := failure(row["simplest"], self.full):
            return row | _facts(found) | {"confirmed": True}
        # The full stack's noise is its own, so the seed that failed here is no better than another.
        for seed in range(spec.case.seed, spec.case.seed + _OTHER_SEEDS + 1):
            if found := failure(reseeded := original.model_copy(update={"seed": seed}), self.full):
                return simplified(reseeded, self.full, found) | {"confirmed": True}
        return row | {"confirmed": False}
