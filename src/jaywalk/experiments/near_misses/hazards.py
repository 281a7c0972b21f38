"""A hazard, and how a varied set of them is chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from jaywalk.experiments.near_misses.scene import Impact

_BRAKING, _BRAKE_DELAY_SECONDS = 8.0, 0.2
_SPARE_SECONDS = (0.6, 1.5, 0.3, 1.0, 2.2, 0.45, 0.8)
"""The times to spare that a suite aims at in turn, so that a short one has easy and hard hazards too."""
_MOST_FOR_ONE_ACTOR = 8


@dataclass(frozen=True)
class Hazard:
    """Somebody whom the recorded ego would hit."""

    actor: str
    """The id of the recorded person or rider, or of the vehicle that hides a walker."""
    is_recorded: bool
    """Whether the victim is that actor. Otherwise it is the scenario's own `walker`."""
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


class Choice:
    """Offers hazards one by one: real people first, each unlike those that were kept, and from easy to hard."""

    def __init__(self, hazards: Sequence[Hazard]) -> None:
        self._left = [each for each in hazards if each.spare > 0]
        self.kept: list[Hazard] = []
        """The caller appends those that it keeps."""

    def _cost(self, hazard: Hazard) -> float | None:
        """Return how badly a hazard would suit as the next one, or None if it would repeat one."""
        same = [each for each in self.kept if each.actor == hazard.actor]
        if len(same) >= _MOST_FOR_ONE_ACTOR or any(_difference(hazard, each) < 1 for each in same):
            return None
        off_target = abs(np.log(hazard.spare / _SPARE_SECONDS[len(self.kept) % len(_SPARE_SECONDS)]))
        novelty = min((_difference(hazard, each) for each in self.kept[-30:]), default=0.0)
        same_kind = sum(each.kind == hazard.kind for each in self.kept) / (len(self.kept) + 1)
        return float(off_target + 2 * len(same) + same_kind - 3 * hazard.is_recorded - min(novelty, 3.0) / 3)

    def __iter__(self) -> Iterator[Hazard]:
        while costs := [(cost, each) for each in self._left if (cost := self._cost(each)) is not None]:
            best = min(costs, key=lambda pair: pair[0])[1]
            self._left = [each for _, each in costs if each is not best]
            yield best


def _difference(first: Hazard, second: Hazard) -> float:
    return sum(min(abs(one - other), 1.0) for one, other in zip(first.traits, second.traits, strict=True))
