"""The repair of coverage for one actor."""

from dataclasses import dataclass

import numpy as np

from jaywalk.core.concatenation import stack_rows
from jaywalk.core.records import Detections
from jaywalk.core.world.kinds import CATEGORY_OF_KIND
from jaywalk.loop.oracles.localization import with_true_boxes
from jaywalk.loop.oracles.tracking import TrackingOracle
from jaywalk.loop.stages.interface import Matched, Stage, Step
from jaywalk.loop.stages.repairs import Repair


@dataclass
class BeyondTheRig:
    """Wraps localization, and adds an actor's true box whenever only the rig's range or view keeps it unseen."""

    stage: Stage
    actor: int
    first_step: int

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the located detections, followed by the actor's if it is added."""
        output, truth, actors = self.stage(given, step), step.truth, np.array([self.actor])
        is_seen = truth.visibility.detectable[self.actor] or self.actor in output.actor_ids
        if truth.step < self.first_step or is_seen or not truth.visibility.unoccluded()[self.actor]:
            return output
        key = np.array([max(len(given.rows), output.rows.key.max(initial=-1) + 1)])
        added = Detections(CATEGORY_OF_KIND[truth.actor_states.kind[actors]], np.ones(1), key=key)
        return Matched(
            stack_rows([output.rows, with_true_boxes(added, actors, truth)]), np.r_[output.actor_ids, actors]
        )


@dataclass
class TrackedBeyondTheRig:
    """Wraps tracking, and tracks such an actor if the real tracker cannot, as one that works in the image cannot."""

    stage: Stage
    oracle: TrackingOracle
    actor: int

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the tracks, with the oracle's for the actor while it is beyond the rig and has no other."""
        output = self.stage(given, step)
        is_added = self.actor in given.actor_ids and not step.truth.visibility.detectable[self.actor]
        if is_added and self.actor not in output.actor_ids:
            return self.oracle.mend(given, output, Repair(actor=self.actor), step)
        self.oracle.observe(given, output, step)
        return output
