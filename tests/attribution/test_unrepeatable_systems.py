"""A system that does not repeat itself is explained from repeated reruns, and one that leaks state is refused."""

import random
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest

import jaywalk
from jaywalk import Control, Detections, SimulatorError, Tracks
from jaywalk.agents.aeb import EmergencyBrake
from jaywalk.attribution import shares
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.shares import Question, attribute
from jaywalk.report.wording import share_table
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.instances import Instances

STATEFUL = """
import random
from jaywalk import Tracks
from jaywalk.perception import TRACKERS

Inner = TRACKERS.find("pc3t")
coin = random.Random(0)

class Flaky:
    def reset(self, setup):
        self.inner, self.dead = Inner(Inner.Settings()), coin.random() < {chance}
        self.inner.reset(setup)

    def track(self, detections, context):
        return Tracks.empty() if self.dead else self.inner.track(detections, context)
"""
SHORT = {
    "road": {"scenery": "open"},
    "ego": {"kph": 36, "distance": 20},
    "duration": 2.5,
    "actors": {"walker": {"kind": "adult", "at": {"s": 16}}},
}
SYSTEM = {"stack": "ideal", "agent": "aeb"}


def tracker(tosses=(False,), jitter=0.0):
    """`pc3t`, which is dead in each episode whose toss is true. `setup.seed` fixes neither that nor its jitter."""
    coin, noise = cycle(tosses), np.random.default_rng(0)

    class Tracker:
        def reset(self, setup):
            self.inner, self.dead = ComponentSpec.choose("tracking", "pc3t").build(), next(coin)
            self.inner.reset(setup)

        def track(self, detections, context):
            tracks = Tracks.empty() if self.dead else self.inner.track(detections, context)
            return tracks.replace(position=tracks.position + noise.normal(0, jitter, tracks.position.shape))

    return {"tracking": Tracker}


def tosses(chance):
    return [True, *(np.random.default_rng(1).random(2000) < chance)]


def reruns_of(run):
    return Reruns(run.episode.spec, EmbeddedSimulator())


@pytest.mark.parametrize("agent", ["aeb", pytest.param("planner", marks=pytest.mark.slow)])
def test_a_centimetre_of_jitter_gets_the_same_answer_with_intervals_for_about_as_many_reruns(agent):
    exact, noisy = (
        jaywalk.explain(
            jaywalk.run(SHORT, stack="ideal", agent=agent, use=tracker(jitter=jitter), faults={"latency.delay": 1.5})
        )
        for jitter in (0, 0.01)
    )
    assert (exact.repeats, exact.intervals, exact.recurrence) == (True, None, None)
    assert (noisy.repeats, noisy.settled, noisy.tied) == (False, True, [])
    assert (noisy.cause, noisy.causes) == (exact.cause, exact.causes) == ("latency", [["latency"]])
    assert sum(noisy.terms.values()) == pytest.approx(noisy.harm)
    for term, value in (exact.terms | {"harm": exact.harm}).items():
        assert noisy.intervals[term].low - 1e-4 <= value <= noisy.intervals[term].high + 1e-4
    assert noisy.intervals["latency"].low > 0 and noisy.reruns < 1.5 * exact.reruns
    assert noisy.recurrence.recurs == noisy.recurrence.reruns and 0.5 < noisy.recurrence.low < 1
    assert "The crash recurs in" in " ".join(noisy.story) and " to " in share_table(noisy).rows[0][-1]


@pytest.mark.slow
def test_a_coin_gets_its_expected_harm_and_is_pointed_out():
    run = jaywalk.run(SHORT, use=tracker([True, False, False, *tosses(0.5)]), **SYSTEM)
    found = jaywalk.explain(run, out="why")
    assert (found.cause, found.causes, found.settled) == ("tracking", [["tracking"]], True)
    assert found.original.recording.outcome.contact and found.recurrence.low < 0.5 < found.recurrence.high
    assert 0 < found.intervals["tracking"].low < run.outcome.harm / 2 < found.intervals["tracking"].high
    assert "Tracker does not repeat itself" in found.story[-1] and "clear all state in reset" in found.story[-1]
    assert "confidence intervals" in Path("why/report.html").read_text()


@pytest.mark.slow
def test_repairs_that_are_needed_together_stay_tied_under_noise():
    faults = {"tracking.drop": 1, "latency.delay": 1.5}
    found = attribute(Question(reruns_of(jaywalk.run(SHORT, stack="ideal", agent=Declared, faults=faults))))
    assert found.settled and found.causes == [["tracking", "latency"]]
    assert {found.cause, *found.tied} == {"tracking", "latency"}


class Declared(EmergencyBrake):
    repeats = False


def test_it_says_when_the_reruns_run_out_before_the_cause_is_clear(monkeypatch):
    monkeypatch.setattr(shares, "MOST_RERUNS", 20)
    found = jaywalk.explain(
        jaywalk.run(SHORT, use=tracker([True] + [False] * 6), faults={"latency.delay": 0.1}, **SYSTEM)
    )
    assert not found.settled and {found.cause, *found.tied} == {"tracking", "latency"}
    assert "still not clear" in found.story[0]
    assert "bad luck" in " ".join(found.story)


def test_a_crash_that_never_recurs_is_called_too_rare():
    use = tracker([True] + [False] * 999, jitter=0.01)
    with pytest.raises(SimulatorError, match="hit adult #0 and none of 40 replays did"):
        jaywalk.explain(jaywalk.run(SHORT, use=use, **SYSTEM))


