"""The repair of coverage for one actor."""

from dataclasses import dataclass

import numpy as np

from jaywalk.core.concatenation import stack_rows
from jaywalk.core.records import Detections
from jaywalk.core.world.kinds import CATEGORY_OF_KIND
from jaywalk.loop.oracles.localization import with_true_boxes
from jaywalk.loop.stages.interface import Matched, Stage, Step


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
