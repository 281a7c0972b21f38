"""Measure how often attribution names the kind of a fault that was planted inside a black box.

Each case has a form of fault, a scenario, an agent and a seed, and is safe without the fault. It gets the weakest dose
that crashes, and that also crashes with prediction and latency repaired. The crash is attributed as it is, and again
with 1 cm of unseeded jitter. Results are added to a file as they come, and the same command resumes.
"""

import argparse
import json
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import polars as pl
from faulty_box import FAULTS

from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.shares import Question, attribute
from jaywalk.loop.episodes import EpisodeSpec, play
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.instances import Instances

SCENARIOS = ["ncap/cpna", "ncap/cpfa", "child-dart-out", "ncap/cpnco", "ncap/cbfa"]
AGENTS = ["aeb", "planner"]
BOX = f"{Path(__file__).with_name('faulty_box.py')}:FaultyBox"


def episode(seed, python, **fault):
    scenario, agent = SCENARIOS[seed % len(SCENARIOS)], AGENTS[seed // 12 % 2]
    case = LogicalScenario.load(scenario).case(seed, {"ego_kph": 30 + seed * 7 % 26} if "/" in scenario else {})
    box = {"use": BOX, **fault} | ({"python": python} if python else {})
    stack = Stack.load({"extends": "lidar", "perception": box}).for_world(embedded=True)
    return EpisodeSpec(case, stack, ComponentSpec.choose("agent", agent))


def crashes(spec, *repairs):
    repaired = replace(spec, stack=spec.stack.repaired(frozenset(repairs)))
    return play(repaired, EmbeddedSimulator(), perception=False).recording.outcome.contact is not None


def weakest_dose(seed, form, doses):
    with Instances():
        if not crashes(episode(seed, None)):
            for dose in doses:
                if crashes(spec := episode(seed, None, form=form, dose=dose), "prediction", "latency") and crashes(
                    spec
                ):
                    return dose
    return None


def attributed(spec):
    with Instances():
        reruns = Reruns(spec, EmbeddedSimulator())
        if not reruns.repeats and not reruns.find_original(lambda replay: replay.outcome.contact is not None):
            return {"cause": "no crash", "tied": "", "settled": False, "reruns": reruns.count}
        found = attribute(Question(reruns))
    return {"cause": found.cause, "tied": " ".join(found.tied), "settled": found.settled, "reruns": reruns.count}


def examine(kind, seed, jitters, python):
    form, doses = list(FAULTS[kind].items())[seed % len(FAULTS[kind])]
    if (dose := weakest_dose(seed, form, doses)) is None:
        return []
    rows = []
    for jitter in jitters:
        spec = episode(seed, python, form=form, dose=dose, jitter=jitter)
        case = {"kind": kind, "form": form, "dose": dose, "seed": seed, "scenario": spec.case.name}
        rows.append(case | {"agent": spec.agent.name, "jitter": jitter} | attributed(spec))
    return rows


def results(kind, arguments):
    """Yield the rows of each seed in turn, from the file where it has them."""
    file = arguments.out / f"{kind}.jsonl"
    done = dict(map(json.loads, file.read_text().splitlines())) if file.exists() else {}
    for seed in count(arguments.first_seed):
        if (key := f"{seed} {arguments.jitter} {arguments.python}") not in done:
            done[key] = examine(kind, seed, arguments.jitter, arguments.python)
            with file.open("a") as lines:
                print(json.dumps([key, done[key]]), file=lines)
        yield done[key]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crashes", type=int, default=30, help="For each kind.")
    parser.add_argument(
        "--kinds", nargs="+", choices=FAULTS, default=list(FAULTS), help="Each may run on its own core."
    )
    parser.add_argument("--first-seed", type=int, default=1000, help="Seeds below 1,000 were used in development.")
    parser.add_argument("--jitter", type=float, nargs="+", default=[0.0, 0.01], help="In metres.")
    parser.add_argument("--python", help="Run the box in this interpreter, which needs jaywalk for the bundled stages.")
    parser.add_argument("--out", type=Path, default=Path("runs/planted-box-faults"))
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    cases = (
        case for kind in arguments.kinds for case in islice(filter(None, results(kind, arguments)), arguments.crashes)
    )
    table = pl.DataFrame([row for case in cases for row in case], infer_schema_length=None)
    named = (pl.col("cause") == pl.col("kind")) & pl.col("settled")
    with pl.Config(tbl_rows=60, tbl_cols=12, tbl_width_chars=160):
        print(
            table.group_by("kind", "jitter", maintain_order=True).agg(
                pl.len(), named.sum().alias("named"), pl.median("reruns")
            )
        )
        print("Not named, or not for sure:", table.filter(~named))


if __name__ == "__main__":
    main()
