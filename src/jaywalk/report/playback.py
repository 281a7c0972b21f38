"""Build the data for a page's player: each frame's images, points, ground truth, detections, tracks and forecasts."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from jaywalk.core.arrays import Array, Floats, Floats32, Ints
from jaywalk.core.records import Forecasts, Frame
from jaywalk.core.world.kinds import CATEGORY_NAMES
from jaywalk.loop.recording import Recording
from jaywalk.report.figures import data_url
from jaywalk.sim.actor_states import Prop

_ACTOR_RANGE = 70.0
_MAX_POINTS = {True: 2200, False: 700}
"""The most LiDAR points to keep in a frame: above the ground (True), and on it (False)."""
_MAX_IMAGE_SIDE = 960


def _rounded(values: Array) -> Any:
    return np.round(values, 2).tolist()


def _jpeg(frame: Frame, camera: int) -> str:
    image, buffer = Image.fromarray(frame.image(camera)), io.BytesIO()
    image.thumbnail((_MAX_IMAGE_SIDE, _MAX_IMAGE_SIDE))
    image.save(buffer, "JPEG", quality=75)
    return data_url(buffer.getvalue(), "image/jpeg")


def _packed_points(points: Floats32, above_ground: bool) -> str:
    """Encode one point for each 15 cm square as a pair of little-endian int16: x and y in centimetres, ego frame."""
    x, y, z = points[:, :3].T
    chosen = np.flatnonzero(((z > 0.3) == above_ground) & (z < 2.7) & (x > -15) & (x < 50) & (np.abs(y) < 16))
    cells = (x[chosen] / 0.15).astype(np.int32) * 1000 + (y[chosen] / 0.15).astype(np.int32)
    chosen = chosen[np.unique(cells, return_index=True)[1]]
    chosen = chosen[:: len(chosen) // _MAX_POINTS[above_ground] + 1]
    return base64.b64encode((100 * points[chosen, :2]).astype("<i2").tobytes()).decode()


def _heat_maps(forecasts: Forecasts) -> list[dict[str, Any]]:
    if forecasts.heat is None or forecasts.heat_box is None:
        return []
    grids = zip(forecasts.heat_box, np.rint(100 * forecasts.heat).astype(int), strict=True)
    return [{"box": _rounded(box), "percent": grid.tolist()} for box, grid in grids if box.any()]


def _actor_ids(recording: Recording, step: int, actors: Ints, positions: Floats) -> Ints:
    """Return (N,) actor ids, with -1 for a false positive and -2 for an object where a log has no labels."""
    return (
        np.where((actors < 0) & ~recording.is_labelled(step, positions), -2, actors)
        if recording.is_labelled
        else actors
    )


def _frame_data(recording: Recording, step: int, frame: Frame) -> dict[str, Any]:
    perception, rig = recording.perception, recording.setup.rig
    assert perception is not None
    detections = perception.detections.select(np.arange(*np.searchsorted(perception.detections.step, [step, step + 1])))
    rows = np.arange(*np.searchsorted(perception.track_step, [step, step + 1]))
    tracks, forecasts = perception.tracks.select(rows), perception.forecasts.select(rows)
    boxes = recording.boxes[step]
    near = np.flatnonzero(
        (np.hypot(*(boxes[:, :2] - recording.ego[step, :2]).T) < _ACTOR_RANGE + boxes[:, 3:].max(1) / 2)
        & recording.valid[step]
    )
    boxed = detections.select(detections.image_box[:, 3] > detections.image_box[:, 1])
    box_actor_ids = _actor_ids(recording, step, boxed.actor, boxed.position)
    track_actor_ids = _actor_ids(recording, step, perception.track_actor[rows], tracks.position)
    return {
        "time": recording.times[step],
        "ego": np.round(recording.ego_boxes[step], 4).tolist(),
        "kph": round(3.6 * recording.ego[step, 3]),
        "images": [_jpeg(frame, camera) for camera in range(len(rig.cameras))],
        "points": [_packed_points(frame.points, above_ground) for above_ground in (False, True)],
        "actors": _rounded(np.column_stack([recording.boxes[step, near], near, recording.visible[step, near]])),
        "boxes": _rounded(np.column_stack([boxed.image_box, boxed.camera, boxed.category, boxed.score, box_actor_ids])),
        "tracks": _rounded(np.column_stack([tracks.position, tracks.heading, tracks.size[:, :2], track_actor_ids])),
        "paths": _rounded(forecasts.paths[:, :, ::2]),
        "weights": _rounded(forecasts.weights),
        "spread": _rounded(forecasts.spread[:, :, -1]),
        "heat": _heat_maps(forecasts),
    }


def playback(recording: Recording, victim: int | None) -> dict[str, Any]:
    """Return one recording as the JSON data that player.js draws. `victim` is the id of an actor to highlight."""
    road, props = recording.setup.road, recording.props
    solid = props.select(~np.isin(props.kind, (Prop.TREE, Prop.LAMP, Prop.SIGN, Prop.SIGNAL)))
    return {
        "cameras": [[camera.width, camera.height] for camera in recording.setup.rig.cameras],
        "categories": CATEGORY_NAMES,
        "victim": None if victim is None else {"actor": victim, "label": recording.actor_label(victim)},
        "lanes": [
            {"kind": lane.kind, "width": lane.width, "points": _rounded(lane.centre.points)} for lane in road.lanes
        ],
        "crossings": [[c.x, c.y, c.heading, c.length, c.width] for c in road.crossings],
        "props": _rounded(np.column_stack([solid.position[:, :2], solid.heading, solid.size[:, :2]])),
        "ending": recording.outcome.ending.replace("_", " "),
        "frames": [_frame_data(recording, step, frame.unread()) for step, frame in recording.frames.items()],
    }
