"""What a worker does for each trial of a search: run the scenario, and say how near it came to a failure."""

from dataclasses import replace
from statistics import fmean

from jaywalk.experiments.executors.tasks import Row
from jaywalk.loop.closed_loop import SUCCESSES
from jaywalk.loop.episodes import EpisodeSpec, play
from jaywalk.metrics.safety import Safety, assess_safety
from jaywalk.scenarios.schema import Scenario
from jaywalk.sim.simulator import Simulator
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import Fault


def faults_on_oracles(scenario: Scenario, stack: Stack) -> list[Fault]:
    """Return the scenario's faults that act on stages in which the stack is perfect.

    A scenario's faults spare such stages. A search's must not, so it injects these into the stack.
    """
    faults = (Fault.of(*dose) for dose in scenario.faults.items())
    return [fault for fault in faults if stack.spares(fault)]


def run_and_classify(spec: EpisodeSpec, simulator: Simulator) -> tuple[Safety, bool]:
    """Run an episode. Return its outcome, and whether it is a failure: an unsafe one that perfect perception avoids."""

    def outcome(stack: Stack) -> Safety:
        return assess_safety(play(replace(spec, stack=stack), simulator, perception=False).recording)

    safety = outcome(spec.stack.with_faults(faults_on_oracles(spec.case.instance.scenario, spec.stack)))
    if safety.ending in SUCCESSES:
        return safety, False
    ideal = outcome(spec.stack.repaired(frozenset(spec.stack.terms)))
    return safety, not ideal.collided if safety.collided else ideal.ending in SUCCESSES


def score_trial(spec: EpisodeSpec, simulator: Simulator) -> Row:
    """Run a trial and return its row. The sampler minimizes its `margin`, which is -1 for a failure."""
    safety, failure = run_and_classify(spec, simulator)
    # The clearance goes from 0 at contact to 1 with nobody near. An unavoidable crash is no lead, so it scores 0.5.
    clearance = fmean(
        1.0 if distance is None else distance / (distance + 1.0) for distance in (safety.min_ttc, safety.min_gap)
    )
    margin = -1.0 if failure else 0.5 if safety.collided else clearance
    return {"failure": failure, "margin": margin, **outcome_columns(safety)}


def outcome_columns(safety: Safety) -> Row:
    """Return the columns that describe how an episode ended."""
    return {name: getattr(safety, name) for name in ("ending", "collided", "actor", "impact_speed", "harm")}
