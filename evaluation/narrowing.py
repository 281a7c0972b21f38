"""Narrows a repair down to one actor and the shortest time window that still avoids the crash."""

from dataclasses import replace
from functools import cache

from ..core.records import STEP_SECONDS
from .pipeline import Patch
from .recording import Recording
from .reruns import Reruns

_FOREVER = 10**9
_LONGEST_SLIDE = 60
"""Windows are tried at every start up to this many steps before the latest that works."""


def narrow(reruns: Reruns, stages: frozenset[str], original: Recording) -> Patch:
    """`stages` must avoid the crash when repaired throughout. Every answer has been rerun and did avoid it."""
    contact = original.outcome.contact
    assert contact is not None

    @cache
    def avoids(patch: Patch) -> bool:
        return reruns.play(patch=patch).recording.outcome.contact is None

    whole = Patch(stages, None, 0, _FOREVER)
    if stages != {"latency"} and avoids(replace(whole, actor=contact.actor)):
        whole = replace(whole, actor=contact.actor)

    def works(first: int, last: int) -> bool:
        return avoids(replace(whole, first_step=first, last_step=last))

    first, too_late = 0, len(original.controls)
    while too_late - first > 1:
        middle = (first + too_late) // 2
        first, too_late = (middle, too_late) if works(middle, _FOREVER) else (first, middle)

    too_short, length = 0, 1
    while not works(first, first + length - 1):
        if first + length > reruns.trial.case.staging.scenario.duration / STEP_SECONDS:
            return replace(whole, first_step=first)
        too_short, length = length, 2 * length
    while length - too_short > 1:
        middle = (too_short + length) // 2
        too_short, length = (too_short, middle) if works(first, first + middle - 1) else (middle, length)

    # The latest window need not be the shortest: an earlier repair may let the stack take over sooner.
    best = first
    seen = original.visible[:, contact.actor].argmax() if whole.actor is not None else 0
    for start in range(first - 1, max(first - _LONGEST_SLIDE, int(seen)) - 1, -1):
        while length > 1 and works(start, start + length - 2):
            best, length = start, length - 1
    return replace(whole, first_step=best, last_step=best + length - 1)
