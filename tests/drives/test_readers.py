"""KITTI, Argoverse 2 and ScenarioNet are read as the drives that they were written from."""

import os
import pickle
from collections import OrderedDict, defaultdict
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import shapely
from drives import data_sets
from drives.synthetic import track
from scipy.spatial.transform import Rotation

import jaywalk
from jaywalk.core.errors import InputError
from jaywalk.logs.readers import read_log, sequences_in

DATA = Path(__file__).parents[3] / "shared/data"
EGO = track("ego", "car", [(0, 0, 0), (4, 32, 24)])


def labelled(name, category, waypoints, like="car", heading=None, **columns):
    return track(name, like, waypoints, heading).with_columns(kind=pl.lit(category), **columns)


def standing(name, category, x, y, like="car", **columns):
    return labelled(name, category, [(0, x, y), (4, x, y)], like, 0.5, **columns)


def kinds(record):
    return dict(record.objects.select("id", "kind").unique().iter_rows())


def assert_poses(found, expected, tolerance=1e-3):
    assert found.select("time", "x", "y").to_numpy() == pytest.approx(
        expected.select("time", "x", "y").to_numpy(), abs=tolerance
    )
    assert np.cos(found["heading"] - expected["heading"]).to_numpy() == pytest.approx(1, abs=1e-5)


def label(frame, number, kind, x, z, height=1.5, occluded=0, box="500 150 600 200"):
    return f"{frame} {number} {kind} 0 {occluded} 0 {box} {height} 1.7 4.2 {x} 1.65 {z} {-np.pi / 2}"


@pytest.fixture
def hill():
    """The camera drives 1 m a frame, over level ground and then up a slope of 20 degrees, to a parked car."""
    turns = Rotation.from_euler("x", np.radians(np.clip(np.arange(60) - 5, 0, 20))[:, None])
    poses = np.tile(np.eye(4), (60, 1, 1))
    poses[:, :3, :3], poses[1:, :3, 3] = turns.as_matrix(), np.cumsum(turns.apply([0.0, 0, 1]), axis=0)[:-1]
    lines = [label(frame, 7, "Car", 3, 70 - frame, occluded=frame % 2) for frame in range(30, 58)]
    others = {"Van": 2, "Truck": 3, "Tram": 3, "Misc": 1, "Person": 1.1, "Pedestrian": 1.1, "Cyclist": 1.7}
    lines += [label(3, 10 + n, kind, n, 20, height) for n, (kind, height) in enumerate(others.items())]
    return data_sets.kitti("kitti", poses, [*lines, label(4, -1, "DontCare", -10, -1, -1, box="610 0 1330 99")])


def test_a_parked_car_on_a_kitti_hill_stays_where_it_is(hill):
    record = read_log(hill)
    car = record.objects.filter(id="7")
    assert car["x"].std() < 1e-6 and car["y"].to_numpy() == pytest.approx(-3)
    assert car["x"][0] - record.ego["x"][30] == pytest.approx(40 - 0.24, abs=0.01)
    assert np.diff(record.ego["x"][26:]) == pytest.approx(1) and len(record.ego) == 60
    assert car.select("length", "width", "height", "heading").row(0) == pytest.approx((4.2, 1.7, 1.5, 0))
    assert car["visible"].to_list()[:2] == [1.0, 0.7] and record.ego_size == (4.77, 1.82, 1.52)


def test_kittis_types_regions_and_detections(hill):
    for name, number in {"Car": 2, "Pedestrian": 1}.items():
        Path("found", name).mkdir(parents=True)
        Path("found", name, "0000.txt").write_text(f"30,{number},1,1,9,9,3.5,1.5,1.7,4.2,3,1.65,39.9,0,0")
    record = read_log(hill, detections="found")
    expected = ["van", "bus", "bus", "obstacle", "adult", "child", "cyclist"]
    assert [kinds(record)[str(10 + n)] for n in range(7)] == expected
    assert record.ignored.row(0) == pytest.approx((0.4, -np.pi / 4, 0))
    assert record.view.fov_deg == pytest.approx(80.5, abs=0.1) and len(record.detection_times) == 60
    car = record.detections.row(by_predicate=pl.col("category") == "car", named=True)
    assert (car["time"], car["score"]) == pytest.approx((3.0, 0.5)) and len(record.detections) == 2
    assert car["x"] == pytest.approx(record.objects.filter(id="7")["x"][0] - 0.1)


