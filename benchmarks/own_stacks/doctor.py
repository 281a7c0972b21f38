"""Measure how often `doctor` names a planted mistake, and how often it accuses an honest stage.

Each base stage is driven once through each probe scene. Every mistake is then applied to its recorded output, and that
is judged as `doctor` judges a live stage. The limits of the checks were set on the scenes below 200.
"""

import argparse
import runpy
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from jaywalk.conformance.conventions.judging import check_conventions
from jaywalk.conformance.conventions.scene import probe_scene
from jaywalk.conformance.drives import Bench
from jaywalk.stack.config import Stack

ROOT = Path(__file__).parents[2]
PLANTED = runpy.run_path(str(ROOT / "tests/conformance/planted.py"))
EXAMPLES, BOX = ROOT / "examples", ROOT / "tests/cases/explain/black-box/bb.py"
TRUE = {"extends": "ideal"}
# Each honest stage: its stack, the role whose output is judged, and what spoils that output.
BASES = {
    "lidar": ("lidar", "tracking", None),
    "fusion": ("fusion", "tracking", None),
    "camera": ("camera", "tracking", None),
    "supplier's box": (TRUE | {"tracking": {"use": f"{BOX}:AsTracker", "max_range": 11}}, "tracking", None),
    "examples": (
        {
            "extends": "lidar",
            "detection": str(EXAMPLES / "grid_detector.py"),
            "localization": str(EXAMPLES / "centroid_locator.py"),
            "tracking": str(EXAMPLES / "nearest_tracker.py"),
        },
        "tracking",
        None,
    ),
    "surrogate": ("surrogate", "tracking", None),
    "box-fit": (TRUE | {"localization": "box-fit"}, "localization", None),
    "ground-plane": (TRUE | {"localization": "ground-plane"}, "localization", None),
    "yolo": (TRUE | {"detection": "yolo"}, "detection", None),
    **{name: (TRUE | {"tracking": "pc3t"}, "tracking", spoil) for name, spoil in PLANTED["WEAKNESSES"].items()},
    **{name: (TRUE | {"prediction": name}, "prediction", None) for name in ("kinematic", "imm", "modeseq")},
}


WITHOUT_BOXES = ("camera", "supplier's box", "examples", "ground-plane")
"""These only guess headings, so no mistake is planted in their headings or sizes."""


def changed(drive, change):
    return drive._replace(answers=PLANTED["applied"](change, drive.answers, drive.contexts))


def failures(drive_through, scene):
    verdicts = check_conventions(drive_through, scene)
    return {name: found for name, (result, found) in verdicts.items() if result == "failed"}


def examine(base, seed, share):
    """Yield a mistake's name, or None for the honest stage, with its outcome and what was said."""
    target, role, weakness = BASES[base]
    stack, scene, drives = Stack.load(target).for_world(embedded=True), probe_scene(seed), {}
    bench = Bench(replace(stack, latency=0.0), stack.components[role])

    def honest(probe):
        if probe.steps not in drives:
            drives[probe.steps] = changed(bench.drive(probe), weakness) if weakness else bench.drive(probe)
        return drives[probe.steps]

    said = failures(honest, scene)
    yield None, "accused" if said else "passed", said
    rng, columns = np.random.default_rng([seed, *base.encode()]), vars(honest(scene).answers[-1])
    for name, (column, change, words) in PLANTED["MISTAKES"].items():
        applies = columns.get(column) is not None and (column != "image_box" or role == "detection")
        applies &= base not in WITHOUT_BOXES or column not in ("heading", "size")
        if applies and rng.random() < share:
            said = failures(lambda probe, change=change: changed(honest(probe), change), scene)
            is_named = any(all(each in found for each in words) for found in said.values())
            yield name, "named" if is_named else "failed otherwise" if said else "missed", said


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=10)
    parser.add_argument("--first-scene", type=int, default=200)
    parser.add_argument("--share", type=float, default=0.3, help="The share of the mistakes to plant in each scene.")
    parser.add_argument("--base", action="append", choices=BASES)
    arguments, counts = parser.parse_args(), {}
    for base in arguments.base or BASES:
        for seed in range(arguments.first_scene, arguments.first_scene + arguments.scenes):
            for name, outcome, said in examine(base, seed, arguments.share):
                for key in (base, PLANTED["MISTAKES"][name][0] if name else "honest", "all"):
                    counts.setdefault(key, Counter())[outcome] += 1
                if outcome not in ("passed", "named"):
                    print(f"{base}, scene {seed}, {name}: {outcome}", *(x[:90] for x in said.values()), flush=True)
    for key, count in counts.items():
        print(f"{key:20}", dict(count))


if __name__ == "__main__":
    main()
