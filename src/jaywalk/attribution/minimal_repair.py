"""Narrows a repair down to one actor and the shortest time window that still avoids the crash."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from jaywalk.attribution.reruns import Reruns
from jaywalk.loop.pipeline import Patch
from jaywalk.loop.recording import Recording

_FOREVER = 10**9


@dataclass(frozen=True)
class Window:
    """The narrowest repair that avoids the crash."""

    stages: list[str]
    actor: str | None
    """None if it has to cover every object."""
    start: float
    end: float
    min_gap: float
    """To the actor that was hit, in the rerun that proves it, m."""


def narrow(reruns: Reruns, stages: frozenset[str]) -> tuple[Patch, Recording] | None:
    """The patch, and the rerun that proves it. `stages` must avoid the crash when repaired throughout."""
    # The search first takes a standstill for a success, which saves most of each rerun. The proof takes no such thing.
    for hasty in (True, False):

        @cache
        def avoids(patch: Patch, hasty: bool = hasty) -> bool:
            return reruns.play(patch=patch, until_standstill=hasty).recording.outcome.contact is None

        patch = _search(avoids, stages, reruns)
        proof = reruns.play(patch=patch).recording
        if proof.outcome.contact is None:
            return patch, proof
    return None


def _search(avoids: Callable[[Patch], bool], stages: frozenset[str], reruns: Reruns) -> Patch:
    """By bisection, which takes it that repairing for longer never hurts."""
    crash = reruns.original.recording
    assert crash.outcome.contact is not None
    whole = Patch(stages, None, 0, _FOREVER)
    if stages != {"latency"} and avoids(replace(whole, actor=crash.outcome.contact.actor)):
        whole = replace(whole, actor=crash.outcome.contact.actor)

    def works(first: int, last: int = _FOREVER) -> bool:
        return avoids(replace(whole, first_step=first, last_step=last))

    latest = bisect_left(range(1, len(crash.controls)), True, key=lambda first: not works(first))
    lengths = range(1, reruns.horizon - latest)
    while not works(latest, latest + lengths[-1] - 1):
        if lengths[-1] > 4 * reruns.horizon:
            return replace(whole, first_step=latest)
        lengths = range(1, 2 * lengths.stop)
    best, length = latest, lengths[bisect_left(lengths, True, key=lambda length: works(latest, latest + length - 1))]

    # The latest window need not be the shortest: an earlier repair may let the stack take over sooner.
    for first in reversed(range(latest)):
        while length > 1 and works(first, first + length - 2):
            best, length = first, length - 1
        if length == 1 or (best != first and not works(0, first + length - 3)):
            break
    return replace(whole, first_step=best, last_step=best + length - 1)
