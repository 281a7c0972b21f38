"""One slot's exchange with the nodes: it publishes a step, and waits for the reply that bears its stamp."""

import logging
import math
from collections.abc import Callable, Mapping
from functools import partial
from time import monotonic, sleep

import numpy as np
from rosbags.serde import SerdeError

from jaywalk.core.errors import StageError
from jaywalk.core.records import Context, Detections, Forecasts, Setup, Tracks
from jaywalk.stack.adapters.ros2 import objects
from jaywalk.stack.adapters.ros2.messages import FULL_NAMES, Message, decode
from jaywalk.stack.adapters.ros2.sensors import sensor_sources, state_sources
from jaywalk.stack.adapters.ros2.session import ROLES, Session
from jaywalk.stack.adapters.ros2.settings import CLOCK, RELAY, TF, RosSettings
from jaywalk.stack.adapters.ros2.stamps import is_same, stamp_of, what_is_wrong
from jaywalk.stack.adapters.ros2.wiring import KINDS, Wiring, absence, mismatch, remap
from jaywalk.stack.timeout import allowed_seconds

_INPUTS = {
    "tracking": ("detections",),
    "prediction": ("tracks", "detections"),
    "agent": ("detections", "tracks", "forecasts"),
}
_OUTPUTS = {
    "detection": ("detections",),
    "tracking": ("tracks", "forecasts"),
    "perception": ("tracks", "forecasts"),
    "prediction": ("forecasts",),
    "agent": ("control",),
}
_CHAIN = ("sensors", *KINDS)
_POLL_SECONDS = 0.02
_HEAD_START, _HEAD_START_ON_TIMER = 0.001, 0.005
"""DDS keeps no order between topics, so what a node needs first is sent this much earlier, s."""
_PROBE_SECONDS, _PROBES, _REPEAT_SECONDS = 1.0, 2, 0.25
"""Nodes run on a timer if they twice give no answer for the first time while the clock stands still, or if they then
answer again within the last."""
_GRACE_SECONDS = 2.0
"""How long a right stamp may still follow a wrong one."""
_RESEND_SECONDS, _SENSOR_RESEND_SECONDS = 5.0, 1.0
"""A node that has only paused gets the step twice. Sensor data is large and does get lost, so it is resent sooner."""


