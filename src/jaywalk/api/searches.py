"""Search for failures that perfect perception avoids."""

import shlex
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from jaywalk.agents import DEFAULT_AGENT
from jaywalk.core.errors import InputError, StageError
from jaywalk.experiments.execution import Execution
from jaywalk.experiments.executors.tasks import Job
from jaywalk.experiments.search.findings import Findings, save_scenarios, trial_table
from jaywalk.experiments.search.refinement import Refinement
from jaywalk.experiments.search.resuming import (
    Progress,
    ResumingExecutor,
    default_folder,
    describe_search,
    kept_progress,
    search_plan,
    staged,
)
from jaywalk.experiments.search.searching import Failure, distinct_failures, explore, far_apart, refine
from jaywalk.experiments.search.space import Space, spaces_of
from jaywalk.experiments.search.trials import faults_on_oracles, score_trial
from jaywalk.experiments.selection import Selection
from jaywalk.experiments.studies.runner import progress_bar
from jaywalk.report.search import search_page
from jaywalk.results.manifests import write_result
from jaywalk.results.reproduction import system_arguments
from jaywalk.results.runs import detection_source
from jaywalk.scenarios.logical import Source
from jaywalk.scenarios.suites import gather
from jaywalk.sim.backends import DEFAULT_SIMULATOR, world_of
from jaywalk.stack.components import MODELLED, ComponentSpec
from jaywalk.stack.config import DEFAULT_STACK, Stack
from jaywalk.stack.own_sensors import has_own_sensors
from jaywalk.stack.system import System, Target, warn_of_idle_faults

SURROGATE = "surrogate"
MAX_BUDGET = 100_000


@dataclass(frozen=True)
class SearchOptions:
    """How to search. The fields are the arguments of `search`, in which `doses` is called `faults`."""

    budget: int
    keep: int
    sampler: str
    doses: Mapping[str, Any]
    confirm: Target | None

    def __post_init__(self) -> None:
        if not (1 <= self.budget <= MAX_BUDGET and self.keep >= 0):
            raise InputError(
                f"the budget must be 1 to {MAX_BUDGET:,} and keep at least 0, "
                f"but they are {self.budget} and {self.keep}."
            )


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
    """Vary parameters and doses to find collisions that perfect perception avoids. Other arguments are as in `study`.

    Args:
        budget: The number of scenarios to try.
        keep: The number of distinct failures to simplify, confirm and save.
        sampler: How to choose the scenarios: `tpe`, which is Optuna's, or `random`.
        set: A single value fixes a parameter. "FROM:TO" or a tuple gives the range to search.
        faults: The dose of each fault, as a single value or a range.
        confirm: The full stack on which to try the failures again. For `surrogate` it defaults to `fusion`.
        out: A new or empty folder for the scenario files. After an interruption, the same call resumes there.
            Without it nothing is written.
    """
    selection, system = Selection.of(target, set, seed), System.of(stack, use, agent, repairs=repairs)
    execution = Execution.of(sim, workers, ray, progress=progress, out=out, report=report)
    return search_failures(selection, system, execution, SearchOptions(budget, keep, sampler, faults or {}, confirm))


def search_failures(
    selection: Selection, system: System, execution: Execution, options: SearchOptions, parent: Path | None = None
) -> Findings:
    """Do what `search` does, for a selection, a system and an execution that are already described.

    If the execution names no folder, the results go to one under `parent`, if that is given.
    """
    servers, seed = execution.addresses, selection.seed or 0
    execution.executor_config.check(servers)
    stack, agent = system.build(servers[0], SURROGATE)
    full_stack = _full_stack(system, stack, options.confirm, servers[0])
    suite = gather(selection.targets, selection.settings)
    spaces = spaces_of(suite, selection.settings, options.doses)
    warn_of_idle_faults(stack, spaces[0].doses)
    search = partial(_search, suite.name, spaces, seed, stack, full_stack, agent, execution, options)
    plan = search_plan(suite.name, spaces, seed, [stack, *filter(None, [full_stack])], agent, servers[0])
    if execution.out is None and parent is None:
        return replace(search(None), files=plan.files())
    described = describe_search(plan, spaces, options.budget, options.sampler)
    out = execution.out or default_folder(parent or Path(), plan, described)
    with kept_progress(out, plan, described) as progress:
        return _saved(replace(search(progress), files=plan.files()), stack, full_stack, agent, out, execution)


