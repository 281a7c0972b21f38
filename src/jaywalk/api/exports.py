"""Write simulated episodes as data sets."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from jaywalk.agents import DEFAULT_AGENT
from jaywalk.core.errors import unknown
from jaywalk.experiments.studies.plan import Plan, several
from jaywalk.experiments.studies.runner import progress_bar
from jaywalk.logs.exporting import check_rig, write_kitti, write_yolo
from jaywalk.loop.episodes import iterate_steps
from jaywalk.results.folders import MANIFEST, manifest, new_folder, require_free, to_json
from jaywalk.scenarios.logical import Source
from jaywalk.sim.backends import DEFAULT_SIMULATOR, open_simulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.system import Target

FORMATS = ("kitti", "yolo")
_EVERY_FIFTH = 5


def export(
    target: Source | list[Source],
    format: str,
    out: str | Path,
    *,
    seeds: int | None = None,
    seed: int = 0,
    set: Mapping[str, Any] | None = None,
    stack: Target = "ideal",
    agent: Any = DEFAULT_AGENT,
    sim: str = DEFAULT_SIMULATOR,
    progress: bool = False,
) -> list[dict[str, Any]]:
    """Arguments are as in `study`; the stack gives the rig. Returns each sequence's name, scenario, seed and frames.

    Args:
        format: `kitti` for tracking, or `yolo`, where the second seed and every fifth after it are for validation.
        out: A new or empty folder.
    """
    if (format := format.lower()) not in FORMATS:
        raise unknown("format", format, FORMATS)
    require_free(Path(out))
    plan = Plan.of(
        several(target), set or {}, seed, seeds, [Stack.load(stack)], [ComponentSpec.choose("agent", agent)], [sim]
    )
    check_rig(rig := plan.arms[0].stack.rig, format)
    plan.check()
    sequences: list[dict[str, Any]] = []
    with (
        new_folder(Path(out)) as folder,
        closing(open_simulator(sim)) as simulator,
        progress_bar(progress, len(plan)) as advance,
    ):
        for spec in map(plan.spec, range(len(plan))):
            name, case, sim_steps = f"{len(sequences):04}", spec.case, iterate_steps(spec, simulator)
            if format == "kitti":
                frames = write_kitti((loop.sim_step for loop in sim_steps), rig, folder, name)
            else:
                split = "val" if (case.seed - seed) % _EVERY_FIFTH == 1 else "train"
                frames = write_yolo((loop.sim_step for loop in sim_steps), rig, folder, name, split)
            sequences.append(
                {
                    "name": name,
                    "scenario": case.name,
                    "seed": case.seed,
                    "parameters": case.parameters,
                    "frames": frames,
                }
            )
            advance()
        (folder / MANIFEST).write_text(
            to_json(manifest("export", layout=format, sequences=sequences)), encoding="utf-8"
        )
    return sequences
