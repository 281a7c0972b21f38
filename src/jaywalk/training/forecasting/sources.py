"""Trains ModeSeq on recordings or on simulated drives, in a folder that lets the same call resume."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from jaywalk.core.errors import InputError
from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.studies.plan import Plan, plan_hash
from jaywalk.training.forecasting.argoverse import argoverse_data, scenario_files
from jaywalk.training.forecasting.eth_ucy import eth_ucy_data
from jaywalk.training.forecasting.logs import log_data, traffic_logs
from jaywalk.training.forecasting.recipe import Recipe
from jaywalk.training.forecasting.simulated import simulated_data
from jaywalk.training.forecasting.trainer import train_network
from jaywalk.training.work_dir import work_dir


def usual_recipe(folder: Path | None) -> str:
    """Return the default recipe's name for a folder of recordings, or for simulated drives if it is None."""
    return "traffic" if folder is None or traffic_logs(folder) or scenario_files(folder) else "crowds"


def train_on_recordings(folder: Path, leave_out: str | None, recipe: Recipe, out: Path) -> dict[str, Any]:
    """Train on ETH/UCY files or on logs of drives, write the network into `out`, and return its scores."""
    if not folder.exists():
        raise InputError(f"{folder}: there is no such folder of recordings.")
    is_benchmark, design = bool(scenario_files(folder)), recipe.design
    logs = [] if is_benchmark else traffic_logs(folder)
    if (is_benchmark or logs) and leave_out:
        raise InputError(f"--leave-out is for ETH/UCY's scenes, and {folder} holds recorded drives.")
    with Progress(console=Console(stderr=True)) as progress:
        if is_benchmark:
            data = argoverse_data(folder, design, progress)
        else:
            data = log_data(folder, logs, design, progress) if logs else eth_ucy_data(folder, leave_out, design)
        name = plan_hash({"folder": str(folder.resolve()), "left": leave_out, "rows": len(data.train.weight)})
        with work_dir(out, name) as work:
            return train_network(data, recipe, out, work, progress)


def train_on_drives(
    plans: Sequence[Plan], tracked: bool, recipe: Recipe, out: Path, executor_config: ExecutorConfig
) -> dict[str, Any]:
    """Train on the plans' episodes, write the network into `out`, and return its scores."""
    for plan in plans:
        plan.check()
        executor_config.check(plan.addresses)
    described = {"plans": [plan.describe() for plan in plans], "tracked": tracked, "design": recipe.design.model_dump()}
    with work_dir(out, plan_hash(described)) as work:
        data = simulated_data(plans, recipe.design, tracked, work, executor_config)
        with Progress(console=Console(stderr=True)) as progress:
            return train_network(data, recipe, out, work, progress)
