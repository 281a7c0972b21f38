"""`replay` and the predictor's training take every format through the record."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from drives import data_sets
from drives.synthetic import perfect_detections, record, street, track
from rich.progress import Progress

import jaywalk
from jaywalk.core.errors import InputError
from jaywalk.logs.resampling import drive_of
from jaywalk.prediction.modeseq.design import Design
from jaywalk.scenarios.drives.record import LabelledView
from jaywalk.training.forecasting.logs import log_data, traffic_logs

EGO = track("ego", "car", [(0, 0, 0), (4, 20, 0)])
CAR = track("car", "car", [(0, 15, 3.5), (4, 39, 3.5)]).with_columns(kind=pl.lit("REGULAR_VEHICLE"))


def test_a_log_without_sensor_data_is_replayed_from_its_labels():
    result = jaywalk.replay(data_sets.argoverse_log("log", EGO, CAR))
    recording = result.episode.recording
    assert recording.boxes[:, 0, :2] == pytest.approx(CAR.select("x", "y").to_numpy(), abs=1e-3)
    assert result.errors.detection.recall == 1 and result.errors.tracking.coverage > 0.9
    assert len(recording.setup.road.crossings) == 1 and recording.setup.road.lanes[0].width == pytest.approx(3.2)
    assert "made from its labels" in recording.instance.scenario.notes[-1]
    with pytest.raises(InputError, match="needs a lidar"):
        jaywalk.replay("log", stack="lidar")


def test_recorded_detections_take_the_detectors_place():
    log, found = data_sets.argoverse_log("log", EGO, CAR), CAR[:30].with_columns(pl.col("x") + 0.3)
    data_sets.argoverse_boxes(EGO, found).with_columns(score=0.99).write_ipc("found.feather")
    errors = jaywalk.replay(log, detections="found.feather").errors
    assert errors.detection.recall == pytest.approx(30 / 41) and errors.localization.mae == pytest.approx(0.3, abs=0.01)


@pytest.mark.slow
def test_argoverses_sweeps_are_replayed_where_there_are_any(cli):
    log, draws = data_sets.argoverse_log("log", EGO, CAR), np.random.default_rng(0)
    (log / "sensors/lidar").mkdir(parents=True)
    for box in pl.read_ipc(log / "annotations.feather")[10:15].iter_rows(named=True):
        ground = np.column_stack([draws.uniform(-30, 30, (20_000, 2)), np.full(20_000, -0.33)])
        sides = draws.uniform((-2.2, -0.9, 0), (2.2, 0.9, 1.15), (600, 3))
        sides[:300, 0], sides[300:, 1] = -2.2, -0.9
        points = pl.DataFrame(np.vstack([ground, sides + (box["tx_m"], box["ty_m"], 0)]), ["x", "y", "z"], orient="row")
        points.cast(pl.Float16).with_columns(intensity=50).write_ipc(
            log / f"sensors/lidar/{box['timestamp_ns']}.feather"
        )
    code, result, _ = cli("replay", log, "--json", "--out", "replayed")
    assert code == 0 and result["errors"]["detection"]["samples"] == 5 and Path("replayed/report.html").is_file()
    assert result["errors"]["detection"]["recall"] == 1 and result["errors"]["localization"]["mae"] < 0.3


def test_slow_labels_are_interpolated_but_not_across_an_absence():
    slow = track("slow", "adult", [(0, 0, 5), (8, 8, 5)], rate=2).filter(~pl.col("time").is_between(3.1, 5.9))
    labels = drive_of(record([(0, 0, 0), (8, 40, 0)], slow)).labels
    assert labels.step.tolist() == [*range(31), *range(60, 81)]
    assert labels.position[:, 0] == pytest.approx(labels.step / 10)


def test_a_fast_detector_gives_each_step_the_frame_of_its_own_time():
    car = track("car", "car", [(0, 9, 3), (4, 49, 3)], rate=20)
    found = perfect_detections(car[1:-1])
    drive = drive_of(record(EGO, car, detections=found, detection_times=found["time"].to_numpy()))
    shown = drive.detections.select(np.isin(drive.detection_frames, drive.frames))
    assert len(shown) == 40 and shown.position == pytest.approx(drive.labels.position[:, :2])


def test_nothing_is_false_where_there_are_no_labels():
    ignored = pl.DataFrame({"time": [0.2], "right": [0.1], "left": [0.3]})
    drive = drive_of(street(view=LabelledView(90, 50), ignored=ignored))
    places = np.array([(20, 0), (20, 4), (20, 30), (60, 0), (np.nan, np.nan)])
    assert drive.is_labelled(2, places).tolist() == [True, False, False, False, True]
    assert drive.is_labelled(3, places)[1]


def scene(name, speed):
    tracks = (
        track("ego", "car", [(0, 0, 0), (20, 50, 0)]),
        track("one", "adult", [(0, 9, 5), (20, 9, 5 + 20 * speed)]),
    )
    typed = (each.with_columns(kind=pl.lit(kind)) for each, kind in zip(tracks, ("VEHICLE", "PEDESTRIAN"), strict=True))
    return data_sets.pickled(name, data_sets.scenarionet("nuplan", *typed))


@pytest.mark.slow
def test_a_predictor_learns_from_any_log_with_whole_drives_held_out(cli):
    scene("logs/val/a.pkl", 2.0), scene("logs/train/b.pkl", 1.0)
    data = log_data(Path("logs"), traffic_logs(Path("logs")), Design(), Progress(disable=True))
    for examples, speed in ((data.train, 1.0), (data.validation, 2.0)):
        assert np.abs(examples.future[examples.scored, -1]) == pytest.approx(speed * data.span.ahead[-1], abs=1e-3)
        assert len(examples.scored) > 50
    code, report, _ = cli("train", "predictor", "--data", "logs/val/a.pkl", "--steps", 2, "--json")
    assert code == 0 and 0 < report["validation"]["windows"] < 15


def test_a_csv_of_walks_is_no_drive():
    Path("zara.csv").write_text("frame,person,x,y\n" + "0,1,2.0,3.0\n" * 9)
    assert not traffic_logs(Path())


def test_a_table_is_replayed_with_the_options_that_import_takes(cli):
    table = pl.concat([EGO.with_columns(id=pl.lit("7")), CAR.with_columns(kind=pl.lit("car"))])
    table.select(pl.exclude("time", "visible"), frame=(pl.col("time") * 10).round()).write_csv("drive.csv")
    code, result, _ = cli("replay", "drive.csv", "--ego", 7, "--rate", 10, "--json", "--no-report")
    assert code == 0 and result["errors"]["detection"]["samples"] == 41
    assert len(traffic_logs(Path("drive.csv"))) == 1