def test_under_noise_a_rerun_is_the_original_until_first_evidence():
    class Wobbly(EmergencyBrake):
        noise = random.Random(0)

        def act(self, *given):
            return Control(super().act(*given).accel + self.noise.gauss(0, 0.3))

    far = SHORT | {"ego": {"kph": 36}, "duration": 4, "actors": {"walker": {"kind": "adult", "at": {"s": 33}}}}
    stack = {"extends": "ideal", "rig": {"cameras": [], "lidar": {"range": 20}}}
    question = Question(reruns_of(jaywalk.run(far, stack=stack, agent=Wobbly, faults={"tracking.drop": 1})))
    first, original = question.subject.first_step, question.original.ego
    for terms in (frozenset(), frozenset(["tracking"])):
        rerun = question.reruns.repaired(question.repair(terms)).ego
        assert first > 5 and (rerun[: first + 1] == original[: first + 1]).all()
        assert (rerun[first + 3] != original[first + 3]).any()


def test_a_coin_that_shows_only_once_another_stage_is_repaired_is_found():
    run = jaywalk.run(SHORT, use=tracker(tosses(0.5)), faults={"detection.miss": 1}, **SYSTEM)
    assert not reruns_of(run).repeats


def test_the_cache_does_not_hide_the_coin_of_a_stateless_stage():
    coin = cycle([True, False])

    class Detector:
        stateless = True

        def reset(self, setup):
            self.dead, self.ahead = next(coin), setup.route.line.pose(setup.route.start + 20)[:2]

        def detect(self, context):
            return Detections.empty() if self.dead else Detections([0], [1.0], position=[self.ahead])

    stages = {"detection": Detector, "localization": Passing, "tracking": "pc3t", "prediction": "kinematic"}
    reruns = reruns_of(jaywalk.run({"duration": 3}, use=stages, **SYSTEM))
    assert not reruns.repeats and len({reruns.play().recording.digest for _ in range(2)}) == 2


class Passing:
    def reset(self, setup):
        pass

    def locate(self, detections, context):
        return detections if len(detections) else detections.replace(position=[])


def test_state_that_outlives_reset_is_not_taken_for_noise():
    class Latched(EmergencyBrake):
        has_braked = False

        def act(self, *given):
            self.has_braked |= super().act(*given).accel < -2
            return Control(-9.0 * self.has_braked)

    with pytest.raises(SimulatorError, match=r"only the first, with new instances.*Latched, clear all state"):
        jaywalk.explain(jaywalk.run(SHORT, stack="ideal", agent=Latched))


def test_a_crash_that_goes_away_by_itself_is_credited_to_no_repair():
    class WarmsUp(EmergencyBrake):
        episodes = 0

        def reset(self, setup):
            super().reset(setup)
            self.episodes += 1

        def act(self, *given):
            return super().act(*given) if self.episodes > 25 else Control(random.gauss(0, 0.1))

    run = jaywalk.run(SHORT, stack="ideal", agent=WarmsUp, faults={"latency.delay": 0.1})
    with pytest.raises(SimulatorError, match=r"and none of the next \d+\. That is state.*WarmsUp, clear all state"):
        jaywalk.explain(run)


def test_a_generator_that_is_seeded_only_once_is_noise():
    class Wobbly(EmergencyBrake):
        noise = None

        def act(self, *given):
            self.noise = self.noise or random.Random(0)
            return Control(super().act(*given).accel + self.noise.gauss(0, 0.1))

    run = jaywalk.run(SHORT, stack="ideal", agent=Wobbly)
    with Instances():
        assert not Reruns(run.episode.spec, EmbeddedSimulator(), stored_digest=run.digest).repeats


def test_changed_code_is_not_taken_for_noise():
    Path("stateful.py").write_text(STATEFUL.format(chance=0.5))
    jaywalk.run(SHORT, use={"tracking": "stateful.py:Flaky"}, out="run", report=False, **SYSTEM)
    Path("stateful.py").write_text(STATEFUL.format(chance=0.45))
    with pytest.raises(SimulatorError, match=r"stateful\.py differs"):
        jaywalk.explain("run", use={"tracking": "stateful.py:Flaky"})


def test_bundled_components_are_not_replayed():
    reruns = reruns_of(jaywalk.run(SHORT, **SYSTEM))
    assert (reruns.drift(), reruns.count) == (0, 1)


@pytest.mark.slow
@pytest.mark.parametrize("chance", [0, 0.5])
def test_a_study_finds_out_whether_a_tracker_tosses_a_coin(cli, chance):
    Path("stateful.py").write_text(STATEFUL.format(chance=chance))
    jaywalk.load_scenario(SHORT).save("short.yaml")
    words = "study short.yaml --seeds 4 --stack ideal --agent aeb --use tracking=stateful.py:Flaky --attribute"
    code, result, said = cli(*words.split(), "--workers", 1, "--no-report", "--json")
    (arm,) = result["arms"]
    assert (code, arm["repeats"], "does not repeat" in said) == (0, not chance, bool(chance))
    assert (set(arm["causes"]), len(arm["remarks"])) == (({"tracking"}, 1) if chance else (set(), 0))
    assert (jaywalk.load_study(result["out"]).episodes["drift"] > 0).any() == bool(chance)


@pytest.mark.slow
def test_a_study_does_not_take_state_for_noise(cli):
    once = STATEFUL.format(chance=0).replace("coin.random() < 0", 'hasattr(self, "inner")')
    Path("stateful.py").write_text(once)
    jaywalk.load_scenario(SHORT).save("short.yaml")
    words = "study short.yaml --seeds 2 --stack ideal --agent aeb --use tracking=stateful.py:Flaky --attribute"
    code, _, said = cli(*words.split(), "--workers", 1, "--no-report", "--json")
    assert code == 3 and "That is state and not noise" in " ".join(said.split())
