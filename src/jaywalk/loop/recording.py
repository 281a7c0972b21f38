"""What happened in an episode, as arrays over its S steps and N actors. Metrics and reports read only this."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints, Rows
from jaywalk.core.concatenation import stack_forecasts, stack_rows
from jaywalk.core.records import Detections, Forecasts, Frame, Setup, Tracks
from jaywalk.core.world.weather import Weather
from jaywalk.loop.closed_loop import Loop, Outcome
from jaywalk.loop.pipeline import StackOutput
from jaywalk.loop.recorded.sources import SourceLog
from jaywalk.loop.stages.interface import Step
from jaywalk.loop.truth_fed import TruthFedPredictor
from jaywalk.scenarios.drives.parameters import short_id
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.actor_states import Props

MOST_FRAMES = 240
"""A report shows at most this many steps of an episode."""


@dataclass(frozen=True, eq=False)
class DetectionLog(Rows):
    """Every detection of an episode, with its step and the actor behind it."""

    step: Ints
    actor: Ints
    category: Ints
    score: Floats
    camera: Ints
    image_box: Floats
    placed: Bools
    """Whether the locator gave it a position."""
    position: Floats
    """(N, 2) m, world frame. It is zero where `placed` is false."""


@dataclass(frozen=True, eq=False)
class Perception:
    """Every row that the stack produced. `tracks`, `track_step`, `track_actor` and `forecasts` are parallel."""

    detections: DetectionLog
    tracks: Tracks
    track_step: Ints
    track_actor: Ints
    forecasts: Forecasts
    true_forecasts: Forecasts | None
    """The same predictor's output from true histories, for each visible actor, step by step, if it can be had."""
    stages: tuple[str, ...]
    """Those of the four stages whose output the stack exposes. A black box's is that of tracking."""


@dataclass(frozen=True, eq=False)
class Recording:
    """The ground truth and the controls of one episode, and the stack's output if that was recorded."""

    instance: ScenarioInstance
    setup: Setup
    props: Props
    simulator: str
    """The simulator's name."""
    address: str
    """The value of `--sim` that opens that simulator again."""
    notes: dict[str, Any]
    """What the simulator says about itself and the episode."""
    outcome: Outcome
    digest: str
    """A hash of every state and control."""
    ego: Floats
    """(S, 7) the fields of `Ego`."""
    controls: Floats
    """(S - 1, 3) commanded acceleration, then the acceleration and steering that reached the vehicle."""
    latencies: Floats
    """(S - 1,) the whole delay of each command, s."""
    boxes: Floats
    """(S, N, 5) ground boxes, world frame."""
    velocity: Floats
    """(S, N, 2) m/s, world frame."""
    gaps: Floats
    """(S, N) least distance to the ego since the step before, m."""
    valid: Bools
    """(S, N) whether the actor was in the scene."""
    visible: Bools
    """(S, N) whether the rig could see enough of the actor to expect a detection."""
    detectable: Bools
    """(S, N) whether it left a few pixels or a LiDAR return, so that the detection oracle reports it."""
    share: Floats
    """(S, N) the largest share of the actor that any sensor saw."""
    perception: Perception | None
    frames: dict[int, Frame]
    """The sensor frames that a report shows, by step."""
    is_labelled: Callable[[int, Floats], Bools] | None = None
    """For a log: whether objects at (N, 2) positions would have labels at a step. Only those can be false."""
    weathers: tuple[Weather, ...] = ()
    """The weather at each step, if the scenario has changes."""
    delays: Floats | None = None
    """On a recorded drive, (N,) the time that each actor lost by giving way, s."""
    sources: SourceLog | None = None
    """For a stack with a drive's recorded view: whether each actor's errors were recorded or modelled."""

    @property
    def gave_way(self) -> dict[str, float]:
        """The seconds that recorded actors lost by giving way, by their ids."""
        delays = [] if self.delays is None else np.round(self.delays, 2).tolist()
        return {actor.name: delay for actor, delay in zip(self.instance.actors, delays, strict=False) if delay}

    def weather_at(self, step: int) -> Weather:
        """Return the weather at a step."""
        return self.weathers[step] if self.weathers else self.instance.scenario.weather

    @property
    def dt(self) -> float:
        """The length of a step, s."""
        return self.setup.dt

    @property
    def times(self) -> Floats:
        """(S,) the time of each step, s."""
        return np.round(np.arange(len(self.ego)) * self.dt, 9)

    @property
    def kinds(self) -> Ints:
        """(N,) each actor's `Kind`."""
        return np.array([actor.kind for actor in self.instance.actors], np.int64)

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
        """Return the name by which results refer to an actor, such as "child #2", or "adult 17" for a recorded id."""
        placed, names = self.instance.actors[actor], [each.name for each in self.instance.actors]
        return f"{placed.kind.name.lower()} {f'#{actor}' if placed.recorded is None else short_id(placed.name, names)}"