@pytest.mark.slow
def test_an_export_is_read_as_the_simulated_truth():
    actors = {
        "kid": {"kind": "child", "at": {"s": 20, "d": -4}, "heading_deg": 90, "kph": 4},
        "van": {"kind": "van", "at": {"s": 28, "d": 3.5}, "heading_deg": 180, "kph": 5},
    }
    street = {"duration": 2, "road": {"kind": "curve", "radius": 60}, "ego": {"kph": 18, "start": 35}, "actors": actors}
    stack = {"extends": "ideal", "rig": {"cameras": [{"x": 1.2, "y": 0.3}]}}
    jaywalk.export(street, "kitti", "kitti", seeds=1, agent="cruise", stack=stack)
    truth, record = jaywalk.run(street, stack="ideal", agent="cruise").episode.recording, read_log("kitti")

    def from_start(poses, start):
        return (poses[:, :2] - start[:2]) @ (1, 1j) * np.exp(-1j * start[2])

    ego = record.ego.select("x", "y", "heading").to_numpy()
    assert from_start(ego, ego[0]) == pytest.approx(from_start(truth.ego, truth.ego[0]), abs=1e-4)
    assert kinds(record) == {"0": "child", "1": "van"}
    for actor in (0, 1):
        rows = record.objects.filter(id=str(actor))
        boxes = truth.boxes[np.rint(rows["time"].to_numpy() * 10).astype(int), actor]
        found = rows.select("x", "y", "heading", "length", "width").to_numpy()
        assert from_start(found, ego[0]) == pytest.approx(from_start(boxes, truth.ego[0]), abs=1e-3)
        assert np.cos(found[:, 2] - boxes[:, 2] + truth.ego[0, 2]) == pytest.approx(1)
        assert found[:, 3:] == pytest.approx(boxes[:, 3:], abs=1e-3)


def test_an_argoverse_log_is_read_in_the_city_frame_with_its_map():
    walker = labelled("walker", "PEDESTRIAN", [(1, 20, 30), (3, 22, 28)], "adult")
    own = EGO.with_columns(id=pl.lit("own"), kind=pl.lit("EGO_VEHICLE"))
    record = read_log(data_sets.argoverse_log("log", EGO, walker, own))
    assert_poses(record.ego, EGO)
    assert_poses(record.objects, walker)
    first, second = record.map.lanes
    assert (first.successors, first.in_junction, second.in_junction) == ((1,), False, True)
    assert (first.width, first.left_marking, first.right_marking) == (pytest.approx(3.2), "solid", "dashed")
    assert first.centre[[0, -1]].tolist() == [[-20.5, 0], [69.5, 0]]
    assert [shapely.Polygon(each).area for each in (*record.map.crossings, *record.map.drivable_areas)] == [32, 1500]


def test_argoverses_categories_and_a_rider_who_is_one_actor():
    way = [(0, 10, 20), (4, 30, 20)]
    tracks = [
        labelled("bike", "BICYCLE", [(1, 15, 20), way[1]], "cyclist", height=1.1),
        labelled("rider", "BICYCLIST", way, "adult", height=1.4, bottom=0.4),
        standing("passed", "BICYCLE", 20, 20.6, "cyclist"),
        standing("small", "PEDESTRIAN", 5, 30, "child"),
        standing("pram", "STROLLER", 6, 30, "child"),
        standing("dog", "DOG", 7, 30, "child"),
        standing("cone", "CONSTRUCTION_CONE", 8, 30, "child", points=pl.lit(0, pl.Int64)),
        standing("lorry", "BOX_TRUCK", 9, 40, "bus"),
        standing("tall", "REGULAR_VEHICLE", 9, 50, "van"),
        standing("on a bridge", "REGULAR_VEHICLE", 16, 12, bottom=6.0),
    ]
    record = read_log(data_sets.argoverse_log("log", EGO, *tracks))
    assert kinds(record) == {
        **dict.fromkeys(("passed", "dog", "cone"), "obstacle"),
        "bike": "cyclist",
        "small": "child",
        "pram": "child",
        "lorry": "bus",
        "tall": "van",
    }
    cyclist = record.objects.filter(id="bike")
    assert_poses(cyclist, tracks[1])
    assert cyclist.select("length", "width", "height").to_numpy() == pytest.approx(np.tile((1.8, 0.55, 1.8), (41, 1)))
    assert [record.objects.filter(id=name)["visible"].mean() for name in ("cone", "dog")] == [0, 1]
    assert record.skips == {"rows above or below the ego's road": 41}


