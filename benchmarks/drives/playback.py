"""Play every recorded drive with `log` and with `planner`, and say how closely `log` keeps to the recording.

The same command resumes after an interruption, from what is in the output folder.
"""

import argparse
import json
from pathlib import Path

import polars as pl
import shapely
from public_drives import DATA_HELP, public_drives

import jaywalk
from jaywalk.api.imports import import_record
from jaywalk.logs.readers import read_log
from jaywalk.loop.closed_loop import SUCCESSES


def farthest_from(path, ego):
    """Return the greatest distance of the ego's (S, 7) states from a table's line of `x` and `y`, m."""
    line = shapely.linestrings(path.select("x", "y").to_numpy())
    return float(shapely.distance(shapely.points(ego[:, :2]), line).max())


def played(record, folder, stack, agent):
    """Return the figures of one episode. The drive is imported if it is not there yet."""
    if not folder.exists():
        import_record(record, folder)
    run = jaywalk.run(folder / "scenario.yaml", stack=stack, agent=agent)
    recording, outcome = run.episode.recording, run.outcome
    smoothed = pl.read_parquet(folder / "objects.parquet").filter(id="ego")
    return {
        "drive": folder.name,
        "agent": agent,
        "ending": outcome.ending,
        "hit": outcome.actor,
        "at_fault": outcome.at_fault,
        "from_smoothed": farthest_from(smoothed, recording.ego),
        "from_raw": farthest_from(record.ego, recording.ego),
        "time_lost": outcome.time_lost,
        "gave_way": len(recording.gave_way),
        "needless_brakes": outcome.needless_brakes,
        "recall": run.errors.detection.recall,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=DATA_HELP)
    parser.add_argument("--out", type=Path, default=Path("runs/playback"))
    parser.add_argument("--stack", default="ideal")
    parser.add_argument("--agents", nargs="+", default=["log", "planner"])
    parser.add_argument("--drives", nargs="+", help="only these, such as kitti-0001")
    arguments = parser.parse_args()
    rows = []
    for drive in public_drives(arguments.data):
        if arguments.drives and drive.name not in arguments.drives:
            continue
        record, folder = read_log(drive.log, drive.sequence), arguments.out / drive.name
        for agent in arguments.agents:
            result = arguments.out / f"{drive.name}-{Path(arguments.stack).stem}-{agent}.json"
            if not result.exists():
                result.write_text(json.dumps(played(record, folder, arguments.stack, agent)))
            rows.append(json.loads(result.read_text()))
    table = pl.DataFrame(rows, infer_schema_length=None).sort("agent", "drive")
    summary = table.group_by("agent", maintain_order=True).agg(
        pl.col("at_fault", "gave_way", "needless_brakes").sum(),
        pl.col("from_smoothed", "from_raw").max(),
        pl.col("time_lost", "recall").mean(),
        drives=pl.len(),
        succeeded=pl.col("ending").is_in(SUCCESSES).sum(),
        contacts=pl.col("hit").count(),
    )
    with pl.Config(tbl_formatting="MARKDOWN", tbl_rows=-1, tbl_cols=-1, tbl_width_chars=200, float_precision=2):
        print(table, "Distances are the greatest, in m. Time lost, in s, and recall are means.", summary, sep="\n")


if __name__ == "__main__":
    main()
