"""Writes synthetic drives as the public data sets store theirs."""

import json
import pickle
from pathlib import Path

import numpy as np
import polars as pl
from scipy.spatial.transform import Rotation

FIRST_STAMP = 315_966_253_660_357_000
QUATERNION, PLACE = ["qx", "qy", "qz", "qw"], ["tx_m", "ty_m", "tz_m"]


def _line(*points):
    return [{"x": x, "y": y, "z": 0.0} for x, y in points]


def _segment(number, start, end, successors, kind="VEHICLE"):
    return {
        "id": number,
        "is_intersection": number == 11,
        "lane_type": kind,
        "left_lane_boundary": _line((start, 1.6), (end, 1.6)),
        "right_lane_boundary": _line((start - 1, -1.6), (start + 5, -1.6), (end - 1, -1.6)),
        "left_lane_mark_type": "DOUBLE_SOLID_YELLOW",
        "right_lane_mark_type": "DASHED_WHITE",
        "successors": successors,
    }


ARGOVERSE_MAP = {
    "lane_segments": {"10": _segment(10, -20, 70, [11, 99]), "11": _segment(11, 70, 130, [])},
    "pedestrian_crossings": {"1": {"edge1": _line((78, -4), (78, 4)), "edge2": _line((82, -4), (82, 4))}},
    "drivable_areas": {"2": {"area_boundary": _line((-20, -5), (130, -5), (130, 5), (-20, 5))}},
}


def _stamps(times):
    return FIRST_STAMP + np.rint(np.asarray(times) * 1e9).astype(np.int64)


def _axle(ego, times):
    """The pose of the rear axle of a car that leans a little."""
    x, y, heading = (np.interp(times, ego["time"], ego[name]) for name in ("x", "y", "heading"))
    turns = Rotation.from_euler("ZYX", np.column_stack([heading, np.full((len(x), 2), (0.03, -0.02))]))
    return turns, np.column_stack([x - 1.4 * np.cos(heading), y - 1.4 * np.sin(heading), np.full(len(x), 60.33)])


def _poses(turns, places):
    return pl.DataFrame(np.column_stack([turns.as_quat(), places]), [*QUATERNION, *PLACE], orient="row")


def argoverse_boxes(ego, boxes):
    """Return world-frame boxes in the ego's frame. `kind` holds the category, and `bottom` may lift a box."""
    turns, places = _axle(ego, boxes["time"].to_numpy())
    z = 60 + boxes["height"] / 2 + (boxes["bottom"].fill_null(0) if "bottom" in boxes.columns else 0)
    own = turns.inv() * Rotation.from_euler("z", boxes["heading"].to_numpy(writable=True)[:, None])
    poses = _poses(own, turns.inv().apply(np.column_stack([boxes["x"], boxes["y"], z]) - places))
    named = boxes.select(track_uuid="id", category="kind", length_m="length", width_m="width", height_m="height")
    points = boxes["points"].fill_null(5000) if "points" in boxes.columns else 5000
    return named.hstack(poses).with_columns(timestamp_ns=_stamps(boxes["time"]), num_interior_pts=points)


def argoverse_log(folder, ego, *tracks):
    """Write a sensor log, whose poses come faster than its labels and at other times."""
    (folder := Path(folder) / "map").mkdir(parents=True)
    (folder / "log_map_archive_x____PIT_city_1.json").write_text(json.dumps(ARGOVERSE_MAP))
    times = np.unique(np.r_[0, np.arange(0.002, ego["time"][-1], 0.025), ego["time"][-1]])
    poses = _poses(*_axle(ego, times)).with_columns(timestamp_ns=_stamps(times))
    poses.write_ipc(folder.parent / "city_SE3_egovehicle.feather")
    argoverse_boxes(ego, pl.concat(tracks, how="diagonal")).write_ipc(folder.parent / "annotations.feather")
    return folder.parent


def argoverse_scenario(folder, *tracks):
    """Write a forecasting scenario. `kind` holds the object type."""
    Path(folder).mkdir(parents=True)
    Path(folder, "log_map_archive_one.json").write_text(json.dumps(ARGOVERSE_MAP))
    pl.concat(tracks).select(
        "heading",
        track_id="id",
        object_type="kind",
        object_category=2,
        timestep=(pl.col("time") * 10).round().cast(int),
        position_x="x",
        position_y="y",
        **{f"velocity_{axis}": (pl.col(axis).diff().backward_fill() * 10).median().over("id") for axis in "xy"},
    ).write_parquet(Path(folder, "scenario_one.parquet"))
    return Path(folder)


def scenarionet(dataset, ego, *tracks, features=None):
    """Return a scenario's dict. `kind` holds the type, and after a space the data set's own category."""

    def entry(track):
        steps, kind = np.rint(track["time"].to_numpy() * 10).astype(int), track["kind"][0].split()

        def column(*names):
            values = np.zeros((len(ego), len(names)), np.float32 if dataset == "waymo" else float)
            values[steps] = track.with_columns(one=1.0).select(*names).to_numpy()
            return values[:, 0] if dataset == "waymo" and len(names) == 1 else values

        if "z" not in track.columns:
            track = track.with_columns(z=pl.col("height") / 2)
        state = {name: column(name) for name in ("length", "width", "height")}
        state |= {"position": column("x", "y", "z"), "heading": column("heading").ravel(), "valid": column("one") > 0}
        return {"type": kind[0], "state": state, "metadata": {"type": kind[-1]}}

    return {
        "tracks": {track["id"][0]: entry(track) for track in (ego, *tracks)},
        "metadata": {"dataset": dataset, "sdc_id": ego["id"][0], "ts": ego["time"].to_numpy(), "n": np.float64(1)},
        "map_features": features or {},
    }


def pickled(path, content, protocol=4):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(pickle.dumps(content, protocol))
    return Path(path)


def kitti(folder, poses, labels, name="0000"):
    """Write (F, 4, 4) camera poses and label lines, with the calibration of KITTI's own car."""
    calibration = (
        "P2: 720 0 610 0 0 720 173 0 0 0 1 0\nR0_rect: 1 0 0 0 1 0 0 0 1\n"
        "Tr_velo_to_cam: 0 -1 0 0 0 0 -1 -0.08 1 0 0 -0.27\nTr_imu_to_velo: 1 0 0 -0.81 0 1 0 0.32 0 0 1 -0.8\n"
    )
    rows = "\n".join(" ".join(map(str, pose[:3].ravel())) for pose in poses)
    for part, text in {"calib": calibration, "poses": rows, "label_02": "\n".join(labels)}.items():
        Path(folder, part).mkdir(parents=True, exist_ok=True)
        Path(folder, part, f"{name}.txt").write_text(text)
    return Path(folder)
