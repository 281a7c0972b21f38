"""Check a change against a stored study."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from jaywalk.api.studies import REPORTED_EPISODES, save_episodes
from jaywalk.core.errors import InputError
from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.gate.baseline import Baseline
from jaywalk.experiments.gate.checking import Checked, check_plan
from jaywalk.experiments.studies.plan import Plan, several
from jaywalk.report.gate import check_page
from jaywalk.results.folders import MANIFEST, manifest, new_folder, require_free, to_json
from jaywalk.scenarios.logical import Source
from jaywalk.sim.backends import DEFAULT_SIMULATOR
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.system import FaultChoice, Target, build_stack


def check(
    target: Source | list[Source],
    baseline: str | Path,
    *,
    tolerance: float = 0.1,
    slack: float = 1.5,
    seeds: int | None = None,
    seed: int | None = None,
    set: Mapping[str, Any] | None = None,
    stack: Target | None = None,
    use: Mapping[str, Any] | None = None,
    agent: Any = None,
    faults: FaultChoice = None,
    repairs: Iterable[str] = (),
    sim: str | list[str] = DEFAULT_SIMULATOR,
    workers: int | None = None,
    ray: str | None = None,
    out: str | Path | None = None,
    report: bool = True,
    progress: bool = False,
) -> Checked:
    """Drive a baseline's episodes again, until it is clear whether they got worse. Arguments are as in `study`.

    `seeds`, `seed`, `set` and the names of a bundled `stack` and `agent` are by default the baseline's.

    Args:
        baseline: A study's folder.
        tolerance: To pass, a rise of the collision rate by this much must be ruled out.
        slack: An episode is slower if it loses this many seconds more.
        out: A new or empty folder for the results. Without it nothing is written.
    """
    if not (0 < tolerance < 1 and slack >= 0):
        raise InputError(
            f"the tolerance lies between 0 and 1, and the slack is at least 0; not {tolerance} and {slack}."
        )
    if out is not None:
        require_free(Path(out))
    driver = None if agent is None else ComponentSpec.choose("agent", agent)
    stored = Baseline.load(Path(baseline), stack and Stack.load(stack, use).name, driver and driver.name)  # type: ignore[arg-type]
    built = build_stack(stack or stored.bundled_stack([stage.lower() for stage in use or ()]), use, faults, repairs)
    first = stored.seeds.start if seed is None else seed
    count = max(stored.seeds.stop - first, 1) if seeds is None else seeds
    drivers = [built], [driver or ComponentSpec.choose("agent", stored.bundled_agent())]
    plan = Plan.of(several(target), stored.settings | dict(set or {}), first, count, *drivers, several(sim))
    if len({arm.world for arm in plan.arms}) > 1:
        raise InputError("a check runs on one kind of simulator. Several servers of that kind may share it.")
    found = check_plan(plan, stored, tolerance, slack, ExecutorConfig(workers, ray), progress)
    if out is not None:
        with new_folder(Path(out)) as scratch:
            if report:
                worse = [change.episode for change in found.changed if change.worse][:REPORTED_EPISODES]
                page = check_page(found, save_episodes(plan, worse, scratch, "worse"))
                (scratch / "report.html").write_text(page, encoding="utf-8")
            content = {name: value for name, value in found.as_json().items() if name != "out"}
            (scratch / MANIFEST).write_text(to_json(manifest("check", **content)), encoding="utf-8")
    return replace(found, out=None if out is None else Path(out))
