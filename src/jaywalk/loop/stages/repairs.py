"""Repairs: an oracle's output in place of a stage's own, for all of an episode or for a part of it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from jaywalk.core.arrays import Bools, Ints
from jaywalk.loop.stages.interface import Matched, Stage, Step

if TYPE_CHECKING:
    from jaywalk.loop.oracles.base import Oracle
    from jaywalk.loop.track_errors import TrackErrors

Sight = Literal["rig", "unlimited", "through"]
"""What the detection oracle sees: what the rig does; that with unlimited range and view; or also through obstacles."""
HeldControls = tuple[tuple[float, float, float], ...]
FOREVER = 10**9
"""The step at which a repair ends if it lasts until the episode does."""


@dataclass(frozen=True)
class Repair:
    """Which errors a rerun is rid of."""

    stages: frozenset[str] = frozenset()
    """Some of `Stack.terms`. A stage among them is replaced by its oracle, and loses its faults."""
    actor: int | None = None
    """The only actor whose rows are replaced. `NO_ACTOR` is the false positives, and None is every row."""
    steps: range | None = None
    """The steps at which it holds. None is the whole episode."""
    sight: Sight = "rig"
    beyond_rig: int | None = None
    """The step from which `actor` is also reported where the rig's range or view does not reach."""
    track_errors: "TrackErrors | None" = None
    """The errors of a black box in the original episode. The tracks that `existence` adds get the same."""
    hidden_actors: frozenset[int] = frozenset()
    """The actors that no sensor shows at any step. They are still there."""
    hidden_props: frozenset[int] = frozenset()
    """The same for the scenery, by row."""
    held: HeldControls = field(default=(), repr=False)
    """The first rows of the original's `Recording.controls`. They drive the first steps, whatever the agent says."""

    @property
    def hides(self) -> bool:
        """Whether it leaves anything unrendered."""
        return bool(self.hidden_actors or self.hidden_props)

    @property
    def whole_stages(self) -> frozenset[str]:
        """The stages that it replaces altogether, so that the real ones need not run."""
        return self.stages if self.actor is None and self.steps is None else frozenset()

    def covers(self, stage: str, step: int) -> bool:
        """Tell whether it holds for a stage at a step."""
        return stage in self.stages and (self.steps is None or step in self.steps)

    def covers_rows(self, actor_ids: Ints) -> Bools:
        """Return (N,) which rows it replaces, given the actor behind each."""
        return np.ones(len(actor_ids), bool) if self.actor is None else actor_ids == self.actor


NO_REPAIR = Repair()


@dataclass
class Repaired:
    """Runs a stage, and lets its oracle mend the rows that a repair covers."""

    stage: Stage
    oracle: "Oracle"
    repair: Repair

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the stage's output, repaired if the repair holds at this step."""
        output = self.stage(given, step)
        if self.repair.covers(self.oracle.role, step.truth.step):
            return self.oracle.mend(given, output, self.repair, step)
        self.oracle.observe(given, output, step)
        return output