class Recorder:
    """Records an episode. Create it after the loop's reset, and call `record` after each step."""

    def __init__(self, loop: Loop, *, perception: bool, frames: bool = False) -> None:
        self._loop, self._keeps_frames = loop, frames
        self._truths: list[tuple[object, ...]] = []
        self._stack_outputs: list[StackOutput] = []
        self._frames: dict[int, Frame] = {}
        self._weathers: list[Weather] = []
        self._stride = 1
        predictor, self._records_output = loop.pipeline.stack.components.get("prediction"), perception
        is_fed = perception and predictor and predictor.capabilities.takes_any_tracks
        self._truth_fed = TruthFedPredictor(predictor, loop.setup, loop.instance) if predictor and is_fed else None
        self.record()

    def record(self) -> None:
        """Add the loop's present step."""
        loop = self._loop
        frame, truth = loop.sim_step
        states, seen = truth.actor_states, truth.visibility
        self._truths.append(
            (
                truth.ego,
                states.boxes,
                states.velocity,
                truth.gaps,
                states.valid,
                seen.visible,
                seen.detectable,
                seen.share,
            )
        )
        if truth.weather:
            self._weathers.append(truth.weather)
        if self._truth_fed:
            self._truth_fed.feed(Step(truth, loop.context))
        if self._records_output:
            output = loop.stack_output
            detections, located = _without_points(output.detections), _without_points(output.located)
            self._stack_outputs.append(output._replace(detections=detections, located=located))
        if self._keeps_frames and (truth.step % self._stride == 0 or loop.outcome):
            # Rendering again for the report is cheaper than holding every image and sweep until then.
            self._frames[truth.step] = frame.unread()
            if len(self._frames) > MOST_FRAMES and not loop.outcome:
                self._stride *= 2
                self._frames = {step: kept for step, kept in self._frames.items() if step % self._stride == 0}

    def finish(self) -> Recording:
        """Return the recording of the episode, which must have ended."""
        loop = self._loop
        assert loop.outcome is not None
        ego, boxes, velocity, gaps, valid, visible, detectable, share = map(np.array, zip(*self._truths, strict=True))
        perception = None
        if self._records_output:
            true_forecasts = self._truth_fed.forecasts() if self._truth_fed else None
            perception = _perception(self._stack_outputs, true_forecasts, loop.pipeline.stack.exposed)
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
            np.reshape(loop.controls, (-1, 3)),
            np.array(loop.pipeline.latency.delays),
            boxes,
            velocity,
            gaps,
            valid,
            visible,
            detectable,
            share,
            perception=perception,
            frames=self._frames,
            weathers=tuple(self._weathers),
            delays=loop.sim_step.truth.delays,
            sources=loop.pipeline.follower.sources() if loop.pipeline.follower else None,
        )


def _without_points(detections: Detections) -> Detections:
    return detections.replace(points=None, embedding=None)


def _perception(outputs: list[StackOutput], true_forecasts: Forecasts | None, stages: tuple[str, ...]) -> Perception:
    found, located = (
        stack_rows([output.detections for output in outputs]),
        stack_rows([output.located for output in outputs]),
    )
    counts = [len(output.detections) for output in outputs]
    first_rows = np.repeat(np.cumsum(counts) - counts, [len(output.located) for output in outputs])
    placed, position = np.zeros(len(found), bool), np.zeros((len(found), 2))
    placed[first_rows + located.key], position[first_rows + located.key] = True, located.position
    detections = DetectionLog(
        step=np.repeat(np.arange(len(outputs)), counts),
        actor=np.concatenate([output.actor_ids for output in outputs]),
        category=found.category,
        score=found.score,
        camera=np.zeros(len(found), np.int64) if found.camera is None else found.camera,
        image_box=np.zeros((len(found), 4)) if found.image_box is None else found.image_box,
        placed=placed,
        position=position,
    )
    return Perception(
        detections,
        stack_rows([output.tracks for output in outputs]),
        np.repeat(np.arange(len(outputs)), [len(output.tracks) for output in outputs]),
        np.concatenate([output.track_actor_ids for output in outputs]),
        stack_forecasts([output.forecasts for output in outputs]),
        true_forecasts,
        stages,
    )
