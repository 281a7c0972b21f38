"""Splits a measure of one episode into terms, from reruns with every combination of repairs, and names the cause."""

import math
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from statistics import fmean

from jaywalk.attribution import shapley
from jaywalk.attribution.measures import (
    MEASURES,
    NEEDLESS_BRAKES,
    Measure,
    choose_measure,
    closeness,
    steps_past_contact,
)
from jaywalk.attribution.noise.bounds import RISK, Interval, rate_interval
from jaywalk.attribution.noise.replays import require_recurrence
from jaywalk.attribution.noise.rounds import MOST_RERUNS, Cost, Rounds
from jaywalk.attribution.reference_driver import is_avoidable, last_step_to_brake
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.sight_lines import sight_line
from jaywalk.attribution.subject import Subject, brake_suspects, victim_of
from jaywalk.loop.recording import Recording
from jaywalk.loop.stages.repairs import FOREVER, NO_REPAIR, Repair
from jaywalk.metrics.safety import Harm, fatality_risk, hard_brakes

TIE = 0.05
"""Terms within this share of the largest are tied with it."""
_COVERAGE, _COVERAGE_SECONDS = "coverage", 1.5
_EXACT_TIE = 1e-9
_SAME_BRAKE_SECONDS, _MOST_SUSPECTS = 1.0, 4
_FEWEST_TRIALS, _MOST_TRIALS, _LEFT = 5, 30, 0.1
"""Under noise, a repair avoids a problem if it leaves no more than that part of its occurrences in so many reruns."""
_LEVEL = 0.25
"""Under noise, terms are tied once their difference is shown to be less than this part of the whole."""


@dataclass(frozen=True)
class Recurrence:
    """How often the problem comes back in reruns without a repair."""

    recurs: int
    """In how many the same actor is hit. Without a crash in the original, any contact counts."""
    reruns: int
    """How many there were."""
    low: float
    """The lower end of a 95 % interval for the probability."""
    high: float
    """The upper end."""


@dataclass(frozen=True)
class Attribution:
    """The terms of one episode, in the unit of the measure: harm = sum(shares) + occlusion + residual."""

    harm: float
    """The measure in the original episode. For a system that does not repeat, it and all terms are means of reruns."""
    shares: dict[str, float]
    """The Shapley share of each of the stack's terms, and then `other_objects` and `coverage` if it has stages."""
    occlusion: float
    """What perfect perception with unlimited sensors would gain by seeing through obstacles."""
    residual: float
    """What is left even then."""
    interactions: dict[tuple[str, str], float]
    """For each pair of stages: positive if both must be repaired, negative if either will do."""
    cause: str | None
    """The largest term, or None if nothing went wrong. The residual is `agent` or `unavoidable`."""
    tied: list[str]
    """The other terms that are within 5 % of the cause, or that noise does not let be told from it."""
    causes: list[list[str]]
    """Every smallest set of repairs that avoids the crash, or the needless brake."""
    _: KW_ONLY
    intervals: dict[str, Interval] | None = None
    """For a system that does not repeat: a 95 % confidence interval for each term, and for `harm`."""
    recurrence: Recurrence | None = None
    """For such a system: how often the problem recurs."""
    settled: bool = True
    """It is False if the reruns ran out before the cause was clear. Then any of `tied` may be the cause."""

    @property
    def terms(self) -> dict[str, float]:
        """All the terms, in the order in which reruns remove them."""
        return self.shares | {"occlusion": self.occlusion, "residual": self.residual}

    @property
    def fractions(self) -> dict[str, float | None]:
        """Each term as a part of the whole. They sum to 1, and are None if the whole is not above 0."""
        return {name: value / self.harm if self.harm > 0 else None for name, value in self.terms.items()}


