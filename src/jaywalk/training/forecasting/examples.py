"""Training examples: agents whose future is known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from jaywalk.core.arrays import Array, Complexes, Floats, Ints
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.errors import InputError
from jaywalk.prediction.modeseq.batches import NO_AGENT, groups_around, neighbours_among, with_neighbours
from jaywalk.prediction.modeseq.design import Span
from jaywalk.prediction.modeseq.scenes import Views


@dataclass(frozen=True, eq=False)
class Examples:
    """Agents in their own frames, with their true futures."""

    views: Views
    future: Array
    """(A, H) x + iy in each agent's own frame, m; NaN where it is not known."""
    weight: Floats
    """(A,) how often an agent is drawn in training. An agent of weight 0 serves only as a neighbour."""

    @classmethod
    def of(cls, views: Views, future: Complexes, weight: Array) -> Self:
        """Build examples from futures in the world frame."""
        own = ((future - views.origin[:, None]) * views.axis.conj()[:, None]).astype(np.complex64)
        return cls(views, own, weight * np.isfinite(own).any(axis=1) * 1.0)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> Self:
        """Concatenate examples, or raise `InputError` if there are none."""
        if not parts:
            raise InputError(
                "there is too little data: training and validation each need a scenario, a seed or a file."
            )
        futures, weights = [part.future for part in parts], [part.weight for part in parts]
        return cls(stack_rows([part.views for part in parts]), np.concatenate(futures), np.concatenate(weights))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        """Rebuild examples from the output of `as_arrays`."""
        return cls(Views(*(arrays[field.name] for field in fields(Views))), arrays["future"], arrays["weight"])

    def as_arrays(self) -> dict[str, Array]:
        """Return all columns by name, for an .npz file."""
        return vars(self.views) | {"future": self.future, "weight": self.weight}

    def pruned(self, hops: int) -> Self:
        """Drop the agents that are more than `hops` neighbours away from every target."""
        rows = with_neighbours(self.views, np.flatnonzero(self.weight), hops)
        indices = neighbours_among(self.views, rows)
        views = self.views.select(rows).replace(
            neighbours=(indices - np.arange(len(rows))[:, None]) * (indices != NO_AGENT)
        )
        return type(self)(views, self.future[rows], self.weight[rows])

    @property
    def scored(self) -> Ints:
        """The targets whose whole future is known."""
        return np.flatnonzero((self.weight > 0) & np.isfinite(self.future).all(axis=1))

    def groups(self, rows: Ints, size: int) -> Ints:
        """Return (B, size) each row with those of its nearest neighbours whose whole future is known."""
        groups = groups_around(self.views, rows, size)
        groups[:, 1:][~np.isfinite(self.future[groups[:, 1:]]).all(axis=2)] = NO_AGENT
        return groups


class Data(NamedTuple):
    """A data set's times and its splits."""

    span: Span
    train: Examples
    validation: Examples
    test: Examples | None = None
