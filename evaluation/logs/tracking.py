"""Runs a tracking stage over a file's detections, frame by frame. No output uses a later frame."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import yaml

from ...core.arrays import Bytes, Floats, Ints
from ...core.errors import InputError
from ...core.geometry import image_iou
from ...core.records import COASTING, STEP_SECONDS, Context, Detections, Ego, Frame, Setup, Tracks
from ...core.rig import Rig, Vehicle
from ...sim.logs import kitti_files as kitti
from ...sim.logs.drives import unmapped
from ...sim.logs.kitti_files import Objects
from ...sim.logs.kitti_geometry import as_detections, in_camera, projected
from ...sim.logs.mot_files import Boxes
from ..contract import Guarded
from ..matching import matched_keys
from ..parts import Part
from ..splicing import stack_rows
from .scoring import by_frame

Tuning = dict[str, dict[str, Any]]
"""For `cars` and for `people`: PC3T's options under `tracker`, and how image boxes are drawn."""


@cache
def bundled_tuning() -> Tuning:
    tuning: Tuning = yaml.safe_load(Path(__file__).with_name("kitti.yaml").read_bytes())
    return tuning


def _no_image(camera: int) -> Bytes:
    raise InputError("a detection file has no images.")


def follow(
    tracker: Part,
    found: Detections,
    frames: Ints,
    poses: Floats,
    dt: float,
    read_image: Callable[[int], Bytes] | None = None,
) -> tuple[Tracks, Ints, Ints, float]:
    """Every frame's tracks; each one's frame and its latest detection's row; and the seconds spent in the tracker."""
    rig, stage = Rig(cameras=Rig().cameras if read_image else ()), Guarded(tracker)
    setup, found = Setup(rig, Vehicle(), *unmapped(poses), dt=dt), found.replace(key=np.arange(len(found)))
    no_points = partial(np.empty, (0, 4), np.float32)
    if tracker.is_built_in:
        # Its kernels load at the first call.
        stage.reset(setup)
        stage.track(
            found.select(np.arange(0)), Context(0.0, Ego(0.0, 0.0, 0.0, 0.0), Frame(_no_image, no_points), setup)
        )
    stage.reset(setup)
    shown, seconds, latest, sources = [], 0.0, dict[int, int](), list[int]()
    for number, (rows, (x, y, heading)) in enumerate(zip(by_frame(frames, len(poses)), poses.tolist(), strict=True)):
        frame = Frame((lambda _, number=number: read_image(number)) if read_image else _no_image, no_points)  # type: ignore[misc]
        seen, context = (
            found.select(np.arange(rows.start, rows.stop)),
            Context(number * dt, Ego(x, y, heading, 0.0), frame, setup),
        )
        started = perf_counter()
        tracks = stage.track(seen, context)
        seconds += perf_counter() - started - frame.seconds
        keys, ids = matched_keys(tracks, seen), tracks.id.tolist()
        latest.update((track, key) for track, key in zip(ids, keys.tolist(), strict=True) if key != COASTING)
        sources += [latest.get(track, COASTING) for track in ids]
        shown.append(tracks)
    at, source = np.repeat(np.arange(len(shown)), list(map(len, shown))), np.array(sources, np.int64)
    return stack_rows(shown).select(source != COASTING), at[source != COASTING], source[source != COASTING], seconds


def _numbered(*keys: Ints) -> Ints:
    """Ids from 1, in order of first appearance."""
    _, first, which = np.unique(np.column_stack(keys), axis=0, return_index=True, return_inverse=True)
    return np.asarray(np.argsort(np.argsort(first))[which] + 1)


def tuned(tracker: Part, tuning: dict[str, Any], has_poses: bool) -> Part:
    """PC3T with the settings for recorded detections. Options that the user changed stay."""
    if tracker.name != "pc3t":
        return tracker
    usual, options = (
        Part.choose("tracking", "pc3t").options,
        tuning["tracker"] | ({} if has_poses else tuning["without_poses"]),
    )
    return replace(tracker, options=usual | options | {k: v for k, v in tracker.options.items() if v != usual[k]})


