"""Make near misses of recorded drives, count those that the recorded driving hits, and run agents on them.

The same command resumes after an interruption, from what is in the output folder.
"""

import argparse
from pathlib import Path

import polars as pl
from public_drives import DATA_HELP, public_drives

import jaywalk
from jaywalk.experiments.near_misses.walkers import WALKER
from jaywalk.scenarios.drives.parameters import short_id
from jaywalk.scenarios.suites import load_suite


def suites(data, out, count):
    """Import each drive that is not there yet, and return the suites."""
    for name, log, sequence, detections in public_drives(data):
        if not (out / name).exists():
            made = jaywalk.import_log(log, out / name, sequence=sequence, detections=detections, near_misses=count)
            print(f"{name}: {made.near_misses} near misses", flush=True)
    return sorted(out.glob("*/suite.yaml"))


def victims(files):
    """Return a row for each near miss: its name, whether the victim is real, and the victim as results name it."""
    rows = []
    for item in (item for file in files for item in load_suite(file).items):
        instance = item.logical.case(0).instance
        name = next(iter(instance.scenario.drive.changes), WALKER)
        names = [actor.name for actor in instance.actors]
        kind = instance.actors[names.index(name)].kind.name.lower()
        label = f"#{names.index(name)}" if name == WALKER else short_id(name, names)
        rows.append({"scenario": item.logical.name, "real": name != WALKER, "kind": kind, "victim": f"{kind} {label}"})
    return pl.DataFrame(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=DATA_HELP)
    parser.add_argument("--out", type=Path, default=Path("runs/near-misses"))
    parser.add_argument("--count", type=int, default=24, help="how many near misses to ask of each drive")
    parser.add_argument("--stacks", nargs="*", default=["ideal", "fusion"])
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    files = suites(arguments.data, arguments.out, arguments.count)
    known = victims(files)
    kinds = ", ".join(f"{count} {kind}" for kind, count in known["kind"].value_counts(sort=True).rows())
    print(f"{known.height} near misses from {len(files)} drives: {kinds}; {known['real'].sum()} are recorded people")
    print("| Stack | Agent | Hits the victim | Any contact | Succeeds | Mean impact speed | Errors |")
    print("| --- " * 7 + "|")
    for stack, agent in [("ideal", "log"), *((each, a) for each in arguments.stacks for a in ("planner", "aeb"))]:
        out = arguments.out / "studies" / f"{Path(stack).stem}-{agent}"
        study = jaywalk.study(files, stack=stack, agent=agent, workers=arguments.workers, out=out, report=False)
        rows = study.episodes.join(known, on="scenario")
        counts = (rows["actor"] == rows["victim"]).sum(), rows["collided"].sum()
        counts += (rows["ending"].is_in(["goal", "finished"]).sum(),)
        shares = " | ".join(f"{count} ({count / known.height:.1%})" for count in counts)
        speed = f"{rows['impact_speed'].mean() * 3.6:.0f} km/h" if counts[1] else "none"
        print(f"| {stack} | {agent} | {shares} | {speed} | {known.height - study.finished} |", flush=True)


if __name__ == "__main__":
    main()