class Question:
    """Says what is to be explained in an episode, and judges its reruns by that."""

    def __init__(self, reruns: Reruns, measure: str = "harm", harm: Harm = fatality_risk, *, whole: bool = False):
        """With `whole`, a stage is repaired for every object from the start, which shows what fixing it would gain."""
        self.reruns, self.name, self.measure, self.whole = reruns, measure, choose_measure(measure, harm), whole
        self.original, self.about_braking = reruns.original.recording, measure == NEEDLESS_BRAKES
        self.terms = reruns.spec.stack.terms
        """What can be repaired in the stack, in order."""
        self.subject: Subject | None = None
        if not whole:
            self.subject = self.choose_subject()

    def choose_subject(self) -> Subject | None:
        """Return the object that repairs are for."""
        return self._brake_subject() if self.about_braking else victim_of(self.original)

    def in_order(self, terms: frozenset[str]) -> list[str]:
        """Return some of the stack's terms in their order."""
        return [term for term in self.terms if term in terms]

    def repair(self, stages: frozenset[str]) -> Repair:
        """Return the repair of some stages: for the subject from its first evidence on, or else for everything."""
        if self.subject and _COVERAGE in stages:
            first = min(self.subject.first_step, self._uncovered_from or 0)
            return Repair(
                stages - {_COVERAGE}, self.subject.actor, range(first, FOREVER), beyond_rig=self._uncovered_from
            )
        if self.subject:
            return self.subject.repair(stages)
        return Repair(stages) if self.whole else NO_REPAIR

    @property
    def players(self) -> tuple[str, ...]:
        """The terms that get Shapley shares. Coverage is one if it kept the victim unseen when that mattered.

        As a later term, it would get nothing whenever faster stages make up for the time that it cost.
        """
        return self.terms if self._uncovered_from is None else (*self.terms, _COVERAGE)

    @property
    def later_repairs(self) -> dict[str, Repair]:
        """The rerun that removes each term beyond the Shapley shares, with all that were removed before it."""
        ideal = self.reruns.ideal
        unlimited = replace(ideal, sight="unlimited")
        others = unlimited if _COVERAGE in self.players else ideal
        return {"other_objects": others, _COVERAGE: unlimited, "occlusion": replace(ideal, sight="through")}

    def later_terms(self, left: float, cost: Cost) -> dict[str, float]:
        """Split what is left when all players are removed. Each term is a weighted sum of that and of some costs."""
        ideal, unlimited, residual = map(cost, self.later_repairs.values())
        terms = {} if self.whole else {"other_objects": left - ideal}
        return terms | {_COVERAGE: ideal - unlimited, "occlusion": unlimited - residual, "residual": residual}

    def split(self, cost: Cost) -> tuple[shapley.Costs, dict[str, float]]:
        """Return the cost without each set of players, and all the terms."""
        costs = {stages: cost(self.repair(stages)) for stages in shapley.subsets(self.players)}
        shares, later = shapley.shares(costs, self.players), self.later_terms(costs[frozenset(self.players)], cost)
        # Where coverage has a Shapley share, that takes the place of the later term.
        return costs, {term: shares[term] for term in self.terms} | later | shares

    @cached_property
    def last_step_to_brake(self) -> int | None:
        """The latest step from which full braking avoids the victim, if there is a victim and such a step."""
        contact = self.original.outcome.contact
        return None if contact is None else last_step_to_brake(self.reruns, self.original, contact.actor)

    @cached_property
    def _uncovered_from(self) -> int | None:
        """The first step, shortly before the last moment to brake, at which the victim was beyond the rig."""
        if self.subject is None or self.about_braking or (last := self.last_step_to_brake) is None:
            return None
        steps, victim = range(max(last - round(_COVERAGE_SECONDS / self.original.dt), 0), last + 1), self.subject.actor
        unseen = (step for step in steps if not self.original.detectable[step, victim])
        return next((step for step in unseen if sight_line(self.original, victim, step).limit), None)

    @property
    def has_problem(self) -> bool:
        """Whether the original has a crash, or a needless brake, to explain."""
        return self.measure(self.original) > 0 if self.about_braking else self.original.outcome.contact is not None

    def avoids(self, rerun: Recording) -> bool:
        """Tell whether a rerun is free of the problem, and has no other failure in its place."""
        if not self.about_braking:
            return self.reruns.succeeds(rerun)
        onsets = [step for step, needless in hard_brakes(rerun).items() if needless]
        if self.subject and (explained := self.subject.brake_step) is not None:
            is_gone = all(abs(step - explained) * rerun.dt > _SAME_BRAKE_SECONDS for step in onsets)
            return is_gone and len(onsets) < self.measure(self.original) and not self._fails_otherwise(rerun)
        return not onsets and not self._fails_otherwise(rerun)

    def is_avoided(self, repair: Repair) -> bool:
        """Tell whether a repair avoids the problem. Under noise, it must do so nine times in ten."""
        if self.reruns.is_exact(repair) or not self.has_problem:
            return self.avoids(self.reruns.repaired(repair))
        allowed, trials, draws = _LEFT * self._failure_rate(), self.trials, self.reruns.draws(repair)
        while sum(not self.avoids(rerun) for rerun in draws) < allowed * max(len(draws), trials):
            if len(draws) >= trials:
                return True
            draws = self.reruns.draws(repair, len(draws) + 1)
        return False

    def _failure_rate(self) -> float:
        return fmean(not self.avoids(each) for each in self.reruns.draws(self.repair(frozenset()), _FEWEST_TRIALS))

    @property
    def trials(self) -> int:
        """How many reruns show that a change avoids the problem: too many for the unchanged system to get through."""
        if self.reruns.repeats:
            return 1
        rate = min(max(self._failure_rate(), 0.01), 0.99)
        return min(max(math.ceil(math.log(RISK) / math.log1p(-rate)), _FEWEST_TRIALS), _MOST_TRIALS)

    def recurs(self, rerun: Recording) -> bool:
        """Tell whether a rerun has the original's problem, or any such problem if the original has none."""
        if self.about_braking:
            return self.measure(rerun) > 0
        contact, first = rerun.outcome.contact, self.original.outcome.contact
        return contact is not None and (first is None or contact.actor == first.actor)

    def cost_of(self, rerun: Recording, measure: Measure) -> float:
        """Return a measure of a rerun. One that fails in another way, as by leaving the road, gains nothing."""
        return max(measure(rerun), measure(self.original)) if self._fails_otherwise(rerun) else measure(rerun)

    def cost(self, repair: Repair, measure: Measure | None = None) -> float:
        """Return the mean cost of the reruns with a repair."""
        return fmean(self.cost_of(rerun, measure or self.measure) for rerun in self.reruns.draws(repair))

    def name_of_residual(self) -> str:
        """Blame the agent last: only for a contact that was the ego's fault, and that the reference driver avoids."""
        if self.about_braking:
            return "agent"
        contacts = (
            self.original.outcome.contact,
            self.reruns.repaired(self.later_repairs["occlusion"]).outcome.contact,
        )
        hit = [contact for contact in contacts if contact]
        is_to_blame = all(contact.at_fault for contact in hit) and all(
            is_avoidable(self.reruns, actor) for actor in {contact.actor for contact in hit}
        )
        return "agent" if is_to_blame else "unavoidable"

    def _fails_otherwise(self, rerun: Recording) -> bool:
        ending = rerun.outcome.ending
        is_measured = ending == "contact" and not self.about_braking
        return not (is_measured or ending == self.original.outcome.ending or self.reruns.succeeds(rerun))

    def _brake_subject(self) -> Subject | None:
        """Return the first suspect for which repairing every stage ends the brake."""
        suspects = brake_suspects(self.original)[:_MOST_SUSPECTS]
        for self.subject in suspects:
            if self.avoids(self.reruns.repaired(self.repair(frozenset(self.terms)))):
                return self.subject
        return suspects[0] if suspects else None


