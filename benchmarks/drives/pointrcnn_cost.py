"""What PointRCNN's errors cost in closed loop on KITTI's near misses, and how far its AP on a drive predicts that.

The cost is the rate of contacts with `recorded`, less that with its detection and localization repaired. Intervals are
95 %, from resampling drives. After an interruption, the same command resumes.
"""

import argparse
import json
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import spearmanr

import jaywalk
from jaywalk.logs.readers import sequences_in
from jaywalk.loop.recorded.sources import MODELLED, RECORDED
from jaywalk.metrics.reductions import average_precision

APPROACH_SECONDS, RESAMPLES = 3.0, 2000
PEOPLE = ("adult", "child", "cyclist")
TERMS = ("detection", "localization", "tracking", "prediction", "latency", "coverage", "occlusion", "residual")


def ap_of(table, people):
    """Return the AP of a drive's table, over all its scores, for people and cyclists or else for all road users."""
    table = table.filter((pl.col("outcome") != "frame") & pl.col("kind").ne_missing("obstacle"))
    if people:
        is_false = pl.col("outcome") == "false"
        table = table.filter(
            pl.when(is_false)
            .then(pl.col("category").is_in(("pedestrian", "cyclist")))
            .otherwise(pl.col("kind").is_in(PEOPLE))
        )
    hits, misses, false = (
        table.filter(pl.col("outcome").is_in(outcomes))["score"].to_numpy()
        for outcomes in (["found"], ["missed"], ["false", "duplicate"])
    )
    return average_precision(hits, false, len(hits) + len(misses))


def near_miss_row(file, seed, agent):
    """Drive one near miss with the detector's errors, and without them."""

    def run(**keys):
        return jaywalk.run(file, seed=seed, stack="recorded", agent=agent, **keys)

    real, perfect = run(), run(repairs=["detection", "localization"])
    recording = real.episode.recording
    changed = list(recording.instance.scenario.drive.changes)
    victim = [actor.name for actor in recording.instance.actors].index(changed[0]) if changed else 0
    nearest = int(recording.gaps[:, victim].argmin())
    approach = recording.sources.actors[max(nearest - round(APPROACH_SECONDS / recording.dt), 0) : nearest + 1, victim]
    return {
        "victim": "real" if changed else "added",
        "recorded_steps": int((approach == RECORDED).sum()),
        "modelled_steps": int((approach == MODELLED).sum()),
        **{
            f"{name}_{measure}": float(value)
            for name, each in {"real": real, "perfect": perfect}.items()
            for measure, value in {"hit": each.outcome.collided, "brakes": each.outcome.needless_brakes > 0}.items()
        },
    }


def drive_rows(folder, out, options):
    """Return a row for each near miss of a drive and each seed."""
    if not (kept := out / f"{folder.name}-{options.agent}-{options.seeds}.json").exists():
        files, seeds = sorted(folder.glob("*/*.yaml")), range(options.seeds)
        rows = [near_miss_row(file, seed, options.agent) for file in files for seed in seeds]
        kept.write_text(json.dumps(rows))
    return pl.DataFrame(json.loads(kept.read_text())).with_columns(drive=pl.lit(folder.name))


def drive_shares(folder, out, agent):
    """Return each near miss's shares of contact."""
    keys = {"attribute": True, "measure": "contact", "report": False, "workers": 1}
    study = jaywalk.study(
        folder / "suite.yaml", stack="recorded", agent=agent, out=out / f"{folder.name}-{agent}", **keys
    )
    victim = pl.when(pl.col("scenario").str.contains("-behind-")).then(pl.lit("added")).otherwise(pl.lit("real"))
    return study.episodes.select(*(f"share_{term}" for term in TERMS), victim=victim, drive=pl.lit(folder.name))


def resampled(count):
    """Return (RESAMPLES, count) indices of drives."""
    return np.random.default_rng(0).integers(count, size=(RESAMPLES, count))


