"""The one interface that every stage has inside the loop, whether it is real, an oracle, modelled or a wrapper."""

from collections.abc import Callable, Hashable, MutableMapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from jaywalk.core.arrays import Ints
from jaywalk.core.records import Context, Setup
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import GroundTruth
from jaywalk.stack.fault_specs import Fault

if TYPE_CHECKING:
    from jaywalk.loop.recorded.following import RecordedStep

StepCache = MutableMapping[Hashable, Any]
"""Results that depend on one simulator step alone, kept for other reruns that reach the same step."""


class Step(NamedTuple):
    """What a stage can read at one step, beside its input. A real stage is given only the `context`."""

    truth: GroundTruth
    context: Context
    cache: StepCache | None = None
    sensor_faults: tuple[Fault, ...] = ()
    """The faults that act on this step's frame, or on its calibration."""
    recorded: "RecordedStep | None" = None
    """For a stack with a drive's recorded view: the actors for which the recording still speaks."""


class Matched(NamedTuple):
    """The input or output of a stage, with each row matched to the ground truth."""

    rows: Any
    """`Detections`, `Tracks` or `Forecasts`."""
    actor_ids: Ints
    """(N,) the actor behind each row, or `NO_ACTOR` for a false positive."""
    cache_key: Hashable | None = None
    """Identifies all that made the rows, if they depend on this step alone. Otherwise it is None."""


NO_ROWS = np.empty(0, np.int64)
"""The actor ids of the first stage's input, since that stage reads the frame instead."""

Stage = Callable[[Matched, Step], Matched]
"""A stage maps its input to its output. A wrapper is a stage that holds another, and lasts for one episode."""


class BaseStage(Protocol):
    """A stage that wraps no other. It lasts for many episodes."""

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        """Forget the last episode, and prepare for this one."""

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the output for one step."""


def with_keys(detected: Matched, step: Step) -> Matched:
    """Number the detections of a frame."""
    rows, actor_ids, cache_key = detected
    return Matched(rows.replace(key=np.arange(len(actor_ids))), actor_ids, cache_key)


def chain(first: Stage, second: Stage) -> Stage:
    """Return a stage that feeds the output of one stage to another."""
    return lambda given, step: second(first(given, step), step)
