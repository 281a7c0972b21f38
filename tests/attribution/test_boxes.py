"""A black box is explained by the kinds of error in its tracks, however it is wired."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import jaywalk
from jaywalk import Tracks
from jaywalk.attribution.boxes.wiring import why_one_box
from jaywalk.attribution.findings import investigate
from jaywalk.attribution.narrative import tell
from jaywalk.attribution.noise.bounds import Interval
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.shares import Question, attribute
from jaywalk.perception import TRACKERS
from jaywalk.report.pages import study_page
from jaywalk.report.wording import share_table
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.config import Stack

WIRINGS = Path(__file__).parents[1] / "cases/explain/black-box"
BOX = {"extends": "ideal", "perception": "oracle"}
SHORT = {
    "road": {"scenery": "open"},
    "ego": {"kph": 50, "distance": 30},
    "duration": 3,
    "actors": {"walker": {"kind": "adult", "at": {"s": 27, "d": -2.5}, "heading_deg": 90, "kph": 5}},
}
Bundled = TRACKERS.find("pc3t")


@pytest.mark.parametrize(
    ("term", "faults", "evidence"),
    [
        ("existence", {"detection.range": 9}, "its first track came at 1.5 s, 8 m away"),
        ("existence", {"tracking.drop": 1}, "it never got a track"),
        ("position", {"localization.range_bias": 8}, "it was placed 8.0 m too far"),
        ("velocity", {"tracking.velocity_bias": 12}, "its track's velocity was off by 12.0 m/s"),
    ],
)
def test_each_kind_of_error_is_named_with_its_evidence(term, faults, evidence):
    found = jaywalk.explain(jaywalk.run(SHORT, stack=BOX, agent="aeb", faults=faults))
    assert (found.cause, found.causes) == (term, [[term]])
    assert list(found.shares)[:5] == ["existence", "position", "velocity", "prediction", "latency"]
    assert found.story[0].startswith(f"Fix perception's {term} errors") and evidence in " ".join(found.story)


def test_a_needless_brake_for_a_false_track_is_an_error_of_existence():
    class Haunted:
        def reset(self, setup):
            self.place = setup.route.line.pose(setup.route.start + 25)[:2]

        def perceive(self, context):
            ghost = Tracks([7], [0], [self.place], np.zeros((1, 2)), [[0.5, 0.5, 1.7]], [0.0])
            return ghost if 0.95 < context.time < 1.75 else Tracks.empty()

    run = jaywalk.run(SHORT | {"actors": {}}, stack="ideal", use={"perception": Haunted}, agent="aeb")
    found = jaywalk.explain(run, measure="needless_brakes")
    assert found.cause == "existence" and "From 1.0 to 1.7 s there was a track of no real object" in found.story[1]


def test_what_a_stack_leaves_to_its_agent_has_no_term_and_no_evidence():
    stack = {"extends": "ideal", "tracking": None, "prediction": None}
    found = jaywalk.explain(jaywalk.run(SHORT, stack=stack, agent="aeb", faults={"detection.miss": 1}))
    assert list(found.shares) == ["detection", "localization", "latency", "other_objects", "coverage"]
    assert found.timeline.missed_share == 1 and found.timeline.velocity_error is None


@pytest.mark.slow
def test_one_box_gets_one_answer_however_it_is_wired():
    shutil.copytree(WIRINGS, ".", dirs_exist_ok=True)
    with Path("bb.py").open("a") as file:
        file.write("class Box(AsTracker):\n    def perceive(self, context): return self.track(None, context)\n")
    whole = {"extends": "lidar", "perception": {"use": "bb.py:Box", "max_range": 11}}
    scene = SHORT | {"duration": 2.2, "actors": {"walker": {"kind": "adult", "at": {"s": 18}}}}
    runs = [jaywalk.run(scene, stack=stack, agent="aeb") for stack in (whole, "A.yaml", "A2.yaml", "B.yaml")]
    reruns = [Reruns(run.episode.spec, EmbeddedSimulator()) for run in runs]
    first, *others = (attribute(Question(each)) for each in reruns)
    assert first.cause == "existence" and others == [first] * 3
    assert reruns[0].as_box is None and "cannot use an oracle's" in reruns[3].as_box
    assert all("when it is given no detections" in each.as_box for each in reruns[1:3])


class Honest(Bundled):
    pass


class Dead(Bundled):
    def track(self, detections, context):
        return Tracks.empty()


class Imaginative(Bundled):
    def track(self, detections, context):
        return Tracks([0], [0], [[context.ego.x + 9, context.ego.y]], np.zeros((1, 2)), np.ones((1, 3)), [0.0])


class NeedsPoints(Bundled):
    def track(self, detections, context):
        return Tracks.empty() if detections.points is None else super().track(detections, context)


@pytest.mark.parametrize("tracker", [Honest, Dead, Imaginative, NeedsPoints])
def test_only_a_tracker_that_cannot_be_repaired_apart_makes_a_box(tracker):
    reason = why_one_box(Stack.load("lidar", {"tracking": tracker}))
    assert reason.endswith("cannot use an oracle's detections") if tracker is NeedsPoints else reason is None


@pytest.mark.slow
def test_each_arm_of_a_study_has_its_own_terms():
    options = {"seeds": 1, "agent": "aeb", "faults": {"tracking.drop": 1}, "workers": 1, "report": False}
    study = jaywalk.study(SHORT, stack=["ideal", BOX], attribute=True, **options)
    stages, box = study.arms
    assert (stages.causes, box.causes) == ({"tracking": 1}, {"existence": 1})
    assert stages.shares.keys() ^ box.shares.keys() == {
        *("detection", "localization", "tracking"),
        *("existence", "position", "velocity"),
    }
    assert "existence+latency" in box.interactions.keys() - stages.interactions.keys()
    assert sum(share.value for share in box.shares.values()) == pytest.approx(box.harm.value)
    assert "existence" in study_page(study, {})


class Scripted:
    """Reports the walker of `SHORT` from its script, with a delay, an offset along the road and a class."""

    def __init__(self, delay=0.0, beyond=0.0, category=0, speed=5 / 3.6, aside=-2.5):
        self.delay, self.beyond, self.category, self.speed, self.aside = delay, beyond, category, speed, aside

    def reset(self, setup):
        self.line, self.station = setup.route.line, setup.route.start + setup.vehicle.length / 2 + 27 + self.beyond

    def perceive(self, context):
        place = self.line.pose(self.station, self.aside + self.speed * (context.time - self.delay))[:2]
        return Tracks([7], [self.category], [place], [[0, self.speed]], [[0.5, 0.5, 1.7]], [0.0])


def explained(scenario, box):
    return jaywalk.explain(jaywalk.run(scenario, stack="ideal", use={"perception": box}, agent="aeb"))


@pytest.mark.slow
@pytest.mark.parametrize(("box", "is_old"), [(Scripted(delay=1.6), True), (Scripted(beyond=7), False)])
def test_a_position_error_that_a_delay_explains_is_told_as_one(box, is_old):
    found = explained(SHORT | {"duration": 8}, box)
    assert found.cause == "position"
    assert ("where it had been 1.6 s before" in " ".join(found.story)) == is_old == ("may be" in " ".join(found.story))


@pytest.mark.slow
def test_a_brake_for_a_false_track_is_no_detection_of_the_victim():
    standing = SHORT | {"actors": {"walker": {"kind": "adult", "at": {"s": 27}}}}
    found = explained(standing, Scripted(beyond=7, category=3, speed=0, aside=0))
    story = " ".join(found.story)
    assert (found.cause, found.response.delays) == ("existence", {}) and found.timeline.braked is not None
    assert "it never got a track" in story and "to detect" not in story
    assert "A track of the class car lay 7.0 m from it" in story


@pytest.mark.slow
def test_a_share_that_is_negative_by_chance_is_not_told_as_help():
    question = Question(Reruns(jaywalk.run(SHORT, stack=BOX, agent="cruise").episode.spec, EmbeddedSimulator()))
    found = investigate(question)
    harm, terms = found.findings.harm, [*found.findings.terms, "harm"]

    def told(high):
        shares = found.findings.shares | {"prediction": -harm / 2, "latency": -1e-9}
        findings = replace(found.findings, shares=shares, intervals=dict.fromkeys(terms, Interval(-harm, high)))
        assert not any(cell.startswith(("-0%", "-0.00%")) for row in share_table(findings).rows for cell in row)
        return "happened to help" in " ".join(tell(question, found._replace(findings=findings)))

    assert told(-harm / 4) and not told(harm / 4)