def percent(rows, part, whole=None):
    """Format a pooled ratio with its interval."""
    whole = pl.len() if whole is None else whole.sum()
    sums = rows.group_by("drive").agg(part=part.sum(), whole=whole).sort("drive").select("part", "whole").to_numpy()
    draws = sums[resampled(len(sums))].sum(axis=1)
    if not sums[:, 1].sum():
        return "n/a"
    low, high = np.percentile(100 * np.divide(*draws[draws[:, 1] > 0].T), [2.5, 97.5])
    return f"{100 * sums[:, 0].sum() / sums[:, 1].sum():z.1f} ({low:z.1f} to {high:z.1f})"


def correlation(pairs):
    """Format Spearman's correlation of (drives, 2) values, with its interval."""

    def rho(rows):
        return spearmanr(*rows.T).statistic if len(rows) > 2 and np.ptp(rows, axis=0).all() else np.nan

    if np.isnan(rho(pairs)):
        return f"undefined, over {len(pairs)} drives"
    low, high = np.nanpercentile([rho(pairs[rows]) for rows in resampled(len(pairs))], [2.5, 97.5])
    return f"{rho(pairs):+.2f} ({low:+.2f} to {high:+.2f}), over {len(pairs)} drives"


def print_table(title, rows, figures):
    """Print figures for all near misses, for real people and for added walkers."""
    groups = [rows, *(rows.filter(victim=each) for each in ("real", "added"))]
    print(f"\n| {title} | All | Real people | Added walkers |\n| --- | --- | --- | --- |")
    print("| Episodes, drives |", " | ".join(f"{len(each)}, {each['drive'].n_unique()}" for each in groups), "|")
    for name, figure in figures.items():
        print(f"| {name} |", " | ".join(percent(each, *figure) if len(each) else "n/a" for each in groups), "|")


def main():
    """Import the drives, drive their near misses, and print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kitti", type=Path, help="a KITTI tracking folder with det_pointrcnn/")
    parser.add_argument("--out", type=Path, default=Path("runs/pointrcnn-cost"))
    parser.add_argument("--sequences", nargs="*")
    parser.add_argument("--near-misses", type=int, default=24, help="at most so many for each drive")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--agent", default="planner")
    parser.add_argument("--no-shares", action="store_true", help="leave out the attribution, which takes longest")
    options = parser.parse_args()
    out, tables = options.out.resolve(), {}
    for name in options.sequences or sequences_in(options.kitti):
        if not (out / name / "scenario.yaml").exists():
            keys = {"detections": options.kitti / "det_pointrcnn", "near_misses": options.near_misses}
            jaywalk.import_log(options.kitti, out / name, sequence=name, **keys)
        tables[name] = pl.read_parquet(out / name / "detections.parquet")
    folders = [out / name for name in tables if (out / name / "suite.yaml").exists()]
    rows, col = pl.concat(drive_rows(folder, out, options) for folder in folders), pl.col
    cost = col("real_hit") - col("perfect_hit")
    figures = {
        "Contacts with PointRCNN's errors": [col("real_hit")],
        "Contacts with a perfect detector": [col("perfect_hit")],
        "Cost": [cost],
        "Cost in episodes with a needless brake": [col("real_brakes") - col("perfect_brakes")],
        f"Recorded part of the victim's last {APPROACH_SECONDS:g} s": [
            col("recorded_steps"),
            col("recorded_steps") + col("modelled_steps"),
        ],
    }
    print_table("%", rows, figures)
    aps = pl.DataFrame(
        [(name, ap_of(table, people=False), ap_of(table, people=True)) for name, table in tables.items()],
        {"drive": pl.String, "ap": pl.Float64, "people_ap": pl.Float64},
        orient="row",
    )
    costs = {"cost": cost.mean(), "real_cost": cost.filter(victim="real").mean()}
    drives = aps.join(rows.group_by("drive").agg(episodes=pl.len(), **costs), "drive").sort("drive")
    print("\n" + drives.write_csv(float_precision=3))
    for pair in product(("ap", "people_ap"), costs):
        print("Rank correlation of {} and {}:".format(*pair), correlation(drives.select(pair).drop_nulls().to_numpy()))
    if not options.no_shares:
        shares = pl.concat(drive_shares(folder, out, options.agent) for folder in folders)
        print_table("Share of contacts, points", shares, {term: [col(f"share_{term}")] for term in TERMS})


if __name__ == "__main__":
    main()
