"""Run one episode, and explain it."""

import logging
import math
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from jaywalk.agents import DEFAULT_AGENT
from jaywalk.attribution.explanation import Explanation, explain_episode
from jaywalk.attribution.measures import NEEDLESS_BRAKES, choose_measure
from jaywalk.attribution.noise.replays import MOST_REPLAYS
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.sensors.narrative import UNUSED_TRACKS
from jaywalk.attribution.sensors.unused_tracks import ignores_tracks, without_stages
from jaywalk.core.errors import InputError, SimulatorError
from jaywalk.experiments.execution import Execution
from jaywalk.loop.episodes import EpisodeResult, EpisodeSpec, play, warm_up
from jaywalk.loop.recording import Recording
from jaywalk.metrics.safety import Harm, assess_safety, fatality_risk, harm_of
from jaywalk.report.pages import explanation_page, run_page
from jaywalk.results.folders import new_folder
from jaywalk.results.manifests import write_result
from jaywalk.results.repeatability import known_changes, why_not_repeated
from jaywalk.results.run_folders import load_episode_spec, save_run
from jaywalk.results.runs import Run
from jaywalk.scenarios.logical import DEFAULT_SCENARIO, LogicalScenario, Source
from jaywalk.sim.backends import DEFAULT_SIMULATOR, carla_address, open_simulator, world_of
from jaywalk.stack import ROLES
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import DEFAULT_STACK, Stack, check_stages
from jaywalk.stack.instances import Instances
from jaywalk.stack.system import FaultChoice, System, Target, only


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
    """Run one episode and return its result. A crash is a result, not an error.

    Args:
        scenario: A bundled name, a YAML or .xosc file, a mapping with a file's content, or a `Scenario`.
        seed: The seed for the scenario's parameters and for all noise.
        set: Values for the scenario's parameters. The others are sampled from the seed.
        stack: The perception stack, as a bundled name, a YAML file or a mapping.
        use: Stages to swap, such as `{"tracking": MyTracker()}`. Each is a name, `module:Class`, a class or an object.
        agent: The agent that drives, as a name, `module:Class`, a file, a class or an object.
        faults: Doses such as `{"detection.miss": 0.3}`, or `Fault` objects, which can be limited in time or scope.
        repairs: The stages to replace by their oracles.
        sim: The simulator, which is `embedded` or `carla://HOST:PORT`.
        harm: The function that scores a collision, from the kind of the actor hit and the impact speed in m/s.
        out: A new or empty folder for the results. Without it nothing is written.
        report: Whether that folder gets a report.html.
    """
    system = System.of(stack, use, agent, faults, repairs)
    return run_episode(scenario, seed, set, system, Execution.of(sim, out=out, report=report), harm)


