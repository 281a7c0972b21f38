"""Narrows a repair down to one actor and the shortest time window that still avoids the crash."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from jaywalk.attribution.reruns import Reruns
from jaywalk.loop.recording import Recording
from jaywalk.loop.stages.repairs import Repair

_FOREVER = 10**9


@dataclass(frozen=True)
class Window:
    """The narrowest repair that avoids the crash."""

    stages: list[str]
    """The stages that are repaired."""
    actor: str | None
    """The only actor that they are repaired for, or None if the repair has to cover every object."""
    start: float
    """When the repair begins, s."""
    end: float
    """When it ends, s."""
    min_gap: float
    """The least distance to the actor that was hit, in the rerun that proves it, m."""


def narrow(reruns: Reruns, stages: frozenset[str]) -> tuple[Repair, Recording] | None:
    """Return the narrowest repair, and the rerun that proves it. Repairing `stages` throughout must avoid the crash."""
    # The search first takes a standstill for a success, which saves most of each rerun. The proof takes no such thing.
    for until_standstill in (True, False):

        @cache
        def avoids(repair: Repair, until_standstill: bool = until_standstill) -> bool:
            return reruns.play(repair, until_standstill=until_standstill).recording.outcome.contact is None

        repair = _search(avoids, stages, reruns)
        proof = reruns.play(repair).recording
        if proof.outcome.contact is None:
            return repair, proof
    return None


def _search(avoids: Callable[[Repair], bool], stages: frozenset[str], reruns: Reruns) -> Repair:
    """Find the window by bisection, which assumes that repairing for longer never hurts."""
    crash = reruns.original.recording
    assert crash.outcome.contact is not None
    whole = Repair(stages, steps=range(_FOREVER))
    if stages != {"latency"} and avoids(replace(whole, actor=crash.outcome.contact.actor)):
        whole = replace(whole, actor=crash.outcome.contact.actor)

    def works(first: int, last: int = _FOREVER) -> bool:
        return avoids(replace(whole, steps=range(first, last + 1)))

    latest = bisect_left(range(1, len(crash.controls)), True, key=lambda first: not works(first))
    lengths = range(1, reruns.horizon - latest)
    while not works(latest, latest + lengths[-1] - 1):
        if lengths[-1] > 4 * reruns.horizon:
            return replace(whole, steps=range(latest, _FOREVER))
        lengths = range(1, 2 * lengths.stop)
    best, length = latest, lengths[bisect_left(lengths, True, key=lambda length: works(latest, latest + length - 1))]

    # The latest window need not be the shortest: an earlier repair may let the stack take over sooner.
    for first in reversed(range(latest)):
        while length > 1 and works(first, first + length - 2):
            best, length = first, length - 1
        if length == 1 or (best != first and not works(0, first + length - 3)):
            break
    return replace(whole, steps=range(best, best + length))