def _candidates(question: Question, smallest: list[frozenset[str]]) -> tuple[Measure, dict[str, float]]:
    """Return the measure that decides the cause, and the terms that can be the cause, in that measure."""
    # If the subject's repairs account for it all, the later terms cancel out, and describe another episode.
    only_players = not question.whole and question.is_avoided(question.repair(frozenset(question.players)))
    # The gap is 0 at contact, and so may a user's harm be. Then contact itself decides.
    for measure in (question.measure, MEASURES["contact"]):
        terms = question.split(partial(question.cost, measure=measure))[1]
        if only_players:
            terms = {player: terms[player] for player in question.players}
        elif smallest:
            terms.pop("other_objects", None)
        if max(terms.values()) > 0:
            break
    return measure, terms


def _leading_terms(question: Question, candidates: dict[str, float]) -> list[str]:
    """Return the cause, and then the terms that are tied with it."""
    largest, original = max(candidates.values()), question.original
    level = [name for name, value in candidates.items() if value >= largest - _EXACT_TIE * abs(largest)]
    if len(level) > 1 and not question.about_braking and (contact := original.outcome.contact):
        gap = partial(closeness, actor=contact.actor, steps=steps_past_contact(original))
        by_gap = question.split(partial(question.cost, measure=gap))[1]
        level.sort(key=lambda name: -round(by_gap[name], 6))
    return [
        level[0],
        *(name for name, value in candidates.items() if name != level[0] and value >= (1 - TIE) * largest > 0),
    ]


