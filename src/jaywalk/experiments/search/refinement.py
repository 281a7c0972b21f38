"""What a worker does for each failure that a search keeps: simplify it, and confirm it on the full stack."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from jaywalk.core.world.weather import Weather
from jaywalk.experiments.executors.tasks import Row
from jaywalk.experiments.search.trials import outcome_columns, run_and_classify
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.metrics.safety import Safety
from jaywalk.scenarios.instance import instantiate
from jaywalk.scenarios.references import PlacementError
from jaywalk.scenarios.schema import Background, Scenario
from jaywalk.sim.simulator import Simulator
from jaywalk.stack.config import Stack

_OTHER_SEEDS = 3


def _simplifications(scenario: Scenario) -> Iterator[tuple[str, str, Any]]:
    """Yield each thing that could be removed from a scenario: its name, and the field and key that hold it."""
    yield from ((kind, "faults", kind) for kind in scenario.faults)
    if scenario.background != Background():
        yield "background", "background", None
    yield from ((name, "actors", name) for name in reversed(scenario.actors))
    if scenario.drive:
        yield from ((f"the change to {name}", "drive", name) for name in scenario.drive.changes)
    if scenario.weather != Weather() or scenario.weather_changes:
        yield "weather", "weather", None
    if scenario.road.scenery != "open":
        yield "scenery", "road", None


def _without(scenario: Scenario, field: str, key: str | None) -> Scenario:
    if field == "weather":
        return scenario.model_copy(update={"weather": Weather(), "weather_changes": ()})
    if field == "drive" and (drive := scenario.drive):
        changes = {name: change for name, change in drive.changes.items() if name != key}
        return scenario.model_copy(update={"drive": drive.model_copy(update={"changes": changes})})
    defaults = {
        "background": Background(),
        "road": scenario.road.model_copy(update={"scenery": "open"}),
    }
    value = defaults[field] if key is None else {k: v for k, v in getattr(scenario, field).items() if k != key}
    return scenario.model_copy(update={field: value})


def simplest_of(original: Scenario, row: Row) -> Scenario:
    """Return the scenario that a `Refinement` arrived at, from the one that it was given and its row."""
    scenario = original.model_copy(update={"seed": row["simplest_seed"]})
    for field, key in row["removals"]:
        scenario = _without(scenario, field, key)
    return scenario


@dataclass(frozen=True)
class Refinement:
    """Removes all that a failure does not need, and tries what is left on the full stack, if there is one."""

    full: Stack | None

    def __call__(self, spec: EpisodeSpec, simulator: Simulator) -> Row:
        """Return as plain data what `simplest_of` needs, that scenario's outcome, and whether it is confirmed."""

        def failure(scenario: Scenario, stack: Stack) -> Safety | None:
            try:
                case = replace(spec.case, instance=instantiate(scenario, spec.case.seed))
            except PlacementError:
                return None
            safety, failed = run_and_classify(EpisodeSpec(case, stack, spec.agent), simulator)
            return safety if failed and safety.ending == found.ending else None

        def simplified(scenario: Scenario, stack: Stack, safety: Safety) -> Row:
            removed, removals = [], []
            for name, field, key in _simplifications(scenario):
                if still := failure(simpler := _without(scenario, field, key), stack):
                    scenario, safety = simpler, still
                    removed.append(name)
                    removals.append((field, key))
            return {"simplest_seed": scenario.seed, "removed": removed, "removals": removals} | outcome_columns(safety)

        original, found = spec.case.instance.scenario, run_and_classify(spec, simulator)[0]
        row = simplified(original, spec.stack, found)
        if self.full is None:
            return row | {"confirmed": None}
        if safety := failure(simplest_of(original, row), self.full):
            return row | outcome_columns(safety) | {"confirmed": True}
        # The full stack draws other noise, so another seed is as likely to fail on it as the one that was found.
        for seed in range(spec.case.seed, spec.case.seed + _OTHER_SEEDS + 1):
            if safety := failure(reseeded := original.model_copy(update={"seed": seed}), self.full):
                return simplified(reseeded, self.full, safety) | {"confirmed": True}
        return row | {"confirmed": False}
