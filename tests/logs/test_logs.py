"""`track`, `replay` and `export`, on a drive that the simulator exports and on files made from it."""

import shutil
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pytest
import trackeval
import yaml
from PIL import Image
from scipy.spatial.transform import Rotation

import jaywalk
from jaywalk.core.geometry.boxes import image_iou
from jaywalk.sim.logs import kitti_files
from jaywalk.sim.logs.kitti_geometry import projected
from jaywalk.sim.logs.scores import ScoreReader

STREET = {
    "duration": 4,
    "road": {"kind": "curve", "radius": 60, "length": 160, "parking": "right"},
    "ego": {"kph": 18, "start": 35},
    "actors": {
        "walker": {"kind": "adult", "at": {"s": 30, "d": -4}, "heading_deg": 90, "kph": 5},
        "jogger": {"kind": "adult", "at": {"s": 14, "d": -2.2}, "kph": 12},
        "lead": {"kind": "car", "at": {"s": 14}, "kph": 20},
        "van": {"kind": "van", "at": {"s": 28, "d": 3.5}, "heading_deg": 180},
    },
    "background": {"walkers": 8, "parked": 0.5},
}


@pytest.fixture(scope="module")
def drive(tmp_path_factory):
    """With detections made from its labels: noisy, with misses and ghosts, and logits for scores."""
    root = tmp_path_factory.mktemp("logs") / "kitti"
    jaywalk.export(STREET, "kitti", root, seeds=1, agent="cruise")
    labels = kitti_files.read_objects([root / "label_02/0000.txt"], Counter())
    draws = np.random.default_rng(0)
    lines = []
    labels = labels.select(np.isin(labels.type, (kitti_files.CAR, kitti_files.PEDESTRIAN, kitti_files.VAN)))
    for row in np.flatnonzero(draws.random(len(labels)) > 0.1):
        kind, ghostly = 1 if labels.type[row] == kitti_files.PEDESTRIAN else 2, draws.random() < 0.05
        box = labels.image_box[row] + draws.normal(0, 0.5, 4) + 40 * ghostly
        place = labels.place[row] + draws.normal(0, 0.04, 3) + 3 * ghostly
        values = [*box, draws.uniform(4, 9), *labels.size[row], *place, labels.rotation[row], 0]
        lines.append(",".join([str(labels.frame[row]), str(kind), *(f"{value:.4f}" for value in values)]))
    (root / "detections").mkdir()
    (root / "detections/0000.txt").write_text("\n".join(lines) + "\n")
    return root


def lines_of(drive):
    return (drive / "detections/0000.txt").read_text().splitlines()


def write(name, lines):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8", newline="")
    return Path(name).parts[0]


def tracked(drive, detections=None, **options):
    options = {"calib": drive / "calib", "poses": drive / "poses"} | options
    return jaywalk.track(detections or drive / "detections", "kitti", **options)


def numbers(text):
    return np.array([line.replace("Car", "2").replace("Pedestrian", "1").split() for line in text.splitlines()], float)


def test_an_exports_boxes_points_and_poses_agree_with_each_other(drive):
    calibration = kitti_files.Calibration(drive / "calib/0000.txt")
    labels = kitti_files.read_objects([drive / "label_02/0000.txt"], Counter())
    whole = labels.select((labels.type == kitti_files.CAR) & (labels.truncated == 0))
    assert np.diag(image_iou(projected(whole, calibration.projection), whole.image_box)).min() > 0.7
    ego = jaywalk.run(STREET, stack="ideal", agent="cruise").episode.recording.ego
    poses = kitti_files.poses_of("0000", drive / "poses", calibration, 1)
    assert poses[:, 2] == pytest.approx(ego[:, 2] - ego[0, 2], abs=1e-6) and poses[-1, 2] > 0.2
    van = jaywalk.replay(drive, stack="ideal").tables["actors"].filter(name="label 3", visible=True)
    assert van["x"].std() < 1e-3 and van["y"].std() < 1e-3


