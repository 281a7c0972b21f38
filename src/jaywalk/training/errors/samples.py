"""The form in which a detector's errors are fitted, whether they were simulated or recorded."""

import math
from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Bools, Floats
from jaywalk.loop.surrogate.model import AHEAD, BESIDE, FALSE_POSITIVE_CELLS

ERROR_COLUMNS = ("score", "category", "along", "across", "stated_along", "stated_across", "longer", "wider", "turned")
"""They are NaN where the actor was missed. The axes are those of `error_axes`."""
DUPLICATE_COLUMNS = ("second_category", "second_score", "second_stated", "second_along", "second_across")
"""A row of `ErrorModel.duplicate_boxes`, or NaN where the actor has no second box."""
ACTOR_COLUMNS = ("actor", "step", "cell", "share", *ERROR_COLUMNS, *DUPLICATE_COLUMNS)
FALSE_POSITIVE_COLUMNS = ("cell", "age", "score", "stated", "moved", "survives")
"""`cell` is that of its first step. `moved` is NaN unless it goes on, and `survives` is NaN if that is not known."""
_SAME_FALSE_POSITIVE = 0.7


class Samples(NamedTuple):
    """The errors of one episode or drive, at steps of 0.1 s."""

    actors: Floats
    """(A, 18) `ACTOR_COLUMNS` for each step at which an actor was within reach, in order of actor and then of step."""
    false_positives: Floats
    """(G, 6) `FALSE_POSITIVE_COLUMNS`."""
    light: int
    steps: int
    stride: int = 1
    """A slower detector's frame is repeated for this many steps."""


class FalsePositiveLinker:
    """Follows the false positives that belong to no actor from step to step."""

    def __init__(self, light: int) -> None:
        self._light = light
        self._rows: list[list[float]] = []
        self._previous: list[tuple[float, list[float], list[float]]] = []

    def add(self, found: Floats) -> None:
        """Take a step's (N, 7): world x and y, m along and beside the route, category, score and stated spread."""
        earlier, self._previous = self._previous, []
        for *_, sample in earlier:
            sample[-1] = 0.0
        rows, columns = np.digitize(found[:, 2], AHEAD[1:-1]), np.digitize(np.abs(found[:, 3]), BESIDE[1:-1])
        cells = np.ravel_multi_index((self._light, found[:, 4].astype(int), rows, columns), FALSE_POSITIVE_CELLS)
        for cell, (*place, _, _, category, score, stated) in zip(cells.tolist(), found.tolist(), strict=True):
            sample = [cell, 0.0, score, stated, math.nan, math.nan]
            near = [(math.dist(place, old), n) for n, (kind, old, _) in enumerate(earlier) if kind == category]
            if near and min(near)[0] < _SAME_FALSE_POSITIVE:
                last = earlier.pop(min(near)[1])[2]
                sample[:2], last[-2:] = (last[0], last[1] + 1), (min(near)[0], 1.0)
            self._rows.append(sample)
            self._previous.append((category, place, sample))

    def keep_only(self, in_view: Callable[[Floats], Bools]) -> None:
        """Stop following those that have left the view, since it is not known how long they would have lasted."""
        if self._previous:
            self._previous = list(compress(self._previous, in_view(np.array([each[1] for each in self._previous]))))

    def table(self) -> Floats:
        """Return (G, 6) `FALSE_POSITIVE_COLUMNS`."""
        return np.reshape(self._rows, (-1, len(FALSE_POSITIVE_COLUMNS)))