def _search(
    name: str,
    spaces: list[Space],
    seed: int,
    stack: Stack,
    full_stack: Stack | None,
    agent: ComponentSpec,
    execution: Execution,
    options: SearchOptions,
    progress: Progress | None,
) -> Findings:
    """Run the trials and the refinements that the journal does not hold yet."""
    servers, budget = execution.addresses, options.budget

    def workers(job: Job, count: int, first_entry: int) -> "closing[ResumingExecutor]":
        start = partial(execution.executor_config.executor, episodes=count, servers=servers)
        return closing(ResumingExecutor(job, start, progress, first_entry))

    with (
        progress_bar(execution.progress, budget, title="Searching") as advance,
        workers(Job([(stack, agent)], score_trial), budget, 0) as executor,
    ):
        trials = explore(spaces, options.sampler, budget, seed, executor, advance)
    errors, distinct = [row["error"] for row in trials if row["error"]], distinct_failures(trials)
    if len(errors) == budget:
        raise StageError(f"no trial could be run. The first error was: {errors[0]}")
    found: list[Failure] = []
    if kept := far_apart(distinct, options.keep):
        # The job lists the full stack too, since that may have a user's code where the searched one has none.
        job = Job([(stack, agent), (full_stack or stack, agent)], Refinement(full_stack))
        with (
            progress_bar(execution.progress, len(kept), title="Refining") as advance,
            workers(job, len(kept), budget) as executor,
        ):
            found = refine(spaces, kept, executor, advance)
    failures = sum(bool(row.get("failure")) for row in trials)
    return Findings(
        name=name,
        stack=stack.name,
        detections=detection_source(stack),
        confirmed_on=full_stack.name if full_stack else None,
        agent=agent.name,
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


def _full_stack(system: System, searched: Stack, confirm: Target | None, sim: str) -> Stack | None:
    """Load the stack on which failures are confirmed, if there is one. It gets every swap but the modelled stages."""
    if confirm is None and searched.name == SURROGATE and detection_source(searched) == MODELLED:
        confirm = DEFAULT_STACK
    if confirm is None or has_own_sensors(system.build_agent()):
        return None
    use = {stage: each for stage, each in system.use.items() if not searched.components[stage.lower()].is_modelled}
    return replace(system, stacks=(confirm,), use=use).build_stack().for_simulator(sim)


def _saved(
    findings: Findings, searched: Stack, full_stack: Stack | None, agent: ComponentSpec, out: Path, execution: Execution
) -> Findings:
    """Write the findings, and return them with each failure's file and command."""
    with staged(out) as scratch:
        found = []
        for failure in save_scenarios(findings.found, scratch):
            stack = full_stack if full_stack and failure.confirmed else searched
            arguments = system_arguments(stack, agent, execution.addresses[0], scratch)
            for fault in faults_on_oracles(failure.simplest, stack):
                arguments += ["--fault", f"{fault.kind}={fault.value!r}"]
            file, arguments = str(out / failure.file), [each.replace(str(scratch), str(out)) for each in arguments]
            found.append(replace(failure, file=file, command=shlex.join(["jaywalk", "run", file, *arguments])))
        findings = replace(findings, found=found, out=out)
        page = search_page(findings) if execution.report else None
        # The commands name the folder, so the manifest does too.
        write_result(
            scratch, "search", findings.as_json(), tables={"trials": findings.trials}, report=page, movable=False
        )
    return findings
