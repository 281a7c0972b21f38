"""Where episodes run and what is written, as a command, a Python function or a pytest marker describes it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from jaywalk.results.folders import require_free
from jaywalk.sim.backends import DEFAULT_SIMULATOR
from jaywalk.stack.system import choices, only

if TYPE_CHECKING:
    from jaywalk.experiments.executors.local import ExecutorConfig


@dataclass(frozen=True)
class Execution:
    """The simulators and workers that run the episodes, and the output to write."""

    sims: tuple[str, ...] = ()
    """The simulator addresses that the user named, which may be none."""
    workers: int | None = None
    """The number of worker processes, or None for one for each core."""
    ray: str | None = None
    """The address of a Ray cluster to run on."""
    progress: bool = False
    """Whether to show a progress bar on standard error."""
    out: Path | None = None
    """The folder for the results."""
    report: bool = True
    """Whether that folder gets a report.html."""
    csv: bool = False
    """Whether a study's folder gets an episodes.csv."""

    @classmethod
    def of(
        cls,
        sim: str | list[str] | None = None,
        workers: int | None = None,
        ray: str | None = None,
        *,
        progress: bool = False,
        out: str | Path | None = None,
        report: bool = True,
        csv: bool = False,
    ) -> Self:
        """Describe an execution by the keywords of `jaywalk.study`."""
        return cls(choices("sim", sim), workers, ray, progress, None if out is None else Path(out), report, csv)

    @property
    def addresses(self) -> tuple[str, ...]:
        """The simulators to run on: those that were named, or else the embedded one."""
        return self.sims or (DEFAULT_SIMULATOR,)

    @property
    def address(self) -> str:
        """The only simulator, for a caller that cannot use several."""
        return str(only("sim", self.sims, DEFAULT_SIMULATOR))

    @property
    def writes_report(self) -> bool:
        """Whether there is a folder, and it gets a report. Only then need an episode keep its sensor frames."""
        return self.out is not None and self.report

    @property
    def executor_config(self) -> "ExecutorConfig":
        """The settings of the workers."""
        # A single episode needs no workers, and need not wait for their libraries to load.
        from jaywalk.experiments.executors.local import ExecutorConfig

        return ExecutorConfig(self.workers, self.ray)

    def require_free_folder(self) -> None:
        """Raise `InputError` before any work is done if the folder for the results holds something."""
        if self.out is not None:
            require_free(self.out)
