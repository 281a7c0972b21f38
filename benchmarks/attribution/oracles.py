"""Compare each oracle with the real stage, by repairing that stage alone for every object, on paired seeds."""

import argparse
import tempfile

import jaywalk
from jaywalk.stack import PIPELINE


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stack", default="surrogate")
    parser.add_argument("--seed", type=int, default=50000)
    parser.add_argument("--seeds", type=int, default=25)
    arguments = parser.parse_args()
    stacks = [{"extends": arguments.stack, "repairs": repairs} for repairs in ([], *([stage] for stage in PIPELINE))]
    for agent in ("aeb", "planner"):
        with tempfile.TemporaryDirectory() as out:
            options = {"seed": arguments.seed, "seeds": arguments.seeds, "out": out, "report": False}
            study = jaywalk.study(["urban/test", "child-dart-out"], stack=stacks, agent=agent, **options)
        for name, arm, paired in zip(("nothing", *PIPELINE), study.arms, (None, *study.comparisons), strict=True):
            figures = f"{arm.collision_rate.count} of {arm.finished} collide, harm {arm.harm:.3%}"
            difference = f"; paired harm {paired.harm:+.3%}" if paired else ""
            print(f"{agent}, {name} repaired: {figures}, {arm.needless_brake_rate.count} brake needlessly{difference}")


if __name__ == "__main__":
    main()
