"""The work that a worker gets. An order holds its whole scenario, so a worker reads no scenario file."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from jaywalk.core.errors import JaywalkError, ServerLost
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.scenarios.expressions import Value
from jaywalk.scenarios.instance import instantiate
from jaywalk.scenarios.logical import ConcreteScenario
from jaywalk.scenarios.references import PlacementError
from jaywalk.scenarios.schema import Scenario
from jaywalk.sim.simulator import Simulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack

Row = dict[str, Any]


class EpisodeTask(NamedTuple):
    heading: Row
    """The start of its row, with `scenario` and `seed`."""
    driver: int
    scenario: Scenario
    parameters: dict[str, Value]

    def failed(self, problem: object) -> Row:
        """A failed episode is a row too: it has an `error` and no results."""
        return self.heading | {"error": str(problem)}


@dataclass(frozen=True)
class Job:
    drivers: list[tuple[Stack, ComponentSpec]]
    score: Callable[[EpisodeSpec, Simulator], Row]

    def run(self, order: EpisodeTask, simulator: Simulator) -> Row:
        name, seed = order.heading["scenario"], order.heading["seed"]
        try:
            case = ConcreteScenario(name, seed, order.parameters, instantiate(order.scenario, seed))
            return (
                order.heading | self.score(EpisodeSpec(case, *self.drivers[order.driver]), simulator) | {"error": None}
            )
        except ServerLost:
            raise
        except PlacementError as error:
            return order.failed(f"{name}: {'.'.join(map(str, error.location))}: {error}")
        except JaywalkError as error:
            return order.failed(error)


class Executor(Protocol):
    """Workers that stay ready for one job until they are closed."""

    def run(self, orders: Iterable[EpisodeTask]) -> Generator[Row]:
        """In no fixed order. A dead worker's episode gets one more try."""

    def close(self) -> None: ...


DIED_TWICE = "the worker process died while running it, twice"
