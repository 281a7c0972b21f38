"""Converts between jaywalk's records and Autoware's lists of objects.

Autoware gives the middle of each box, and an object's velocity over the ground in that object's own frame.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.geometry.frames import rotation
from jaywalk.core.records import FORECAST_TIMES, Context, Detections, Forecasts, Tracks
from jaywalk.core.world.kinds import CATEGORY_SIZE, Category
from jaywalk.prediction.constant_velocity import straight_paths
from jaywalk.prediction.resampling import resampling
from jaywalk.stack.adapters.ros2.frames import MAP, Placement, in_map, level_pose
from jaywalk.stack.adapters.ros2.messages import NANOSECONDS, Message, as_nanoseconds, as_time, header, new
from jaywalk.stack.validation import _USUAL_COVARIANCE as USUAL_COVARIANCE

_LABELS = {
    Category.UNKNOWN: (0, 8, 9),
    Category.CAR: (1,),
    Category.HEAVY: (3, 2, 4),
    Category.MOTORCYCLIST: (5,),
    Category.CYCLIST: (6,),
    Category.PEDESTRIAN: (7,),
}
"""Autoware's labels for each category. jaywalk sends the first."""
_CATEGORIES = {label: category for category, labels in _LABELS.items() for label in labels}
_NO_OBSTACLES = (10, 11)
"""The labels of what a car can drive over or under."""
_BOX, _CYLINDER, _POLYGON = range(3)
_SIGN_UNKNOWN, _AVAILABLE = 1, 2
_MOVING = 0.5
"""Above this speed, m/s, an object's velocity tells which way it faces."""
_PATH_STEP = round(FORECAST_TIMES[0] * NANOSECONDS)
_UUID_PREFIX = b"jaywalk\0"
_MEMBERS = ("pose", "twist", "acceleration")

Ids = dict[bytes, int]
"""The track id of each UUID that the nodes have used in an episode."""
Paths = tuple[Floats, Floats]
"""One object's (K, T, 2) centres at `FORECAST_TIMES`, m, world frame, and their (K,) probabilities."""


def uuid_of(track_id: int) -> bytes:
    """Return the UUID under which jaywalk sends a track."""
    return _UUID_PREFIX + int(track_id).to_bytes(8, "big", signed=True)


def _covariance(xy: Floats | None) -> Floats:
    """Return the (36,) covariance of a pose or a twist, given its (2, 2) part for x and y."""
    matrix = np.zeros((6, 6))
    matrix[:2, :2] = 0.0 if xy is None else xy
    return matrix.ravel()


def _body(rows: Any, row: int, heading: float) -> tuple[list[Message], Message, Message]:
    """Return the classification, the pose with its covariance, and the shape of a detection or a track."""
    size, covariance = rows.size[row], None if rows.covariance is None else rows.covariance[row, :2, :2]
    return (
        [new("ObjectClassification", _LABELS[rows.category[row]][0], 1.0)],
        new("PoseWithCovariance", level_pose(*rows.position[row], heading, size[2] / 2), _covariance(covariance)),  # type: ignore[call-arg]
        new("Shape", _BOX, dimensions=new("Vector3", *size)),
    )


def detected_objects(rows: Detections | Tracks, stamp: int) -> Message:
    """Return located detections, or tracks in their place, as `DetectedObjects` in the map."""
    objects, scores = [], rows.score if isinstance(rows, Detections) else np.ones(len(rows))
    for row, score in enumerate(scores):
        classes, pose, shape = _body(rows, row, np.asarray(rows.heading)[row])
        kinematics = new("DetectedObjectKinematics", pose, rows.covariance is not None, _SIGN_UNKNOWN)
        objects.append(new("DetectedObject", score, classes, kinematics, shape))
    return new("DetectedObjects", header(stamp, MAP), objects)


def _tracked_object(tracks: Tracks, row: int) -> Message:
    heading, velocity = float(tracks.heading[row]), tracks.velocity[row]
    along = velocity @ (math.cos(heading), math.sin(heading))
    heading += math.pi * (along < -_MOVING)
    axes, accel = rotation(heading), np.zeros(2) if tracks.accel is None else tracks.accel[row]
    covariance = None if tracks.covariance is None else axes.T @ tracks.covariance[row, 2:, 2:] @ axes
    classes, pose, shape = _body(tracks, row, heading)
    kinematics = new(
        "TrackedObjectKinematics",
        pose,
        new("TwistWithCovariance", new("Twist", new("Vector3", *velocity @ axes, 0.0)), _covariance(covariance)),
        new("AccelWithCovariance", new("Accel", new("Vector3", *accel @ axes, 0.0))),
        _AVAILABLE if abs(along) > _MOVING else _SIGN_UNKNOWN,
        False,
    )
    object_id = new("UUID", np.frombuffer(uuid_of(tracks.id[row]), np.uint8))
    return new("TrackedObject", object_id, 1.0, classes, kinematics, shape)


