"""Run one episode, and explain it."""

import logging
import math
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from jaywalk.agents import DEFAULT_AGENT
from jaywalk.attribution.explanation import Explanation, explain_episode
from jaywalk.attribution.shares import choose_measure, start_reruns
from jaywalk.core.errors import InputError, SimulatorError
from jaywalk.loop.episodes import EpisodeSpec, play, warm_up
from jaywalk.metrics.safety import Harm, fatality_risk, harm_of
from jaywalk.report.pages import explanation_page, run_page
from jaywalk.results.folders import MANIFEST, manifest, new_folder, require_free, to_json
from jaywalk.results.runs import Run, load_episode_spec, repeats, save_run
from jaywalk.scenarios.logical import DEFAULT_SCENARIO, LogicalScenario, Source
from jaywalk.sim.backends import DEFAULT_SIMULATOR, carla_address, open_simulator, world_of
from jaywalk.stack import PIPELINE
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import DEFAULT_STACK, Stack, check_stages
from jaywalk.stack.system import FaultChoice, Target, build_stack


def run(
    scenario: Source = DEFAULT_SCENARIO,
    *,
    seed: int = 0,
    set: Mapping[str, Any] | None = None,
    stack: Target = DEFAULT_STACK,
    use: Mapping[str, Any] | None = None,
    agent: Any = DEFAULT_AGENT,
    faults: FaultChoice = None,
    repairs: Iterable[str] = (),
    sim: str = DEFAULT_SIMULATOR,
    harm: Harm = fatality_risk,
    out: str | Path | None = None,
    report: bool = True,
) -> Run:
    """Drive one episode. A crash is a result, not an error.

    Args:
        scenario: A bundled name, a YAML or .xosc file, a mapping with a file's content, or a `Scenario`.
        stack: A bundled name, a YAML file or a mapping.
        set: Values for the scenario's parameters; the seed samples the others.
        use: Stages to swap, such as `{"tracking": MyTracker()}`: a name, `module:Class`, a class or an object.
        agent: Likewise.
        faults: Doses such as `{"detection.miss": 0.3}`, or `Fault` objects, which can be limited in time or scope.
        repairs: Stages to replace by their oracles.
        harm: From the kind of the actor hit and the impact speed in m/s.
        out: A new or empty folder for the results. Without it nothing is written.
        report: Whether that folder gets a report.html.
    """
    if out is not None:
        require_free(Path(out))
    case = LogicalScenario.load(scenario).case(seed, set)
    spec = EpisodeSpec(
        case, build_stack(stack, use, faults, repairs).for_simulator(sim), ComponentSpec.choose("agent", agent)
    )
    with closing(open_simulator(sim)) as simulator:
        warm_up(spec)
        result = Run(play(spec, simulator, frames=out is not None and report), harm)
        if out is not None:
            save_run(result, Path(out), run_page if report else None)
    return result


def _reopen(
    folder: Path, stack: Target | None, chosen: Mapping[str, Any], sim: str | None
) -> tuple[EpisodeSpec, dict[str, Any], str]:
    """A run folder's trial, manifest and simulator."""
    offered = dict(Stack.load(stack).components) if stack else {}
    offered |= {role.lower(): ComponentSpec.choose(role.lower(), choice) for role, choice in chosen.items()}
    spec, stored = load_episode_spec(folder, offered)
    address = str(stored.get("address"))
    if sim is None and (server := carla_address(address)) and not server.is_local:
        raise InputError(f"{folder} was made on {address}, and a run folder never connects by itself. Give --sim.")
    if sim is not None and world_of(sim) != world_of(address):
        raise InputError(f"{folder} was made on {world_of(address)}, and can be explained only there.")
    return spec, stored, sim or address


def explain(
    run: Run | str | Path,
    *,
    measure: str = "harm",
    harm: Harm | None = None,
    stack: Target | None = None,
    use: Mapping[str, Any] | None = None,
    agent: Any = None,
    sim: str | None = None,
    out: str | Path | None = None,
    report: bool = True,
) -> Explanation:
    """Find out why an episode went wrong, by rerunning it with every combination of repairs.

    Args:
        run: What `run` returned, or a run folder.
        measure: `harm`, `contact`, `impact_speed`, `gap` or `needless_brakes`.
        stack: With `use` and `agent`, names your own code or weights again: a run folder never loads them by itself.
        sim: The CARLA server to rerun on, if it is not the run's own, or not on this machine.
        out: A new or empty folder for the results. Without it nothing is written.
    """
    choose_measure(measure)
    if out is not None:
        require_free(Path(out))
    if isinstance(run, Run):
        spec, stored, address = run.episode.spec, run.as_json(), sim or run.episode.recording.address
    else:
        check_stages(use or (), PIPELINE)
        chosen = {**(use or {}), **({} if agent is None else {"agent": agent})}
        spec, stored, address = _reopen(Path(run), stack, chosen, sim)
    harm = harm or (run.harm if isinstance(run, Run) else fatality_risk)
    digest, outcome = stored.get("digest"), stored.get("outcome", {})
    with closing(open_simulator(address)) as simulator:
        reruns = start_reruns(spec, simulator, measure)
        replayed = reruns.original.recording
        is_same = replayed.digest == digest or (not isinstance(run, Run) and repeats(Path(run), replayed))
        if simulator.repeatable and not is_same:
            raise SimulatorError(
                "the episode did not repeat, so reruns cannot explain it. A stage or agent has changed, or draws "
                "random numbers that `setup.seed` does not fix, or the run is from another version or CPU. "
                "Run it again first."
            )
        if (replayed.outcome.contact is not None) != outcome.get("collided"):
            raise SimulatorError(
                f"the run ended in {outcome.get('ending')} and its replay in {replayed.outcome.ending}, so it lies "
                f"within the simulator's drift of {reruns.drift():.3f} m. Explain a clearer case."
            )
        scored_alike = math.isclose(harm_of(replayed, harm), outcome.get("harm", 0.0), rel_tol=1e-4)
        if simulator.repeatable and measure == "harm" and not scored_alike:
            logging.getLogger("jaywalk").warning("The run was scored with another harm function. Pass it as harm=.")
        explanation = explain_episode(reruns, measure, harm)
        if out is not None:
            with new_folder(Path(out)) as scratch:
                if report:
                    (scratch / "report.html").write_text(explanation_page(explanation, harm), encoding="utf-8")
                content = manifest("explanation", digest=digest, **explanation.as_json())
                (scratch / MANIFEST).write_text(to_json(content), encoding="utf-8")
    return explanation
