"""A table as people save it reads like a clean one, or the message names the cause."""

import math
from datetime import datetime
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from drives import synthetic
from polars.testing import assert_frame_equal

import jaywalk
from jaywalk.core.errors import InputError
from jaywalk.logs.readers import read_log, sequences_in
from jaywalk.logs.readers.options import LogOptions
from jaywalk.logs.readers.tabular import cells
from jaywalk.logs.readers.tabular.classes import kind_of

DATA = Path(__file__).parents[3] / "shared/data"
T, X, Y, H, ID = map(pl.col, ("time", "x", "y", "heading", "id"))
CLEAN = (
    pl.concat(
        [
            synthetic.track("ego", "car", [(0, 0, 0), (2, 18, 6), (4, 32, 20)]),
            synthetic.track("1", "van", [(0, 25, 4), (4, 25, 4)], heading=0.6),
            synthetic.track("2", "car", [(0, 12, -1), (4, 12, -1)], heading=0.3),
            synthetic.track("3", "adult", [(0, 30, 10), (4, 27, 15)]),
            synthetic.track("4", "cyclist", [(1, 40, 30), (4, 28, 20)], rate=5),
        ]
    )
    .drop("visible")
    .rename({"kind": "class"})
    .sort("time", "id")
)
OBJECTS = CLEAN.filter(ID != "ego")
FOUND = OBJECTS.filter(ID == "3", ~T.is_between(1.05, 1.55), T > 0.25, T < 3.75).drop("id").with_columns(score=0.8)
NOON = pl.lit(datetime(2024, 1, 31, 23, 59, 58)) + pl.duration(milliseconds=(T * 1000).round())


def ticks(per_second, start=0):
    return (T * 1000).round().cast(pl.Int64) * per_second // 1000 + start * per_second


def relative(table):
    own = table.join(CLEAN.filter(id="ego").select("time", ex=X, ey=Y, eh=H), on="time", maintain_order="left")
    dx, dy, turn = X - pl.col("ex"), Y - pl.col("ey"), pl.col("eh")
    poses = {"x": dx * turn.cos() + dy * turn.sin(), "y": dy * turn.cos() - dx * turn.sin(), "heading": H - turn}
    return own.with_columns(**poses).drop("ex", "ey", "eh")


