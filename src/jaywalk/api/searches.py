"""Search for failures that perfect perception avoids."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from jaywalk.agents import DEFAULT_AGENT
from jaywalk.core.errors import InputError, StageError
from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.executors.tasks import Job
from jaywalk.experiments.search.examining import Refining, examine, unplanted
from jaywalk.experiments.search.findings import Findings, save_scenarios, trial_table
from jaywalk.experiments.search.searching import Failure, distinct_failures, explore, far_apart, refine
from jaywalk.experiments.search.space import spaces_of
from jaywalk.experiments.studies.plan import several
from jaywalk.experiments.studies.runner import progress_bar
from jaywalk.report.search import search_page
from jaywalk.results.folders import MANIFEST, manifest, new_folder, replace_file, require_free, to_json, write_table
from jaywalk.results.reproduction import driver_words
from jaywalk.results.runs import detection_source
from jaywalk.scenarios.logical import Source
from jaywalk.scenarios.suites import gather
from jaywalk.sim.backends import DEFAULT_SIMULATOR, world_of
from jaywalk.stack.components import MODELLED, ComponentSpec
from jaywalk.stack.config import DEFAULT_STACK, Stack, check_stages
from jaywalk.stack.system import Target, build_stack, warn_of_idle_faults

SURROGATE = "surrogate"
MAX_BUDGET = 100_000


def search(
    target: Source | list[Source],
    *,
    budget: int = 400,
    keep: int = 8,
    sampler: str = "tpe",
    seed: int = 0,
    set: Mapping[str, Any] | None = None,
    faults: Mapping[str, Any] | None = None,
    stack: Target = SURROGATE,
    confirm: Target | None = None,
    use: Mapping[str, Any] | None = None,
    agent: Any = DEFAULT_AGENT,
    repairs: Iterable[str] = (),
    sim: str | list[str] = DEFAULT_SIMULATOR,
    workers: int | None = None,
    ray: str | None = None,
    out: str | Path | None = None,
    report: bool = True,
    progress: bool = False,
) -> Findings:
    """Vary parameters and doses to find collisions that the agent avoids with every stage repaired.

    Args:
        budget: How many scenarios to try.
        keep: How many distinct failures to simplify, confirm and save.
        sampler: `tpe`, by Optuna, or `random`.
        set: A value fixes a parameter. "FROM:TO" or a tuple gives its range.
        faults: Likewise, for doses.
        confirm: The full stack for failures that `stack` finds; for `surrogate`, by default `fusion`.
        out: A new or empty folder for the scenario files. Without it nothing is written.
    """
    if not (1 <= budget <= MAX_BUDGET and keep >= 0):
        raise InputError(f"the budget is 1 to {MAX_BUDGET:,}, and keep at least 0; not {budget} and {keep}.")
    if out is not None:
        require_free(Path(out))
    servers, executor_config, mended = several(sim), ExecutorConfig(workers, ray), check_stages(repairs)
    executor_config.check(servers)
    quick, driver = (
        build_stack(stack, use, None, mended).for_simulator(servers[0]),
        ComponentSpec.choose("agent", agent),
    )
    if confirm is None and quick.name == SURROGATE and detection_source(quick) == MODELLED:
        confirm = DEFAULT_STACK
    shared = {stage: each for stage, each in (use or {}).items() if quick.components[stage.lower()].name != MODELLED}
    full = None if confirm is None else build_stack(confirm, shared, None, mended).for_simulator(servers[0])
    suite = gather(several(target), set or {})
    spaces = spaces_of(suite.items, set or {}, faults or {})
    warn_of_idle_faults(quick, spaces[0].doses)

    with (
        progress_bar(progress, budget, title="Searching") as advance,
        executor_config.executor(Job([(quick, driver)], examine), budget, servers) as executor,
    ):
        trials = explore(spaces, sampler, budget, seed, executor, advance)
    errors, distinct = [row["error"] for row in trials if row["error"]], distinct_failures(trials)
    if len(errors) == budget:
        raise StageError(f"no trial could be run. First: {errors[0]}")
    found: list[Failure] = []
    if kept := far_apart(distinct, keep):
        with (
            progress_bar(progress, len(kept), title="Refining") as advance,
            executor_config.executor(Job([(quick, driver)], Refining(full)), len(kept), servers) as executor,
        ):
            found = refine(spaces, kept, executor, advance)
    failures = sum(bool(row.get("failure")) for row in trials)
    findings = Findings(
        name=suite.name,
        stack=quick.name,
        detections=detection_source(quick),
        confirmed_on=full.name if full else None,
        agent=driver.name,
        simulator=world_of(servers[0]),
        planned=budget,
        failed=len(errors),
        first_error=errors[0] if errors else None,
        failures=failures,
        unavoidable=sum(bool(row.get("collided")) for row in trials) - failures,
        distinct=len(distinct),
        found=found,
        trials=trial_table(trials),
    )
    return findings if out is None else _save(findings, Path(out), (quick, full), driver, servers[0], report)


def _save(
    findings: Findings, out: Path, stacks: tuple[Stack, Stack | None], agent: ComponentSpec, sim: str, report: bool
) -> Findings:
    with new_folder(out) as scratch:
        found = []
        for each in save_scenarios(findings.found, scratch):
            stack = (each.confirmed and stacks[1]) or stacks[0]
            words = driver_words(stack, agent, sim, scratch)
            words += [
                word
                for fault in unplanted(each.simplest, stack)
                for word in ("--fault", f"{fault.kind}={fault.value!r}")
            ]
            words = [str(out / each.file), *(word.replace(str(scratch), str(out)) for word in words)]
            found.append(replace(each, file=words[0], command=shlex.join(["jaywalk", "run", *words])))
        findings = replace(findings, found=found, out=out)
        write_table(scratch / "trials.parquet", findings.trials)
        if report:
            replace_file(scratch / "report.html", search_page(findings).encode())
        replace_file(scratch / MANIFEST, to_json(manifest("search", **findings.as_json())).encode())
    return findings
