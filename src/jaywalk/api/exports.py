"""Write simulated episodes as data sets."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from jaywalk.agents import DEFAULT_AGENT
from jaywalk.core.errors import InputError, unknown
from jaywalk.experiments.execution import Execution
from jaywalk.experiments.selection import Selection
from jaywalk.experiments.studies.runner import progress_bar
from jaywalk.logs.exporting import check_rig, write_kitti, write_yolo
from jaywalk.logs.exporting_tables import write_tables
from jaywalk.loop.episodes import iterate_steps
from jaywalk.results.folders import new_folder
from jaywalk.results.manifests import write_result
from jaywalk.scenarios.logical import Source
from jaywalk.sim.backends import DEFAULT_SIMULATOR, open_simulator
from jaywalk.stack.system import System, Target

FORMATS = ("kitti", "yolo", "table")
_VALIDATION_PERIOD = 5
"""One seed in so many goes to the validation split of a YOLO data set."""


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
    """Write simulated episodes as a labelled data set. Other arguments are as in `study`.

    Args:
        format: `kitti` for tracking; `yolo`, where the second seed and every fifth after it are for validation; or
            `table` for CSV files of the true objects and of the stack's detections, which `import_log` reads.
        out: A new or empty folder.
        stack: The stack that drives, whose sensor rig is the one recorded.

    Returns:
        For each sequence, its name, scenario, seed, parameters and number of frames.
    """
    selection, system = Selection.of(target, set, seed, seeds), System.of(stack, agent=agent)
    return export_episodes(selection, system, Execution.of(sim, progress=progress, out=out), format)


def export_episodes(selection: Selection, system: System, execution: Execution, format: str) -> list[dict[str, Any]]:
    """Do what `export` does, for a selection, a system and an execution that are already described."""
    if (format := format.lower()) not in FORMATS:
        raise unknown("format", format, FORMATS)
    if execution.out is None:
        raise InputError("an export needs a folder to write to. Give one as out.")
    execution.require_free_folder()
    plan = selection.plan(system.single(), execution)
    check_rig(rig := plan.arms[0].stack.rig, format)
    plan.check()
    sequences: list[dict[str, Any]] = []
    with (
        new_folder(execution.out) as folder,
        closing(open_simulator(execution.address)) as simulator,
        progress_bar(execution.progress, len(plan)) as advance,
    ):
        for spec in map(plan.spec, range(len(plan))):
            name, case = f"{len(sequences):04}", spec.case
            loops = iterate_steps(spec, simulator)
            sim_steps = (loop.sim_step for loop in loops)
            if format == "table":
                frames = write_tables(loops, folder, name)
            elif format == "kitti":
                frames = write_kitti(sim_steps, rig.in_gear(case.instance.scenario.ego.reverse), folder, name)
            else:
                split = "val" if (case.seed - plan.seeds.start) % _VALIDATION_PERIOD == 1 else "train"
                frames = write_yolo(sim_steps, rig, folder, name, split)
            described = {"scenario": case.name, "seed": case.seed, "parameters": case.parameters}
            sequences.append({"name": name, **described, "frames": frames})
            advance()
        write_result(folder, "export", {"layout": format, "sequences": sequences})
    return sequences
