"""Against public recordings, which are not part of the repository."""

from pathlib import Path

import pytest

import jaywalk

DATA = Path(__file__).parents[3] / "shared/data"
KITTI = DATA / "kitti-tracking"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the recordings are not here")


def test_kitti_hota():
    found = jaywalk.track(KITTI / "det_pointrcnn", "kitti", poses=KITTI / "poses_orbslam3", labels=KITTI / "label_02")
    assert found.frames == 5787
    assert found.scores["Car"]["all"]["hota"] > 0.75 and found.scores["Pedestrian"]["all"]["hota"] > 0.5


def test_deepsort_without_images_keeps_up_with_bytetrack():
    ours, theirs = (
        jaywalk.track(DATA / "mot", "mot", use={"tracking": name}).scores for name in ("deepsort", "bytetrack")
    )
    assert all(ours["Pedestrian"][name]["hota"] > own["hota"] - 0.02 for name, own in theirs["Pedestrian"].items())


def test_the_untrained_detector_finds_cars_in_real_sweeps():
    errors = jaywalk.replay(KITTI).errors
    assert errors.detection.recall > 0.7 and errors.detection.precision > 0.7 and errors.localization.mae < 0.5


def test_forecasts_from_labels_are_as_others_measured_and_tracks_add_to_them():
    options = {"sequence": "0019", "detections": KITTI / "det_pointrcnn", "use": {"prediction": "constant-velocity"}}
    people = jaywalk.replay(KITTI, **options).analysis.forecast_causes()[0]
    assert (people.true_ade, people.true_fde) == pytest.approx((0.203, 0.422), abs=0.025)
    assert 0.02 < people.tracked_ade - people.true_ade < 0.15
