"""The stages and the agent that stand for ROS 2 nodes."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any, ClassVar

import numpy as np

from jaywalk.core.assignment import UNPAIRED, greedy_pairs
from jaywalk.core.errors import InputError
from jaywalk.core.records import FORECAST_TIMES, Context, Control, Detections, Forecasts, Setup, Tracks
from jaywalk.perception.locator import BoxFitLocator
from jaywalk.prediction.constant_velocity import spread_of, straight_paths
from jaywalk.stack.adapters.ros2.settings import AgentSettings, PredictorSettings, RosSettings
from jaywalk.stack.user_code.reported import ReportedCode

if not (find_spec("cyclonedds") and find_spec("rosbags")):
    raise InputError("ROS 2 nodes need Cyclone DDS and rosbags. Install jaywalk with its extra: '.[ros2]'.")

from jaywalk.stack.adapters.ros2 import objects
from jaywalk.stack.adapters.ros2.frames import gear
from jaywalk.stack.adapters.ros2.launch import launched_files
from jaywalk.stack.adapters.ros2.messages import Message, as_nanoseconds
from jaywalk.stack.adapters.ros2.slot import Slot

_SAME_OBJECT = 3.0
"""A forecast with no known id belongs to the nearest track within this, m."""
_SPEED_RESPONSE = 0.5
"""The time constant with which the car follows a command that has only a velocity, s."""


class _Nodes:
    role: ClassVar[str]
    Settings: ClassVar[type[RosSettings]] = RosSettings

    def __init__(self, settings: RosSettings) -> None:
        self._origin, self._files = ReportedCode.being_built(), launched_files(settings)
        self._slot = Slot(self.role, settings)

    def reset(self, setup: Setup) -> None:
        """Restart the nodes, or else clear them."""
        self._origin.report((str(file), "") for file in self._files)
        self._slot.reset(setup)

    def close(self) -> None:
        """Stop the nodes."""
        self._slot.session.leave(self._slot)

    def _read[Result](self, read: Callable[..., Result], reply: Message, *arguments: Any) -> Result:
        try:
            return read(reply, *arguments)
        except ValueError as error:
            raise self._slot.error(f"answered with {error}.") from None


class RosDetector(_Nodes):
    """Nodes that turn sensor data into `DetectedObjects`."""

    role = "detection"

    def detect(self, context: Context) -> Detections:
        """Return their boxes, which need no locator."""
        return self._read(objects.read_detections, self._slot.exchange(context), context)


class RosLocator(BoxFitLocator):
    """`DetectedObjects` have positions already, so this slot has no nodes. It fits boxes only for a repair."""

    Settings = RosSettings

    def __init__(self, settings: RosSettings) -> None:
        """Take the same options as the detector, which uses them."""
        super().__init__()


class RosTracker(_Nodes):
    """Nodes that turn `DetectedObjects` into `TrackedObjects`, or straight into `PredictedObjects`."""

    role = "tracking"

    def track(self, detections: Detections, context: Context) -> Tracks:
        """Return their tracks."""
        reply = self._slot.exchange(context, detections)
        return self._read(objects.read_tracks, reply, context, self._slot.session.ids)


class RosPerceiver(_Nodes):
    """Nodes that turn sensor data into `TrackedObjects`, or straight into `PredictedObjects`."""

    role = "perception"

    def perceive(self, context: Context) -> Tracks:
        """Return their tracks."""
        reply = self._slot.exchange(context)
        return self._read(objects.read_tracks, reply, context, self._slot.session.ids)


class RosPredictor(_Nodes):
    """Nodes that end in `PredictedObjects`."""

    role, Settings = "prediction", PredictorSettings

    def predict(self, tracks: Tracks, context: Context) -> Forecasts:
        """Return their forecast for each track, and a straight line where they have none.

        Nodes that do their own tracking cannot be given the repaired tracks. Their forecasts are then moved by
        as much as each track's position and velocity differ from theirs.
        """
        slot = self._slot
        reply = slot.exchange(context, tracks)
        are_given = "tracks" in slot.wiring.inputs
        share_ids = not (are_given or slot.wiring.inputs) and slot.upstream is not None
        ids = slot.session.ids if share_ids else {}
        theirs, paths = self._read(objects.read_forecasts, reply, context, ids)
        own_ids = [ids.get(objects.uuid_of(each), -1) for each in tracks.id] if are_given else tracks.id
        distance = np.linalg.norm(tracks.position[:, None] - theirs.position, axis=2)
        same_id = np.equal.outer(own_ids, theirs.id) & (are_given or share_ids)
        pairs = greedy_pairs(np.where(same_id, -1.0, np.where(distance < _SAME_OBJECT, distance, np.inf)))

        straight, modes = straight_paths(tracks), max((len(weights) for _, weights in paths), default=1)
        centres, weights = np.repeat(straight[:, None], modes, axis=1), np.zeros((len(tracks), modes))
        weights[:, 0], their_straight = 1.0, straight_paths(theirs)
        for row in np.flatnonzero(pairs != UNPAIRED):
            found, chances = paths[pairs[row]]
            shift = 0.0 if are_given else straight[row] - their_straight[pairs[row]]
            centres[row, : len(chances)], weights[row, : len(chances)] = found + shift, chances
        spread = np.broadcast_to(spread_of(tracks)[:, None], (len(tracks), modes, len(FORECAST_TIMES)))
        return Forecasts(centres, weights, spread)


class RosAgent(_Nodes):
    """Nodes that end in `Control`."""

    role, Settings = "agent", AgentSettings

    def __init__(self, settings: AgentSettings) -> None:
        super().__init__(settings)
        self._may_steer = settings.steers

    def reset(self, setup: Setup) -> None:
        """Restart the nodes, or else clear them."""
        self._steers, self._gives_accel, self._gives_speed = bool(self._may_steer), False, False
        super().reset(setup)

    def act(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Control:
        """Return their command. A zero may be a field that they do not use, until they have once filled it in."""
        reply, sign = self._slot.exchange(context, tracks, forecasts), gear(context.setup)
        along, across = reply.longitudinal, reply.lateral
        self._gives_accel |= bool(along.is_defined_acceleration or along.acceleration)
        self._gives_speed |= bool(along.velocity)
        self._steers |= self._may_steer is None and bool(across.steering_tire_angle or as_nanoseconds(across.stamp))
        accel = sign * along.acceleration
        if self._gives_speed and not self._gives_accel:
            accel = (sign * along.velocity - context.ego.speed) / _SPEED_RESPONSE
        return Control(accel, sign * across.steering_tire_angle if self._steers else None)
