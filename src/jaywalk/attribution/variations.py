"""Variations of an episode: in better conditions, and with other noise and timing."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.subject import Subject, first_evidence
from jaywalk.core.world.weather import ADVERSE_CONDITIONS
from jaywalk.loop.recording import Recording
from jaywalk.loop.stages.repairs import NO_REPAIR, Repair

NEIGHBOURS = 8
_TIMING_SECONDS = 0.05
"""In the neighbours, the ego is up to this much earlier or later."""


@dataclass(frozen=True)
class Robustness:
    """How the answer holds in neighbouring episodes, which have other noise and slightly other timing."""

    neighbours: int
    """How many were driven."""
    recurs: int
    """In how many of them the same actor is hit."""
    avoided: int | None
    """In how many of those the named repair avoids the crash. It is None if no repair is named."""


def necessary_conditions(reruns: Reruns, trials: int = 1) -> list[str]:
    """Return the conditions without any one of which the same system has no crash in so many reruns."""
    instance, recording, found = reruns.spec.case.instance, reruns.original.recording, []
    for condition in ADVERSE_CONDITIONS:
        if all(each.without(condition) == each for each in recording.weathers or [instance.scenario.weather]):
            continue
        better = replace(instance, scenario=instance.scenario.without(condition))
        if all(reruns.succeeds(reruns.play(NO_REPAIR, better).recording, better) for _ in range(trials)):
            found.append(condition)
    return found


def robustness_of(
    reruns: Reruns, victim: int, repair: Repair | None, is_excused: Callable[[Recording], bool] = lambda _: False
) -> Robustness:
    """Drive the neighbours, and where the crash recurs, the repair too. One for the victim starts at its evidence.

    `is_excused` tells which reruns avoid the crash although they do not succeed.
    """
    instance, recurs, avoided = reruns.spec.case.instance, 0, 0
    for number in range(NEIGHBOURS):
        seconds = _TIMING_SECONDS * ((2 * number + 1) / NEIGHBOURS - 1)
        neighbour = replace(instance, noise=number + 1, head_start=seconds * instance.start_speed)
        crash = reruns.play(NO_REPAIR, neighbour, whole=True, until=reruns.no_more_contact(neighbour)).recording
        if crash.outcome.contact and crash.outcome.contact.actor == victim:
            recurs += 1
            if repair:
                own = Subject(victim, first_evidence(crash, victim)).repair(repair.stages) if repair.steps else repair
                rerun = reruns.play(own, neighbour).recording
                avoided += is_excused(rerun) or reruns.succeeds(rerun, neighbour)
    return Robustness(NEIGHBOURS, recurs, avoided if repair else None)