def tracked_objects(tracks: Tracks, stamp: int) -> Message:
    """Return tracks as `TrackedObjects` in the map."""
    return new("TrackedObjects", header(stamp, MAP), [_tracked_object(tracks, row) for row in range(len(tracks))])


def _predicted_path(start: Message, centres: Floats, weight: float) -> Message:
    poses, z = [start], start.position.z
    for x, y in centres.tolist():
        last = poses[-1]
        dx, dy = x - last.position.x, y - last.position.y
        if math.hypot(dx, dy) > _MOVING * FORECAST_TIMES[0]:
            poses.append(level_pose(x, y, math.atan2(dy, dx), z))
        else:
            poses.append(new("Pose", new("Point", x, y, z), last.orientation))
    return new("PredictedPath", poses, as_time(_PATH_STEP, "Duration"), weight)


def predicted_objects(tracks: Tracks, forecasts: Forecasts, stamp: int) -> Message:
    """Return tracks with their forecasts as `PredictedObjects` in the map. A path begins with the present pose."""
    objects = []
    for row in range(len(tracks)):
        tracked = _tracked_object(tracks, row)
        state = [getattr(tracked.kinematics, f"{member}_with_covariance") for member in _MEMBERS]
        modes = zip(forecasts.paths[row], forecasts.weights[row], strict=True)
        paths = [_predicted_path(state[0].pose, centres, weight) for centres, weight in modes if weight > 0]
        kinematics = new("PredictedObjectKinematics", *state, paths)
        objects.append(
            new("PredictedObject", tracked.object_id, 1.0, tracked.classification, kinematics, tracked.shape)
        )
    return new("PredictedObjects", header(stamp, MAP), objects)


def _label(item: Message) -> int:
    return int(max(item.classification, key=lambda each: each.probability).label) if item.classification else 0


def _member(item: Message, name: str) -> Message:
    """Return the pose, twist or acceleration of an object of any of the three kinds, with its covariance."""
    prefix = "initial_" * item.__msgtype__.endswith("PredictedObject")
    return getattr(item.kinematics, f"{prefix}{name}_with_covariance")


def _vectors(vectors: list[Message], what: str, names: str = "xyz") -> Floats:
    array = np.array([[getattr(each, name) for name in names] for each in vectors], float).reshape(-1, len(names))
    if not np.isfinite(array).all():
        raise ValueError(f"NaN or infinity in {what}")
    return array


def _extent(shape: Message) -> list[float]:
    """Return the length, width and height of a shape's box, and the x and y of its middle in the object's frame."""
    length, width, height = shape.dimensions.x, shape.dimensions.y, shape.dimensions.z
    if shape.type not in (_BOX, _CYLINDER, _POLYGON):
        raise ValueError(f"the unknown shape type {shape.type}")
    if shape.type == _POLYGON and shape.footprint.points:
        corners = _vectors(shape.footprint.points, "a footprint", "xy")
        return [*np.ptp(corners, axis=0), height, *(corners.min(axis=0) + corners.max(axis=0)) / 2]
    return [length, length if shape.type == _CYLINDER else width, height, 0.0, 0.0]


def _ground_covariance(members: list[Message], axes: Floats) -> Floats:
    """Return (N, 2, 2) in the map, from covariances in frames with these (N, 3, 3) or (3, 3) axes."""
    matrices = np.array([each.covariance for each in members]).reshape(-1, 6, 6)[:, :3, :3]
    return np.asarray(axes @ matrices @ np.swapaxes(axes, -1, -2))[:, :2, :2]


class _Bodies(NamedTuple):
    """What the three kinds of list have in common, in the world frame."""

    objects: list[Message]
    frame: Placement
    axes: Floats
    """(N, 3, 3) of each object's own frame."""
    offset: Floats
    """(N, 2) from its pose to the middle of its box, m."""
    columns: dict[str, Any]
    covariance: Floats
    """(N, 2, 2) of its position, m²."""


def _bodies(message: Message, context: Context) -> _Bodies:
    return bodies_in(message, in_map(message.header.frame_id if message.objects else MAP, context))


def bodies_in(message: Message, frame: Placement) -> _Bodies:
    """Read any list of objects, given where its frame lies. Raise `ValueError` with what is wrong in it."""
    objects = [item for item in message.objects if _label(item) not in _NO_OBSTACLES]
    members = [_member(item, "pose") for item in objects]
    quaternions = _vectors([each.pose.orientation for each in members], "an orientation", "xyzw")
    # An orientation that is not available may be all zeros.
    quaternions[~quaternions.any(axis=1), 3] = 1.0
    axes = frame.axes @ Rotation.from_quat(quaternions).as_matrix()
    extents = np.array([_extent(item.shape) for item in objects]).reshape(-1, 5)
    if not (np.isfinite(extents).all() and (extents[:, :3] >= 0).all()):
        raise ValueError("a shape whose dimensions are negative, NaN or infinite")
    offset = np.einsum("nij,nj->ni", axes[:, :2, :2], extents[:, 3:])
    origins = _vectors([each.pose.position for each in members], "a position") @ frame.axes.T + frame.origin
    category: Ints = np.array([_CATEGORIES.get(_label(item), Category.UNKNOWN) for item in objects], np.int64)
    columns = {
        "category": category,
        "position": origins[:, :2] + offset,
        "size": np.where(extents[:, :3] > 0, extents[:, :3], CATEGORY_SIZE[category]),
        "heading": np.arctan2(axes[:, 1, 0], axes[:, 0, 0]),
    }
    return _Bodies(objects, frame, axes, offset, columns, _ground_covariance(members, frame.axes))


