"""Suites of hazards that are made of an ordinary drive."""

import numpy as np
import pytest

import jaywalk
from jaywalk.api.imports import import_record
from jaywalk.attribution.reference_driver import best_impact_speed
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.experiments.search.space import spaces_of
from jaywalk.scenarios.suites import gather, load_suite
from tests.drives import synthetic
from tests.drives.synthetic import track

EGO = [(0, 0, 0), (10, 100, 0)]
COUNT = 6


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    return import_record(synthetic.street(), tmp_path_factory.mktemp("drives") / "street", near_misses=COUNT)


def files(imported):
    return sorted((imported.out / "near-misses").iterdir())


def victim_of(result):
    instance = result.episode.spec.case.instance
    return [actor.name for actor in instance.actors].index(next(iter(instance.scenario.actors), "walker"))


def test_the_suite_has_real_and_added_victims_with_names_of_their_own(imported):
    names = [item.logical.name for item in load_suite(imported.suite).items]
    assert names == [f"street-{file.stem}" for file in files(imported)]
    assert len(set(names)) == imported.near_misses == COUNT
    assert {"behind" in name for name in names} == {True, False}


def test_the_recorded_driving_hits_each_victim_and_the_reference_driver_does_not(imported):
    offsets = []
    for file in files(imported):
        result = jaywalk.run(file, stack="ideal", agent="log")
        contact = result.episode.recording.outcome.contact
        assert (contact.actor, contact.at_fault) == (victim_of(result), True)
        assert contact.ahead > 2.1
        assert best_impact_speed(result.episode.spec, contact.actor) is None
        offsets.append(contact.left)
    assert np.ptp(offsets) > 0.5


@pytest.mark.parametrize("settings", [{"ego_speed": 1.15}, {"speed": 1.2}])
def test_the_victim_is_still_hit_at_other_speeds(imported, settings):
    for file in files(imported):
        assert jaywalk.run(file, set=settings, stack="ideal", agent="log").outcome.collided


@pytest.mark.slow
def test_the_same_seed_gives_the_same_files(imported, tmp_path):
    def texts(seed):
        made = import_record(synthetic.street(), tmp_path / str(seed), near_misses=COUNT, seed=seed)
        return [file.read_text() for file in files(made)]

    assert texts(0) == [file.read_text() for file in files(imported)] != texts(1)


def test_a_search_needs_no_ranges(imported):
    spaces = spaces_of(gather([imported.suite], {}), {}, {})
    assert [list(space.axes) for space in spaces] == [["delay", "speed", "ego_speed"]] * COUNT


@pytest.mark.slow
def test_no_walker_goes_through_a_vehicle(tmp_path):
    row = [track(f"car {x}", "car", [(0, x, -3), (10, x, -3)]) for x in (40, 44.6, 49.2, 53.8)]
    made = import_record(synthetic.record(EGO, *row), tmp_path / "row", near_misses=8)
    assert made.near_misses > 0
    for file in files(made):
        walker = jaywalk.load_scenario(file).actors["added walker"]
        for x, y in np.linspace((walker.at.x, walker.at.y), (walker.path[0].x, walker.path[0].y), 50):
            gaps = [box_gap(np.array([x, y, 0, 0.3, 0.3]), np.array([car["x"][0], -3, 0, 4.4, 1.8])) for car in row]
            assert min(gaps) > 0


@pytest.mark.parametrize(
    ("drive", "reason"),
    [
        (synthetic.record(EGO, track("far", "adult", [(0, 50, 9), (10, 60, 9)])), "Nobody can be retimed"),
        (synthetic.record([(0, 0, 0), (10, 0, 0)], track("near", "adult", [(0, 6, -6), (10, 6, 6)])), "9 km/h"),
    ],
)
def test_a_drive_without_hazards_has_no_suite_and_says_why(drive, reason, tmp_path, caplog):
    made = import_record(drive, tmp_path / "drive", near_misses=3)
    assert (made.near_misses, made.suite) == (0, None)
    assert not list(made.out.glob("suite.yaml")) + list(made.out.glob("near-misses"))
    assert "0 of the 3" in caplog.text
    assert reason in caplog.text


@pytest.mark.slow
def test_a_search_saves_a_failure_that_repeats(imported, tmp_path):
    options = {"stack": "ideal", "agent": "aeb"}
    blind = {"detection.range": 3}
    found = jaywalk.search(imported.suite, budget=COUNT, keep=1, faults=blind, workers=1, out=tmp_path, **options)
    assert (found.failed, len(found.found)) == (0, 1)
    assert jaywalk.run(found.found[0].file, faults=blind, **options).outcome.collided
