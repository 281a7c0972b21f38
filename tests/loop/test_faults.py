import numpy as np
import polars as pl
import pytest

import jaywalk
from jaywalk import Fault
from jaywalk.stack.fault_specs import FAULT_KINDS

PARKED = {
    "ego": {"kph": 0},
    "duration": 20,
    "road": {"scenery": "open"},
    "actors": {
        "ann": {"kind": "adult", "at": {"s": 10, "d": -3}, "kph": 1.8, "look": 1},
        "bob": {"kind": "adult", "at": {"s": 12, "d": 1}, "look": 2},
        "car": {"kind": "car", "at": {"s": 25, "d": 3.5}},
    },
}


def faulty(kind, value, stack="ideal", duration=20, **scope):
    return jaywalk.run(PARKED | {"duration": duration}, stack=stack, faults=[Fault(kind=kind, value=value, **scope)])


@pytest.mark.parametrize("kind", FAULT_KINDS)
def test_a_fault_at_no_dose_and_a_repaired_fault_change_nothing(kind):
    def digest(**options):
        return jaywalk.run("ncap/cpna", set={"ego_kph": 60}, stack="lidar", **options).digest

    stage = kind.partition(".")[0]
    assert digest(faults={kind: float(kind == "prediction.speed_scale")}) == digest()
    assert digest(faults={kind: 0.5}, repairs=[stage]) == digest(repairs=[stage])


def test_rates_are_as_dosed():
    assert faulty("detection.miss", 0.3).errors.detection.recall == pytest.approx(0.7, abs=0.05)
    assert faulty("detection.burst", 0.5, duration=200).errors.detection.recall == pytest.approx(0.95**5, abs=0.05)
    assert faulty("detection.misclassify", 0.4).errors.detection.misclassified == pytest.approx(0.4, abs=0.05)
    assert faulty("detection.ghosts", 2).errors.detection.ghosts == pytest.approx(2 * 20 * 5, rel=0.3)
    assert faulty("localization.noise", 0.5).errors.localization.mae == pytest.approx(
        0.5 * np.sqrt(np.pi / 2), rel=0.06
    )
    assert faulty("tracking.drop", 0.2).errors.tracking.coverage == pytest.approx(0.8**2, abs=0.06)


def test_geometric_faults_move_things_as_stated():
    def shift(kind, value):
        found, true = (
            run.tables["detections"].filter(step=20, actor=1) for run in (faulty(kind, value), faulty(kind, 0))
        )
        return (found.select("x", "y") - true.select("x", "y")).row(0)

    ahead = 12 + 4.358 / 2
    assert shift("localization.pose_drift", 0.5) == pytest.approx((0, 1))
    assert np.arctan2(*np.add(shift("localization.miscalibration", 10), (ahead, 1))[::-1]) == pytest.approx(
        np.arctan2(1, ahead) + np.radians(10)
    )


def test_forecast_faults():
    scaled = faulty("prediction.speed_scale", 0.4, actor="ann").tables["errors"].filter(group="all")
    assert scaled["prediction_top1_fde"][0] == pytest.approx(0.6 * 0.5 * 2 / 3, abs=0.001)
    stale, fresh = (faulty("prediction.stale", s).tables["forecasts"].filter(track=0)["x"].to_numpy() for s in (1, 0))
    assert stale[10:] == pytest.approx(fresh[:-10])


def test_a_swap_trades_ids():
    run = faulty("tracking.swap", 1, actor="ann", start=1, end=1.1)
    assert run.tables["identity_events"].select("time", "actor", "track").rows() == [(1.0, 0, 1), (1.0, 1, 0)]


@pytest.mark.parametrize(
    ("scope", "missed"), [({"actor": "bob"}, {1}), ({"actor": 2}, {2}), ({"category": "pedestrian"}, {0, 1})]
)
def test_a_fault_keeps_to_its_window_and_its_actors(scope, missed):
    seen = faulty("detection.miss", 1, start=1, end=2, **scope).tables["detections"]
    everything = {(step, actor) for step in range(201) for actor in range(3)}
    assert everything - set(seen.select("step", "actor").rows()) == {
        (step, a) for step in range(10, 20) for a in missed
    }


@pytest.mark.parametrize(("kind", "value"), [("blur", 12), ("glare", 1), ("blackout", 1)])
def test_camera_faults_blind_the_camera_but_not_the_lidar(kind, value):
    def pedestrians(dose):
        return faulty(f"detection.{kind}", dose, "fusion", 0.5).tables["detections"].filter(pl.col("actor") < 2)

    assert pedestrians(0)["left"].null_count() == 0
    assert pedestrians(value)["left"].null_count() == 12


def test_lidar_dropout_keeps_point_indices_right():
    errors = faulty("detection.lidar_dropout", 0.5, "lidar", 1).errors
    assert errors.detection.recall == 1 and errors.localization.mae < 0.3
    assert faulty("detection.lidar_dropout", 1, "lidar", 1).errors.detection.recall == 0


def test_miscalibration_breaks_the_pairing_of_boxes_and_points():
    right, wrong = (faulty("detection.miscalibration", angle, "fusion", 0.5).errors.detection for angle in (0, 8))
    assert right.duplicates == 0 < wrong.duplicates


@pytest.mark.parametrize("delay", [0.3, 0.25])
def test_latency_delays_the_control(delay):
    ego = (
        jaywalk.run("ncap/cpna", stack="ideal", agent="aeb", faults={"latency.delay": delay})
        .tables["ego"]
        .drop_nulls("command")
    )
    times = ego["time"].to_numpy()
    assert ego["applied_accel"].to_numpy() == pytest.approx(np.interp(times - delay, times, ego["command"], left=0))
