"""Time `road_table` on a winding synthetic drive of several lengths, with a new actor about every 0.15 s."""

import argparse
from time import process_time

import numpy as np
import polars as pl

from jaywalk.core.world.kinds import KIND_NAMES, KIND_SIZE
from jaywalk.scenarios.drives.roads import road_table

SPEED, ROWS = 8.0, 80
ROLES = [("car", -3.2, 0.0), ("car", 3.5, -9.0), ("car", 6.5, 0.0), ("adult", -7.0, 1.3), ("adult", 11.0, -1.3)]
"""The kind of an actor, how far to the left of the ego's path it is, m, and its speed along that path, m/s."""


def poses(s, left):
    heading = np.arctan(0.4 * np.cos(s / 150))
    return {"x": s - left * np.sin(heading), "y": 60 * np.sin(s / 150) + left * np.cos(heading), "heading": heading}


def drive(seconds):
    rng, count = np.random.default_rng(0), int(seconds / 0.15)
    kinds, left, speed = (np.array(each)[np.arange(count) % len(ROLES)] for each in zip(*ROLES, strict=True))
    first = np.round(rng.uniform(0, seconds - ROWS / 10, count), 1)
    since, each = np.tile(np.arange(ROWS) / 10, count), np.repeat(np.arange(count), ROWS)
    s = SPEED * first[each] + 50 + speed[each] * since
    actors = poses(s, (left + rng.normal(0, 0.3, count))[each]) | {"time": first[each] + since, "kind": kinds[each]}
    actors["heading"] += np.pi * (speed[each] < 0)
    time = np.arange(10 * seconds + 1) / 10
    ego = pl.DataFrame(poses(SPEED * time, 0.0) | {"time": time, "kind": "car", "id": "ego"})
    sizes = pl.DataFrame(KIND_SIZE, ["length", "width", "height"], orient="row").with_columns(
        kind=pl.Series(KIND_NAMES)
    )
    rows = pl.concat([pl.DataFrame(actors | {"id": each.astype(str)}), ego])
    return rows.join(sizes, "kind").with_columns(visible=1.0).sort("id", "time")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, nargs="+", default=[60, 600, 3600])
    for seconds in parser.parse_args().seconds:
        motion, started = drive(seconds), process_time()
        rows, taken = len(road_table(None, motion)), process_time() - started
        actors = motion["id"].n_unique() - 1
        print(f"{seconds} s, {actors} actors: {rows} rows in {taken:.1f} s, {taken / seconds:.4f} s for each recorded")


if __name__ == "__main__":
    main()
