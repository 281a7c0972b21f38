"""The work that a worker gets. A task holds its whole scenario, so a worker reads no scenario file."""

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
"""One episode's row of a results table."""


class EpisodeTask(NamedTuple):
    """One episode for a worker to run."""

    heading: Row
    """The columns that identify its row, among them `scenario` and `seed`."""
    driver: int
    """The index of the system under test in `Job.drivers`."""
    scenario: Scenario
    parameters: dict[str, Value]
    """The values that the scenario's parameters were given."""

    def failed(self, problem: object) -> Row:
        """Return the row of a failed episode, which has an `error` and no results."""
        return self.heading | {"error": str(problem)}


@dataclass(frozen=True)
class Job:
    """What all the tasks of an executor share. Each worker gets it once."""

    drivers: list[tuple[Stack, ComponentSpec]]
    """The systems under test, each a stack and an agent."""
    score: Callable[[EpisodeSpec, Simulator], Row]
    """Runs an episode and returns its result columns."""

    def run(self, task: EpisodeTask, simulator: Simulator) -> Row:
        """Run a task and return its row. An error of jaywalk's makes a failed row, but `ServerLost` is raised."""
        name, seed = task.heading["scenario"], task.heading["seed"]
        try:
            case = ConcreteScenario(name, seed, task.parameters, instantiate(task.scenario, seed))
            return task.heading | self.score(EpisodeSpec(case, *self.drivers[task.driver]), simulator) | {"error": None}
        except ServerLost:
            raise
        except PlacementError as error:
            return task.failed(f"{name}: {'.'.join(map(str, error.location))}: {error}")
        except JaywalkError as error:
            return task.failed(error)


class Executor(Protocol):
    """Workers that stay ready for one job until they are closed."""

    def run(self, tasks: Iterable[EpisodeTask]) -> Generator[Row]:
        """Yield one row for each task, in any order. A dead worker's episode gets one more try."""

    def close(self) -> None:
        """Stop the workers, and abandon the tasks that are still running."""


DIED_TWICE = "the worker process died while running it, twice"
