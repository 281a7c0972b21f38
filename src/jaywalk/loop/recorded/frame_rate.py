"""Runs a tracker at the rate of a log's detector, where that is lower than the loop's."""

from dataclasses import replace

import numpy as np

from jaywalk.core.records import COASTING, Setup, Tracks
from jaywalk.loop.stages.interface import NO_ROWS, BaseStage, Matched, Step
from jaywalk.scenarios.instance import ScenarioInstance


class AtFrameRate:
    """Gives a tracker each frame once, and carries its tracks on at their velocities until the next.

    Empty frames in between would end its tentative tracks, and repeated ones would confirm its false ones.
    """

    def __init__(self, tracker: BaseStage, stride: int, phase: int) -> None:
        self._tracker, self._stride, self._phase = tracker, stride, phase

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        """Reset the tracker, with the time between two frames as its step."""
        self._setup, self._latest = replace(setup, dt=setup.dt * self._stride), Matched(Tracks.empty(), NO_ROWS)
        self._tracker.reset(self._setup, instance)

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the tracks."""
        if not (age := (step.truth.step - self._phase) % self._stride):
            self._latest = self._tracker(given, step._replace(context=step.context._replace(setup=self._setup)))
            return self._latest
        tracks, actor_ids, _ = self._latest
        position = tracks.position + tracks.velocity * age * step.context.setup.dt
        return Matched(tracks.replace(position=position, detection=np.full(len(tracks), COASTING)), actor_ids)