def test_argoverse_detections_are_taken_from_a_submission_for_many_logs():
    car = standing("car", "REGULAR_VEHICLE", 30, 10)
    log = data_sets.argoverse_log("logs/one", EGO, car)
    boxes = pl.concat([car[:5], standing("a", "BICYCLE", 9, 9)[:1], standing("b", "BICYCLIST", 9, 9.2)[:1]])
    found = data_sets.argoverse_boxes(EGO, boxes).drop("track_uuid", "num_interior_pts").with_columns(score=0.8)
    pl.concat([found.with_columns(log_id=pl.lit(name)) for name in ("one", "two")]).write_ipc("found.feather")
    record = read_log(log, detections="found.feather")
    assert_poses(record.detections.filter(category="car"), car[:5])
    assert sorted(record.detections["category"]) == ["car"] * 5 + ["cyclist"] and len(record.detection_times) == 41
    with pytest.raises(InputError, match="no detections for the log three"):
        read_log(log.rename("three"), detections="found.feather")


def test_a_forecasting_scenario_gets_sizes_and_loses_the_slow_ends_of_its_tracks():
    av, bus = labelled("AV", "vehicle", [(0, 0, 0), (10.9, 109, 0)]), labelled("4", "bus", [(2, 0, 4), (8, 48, 4)])
    blurred = [
        each.with_columns(x=np.convolve(np.pad(each["x"], 5, "edge"), np.ones(11) / 11, "valid")) for each in (av, bus)
    ]
    record = read_log(data_sets.argoverse_scenario("one", *blurred, standing("5", "riderless_bicycle", 9, 9)))
    assert_poses(record.ego, av.with_columns(pl.col("x") + 1.4))
    assert_poses(record.objects.filter(id="4"), bus)
    assert kinds(record) == {"4": "bus", "5": "obstacle"} and record.objects.filter(id="4")["length"][0] == 11.5
    assert len(record.map.lanes) == 2


def nuscenes():
    """Its ego is the rear axle of a car whose sides are swapped, and jumps back near the end."""
    ego = labelled("ego", "VEHICLE", [(0, 0, 0), (4, 40, 0)], length=1.73, width=4.08)
    return data_sets.scenarionet(
        "nuscenes",
        ego.with_columns(pl.col("x") - 2 * (pl.col("time") > 3.75)),
        labelled("late", "PEDESTRIAN human.pedestrian.child", [(1, 9, 5), (2, 9, 4)], "adult"),
        standing("parked", "CYCLIST vehicle.bicycle", 20, 5, "cyclist", height=1.1),
        standing("waiting", "CYCLIST vehicle.motorcycle", 25, 5, "motorcyclist"),
        standing("fence", "TRAFFIC_BARRIER movable_object.barrier", 30, 5),
    )


@pytest.mark.parametrize("protocol", [2, 3, 4, 5, "NumPy 1"])
def test_a_nuscenes_scene_is_read_from_every_kind_of_pickle(protocol):
    scene = OrderedDict(nuscenes()) | {"summary": [defaultdict(int, cars=1), {"a"}, np.str_("b"), np.zeros((0, 2))]}
    path = data_sets.pickled("scene.pkl", scene, 3 if protocol == "NumPy 1" else protocol)
    if protocol == "NumPy 1":
        path.write_bytes(path.read_bytes().replace(b"numpy._core", b"numpy.core"))
    record = read_log(path)
    assert record.ego["x"].to_numpy() == pytest.approx(np.arange(38) + 1.39) and record.ego_size[:2] == (4.08, 1.73)
    assert kinds(record) == {"late": "child", "parked": "obstacle", "waiting": "motorcyclist", "fence": "obstacle"}
    assert_poses(record.objects.filter(id="late"), track("late", "adult", [(1, 9, 5), (2, 9, 4)]))