def run_episode(
    scenario: Source,
    seed: int,
    settings: Mapping[str, Any] | None,
    system: System,
    execution: Execution,
    harm: Harm = fatality_risk,
) -> Run:
    """Do what `run` does, for a system and an execution that are already described."""
    execution.require_free_folder()
    case = LogicalScenario.load(scenario).case(seed, settings)
    spec = EpisodeSpec(case, *system.build(execution.address))
    spec.stack.check_scenario(case.instance.scenario)
    with closing(open_simulator(execution.address)) as simulator, Instances():
        warm_up(spec)
        result = Run(play(spec, simulator, frames=execution.writes_report), harm)
        if execution.out is not None:
            save_run(result, execution.out, run_page if execution.report else None)
    return result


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

    A system that does not repeat itself is rerun until the cause is clear, and its terms get intervals.

    Args:
        run: What `run` returned, or a run folder.
        measure: What to attribute: `harm`, `contact`, `impact_speed`, `gap` or `needless_brakes`.
        harm: The function that scores a collision. The default is the run's own, or for a folder the usual one.
        stack: Your stack file, if the run used your own code or weights. A run folder never loads them by itself.
        use: Your own stages, for the same reason.
        agent: Your own agent, for the same reason.
        sim: The CARLA server to rerun on, if it is not the run's own, or not on this machine.
        out: A new or empty folder for the results. Without it nothing is written.
        report: Whether that folder gets a report.html.
    """
    return explain_run(run, System.of(stack, use, agent), Execution.of(sim, out=out, report=report), measure, harm)


def explain_run(
    run: Run | str | Path, system: System, execution: Execution, measure: str, harm: Harm | None = None
) -> Explanation:
    """Do what `explain` does. `system` holds the user's own components, which a run folder may not load."""
    choose_measure(measure)
    execution.require_free_folder()
    sim = only("sim", execution.sims)
    original = run if isinstance(run, Run) else Path(run)
    stored: dict[str, Any]
    if isinstance(original, Run):
        spec, stored = original.episode.spec, original.as_json() | {"models": original.episode.provenance}
        harm = harm or original.harm
    else:
        spec, stored = load_episode_spec(original, _named_components(system))
        _check_simulator(original, str(stored.get("address")), sim)
        harm = harm or fatality_risk
    with closing(open_simulator(sim or str(stored.get("address")))) as simulator, Instances():
        driven = without_stages(spec) if ignores_tracks(spec, simulator) else spec
        reruns, outcome = Reruns(driven, simulator, stored_digest=stored.get("digest")), stored.get("outcome", {})
        # Stages that the agent ignores did not run again, and a change to them does not matter.
        first = (
            reruns.first if driven is spec else replace(reruns.first, spec=spec, provenance=stored.get("models") or {})
        )
        if not reruns.repeats:
            _require_no_change(stored, first)
            _find_same_ending(outcome, reruns, measure)
        elif why := why_not_repeated(original, stored, first):
            raise SimulatorError(f"the episode did not repeat, so reruns cannot explain it. {why} Run it again first.")
        scored_alike = math.isclose(harm_of(reruns.original.recording, harm), outcome.get("harm", 0.0), rel_tol=1e-4)
        if reruns.repeats and measure == "harm" and not scored_alike:
            logging.getLogger("jaywalk").warning("The run was scored with another harm function. Pass it as harm=.")
        explanation = explain_episode(reruns, measure, harm)
        if driven is not spec:
            explanation.story.insert(1, UNUSED_TRACKS)
        if execution.out is not None:
            with new_folder(execution.out) as scratch:
                page = explanation_page(explanation, harm) if execution.report else None
                summary = {"digest": stored.get("digest")} | explanation.as_json()
                write_result(scratch, "explanation", summary, report=page)
    return explanation


def _named_components(system: System) -> dict[str, ComponentSpec]:
    """Load the components that the user named, by role. Nothing is filled in with a default."""
    check_stages(system.use, ROLES)
    named = dict(Stack.load(stack).components) if (stack := only("stack", system.stacks)) else {}
    named |= {stage.lower(): ComponentSpec.choose(stage.lower(), choice) for stage, choice in system.use.items()}
    return named | ({"agent": system.build_agent()} if system.agents else {})


def _check_simulator(folder: Path, stored: str, named: str | None) -> None:
    """Raise `InputError` if a folder would connect to another machine unasked, or be rerun in another world."""
    if named is None and (server := carla_address(stored)) and not server.is_local:
        raise InputError(f"{folder} was made on {stored}, and a run folder never connects by itself. Give --sim.")
    if named is not None and world_of(named) != world_of(stored):
        raise InputError(f"{folder} was made on {world_of(stored)}, and can be explained only there.")


def _require_no_change(stored: Mapping[str, Any], replay: EpisodeResult) -> None:
    """Under noise no digest can show that the system is still the same, so any known change is refused."""
    if changes := known_changes(stored, replay):
        raise SimulatorError(
            f"the episode did not repeat, so reruns cannot explain it. Since the run was made, {'; '.join(changes)}. "
            "Run it again first."
        )


def _find_same_ending(outcome: Mapping[str, Any], reruns: Reruns, measure: str) -> None:
    """Make a replay the original that hits the same actor as the run, or nobody, and brakes needlessly if it did."""
    is_braking = measure == NEEDLESS_BRAKES

    def is_alike(replay: Recording) -> bool:
        again = assess_safety(replay)
        if is_braking:
            return bool(again.needless_brakes) == bool(outcome.get("needless_brakes"))
        return again.actor == outcome.get("actor")

    if not reruns.find_original(is_alike):
        ended = f"hit {outcome.get('actor')}" if outcome.get("collided") else "had no contact"
        if is_braking:
            ended = "braked needlessly" if outcome.get("needless_brakes") else "kept from braking needlessly"
        raise SimulatorError(
            f"the run {ended} and none of {MOST_REPLAYS} replays did, so that is "
            f"too rare for reruns to explain. {reruns.noise} 'jaywalk study --attribute' averages over many episodes."
        )