@pytest.fixture
def save(tmp_path):
    def save(content, name="drive.csv"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        if isinstance(content, pl.DataFrame):
            {".csv": content.write_csv, ".parquet": content.write_parquet, ".feather": content.write_ipc}[path.suffix](
                path
            )
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def assert_same(found, expected, tolerance=1e-5):
    def comparable(table):
        table = table.with_columns(cos=H.cos(), sin=H.sin()).select(sorted({*expected.columns, "cos", "sin"}))
        return table.drop("heading").sort(T.round(2), X.round(1))

    assert_frame_equal(comparable(found), comparable(expected), abs_tol=tolerance, rel_tol=0)


def assert_clean(record, tolerance=1e-5):
    assert_same(record.ego, CLEAN.filter(id="ego").select("time", "x", "y", "heading"), tolerance)
    assert_same(record.objects, OBJECTS.rename({"class": "kind"}), tolerance)
    assert record.ego_size == pytest.approx((4.4, 1.8, 1.5))


def named(names):
    return CLEAN.rename(dict(zip(CLEAN.columns, names.split(","), strict=True)))


TEXT = CLEAN.write_csv()
HEADER, BODY = TEXT.split("\n", 1)
SAME = {
    "short names": named("t,track_id,type,px,py,yaw,l,w,h"),
    "camel case": named("Timestamp,trackId,agentType,xCenter,yCenter,psi_rad,boxLength,boxWidth,boxHeight"),
    "units": named("Time [s],ID,Label,position.x (m),pos_y_m,Yaw / rad,Length (m),width_m,height [m]"),
    "centimetres": CLEAN.with_columns(X * 100, Y * 100).rename({"x": "x (cm)", "y": "y_cm"}),
    "unix seconds": CLEAN.with_columns(T + 1.7e9),
    "milliseconds": CLEAN.with_columns(ticks(1000)),
    "unix ms": CLEAN.with_columns(ticks(1000, 1_700_000_000)),
    "unix us": CLEAN.with_columns(ticks(10**6, 1_700_000_000)),
    "unix ns": CLEAN.with_columns(ticks(10**9, 1_700_000_000)),
    "ns since boot": CLEAN.with_columns(ticks(10**9, 500)),
    "sec and nanosec": CLEAN.with_columns(sec=ticks(1), nanosec=ticks(10**9) % 10**9).drop("time"),
    "ISO dates": CLEAN.with_columns(time=NOON.dt.strftime("%Y-%m-%dT%H:%M:%S%.f+02:00")),
    "day first": CLEAN.with_columns(time=NOON.dt.strftime("%d/%m/%Y %H:%M:%S%.3f")),
    "month first": CLEAN.with_columns(time=(NOON + pl.duration(days=2)).dt.strftime("%m/%d/%Y %H:%M:%S%.3f")),
    "minutes and seconds": CLEAN.with_columns(time=pl.format("05:0{}", T)),
    "past midnight": CLEAN.with_columns(time=NOON.dt.strftime("%H:%M:%S%.3f")),
    "past the full hour": CLEAN.with_columns(time=NOON.dt.strftime("%M:%S%.3f")),
    "degrees": CLEAN.with_columns(H.degrees()),
    "compass": CLEAN.with_columns((90 - H.degrees()).alias("heading") % 360),
    "clockwise": CLEAN.with_columns(-H),
    "unwrapped radians": CLEAN.with_columns(H + 4 * math.pi),
    "quaternions": CLEAN.with_columns(qx=0, qy=0, qz=(H / 2).sin(), qw=(H / 2).cos()).drop("heading"),
    "ids as floats": CLEAN.with_columns(ID.str.replace(r"^(\d)$", "$1.0")),
    "AV": CLEAN.with_columns(ID.replace("ego", "AV")),
    "ego by flag": CLEAN.with_columns(ID.replace("ego", "9"), is_ego=ID == "ego"),
    "ids spelt two ways": CLEAN.with_columns(
        pl.when(T.is_in([0.0, 1.0])).then(ID.replace({"ego": "Ego", "3": "003"})).otherwise(ID)
    ),
    "shuffled": CLEAN.sample(fraction=1, shuffle=True, seed=1),
    "duplicates": pl.concat([CLEAN, CLEAN[5:9]]),
    "ahead and left": pl.concat(
        [CLEAN.filter(id="ego"), relative(OBJECTS).rename({"x": "ahead", "y": "left"})], how="diagonal"
    ),
    "semicolons and decimal commas": TEXT.replace(",", ";").replace(".", ","),
    "tabs and old Mac line ends": TEXT.replace(",", "\t").replace("\n", "\r"),
    "spaces": "# " + TEXT.replace(",", "  "),
    "from a spreadsheet": "\ufeffsep=,\r\nTime and id of a drive\r\n\r\n" + TEXT.replace("\n", ",\r\n") + ",,,\r\n",
    "units below, totals": f"{HEADER}\ns,,,m,m,rad,m,m,m\n{BODY}Total,,,1,2,3,4,5,6\n",
    "two files joined": TEXT + TEXT,
}


@pytest.mark.parametrize("variant", SAME)
def test_a_table_reads_like_a_clean_one(save, variant):
    assert_clean(read_log(save(SAME[variant])))


def test_a_clean_table_needs_no_assumptions(save):
    record = read_log(save(CLEAN))
    assert (record.name, record.notes, record.skips) == ("drive", (), {})


def test_an_unusual_heading_is_mentioned(save):
    assert "degrees, clockwise from y" in read_log(save(SAME["compass"])).notes[0]


@pytest.mark.parametrize("name", ["drive.parquet", "drive.feather"])
@pytest.mark.parametrize(
    "time",
    [
        NOON.dt.replace_time_zone("Asia/Tokyo"),
        NOON - NOON.first(),
        (NOON + pl.duration(hours=1)).dt.time(),
        ticks(10**9, 10**9),
    ],
)
def test_typed_files(save, name, time):
    assert_clean(read_log(save(CLEAN.with_columns(pl.col("class").cast(pl.Categorical), time=time, more=[1]), name)))


def with_cell(row, column, value):
    texts = CLEAN.cast(pl.String)
    texts[row, column] = value
    return texts


WRONG = {
    "line 5: x is '#DIV/0!', which is no number": with_cell(3, "x", "#DIV/0!"),
    "line 5: x is '1,234'.*thousands": with_cell(3, "x", "1,234"),
    "line 4: class is 'pedestrain'.*Did you mean 'pedestrian'": with_cell(2, "class", "pedestrain"),
    "line 4: class is '2', which is no known class": with_cell(2, "class", "2"),
    "line 9: the ego moves": with_cell(7, "x", "500"),
    "line 2: 10 values.*decimal": TEXT.replace("25.0", "25,0", 1),
    "line 181: 5 values.*cut short": TEXT[: TEXT.rindex("20.0") + 1],
    "quote left open": TEXT.replace("van", '"van', 1),
    "not UTF-8": TEXT.encode("utf-16"),
    "is empty": "",
    "has no rows": HEADER,
    "no known column names": BODY,
    "no column for the id": CLEAN.drop("id"),
    "no column for the class": CLEAN.drop("class"),
    "no column for the position": CLEAN.drop("y"),
    "both 'x_map' and 'x_utm'": CLEAN.with_columns(x_map=X, x_utm=X).drop("x"),
    "counts frames.*--rate": CLEAN.with_columns(frame=ticks(10)).drop("time"),
    "time rises by 1 .*--rate": CLEAN.with_columns(ticks(10)),
    "id '1' is in another place at the same time in line": CLEAN.with_columns(
        ID.replace("2", "1"), pl.col("class").replace("van", "car")
    ),
    "--ego ID, such as: 1, 2, 9": CLEAN.with_columns(ID.replace("ego", "9")),
    "may last 3,600 s": pl.concat([CLEAN, CLEAN[-1].with_columns(T + 4000)]),
    "no object is there while the ego is": CLEAN.with_columns(T + 100 * (ID != "ego")),
    "the ego moves 94.9 m in 0.1 s": CLEAN.with_columns(X * 100, Y * 100),
    "If they are degrees": CLEAN.with_columns(X / 1e5 + 8, Y / 1e5 + 49),
    "z varies more than y": CLEAN.with_columns(z=Y, y=1.5),
    "y seems to point up": CLEAN.with_columns(z=Y / 4, y=0.8),
    "line 3: there is no time, as in": CLEAN.with_columns(pl.when(T.is_first_distinct()).then(T)),
    "there is no id, as in": CLEAN.sort("id", "time").with_columns(pl.when(ID.is_first_distinct()).then(ID)),
    "too wide for their length": CLEAN.rename({"length": "width", "width": "length"}),
    "too large for metres": CLEAN.with_columns(pl.col("length") * 100),
    "No unit or sense of rotation": CLEAN.with_columns(heading=T * 1.5),
    "line 45: the id '4' moves across its heading": CLEAN.with_columns(
        pl.col("class").replace("cyclist", "car"), H + 1.2 * (ID == "4")
    ),
    "positions seem to be in the ego's frame": pl.concat([CLEAN.filter(id="ego"), relative(OBJECTS)]),
    "objects' positions seem to be in the ego's frame": relative(CLEAN),
    "seem to be in the ego's": pl.concat([CLEAN.filter(id="ego").with_columns(X + 5e5), relative(OBJECTS)]),
}


@pytest.mark.parametrize("message", WRONG)
def test_the_message_names_the_cause(save, message):
    with pytest.raises(InputError, match=message):
        read_log(save(WRONG[message]))


def test_too_many_rows_are_refused(save, monkeypatch):
    monkeypatch.setattr(cells, "MAX_ROWS", 100)
    with pytest.raises(InputError, match="limit of 100 rows"):
        read_log(save(CLEAN, "drive.parquet"))


def test_a_long_table_is_refused_by_its_ends(save, monkeypatch):
    monkeypatch.setattr(cells, "LONG_BYTES", 200_000)
    rows = [f"{step / 2},ego,car,{step},0" for step in range(14_400)]
    rows[5000] = "a line that would be an error"
    with pytest.raises(InputError, match=r"lasts 7,1\d\d s"):
        read_log(save("\n".join(["time,id,class,x,y", *rows])))


def test_frames_need_a_rate_and_an_ego_may_be_named(save):
    table = CLEAN.with_columns(ID.replace("ego", "007"), frame=ticks(10) + 5).drop("time")
    assert_clean(read_log(save(table), options=LogOptions(ego="7", rate=10)))


def test_utm_coordinates_keep_their_digits(save):
    record = read_log(save(CLEAN.with_columns(X + 456_000, Y + 5_430_000)))
    assert_same(record.objects.with_columns(X - 456_000, Y - 5_430_000), OBJECTS.drop("class"))


@pytest.mark.parametrize(("text", "mark"), [("1,025.5", "."), ("1.025,5", ","), ("1\xa0025,5", ",")])
def test_separators_of_thousands(save, text, mark):
    table = CLEAN.with_columns(X + 1000.5).write_csv(separator=";").replace(".", mark).replace(f"1025{mark}5", text)
    assert text in table
    assert_same(read_log(save(table)).objects.with_columns(X - 1000.5), OBJECTS.drop("class"))


def test_latitude_and_longitude(save):
    # At 45 degrees north, a degree is 78,847 m to the east and 111,132 m to the north.
    table = CLEAN.with_columns(lon=X / 78_847 + 179.9999, lat=Y / 111_132 + 45).drop("x", "y")
    assert_clean(read_log(save(table.with_columns((pl.col("lon") + 180) % 360 - 180))), 1e-3)


def test_rows_without_a_position_are_counted(save):
    record = read_log(save(with_cell(0, "x", "NaN")))
    assert len(record.objects) == len(OBJECTS) - 1
    assert record.skips == {"rows without a time, an id or a position": 1}


@pytest.mark.parametrize("table", [CLEAN.drop("heading"), CLEAN.with_columns(H * (pl.col("class") != "adult"))])
def test_missing_headings_and_sizes_are_filled_in(save, table):
    record = read_log(save(table.drop("length", "width", "height")))
    assert_same(record.objects.filter(id="3"), OBJECTS.filter(id="3").drop("class"))
    assert record.objects.filter(id="2")["heading"][0] == pytest.approx(math.atan2(6, 18), abs=0.03)
    assert record.ego_size is None
    assert len(record.notes) == 2


def test_small_degrees_are_told_from_noisy_radians(save):
    ego, parked = synthetic.track("ego", "car", [(0, 0, 0), (4, 40, 0)]), [(0, 30, 9), (4, 30, 9)]
    cutting_in = synthetic.track("a", "car", [(0, 10, 3), (4, 50, 0)])
    record = read_log(save(pl.concat([ego, cutting_in]).with_columns(H.degrees())))
    assert record.objects["heading"].to_numpy() == pytest.approx(math.atan2(-3, 40))
    noise = np.random.default_rng(0).uniform(-3, 3, 41)
    walker = synthetic.track("a", "adult", [(0, 10, 5), (4, 16, 5)], heading=noise)
    record = read_log(save(pl.concat([ego, walker, synthetic.track("b", "car", parked, heading=1.5)])))
    assert record.objects.filter(id="b")["heading"][0] == 1.5


def test_detections_may_measure_headings_in_their_own_way(save):
    cars = OBJECTS.filter(ID.is_in(["1", "2"])).drop("id")
    record = read_log(save(CLEAN), detections=save(cars.with_columns(-H.degrees()), "found.csv"))
    assert_same(record.detections, cars.drop("class"))


def test_a_reversing_ego_keeps_its_heading(save):
    table = synthetic.track("ego", "car", [(0, 0, 0), (4, 0, -8)], heading=math.pi / 2)
    assert read_log(save(table)).ego["heading"].to_numpy() == pytest.approx(math.pi / 2)


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("adult", "Pedestrian ped TYPE_PEDESTRIAN human.pedestrian.construction_worker walker.0001 Person_sitting"),
        ("child", "human.pedestrian.child STROLLER"),
        ("cyclist", "Cyclist vehicle.bicycle BICYCLIST bike WHEELED_RIDER"),
        ("motorcyclist", "vehicle.motorcycle Motorbike"),
        ("car", "REGULAR_VEHICLE vehicle.car veh Cars"),
        ("bus", "BOX_TRUCK vehicle.construction truck_bus Tram LARGE_VEHICLE"),
        ("obstacle", "movable_object.trafficcone CONSTRUCTION_BARREL riderless_bicycle static_object.bicycle_rack"),
    ],
)
def test_class_words(kind, names):
    assert {kind_of(name) for name in names.split()} == {kind}