def test_kitti_scores_are_trackevals(cli, drive):
    options = ("--format", "kitti", "--poses", drive / "poses", "--labels", drive / "label_02", "--json")
    code, result, _ = cli("track", drive / "detections", *options, "--out", "trackers/ours/data")
    assert (code, result["frames"]) == (0, 41) and result["track_seconds"] > 0
    config = {"GT_FOLDER": str(drive), "TRACKERS_FOLDER": "trackers", "PRINT_CONFIG": False}
    for kind, scores in result["scores"].items():
        assert_scores(scores["all"], trackeval.datasets.Kitti2DBox(config), "0000", kind.lower())
        assert scores["all"]["hota"] > 0.6


def assert_scores(ours, dataset, sequence, kind):
    data = dataset.get_preprocessed_seq_data(dataset.get_raw_seq_data("ours", sequence), kind)
    quiet = {"PRINT_CONFIG": False}
    hota, clear = trackeval.metrics.HOTA().eval_sequence(data), trackeval.metrics.CLEAR(quiet).eval_sequence(data)
    expected = {name.lower(): hota[name].mean() for name in ("HOTA", "DetA", "AssA")} | {"mota": clear["MOTA"]}
    expected |= {"idf1": trackeval.metrics.Identity(quiet).eval_sequence(data)["IDF1"], "switches": clear["IDSW"]}
    assert {name: ours[name] for name in expected} == pytest.approx(expected, abs=2e-3)


def as_result(line):
    frame, kind, *box, score, h, w, length, x, y, z, turn, alpha = line.split(",")
    return [
        frame,
        "-1",
        ("Pedestrian", "Car")[int(kind) - 1],
        "0",
        "0",
        alpha,
        *box,
        h,
        w,
        length,
        x,
        y,
        z,
        turn,
        score,
    ]


def test_every_layout_of_the_detections_gives_the_same_tracks(drive):
    lines, expected = lines_of(drive), tracked(drive).sequences
    write("classes/Car/0000.txt", [line for line in lines if line.split(",")[1] == "2"])
    for frame in range(41):
        write(
            f"frames/0000/{frame:06}.txt", [" ".join(row[2:]) for row in map(as_result, lines) if row[0] == str(frame)]
        )
    layouts = [
        write("classes/pointrcnn_Pedestrian_val/0000.txt", [line for line in lines if line.split(",")[1] == "1"]),
        write("unsorted/0000.txt", lines[::-1]),
        write("results/0000.txt", [" ".join(as_result(line)).lower() for line in lines]),
        write(
            "détectées ici/0000.txt", ["\ufeffframe;class;x1\r", *(line.replace(",", "; ") + "\r\n" for line in lines)]
        ),
        "frames",
        drive / "detections/0000.txt",
    ]
    for layout in layouts:
        assert tracked(drive, layout).sequences == expected, layout


def test_both_spellings_of_the_calibration_and_each_kind_of_pose_agree(drive):
    text, expected = (drive / "calib/0000.txt").read_text(), numbers(tracked(drive).sequences["0000"])
    for key, other in (("R0_rect:", "R_rect"), ("Tr_velo_to_cam:", "Tr_velo_cam"), ("Tr_imu_to_velo:", "Tr_imu_velo")):
        text = text.replace(key, other)
    calib = write("calib/0000.txt", [text])
    calibration, camera = kitti_files.Calibration(Path("calib/0000.txt")), np.tile(np.eye(4), (41, 1, 1))
    camera[:, :3] = np.loadtxt(drive / "poses/0000.txt").reshape(-1, 3, 4)
    to_north = np.eye(4)
    to_north[:3, :3] = Rotation.from_euler("z", 1.0).as_matrix()
    lidar, imu = (to_north @ np.linalg.inv(m) @ camera @ m for m in (calibration.from_lidar, calibration.from_imu))
    # Metres to degrees on a sphere, at Karlsruhe.
    north, east = np.degrees(imu[:, 1, 3] / 6_378_137), np.degrees(imu[:, 0, 3] / 6_378_137 / np.cos(np.radians(49)))
    angles = Rotation.from_matrix(imu[:, :3, :3]).as_euler("xyz")
    kinds = {"oxts/0000.txt": np.column_stack([49 + north, 8 + east, imu[:, 2, 3], angles, np.zeros((41, 24))])}
    kinds |= {"square/0000.txt": camera.reshape(-1, 16), "lidar/0000/pose.txt": lidar[:, :3].reshape(-1, 12)}
    for name, table in kinds.items():
        poses = write(name, [" ".join(map(repr, row)) for row in table.tolist()])
        assert numbers(tracked(drive, calib=calib, poses=poses).sequences["0000"]) == pytest.approx(expected, abs=0.01)
    blind = tracked(drive, poses=None, labels=drive / "label_02")
    assert blind.scores["Car"]["all"]["hota"] > 0.6 and "Without --poses" in blind.notes[1]


