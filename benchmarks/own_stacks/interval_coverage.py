"""Measure how often the intervals of a system with noise cover its true terms, and how often the true cause is named.

The system tosses two coins in each episode: one kills its tracker, and one makes its agent slow. With both coins fixed
it repeats, so the true terms are the mean of four exact attributions, weighted by their chances.
"""

import argparse
from collections import Counter
from itertools import product

import numpy as np

from jaywalk import Tracks
from jaywalk.agents.aeb import EmergencyBrake
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.shares import Question, attribute
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.perception import TRACKERS
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack

SCENE = {
    "road": {"scenery": "open"},
    "ego": {"kph": 36, "distance": 20},
    "duration": 2.5,
    "actors": {"walker": {"kind": "adult", "at": {"s": 16}}},
}
CHANCES = [(0.95, 0.05), (0.6, 0.3), (0.1, 0.9), (0.2, 0.2)]
"""For each system, those of a dead tracker and of a slow agent."""


def reruns_of(dead, slow, rng):
    class Tracker(TRACKERS.find("pc3t")):
        def reset(self, setup):
            super().reset(setup)
            self.is_dead = rng.random() < dead

        def track(self, detections, context):
            return Tracks.empty() if self.is_dead else super().track(detections, context)

    class Agent(EmergencyBrake):
        repeats = dead in (0, 1)

        def reset(self, setup):
            super().reset(setup)
            self.step_latency = 1.1 if rng.random() < slow else 0.01

    stack, agent = Stack.load("ideal", {"tracking": Tracker}), ComponentSpec.choose("agent", Agent)
    return Reruns(EpisodeSpec(LogicalScenario.load(SCENE).case(0), stack, agent), EmbeddedSimulator())


def values(found):
    return found.terms | {"harm": found.harm}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=50, help="For each system.")
    repeats, rng = parser.parse_args().repeats, np.random.default_rng(0)
    exact = {coins: values(attribute(Question(reruns_of(*coins, rng)))) for coins in product((0, 1), repeat=2)}
    for chances in CHANCES:
        weights = {coins: np.where(coins, chances, np.subtract(1, chances)).prod() for coins in exact}
        truth = {term: sum(weights[coins] * exact[coins][term] for coins in exact) for term in exact[0, 0]}
        cause, covered, verdicts, used = max(("tracking", "latency"), key=truth.get), Counter(), Counter(), []
        for _ in range(repeats):
            reruns = reruns_of(*chances, rng)
            reruns.find_original(lambda replay: replay.outcome.contact is not None)
            found = attribute(Question(reruns))
            covered.update(term for term, ends in found.intervals.items() if ends.low <= truth[term] <= ends.high)
            named = "right" if found.cause == cause else "tied" if cause in found.tied else "wrong"
            verdicts[named if found.settled else "not clear"] += 1
            used.append(reruns.count)
        print(
            f"Chances {chances}: the least covered term in {min(covered[term] for term in truth)} of {repeats}; "
            f"{dict(verdicts)}; median {np.median(used):.0f} reruns",
            flush=True,
        )


if __name__ == "__main__":
    main()
