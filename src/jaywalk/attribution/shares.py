"""Splits an episode's harm among the stages, occlusion and a residual, from reruns of every combination of repairs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from jaywalk.attribution import shapley
from jaywalk.attribution.reference_driver import is_avoidable
from jaywalk.attribution.reruns import Reruns
from jaywalk.core.errors import unknown
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.loop.recording import Recording
from jaywalk.metrics.safety import Harm, count_hard_brakes, fatality_risk, harm_of
from jaywalk.sim.simulator import Simulator
from jaywalk.stack import STAGES

Measure = Callable[[Recording], float]
_EVERYTHING = frozenset(STAGES)
_FAR = 100.0
_TIE = 1e-9


def _closeness(recording: Recording, actor: int | slice = slice(None), steps: int | None = None) -> float:
    """Minus the least gap, so that, as for every measure, more is worse."""
    return -float(np.min(recording.gaps[:steps, actor], initial=_FAR))


MEASURES: dict[str, Measure] = {
    "harm": harm_of,
    "contact": lambda recording: float(recording.outcome.contact is not None),
    "impact_speed": lambda recording: contact.impact_speed if (contact := recording.outcome.contact) else 0.0,
    "gap": _closeness,
    "needless_brakes": lambda recording: float(count_hard_brakes(recording)[1]),
}


def start_reruns(spec: EpisodeSpec, simulator: Simulator, measure: str) -> Reruns:
    """Drive the original episode, and allow the reruns those shortcuts that cannot change the measure."""
    return Reruns(spec, simulator, contact_only=measure in ("harm", "contact", "impact_speed"))


def choose_measure(name: str, harm: Harm = fatality_risk) -> Measure:
    """Return the measure that has a name. `harm` is scored by the given function."""
    if name not in MEASURES:
        raise unknown("measure", name, MEASURES)
    return (lambda recording: harm_of(recording, harm)) if name == "harm" else MEASURES[name]


@dataclass(frozen=True)
class Attribution:
    """The terms of one episode, in the unit of the measure: harm = sum(shares) + occlusion + residual."""

    harm: float
    """The measure in the original episode."""
    shares: dict[str, float]
    """Each stage's Shapley share."""
    occlusion: float
    """What perfect perception would gain by seeing through obstacles."""
    residual: float
    """What is left even then."""
    interactions: dict[tuple[str, str], float]
    """For each pair of stages: positive if both must be repaired, negative if either will do."""
    cause: str | None
    """The largest term, or None if nothing went wrong. The residual is `agent` or `unavoidable`."""
    causes: list[list[str]]
    """Every smallest set of repairs that avoids the crash, or for needless braking, that ends it."""


def _terms(reruns: Reruns, measure: Measure) -> tuple[shapley.Costs, dict[str, float]]:
    costs = {stages: measure(reruns.repaired(stages).recording) for stages in shapley.subsets(STAGES)}
    residual = measure(reruns.repaired(_EVERYTHING, see_through=True).recording)
    return costs, shapley.shares(costs, STAGES) | {"occlusion": costs[_EVERYTHING] - residual, "residual": residual}


def attribute(reruns: Reruns, measure: Measure = harm_of) -> Attribution:
    """Rerun the episode with every combination of repairs, and split the measure into its terms."""
    costs, terms = _terms(reruns, measure)
    harm, contact = costs[frozenset()], reruns.repaired(frozenset()).recording.outcome.contact
    if measure is MEASURES["needless_brakes"]:
        mended = [stages for stages, cost in costs.items() if not cost]
    else:
        mended = [stages for stages in costs if not reruns.repaired(stages).recording.outcome.contact]
    smallest = [stages for stages in mended if stages and not any(other < stages for other in mended)]

    cause = None
    if frozenset() not in mended:
        # The gap is 0 at contact, and so may a user's harm be. If no term is above 0, contact itself decides.
        deciding = terms if max(terms.values()) > 0 else _terms(reruns, MEASURES["contact"])[1]
        largest = max(deciding.values())
        tied = [name for name, value in deciding.items() if value >= largest - _TIE * abs(largest)]
        victim, steps = (contact.actor, reruns.horizon) if contact else (slice(None), None)
        by_gap = _terms(reruns, lambda recording: _closeness(recording, victim, steps))[1]
        cause = max(tied, key=lambda name: round(by_gap[name], 6))
        if cause == "residual":
            hit = reruns.repaired(_EVERYTHING, see_through=True).recording.outcome.contact
            cause = "agent" if hit is None or is_avoidable(reruns, hit.actor) else "unavoidable"
    return Attribution(
        harm=harm,
        shares={stage: terms[stage] for stage in STAGES},
        occlusion=terms["occlusion"],
        residual=terms["residual"],
        interactions=shapley.interactions(costs, STAGES),
        cause=cause,
        causes=[[stage for stage in STAGES if stage in stages] for stages in smallest],
    )
