"""`jaywalk doctor`."""

import sys
from contextlib import closing

from ..core.errors import SimulatorError
from . import options
from .output import at_work, print_json, print_table


def doctor(sim: options.Sim = "embedded", as_json: options.Json = False) -> None:
    """Check the installation, or a CARLA server."""
    from importlib.metadata import version

    from .. import episodes
    from ..evaluation.conformance import Check, check_simulator
    from ..sim.backends import open_simulator

    with at_work(), closing(open_simulator(sim)) as simulator:
        checks = check_simulator(simulator)
        versions = f"jaywalk {version('jaywalk')}, Python {sys.version.split()[0]}"
        if notes := simulator.notes():
            versions += f", CARLA client {version('carla')} and server {notes['version']}, on {notes['map']}"
        if simulator.name == "embedded":
            run = episodes.run("ncap/cpna", agent="aeb")
            precision = run.episode.provenance["detection"]["precision"]
            recall = run.errors.detection.recall or 0
            passed = run.outcome.ending == "goal" and recall > 0.9
            checks.append(Check("default stack", passed, f"{precision}; ncap/cpna ended in {run.outcome.ending}"))
    checks.insert(0, Check("versions", True, versions))
    failed = [check.name for check in checks if not check.passed]
    if as_json:
        print_json({"passed": not failed, "checks": [check._asdict() for check in checks]})
    else:
        rows = [[check.name, "ok" if check.passed else "FAILED", check.found] for check in checks]
        print_table(simulator.address, ["Check", "Result", "Found"], rows)
    if failed:
        raise SimulatorError(f"failed: {', '.join(failed)}.")