def test_unknown_and_vague_classes(save):
    table = CLEAN.with_columns(pl.col("class").replace({"adult": "Kangaroo", "van": "VEHICLE"}))
    record = read_log(save(table))
    assert dict(record.objects.select("id", "kind").rows()) == {"1": "van", "2": "car", "3": "obstacle", "4": "cyclist"}
    assert "'Kangaroo'" in record.notes[0]


def test_a_folder_joins_the_files_of_a_drive(save, tmp_path):
    people = CLEAN.filter(ID.is_in(["3", "4"])).with_columns(ID.replace({"3": "1", "4": "2"}))
    for clip in ("clip_1", "clip_2"):
        save(people, f"{clip}_ped.csv")
        save(CLEAN.filter(ID.is_in(["1", "2"])), f"{clip}_veh.csv")
        save(CLEAN.filter(id="ego").drop("id", "class"), f"{clip}_ego.csv")
    save(FOUND, "clip_2_detections.csv")
    assert sequences_in(tmp_path) == ["clip_1", "clip_2"]
    record = read_log(tmp_path, "clip_2")
    assert_same(record.objects, OBJECTS.drop("id", "class"))
    assert {*record.objects["id"]} == {"ped-1", "ped-2", "veh-1", "veh-2"}
    assert len(record.detections) == len(FOUND)
    with pytest.raises(InputError, match="give the folder of both"):
        read_log(tmp_path / "clip_1_ped.csv")


