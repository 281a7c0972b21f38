"""What a sweep may run, and the job by which one set of workers runs any of its points."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from jaywalk.core.errors import InputError
from jaywalk.experiments.execution import Execution
from jaywalk.experiments.executors.tasks import EpisodeTask, Job, Row
from jaywalk.experiments.selection import Selection
from jaywalk.experiments.studies.plan import MAX_EPISODES, Arm, Plan
from jaywalk.experiments.studies.rows import Scoring
from jaywalk.experiments.studies.statistics import check_limit
from jaywalk.experiments.sweeps.axes import RIG, Axis, Dose, describe, is_swept, with_doses
from jaywalk.experiments.sweeps.budgets import MOST_GRID_AXES, Doses
from jaywalk.experiments.sweeps.effects import SensorWatch, sensors_to_watch
from jaywalk.metrics.safety import Harm
from jaywalk.scenarios.suites import MAX_GRID, gather
from jaywalk.sim.backends import world_of
from jaywalk.sim.simulator import Simulator
from jaywalk.stack.own_sensors import require_own_rig
from jaywalk.stack.system import System


@dataclass(frozen=True)
class SweepJob(Job):
    """Gives the only stack the doses that each task's heading names, so that no worker restarts for a new point."""

    names: tuple[str, ...] = ()
    """The swept faults and rig values."""
    watches_sensors: bool = False
    first_further_seed: int = 0
    """From this seed on only the outcome counts, so the stages' errors are not measured."""

    def run(self, task: EpisodeTask, simulator: Simulator) -> Row:
        """Run a task at its doses, and return its row."""
        (stack, agent), doses = self.drivers[0], {name: task.heading[name] for name in self.names}
        job = replace(self, drivers=[(with_doses(stack, doses), agent)])
        if task.heading["seed"] >= self.first_further_seed and isinstance(self.score, Scoring):
            job = replace(job, score=replace(self.score, errors=False))
        if not self.watches_sensors:
            return Job.run(job, task, simulator)
        watch: Any = SensorWatch(simulator)
        return Job.run(job, task, watch) | dict(watch.columns)


@dataclass(frozen=True)
class SweepPlan:
    """A system with its scenarios and seeds, and what to vary in them."""

    base: Plan
    """The study of one arm, which has no swept fault or rig value."""
    axes: list[Axis]
    limit: float
    confidence: float
    watched: dict[str, str]
    """The sensor of each axis that acts only if the user's code reads that sensor."""

    @classmethod
    def of(
        cls,
        selection: Selection,
        system: System,
        execution: Execution,
        doses: Mapping[str, Any],
        limit: float,
        confidence: float,
        harm: Harm,
    ) -> Self:
        """Plan a sweep of `doses`, and of each of the selection's settings that is a range or a list."""
        check_limit(limit, confidence)
        if len({world_of(address) for address in execution.addresses}) > 1:
            raise InputError("a sweep runs on one kind of simulator. Several servers of that kind may share it.")
        scenarios = [item.logical for item in gather(selection.targets, {}).items]
        ranges = {name: given for name, given in selection.settings.items() if is_swept(name, given, scenarios)}
        axes = [Axis.of(name, given, scenarios) for name, given in (*doses.items(), *ranges.items())]
        fixed = {name: given for name, given in selection.settings.items() if name not in ranges}
        _check_axes(axes, [*fixed], system)
        settings = {name: value for name, value in fixed.items() if not name.startswith(RIG)}
        mildest = {axis.name: axis.doses[0] for axis in axes if axis.kind == "parameter"}
        base = replace(selection, settings=settings | mildest).plan(system.single(), execution, harm=harm)
        (arm,) = base.arms
        stack = with_doses(arm.stack, {name: value for name, value in fixed.items() if name not in settings})
        plan = cls(replace(base, arms=[replace(arm, stack=stack)]), axes, limit, confidence, {})
        plan.lines()
        return replace(plan, watched=sensors_to_watch(axes, stack, arm.agent))

    def named(self, point: Doses) -> dict[str, Dose]:
        """Return a point's doses by name."""
        return {axis.name: dose for axis, dose in zip(self.axes, point, strict=True)}

    def arm(self, point: Doses) -> Arm:
        """Return a point's arm. Raise `InputError` if the stack cannot have its doses."""
        (base,), named = self.base.arms, self.named(point)
        doses = {axis.name: float(named[axis.name]) for axis in self.axes if axis.kind != "parameter"}
        settings = base.settings | {name: dose for name, dose in named.items() if name not in doses}
        stack = with_doses(base.stack, doses).for_simulator(self.base.addresses[0])
        require_own_rig(stack, base.agent)
        return replace(base, label=f"{base.label}, {describe(named)}", stack=stack, settings=settings, doses=doses)

    def study(self, points: Sequence[Doses], seeds: range) -> Plan:
        """Return the study of some points on some seeds."""
        return replace(self.base, arms=[self.arm(point) for point in points], seeds=seeds)

    def lines(self) -> Plan:
        """Return the study of each dose alone. It holds all that the sweep depends on, and any error in a dose."""
        first = tuple(axis.doses[0] for axis in self.axes)
        points = [(*first[:at], dose, *first[at + 1 :]) for at, axis in enumerate(self.axes) for dose in axis.doses]
        return self.study(list(dict.fromkeys(points)), self.base.seeds)

    def check(self) -> None:
        """Raise `InputError` if a grid that must run whole is too large."""
        points = math.prod(len(axis.doses) for axis in self.axes)
        if len(self.axes) <= MOST_GRID_AXES and (points > MAX_GRID or points * len(self.base) > MAX_EPISODES):
            raise InputError(
                f"a heat map has up to {MAX_GRID:,} points and {MAX_EPISODES:,} episodes, "
                f"and this one would have {points:,} and {points * len(self.base):,}. Take larger steps."
            )

    def describe(self) -> dict[str, Any]:
        """Return what decides the results beside `lines`. With several axes, the limit decides what runs."""
        goal = {"limit": self.limit, "confidence": self.confidence} if len(self.axes) > 1 else {}
        return {"swept": {axis.name: list(axis.doses) for axis in self.axes}, **goal}

    def job(self) -> Job:
        """Return the job that runs the tasks of any point."""
        (arm,), names = self.base.arms, tuple(axis.name for axis in self.axes if axis.kind != "parameter")
        return SweepJob(
            [(arm.stack, arm.agent)],
            Scoring(self.base.harm),
            names=names,
            watches_sensors=bool(self.watched),
            first_further_seed=self.base.seeds.stop,
        )

    def parameter_columns(self, arm: Arm) -> Row:
        """Return the swept parameters' columns. They have a prefix, since a parameter may be named like a result."""
        return {f"set.{axis.name}": arm.settings[axis.name] for axis in self.axes if axis.kind == "parameter"}


def _check_axes(axes: Sequence[Axis], fixed: list[str], system: System) -> None:
    if not axes:
        raise InputError(
            "a sweep takes the doses of a fault or a parameter, such as --fault detection.miss=0:1:0.25 "
            "or --set ego_kph=20:60:10."
        )
    names = [*fixed, *(axis.name for axis in axes)]
    for axis in axes:
        if names.count(axis.name) > 1:
            raise InputError(f"{axis.name} is given twice. Give it once.")
        if axis.kind == "fault" and (stage := axis.name.partition(".")[0]) in system.repairs:
            raise InputError(f"repairing {stage} removes its faults, so there would be nothing to sweep.")