def score_of(item: Message) -> float:
    """Return an object's score. A node that has none leaves it at zero."""
    return float(item.existence_probability or 1.0)


def faces_backwards(item: Message) -> bool:
    """Tell whether an object, whose front its tracker cannot tell from its rear, moves against its orientation."""
    is_open = getattr(item.kinematics, "orientation_availability", _AVAILABLE) != _AVAILABLE
    return bool(is_open and _member(item, "twist").twist.linear.x < -_MOVING)


def read_detections(message: Message, context: Context) -> Detections:
    """Read `DetectedObjects`. Raise `ValueError` with what is wrong in them."""
    bodies = _bodies(message, context)
    is_given = np.array([item.kinematics.has_position_covariance for item in bodies.objects], bool)
    is_given &= bodies.covariance.any(axis=(1, 2))
    covariance = np.where(is_given[:, None, None], bodies.covariance, USUAL_COVARIANCE)
    score = np.array([*map(score_of, bodies.objects)], float)
    return Detections(score=score, covariance=covariance, **bodies.columns)


def _ids(objects: list[Message], ids: Ids) -> Ints:
    uuids = [item.object_id.uuid.tobytes() for item in objects]
    if len(set(uuids)) < len(uuids):
        raise ValueError("two objects with the same object_id")
    return np.array([ids.setdefault(uuid, len(ids)) for uuid in uuids], np.int64)


def _tracks(bodies: _Bodies, ids: Ids) -> Tracks:
    twists = [_member(item, "twist") for item in bodies.objects]
    velocity = _vectors([each.twist.linear for each in twists], "a twist")
    accel = _vectors([_member(item, "acceleration").accel.linear for item in bodies.objects], "an acceleration")
    covariance = np.zeros((len(twists), 4, 4))
    covariance[:, :2, :2], covariance[:, 2:, 2:] = bodies.covariance, _ground_covariance(twists, bodies.axes)
    return Tracks(
        id=_ids(bodies.objects, ids),
        velocity=np.einsum("nij,nj->ni", bodies.axes[:, :2], velocity),
        accel=np.einsum("nij,nj->ni", bodies.axes[:, :2], accel),
        covariance=covariance if covariance.any() else None,
        **bodies.columns,
    )


def read_tracks(message: Message, context: Context, ids: Ids) -> Tracks:
    """Read `TrackedObjects`, or the present state in `PredictedObjects`. Raise `ValueError` with what is wrong."""
    return _tracks(_bodies(message, context), ids)


def _centres(path: Message, frame: Placement) -> Floats:
    """Return (T, 2) where a path is at `FORECAST_TIMES`, in the map. Past its end it goes straight on."""
    places = (_vectors([pose.position for pose in path.path], "a predicted path") @ frame.axes.T + frame.origin)[:, :2]
    if len(places) == 1:
        return np.tile(places, (len(FORECAST_TIMES), 1))
    if (step := as_nanoseconds(path.time_step) / NANOSECONDS) <= 0:
        raise ValueError(f"a predicted path whose time_step is {step:g} s")
    matrix = resampling(step * np.arange(1, len(places)), FORECAST_TIMES)
    return np.asarray(places[0] + matrix.T @ (places[1:] - places[0]))


def read_forecasts(message: Message, context: Context, ids: Ids) -> tuple[Tracks, list[Paths]]:
    """Read `PredictedObjects` as tracks, and the paths of each. An object that has none goes straight on."""
    tracks, forecasts = _tracks(bodies := _bodies(message, context), ids), []
    for item, offset, straight in zip(bodies.objects, bodies.offset, straight_paths(tracks), strict=True):
        paths = [path for path in item.kinematics.predicted_paths if path.path]
        centres = [_centres(path, bodies.frame) + offset for path in paths] or [straight]
        weights = np.array([path.confidence for path in paths], float)
        if not (np.isfinite(weights).all() and (weights >= 0).all()):
            raise ValueError("a predicted path whose confidence is negative, NaN or infinite")
        weights = weights if weights.any() else np.ones(len(centres))
        forecasts.append((np.array(centres), weights / weights.sum()))
    return tracks, forecasts
