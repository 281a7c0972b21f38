"""Fit the surrogate to PointRCNN on KITTI, and compare the two on held-out drives: in closed loop, then in open loop.

The same command resumes after an interruption, from what is in the output folder.
"""

import argparse
from pathlib import Path

import polars as pl

import jaywalk
from jaywalk.logs.readers import sequences_in
from jaywalk.report.error_models import fit_headline, fit_tables
from jaywalk.training.errors.from_logs import Reading, fit_detector, read_tables
from jaywalk.training.errors.recorded import shared_view, stepped
from jaywalk.training.errors.validation import held_out_models


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def closed_loop(folder, model, agent, out, workers):
    """Return a drive's near misses with the recorded errors and with a model's, in the same view."""
    stages = {stage: {"use": "modelled", "model": str(model.resolve())} for stage in ("detection", "localization")}
    stacks = {"recorded": "recorded", "model": {"extends": "recorded", "view": "recorded", **stages}}
    recorded, modelled = (
        jaywalk.study(
            folder / "suite.yaml", stack=stack, agent=agent, workers=workers, out=out / name, report=False
        ).episodes
        for name, stack in stacks.items()
    )
    victim = "sources_victim_recorded_steps", "sources_victim_modelled_steps"
    pairs = recorded.select("scenario", "seed", *victim, recorded="collided")
    return pairs.join(modelled.select("scenario", "seed", model="collided"), ["scenario", "seed"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kitti", type=Path, help="the KITTI tracking folder, with det_pointrcnn/")
    parser.add_argument("--out", type=Path, default=Path("runs/error-model-benchmark"))
    parser.add_argument("--count", type=int, default=24, help="how many near misses to ask of each drive")
    parser.add_argument("--agents", nargs="*", default=["planner", "aeb"])
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    out, kitti = arguments.out, arguments.kitti
    for sequence in sequences_in(kitti):
        if not (folder := out / "drives" / f"kitti-{sequence}").exists():
            detections = kitti / "det_pointrcnn"
            jaywalk.import_log(kitti, folder, sequence=sequence, detections=detections, near_misses=arguments.count)
    tables, notes = read_tables([out / "drives"], Reading())
    names, view = list(tables), shared_view(list(tables.values()))
    for index, model in held_out_models([stepped(table, view) for table in tables.values()], view):
        if not (file := out / f"without-{names[index]}.npz").exists():
            file.write_bytes(model.as_bytes())
    rows = []
    for agent in arguments.agents:
        pairs = pl.concat(
            closed_loop(folder, out / f"without-{name}.npz", agent, out / "studies" / agent / name, arguments.workers)
            .cast({pl.selectors.starts_with("sources"): pl.Float64})
            .drop_nulls(["recorded", "model"])
            for name in names
            if (folder := out / "drives" / name).joinpath("suite.yaml").exists()
        )
        recorded, model = pairs["recorded"].cast(int), pairs["model"].cast(int)
        margin = 196 * (model - recorded).std() / len(pairs) ** 0.5
        real, modelled = pairs.select(pl.selectors.starts_with("sources")).sum().row(0)
        rates = (f"{each.sum()} ({100 * each.mean():.1f} %)" for each in (recorded, model))
        difference = f"{100 * (model - recorded).mean():+.1f} ± {margin:.1f}"
        rows.append([agent, str(len(pairs)), *rates, difference, f"{100 * real / max(real + modelled, 1):.0f} %"])
    header = ["Agent", "Near misses", "Collisions, `recorded`", "Held-out model", "Difference, points (95 %)"]
    print_table([*header, "Recorded share of the hit actors' steps"], rows)

    _, fitted = fit_detector(tables, notes, out)
    print(fit_headline(fitted), end="\n\n")
    for table in fit_tables(fitted):
        print_table(table.header, table.rows)


if __name__ == "__main__":
    main()