def _redrawn(
    seen: Objects, tracked: Objects, projection: Floats, corner: Floats, tuning: dict[str, Any], reshape: bool
) -> Floats:
    """(N, 4) each detection's image box, moved as its 3D box was. `corner` is the image's far one."""

    def within(boxes: Floats) -> Floats:
        return np.clip(boxes, 0, np.tile(corner, 2))

    before, boxes = within(projected(seen, projection)), seen.image_box
    boxes = np.where((boxes[:, 2:] > boxes[:, :2]).all(axis=1, keepdims=True), boxes, before)
    # A box that was projected from 3D corners is wider than a body. One that a camera detector drew is not.
    was_projected = np.array(
        [image_iou(one[None], other[None])[0, 0] > 0.9 for one, other in zip(boxes, before, strict=True)], bool
    )
    share = tuning["smoothing"] * reshape + (tracked.frame != seen.frame) * (1 - tuning["smoothing"] * reshape)
    size = seen.size + reshape * tuning["size_smoothing"] * (tracked.size - seen.size)
    size[:, 1:] *= np.where(was_projected & reshape, tuning["footprint"], 1.0)[:, None]
    moved = seen.replace(place=seen.place + share[:, None] * (tracked.place - seen.place), size=size)
    return within(boxes + within(projected(moved, projection)) - before)


def track_kitti(
    detections: Objects,
    projection: Floats,
    poses: Floats,
    has_poses: bool,
    tracker: Part,
    reshape: bool,
    tuning: Tuning,
) -> tuple[Objects, float]:
    """Each type has a tracker of its own. Also returns the seconds spent in them."""
    # The files do not give the image's size, so it is taken to reach as far as any box has so far.
    corners = np.maximum.accumulate(np.vstack([2 * projection[:2, 2], detections.image_box[:, 2:]]))
    parts, seconds = [detections.select(np.arange(0))], 0.0
    for kind in np.setdiff1d(detections.type, kitti.DONT_CARE):
        own, found = (
            tuning["people" if kind in (kitti.PEDESTRIAN, kitti.CYCLIST, kitti.SITTING) else "cars"],
            detections.select(detections.type == kind),
        )
        given = as_detections(found, poses[found.frame])
        tracks, frames, source, spent = follow(tuned(tracker, own, has_poses), given, found.frame, poses, STEP_SECONDS)
        seen, seconds = found.select(source), seconds + spent
        place, _ = in_camera(tracks.position, tracks.heading, seen.place[:, 1], poses[frames])
        rotation = (seen.rotation + poses[frames, 2] - poses[seen.frame, 2] + np.pi) % (2 * np.pi) - np.pi
        tracked = seen.replace(frame=frames, id=tracks.id, place=place, rotation=rotation, size=tracks.size[:, ::-1])
        corner = corners[np.searchsorted(detections.frame, frames, "right")]
        boxes = (
            _redrawn(seen, tracked, projection, corner, own, reshape) if tracks.image_box is None else tracks.image_box
        )
        # One that coasts out of the image has most likely left it.
        inside = ((boxes[:, 0] > 0) & (boxes[:, 2] < corner[:, 0]) & (place[:, 2] > 0)) | (frames == seen.frame)
        parts.append(tracked.replace(image_box=boxes).select(inside & (boxes[:, 2:] > boxes[:, :2]).all(axis=1)))
    tracked = stack_rows(parts)
    tracked = tracked.select(np.argsort(tracked.frame, kind="stable"))
    blank = np.zeros(len(tracked))
    return tracked.replace(id=_numbered(tracked.type, tracked.id), truncated=blank, occluded=blank), seconds


def track_mot(
    detections: Boxes, frames: int, rate: float, tracker: Part, read_image: Callable[[int], Bytes] | None
) -> tuple[Boxes, float]:
    if tracker.name == "pc3t":
        raise InputError("pc3t tracks on the ground, and MOT files have image boxes only. Use deepsort or bytetrack.")
    score = detections.score
    if score.min(initial=0) < 0 or score.max(initial=0) > 1:
        score = 0.5 + np.tanh(score / 2) / 2
    found = Detections(np.zeros(len(detections), np.int64), score, detections.image_box)
    tracks, at, source, seconds = follow(tracker, found, detections.frame, np.zeros((frames, 3)), 1 / rate, read_image)
    seen = detections.replace(score=score).select(source)
    boxes = seen.image_box if tracks.image_box is None else tracks.image_box
    return seen.replace(frame=at, id=_numbered(tracks.id), image_box=boxes), seconds
