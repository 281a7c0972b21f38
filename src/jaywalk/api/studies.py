"""Run many episodes: a study, or a sweep over the dose of a fault."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from jaywalk.agents import DEFAULT_AGENT
from jaywalk.attribution.shares import choose_measure
from jaywalk.core.errors import InputError, JaywalkError
from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.studies import runner
from jaywalk.experiments.studies.plan import Plan, several
from jaywalk.experiments.studies.statistics import check_limit
from jaywalk.experiments.studies.summary import Study
from jaywalk.experiments.studies.sweeps import Sweep, parse_doses
from jaywalk.loop.episodes import play
from jaywalk.metrics.safety import Harm, fatality_risk
from jaywalk.report.pages import run_page, study_page, sweep_page
from jaywalk.results.folders import replace_file
from jaywalk.results.runs import Run, save_run
from jaywalk.scenarios.logical import Source
from jaywalk.sim.backends import DEFAULT_SIMULATOR, open_simulator, world_of
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import DEFAULT_STACK, check_stages
from jaywalk.stack.fault_specs import Fault
from jaywalk.stack.system import FaultChoice, Target, build_stack, warn_of_idle_faults

REPORTED_EPISODES = 3


def save_episodes(plan: Plan, episodes: Iterable[int], out: Path, name: str) -> dict[int, str]:
    """Reruns episodes into run folders under out/name. Returns each one's report, relative to `out`."""
    links = {}
    for episode in episodes:
        folder = Path(name) / f"episode-{episode}"
        try:
            if not (out / folder).exists():
                with closing(open_simulator(plan.servers(plan.locate(episode)[2].world)[0])) as simulator:
                    played = play(plan.spec(episode), simulator, frames=True)
                save_run(Run(played, plan.harm), out / folder, run_page)
            links[episode] = (folder / "report.html").as_posix()
        except JaywalkError as error:
            logging.getLogger("jaywalk").warning("Episode %d has no report: %s", episode, error)
    return links


def _run(
    plan: Plan,
    out: str | Path | None,
    executor_config: ExecutorConfig,
    progress: bool,
    csv: bool,
    page: Callable[[Study], str] | None,
) -> Study:
    def finish(found: Study) -> None:
        if csv:
            found.to_csv(found.out / "episodes.csv")
        if page:
            replace_file(found.out / "report.html", page(found).encode())

    return runner.run_study(plan, None if out is None else Path(out), executor_config, progress, finish)


def study(
    target: Source | list[Source],
    *,
    seeds: int | None = None,
    seed: int = 0,
    set: Mapping[str, Any] | None = None,
    stack: Target | list[Target] = DEFAULT_STACK,
    use: Mapping[str, Any] | None = None,
    agent: Any = DEFAULT_AGENT,
    faults: FaultChoice = None,
    repairs: Iterable[str] = (),
    attribute: bool = False,
    measure: str = "harm",
    harm: Harm = fatality_risk,
    sim: str | list[str] = DEFAULT_SIMULATOR,
    workers: int | None = None,
    ray: str | None = None,
    out: str | Path | None = None,
    report: bool = True,
    csv: bool = False,
    progress: bool = False,
) -> Study:
    """Run scenarios x seeds x stacks x agents. After an interruption, the same call resumes.

    Arguments are as in `run`. `target`, `stack`, `agent`, `sim` and each value in `set` may be a list.

    Args:
        target: Scenarios or suites.
        seeds: How many, counting up from `seed`; by default what the suite asks for, or 20.
        attribute: Split each episode's `measure` among the stages.
        workers: Processes; by default one for each core.
        ray: The address of a Ray cluster to run on.
        out: The study's folder; by default one under runs/.
    """
    choose_measure(measure)
    planted, mended = faults if isinstance(faults, Mapping) else list(faults or ()), check_stages(repairs)
    stacks = [build_stack(each, use, planted, mended) for each in several(stack)]
    drivers = stacks, [ComponentSpec.choose("agent", each) for each in several(agent)]
    attributed = measure if attribute else None
    plan = Plan.of(several(target), set or {}, seed, seeds, *drivers, several(sim), measure=attributed, harm=harm)

    def page(found: Study) -> str:
        return study_page(found, save_episodes(plan, found.worst(REPORTED_EPISODES)["episode"], found.out, "worst"))

    return _run(plan, out, ExecutorConfig(workers, ray), progress, csv, page if report else None)


def sweep(
    target: Source | list[Source],
    doses: Mapping[str, str | Sequence[float]],
    *,
    limit: float = 0.1,
    confidence: float = 0.95,
    seeds: int = 30,
    seed: int = 0,
    set: Mapping[str, Any] | None = None,
    stack: Target = DEFAULT_STACK,
    use: Mapping[str, Any] | None = None,
    agent: Any = DEFAULT_AGENT,
    faults: FaultChoice = None,
    repairs: Iterable[str] = (),
    harm: Harm = fatality_risk,
    sim: str | list[str] = DEFAULT_SIMULATOR,
    workers: int | None = None,
    ray: str | None = None,
    out: str | Path | None = None,
    report: bool = True,
    csv: bool = False,
    progress: bool = False,
) -> Sweep:
    """Measure harm against the dose of one fault, or of two, on paired seeds. Other arguments are as in `study`.

    Args:
        doses: For each swept fault, "FROM:TO:STEP" or a list.
        limit: The collision rate that the budget must stay under, at the given confidence.
    """
    axes = {kind.lower(): parse_doses(kind, values) for kind, values in doses.items()}
    if not 1 <= len(axes) <= 2 or not all(axes.values()):
        raise InputError("a sweep takes the doses of one fault or two, such as --fault detection.miss=0:1:0.25.")
    check_limit(limit, confidence)
    if any(isinstance(value, list | tuple) for value in (set or {}).values()):
        raise InputError("a sweep takes one value for each parameter. To cover several, list them in a suite.")
    if len({world_of(address) for address in several(sim)}) > 1:
        raise InputError("a sweep runs on one kind of simulator. Several servers of that kind may share it.")
    mended = check_stages(repairs)
    for kind, values in axes.items():
        if (stage := Fault.of(kind, values[0]).stage) in mended:
            raise InputError(f"repairing {stage} removes its faults, so there would be nothing to sweep.")
    built = build_stack(stack, use, faults, mended)
    warn_of_idle_faults(built, axes)
    drivers = [built], [ComponentSpec.choose("agent", agent)]
    plan = Plan.of(several(target), set or {}, seed, seeds, *drivers, several(sim), doses=axes, harm=harm)
    page = (lambda found: sweep_page(Sweep.of(plan, found, limit, confidence))) if report else None
    return Sweep.of(plan, _run(plan, out, ExecutorConfig(workers, ray), progress, csv, page), limit, confidence)


def load_study(folder: str | Path) -> Study:
    """Open a finished study or sweep. No code that it names is run."""
    return runner.load_study(Path(folder))
