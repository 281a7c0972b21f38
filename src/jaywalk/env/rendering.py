"""The picture that the Gymnasium environment renders: the camera above a top view of truth, tracks and forecasts."""

from dataclasses import astuple

import numpy as np
from PIL import Image, ImageDraw

from jaywalk.core.arrays import Bytes, Floats
from jaywalk.core.geometry.boxes import corners
from jaywalk.core.geometry.frames import to_ego
from jaywalk.core.world.lane_strips import lane_strips, strip_boxes
from jaywalk.core.world.road import CARRIAGEWAY
from jaywalk.loop.closed_loop import Loop
from jaywalk.sim.contact import ego_box

_WIDTH, _TOP_VIEW_HEIGHT = 640, 240
_PIXELS_PER_METRE, _METRES_BEHIND = 10.0, 12.0
_TRACK, _FORECAST = "#56b4e9", "#e69f00"


def draw_view(loop: Loop) -> Bytes:
    """Return the (H, W, 3) RGB picture of the loop's present step."""
    (frame, truth), stack_output = loop.sim_step, loop.stack_output
    top = Image.new("RGB", (_WIDTH, _TOP_VIEW_HEIGHT), "#14181d")
    pen = ImageDraw.Draw(top)

    def pixels(points: Floats) -> list[float]:
        placed = (to_ego(points, truth.ego) + np.array([_METRES_BEHIND, 0])) * (_PIXELS_PER_METRE, -_PIXELS_PER_METRE)
        flat: list[float] = (placed + np.array([0, _TOP_VIEW_HEIGHT / 2])).ravel().tolist()
        return flat

    road, states = loop.setup.road, truth.actor_states
    for boxes, colour in (
        (strip_boxes(lane_strips(road, *CARRIAGEWAY)), "#262b32"),
        (strip_boxes(lane_strips(road, "pavement")), "#3a4048"),
        (np.reshape([astuple(crossing) for crossing in road.crossings], (-1, 5)), "#3d444d"),
    ):
        away = np.hypot(boxes[:, 0] - truth.ego.x, boxes[:, 1] - truth.ego.y) - boxes[:, 3] / 2
        for outline in corners(boxes[away < _WIDTH / _PIXELS_PER_METRE]):
            pen.polygon(pixels(outline), colour)
    for outline, visible in zip(
        corners(states.boxes[states.valid]), truth.visibility.visible[states.valid], strict=True
    ):
        pen.polygon(pixels(outline), "#d8dde3" if visible else "#666e78")
    pen.polygon(pixels(corners(ego_box(truth.ego, loop.setup.vehicle))), "#009e73")
    tracks = stack_output.tracks
    outlines = corners(np.column_stack([tracks.position, tracks.heading, tracks.size[:, :2] + 0.3]))
    for outline, modes in zip(outlines, stack_output.forecasts.paths, strict=True):
        pen.polygon(pixels(outline), outline=_TRACK)
        for path in modes:
            pen.line(pixels(path), _FORECAST)
    if not loop.setup.rig.cameras:
        return np.array(top)

    camera, found = Image.fromarray(frame.image()), stack_output.detections
    if found.image_box is not None:
        for box in found.image_box[found.image_box.any(axis=1) & (True if found.camera is None else found.camera == 0)]:
            ImageDraw.Draw(camera).rectangle(np.sort(box.reshape(2, 2), axis=0).ravel().tolist(), outline=_TRACK)
    fitted = camera.resize((_WIDTH, round(camera.height * _WIDTH / camera.width)))
    return np.vstack([np.array(fitted), np.array(top)])
