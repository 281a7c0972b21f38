"""Compare simulated walkers with the VCI recordings of people among vehicles, using the same definitions for both."""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize

import jaywalk
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.kinds import Kind

DT = 0.1
FRAME_RATES = {"vci-citr": 29.97, "vci-dut": 23.98}
WALKING, ROLLING = 0.5, 0.5
IN_THE_WAY, DECIDES_WITHIN, LONGEST_GAP, HALF_CAR = 1.2, 4.0, 15.0, 1.5


def recorded(folder):
    """Yield the (N, steps, 2) positions of each clip's people and vehicles, at 10 Hz and with NaN where absent."""
    for path in sorted(folder.rglob("*_ped_*.csv")):
        tables = [pl.read_csv(path.with_name(path.name.replace("_ped_", kind))) for kind in ("_ped_", "_veh_")]
        frames = np.arange(tables[0]["frame"].min(), tables[0]["frame"].max(), DT * FRAME_RATES[folder.name])
        yield [
            np.array(
                [
                    np.column_stack([np.interp(frames, t["frame"], t[c], np.nan, np.nan) for c in ("x_est", "y_est")])
                    for t in table.sort("frame").partition_by("id")
                ]
            )
            for table in tables
        ]


def simulated(seeds):
    """Yield clips like those of `recorded`, in which simulated people cross a slow street."""
    for seed in seeds:
        scenario = {"extends": "urban/jaywalkers", "ego": {"distance": 60}}
        scenario["background"] = {"traffic": 5, "traffic_kph": 15, "parked": 0, "temperament": None}
        recording = jaywalk.run(scenario, seed=seed, set={"ego_kph": 15}, stack="ideal").episode.recording
        paths, crossers = recording.paths.swapaxes(0, 1), [role.name == "crosser" for role in recording.instance.actors]
        yield paths[1:][crossers], paths[np.r_[True, recording.kinds >= Kind.CAR]]


def speeds(track):
    """Return the speed at every step, averaged over half a second."""
    return np.linalg.norm(track[5:] - track[:-5], axis=1) / (5 * DT)


def gap_offered(person, vehicle):
    """Return the gap in seconds as a person nears a vehicle's path, and whether the person went first; or None."""
    steps = np.flatnonzero(np.isfinite(person + vehicle).all(axis=1))[:-5]
    if len(steps) < 10 or np.nanmax(speeds(vehicle), initial=0) < ROLLING:
        return None
    way = Polyline.through(vehicle[steps][::5].round(1).tolist() + [vehicle[steps[-1] + 5]])
    speed = speeds(vehicle)[steps]
    (s, d), own = np.transpose([way.project(*p) for p in person[steps]]), [way.project(*p)[0] for p in vehicle[steps]]
    ahead, closing = s - own - HALF_CAR, -np.gradient(np.abs(d), DT)
    choosing = (
        (np.abs(d) > IN_THE_WAY) & (np.abs(d) < DECIDES_WITHIN) & (closing > 0.3) & (speed > ROLLING) & (ahead > 0)
    )
    if not choosing.any():
        return None
    first = choosing.argmax()
    crossed, passed = (np.r_[flags[first:], True].argmax() for flags in (d * d[first] < 0, ahead < 0))
    # One of the two must get there within the clip.
    if crossed == passed or ahead[first] / speed[first] > LONGEST_GAP:
        return None
    return ahead[first] / speed[first], crossed < passed


def critical_gap(gaps, accepted):
    """Return the gap that half of the people accept, by logistic regression on its logarithm."""
    logs, signs = np.log(gaps + 0.1), np.where(accepted, 1, -1)
    fit = minimize(lambda p: np.logaddexp(0, -signs * p[1] * (logs - p[0])).sum() + 0.01 * p[1] ** 2, [1.0, 1.0])
    return np.exp(fit.x[0]) - 0.1


def spread(values, percentiles):
    return " / ".join(f"{value:.2f}" for value in np.percentile(values, percentiles)) if len(values) else "none"


def describe(clips):
    paces, changes, hardest, offers = [], [], [], []
    for people, vehicles in clips:
        for person in people:
            speed = speeds(person)[np.isfinite(speeds(person))]
            if (speed > WALKING).sum() >= 15:
                change = np.abs(speed[5:] - speed[:-5]) / (5 * DT)
                paces.append(np.median(speed[speed > WALKING]))
                changes.append(change[speed[5:] > WALKING])
                hardest.append(change.max())
            offers += filter(None, (gap_offered(person, vehicle) for vehicle in vehicles))
    gaps, accepted = np.transpose(offers)
    accepted = accepted.astype(bool)
    return {
        "People": len(paces),
        "Walking speed, m/s: 5 / 50 / 95 %": spread(paces, (5, 50, 95)),
        "Acceleration, m/s²: 50 / 95 / 99 %": spread(np.concatenate(changes), (50, 95, 99)),
        "Peak acceleration, m/s²: 50 / 95 %": spread(hardest, (50, 95)),
        "Gaps accepted, of those offered": f"{accepted.sum()} of {len(gaps)}",
        "Accepted gaps, s: 10 / 50 %": spread(gaps[accepted], (10, 50)),
        "Critical gap, s": f"{critical_gap(gaps, accepted):.1f}"
        if min(accepted.sum(), (~accepted).sum()) >= 10
        else "too few",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds vci-citr and vci-dut")
    parser.add_argument("--seeds", type=int, nargs=2, default=(1000, 1150))
    arguments = parser.parse_args()
    columns = {name: describe(recorded(arguments.data / name)) for name in FRAME_RATES}
    columns["simulated"] = describe(simulated(range(*arguments.seeds)))
    print("| |", " | ".join(columns), "|")
    for row in columns["simulated"]:
        print("|", row, "|", " | ".join(str(column[row]) for column in columns.values()), "|")


if __name__ == "__main__":
    main()
