"""Reads the LiDAR sweeps of an Argoverse 2 sensor log."""

from pathlib import Path

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats32
from jaywalk.core.world.rig import Lidar
from jaywalk.logs.readers.argoverse import AXLE_HEIGHT, AXLE_TO_CENTRE, labels_path
from jaywalk.logs.readers.cleaning import reading
from jaywalk.logs.resampling import Sweeps

_LIDAR = Lidar(beams=64, columns=1800, upper_deg=15.0, lower_deg=-25.0, x=1.35 - AXLE_TO_CENTRE, z=1.64 + AXLE_HEIGHT)
"""The data set's two stacked LiDARs of 32 beams, taken as one."""


def _points(path: Path) -> Floats32:
    with reading(path, "an Argoverse 2 sweep"):
        table = pl.scan_ipc(path, glob=False).select("x", "y", "z", "intensity").cast(pl.Float32).collect()
    points = (table.to_numpy() + (-AXLE_TO_CENTRE, 0, AXLE_HEIGHT, 0)) / (1, 1, 1, 255)
    return np.ascontiguousarray(points[np.isfinite(points).all(axis=1)], np.float32)


def sweeps_in(folder: Path) -> Sweeps | None:
    """Return the sweeps of a log that `read_sensor_log` has accepted, or None if it has none."""
    files = sorted((int(file.stem), file) for file in folder.glob("sensors/lidar/*.feather") if file.stem.isdecimal())
    if not files:
        return None
    start = pl.scan_ipc(labels_path(folder), glob=False).select(pl.min("timestamp_ns")).collect().item()
    return Sweeps(np.array([(stamp - start) / 1e9 for stamp, _ in files]), lambda n: _points(files[n][1]), _LIDAR)
