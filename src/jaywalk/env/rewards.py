"""The reward: named terms of one step, and their weights."""

from collections.abc import Callable, Mapping
from operator import mul

from jaywalk.core.errors import unknown
from jaywalk.core.records import Ego
from jaywalk.core.world.kinds import KIND_NAMES
from jaywalk.loop.closed_loop import Loop
from jaywalk.metrics.safety import fatality_risk

Terms = dict[str, float]
Reward = Mapping[str, float] | Callable[[Terms], float]
"""Weights that replace some of the usual ones, or a function of the terms."""

WEIGHTS = {
    "progress": 1.0,
    "time_lost": -0.05,
    "speeding": -0.2,
    "discomfort": -0.02,
    "contact": -2.0,
    "harm": -40.0,
    "off_road": -2.0,
    "red_light": -1.0,
}
_CREEPING = 0.5
"""On a recorded drive, this is added to the speed and the set speed, m/s, so that their ratio is 1 while both are 0."""


def terms_of(loop: Loop, before: Ego) -> Terms:
    """Return the terms of the step that the loop has just made, given the ego's state before it."""
    (time, ego, _, setup), outcome = loop.context, loop.outcome
    route, driven, contact = setup.route, ego.station - before.station, outcome and outcome.contact
    wanted = route.set_speed(time - setup.dt / 2, before.station + driven / 2) * setup.dt
    slack = _CREEPING * setup.dt if route.profile else 0.0
    share, front = (driven + slack) / max(wanted + slack, 1e-9), setup.vehicle.length / 2
    passed = route.stops and [signal for s, signal in route.stops if before.station < s - front <= ego.station]
    return {
        "progress": min(driven, wanted) / (route.goal - route.start),
        "time_lost": max(1 - share, 0.0) * setup.dt,
        "speeding": min(max(share - 1, 0.0), 1.0) * setup.dt,
        "discomfort": (ego.accel / setup.vehicle.max_decel) ** 2,
        "contact": float(bool(contact)),
        "harm": fatality_risk(KIND_NAMES[loop.instance.actors[contact.actor].kind], contact.impact_speed)
        if contact
        else 0.0,
        "off_road": float(bool(outcome and outcome.ending == "off_road")),
        "red_light": float(sum(signal.is_red(time) for signal in passed)) if passed else 0.0,
    }


def reward_function(reward: Reward | None) -> Callable[[Terms], float]:
    """Return the function from terms to reward, and raise `InputError` for the weight of an unknown term."""
    if callable(reward):
        return reward
    for name in (reward or {}).keys() - WEIGHTS.keys():
        raise unknown("reward term", name, WEIGHTS)
    weights = WEIGHTS | dict(reward or {})
    ordered = [weights[name] for name in WEIGHTS]
    return lambda terms: sum(map(mul, ordered, terms.values()))
