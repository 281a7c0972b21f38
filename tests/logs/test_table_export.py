"""What `export --format table` wrote imports as the drive that was simulated."""

import numpy as np
import polars as pl
import pytest

import jaywalk
from jaywalk.logs.readers import read_log, sequences_in

SCENARIO = {
    "duration": 3,
    "road": {"scenery": "open"},
    "actors": {
        "van": {"kind": "van", "at": {"s": 40, "d": 3.5}},
        "walker": {"kind": "child", "at": {"s": 30, "d": -4}},
    },
}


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