def test_the_ego_may_be_in_its_own_file(save):
    assert_clean(read_log(save(OBJECTS), poses=save(CLEAN.filter(id="ego").drop("id", "class"), "way.csv")))


def test_a_column_may_tell_drives_apart(save):
    path = save(pl.concat([CLEAN.with_columns(X + 50, scene=pl.lit("a")), CLEAN.with_columns(scene=pl.lit("b"))]))
    assert sequences_in(path) == ["a", "b"]
    assert_clean(read_log(path, "b"))
    with pytest.raises(InputError, match="--sequence"):
        read_log(path)


@pytest.mark.parametrize(
    "found",
    [
        FOUND,
        FOUND.with_columns(H.degrees(), score=80),
        FOUND.with_columns(score=math.log(4)).rename({"class": "name"}),
        relative(FOUND).rename({"x": "ahead", "y": "left"}),
    ],
)
def test_detections_whose_empty_frames_have_no_rows(save, found):
    record = read_log(save(CLEAN.with_columns(T + 1.7e9)), detections=save(found.with_columns(T + 1.7e9), "found.csv"))
    assert_same(record.detections, FOUND.drop("class").with_columns(category=pl.lit("pedestrian")))
    assert record.detection_times == pytest.approx(np.arange(41) / 10, abs=1e-5)


