"""Fits a stack to a recorded drive, and runs the one loop over it."""

from dataclasses import replace
from typing import Any

import numpy as np

from jaywalk.core.errors import InputError
from jaywalk.core.records import STEP_SECONDS, Context, Detections, Setup
from jaywalk.logs.kitti_tracking import bundled_tuning, tuned
from jaywalk.loop.episodes import Episode, Trial, play
from jaywalk.loop.pipeline import Memo
from jaywalk.scenarios.logical import Case
from jaywalk.sim.logs import kitti_files as kitti
from jaywalk.sim.logs.drives import Drive
from jaywalk.sim.logs.kitti_geometry import as_detections
from jaywalk.sim.logs.simulator import LogSimulator
from jaywalk.stack.components import MODELLED, RECORDED, Part
from jaywalk.stack.config import Stack


class RecordedDetections:
    stateless = True

    def __init__(self, drive: Drive) -> None:
        assert drive.detections is not None
        self._frames = drive.detections.frame
        self._found = as_detections(drive.detections, drive.poses[self._frames])

    def reset(self, setup: Setup) -> None:
        pass

    def detect(self, context: Context) -> Detections:
        step = round(context.time / STEP_SECONDS)
        return self._found.select(np.arange(*np.searchsorted(self._frames, [step, step + 1])))


def fitted(stack: Stack, drive: Drive, repairs: frozenset[str]) -> Stack:
    """With the drive's rig and detections, and without the weights that have seen only the simulator as a default."""
    if "latency" in repairs or any(fault.stage == "latency" for fault in stack.faults):
        raise InputError("a replay closes no loop, so latency has no effect on it.")
    parts = dict(stack.for_world(embedded=False).parts)
    if drive.detections is not None and "detection" not in repairs:
        parts["detection"] = Part("detection", RECORDED, {}, RecordedDetections(drive))
        # One tracker follows all classes here, so it takes the settings of the commoner kind.
        people = np.isin(drive.detections.type, (kitti.PEDESTRIAN, kitti.CYCLIST)) @ drive.detections.score
        group = "people" if 2 * people > drive.detections.score.sum() else "cars"
        # They were chosen for identities. Forecasts need the calmer velocities of the usual process noise.
        tuning = bundled_tuning()[group] | {"tracker": bundled_tuning()[group]["tracker"] | {"agility": 1.0}}
        parts["tracking"] = tuned(parts["tracking"], tuning, bool(drive.poses.any()))
    for part in parts.values():
        for sensor in set(getattr(part.source, "reads", ())) - set(drive.sensors):
            raise InputError(f"{part.label} needs a {sensor}, and {drive.name} has none. Choose another with --use.")
    if drive.labels is None and (needy := [p for p in parts.values() if p.is_oracle or p.name == MODELLED]):
        raise InputError(f"{needy[0].label} needs labels, and {drive.name} has none.")
    return replace(stack, rig=drive.rig, parts=parts, latency=0.0)


def play_log(stack: Stack, drive: Drive, frames: bool) -> Episode:
    simulator, last = LogSimulator(drive), dict[int, dict[Any, Any]]()

    def memo() -> Memo:
        """A frame that several steps show is detected once."""
        if (frame := int(drive.frames[simulator.at])) not in last:
            last.clear()
        return last.setdefault(frame, {})

    trial = Trial(Case(drive.name, 0, {}, simulator.staging), stack, Part.choose("agent", "cruise"))
    played = play(trial, simulator, frames=frames, memo=None if stack.faults else memo)
    return replace(played, recording=replace(played.recording, is_labelled=simulator.is_labelled))