def test_no_output_uses_a_later_frame_and_empty_frames_keep_their_time(drive):
    lines, whole = lines_of(drive), numbers(tracked(drive).sequences["0000"])
    early = tracked(drive, write("early/0000.txt", [line for line in lines if int(line.split(",")[0]) < 20]))
    assert np.array_equal(*(rows[rows[:, 0] < 20] for rows in (whole, numbers(early.sequences["0000"]))))
    gapped = [line for line in lines if not 15 <= int(line.split(",")[0]) < 20]
    rows = numbers(tracked(drive, write("gapped/0000.txt", gapped)).sequences["0000"])
    lead = rows[(rows[:, 2] == kitti_files.CAR) & (np.abs(rows[:, 15] - 16) < 1.5) & (np.abs(rows[:, 13]) < 3)]
    assert {14, 21} <= set(lead[:, 0]) and 19 not in lead[:, 0] and len(set(lead[lead[:, 0] < 22, 1])) == 1
    assert tracked(drive, write("empty/0000.txt", [])).sequences == {"0000": ""}


def test_logits_and_their_sigmoids_are_the_same_chances_and_modest_probabilities_stay():
    def chances(scores, given=None):
        table = np.zeros((len(scores), 18))
        table[:, 2], table[:, 17] = np.resize([1, 1, 2, 2], len(scores)), scores
        found = kitti_files.Objects.of(table)
        return ScoreReader(given).kitti(found).score.tolist()

    logits, modest = np.tile([-2, 2.5, 3.5, 12], 5), [0.1, 0.5, 0.9, 1] * 20 + [0.9995]
    assert chances(logits)[1:3] == pytest.approx([0.5, 0.5])
    assert chances(1 / (1 + np.exp(-logits))) == pytest.approx(chances(logits))
    assert chances(modest) == modest != chances(modest, "logit")
    with pytest.raises(jaywalk.InputError, match="can only be logits"):
        chances(logits, "chance")


def test_bad_rows_are_counted_and_change_nothing(cli, drive):
    bad = [
        "3,2,1,1,50,50,9,1.5,1.6,4,nan,1.6,20,0,0",
        "4,2,1,1,50,50,9,0,0,0,0,1.6,20,0,0",
        "5,1,1,1,5,5,9,1,1,1,1e30,1,2,0,0",
    ]
    found = tracked(drive, write("bad/0000.txt", lines_of(drive) + bad))
    assert found.sequences == tracked(drive).sequences
    assert found.skipped == {f"rows with {why}": 1 for why in ("NaN or infinity", "a box of no size", "absurd values")}
    assert (
        "Skipped 1 rows with a box of no size."
        in cli("track", "bad", "--format", "kitti", "--calib", drive / "calib")[1]
    )


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("calib/0000.txt", None, "no calibration for sequence 0000"),
        ("calib/0000.txt", lambda text: text.replace("P2", "P9"), "needs P2"),
        ("poses/0000.txt", lambda text: "\n".join(text.splitlines()[:9]), "has 9 poses"),
        ("poses/0000.txt", lambda text: "0 " * 12 + "\n" + text, "these are no poses"),
        ("detections/0000.txt", lambda text: text[:-40], "cut short"),
        ("detections/0000.txt", lambda text: text.replace(",", ";").replace(".", ","), "decimal commas"),
        ("detections/0000.txt", lambda text: "9999999" + text, "whole numbers from 0 to 200,000"),
        ("detections/0000.txt", lambda text: "hello\nworld", "holds no KITTI objects"),
    ],
)
def test_bad_files_are_named(cli, drive, name, edit, message):
    for folder in ("calib", "poses", "detections"):
        shutil.copytree(drive / folder, folder)
    Path(name).write_text(edit(Path(name).read_text())) if edit else Path(name).unlink()
    code, _, said = cli("track", "detections", "--format", "kitti", "--calib", "calib", "--poses", "poses")
    assert code == 2 and message in said and not Path("runs").exists()


