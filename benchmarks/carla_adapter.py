"""Measure the time that the CARLA adapter adds to a step, beyond the client's calls and its wait for the server.

It starts the tests' stand-in server, unless --sim names a real one.
"""

import argparse
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from time import perf_counter

import numpy as np

from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.backends import open_simulator


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sim")
    address = parser.parse_args().sim
    with ExitStack() as stack:
        if address is None:
            sys.path.append(str(Path(__file__).parents[1] / "tests"))
            from standin import StandIn

            address = stack.enter_context(StandIn()).address(road="own")
        simulator = stack.enter_context(closing(open_simulator(address)))
        for scenario in ("ncap/cpna", "busy-street"):
            simulator.reset(LogicalScenario.load(scenario).case(0).instance, Rig.of())
            times = []
            for _ in range(50):
                started = perf_counter()
                simulator.step(0.0, 0.0)
                times.append((perf_counter() - started - simulator.client_seconds, simulator.client_seconds))
            added, client = 1000 * np.median(times, axis=0)
            print(f"{scenario}, {len(simulator.instance.actors)} actors: {added:.1f} ms on top of {client:.1f} ms")


if __name__ == "__main__":
    main()