def test_a_waymo_scene_has_a_centred_ego_and_linked_lanes():
    def lane(start, end, exits):
        line = np.linspace((start, 0, 0), (end, 0, 0), 5, dtype=np.float32)
        return {"type": "LANE_SURFACE_STREET", "polyline": line, "exit_lanes": exits, "width": np.full((5, 2), 1.5)}

    features = {
        "1": lane(0, 20, [2]),
        "2": lane(20, 50, [7]),
        "3": {"type": "ROAD_LINE_BROKEN_SINGLE_WHITE", "polyline": [(0, 1.5), (20, 1.5)]},
        "4": {"type": "CROSSWALK", "polygon": np.array([(9.0, -3, 0), (12, -3, 0), (12, 3, 0), (9, 3, 0)])},
        "5": {"type": "STOP_SIGN", "position": np.zeros(3)},
    }
    ego = labelled("77", "VEHICLE", [(0, 0, 0), (4, 40, 0)])
    tracks = standing("ego", "VEHICLE", 9, 9), standing("below", "VEHICLE", 20, 0, z=-6.0)
    record = read_log(data_sets.pickled("w.pkl", data_sets.scenarionet("waymo", ego, *tracks, features=features)))
    assert_poses(record.ego, ego)
    assert kinds(record) == {"ego-label": "car"} and len(record.map.crossings) == 1
    assert [lane[1:6] for lane in record.map.lanes] == [
        (3, (1,), False, "dashed", "none"),
        (3, (), False, "none", "none"),
    ]


def test_a_block_within_nuscenes_roads_is_not_drivable():
    outlines = [shapely.box(0, 0, 100, 100), shapely.box(10, 10, 90, 90)]
    features = {
        f"boundary_{n}": {"type": "ROAD_LINE_SOLID_SINGLE_WHITE", "polyline": shapely.get_coordinates(each)}
        for n, each in enumerate(outlines)
    }
    record = read_log(data_sets.pickled("scene.pkl", nuscenes() | {"map_features": features}))
    assert shapely.union_all(list(map(shapely.Polygon, record.map.drivable_areas))).equals(outlines[0] - outlines[1])


class Call:
    def __init__(self, *reduced):
        self.reduced = reduced

    def __reduce__(self):
        return self.reduced


@pytest.mark.parametrize(
    "value",
    [
        Call(os.mkdir, ("ran",)),
        Call(np.save, ("ran", [1])),
        np.array([{}], object),
        np.zeros(1, [("a", "O")]),
        Call(*np.zeros(1).__reduce__()[:2], (1, (10**6, 10**6), np.dtype(float), False, b"12345678")),
    ],
)
def test_a_pickle_runs_no_code_and_holds_only_plain_arrays(value):
    with pytest.raises(InputError, match="is refused"):
        read_log(data_sets.pickled("scene.pkl", nuscenes() | {"extra": value}))
    assert os.listdir() == ["scene.pkl"]  # noqa: PTH208


def test_sizes_that_a_pickle_only_claims_are_refused():
    Path("memo.pkl").write_bytes(pickle.EMPTY_DICT + pickle.LONG_BINPUT + b"\xff\xff\xff\x7f" + pickle.STOP)
    shared = {"1": {"type": "LANE_SURFACE_STREET", "polyline": [[[0.0] * 9999] * 9999] * 9999}}
    for path in ("memo.pkl", data_sets.pickled("rows.pkl", nuscenes() | {"map_features": shared})):
        with pytest.raises(InputError, match=r"claims more data|too long for points"):
            read_log(path)


