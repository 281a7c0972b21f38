"""Drive the bundled `lidar` stack and an agent as four separate ROS 2 nodes, and compare that with plain `lidar`.

With --crashes, plant a fault in each of the three perception nodes in turn, and see what `explain` names.
"""

import argparse
from collections import Counter

from bundled_nodes import node, stages
from paired import episodes, parser

import jaywalk

SCENARIOS = ("ncap/cpna", "ncap/cpfa", "ncap/cbna")


def same_outcome(arguments):
    plain, agent = episodes(arguments, {}), node("agent", "--agent", arguments.agent)
    wired = episodes(argparse.Namespace(**vars(arguments) | {"agent": agent}), stages())
    same = wired["ending"] == plain["ending"]
    impact = (wired["impact_speed"].fill_null(0) - plain["impact_speed"].fill_null(0)).abs().max()
    print(
        f"lidar: {plain['collided'].sum()} of {len(plain)} episodes end in a collision. As nodes: the same outcome in "
        f"{same.sum()} ({same.mean():.1%}); impact speeds differ by at most {impact:.2f} m/s"
    )


def planted(arguments, role):
    """Explain crashes that the fault causes: the same episode without it has none."""
    causes = Counter()
    for attempt in range(20 * arguments.crashes):
        case = {"scenario": SCENARIOS[attempt % len(SCENARIOS)], "seed": arguments.seed + attempt}
        system = {"stack": "lidar", "agent": arguments.agent}
        if jaywalk.run(**case, **system).outcome.collided:
            continue
        if (run := jaywalk.run(**case, **system, use=stages(faulty=role))).outcome.collided:
            causes[jaywalk.explain(run).cause] += 1
        if causes.total() == arguments.crashes:
            break
    print(f"A fault in the {role} node is named in {causes[role]} of {causes.total()} crashes: {dict(causes)}")


def main():
    options = parser(__doc__)
    options.add_argument("--crashes", type=int, help="How many crashes to explain for each node.")
    arguments = options.parse_args()
    if arguments.crashes:
        for role in ("detection", "tracking", "prediction"):
            planted(arguments, role)
    else:
        same_outcome(arguments)


if __name__ == "__main__":
    main()
