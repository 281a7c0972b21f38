"""Everything that a released version stored must always open. Never write the files in these folders again."""

import json
import shlex
import shutil
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import pytest
from pydantic import create_model

import jaywalk
from jaywalk.core.hashes import file_hash
from jaywalk.experiments.studies.plan import case_hash
from jaywalk.loop.surrogate.model import BUNDLED_MODEL
from jaywalk.report.pages import study_page
from jaywalk.report.wording import study_tables

FIRST, SECOND = (Path(__file__).parent / version for version in ("0.1.0", "0.2.0"))


def test_a_run_folder_is_explained_unless_its_episode_really_differs():
    assert jaywalk.explain(FIRST / "run").cause == "agent"
    actors = Path(shutil.copytree(FIRST / "run", "run")) / "actors.parquet"
    pl.read_parquet(actors.read_bytes()).with_columns(pl.col("y") + 0.001).write_parquet(actors)
    with pytest.raises(jaywalk.SimulatorError, match=r"did not repeat.*step 0 .*an actor's position"):
        jaywalk.explain("run")


def test_a_study_opens_and_serves_as_a_baseline_for_its_own_scenario_only():
    assert jaywalk.load_study(FIRST / "study").collision_rate.count == 3
    found = jaywalk.check(FIRST / "crossing.yaml", FIRST / "study", agent="aeb", workers=1)
    assert (found.pairs, found.criteria[0].better) == (3, 3)
    Path("crossing.yaml").write_text((FIRST / "crossing.yaml").read_text().replace("kph: 6", "kph: 7"))
    with pytest.raises(jaywalk.InputError, match=r"other scenarios.*crossing \(at actors\.\w+\.\w+\)"):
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


def test_a_run_gets_the_cause_that_was_stored(cli):
    code, found, _ = cli("explain", SECOND / "run", "--out", "why", "--json")
    stored = manifest("explanation")
    assert (code, found["cause"], found["causes"]) == (0, stored["cause"], stored["causes"])
    assert found["harm"] == pytest.approx(stored["harm"])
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


@contextmanager
def edited_copy(folder, file):
    """Copy a stored folder to the current one, and yield the content of one of its JSON files for editing."""
    path = Path(shutil.copytree(SECOND / folder, folder)) / file
    content = json.loads(path.read_text())
    yield content
    path.write_text(json.dumps(content))


def test_a_new_key_in_the_scenario_schema_changes_no_hash_until_it_is_set():
    later_ego = create_model("LaterEgo", __base__=jaywalk.EgoSpec, indicator=(bool, False))
    later = create_model("Later", __base__=jaywalk.Scenario, ego=(later_ego, later_ego()), wind=(float, 2.0))
    stored = manifest("run")["config"]["scenario"]
    assert case_hash(later.model_validate(stored)) == case_hash(jaywalk.Scenario.model_validate(stored))
    crossing = jaywalk.load_scenario(SECOND / "crossing.yaml").model_dump(mode="json")
    assert case_hash(later.model_validate(crossing)) == "aa031f2abb52a0c3"
    assert case_hash(later.model_validate(crossing | {"wind": 3})) != "aa031f2abb52a0c3"


def forget_some_keys(stack, agent):
    """Make a stored system look as if it were from before these keys existed."""
    del stack["rig"]["lidar"]["dropout"], stack["rig"]["cameras"][0]["pitch_deg"]
    del stack["tracking"]["agility"], agent["stand_off"]


def test_a_key_that_a_baseline_lacks_is_a_difference_only_if_it_is_not_at_its_default():
    with edited_copy("study", "plan.json") as plan:
        forget_some_keys(plan["arms"][0]["stack"], plan["arms"][0]["agent"])
        del plan["arms"][0]["stack"]["faults"]
    same = jaywalk.check(SECOND / "family.yaml", "study", agent="aeb", workers=1)
    assert (same.verdict, same.differences) == ("pass", [])
    changed = {"agent": {"use": "aeb", "stand_off": 2}, "faults": {"latency.delay": 0.1}}
    assert jaywalk.check(SECOND / "family.yaml", "study", workers=1, **changed).differences == ["faults", "agent"]


def test_a_run_that_lacks_a_key_is_explained_with_its_default():
    with edited_copy("run", "manifest.json") as content:
        config = content["config"]
        forget_some_keys(config["stack"], config["agent"])
        del config["scenario"]["weather"]["grip"], config["scenario"]["background"]
    assert jaywalk.explain("run").cause == manifest("explanation")["cause"]


def test_explain_asks_for_a_new_run_by_naming_the_versions_and_weights_that_changed():
    with edited_copy("run", "manifest.json") as content:
        content["digest"], content["versions"]["numba"] = "0" * 32, "0.1"
        content["models"]["detection"]["model_sha256"] = "f" * 64
        content["models"]["localization"]["model_sha256"] = file_hash(BUNDLED_MODEL)
    ego = Path("run/ego.parquet")
    pl.read_parquet(ego.read_bytes()).with_columns(pl.col("x") + (pl.col("step") >= 12)).write_parquet(ego)
    with pytest.raises(jaywalk.SimulatorError) as refusal:
        jaywalk.explain("run")
    for words in ("step 12 (1.20 s), in the ego's position", "numba was 0.1 and is", "detection stage's weights"):
        assert words in str(refusal.value)
    assert "the setting" not in str(refusal.value) and "localization" not in str(refusal.value)


def test_check_asks_for_a_new_baseline_by_naming_the_keys_and_versions_that_changed():
    with edited_copy("study", "manifest.json") as content:
        content["versions"]["numpy"] = "1.0"
    Path("family.yaml").write_text((SECOND / "family.yaml").read_text().replace("s: 33", "s: 30"))
    with pytest.raises(jaywalk.InputError, match=r"family \(at actors.van.at.s\).*numpy was 1.0 and is"):
        jaywalk.check("family.yaml", "study", agent="aeb", workers=1)


def test_check_names_a_map_that_changed():
    for file in ("on-map.yaml", "crossing.yaml", "street.xodr"):
        shutil.copy(SECOND / file, file)
    jaywalk.study("on-map.yaml", seeds=1, stack="ideal", agent="aeb", workers=1, out="study", report=False)
    Path("street.xodr").write_text(Path("street.xodr").read_text() + "\n")
    with pytest.raises(jaywalk.InputError, match=r"the map street\.xodr differs"):
        jaywalk.check("on-map.yaml", "study", workers=1)
