"""What `export --format table` wrote imports as the drive that was simulated."""

import numpy as np
import polars as pl
import pytest

import jaywalk
from jaywalk.core.spreadsheets import write_csv
from jaywalk.logs.readers import read_log, sequences_in
from jaywalk.logs.readers.options import LogOptions

SCENARIO = {
    "duration": 3,
    "road": {"scenery": "open"},
    "actors": {
        "van": {"kind": "van", "at": {"s": 40, "d": 3.5}},
        "walker": {"kind": "child", "at": {"s": 30, "d": -4}},
    },
}


@pytest.mark.slow
def test_an_export_is_imported_and_driven_with_its_own_detections(tmp_path):
    jaywalk.export("child-dart-out", "table", tmp_path / "out", seeds=1, stack="lidar")
    imported = jaywalk.import_log(tmp_path / "out", tmp_path / "drive")
    assert imported.has_detections and not [note for note in imported.notes if "headings" in note]
    driven = jaywalk.run(imported.scenario, agent="log", stack="recorded").episode.recording
    truth = jaywalk.run("child-dart-out", stack="lidar").episode.recording
    steps = min(len(driven.ego), len(truth.ego))
    assert driven.outcome.ending == truth.outcome.ending
    assert driven.ego[:steps, :2] == pytest.approx(truth.ego[:steps, :2], abs=0.3)


def test_a_formula_stays_text(tmp_path):
    write_csv(pl.DataFrame({"time": [0.0, 0.1], "id": "=1+1", "class": "ego", "x": -1.0, "y": 0.0}), tmp_path / "a.csv")
    assert pl.read_csv(tmp_path / "a.csv").row(0) == (0.0, "'=1+1", "ego", -1.0, 0.0)
    assert len(read_log(tmp_path / "a.csv", options=LogOptions(ego="=1+1")).ego) == 2


def test_an_export_reads_as_the_simulated_truth(tmp_path):
    jaywalk.export(SCENARIO, "table", tmp_path / "out", seeds=2)
    assert sequences_in(tmp_path / "out") == ["0000", "0001"]
    record = read_log(tmp_path / "out", "0001")
    truth = jaywalk.run(SCENARIO, seed=1, stack="ideal").episode.recording
    assert record.ego.to_numpy() == pytest.approx(np.column_stack([truth.times, truth.ego[:, :3]]), abs=1e-4)
    assert record.ego_size[:2] == (truth.setup.vehicle.length, truth.setup.vehicle.width)
    for number, (name, kind) in enumerate([("van", "van"), ("walker", "child")]):
        rows = record.objects.filter(id=name, kind=kind)
        assert rows["x", "y", "heading", "length", "width"].to_numpy() == pytest.approx(
            truth.boxes[:, number], abs=1e-4
        )
    found = truth.perception.detections
    expected = pl.DataFrame({"time": truth.times[found.step], "x": found.position[:, 0]}).sort("time", "x")
    assert record.detections["time", "x"].sort("time", "x").to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-4)
    assert record.detection_times == pytest.approx(truth.times)
