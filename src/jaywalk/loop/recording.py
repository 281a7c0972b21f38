"""What happened in an episode, as arrays over its S steps and N actors. Metrics and reports read only this."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints, Rows
from jaywalk.core.concatenation import stack_forecasts, stack_rows
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Detections, Forecasts, Frame, Setup, Tracks
from jaywalk.loop.closed_loop import Loop, Outcome
from jaywalk.loop.pipeline import StackOutput
from jaywalk.loop.truth_fed import TruthFedPredictor
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.actor_states import Props

MOST_FRAMES = 240
"""A report shows at most this many moments of an episode."""


@dataclass(frozen=True, eq=False)
class DetectionLog(Rows):
    step: Ints
    actor: Ints
    category: Ints
    score: Floats
    camera: Ints
    image_box: Floats
    placed: Bools
    """Whether the locator gave it a position."""
    position: Floats


@dataclass(frozen=True, eq=False)
class Perception:
    """Every row that the stack produced. `tracks` and `forecasts` are parallel."""

    detections: DetectionLog
    tracks: Tracks
    track_step: Ints
    track_actor: Ints
    forecasts: Forecasts
    true_forecasts: Forecasts
    """The same predictor's output from true histories, for each visible actor, step by step."""


@dataclass(frozen=True, eq=False)
class Recording:
    instance: ScenarioInstance
    setup: Setup
    props: Props
    simulator: str
    address: str
    notes: dict[str, Any]
    """The simulator's."""
    outcome: Outcome
    digest: str
    ego: Floats
    """(S, 7) the fields of `Ego`."""
    controls: Floats
    """(S - 1, 3) commanded acceleration, then the acceleration and steering that reached the vehicle."""
    boxes: Floats
    """(S, N, 5) ground boxes, world frame."""
    velocity: Floats
    """(S, N, 2) m/s, world frame."""
    gaps: Floats
    """(S, N) least distance to the ego since the step before, m."""
    visible: Bools
    """(S, N)"""
    share: Floats
    """(S, N) the largest share of the actor that any sensor saw."""
    perception: Perception | None
    frames: dict[int, Frame]
    """By step, for reports."""
    is_labelled: Callable[[int, Floats], Bools] | None = None
    """For a log: whether somebody at (N, 2) places would have had a label at a step. Elsewhere nothing is a ghost."""

    @property
    def times(self) -> Floats:
        return np.round(np.arange(len(self.ego)) * DEFAULT_STEP_SECONDS, 9)

    @property
    def kinds(self) -> Ints:
        return np.array([role.kind for role in self.instance.actors], np.int64)

    @cached_property
    def ego_boxes(self) -> Floats:
        """(S, 5) ground boxes, world frame."""
        vehicle = self.setup.vehicle
        return np.column_stack([self.ego[:, :3], np.tile((vehicle.length, vehicle.width), (len(self.ego), 1))])

    @property
    def paths(self) -> Floats:
        """(S, 1 + N, 2) the ego's positions and the actors', m."""
        return np.concatenate([self.ego[:, None, :2], self.boxes[:, :, :2]], axis=1)

    def actor_label(self, actor: int) -> str:
        return f"{self.instance.actors[actor].kind.name.lower()} #{actor}"


class Recorder:
    """Start it after the loop's reset, and call `note` after each step."""

    def __init__(self, loop: Loop, *, perception: bool, frames: bool = False) -> None:
        self._loop, self._keeps_frames = loop, frames
        self._truths: list[tuple[object, ...]] = []
        self._controls: list[tuple[float, float, float]] = []
        self._stack_outputs: list[StackOutput] = []
        self._frames: dict[int, Frame] = {}
        self._stride = 1
        self._twin = TruthFedPredictor(loop.pipeline.stack.components["prediction"], loop.setup) if perception else None
        self._note_moment()

    def note(self, command: float, accel: float, steer: float) -> None:
        self._controls.append((command, accel, steer))
        self._note_moment()

    def _note_moment(self) -> None:
        loop = self._loop
        frame, truth = loop.sim_step
        actor_states, visibility = truth.actor_states, truth.visibility
        self._truths.append(
            (truth.ego, actor_states.boxes, actor_states.velocity, truth.gaps, visibility.visible, visibility.share)
        )
        if self._twin:
            self._twin.note(truth, loop.context)
            stack_output = loop.stack_output
            light = stack_output._replace(
                found=_without_points(stack_output.found), located=_without_points(stack_output.located)
            )
            self._stack_outputs.append(light)
        if self._keeps_frames and (truth.step % self._stride == 0 or loop.outcome):
            # Rendering again for the report is cheaper than holding every image and sweep until then.
            self._frames[truth.step] = frame.unread()
            if len(self._frames) > MOST_FRAMES and not loop.outcome:
                self._stride *= 2
                self._frames = {step: kept for step, kept in self._frames.items() if step % self._stride == 0}

    def finish(self) -> Recording:
        loop = self._loop
        assert loop.outcome is not None
        ego, boxes, velocity, gaps, visible, share = (np.array(column) for column in zip(*self._truths, strict=True))
        return Recording(
            loop.instance,
            loop.setup,
            loop.simulator.props,
            loop.simulator.name,
            loop.simulator.address,
            loop.simulator.notes(),
            loop.outcome,
            loop.digest,
            ego,
            np.reshape(self._controls, (-1, 3)),
            boxes,
            velocity,
            gaps,
            visible,
            share,
            perception=_perception(self._stack_outputs, self._twin.forecasts()) if self._twin else None,
            frames=self._frames,
        )


def _without_points(detections: Detections) -> Detections:
    return detections.replace(points=None, embedding=None)


def _perception(stack_outputs: list[StackOutput], true_forecasts: Forecasts) -> Perception:
    found, located = stack_rows([p.found for p in stack_outputs]), stack_rows([p.located for p in stack_outputs])
    counts = [len(stack_output.found) for stack_output in stack_outputs]
    first_rows = np.repeat(np.cumsum(counts) - counts, [len(stack_output.located) for stack_output in stack_outputs])
    placed, position = np.zeros(len(found), bool), np.zeros((len(found), 2))
    placed[first_rows + located.key], position[first_rows + located.key] = True, located.position
    detections = DetectionLog(
        step=np.repeat(np.arange(len(stack_outputs)), counts),
        actor=np.concatenate([stack_output.actor_ids for stack_output in stack_outputs]),
        category=found.category,
        score=found.score,
        camera=np.zeros(len(found), np.int64) if found.camera is None else found.camera,
        image_box=np.zeros((len(found), 4)) if found.image_box is None else found.image_box,
        placed=placed,
        position=position,
    )
    return Perception(
        detections,
        stack_rows([stack_output.tracks for stack_output in stack_outputs]),
        np.repeat(np.arange(len(stack_outputs)), [len(stack_output.tracks) for stack_output in stack_outputs]),
        np.concatenate([stack_output.track_actor_ids for stack_output in stack_outputs]),
        stack_forecasts([stack_output.forecasts for stack_output in stack_outputs]),
        true_forecasts,
    )
