"""Score ModeSeq on ETH/UCY, leaving one scene out. `--ablations` removes the paper's parts in turn, on zara2."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from rich.progress import Progress

from jaywalk.training.forecasting.eth_ucy import SCENES, eth_ucy_data
from jaywalk.training.forecasting.recipe import Recipe
from jaywalk.training.forecasting.scoring import scores
from jaywalk.training.forecasting.sources import train_on_recordings
from jaywalk.training.forecasting.trainer import fit_network

SMALL = {"extends": "crowds", "steps": 1000, "match": 0.3, "zoom": [0.8, 1.25]}
ABLATIONS = {
    "parallel, EMTA": ({}, {}),
    "recurrent, EMTA": ({"decoding": "recurrent"}, {}),
    "unordered, EMTA": ({"decoding": "unordered"}, {}),
    "parallel, WTA": ({}, {"assignment": "nearest"}),
    "unordered, WTA": ({"decoding": "unordered"}, {"assignment": "nearest"}),
    "no rearrangement": ({"rearrange": False}, {}),
    "no ranking loss": ({}, {"ranking_weight": 0}),
}
SHOWN = ("min_ade", "min_fde", "miss_rate", "map", "soft_map")


def leave_one_out(folder, out):
    found = {}
    for scene in SCENES:
        if not (stored := out / scene / "scores.json").exists():
            train_on_recordings(folder, scene, Recipe.load("crowds"), out / scene)
        found[scene] = json.loads(stored.read_text())["test"]
    for name in found["eth"]:
        values = [each[name] for each in found.values()]
        print(f"{name:24}", *(f"{value:9.3f}" for value in (*values, np.mean(values))))


def ablations(folder, seeds):
    data = eth_ucy_data(folder, "zara2", Recipe.load("crowds").design)
    for name, (design, changes) in ABLATIONS.items():
        found = {}
        for seed in range(seeds):
            recipe = Recipe.load(SMALL | {"design": {"modes": 6, **design}, "seed": seed, **changes})
            with TemporaryDirectory() as work:
                network = fit_network(data, recipe, Path(work) / "checkpoint.pt", Progress(disable=True))
            for modes in (6, 12, 24) if name in ("parallel, EMTA", "recurrent, EMTA", "unordered, WTA") else (6,):
                found.setdefault(modes, []).append(scores(network, data.test, data.test.scored, modes))
        for modes, runs in found.items():
            table = np.array([[run[metric] for metric in SHOWN] for run in runs])
            cells = (
                f"{metric} {column.mean():.3f} ± {column.std(ddof=1):.3f}"
                for metric, column in zip(SHOWN, table.T, strict=True)
            )
            print(f"{name}, {modes} modes:", ", ".join(cells), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, default=Path("runs/eth-ucy"))
    parser.add_argument("--ablations", action="store_true")
    arguments = parser.parse_args()
    ablations(arguments.folder, 3) if arguments.ablations else leave_one_out(arguments.folder, arguments.out)
