"""The modelled detector and locator. They read the ground truth, and add errors like those of a real stack."""

import hashlib

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints
from jaywalk.core.geometry.frames import rotation
from jaywalk.core.models.weights import ModelSettings, model_file
from jaywalk.core.randomness import stream
from jaywalk.core.records import Setup
from jaywalk.core.world.large_objects import LARGE
from jaywalk.loop.stages.interface import Matched, Step
from jaywalk.loop.surrogate.detections import Actors, DetectionSampler
from jaywalk.loop.surrogate.middle_of_view import in_middle
from jaywalk.loop.surrogate.model import BUNDLED_MODEL, HALF_VIEW, IS_REAL, light_of, parse_model
from jaywalk.loop.surrogate.positions import BoxSampler
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import GroundTruth
from jaywalk.stack.model_limits import check_rig, fitted_rig


class ErrorModelSettings(ModelSettings):
    """The options of a modelled stage. The bundled model is fitted to `fusion`."""

    noise_seed: int = 0
    """Another number gives other errors of the same kind, in the same episodes."""


class _ModelledStage:
    Settings = ErrorModelSettings

    def __init__(self, settings: ErrorModelSettings) -> None:
        content = model_file(settings.model, BUNDLED_MODEL).read_bytes()
        self._model, self._noise_seed = parse_model(content, settings.model), settings.noise_seed
        self.provenance = {"model_sha256": hashlib.sha256(content).hexdigest()}
        self._name, self._rig = settings.model, fitted_rig(settings.model)

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        # The stack's own rig was checked before, but a recorded drive brings another. A real detector's model keeps to
        # its own view on that.
        if self._rig and not setup.reverse and not self._model.limits[IS_REAL]:
            check_rig(self._name, self._rig, setup.rig)
        self._key = stream(instance.noise_seed, f"{type(self).__name__} {self._noise_seed}")
        self._light = light_of(instance.scenario.weather)
        self._large = [row for row, actor in enumerate(instance.actors) if actor.size[:2].max() > LARGE]

    def _seen_at(self, truth: GroundTruth) -> Floats:
        """Return (N, 3) the world position that decides each actor's errors: for a large one, its nearest point."""
        states = truth.actor_states
        if not self._large:
            return states.position
        position = states.position.copy()
        for row in self._large:
            turn, half = rotation(states.heading[row]), states.size[row, :2] / 2
            position[row, :2] += turn @ np.clip((truth.ego[:2] - position[row, :2]) @ turn, -half, half)
        return position

    def _actors(self, truth: GroundTruth) -> Actors:
        states, seen = truth.actor_states, truth.visibility
        position, in_camera, limits = self._seen_at(truth), seen.in_camera, self._model.limits
        if limits[IS_REAL]:
            dx, dy = position[:, 0] - truth.ego.x, position[:, 1] - truth.ego.y
            in_camera = in_middle(np.hypot(dx, dy), np.arctan2(dy, dx) - truth.ego.heading, limits[HALF_VIEW])
            in_camera = in_camera.reshape(-1, 1)
        return Actors(states.kind, position, states.heading, states.size, seen.share, in_camera)

    def _light_at(self, truth: GroundTruth) -> int:
        return light_of(truth.weather) if truth.weather else self._light


class ModelledDetector(_ModelledStage):
    """Misses actors, and reports false positives, as the error model says. Only the false positives have boxes yet."""

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        """Start with no actor seen, and with no false positive."""
        super().reset(setup, instance)
        self._sampler = DetectionSampler(self._model, self._key, len(instance.actors), setup.route.line.table)

    def follow(self, actors: Ints, found: Bools) -> None:
        """Take it that these actors were found or missed in the last step, so that a gap goes on where it was."""
        self._sampler.follow(actors, found)

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Draw this step's detections."""
        truth = step.truth
        return Matched(*self._sampler.draw(self._actors(truth), truth.ego, self._light_at(truth), truth.step))


class ModelledLocator(_ModelledStage):
    """Gives each real actor its true box plus an error. The input must have boxes, which false positives keep."""

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        """Forget the slowly varying part of each actor's error."""
        super().reset(setup, instance)
        self._sampler = BoxSampler(self._model, self._key, len(instance.actors))

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Draw this step's position errors."""
        (found, actor_ids, _), truth = given, step.truth
        states, actors = truth.actor_states, self._actors(truth)
        boxes = self._sampler.draw(actors, truth.ego, self._light_at(truth), truth.step, found, actor_ids)
        for actor in self._large:
            # The error is that of the nearest part. The fitted error of heading would swing the far end by metres.
            rows = actor_ids == actor
            boxes[0][rows] += states.position[actor, :2] - actors.position[actor, :2]
            boxes[2][rows] = states.heading[actor]
        return Matched(
            found.replace(position=boxes[0], size=boxes[1], heading=boxes[2], covariance=boxes[3]), actor_ids
        )
