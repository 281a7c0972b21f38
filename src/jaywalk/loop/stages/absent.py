"""What the agent is given in the place of stages that a stack does not have."""

import numpy as np

from jaywalk.core.records import Detections, Tracks
from jaywalk.loop.stages.interface import NO_ROWS, Matched, Stage, Step
from jaywalk.prediction.constant_velocity import ConstantVelocity

NO_DETECTIONS = Matched(
    Detections.empty().replace(position=np.empty((0, 2)), size=np.empty((0, 3)), heading=np.empty(0), key=NO_ROWS),
    NO_ROWS,
)


def at_rest(located: Detections, ids: np.ndarray) -> Tracks:
    """Return located detections as tracks that have no velocity."""
    assert located.position is not None and located.size is not None and located.heading is not None
    return Tracks(ids, located.category, located.position, np.zeros((len(ids), 2)), located.size, located.heading)


def _untracked(given: Matched, step: Step) -> Matched:
    if not len(given.actor_ids):
        return Matched(Tracks.empty(), NO_ROWS)
    return Matched(at_rest(given.rows, given.rows.key).replace(detection=given.rows.key), given.actor_ids)


def _straight_on(given: Matched, step: Step) -> Matched:
    return Matched(ConstantVelocity().predict(given.rows, step.context), given.actor_ids)


ABSENT: dict[str, Stage] = {
    "detection": lambda given, step: NO_DETECTIONS,
    "localization": lambda given, step: NO_DETECTIONS,
    "tracking": _untracked,
    "prediction": _straight_on,
}