class Slot:
    """The nodes in one role."""

    def __init__(self, role: str, settings: RosSettings) -> None:
        self.role, self.settings, self._topics = role, settings, settings.topics
        # Nodes that answer their input are probed too, since only those that stamp by their clock may be a tick late.
        self._trigger: str | None = "clock" if settings.trigger == "clock" else None
        self._silent_probes, self._stamps_by_clock = 0, False
        self._slowest: float | None = None
        self._resent: set[str] = set()
        # A message of its own is better than the one that the loop gives at its limit.
        self._timeout = min(settings.timeout, 0.9 * allowed_seconds() or math.inf)
        self.session = Session.of(self)

    def reset(self, setup: Setup) -> None:
        """Begin an episode. A stage waits for its nodes only in its first step, so that all launches start together."""
        self.session.join(self, setup)
        if self.role == "agent":
            self.session.prepare()

    def open(self, setup: Setup) -> None:
        """Advertise and subscribe, if possible before the nodes start, which then know of jaywalk from the outset."""
        self._state, self._sensors = state_sources(self.settings), sensor_sources(self.settings, setup)
        self._sent_types = {topic: source.kind for topic, source in (self._state | self._sensors).items()}
        for name in _INPUTS.get(self.role, ()):
            topic = getattr(self._topics, name)
            self._sent_types |= dict.fromkeys((topic, RELAY + topic), KINDS[name])
        self._received_types = {getattr(self._topics, name): KINDS[name] for name in _OUTPUTS[self.role]}
        for topic, kind in self._sent_types.items():
            self.session.dds.advertise(topic, kind)
        self._subscribe()

    def _subscribe(self) -> None:
        for topic, kind in self._received_types.items():
            self.session.dds.subscribe(topic, kind)

    @property
    def upstream(self) -> "Slot | None":
        """The nearest earlier slot that has the same nodes in this episode."""
        earlier = [slot for slot in self.session.expected if ROLES.index(slot.role) < ROLES.index(self.role)]
        return earlier[-1] if earlier else None

    @property
    def _inputs(self) -> tuple[str, ...]:
        names = _INPUTS.get(self.role, ())
        if chosen := getattr(self.settings, "input", None):
            names = tuple(name for name in names if name == chosen)
        first = _CHAIN.index(_OUTPUTS[upstream.role][0]) if (upstream := self.upstream) else 0
        # An earlier slot has fed the nodes already, up to its own output.
        return tuple(name for name in names if _CHAIN.index(name) >= first)

    def _find_wiring(self) -> Wiring:
        wiring = Wiring.found(self.session.dds, self._topics, self._inputs, _OUTPUTS[self.role])
        if self.role != "prediction" or not wiring.inputs:
            return wiring
        # The predictor takes one input, and the nearest that it listens to.
        nearest = next(name for name in self._inputs if name in wiring.inputs or name in wiring.bypassed)
        return wiring._replace(inputs={name: topic for name, topic in wiring.inputs.items() if name == nearest})

    def _missing(self, wiring: Wiring) -> str | None:
        dds = self.session.dds
        if wiring.output is None:
            return absence(dds, self._topics, _OUTPUTS[self.role], publishes=True)
        enough = {"tracking": [], "agent": [*self._sensors, *self._state, CLOCK]}.get(self.role, list(self._sensors))
        is_fed = self.role == "prediction" and self.upstream is not None
        if wiring.inputs or wiring.bypassed or is_fed or any(map(dds.subscribers, enough)):
            return None
        if self._inputs or self._topics.lidar in self._sensors:
            return absence(dds, self._topics, self._inputs or ("lidar",), publishes=False)
        return f"do not subscribe to {' or '.join(self._sensors)}."

    def _conflict(self, wiring: Wiring, has_objects: bool = False) -> str | None:
        dds = self.session.dds
        for topic in (CLOCK, *self._state, *self._sensors):
            if topic != TF and dds.publishers(topic):
                return f"publish {topic}, which is jaywalk's to publish. Leave that node out, or rename the topic."
        if wiring.output and len(dds.publishers(topic := getattr(self._topics, wiring.output))) > 1:
            return f"have several publishers on {topic}, so it is unclear which one answers. Leave one."
        # An agent that is given no objects may be a whole stack, whose inner topics are its own business.
        if wiring.bypassed and not wiring.inputs and (self.role != "agent" or has_objects or self.upstream):
            whole = {"prediction": "set `input` to where it begins", "agent": "use `--stack sensors`"}.get(self.role)
            advice = f" To test the whole run of nodes as one, {whole}." if whole else ""
            return remap(getattr(self._topics, wiring.bypassed[0])) + advice
        return None

    def await_nodes(self) -> None:
        """Wait until the nodes are there and complete. Raise `StageError` if they are wrongly connected."""
        session, started = self.session, monotonic()
        while True:
            session.show_clock(session.clock)
            session.receive(_POLL_SECONDS)
            self._subscribe()
            self._check_launch()
            if problem := mismatch(session.dds, self._sent_types, self._received_types):
                raise self.error(problem)
            missing, is_late = self._missing(wiring := self._find_wiring()), monotonic() - started > self._timeout
            if missing and is_late:
                raise self.error(self._not_found() if not session.dds.endpoints else f"{missing} {self._waited}")
            if not missing and (is_late or session.is_settled(self.settings.settle)):
                break
        if problem := self._conflict(wiring):
            raise self.error(problem)
        has_spoken = session.inbox.get(getattr(self._topics, str(wiring.output)))
        if has_spoken and session.restarts and self.settings.trigger is None:
            self._trigger = self._trigger or "clock"
        self.wiring = wiring

    @property
    def _waited(self) -> str:
        return f"jaywalk waited {self._timeout:g} s; the option `timeout` sets that."

    def _not_found(self) -> str:
        problem = f"never appeared in DDS domain {self.session.domain}. {self._waited}"
        if self.settings.launch is not None:
            return f"{problem} The launch must keep its ROS_DOMAIN_ID, and use Cyclone DDS or Fast DDS."
        if self.settings.discovery == "network":
            return problem
        return f"{problem} Give a `launch` command, or start them with discovery on loopback: see docs/ros2.md."

    def error(self, problem: str) -> StageError:
        """Return the error for something that the nodes did. It stops the launch, whose last lines it quotes."""
        printed = self.session.launch.tail() if self.session.launch else ""
        self.session.stop()
        subject = "the agent" if self.role == "agent" else self.role
        when = "on the empty road that clears them before an episode, " * self.session.is_clearing
        message = f"{when}the nodes for {subject} {problem}"
        return StageError(f"{message}\nThe launch printed:\n{printed}" if printed else message)

    def _check_launch(self, seconds: float = 0.0) -> None:
        if self.session.launch and (ending := self.session.launch.ending(seconds)):
            advice = " It must run as long as they do, so end it with `wait` if it starts them with `&`."
            is_clean = ending.rstrip(",").endswith("code 0")
            raise self.error(f"are gone: their launch {ending.rstrip(',')}.{advice * is_clean}")

    def exchange(
        self, context: Context, rows: Detections | Tracks | None = None, forecasts: Forecasts | None = None
    ) -> Message:
        """Publish a step with the slot's input, and return the reply."""
        if self not in self.session.active:
            raise StageError("the nodes have begun another episode during this one. They serve one at a time.")
        self.session.prepare()
        return self._exchange(context, rows, forecasts)

    def objects_in_empty_scene(self, context: Context) -> int:
        """Publish a step with no objects, and return how many the nodes report."""
        nothing = Tracks.empty()
        reply = self._exchange(context, nothing, Forecasts(*np.empty((3, 0))))
        return len(getattr(reply, "objects", ()))

    def _exchange(self, context: Context, rows: Detections | Tracks | None, forecasts: Forecasts | None) -> Message:
        session = self.session
        session.advance(context)
        session.receive()
        self._check_wiring(has_objects=bool(rows))
        output = getattr(self._topics, str(self.wiring.output))
        if self.wiring.inputs:
            self._check_not_early(output)
        if session.clock != session.stamp and all(slot._trigger == "input" for slot in session.expected):
            session.show_clock(session.stamp)
        sent = len(session.sent)
        for topic, source in self._state.items():
            session.publish(topic, partial(source.build, context, session.stamp))
        if len(session.sent) > sent or self._stamps_by_clock:
            sleep(_HEAD_START)
        builders: Mapping[str, Callable[..., Message]] = {
            "detections": partial(objects.detected_objects, rows),  # type: ignore[arg-type]
            "tracks": partial(objects.tracked_objects, rows),  # type: ignore[arg-type]
            "forecasts": partial(objects.predicted_objects, rows, forecasts),  # type: ignore[arg-type]
        }
        for topic, source in self._sensors.items():
            session.publish(topic, partial(source.build, context, session.stamp))
        for name, topic in self.wiring.inputs.items():
            session.publish(topic, partial(builders[name], session.stamp))
        if self._trigger == "clock" and session.clock != session.stamp:
            sleep(_HEAD_START_ON_TIMER)
            session.show_clock(session.stamp)
        return self._await_reply(output)

    def _check_wiring(self, has_objects: bool = False) -> None:
        self._check_launch()
        now = self._find_wiring()
        if not self.session.dds.publishers(output := getattr(self._topics, str(self.wiring.output))):
            # A node leaves the domain before it prints why.
            self._check_launch(_GRACE_SECONDS)
            raise self.error(f"are gone: nothing publishes {output} any more.")
        if late := [self.wiring.inputs[name] for name in now.bypassed if name in self.wiring.inputs]:
            raise self.error(f"began to publish {late[0]} after the episode had started. Raise the option `settle`.")
        if problem := self._conflict(self.wiring, has_objects):
            raise self.error(problem)

    def _decoded(self, data: bytes) -> Message:
        try:
            return decode(data, KINDS[str(self.wiring.output)])
        except SerdeError:
            raise self._unreadable() from None

    def _unreadable(self) -> StageError:
        kind = FULL_NAMES[KINDS[str(self.wiring.output)]]
        return self.error(f"answered with bytes that are no {kind}. Are they built on another version of it?")

    def _check_not_early(self, output: str) -> None:
        for data in self.session.inbox.pop(output, []):
            if is_same(stamp_of(self._decoded(data)), self.session.stamp):
                raise self.error(
                    f"answered on {output} before they had their input. A node that runs on a timer, or on another "
                    "topic, needs a `launch` of its own."
                )

    def _fits(self, stamp: int) -> bool:
        """A node that stamps by its clock may not have seen the latest tick, or jaywalk may be holding that back."""
        session = self.session
        if self._trigger is None and stamp == session.before_start:
            self._stamps_by_clock = True
        by_clock = (session.clock, session.earlier_clock) if self._stamps_by_clock else ()
        return any(is_same(stamp, each) for each in (session.stamp, *by_clock))

    def _await_reply(self, output: str) -> Message:
        session, started = self.session, monotonic()
        deadline, wrong, seen = started + self._timeout, None, 0
        is_large = self._slowest is not None and not self._sensors.keys().isdisjoint(self._lossy_topics())
        resend_after = max(_SENSOR_RESEND_SECONDS if is_large else _RESEND_SECONDS, 4 * (self._slowest or 0.0))
        while True:
            # Another slot may need the same reply, so it stays in the inbox.
            for data in session.inbox[output][seen:]:
                seen += 1
                if self._fits(stamp := stamp_of(reply := self._decoded(data))):
                    self._slowest = max(self._slowest or 0.0, monotonic() - started)
                    self._learn_trigger(output)
                    return reply
                wrong = stamp
                # A slow node's right answer may follow long after it has repeated its last one.
                if not session.before_start <= stamp < session.stamp or self._slowest is None:
                    deadline = min(deadline, monotonic() + _GRACE_SECONDS + _PROBE_SECONDS)
            self._check_wiring()
            if session.dds.has_dropped(output):
                raise self._unreadable()
            if (now := monotonic()) > deadline:
                raise self.error(self._no_answer(output, wrong))
            if session.clock != session.stamp and self._trigger is None and now - started > _PROBE_SECONDS:
                self._silent_probes += 1
                session.show_clock(session.stamp)
            if now - started > resend_after and wrong is None:
                resend_after *= 2
                self._resend()
            session.receive(_POLL_SECONDS)

    def _learn_trigger(self, output: str) -> None:
        session = self.session
        if self._trigger is not None:
            return
        if self.settings.trigger == "input":
            self._trigger = "input"
        elif self._stamps_by_clock:
            replies = len(session.inbox[output])
            sleep(_REPEAT_SECONDS)
            session.receive()
            self._stamps_by_clock = len(session.inbox[output]) == replies
            self._trigger = "input" if self._stamps_by_clock else "clock"
        elif session.clock != session.stamp:
            self._trigger = "input"
        elif self._silent_probes >= _PROBES:
            self._trigger = "clock"

    def _lossy_topics(self) -> list[str]:
        topics = (topic for topic in (*self._sensors, *self.wiring.inputs.values()) if topic in self.session.sent)
        return [topic for topic in topics if not all(each.reliable for each in self.session.dds.subscribers(topic))]

    def _resend(self) -> None:
        """Publish again what a best-effort subscriber may have lost."""
        self.session.show_clock(self.session.clock)
        for topic in self._lossy_topics():
            if topic not in self._resent:
                self._resent.add(topic)
                logging.getLogger("jaywalk").warning(
                    "The ROS 2 nodes have not answered, so %s is sent again. If they were only slow, they get that "
                    "step twice. A reliable subscriber never does.",
                    topic,
                )
            self.session.dds.publish(topic, self.session.sent[topic])

    def _no_answer(self, output: str, wrong: int | None) -> str:
        if wrong is not None:
            return f"answered on {output} with {what_is_wrong(wrong, self.session.stamp)}."
        for topic in filter(self.session.dds.is_unmatched, (output, *self.session.sent)):
            return (
                f"cannot be connected on {topic}: their definition of its type, or their QoS, does not fit jaywalk's."
            )
        problem = f"gave no answer on {output}. They must answer every step, even with no objects. {self._waited}"
        if large := [topic for topic in self._lossy_topics() if topic in self._sensors]:
            return f"{problem} If {large[-1]} gets lost, subscribe reliably, or raise the sysctl net.core.rmem_max."
        return problem
