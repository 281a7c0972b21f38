"""How much of an episode's errors the log's detector really made, and how much its fitted model stood in for."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from jaywalk.core.arrays import Array, Bools

if TYPE_CHECKING:
    from jaywalk.scenarios.drives.record import LabelledView

SOURCE_NAMES = (None, "recorded", "modelled")
OUT_OF_VIEW, RECORDED, MODELLED = range(3)


@dataclass(frozen=True)
class ErrorSources:
    """The counts of one episode. An actor-step is one actor in the detector's view at one step."""

    steps: int
    """How many steps had detections computed, the first included."""
    modelled_steps: int
    """In how many of them the model stood in for an actor or for the false positives."""
    recorded_actor_steps: int
    """How many actor-steps had the errors that the detector made."""
    modelled_actor_steps: int
    """How many had the model's."""
    modelled_false_positive_steps: int
    """In how many steps the false positives were the model's."""
    victim_recorded_steps: int | None
    """The recorded steps of the actor that was hit, or None if none was."""
    victim_modelled_steps: int | None
    """Its modelled steps."""


class SourceLog(NamedTuple):
    """Where the errors came from at each step."""

    view: "LabelledView"
    """The sector that the detector covered."""
    actors: Array
    """(S, N) `OUT_OF_VIEW`, `RECORDED` or `MODELLED`."""
    false_positives_modelled: Bools
    """(S,)."""

    def steps_of(self, actor: int) -> tuple[int, int]:
        """Return for how many steps an actor's errors were recorded, and for how many they were modelled."""
        return int((self.actors[:, actor] == RECORDED).sum()), int((self.actors[:, actor] == MODELLED).sum())

    def counts(self, victim: int | None) -> ErrorSources:
        """Sum it up."""
        is_modelled = self.actors == MODELLED
        return ErrorSources(
            len(self.actors),
            int((is_modelled.any(axis=1) | self.false_positives_modelled).sum()),
            int(np.sum(self.actors == RECORDED)),
            int(is_modelled.sum()),
            int(self.false_positives_modelled.sum()),
            *((None, None) if victim is None else self.steps_of(victim)),
        )
