"""Tells from replays whether a user's code repeats an episode, has noise, or keeps state between episodes."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import SimulatorError
from jaywalk.loop.recording import Recording

MOST_REPLAYS = 40
_REPLAYS = 10
"""How often a user's code must repeat an episode. A coin that it tosses once an episode gets by one time in 1,024."""
_GROWING = 8
"""Noise moves so many replays ever farther from the first less than one time in 40,000."""
_BY_CHANCE = 1e-4
"""A problem that comes only in early reruns is put down to state if chance would do that less often than this."""
_ROUNDING = 1e-6
"""Runs that come no farther apart than this are the same episode, m."""
_CLEAR = "That is state and not noise. In {}, clear all state in reset."


def drift_between(first: Floats, second: Floats) -> float:
    """Return the largest distance between two (S, N, 2) sets of paths, for as long as both last, m."""
    steps = min(len(first), len(second))
    return float(np.linalg.norm(first[:steps] - second[:steps], axis=2).max())


def find_noise(
    first: Recording, replay: Callable[[bool], Recording], suspects: str, stored_digest: str | None = None
) -> tuple[bool, float]:
    """Replay an episode, and return whether it has noise and how far it drifted, m.

    Raise `SimulatorError` if each replay depends on those before it, since reruns must be independent.

    Args:
        replay: Plays it again, and records the stack's output if it is told to.
        suspects: Names the user's components.
        stored_digest: That of a run that new instances made, as they made `first`.
    """
    is_stored, drifts = first.digest == stored_digest, list[float]()
    # A stored run that differs may have had rare noise, which takes longer to show.
    enough = _REPLAYS if is_stored or stored_digest is None else MOST_REPLAYS
    while True:
        again = replay(not drifts and first.perception is not None)
        drifts.append(max(drift_between(first.paths, again.paths), 2 * _ROUNDING * (len(first.ego) != len(again.ego))))
        if max(drifts) <= _ROUNDING:
            if (has_noise := _tracks_differ(first, again)) or len(drifts) >= enough:
                return has_noise, max(drifts)
            continue
        grows = all(later > earlier + _ROUNDING for earlier, later in pairwise([0.0, *drifts]))
        only_new_ones_repeat = is_stored and max(drifts) - min(drifts) <= _ROUNDING < min(drifts)
        if not (grows or only_new_ones_repeat):
            return True, max(drifts)
        if len(drifts) >= (_GROWING if grows else MOST_REPLAYS):
            sign = (
                "each drifted farther than the last"
                if grows
                else "only the first, with new instances, was the same as the run"
            )
            raise SimulatorError(
                f"the episode did not repeat, so reruns cannot explain it: {len(drifts) + 1} replays drifted "
                f"{max(drifts):.3g} m apart, and {sign}. {_CLEAR.format(suspects)}"
            )


def require_recurrence(history: list[bool], recurs: Callable[[], bool], suspects: str) -> None:
    """Raise `SimulatorError` if a problem has gone by itself, since every repair would then seem to avoid it.

    Args:
        history: Whether each rerun without a repair had the problem, in order.
        recurs: Plays one more, and tells the same.
        suspects: Names the user's components.
    """
    if not (count := sum(history)):
        return
    early = len(history) - history[::-1].index(True)
    for total in range(len(history) + 1, len(history) + 1 + MOST_REPLAYS):
        if math.comb(early, count) < _BY_CHANCE * math.comb(total - 1, count):
            raise SimulatorError(
                f"the episode did not repeat, so reruns cannot explain it: {count} of the first {early} reruns without "
                f"a repair ended as the run did, and none of the next {total - 1 - early}. {_CLEAR.format(suspects)}"
            )
        if recurs():
            return


def _tracks_differ(first: Recording, again: Recording) -> bool:
    """An agent with a threshold hides most noise, and yet that can tip a rerun. Ids and order do not count."""
    if first.perception is None or again.perception is None:
        return False
    one, other = (
        np.sort(np.c_[each.tracks.position, each.tracks.velocity], axis=0)
        for each in (first.perception, again.perception)
    )
    return one.shape != other.shape or not np.allclose(one, other, rtol=0, atol=_ROUNDING)
