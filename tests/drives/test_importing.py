"""An imported folder is an ordinary scenario: it moves, repeats, and is told apart from other drives."""

import json
import shutil

import numpy as np
import polars as pl
import pytest
import yaml
from drives.data_sets import kitti
from drives.synthetic import imported, record, street, track

import jaywalk
from jaywalk.api.imports import import_record
from jaywalk.core.world.kinds import Kind
from jaywalk.logs.importing import clips_of
from jaywalk.loop.surrogate.model import UNSEEN, cell_of, parse_model
from jaywalk.results.run_folders import load_episode_spec
from jaywalk.scenarios.drives.smoothing import smoothed

PLAYED = {"agent": "log", "stack": "ideal"}


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    return imported(street(), tmp_path_factory.mktemp("drives") / "street")


def test_the_result_counts_what_was_imported(scenario):
    manifest = json.loads((scenario.parent / "manifest.json").read_text())
    assert (manifest["kind"], manifest["seconds"], manifest["clips"]) == ("import", 10, 1)
    assert manifest["actors"] == {"car": 2, "van": 1, "adult": 1}
    assert len(scenario.read_text().splitlines()) < 20


def test_a_run_folder_holds_its_drive(scenario, tmp_path):
    copy = shutil.copytree(scenario.parent, tmp_path / "moved")
    jaywalk.run(copy / "scenario.yaml", out=tmp_path / "run", report=False, **PLAYED)
    shutil.rmtree(copy)
    spec, _ = load_episode_spec((tmp_path / "run").rename(tmp_path / "kept"), {})
    assert {actor.name for actor in spec.case.instance.actors} == {"parked", "parked too", "walker", "oncoming"}


def test_a_baseline_follows_a_drives_content_and_not_its_place(scenario, tmp_path):
    options = {"seeds": 1, "workers": 1, "report": False, **PLAYED}
    jaywalk.study(scenario, out=tmp_path / "baseline", **options)
    options["baseline"] = tmp_path / "baseline"
    copy = shutil.copytree(scenario.parent, tmp_path / "elsewhere" / "street")
    assert jaywalk.check(copy / "scenario.yaml", **options).verdict == "pass"
    table = pl.read_parquet(copy / "objects.parquet")
    table.filter(pl.col("id") != "walker").write_parquet(copy / "objects.parquet")
    with pytest.raises(jaywalk.InputError, match=r"street/objects\.parquet"):
        jaywalk.check(copy / "scenario.yaml", **options)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda table: table.filter(pl.col("id") != "ego"), "no rows for the id 'ego'"),
        (lambda table: table.drop("vx"), "not a table that 'jaywalk import' wrote"),
        (lambda table: table.sort("time"), "one run of rows"),
        (lambda table: table.filter(pl.col("time") != 3), "one run of rows"),
        (lambda table: table.with_columns(x=pl.col("x") / 0), "empty or infinite"),
        (lambda table: table.with_columns(kind=pl.lit("tram")), "a kind other than"),
    ],
)
def test_a_table_that_was_edited_wrongly_is_named(scenario, tmp_path, edit, message):
    copy = shutil.copytree(scenario.parent, tmp_path / "edited")
    edit(pl.read_parquet(copy / "objects.parquet")).write_parquet(copy / "objects.parquet")
    with pytest.raises(jaywalk.InputError, match=message):
        jaywalk.run(copy / "scenario.yaml", **PLAYED)


@pytest.mark.parametrize("table", ["objects", "map"])
def test_a_missing_or_damaged_table_is_named(scenario, tmp_path, table):
    file = shutil.copytree(scenario.parent, tmp_path / "damaged") / f"{table}.parquet"
    for damage in (lambda: file.write_bytes(file.read_bytes()[:200]), file.unlink):
        damage()
        with pytest.raises(jaywalk.InputError, match=f"{table}.parquet"):
            jaywalk.run(file.with_name("scenario.yaml"), **PLAYED)


def test_an_import_overwrites_nothing_and_leaves_nothing_when_it_fails(scenario, tmp_path):
    with pytest.raises(jaywalk.InputError, match="already exists"):
        jaywalk.import_log(scenario.with_name("objects.parquet"), scenario.parent)
    with pytest.raises(jaywalk.InputError, match="no car"):
        import_record(street(ego_size=(440, 180, 150)), tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_an_id_stays_text_in_a_spreadsheet(tmp_path):
    imported(record([(0, 0, 0), (2, 9, 0)], track("=1+1", "car", [(0, 9, 4), (2, 9, 4)])), tmp_path / "out")
    assert pl.read_csv(tmp_path / "out" / "actors.csv")["id"].to_list() == ["'=1+1"]


def test_a_long_drive_is_covered_by_clips(tmp_path):
    found = import_record(
        record([(0, 0, 0), (400, 2000, 0)], track("a", "car", [(0, 9, 4), (400, 9, 4)])), tmp_path / "o"
    )
    clips = [entry["set"] for entry in yaml.safe_load(found.clip_suite.read_text())["suite"]]
    assert [clip["start"] for clip in clips] == [0, 55, 110, 165, 220, 275, 330, 385]
    assert [clip["seconds"] for clip in clips] == [60] * 7 + [15]
    assert jaywalk.run(found.scenario, set=clips[-1], **PLAYED).outcome.ending == "goal"


def test_a_crowded_drive_gets_shorter_clips():
    crowd = [track(str(n), "adult", [(n // 70, n, 9), (n // 70 + 0.2, n, 9)]) for n in range(2800)]
    clips = clips_of(smoothed(record([(0, 0, 0), (41, 100, 0)], *crowd)))
    assert clips == [(0, 25), (20, 21)]


@pytest.mark.slow
def test_near_misses_get_a_model_from_the_data_sets_other_drives(tmp_path):
    """Drive 0000 has a car that is always found. Only drive 0001 shows that people never are."""
    for name, kind, size in (("0000", "Car", "1.5 1.7 4.2"), ("0001", "Pedestrian", "1.8 0.6 0.6")):
        labels = [f"{frame} 1 {kind} 0 0 0 1 1 9 9 {size} 3 1.65 15 0" for frame in range(200)]
        log = kitti(tmp_path / "kitti", np.tile(np.eye(4), (200, 1, 1)), labels, name)
        (found := tmp_path / "found" / f"{name}.txt").parent.mkdir(exist_ok=True)
        x = 3 if kind == "Car" else -6
        found.write_text("\n".join(f"{frame},2,1,1,9,9,9,1.5,1.7,4.2,{x},1.65,15,0,0" for frame in range(200)))

    def recall_of_people(near_misses):
        out = tmp_path / str(near_misses)
        jaywalk.import_log(log, out, sequence="0000", detections=found.parent, near_misses=near_misses)
        model = parse_model((out / "error_model.npz").read_bytes(), "model")
        return model.detection[cell_of(Kind.ADULT, 1.0, 15.0, True, 0), UNSEEN]

    assert recall_of_people(1) < 0.5 < recall_of_people(0)
