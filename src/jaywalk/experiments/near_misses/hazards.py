"""A hazard, and how a varied set of them is chosen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from jaywalk.experiments.near_misses.scene import Impact

_BRAKING, _BRAKE_DELAY_SECONDS = 8.0, 0.2
_SPARE_SECONDS = (0.4, 1.3, 0.15, 0.7, 0.25, 2.2, 0.1)
"""The times to spare that a suite aims at in turn, so that a short one has easy and hard hazards too."""
_MOST_FOR_ONE_ACTOR = 8


@dataclass(frozen=True)
class Hazard:
    """Somebody whom the recorded ego would hit."""

    actor: str
    """The id of the recorded person or rider, or of the vehicle that hides a walker."""
    is_recorded: bool
    """Whether the victim is that actor. Otherwise it is a walker that the scenario adds."""
    kind: str
    """The victim's kind."""
    speed: float
    """The victim's speed, m/s."""
    start: float
    """The time in the recording at which the episode starts, s."""
    impact: Impact
    warning: float
    """About how long before the impact the victim is both in sight and on its way into the ego's path, s."""
    story: str
    """What happens, as the start of a sentence."""
    keys: dict[str, Any]
    """The keys of its scenario file. Expressions may use `later`, s, and the factor `speed`."""

    @property
    def spare(self) -> float:
        """About how long a driver may wait after the warning, and still stop short, s."""
        return self.warning - _BRAKE_DELAY_SECONDS - self.impact.ego_speed / (2 * _BRAKING)

    @property
    def traits(self) -> tuple[float, ...]:
        """Numbers of which a difference of 1 makes two hazards unlike."""
        impact = self.impact
        victim = self.speed / 1.5, float(self.kind == "child"), self.warning / 1.5
        return impact.time / 4, impact.ego_speed / 4, impact.left, *victim


def chosen(hazards: Sequence[Hazard], accepts: Callable[[Hazard], bool]) -> Iterator[Hazard]:
    """Yield accepted hazards until the rest would repeat them: real people first, varied, and from easy to hard."""
    hazards = [each for each in hazards if each.spare > 0]
    actors, kinds, is_recorded, spare, traits = (
        np.array([getattr(each, name) for each in hazards])
        for name in ("actor", "kind", "is_recorded", "spare", "traits")
    )
    is_open, novelty = np.ones(len(hazards), bool), np.full(len(hazards), 3.0)
    of_actor, of_kind, kept = np.zeros(len(hazards)), np.zeros(len(hazards)), 0
    while is_open.any():
        off_target = np.abs(np.log(spare / _SPARE_SECONDS[kept % len(_SPARE_SECONDS)]))
        cost = off_target + 2 * of_actor + of_kind / (kept + 1) - 2 * is_recorded - novelty / 3
        best = int(np.where(is_open, cost, np.inf).argmin())
        is_open[best] = False
        if accepts(hazards[best]):
            yield hazards[best]
            difference, is_same = np.minimum(np.abs(traits - traits[best]), 1).sum(axis=1), actors == actors[best]
            of_actor, of_kind, kept = of_actor + is_same, of_kind + (kinds == kinds[best]), kept + 1
            novelty = np.minimum(novelty, difference)
            is_open &= (of_actor < _MOST_FOR_ONE_ACTOR) & ~(is_same & (difference < 1))
