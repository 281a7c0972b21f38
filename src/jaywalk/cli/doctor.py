"""`jaywalk doctor`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from jaywalk.api.installation_checks import check_installation
from jaywalk.cli import options
from jaywalk.cli.output import at_work, print_json, print_table
from jaywalk.core.errors import InputError, JaywalkError, SimulatorError, StageError


def _check_stages(chosen: dict[str, str], stack: str) -> list[dict[str, Any]]:
    from jaywalk.api.stage_checks import stage_checks

    return [
        {"name": f"{role}: {name}", "passed": result != "failed", "found": found, "note": result == "note"}
        for role, name, (result, found) in stage_checks(chosen, stack)
    ]


def _check(chosen: dict[str, str], stack: str | None, sim: str) -> tuple[str, list[dict[str, Any]], type[JaywalkError]]:
    """Return a title, the results, and the error that a failure raises."""
    if sim == "embedded" and (chosen or stack) and (rows := _check_stages(chosen, stack or "fusion")):
        return ", ".join(chosen.values()) or str(stack), rows, StageError
    title, checks = check_installation(sim)
    return title, [{"name": name, "passed": passed, "found": found} for name, passed, found in checks], SimulatorError


def _write_report(out: Path | None, sim: str, rows: list[dict[str, Any]], error: str | None = None) -> None:
    if out:
        from jaywalk.conformance.bug_report import write_bug_report
        from jaywalk.sim.backends import carla_address

        server = carla_address(sim)
        write_bug_report(out, rows, error, server.host if server and not server.is_local else None)


def doctor(
    sim: options.Sim = "embedded",
    use: Annotated[
        list[str] | None, Option(metavar="STAGE=module:Class", help="Check this stage. Can be repeated.")
    ] = None,
    agent: Annotated[str | None, Option(metavar="module:Class|FILE", help="Check this agent.")] = None,
    stack: Annotated[
        str | None, Option(metavar="NAME|FILE", help="Check your own stages in this stack. [default: fusion]")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the results and the versions to a new file, for a bug report.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Check the installation, a CARLA server, or whether your stages keep the contract, frames and units too."""
    chosen = options.pairs("--use", use) | ({"agent": agent} if agent else {})
    if chosen and sim != "embedded":
        raise InputError("stages are checked on the embedded simulator, so leave --sim out.")
    if out and (out.exists() or not out.parent.is_dir()):
        raise InputError(f"{out} must be a new file in a folder that exists. Nothing is overwritten.")
    try:
        with at_work():
            title, rows, failure = _check(chosen, stack, sim)
    except JaywalkError as error:
        _write_report(out, sim, [], str(error))
        raise
    failed = [row["name"] for row in rows if not row["passed"]]
    _write_report(out, sim, rows)
    if as_json:
        print_json({"passed": not failed, "checks": rows})
    else:
        results = ("note" if row.get("note") else "ok" if row["passed"] else "FAILED" for row in rows)
        lines = [[row["name"], result, row["found"]] for row, result in zip(rows, results, strict=True)]
        print_table(title, ["Check", "Result", "What was found"], lines, f"Wrote {out}." if out else "")
    if failed:
        raise failure(f"these checks failed: {'; '.join(failed)}.")
