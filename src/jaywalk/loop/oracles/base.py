"""What all oracles share."""

from abc import ABC, abstractmethod

import numpy as np

from jaywalk.core.arrays import Bools
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.records import Setup
from jaywalk.loop.stages.interface import Matched, Step
from jaywalk.loop.stages.repairs import Repair
from jaywalk.scenarios.instance import ScenarioInstance


class Oracle(ABC):
    """A perfect stage, which can also put some of its rows in the place of a real stage's."""

    role: str

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:  # noqa: B027
        """Forget the last episode."""

    @abstractmethod
    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return what a perfect stage would make of the input."""

    def observe(self, given: Matched, real: Matched, step: Step) -> None:  # noqa: B027
        """Follow a step that is not repaired, so as to be ready when the repair begins."""

    def mend(self, given: Matched, real: Matched, repair: Repair, step: Step) -> Matched:
        """Return a real stage's output, with the oracle's rows in the place of those that a repair covers."""
        own = self(given, step)
        return spliced(real, ~repair.covers_rows(real.actor_ids), own, repair.covers_rows(own.actor_ids))


def spliced(real: Matched, kept: Bools, own: Matched, taken: Bools) -> Matched:
    """Return the kept rows of one output, followed by the taken rows of another."""
    if not taken.any():
        return Matched(real.rows.select(kept), real.actor_ids[kept])
    rows = stack_rows([real.rows.select(kept), own.rows.select(taken)])
    return Matched(rows, np.r_[real.actor_ids[kept], own.actor_ids[taken]])
