"""`jaywalk doctor`."""

import sys
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

from typer import Option

from jaywalk.cli import options
from jaywalk.cli.output import at_work, print_json, print_table
from jaywalk.core.errors import InputError, SimulatorError, StageError

if TYPE_CHECKING:
    from jaywalk.conformance.simulators import CheckResult


def _installation(sim: str) -> "tuple[str, list[CheckResult]]":
    from importlib.metadata import version

    from jaywalk.api import episodes
    from jaywalk.conformance.simulators import CheckResult, check_simulator
    from jaywalk.sim.backends import open_simulator

    with closing(open_simulator(sim)) as simulator:
        checks = check_simulator(simulator)
        versions = f"jaywalk {version('jaywalk')}, Python {sys.version.split()[0]}"
        if notes := simulator.notes():
            versions += f", CARLA client {version('carla')} and server {notes['version']}, on {notes['map']}"
        if simulator.name == "embedded":
            run = episodes.run("ncap/cpna", agent="aeb")
            precision = run.episode.provenance["detection"]["precision"]
            recall = run.errors.detection.recall or 0
            passed = run.outcome.ending == "goal" and recall > 0.9
            checks.append(CheckResult("default stack", passed, f"{precision}; ncap/cpna ended in {run.outcome.ending}"))
    return simulator.address, [CheckResult("versions", True, versions), *checks]


def _stages(chosen: dict[str, str], stack: str) -> "tuple[str, list[CheckResult]]":
    from jaywalk.api.stage_checks import stage_checks

    checks = [(role, check) for role, stage in chosen.items() for check in stage_checks(role, stage, stack)]
    return ", ".join(chosen.values()), [check._replace(name=f"{role}: {check.name}") for role, check in checks]


def doctor(
    sim: options.Sim = "embedded",
    use: Annotated[list[str] | None, Option(metavar="STAGE=module:Class", help="Check this stage. Repeats.")] = None,
    agent: Annotated[str | None, Option(metavar="module:Class|FILE", help="Check this agent.")] = None,
    stack: options.StackName = "fusion",
    as_json: options.Json = False,
) -> None:
    """Check the installation, a CARLA server, or whether your stage keeps the contract."""
    chosen = options.pairs("--use", use) | ({"agent": agent} if agent else {})
    if chosen and sim != "embedded":
        raise InputError("stages are checked on the embedded simulator, so leave --sim out.")
    with at_work():
        title, checks = _stages(chosen, stack) if chosen else _installation(sim)
    failed = [check.name for check in checks if not check.passed]
    if as_json:
        print_json({"passed": not failed, "checks": [check._asdict() for check in checks]})
    else:
        rows = [[check.name, "ok" if check.passed else "FAILED", check.found] for check in checks]
        print_table(title, ["Check", "Result", "Found"], rows)
    if failed:
        raise (StageError if chosen else SimulatorError)(f"failed: {'; '.join(failed)}.")