def test_drives_are_found_below_a_folder_and_chosen_by_name(hill):
    data_sets.argoverse_log("val/7fab2350-7eaf", EGO, standing("car", "REGULAR_VEHICLE", 30, 10))
    data_sets.pickled("set/part_0/sd_scene-0553.pkl", nuscenes())
    data_sets.pickled("set/dataset_summary.pkl", {"sd_scene-0553.pkl": {}})
    data_sets.pickled("set/dataset_mapping.pkl", {"sd_scene-0553.pkl": "part_0"})
    Path("notes.csv").write_text("a,b")
    assert sequences_in(".") == ["0000", "sd_scene-0553", "7fab2350-7eaf"]
    chosen = [read_log(".", name).format for name in ("0", "0553", "7fab")]
    assert chosen == ["kitti", "scenarionet", "argoverse2-sensor"]
    named = ("set/dataset_summary.pkl", "kitti/label_02/0000.txt", "val/7fab2350-7eaf/annotations.feather")
    assert [read_log(path).name for path in named] == ["sd_scene-0553", "0000", "7fab2350-7eaf"]
    Path("empty").mkdir()
    for arguments, message in {
        (".",): "3 sequences. Name one with --sequence: 0000, sd_scene-0553, 7fab2350-7eaf",
        (".", "9"): "unknown sequence '9'",
        ("empty",): "Looked for KITTI",
        ("absent",): "no such file",
        ("set", None, "found"): "takes no --detections",
        ("val", None, None, "poses"): "--poses is for KITTI",
    }.items():
        with pytest.raises(InputError, match=message):
            read_log(*arguments)


def test_each_damaged_or_missing_file_is_named():
    car = standing("car", "REGULAR_VEHICLE", 30, 10)
    logs = [
        data_sets.argoverse_log("log", EGO, car),
        data_sets.argoverse_scenario("one", labelled("AV", "vehicle", [(0, 0, 0), (4, 9, 0)])),
        data_sets.pickled("set/scene.pkl", nuscenes()).parent,
    ]
    for log, file in [(each, file) for each in logs for file in each.rglob("*.*")]:
        content = file.read_bytes()
        for damaged in (b"", content[: len(content) // 2], b"[1]", pickle.dumps({"tracks": 1})):
            file.write_bytes(damaged)
            with pytest.raises(InputError, match=file.name):
                read_log(log)
        file.write_bytes(content)
    Path("log/city_SE3_egovehicle.feather").unlink()
    with pytest.raises(InputError, match=r"city_SE3_egovehicle\.feather is missing"):
        read_log("log")


def test_bad_rows_are_counted_and_more_than_an_hour_is_refused():
    car = standing("car", "REGULAR_VEHICLE", 30, 10)
    log = data_sets.argoverse_log("log", EGO, car, car[:2], car[:3].with_columns(id=pl.lit("flat"), width=0.0))
    labels = pl.read_ipc((log / "annotations.feather").read_bytes())
    pl.concat([labels, labels[:1].with_columns(qw=np.nan), labels[:3].with_columns(qx=1e200)]).write_ipc(
        log / "annotations.feather"
    )
    record = read_log(log)
    assert len(record.objects) == 41 and sorted(record.skips.values()) == [2, 3, 4]
    pl.concat([labels, labels[:1].with_columns(pl.col("timestamp_ns") + 4 * 10**12)]).write_ipc(
        log / "annotations.feather"
    )
    with pytest.raises(InputError, match="lasts 4,000 s"):
        read_log(log)


@pytest.mark.slow
@pytest.mark.skipif(not DATA.is_dir(), reason="the recordings are not here")
@pytest.mark.parametrize("folder", ["kitti-tracking", "av2-sensor", "argoverse2", "nuscenes-scenarionet"])
def test_real_vehicles_are_longer_than_wide_and_go_the_way_that_they_face(folder):
    for record in (read_log(DATA / folder, name) for name in sequences_in(DATA / folder)):
        ego = record.ego.with_columns(id=pl.lit("ego"), length=record.ego_size[0], width=record.ego_size[1])
        rows = pl.concat([ego, record.objects.filter(kind="car")], how="diagonal")
        moves = rows.with_columns(pl.col("x", "y").diff(5).over("id")).filter(pl.col("x") ** 2 + pl.col("y") ** 2 > 4)
        forwards = moves.select((pl.arctan2("y", "x") - pl.col("heading")).cos() > 0.9).to_series()
        assert (rows["length"] > rows["width"]).mean() > 0.95 and forwards.sum() >= 0.9 * len(forwards)
        assert np.abs(np.diff(record.ego.select("x", "y").to_numpy(), 2, axis=0)).max() < 0.6
