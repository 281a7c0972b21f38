"""The work that a worker gets. A task holds its whole scenario, so a worker reads no scenario file."""

from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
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
from jaywalk.stack.instances import Instances
from jaywalk.stack.system import separated
from jaywalk.stack.user_code.origins import ImportedCode, Origin

Row = dict[str, Any]
"""One episode's row of a results table."""
_FILES = "loaded_files"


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
    reports_files: bool = False
    """Whether each row also says which of the user's files have been loaded, as `FileTracking` needs."""

    @property
    def components(self) -> list[ComponentSpec]:
        """The stages and the agent of every system."""
        return [each for stack, agent in self.drivers for each in (*stack.components.values(), agent)]

    @property
    def origins(self) -> list[Origin]:
        """Where the user's components come from, each once."""
        return list(dict.fromkeys(each.origin for each in self.components if each.origin))

    def run(self, task: EpisodeTask, simulator: Simulator) -> Row:
        """Run a task and return its row. An error of jaywalk's makes a failed row, but `ServerLost` is raised."""
        row = self._row(task, simulator)
        if not self.reports_files:
            return row
        for origin in (origins := self.origins):
            if isinstance(origin, ImportedCode):
                origin.claim_new_modules()
        return row | {_FILES: [origin.loaded_here() for origin in origins]}

    def _row(self, task: EpisodeTask, simulator: Simulator) -> Row:
        name, seed = task.heading["scenario"], task.heading["seed"]
        try:
            case = ConcreteScenario(name, seed, task.parameters, instantiate(task.scenario, seed))
            spec = EpisodeSpec(case, *separated(*self.drivers[task.driver]))
            with Instances.shared():
                return task.heading | self.score(spec, simulator) | {"error": None}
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


class FileTracking:
    """An executor whose workers tell this process which of the user's files they load.

    It raises `InputError` as soon as two of them, or one and this process, have loaded different versions.
    """

    def __init__(
        self,
        job: Job,
        start: Callable[[Job], AbstractContextManager[Executor]],
        before_row: Callable[[], None] = lambda: None,
    ) -> None:
        """`start` starts an executor for a job. `before_row` is called once a row's files are known."""
        self._origins, self._before_row, self._started = job.origins, before_row, ExitStack()
        for origin in self._origins:
            origin.require_current()
        self._executor = self._started.enter_context(start(replace(job, reports_files=bool(self._origins))))

    def run(self, tasks: Iterable[EpisodeTask]) -> Generator[Row]:
        """Yield one row for each task, in any order."""
        for row in self._executor.run(tasks):
            for origin, files in zip(self._origins, row.pop(_FILES, ()), strict=False):
                origin.add(files)
            self._before_row()
            yield row

    def close(self) -> None:
        """Stop the workers."""
        self._started.close()


DIED_TWICE = "the worker process died while running it, twice"