@pytest.mark.parametrize("tracker", ["deepsort", "bytetrack"])
def test_mot_scores_are_trackevals(cli, drive, tracker):
    labels = kitti_files.read_objects([drive / "label_02/0000.txt"], Counter())
    labels, boxes = labels.select(labels.id >= 0), numbers("\n".join(lines_of(drive)).replace(",", " "))
    rows = np.column_stack(
        [
            labels.frame + 1,
            labels.id + 1,
            labels.image_box[:, :2],
            np.diff(labels.image_box.reshape(-1, 2, 2), axis=1)[:, 0],
        ]
    )
    kinds = np.where(labels.type == kitti_files.VAN, "0,7,1", "1,1,1")
    write(
        "mot/street/gt/gt.txt",
        [f"{','.join(f'{v:g}' for v in row)},{kind}" for row, kind in zip(rows, kinds, strict=True)],
    )
    found = [f"{b[0] + 1:g},-1,{b[2]},{b[3]},{b[4] - b[2]},{b[5] - b[3]},{b[6] / 10}" for b in boxes[::-1]]
    write("mot/street/det/det.txt", [*found, "3,-1,5,5,0,9,1"])
    write("mot/street/seqinfo.ini", ["[Sequence]", "frameRate=10", "seqLength=41"])
    result = cli(
        "track", "mot", "--format", "mot", "--use", f"tracking={tracker}", "--out", "trackers/ours/data", "--json"
    )[1]
    config = {"GT_FOLDER": "mot", "TRACKERS_FOLDER": "trackers", "SKIP_SPLIT_FOL": True, "SEQ_INFO": {"street": 41}}
    scores = result["scores"]["Pedestrian"]["street"]
    assert_scores(
        scores, trackeval.datasets.MotChallenge2DBox(config | {"PRINT_CONFIG": False}), "street", "pedestrian"
    )
    assert scores["hota"] > 0.5 and result["skipped"]["rows with a box of no size"] >= 1


def test_a_replay_of_an_export_has_about_the_errors_of_the_run(cli, drive):
    code, result, _ = cli("replay", drive, "--out", "out", "--json")
    assert (code, result["simulator"], result["detections"]) == (0, "log", "inferred")
    errors = result["errors"]
    assert errors["detection"]["recall"] > 0.5 and errors["localization"]["mae"] < 0.6
    assert "Forecasts from labels and from tracks" in Path("out/report.html").read_text()
    mended = jaywalk.replay(drive / "velodyne/0000", repairs=["localization"]).errors
    assert mended.localization.mae == 0 and mended.detection.recall == errors["detection"]["recall"]
    perfect = jaywalk.replay(drive, stack="ideal").errors
    assert (perfect.detection.recall, perfect.tracking.hota) == pytest.approx((1, 1), abs=0.05)
    # No oracle reads the labels' future, so the forecasts have errors, but no more than a straight line's.
    assert 0 < perfect.prediction.top1_ade < perfect.prediction.constant_velocity_ade + 0.05


