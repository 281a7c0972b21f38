"""Fits a stack to a recorded drive, and runs the one loop over it."""

from dataclasses import replace
from typing import Any

import numpy as np

from jaywalk.core.errors import InputError
from jaywalk.core.records import Context, Detections, Setup
from jaywalk.core.world.kinds import Category
from jaywalk.logs.kitti_tracking import bundled_tuning, tuned
from jaywalk.loop.episodes import EpisodeResult, EpisodeSpec, play
from jaywalk.loop.stages.interface import StepCache
from jaywalk.scenarios.logical import ConcreteScenario
from jaywalk.sim.logs.drives import Drive
from jaywalk.sim.logs.simulator import LogSimulator
from jaywalk.stack.components import RECORDED, ComponentSpec
from jaywalk.stack.config import Stack


class RecordedDetections:
    """A detector that gives a drive's recorded detections."""

    stateless = True

    def __init__(self, drive: Drive) -> None:
        assert drive.detections is not None
        self._drive, self._found = drive, drive.detections

    def reset(self, setup: Setup) -> None:
        """Do nothing, since it keeps no state."""

    def detect(self, context: Context) -> Detections:
        """Return the detections for the present frame."""
        frame = self._drive.frames[round(context.time / context.setup.dt)]
        return self._found.select(np.arange(*np.searchsorted(self._drive.detection_frames, [frame, frame + 1])))


def fitted(stack: Stack, drive: Drive, repairs: frozenset[str]) -> Stack:
    """Return the stack with the drive's rig and detections, and with defaults that suit real data."""
    if "latency" in repairs or any(fault.stage == "latency" for fault in stack.faults):
        raise InputError("a replay closes no loop, so latency has no effect on it.")
    if not stack.has_stages:
        raise InputError(f"a replay measures stages, and {stack.name} has none.")
    components = dict(stack.for_world(embedded=False).components)
    if drive.detections is not None and not {"detection", "tracking"} <= components.keys():
        raise InputError(
            f"recorded detections need a stack with a detector's and a tracker's place, unlike {stack.name}."
        )
    if drive.detections is not None and "detection" not in repairs:
        components["detection"] = ComponentSpec("detection", RECORDED, {}, RecordedDetections(drive))
        # One tracker follows all classes here, so it takes the settings of the commoner kind.
        people = np.isin(drive.detections.category, (Category.PEDESTRIAN, Category.CYCLIST)) @ drive.detections.score
        group = "people" if 2 * people > drive.detections.score.sum() else "cars"
        # They were chosen for identities. Forecasts need the calmer velocities of the usual process noise.
        tuning = bundled_tuning()[group] | {"tracker": bundled_tuning()[group]["tracker"] | {"agility": 1.0}}
        components["tracking"] = tuned(components["tracking"], tuning, bool(drive.poses.any()))
    for component in components.values():
        for sensor in set(component.capabilities.reads or ()) - set(drive.sensors):
            raise InputError(
                f"{component.label} needs a {sensor}, and {drive.name} has none. Choose another with --use."
            )
    if drive.labels is None and (needy := [p for p in components.values() if p.capabilities.reads_ground_truth]):
        raise InputError(f"{needy[0].label} needs labels, and {drive.name} has none.")
    return replace(stack, rig=drive.rig, components=components, latency=0.0)


def episode_of(stack: Stack, drive: Drive, simulator: LogSimulator) -> EpisodeSpec:
    """Return the episode that plays a drive. Its agent's commands have no effect."""
    case = ConcreteScenario(drive.name, 0, {}, simulator.instance)
    return EpisodeSpec(case, stack, ComponentSpec.choose("agent", "cruise"))


def play_log(stack: Stack, drive: Drive, frames: bool) -> EpisodeResult:
    """Run the stack over a recorded drive, in open loop."""
    simulator, last = LogSimulator(drive), dict[int, dict[Any, Any]]()

    def cache() -> StepCache:
        """A frame that several steps show is detected once."""
        if (frame := int(drive.frames[simulator.at])) not in last:
            last.clear()
        return last.setdefault(frame, {})

    played = play(episode_of(stack, drive, simulator), simulator, frames=frames, cache=None if stack.faults else cache)
    return replace(played, recording=replace(played.recording, is_labelled=simulator.is_labelled))
