"""The recorded detector and locator. They give each actor the errors that the log's detector made on it."""

import numpy as np

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.config.base import Config
from jaywalk.core.records import Detections, Setup
from jaywalk.loop.recorded.detector_log import NO_ROW
from jaywalk.loop.stages.interface import Matched, Step
from jaywalk.loop.surrogate.stages import ErrorModelSettings, ModelledDetector, ModelledLocator
from jaywalk.scenarios.drives.detections import STATED_SPREAD
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth

_LEAST_SIZE = 0.1


class RecordedSettings(Config):
    """The options of a recorded stage."""

    model: str | None = None
    """The error model that stands in where the recording cannot. The default is the one fitted to the drive."""


class _RecordedStage[Fallback: (ModelledDetector, ModelledLocator)]:
    Settings = RecordedSettings
    _fallback_class: type[Fallback]

    def __init__(self, settings: RecordedSettings) -> None:
        self._named = settings.model
        self.provenance: dict[str, str] = {}

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        assert instance.scenario.drive is not None
        fallback = self._fallback_class(ErrorModelSettings(model=self._named or instance.scenario.drive.error_model))
        fallback.reset(setup, instance)
        self._fallback: Fallback = fallback
        self.provenance = fallback.provenance


def _with_boxes(category: Ints, score: Floats, boxes: Floats) -> Detections:
    """Make detections from (N, 6) poses and sizes."""
    return Detections(
        category,
        score,
        position=boxes[:, :2].copy(),
        size=boxes[:, 3:].copy(),
        heading=boxes[:, 2].copy(),
        covariance=np.repeat(STATED_SPREAD**2 * np.eye(2)[None], len(boxes), axis=0),
    )


def _boxes(actors: Ints, errors: Floats, truth: GroundTruth) -> Floats:
    """Return (N, 6) the actors' present poses and sizes, with (N, 6) `ERRORS` added."""
    states = truth.actor_states
    true = states.position[actors, 0] + 1j * states.position[actors, 1]
    sight = np.exp(1j * np.angle(true - complex(truth.ego.x, truth.ego.y)))
    place, size = true + (errors[:, 0] + 1j * errors[:, 1]) * sight, states.size[actors] + errors[:, 3:]
    return np.column_stack([place.real, place.imag, states.heading[actors] + errors[:, 2], size.clip(_LEAST_SIZE)])


class RecordedDetector(_RecordedStage[ModelledDetector]):
    """Misses what the log's detector missed, with its classes and scores. Only its false positives have boxes yet."""

    _fallback_class = ModelledDetector

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return this step's detections."""
        assert step.recorded is not None
        (log, labels, is_modelled, frame), truth = step.recorded, step.truth
        rows, actors = log.found.find(labels)
        found = Detections(log.found.category[rows], log.found.score[rows])
        rows, doubled = log.duplicates.find(labels)
        _, category, score, errors = log.duplicates
        duplicates = _with_boxes(category[rows], score[rows], _boxes(doubled, errors[rows], truth))
        rows = log.false_positives.find(np.array([frame]))[0]
        false = _with_boxes(*(column[rows] for column in log.false_positives[1:]))  # type: ignore[arg-type]
        drawn, drawn_ids, _ = self._fallback(given, step)
        followed = np.flatnonzero(labels != NO_ROW)
        self._fallback.follow(followed, log.is_found[labels[followed]])
        is_taken = np.append(is_modelled, frame == NO_ROW)[drawn_ids]
        every = stack_rows([found, duplicates, false, drawn.select(is_taken)])
        actor_ids = np.concatenate([actors, doubled, np.full(len(false), NO_ACTOR), drawn_ids[is_taken]])
        assert every.position is not None
        is_kept = (actor_ids != NO_ACTOR) | step.recorded.in_view(every.position, truth.ego)
        return Matched(every.select(is_kept), actor_ids[is_kept])


class RecordedLocator(_RecordedStage[ModelledLocator]):
    """Gives each actor its true box plus the recorded error. The model places one that the detector never found."""

    _fallback_class = ModelledLocator

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the detections with boxes. Those that have one already keep it."""
        assert step.recorded is not None
        (found, actor_ids, _), (log, labels, *_) = given, step.recorded
        blank = _with_boxes(found.category, found.score, np.zeros((len(found), 6)))
        boxed = blank if found.size is None else found
        located = found.replace(
            **{name: getattr(boxed, name) for name in ("position", "size", "heading", "covariance")}
        )
        is_bare = (actor_ids != NO_ACTOR) & ~located.size.any(axis=1)
        rows, placed = log.found.find(np.where(is_bare, np.append(labels, NO_ROW)[actor_ids], NO_ROW))
        is_bare[placed] = False
        # The model leaves alone the rows that belong to no actor, and it returns copies.
        located = self._fallback(Matched(located, np.where(is_bare, actor_ids, NO_ACTOR)), step).rows
        boxes = _boxes(actor_ids[placed], log.found.values[rows], step.truth)
        located.position[placed], located.heading[placed] = boxes[:, :2], boxes[:, 2]
        located.size[placed], located.covariance[placed] = boxes[:, 3:], blank.covariance[placed]  # type: ignore[index]
        return Matched(located, actor_ids)