def test_labels_may_stand_in_for_detections(save):
    record = read_log(save(CLEAN), detections=save(CLEAN))
    assert_same(record.detections, OBJECTS.drop("id", "class").with_columns(score=1.0))


def test_a_slow_detector_is_not_blamed_for_frames_that_it_never_saw(save):
    record = read_log(save(CLEAN), detections=save(FOUND.filter(ticks(10) % 2 == 1), "found.csv"))
    assert record.detection_times == pytest.approx(np.arange(20) / 5 + 0.1)


@pytest.mark.parametrize(
    ("found", "message"),
    [(relative(FOUND), "'ahead' and 'left'"), (FOUND.with_columns(T + 99), "line 2: time is '99.3'.*no detection")],
)
def test_detections_in_another_frame_or_clock_are_refused(save, found, message):
    with pytest.raises(InputError, match=message):
        read_log(save(CLEAN), detections=save(found, "found.csv"))


def test_an_imported_table_imports_again(save, tmp_path):
    first = jaywalk.import_log(save(CLEAN), tmp_path / "first")
    record = read_log(first.out / "objects.parquet")
    assert_same(record.objects, pl.read_parquet(first.out / "objects.parquet").filter(ID != "ego").drop("vx", "vy"))
    assert jaywalk.import_log(first.out / "objects.parquet", tmp_path / "second").actors == first.actors


