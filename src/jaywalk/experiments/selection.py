"""Which scenarios and seeds to run, as a command, a Python function or a pytest marker describes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Self

from jaywalk.experiments.execution import Execution
from jaywalk.experiments.studies.plan import Plan
from jaywalk.metrics.safety import Harm, fatality_risk
from jaywalk.scenarios.logical import Source
from jaywalk.stack.system import System, choices


@dataclass(frozen=True, eq=False)
class Selection:
    """The scenarios, parameter values and seeds that the user asked for. No file is read until it is planned."""

    targets: tuple[Source, ...]
    """The scenarios and suites."""
    settings: Mapping[str, Any]
    """The values for the scenarios' parameters. A list stands for each of its values."""
    seed: int | None
    """The first seed, or None for the caller's default."""
    seeds: int | None
    """The number of seeds, or None for the caller's default."""

    @classmethod
    def of(
        cls,
        target: Source | Sequence[Source],
        set: Mapping[str, Any] | None = None,
        seed: int | None = None,
        seeds: int | None = None,
    ) -> Self:
        """Describe a selection by the keywords of `jaywalk.study`."""
        return cls(choices("target", target), MappingProxyType(dict(set or {})), seed, seeds)

    def plan(
        self,
        system: System,
        execution: Execution,
        *,
        doses: Mapping[str, Sequence[float]] | None = None,
        measure: str | None = None,
        harm: Harm = fatality_risk,
    ) -> Plan:
        """Load the scenarios and the system, and plan their episodes. The keywords are those of `Plan.of`."""
        return Plan.of(
            self.targets,
            self.settings,
            self.seed or 0,
            self.seeds,
            system.build_stacks(),
            system.build_agents(),
            execution.addresses,
            doses=doses,
            measure=measure,
            harm=harm,
        )
