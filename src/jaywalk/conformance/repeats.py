"""Compares drives through one scene, to tell noise from state that survives `reset`.

Noise makes two new instances differ as much as a new one and a used one. Leftover state sets only the used one apart.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from jaywalk.conformance.drives import Drive
from jaywalk.conformance.verdicts import OK, Verdict
from jaywalk.core.arrays import Floats
from jaywalk.core.records import Control, Forecasts, Tracks

_WEIGHTS = {"position": 1.0, "velocity": 0.2, "image_box": 0.02, "score": 1.0}
"""What a unit of each column is worth in a difference, where 1 is a metre, or a row that the other drive lacks."""
_SMALL, _NEGLIGIBLE = 0.25, 0.02
_SEEDING = "draw random numbers from setup.seed"


def fingerprints(answers: list[Any]) -> Iterator[list[bytes]]:
    """Yield all the numbers of each step's answer. Track ids are only names, so they are counted afresh."""
    ids: dict[int, int] = {}
    for answer in answers:
        if isinstance(answer, Tracks):
            answer = answer.replace(id=[ids.setdefault(each, len(ids)) for each in answer.id])
        columns = answer if isinstance(answer, Control) else vars(answer).values()
        yield [np.hstack([0, *np.ravel(each)]).astype(float).tobytes() for each in columns if each is not None]


def _points(answer: Any) -> Floats:
    """Return a point for each row of an answer."""
    if isinstance(answer, Control):
        return np.array([[0.3 * answer.accel, 3 * (answer.steer or 0.0)]])
    if isinstance(answer, Forecasts):
        return np.asarray(np.einsum("nk,nktd->nd", answer.weights, answer.paths[:, :, :5]) / 5)
    columns = [(getattr(answer, name, None), weight) for name, weight in _WEIGHTS.items()]
    return np.column_stack([weight * column for column, weight in columns if column is not None])


def _difference(one: Any, other: Any) -> float:
    """Return the mean distance from each row to the nearest of the other answer, from 0 to 1."""
    if not len(one) or not len(other):
        return float(len(one) != len(other))
    first, second = _points(one), _points(other)
    if first.shape[1] != second.shape[1]:
        return 1.0
    apart = np.linalg.norm(first[:, None] - second, axis=2).clip(max=1)
    return float(np.r_[apart.min(axis=0), apart.min(axis=1)].mean())


class Comparison:
    """Where and by how much the answers in two drives through one scene differ."""

    def __init__(self, one: Drive, other: Drive) -> None:
        pairs = zip(fingerprints(one.answers), fingerprints(other.answers), strict=True)
        self.step = next((step for step, (first, second) in enumerate(pairs) if first != second), None)
        """The first step that differs at all."""
        self.sizes = np.array([*map(_difference, one.answers, other.answers)])
        """(S,) from 0 to 1."""

    @property
    def words(self) -> str:
        """A clause that says where."""
        return f"its output differs from step {self.step} on"

    def exceeds(self, noise: "Comparison") -> bool:
        """Tell whether the difference stands out from noise: at the first step, in the first few, or all along."""
        limit = max(3 * noise.sizes.max(), _NEGLIGIBLE)
        return any(np.median(self.sizes[:steps]) > limit for steps in (1, 3, None))


def judge_repeats(first: Drive, used: list[Drive], fresh: Drive | None, *, repeats: bool) -> tuple[Verdict, Verdict]:
    """Return the verdicts on an instance after `reset`, and on a worker's copy.

    Args:
        first: A new instance's first drive.
        used: The same instance's drives through that scene, each after another scene.
        fresh: A copy's first drive, if it could be made.
        repeats: Whether the component claims to repeat.
    """
    again = [Comparison(first, each) for each in used]
    noise = Comparison(first, fresh or used[-1])
    leaks = Verdict("failed", f"{again[0].words}. Clear all state in reset, and {_SEEDING}")
    explained = "so `explain` will repeat its reruns and give intervals"
    if again[0].step is None and noise.step is None:
        return (OK if repeats else Verdict("note", f"it declares `repeats = False`, {explained}")), OK
    if (noise.step is None and repeats) or all(each.exceeds(noise) for each in again):
        return leaks, OK
    if not repeats or noise.sizes.mean() < _SMALL:
        why = "its output has a little noise that no seed fixes" if repeats else "it declares `repeats = False`"
        return Verdict("note", f"{why}, {explained}"), OK
    if again[0].step is None:
        return OK, Verdict("failed", f"{noise.words}. Have the constructor draw no random numbers: {_SEEDING}")
    mend = f"Clear all state in reset, that of classes and modules too, and {_SEEDING} or declare `repeats = False`"
    return Verdict("failed", f"{again[0].words}, and by much. {mend}"), OK
