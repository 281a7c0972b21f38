"""The localization oracle."""

import numpy as np

from jaywalk.core.arrays import Ints
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.records import Detections
from jaywalk.loop.oracles.base import Oracle, spliced
from jaywalk.loop.stages.interface import Matched, Step
from jaywalk.loop.stages.repairs import Repair
from jaywalk.perception.locator import BoxFitLocator
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth

_POSITION_COVARIANCE = 0.05**2 * np.eye(2)


class LocalizationOracle(Oracle):
    """Gives each real actor its true box. False positives stay, and are placed by their pixels or points."""

    role = "localization"

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the located detections."""
        found, actor_ids, _ = given
        false = actor_ids == NO_ACTOR
        if not false.any():
            return Matched(with_true_boxes(found, actor_ids, step.truth), actor_ids)
        real = with_true_boxes(found.select(~false), actor_ids[~false], step.truth)
        located = stack_rows([real, BoxFitLocator().locate(found.select(false), step.context)])
        return Matched(located, actor_ids[located.key])

    def mend(self, given: Matched, real: Matched, repair: Repair, step: Step) -> Matched:
        """Place the covered actors exactly. A false positive has no true place, and keeps the one that it has."""
        covered = repair.covers_rows(given.actor_ids) & (given.actor_ids != NO_ACTOR)
        own = self(Matched(given.rows.select(covered), given.actor_ids[covered]), step)
        kept = ~repair.covers_rows(real.actor_ids) | (real.actor_ids == NO_ACTOR)
        return spliced(real, kept, own, np.ones(len(own.actor_ids), bool))


def with_true_boxes(found: Detections, actor_ids: Ints, truth: GroundTruth) -> Detections:
    """Return detections with the exact position, size and heading of the (N,) actors behind them."""
    states = truth.actor_states
    return found.replace(
        position=states.position[actor_ids, :2],
        size=states.size[actor_ids],
        heading=states.heading[actor_ids],
        covariance=np.repeat(_POSITION_COVARIANCE[None], len(actor_ids), axis=0),
    )