@pytest.mark.skipif(not (DATA / "vci-dut").is_dir(), reason="needs ../shared/data")
def test_real_tables():
    record = read_log(DATA / "vci-dut", "intersection_01", options=LogOptions(ego="veh-0", rate=23.98))
    given = pl.read_csv(DATA / "vci-dut/intersection_01_traj_veh_filtered.csv").filter(id=0)
    assert record.ego["heading"].to_numpy() == pytest.approx(given["psi_est"].to_numpy())
    assert "adult" in record.objects["kind"]


def test_an_ego_without_headings_is_seen_to_reverse(save):
    ego = synthetic.track("ego", "car", [(0, 0, 0), (4, 20, 0), (6, 20, 0), (10, 15, 0), (12, 15, 0), (16, 45, 0)])
    record = read_log(save(ego.select("time", "id", "x", "y")))
    np.testing.assert_allclose(np.cos(record.ego["heading"]), 1)


def test_zero_is_no_heading_for_an_ego_that_turns(save):
    ego = synthetic.track("ego", "car", [(0, 0, 0), (8, 40, 0), (10, 40, 10)], heading=0.0)
    record = read_log(save(pl.concat([ego.drop("visible").rename({"kind": "class"}), OBJECTS])))
    assert record.ego["heading"][-1] == pytest.approx(math.pi / 2)


def test_a_car_without_a_heading_is_not_parked_across_a_corner(save):
    bend = [(4 + turn, 20 + 5 * math.sin(turn), 5 - 5 * math.cos(turn)) for turn in np.linspace(0, math.pi / 2, 16)]
    ego = synthetic.track("ego", "car", [(0, 0, 0), *bend, (10, 25, 27)])
    table = pl.concat([ego, synthetic.track("1", "car", [(0, 24, -2.8), (10, 24, -2.8)])]).drop("heading", "visible")
    np.testing.assert_allclose(read_log(save(table)).objects["heading"], 0, atol=0.1)
