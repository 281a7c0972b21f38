"""Check the installation and a simulator, for `jaywalk doctor`.

The rest of jaywalk is imported late, so that a clash of distributions is reported even if it breaks those imports.
"""

import sys
from contextlib import closing
from importlib.metadata import version

from jaywalk.conformance.installation import find_clashes

CheckRow = tuple[str, bool, str]
"""A check's name, whether it passed, and what it found."""


def check_installation(sim: str) -> tuple[str, list[CheckRow]]:
    """Check the installed packages and the simulator at the address `sim`. Return its full address and the results."""
    clashes = find_clashes()
    packages = ("packages", clashes is None, clashes or "no two distributions overwrite each other's files")
    try:
        address, checks = _check_simulator(sim)
    except Exception as error:
        if clashes is None:
            raise
        return sim, [packages, ("simulator", False, f"not checked: {type(error).__name__}: {error}")]
    return address, [*checks, packages]


def _check_simulator(sim: str) -> tuple[str, list[CheckRow]]:
    from jaywalk.conformance.simulators import check_simulator
    from jaywalk.sim.backends import EMBEDDED, open_simulator

    with closing(open_simulator(sim)) as simulator:
        checks: list[CheckRow] = [*check_simulator(simulator)]
        versions = f"jaywalk {version('jaywalk')}, Python {sys.version.split()[0]}"
        if notes := simulator.notes():
            versions += f", CARLA client {version('carla')} and server {notes['version']}, on {notes['map']}"
        if simulator.name == EMBEDDED:
            checks.append(_check_default_stack())
    return simulator.address, [("versions", True, versions), *checks]


def _check_default_stack() -> CheckRow:
    from jaywalk.api.episodes import run

    result = run("ncap/cpna", agent="aeb")
    precision = result.episode.provenance["detection"]["precision"]
    passed = result.outcome.ending == "goal" and (result.errors.detection.recall or 0) > 0.9
    return "default stack", passed, f"{precision}; ncap/cpna ended in {result.outcome.ending}"
