"""Checks that events refer to actors, events and variables that exist, and that a story is within its limits."""

from collections.abc import Collection, Iterator, Sequence

from jaywalk.core.config.documents import Location
from jaywalk.core.errors import suggestion
from jaywalk.scenarios.conditions import EGO, Condition
from jaywalk.scenarios.events import Event
from jaywalk.scenarios.schema import Scenario

MAX_EVENTS = 20_000
MAX_DELAY_SECONDS = 100_000


class PlacementError(Exception):
    """A scenario that is well formed but cannot be instantiated. `location` is the key at fault in its file."""

    def __init__(self, location: Location, problem: str) -> None:
        super().__init__(problem)
        self.location = location


def _with_locations(events: Sequence[Event], actor: str, at: Location) -> Iterator[tuple[Event, str, Location]]:
    for index, event in enumerate(events):
        yield event, event.actor or actor, [*at, index]
        yield from _with_locations(event.parts, event.actor or actor, [*at, index, "parts"])


def _require(name: str | None, what: str, known: Collection[str], at: Location) -> None:
    if name is not None and name not in known:
        raise PlacementError(at, f"there is no {what} '{name}'. {suggestion(name, known)}")


def _require_actor(name: str | None, actors: set[str], recorded: Collection[str], at: Location) -> None:
    if name in recorded:
        problem = f"'{name}' is a recorded actor, which events cannot name. 'drive.changes' can move or retime it."
        raise PlacementError(at, problem)
    _require(name, "actor", actors, at)


def check_references(scenario: Scenario, recorded: Collection[str] = ()) -> None:
    """Raise a `PlacementError` for an unknown or duplicate name, a misplaced event, or an exceeded limit.

    `recorded` are the names of the actors that the scenario's drive adds.
    """
    if EGO in scenario.actors:
        raise PlacementError(["actors", EGO], "that name stands for the car under test. Choose another.")
    events = list(_with_locations(scenario.story, EGO, ["story"]))
    for name, actor in scenario.actors.items():
        events += _with_locations(actor.script, name, ["actors", name, "script"])
    if len(events) > MAX_EVENTS:
        raise PlacementError(["story"], f"there are {len(events):,} events, and the limit is {MAX_EVENTS:,}.")
    actors, named = {EGO, *scenario.actors}, set[str]()
    conditions: list[tuple[Condition | None, str, Location]] = [(scenario.until, EGO, ["until"])]
    for event, actor_name, at in events:
        if event.name in named:
            raise PlacementError([*at, "name"], f"two events are called '{event.name}'.")
        named |= {event.name} if event.name else set()
        _require_actor(actor_name, actors, recorded, [*at, "actor"])
        if actor_name == EGO and event.do.moves:
            raise PlacementError([*at, "do"], "the agent drives the ego. Name another 'actor' for this event.")
        if event.when.meet and (len(at) != 4 or at[0] != "actors"):
            raise PlacementError([*at, "when", "meet"], "'meet' belongs in the first event of an actor's script.")
        lane, arrival, change = event.do.lane, event.do.arrive, event.do.variable
        for other in (*event.do.followed, lane.of if lane else None, arrival.other if arrival else None):
            _require_actor(other, actors, recorded, [*at, "do"])
        _require(change.name if change else None, "variable", scenario.variables, [*at, "do", "variable"])
        conditions += [(event.when, actor_name, [*at, "when"]), (event.until, actor_name, [*at, "until"])]
    _check_conditions(conditions, scenario, actors, recorded, named)


def _check_conditions(
    conditions: list[tuple[Condition | None, str, Location]],
    scenario: Scenario,
    actors: set[str],
    recorded: Collection[str],
    named: set[str],
) -> None:
    delays = 0.0
    for condition, actor_name, at in conditions:
        for check in (check for group in (condition.groups(actor_name) if condition else ()) for check in group):
            for other in (*check.actors, check.to):
                _require_actor(other, actors, recorded, at)
            what, known = ("variable", set(scenario.variables)) if check.of == "variable" else ("event", named)
            _require(check.name, what, known, at)
            if (delays := delays + check.delay) > MAX_DELAY_SECONDS:
                raise PlacementError(at, f"the delays add up to more than the limit of {MAX_DELAY_SECONDS:,} s.")