def test_forecast_error_is_split_by_what_happened_to_the_track(drive):
    def causes(**options):
        found = jaywalk.replay(
            drive, detections=drive / "detections", use={"prediction": "constant-velocity"}, **options
        )
        return {each.cause: each for each in found.analysis.forecast_causes() if each.category == "pedestrian"}

    plain, parts = causes(), ("switched", "young", "gapped", "steady")
    assert plain["all"].tracked_ade > plain["all"].true_ade and plain["all"].windows > 10
    assert sum(plain[name].windows for name in parts) == plain["all"].windows
    assert sum(plain[name].share_of_rise for name in parts) == pytest.approx(1)
    assert causes(faults={"tracking.drop": 0.1})["switched"].windows > plain["switched"].windows + 2
    mended = causes(repairs=["detection", "localization", "tracking"])["all"]
    assert mended.tracked_ade == pytest.approx(mended.true_ade, abs=0.01)


def test_damaged_sweeps_and_senseless_repairs(cli, drive):
    shutil.copytree(drive, "drive", ignore=shutil.ignore_patterns("image_02"))
    sweep, clean = Path("drive/velodyne/0000/000003.bin"), jaywalk.replay("drive").errors
    sweep.write_bytes(sweep.read_bytes() + np.full(8, np.nan, np.float32).tobytes())
    found = jaywalk.replay("drive")
    assert (found.errors, found.skipped) == (clean, {"points with NaN in 000003.bin": 2})
    assert "needs a camera" in cli("replay", "drive", "--stack", "fusion")[2]
    assert "closes no loop" in cli("replay", "drive", "--repair", "latency")[2]
    sweep.write_bytes(sweep.read_bytes()[:-3])
    code, _, said = cli("replay", "drive")
    assert code == 2 and "000003.bin is cut short" in said


def test_images_and_a_video_are_replayed_with_undefined_errors(cli, drive):
    files = sorted((drive / "image_02/0000").iterdir())[:12]
    stack = {"extends": "fusion", "detection": {"use": "yolo", "weights": "bundled"}}
    Path("stack.yaml").write_text(yaml.safe_dump(stack))
    Path("images").mkdir()
    video = cv2.VideoWriter("clip.avi", cv2.VideoWriter_fourcc(*"FFV1"), 20, (640, 320))
    for number, file in enumerate(files):
        shutil.copy(file, f"images/frame {number}.PNG")
        for _ in range(2):
            video.write(cv2.imread(str(file)))
    video.release()
    pictures, filmed = (jaywalk.replay(log, stack=stack) for log in ("images", "clip.avi"))
    assert len(pictures.tables["tracks"]) > 10 and pictures.tables["tracks"].equals(
        filmed.tables["tracks"].filter(filmed.tables["tracks"]["step"] < 12)
    )
    errors = cli("replay", "clip.avi", "--stack", "stack.yaml", "--json")[1]["errors"]
    assert (errors["detection"]["recall"], errors["detection"]["ghosts"], errors["tracking"]["hota"]) == (
        None,
        None,
        None,
    )
    assert "needs labels" in cli("replay", "images", "--stack", "stack.yaml", "--repair", "tracking")[2]
    assert "cannot be read as a video" in cli("replay", "stack.yaml")[2]


def test_a_yolo_export_is_what_ultralytics_reads_and_its_boxes_hold_the_actors():
    jaywalk.export(STREET | {"duration": 0.5}, "yolo", "data", seeds=2)
    from jaywalk.core.models.offline import silence_ultralytics

    silence_ultralytics()
    from ultralytics.data.dataset import YOLODataset

    described = yaml.safe_load(Path("data/data.yaml").read_text())
    data = {"names": dict(enumerate(described["names"])), "channels": 3}
    train, val = (
        YOLODataset(f"data/{described[split]}", data=data, augment=False).labels for split in ("train", "val")
    )
    assert (len(train), len(val)) == (2, 2) and Image.open(train[0]["im_file"]).size == (640, 320)
    found = jaywalk.run(STREET, stack="ideal").tables["detections"].filter(step=0, actor=2).row(0, named=True)
    middle = ((found["left"] + found["right"]) / 1280, (found["top"] + found["bottom"]) / 640)
    assert train[0]["bboxes"][train[0]["cls"][:, 0] == 3][:, :2].tolist().count(pytest.approx(middle, abs=1e-4)) == 1
