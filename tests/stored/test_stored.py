"""Everything that a released version stored must always open. Never write the files in these folders again."""

import json
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

import jaywalk
from jaywalk.experiments.studies.plan import case_hash
from jaywalk.report.pages import study_page
from jaywalk.report.wording import study_tables

FIRST, SECOND = (Path(__file__).parent / version for version in ("0.1.0", "0.2.0"))


def test_a_run_folder_is_explained_unless_its_episode_really_differs():
    assert jaywalk.explain(FIRST / "run").cause == "agent"
    actors = Path(shutil.copytree(FIRST / "run", "run")) / "actors.parquet"
    pl.read_parquet(actors.read_bytes()).with_columns(pl.col("y") + 0.001).write_parquet(actors)
    with pytest.raises(jaywalk.SimulatorError, match="did not repeat"):
        jaywalk.explain("run")


def test_a_study_opens_and_serves_as_a_baseline_for_its_own_scenario_only():
    assert jaywalk.load_study(FIRST / "study").collision_rate.count == 3
    found = jaywalk.check(FIRST / "crossing.yaml", FIRST / "study", agent="aeb", workers=1)
    assert (found.pairs, found.criteria[0].better) == (3, 3)
    Path("crossing.yaml").write_text((FIRST / "crossing.yaml").read_text().replace("kph: 6", "kph: 7"))
    with pytest.raises(jaywalk.InputError, match="other scenarios"):
        jaywalk.check("crossing.yaml", FIRST / "study", workers=1)


def manifest(folder):
    return json.loads((SECOND / folder / "manifest.json").read_text())


@pytest.mark.parametrize(
    ("file", "stored_hash"),
    [
        ("crossing.yaml", "aa031f2abb52a0c3"),
        ("family.yaml", "9fdd935fb203439e"),
        ("converted.yaml", "2c79b73f017e2856"),
        ("on-map.yaml", "804d96421d19dfe3"),
        ("search/family-01.yaml", "2649465787c0a817"),
    ],
)
def test_a_scenario_file_keeps_its_case_hash_and_runs(file, stored_hash):
    assert case_hash(jaywalk.load_scenario(SECOND / file)) == stored_hash
    assert jaywalk.run(SECOND / file, stack="ideal", agent="aeb").timing.steps > 10


def test_a_run_gets_the_explanation_that_was_stored(cli):
    code, found, _ = cli("explain", SECOND / "run", "--out", "why", "--json")
    stored = manifest("explanation")
    assert (code, found["cause"], found["causes"]) == (0, stored["cause"], stored["causes"])
    assert found["shares"] == pytest.approx(stored["shares"])
    assert "latency" in Path("why/report.html").read_text()


def test_a_run_on_a_map_is_explained_from_its_own_copy_of_the_map():
    assert jaywalk.explain(SECOND / "run-on-map").cause == "latency"


@pytest.mark.parametrize("folder", ["study", "bundled-study", "sweep"])
def test_a_study_loads_whole_and_displays(folder):
    study, stored = jaywalk.load_study(SECOND / folder), manifest(folder)
    assert study.episodes.equals(pl.read_parquet(SECOND / folder / "episodes.parquet"))
    assert (study.digest, study.planned) == (stored["digest"], stored["planned"])
    for arm, stored_arm in zip(study.arms, stored["arms"], strict=True):
        assert arm.collision_rate.count == stored_arm["collision_rate"]["count"]
        assert arm.label in [row[0] for row in study_tables(study)[0].rows]
        assert arm.label in study_page(study, {})


@pytest.mark.parametrize(
    ("targets", "folder"),
    [([SECOND / "family.yaml"], "study"), (["urban/signalled-turn", "ncap/cpta"], "bundled-study")],
)
def test_a_study_serves_as_a_baseline_and_no_setting_seems_changed(targets, folder):
    found = jaywalk.check(targets, SECOND / folder, agent="aeb", workers=1)
    assert (found.pairs, found.changed, found.differences) == (found.planned, [], [])


def test_an_error_model_serves_as_a_stack():
    run = jaywalk.run(SECOND / "family.yaml", seed=1, stack=SECOND / "error-model/stack.yaml", agent="aeb")
    assert run.as_json()["detections"] == "modelled"
    # Version 0.2.0 measured 0.42 with this model, which is fitted to one episode.
    assert run.errors.detection.recall == pytest.approx(0.42, abs=0.1)


def test_the_findings_of_a_search_fail_again_by_their_commands_and_as_a_suite(cli):
    shutil.copytree(SECOND / "search", "search")
    for found in manifest("search")["found"]:
        outcome = cli(*shlex.split(found["command"])[1:], "--no-report", "--json")[1]["outcome"]
        assert outcome["impact_speed"] == pytest.approx(found["impact_speed"])
    study = jaywalk.study("search/suite.yaml", stack="surrogate", agent="aeb", workers=1, report=False)
    assert study.collision_rate.count == study.planned == 2
