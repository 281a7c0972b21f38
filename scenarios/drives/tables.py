"""The table of motion that `jaywalk import` writes beside a scenario."""

import polars as pl

from jaywalk.scenarios.drives.record import OBJECT_COLUMNS

TABLE_STEP_SECONDS = 0.1
MOTION_COLUMNS = pl.Schema({**OBJECT_COLUMNS, "vx": pl.Float64, "vy": pl.Float64})
"""Smoothed motion in the world frame, ordered by id and then by time. The ego has the id `ego`.

An id has a row at every multiple of `TABLE_STEP_SECONDS` from its first to its last, with one kind and one size. Its
heading is unwrapped. While it stands, its pose is constant and its velocity is exactly 0.
"""
