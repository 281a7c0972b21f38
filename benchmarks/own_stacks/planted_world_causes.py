"""Measure how often attribution names the cause that was planted for an agent that reads the sensors.

Each case has a form of cause, a scenario, a speed and a seed, and is safe without the cause. It gets the weakest dose
that crashes, and that also crashes without the stack's own latency.
"""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

import jaywalk
from jaywalk.attribution.questions import question_for
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.shares import attribute
from jaywalk.metrics.safety import fatality_risk
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack

PIXELS = {"use": f"{Path(__file__).parents[2] / 'examples/pixel_agent.py'}:PixelAgent"}


class WholeStack:
    """The stages of `lidar` and the agent `aeb`, as one agent that shows none of them."""

    steers = False

    def __init__(self):
        specs = (*Stack.load("lidar").components.values(), ComponentSpec.choose("agent", "aeb"))
        self.parts = [spec.build() for spec in specs]

    def reset(self, setup):
        for part in self.parts:
            part.reset(setup)

    def act(self, _tracks, _forecasts, context):
        detector, locator, tracker, predictor, agent = self.parts
        found = detector.detect(context)
        tracks = tracker.track(locator.locate(found.replace(key=np.arange(len(found))), context), context)
        return agent.act(tracks, predictor.predict(tracks, context), context)


def faults(kind, *doses):
    return [{"faults": {kind: dose}} for dose in doses]


def wall(inner_side):
    """Return a wall that ends 1 m before the walker's line, with its inner side so far to the right, m."""
    return {
        "actors": {
            "wall": {"kind": "obstacle", "size": [20, 1, 2.5], "at": {"s": "$(way - 11)", "d": -inner_side - 0.5}}
        }
    }


FORMS = {
    "sensor_faults": [
        ("blackout", PIXELS, faults("detection.blackout", 0.7, 0.9, 1)),
        ("blur", PIXELS, faults("detection.blur", 2, 4, 8)),
        ("dropout", WholeStack, faults("detection.lidar_dropout", 0.9, 0.97, 1)),
    ],
    "weather": [("fog", PIXELS, [{"weather": {"fog": fog}} for fog in (0.4, 0.7, 1)])],
    "light": [("night", PIXELS, [{"weather": {"light": "night", "street_lamps": lit}} for lit in (True, False)])],
    "latency": [("delay", agent, faults("latency.delay", 0.2, 0.4, 0.8)) for agent in (PIXELS, WholeStack)],
    "occlusion": [("wall", WholeStack, [wall(side) for side in (2.2, 1.8, 1.4)])],
    "agent": [("blind", PIXELS, [{"agent": PIXELS | {"contrast": 999}, "weather": {"light": "dusk", "fog": 0.3}}])],
}


def drive(seed, agent, dose, repairs=()):
    keys = dict(dose)
    scenario = "ncap/cpna" if "actors" in keys else ("ncap/cpna", "ncap/cpfa")[seed // 3 % 2]
    agent, settings = keys.pop("agent", agent), {"ego_kph": 35 + seed * 7 % 21}
    return jaywalk.run(
        {"extends": scenario} | keys, seed=seed, set=settings, stack="sensors", agent=agent, repairs=repairs
    )


def examine(cause, seed):
    form, agent, doses = FORMS[cause][seed % len(FORMS[cause])]
    if drive(seed, agent, {}).outcome.ending != "goal":
        return None
    for dose in doses:
        if (run := drive(seed, agent, dose)).outcome.collided and (
            cause == "latency" or drive(seed, agent, dose, ["latency"]).outcome.collided
        ):
            reruns = Reruns(run.episode.spec, EmbeddedSimulator())
            found = attribute(question_for(reruns, "harm", fatality_risk))
            row = {"planted": cause, "form": form, "seed": seed, "cause": found.cause, "reruns": reruns.count}
            row["fraction"] = found.fractions["residual" if cause == "agent" else cause]
            print(row, flush=True)
            return row
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crashes", type=int, default=10, help="For each cause.")
    parser.add_argument("--causes", nargs="+", choices=FORMS, default=list(FORMS))
    parser.add_argument("--first-seed", type=int, default=1000, help="Seeds below 1,000 were used in development.")
    arguments = parser.parse_args()
    rows = []
    for cause in arguments.causes:
        cases = (examine(cause, seed) for seed in range(arguments.first_seed, arguments.first_seed + 1000))
        rows += islice(filter(None, cases), arguments.crashes)
    table, named = pl.DataFrame(rows), pl.col("cause") == pl.col("planted")
    print(
        table.group_by("planted", maintain_order=True).agg(
            pl.len(), named.sum().alias("named"), pl.median("fraction", "reruns")
        )
    )
    print("Not named:", table.filter(~named))


if __name__ == "__main__":
    main()
