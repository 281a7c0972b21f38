"""The detection oracle."""

import numpy as np

from jaywalk.core.arrays import Bools, Complexes
from jaywalk.core.geometry.frames import as_points, as_vectors
from jaywalk.core.records import Detections, Setup, point_sets
from jaywalk.core.world.kinds import CATEGORY_OF_KIND
from jaywalk.loop.oracles.base import Oracle, spliced
from jaywalk.loop.oracles.localization import with_true_boxes
from jaywalk.loop.stages.caching import Cached
from jaywalk.loop.stages.interface import Matched, Step
from jaywalk.loop.stages.repairs import Repair, Sight
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth

_ERROR_SECONDS = 0.55
"""For this long, a 3D detector's error about an actor is taken to be the one that it would make again."""


class DetectionOracle(Oracle):
    """Detects every actor that leaves a few pixels or a LiDAR return, with its true class and image box."""

    role = "detection"

    def __init__(self, *, with_points: bool, real_boxes: bool, sight: Sight) -> None:
        """Set what its detections hold.

        Args:
            with_points: Give each its LiDAR points, which a real locator needs. Otherwise no LiDAR is rendered.
            real_boxes: The positions that the real detector gives, if any, are its own estimates.
            sight: Which limits of the rig it keeps to.
        """
        self._with_points, self._real_boxes, self._sight = with_points, real_boxes, sight
        self._cached = Cached(self._detect, ("oracle", with_points, sight))

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        """Forget the real detector's position errors."""
        self._errors = np.full(len(instance.actors), np.nan, complex)
        """Each actor's latest error, along and across the line of sight, m."""
        self._seen_at, self._gives_boxes = np.zeros(len(instance.actors)), False

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the detections."""
        return self._cached(given, step)

    def _in_sight(self, truth: GroundTruth) -> Bools:
        if self._sight == "rig":
            return truth.visibility.detectable
        return truth.visibility.unoccluded() if self._sight == "unlimited" else truth.actor_states.valid

    def _detect(self, given: Matched, step: Step) -> Matched:
        truth, visibility = step.truth, step.truth.visibility
        actors = np.flatnonzero(self._in_sight(truth))
        found = Detections(CATEGORY_OF_KIND[truth.actor_states.kind[actors]], np.ones(len(actors)))
        if visibility.in_camera.shape[1]:
            camera = (visibility.camera_share + visibility.in_camera)[actors].argmax(axis=1)
            boxes = visibility.image_box[actors, camera] * (visibility.camera_share[actors, camera, None] > 0)
            found = found.replace(image_box=boxes, camera=camera)
        if self._with_points:
            point_actors = truth.point_actor_ids()
            points = np.flatnonzero(point_actors != NO_ACTOR)
            points = points[np.argsort(point_actors[points], kind="stable")]
            starts = np.searchsorted(point_actors[points], np.arange(len(truth.actor_states) + 1))
            found = found.replace(points=point_sets([points[starts[actor] : starts[actor + 1]] for actor in actors]))
        return Matched(found, actors)

    def observe(self, given: Matched, real: Matched, step: Step) -> None:
        """Note the position errors of a detector that gives 3D boxes."""
        self._errors[self._seen_at < step.truth.time - _ERROR_SECONDS] = np.nan
        if self._real_boxes and real.rows.position is not None:
            self._gives_boxes, rows = True, np.argsort(real.rows.score)
            rows = rows[real.actor_ids[rows] != NO_ACTOR]
            self._seen_at[real.actor_ids[rows]] = step.truth.time
            true = as_points(step.truth.actor_states.position[real.actor_ids[rows], :2])
            self._errors[real.actor_ids[rows]] = (as_points(real.rows.position[rows]) - true) / _bearings(true, step)

    def mend(self, given: Matched, real: Matched, repair: Repair, step: Step) -> Matched:
        """Add what the real detector missed, correct its classes and scores, and drop what is false or twice there.

        What it did find keeps its pixels, points or 3D box, whose errors are localization's.
        """
        self.observe(given, real, step)
        own = self(given, step)
        if repair.actor is None and not self._gives_boxes:
            return own
        key = real.cache_key and (real.cache_key, own.cache_key, repair.actor, self._gives_boxes)
        (found, actor_ids, _), covered = real, repair.covers_rows(real.actor_ids)
        kept, by_score = ~covered, np.argsort(-found.score, kind="stable")
        kept[by_score[np.unique(actor_ids[by_score], return_index=True)[1]]] = True
        kept &= ~(covered & (actor_ids == NO_ACTOR))
        category = np.where(
            covered, np.append(CATEGORY_OF_KIND[step.truth.actor_states.kind], 0)[actor_ids], found.category
        )
        corrected = Matched(found.replace(category=category, score=np.where(covered, 1.0, found.score)), actor_ids)
        missed = repair.covers_rows(own.actor_ids) & ~np.isin(own.actor_ids, actor_ids)
        if self._gives_boxes and missed.any():
            own = own._replace(rows=self._with_errors(own, step))
        return spliced(corrected, kept, own, missed)._replace(cache_key=key)

    def _with_errors(self, own: Matched, step: Step) -> Detections:
        """Give each actor its true box, shifted by the real detector's latest error about it, or else its usual one."""
        found, known = with_true_boxes(own.rows, own.actor_ids, step.truth), self._errors[~np.isnan(self._errors)]
        usual = complex(np.median(known.real), np.median(known.imag)) if len(known) else 0j
        errors, true = self._errors[own.actor_ids], as_points(np.asarray(found.position))
        shifted = true + np.where(np.isnan(errors), usual, errors) * _bearings(true, step)
        return found.replace(position=as_vectors(shifted))


def _bearings(points: Complexes, step: Step) -> Complexes:
    """Return the unit vectors from the ego towards (N,) complex world points."""
    return np.asarray(np.exp(1j * np.angle(points - complex(step.truth.ego.x, step.truth.ego.y))))
