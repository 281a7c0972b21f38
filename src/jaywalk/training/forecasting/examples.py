"""Agents whose future is known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from jaywalk.core.arrays import Array, Complexes, Floats, Ints
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.errors import InputError
from jaywalk.prediction.modeseq.batches import NOBODY, groups_round, neighbours_among, with_neighbours
from jaywalk.prediction.modeseq.design import Span
from jaywalk.prediction.modeseq.scenes import Views


@dataclass(frozen=True, eq=False)
class Examples:
    views: Views
    future: Array
    """(A, H) x + iy in each agent's own frame, m; NaN where it is not known."""
    weight: Floats
    """(A,) how often an agent is drawn in training. One of weight 0 is only somebody's neighbour."""

    @classmethod
    def of(cls, views: Views, future: Complexes, weight: Array) -> Self:
        """From futures in the world frame."""
        own = ((future - views.origin[:, None]) * views.axis.conj()[:, None]).astype(np.complex64)
        return cls(views, own, weight * np.isfinite(own).any(axis=1) * 1.0)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> Self:
        if not parts:
            raise InputError(
                "there is too little data: training and validation each need a scenario, a seed or a file."
            )
        futures, weights = [part.future for part in parts], [part.weight for part in parts]
        return cls(stack_rows([part.views for part in parts]), np.concatenate(futures), np.concatenate(weights))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        return cls(Views(*(arrays[field.name] for field in fields(Views))), arrays["future"], arrays["weight"])

    def as_arrays(self) -> dict[str, Array]:
        return vars(self.views) | {"future": self.future, "weight": self.weight}

    def pruned(self, hops: int) -> Self:
        """Without the agents that no target can hear of."""
        rows = with_neighbours(self.views, np.flatnonzero(self.weight), hops)
        places = neighbours_among(self.views, rows)
        views = self.views.select(rows).replace(
            neighbours=(places - np.arange(len(rows))[:, None]) * (places != NOBODY)
        )
        return type(self)(views, self.future[rows], self.weight[rows])

    @property
    def scored(self) -> Ints:
        """The targets whose whole future is known."""
        return np.flatnonzero((self.weight > 0) & np.isfinite(self.future).all(axis=1))

    def groups(self, rows: Ints, size: int) -> Ints:
        """(B, size) each row with those of its nearest neighbours whose whole future is known."""
        groups = groups_round(self.views, rows, size)
        groups[:, 1:][~np.isfinite(self.future[groups[:, 1:]]).all(axis=2)] = NOBODY
        return groups


class Data(NamedTuple):
    span: Span
    train: Examples
    validation: Examples
    test: Examples | None = None
