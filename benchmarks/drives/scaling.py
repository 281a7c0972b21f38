"""Measure the time and peak memory of `jaywalk import`, in a new process, on synthetic drives of several lengths.

The ego winds along at 10 m/s. About 50 objects are labelled in each frame at 10 Hz: parked and oncoming cars, and
people on the pavements, who each stay for 12 s. The detector finds two in three, and one false positive a frame.
"""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

RATE, SPEED, STAY, PRESENT = 10, 10.0, 12.0, 50
ACTORS = {
    "class": ["car", "car", "pedestrian", "pedestrian", "car"],
    "left": [-3.2, 6.8, -6.0, 9.5, 3.5],
    "speed": [0.0, 0.0, 1.3, -1.3, -10.0],
    "length": [4.4, 4.4, 0.6, 0.6, 4.4],
    "width": [1.8, 1.8, 0.5, 0.5, 1.8],
    "height": [1.5, 1.5, 1.75, 1.75, 1.5],
}


def write_drive(minutes, folder, suffix):
    """Write objects and detections, and return the number of rows."""
    import numpy as np
    import polars as pl

    random, times = np.random.default_rng(0), np.arange(round(minutes * 60 * RATE) + 1) / RATE
    stations = np.arange(-300, times[-1] * SPEED + 300)
    bends = 0.9 * np.sin(stations / 90) + 0.6 * np.sin(stations / 410)
    route = np.cumsum(np.exp(1j * bends))

    def poses(station, left, jitter):
        heading = np.interp(station, stations, bends)
        place = np.interp(station, stations, route) + 1j * np.exp(1j * heading) * left
        noise = random.normal(0, jitter, (2, len(station)))
        return {"x": place.real + noise[0], "y": place.imag + noise[1], "heading": heading}

    first = np.arange(-STAY, times[-1], STAY / PRESENT)
    ids, since = np.divmod(np.arange(len(first) * round(STAY * RATE)), round(STAY * RATE))
    since, actors = since / RATE - STAY / 2, pl.DataFrame(ACTORS)[ids % len(ACTORS["class"])]
    speed, met = actors["speed"].to_numpy(), first[ids].round(1) + STAY / 2
    placed = poses(first[ids] * SPEED + STAY * SPEED / 2 + speed * since, actors["left"].to_numpy(), 0.03)
    placed["heading"] += np.pi * (speed < 0)
    objects = actors.drop("left", "speed").with_columns(time=met + since, id=pl.Series(ids).cast(pl.String), **placed)
    objects = objects.with_columns(pl.col("time").round(1)).filter(pl.col("time").is_between(0, times[-1]))
    car = {name: ACTORS[name][0] for name in ("class", "length", "width", "height")}
    ego = pl.DataFrame({"time": times, "id": "ego", **car, **poses(times * SPEED, 0.0, 0.01)})
    ghosts = pl.DataFrame({"time": times, **car, **poses(times * SPEED + 30, 15.0, 3.0)})
    found = objects.filter(random.random(len(objects)) < 2 / 3).drop("id")
    found = found.with_columns(pl.col(axis) + random.normal(0, 0.15, len(found)) for axis in "xy")
    found = pl.concat([found, ghosts], how="diagonal")
    tables = {
        "objects": pl.concat([ego, objects], how="diagonal"),
        "detections": found.with_columns(score=random.uniform(0.3, 1, len(found))),
    }
    folder.mkdir()
    for name, table in tables.items():
        table = table.with_columns(pl.col(pl.Float64).round(3)).sort("time")
        getattr(table, f"write_{suffix}")(folder / f"{name}.{suffix}")
    return sum(map(len, tables.values()))


def measure(minutes, folder, suffix):
    """Return the rows, the wall-clock and CPU seconds, the peak MB and the exit code of one import."""
    # A child starts with its parent's peak memory, so the parent holds no tables.
    with ProcessPoolExecutor(1) as pool:
        rows = pool.submit(write_drive, minutes, folder, suffix).result()
    started, command = perf_counter(), ["-m", "jaywalk", "import", folder, "--out", f"{folder}-imported"]
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL).pid, 0)
    cpu = usage.ru_utime + usage.ru_stime
    return rows, perf_counter() - started, cpu, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, nargs="+", default=[1, 6, 60, 120], help="Over 60 must be refused.")
    parser.add_argument("--format", choices=["csv", "parquet"], default="csv")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        measure(0.1, Path(folder, "warm-up"), options.format)
        print(f"{'minutes':>8} {'rows':>10} {'wall s':>8} {'CPU s':>8} {'peak MB':>8}")
        for number, minutes in enumerate(options.minutes):
            rows, wall, cpu, memory, code = measure(minutes, Path(folder, str(number)), options.format)
            ended = f" (exit code {code})" * bool(code)
            print(f"{minutes:8g} {rows:10,} {wall:8.1f} {cpu:8.1f} {memory:8.0f}{ended}", flush=True)


if __name__ == "__main__":
    main()