def _smallest_repairs(question: Question) -> list[frozenset[str]]:
    found: list[frozenset[str]] = []
    for stages in shapley.subsets(question.players) if question.has_problem else ():
        if not any(other < stages for other in found) and question.is_avoided(question.repair(stages)):
            found.append(stages)
    return found


def _attribution(question: Question, smallest: list[frozenset[str]], leading: list[str]) -> Attribution:
    costs, terms = question.split(question.cost)
    leading = [question.name_of_residual() if name == "residual" else name for name in leading]
    occlusion, residual = terms.pop("occlusion"), terms.pop("residual")
    return Attribution(
        harm=costs[frozenset()],
        shares=terms,
        occlusion=occlusion,
        residual=residual,
        interactions=shapley.interactions(costs, question.terms),
        cause=leading[0] if leading else None,
        tied=leading[1:],
        causes=[question.in_order(stages) for stages in smallest if _COVERAGE not in stages],
    )


def _compare(question: Question, rounds: Rounds, smallest: list[frozenset[str]]) -> tuple[list[str], bool, bool]:
    """Return the cause and the terms that are not shown to be smaller, whether all are level, and whether above 0."""
    measure, candidates = _candidates(question, smallest)
    interval, risk = rounds.bounds(partial(question.cost_of, measure=measure)), RISK / max(len(candidates) - 1, 1)
    own = {name: interval(rounds.weights[name], risk) for name in candidates}
    # A term with nothing to repair is no rival, however little is known of the others.
    candidates = {name: value for name, value in candidates.items() if own[name].high > 0} or candidates
    cause, *tied = _leading_terms(question, candidates)
    leads = {name: interval(rounds.weights[cause] - rounds.weights[name], risk) for name in candidates if name != cause}
    tolerance = _LEVEL * max(question.cost(question.repair(frozenset()), measure), candidates[cause])
    open_leads = {name: lead for name, lead in leads.items() if lead.low <= 0}
    are_level = all(-tolerance < lead.low and lead.high < tolerance for lead in open_leads.values())
    leading = [cause, *(name for name in leads if name in open_leads or name in tied)]
    return leading, are_level and candidates[cause] > 0, own[cause].low > 0


def _from_rounds(question: Question) -> Attribution:
    """Repeat the reruns until the cause is clear, or the budget is spent."""
    reruns, unrepaired = question.reruns, question.repair(frozenset())
    rounds = Rounds(reruns, lambda cost: question.split(cost)[1] | {"harm": cost(unrepaired)})
    while True:
        rounds.draw()
        if question.has_problem and (suspects := reruns.suspects):
            history = [question.recurs(each) for each in reruns.draws(unrepaired)]
            require_recurrence(history, lambda: question.recurs(reruns.play(unrepaired).recording), suspects)
        smallest = _smallest_repairs(question)
        leading, settled, matters = _compare(question, rounds, smallest) if question.has_problem else ([], True, True)
        if (settled and matters) or rounds.drawn >= MOST_RERUNS:
            break
    found, intervals = _attribution(question, smallest, leading), {}
    interval = rounds.bounds(partial(question.cost_of, measure=question.measure))
    for name, value in (found.terms | {"harm": found.harm}).items():
        ends = interval(rounds.weights[name], RISK / 2)
        intervals[name] = Interval(min(ends.low, value), max(ends.high, value))
    draws = reruns.draws(unrepaired)
    recurs = sum(map(question.recurs, draws))
    recurrence = Recurrence(recurs, len(draws), **vars(rate_interval(recurs, len(draws))))
    return replace(found, intervals=intervals, recurrence=recurrence, settled=settled)


def attribute(question: Question) -> Attribution:
    """Rerun the episode with every combination of repairs, and split the measure into its terms."""
    # A study's means need only one fair draw of each rerun, so it repeats them only to name a cause.
    if not question.reruns.repeats and (question.has_problem or not question.whole):
        return _from_rounds(question)
    smallest = _smallest_repairs(question)
    leading = _leading_terms(question, _candidates(question, smallest)[1]) if question.has_problem else []
    return _attribution(question, smallest, leading)
