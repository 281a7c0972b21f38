"""The ROS message types that jaywalk speaks, and their encoding as CDR."""

from functools import cache
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

Message = Any
"""An instance of one of the type store's classes, which are made at run time."""

NANOSECONDS = 10**9
_PERCEPTION, _CONTROL = "autoware_perception_msgs", "autoware_control_msgs"
_TIMES = {"stamp": "Time", "control_time": "Time"}


def _object(kinematics: str) -> dict[str, str]:
    return {
        "existence_probability": "float32",
        "classification": "ObjectClassification[]",
        "kinematics": kinematics,
        "shape": "Shape",
    }


_AUTOWARE: dict[str, dict[str, dict[str, str]]] = {
    _PERCEPTION: {
        **{
            f"{kind}Objects": {"header": "Header", "objects": f"{kind}Object[]"}
            for kind in ("Detected", "Tracked", "Predicted")
        },
        "DetectedObject": _object("DetectedObjectKinematics"),
        "TrackedObject": {"object_id": "UUID", **_object("TrackedObjectKinematics")},
        "PredictedObject": {"object_id": "UUID", **_object("PredictedObjectKinematics")},
        "ObjectClassification": {"label": "uint8", "probability": "float32"},
        "Shape": {"type": "uint8", "footprint": "Polygon", "dimensions": "Vector3"},
        "DetectedObjectKinematics": {
            "pose_with_covariance": "PoseWithCovariance",
            "has_position_covariance": "bool",
            "orientation_availability": "uint8",
            "twist_with_covariance": "TwistWithCovariance",
            "has_twist": "bool",
            "has_twist_covariance": "bool",
        },
        "TrackedObjectKinematics": {
            "pose_with_covariance": "PoseWithCovariance",
            "twist_with_covariance": "TwistWithCovariance",
            "acceleration_with_covariance": "AccelWithCovariance",
            "orientation_availability": "uint8",
            "is_stationary": "bool",
        },
        "PredictedObjectKinematics": {
            "initial_pose_with_covariance": "PoseWithCovariance",
            "initial_twist_with_covariance": "TwistWithCovariance",
            "initial_acceleration_with_covariance": "AccelWithCovariance",
            "predicted_paths": "PredictedPath[]",
        },
        "PredictedPath": {"path": "Pose[]", "time_step": "Duration", "confidence": "float32"},
    },
    _CONTROL: {
        "Control": {**_TIMES, "lateral": "Lateral", "longitudinal": "Longitudinal"},
        "Lateral": {
            **_TIMES,
            **dict.fromkeys(("steering_tire_angle", "steering_tire_rotation_rate"), "float32"),
            "is_defined_steering_tire_rotation_rate": "bool",
        },
        "Longitudinal": {
            **_TIMES,
            **dict.fromkeys(("velocity", "acceleration", "jerk"), "float32"),
            **dict.fromkeys(("is_defined_acceleration", "is_defined_jerk"), "bool"),
        },
    },
}
"""By package and type, each field's type, in the order of the wire."""
_STANDARD = ("builtin_interfaces", "std_msgs", "geometry_msgs", "sensor_msgs", "nav_msgs", "rosgraph_msgs", "tf2_msgs")

STORE = get_typestore(Stores.ROS2_JAZZY)
FULL_NAMES = {
    **{name.rpartition("/")[2]: name for name in STORE.types if name.partition("/")[0] in _STANDARD},
    "UUID": "unique_identifier_msgs/msg/UUID",
    **{name: f"{package}/msg/{name}" for package, types in _AUTOWARE.items() for name in types},
}
"""Each type by its short name, as in `Pose` for `geometry_msgs/msg/Pose`."""


def _definition(fields: dict[str, str]) -> str:
    parts = ((name, *kind.partition("[")) for name, kind in fields.items())
    return "\n".join(f"{FULL_NAMES.get(kind, kind)}{bracket}{rest} {name}" for name, kind, bracket, rest in parts)


STORE.register(
    {
        full_name: parsed
        for types in _AUTOWARE.values()
        for name, fields in types.items()
        for full_name, parsed in get_types_from_msg(_definition(fields), FULL_NAMES[name]).items()
    }
)


def _default(kind: Nodetype, detail: Any) -> Any:
    if kind == Nodetype.BASE:
        return "" if detail[0] == "string" else 0
    if kind == Nodetype.NAME:
        return STORE.types[detail](**_defaults(detail))
    (item_kind, item), length = detail
    is_numeric = item_kind == Nodetype.BASE and item[0] != "string"
    return np.zeros(length if kind == Nodetype.ARRAY else 0, item[0]) if is_numeric else []


@cache
def _defaults(full_name: str) -> dict[str, Any]:
    defaults = {name: _default(*field) for name, field in STORE.fielddefs[full_name][1]}
    return defaults | {"w": 1.0} if full_name == FULL_NAMES["Quaternion"] else defaults


def new(kind: str, /, *first: Any, **named: Any) -> Message:
    """Build a message by its type's short name. Fields that are left out share their default, so never change one."""
    defaults = _defaults(full_name := FULL_NAMES[kind])
    if len(first) == len(defaults):
        return STORE.types[full_name](*first)
    return STORE.types[full_name](**defaults | dict(zip(defaults, first, strict=False)) | named)


def encode(message: Message) -> bytes:
    """Return a message as it goes on the wire."""
    return bytes(STORE.serialize_cdr(message, message.__msgtype__))


def decode(data: bytes, kind: str) -> Message:
    """Undo `encode`. Raise `rosbags.serde.SerdeError` if the bytes are no message of that type."""
    return STORE.deserialize_cdr(data, FULL_NAMES[kind])


def as_time(nanoseconds: int, kind: str = "Time") -> Message:
    """Return a `Time` or a `Duration`."""
    return new(kind, *divmod(nanoseconds, NANOSECONDS))


def as_nanoseconds(time: Message) -> int:
    """Undo `as_time`."""
    return int(time.sec * NANOSECONDS + time.nanosec)


def header(stamp: int, frame: str) -> Message:
    """Return a `Header`, whose stamp is given in ns."""
    return new("Header", as_time(stamp), frame)
