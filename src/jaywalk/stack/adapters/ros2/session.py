"""One DDS domain with the nodes in it: their launch, their clock, and the episode that they serve."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from time import monotonic
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from jaywalk.core.caches import cache_folder
from jaywalk.core.errors import InputError
from jaywalk.core.records import Context, Setup
from jaywalk.core.world.rig import Rig
from jaywalk.stack.adapters.ros2 import domains, has_fixed_domain
from jaywalk.stack.adapters.ros2.dds import Endpoint, Participant
from jaywalk.stack.adapters.ros2.frames import static_transforms
from jaywalk.stack.adapters.ros2.launch import Launch
from jaywalk.stack.adapters.ros2.messages import NANOSECONDS, Message, as_time, new
from jaywalk.stack.adapters.ros2.objects import Ids
from jaywalk.stack.adapters.ros2.sensors import empty_scene, route_messages, set_speed_message
from jaywalk.stack.adapters.ros2.settings import CLOCK, RESET, ROUTE, SET_SPEED, TF_STATIC, RosSettings

if TYPE_CHECKING:
    from jaywalk.stack.adapters.ros2.slot import Slot

ROLES = ("detection", "tracking", "perception", "prediction", "agent")
_GAP, _LATEST = 1000 * NANOSECONDS, 10**8 * NANOSECONDS
"""Episodes start at multiples of the first. The clock starts over at the second, which is far from the wall clock."""
_OFF_BEAT = 7_000_000
"""Before an episode the clock stands a step and this much before its start, ns, so that no stale stamp matches it."""
_KNOWN_NODES_SECONDS = 0.05
"""How long nodes must be quiet if they have all the endpoints that they had in an earlier episode."""
_FEWEST_EMPTY_STEPS, _MOST_EMPTY_STEPS = 10, 100
_SHARED_OPTIONS = {"restart", "discovery", "point_type"}
_LATCHED = {TF_STATIC: "TFMessage", ROUTE: "Path", SET_SPEED: "Float64"}

_sessions: WeakValueDictionary[int, "Session"] = WeakValueDictionary()


class Session:
    """Serves the slots that name the same `launch`, or none. Stamps are in ns."""

    def __init__(self, settings: RosSettings) -> None:
        self.settings, self.slots = settings, list["Slot"]()
        self.active: list[Slot] = []
        """The slots that take part in the present episode."""
        self.launch: Launch | None = None
        self.restarts = settings.launch is not None and settings.restart
        self._resources = ExitStack()
        self._reserved = ExitStack()
        self._is_open = self._has_stepped = self.is_clearing = False
        self._known_endpoints: Counter[Endpoint] | None = None
        self._usual_objects: int | None = None
        self.domain: int | None = None
        self.clock = self.stamp = self.epoch = 0

    @classmethod
    def of(cls, slot: "Slot") -> "Session":
        """Return the session of a new slot. A second stack in this process, as in another env, gets its own launch."""
        settings = slot.settings
        is_single = has_fixed_domain(settings.model_dump())
        alike = (each for each in reversed(list(_sessions.values())) if _key(each.settings) == _key(settings))
        session = next((each for each in alike if is_single or slot.role not in each.roles), None) or cls(settings)
        for option in _SHARED_OPTIONS:
            if session.slots and getattr(settings, option) != getattr(session.settings, option):
                raise InputError(f"the ros2 slots that share their nodes must agree on `{option}`.")
        _sessions[id(session)] = session
        session.slots.append(slot)
        return session

    @property
    def roles(self) -> set[str]:
        """The roles of all its slots."""
        return {slot.role for slot in self.slots}

    @property
    def expected(self) -> list["Slot"]:
        """The slots of this episode, in order. An agent counts although it is reset only after the first step."""
        agents = [] if any(slot.role == "agent" for slot in self.active) else self.slots
        late = [slot for slot in agents if slot.role == "agent"][-1:]
        return sorted(self.active + late, key=lambda slot: ROLES.index(slot.role))

    def join(self, slot: "Slot", setup: Setup) -> None:
        """Add a slot to the episode that is beginning. The first one to come begins it."""
        is_under_way = self.stamp > self.epoch if slot.role == "agent" else self._has_stepped
        if not self._is_open or is_under_way or any(each.role == slot.role for each in self.active):
            self._begin(setup)
        self.active.append(slot)
        for each in self.expected:
            each.open(setup)

    def _begin(self, setup: Setup) -> None:
        if self.restarts or (self.launch and self.launch.ending()):
            self.stop()
        if not self._is_open:
            self._open()
        self.active, self.setup, self._has_stepped = [], setup, False
        self.ids: Ids = {}
        self._set_epoch()
        self.before_start = self.clock = self.earlier_clock = self.epoch - round(setup.dt * NANOSECONDS) - _OFF_BEAT
        self._awaited: list[Slot] = []
        self._rig: Rig | None = None
        self._is_ready = self.is_clearing = False

    def _open(self) -> None:
        settings = self.settings
        if self.domain is None:
            is_fixed = has_fixed_domain(settings.model_dump())
            fixed = domains.users_domain() if is_fixed and settings.domain is None else settings.domain
            self.domain, lock = domains.reserve(fixed)
            self._reserved.enter_context(lock)
        self.dds = Participant(self.domain, domains.own_config(local=settings.discovery == "local"))
        self._resources.callback(self.dds.close)
        self._is_open = True
        self.dds.advertise(CLOCK, "Clock")
        self.dds.advertise(RESET, "Empty")
        for topic, kind in _LATCHED.items():
            self.dds.advertise(topic, kind, latched=True)
        if settings.launch is not None:
            self.launch = Launch(settings, self.domain)
            self._resources.callback(self.launch.close)

    def _set_epoch(self) -> None:
        """Nodes that live on never see the clock go back, even in the next run of jaywalk."""
        latest, memo = 0 if self.restarts else self.stamp, cache_folder() / f"ros2-clock-{self.domain}.txt"
        if self.launch is None:
            with suppress(OSError, ValueError):
                latest = max(latest, int(memo.read_text()))
        self.stamp = self.epoch = (latest // _GAP + 1) * _GAP % _LATEST or _GAP
        if self.launch is None:
            memo.write_text(str(self.epoch))
        self.inbox: dict[str, list[bytes]] = defaultdict(list)
        """By topic, the replies that have come in this step and have not been turned down."""
        self.sent: dict[str, Message] = {}
        """By topic, what has been published in this step."""

    def is_settled(self, seconds: float) -> bool:
        """Tell whether the nodes seem to be complete. They are once they have been quiet for so long."""
        if self._is_ready:
            return True
        endpoints = Counter(self.dds.endpoints.values())
        is_known = self._known_endpoints is not None and endpoints >= self._known_endpoints
        return monotonic() - self.dds.changed >= (min(seconds, _KNOWN_NODES_SECONDS) if is_known else seconds)

    def prepare(self) -> None:
        """Wait for the nodes of this episode, and make sure that they remember no other."""
        for slot in self.expected:
            if slot not in self._awaited:
                slot.await_nodes()
                self._awaited.append(slot)
        if self._is_ready:
            return
        self._known_endpoints, self._is_ready = Counter(self.dds.endpoints.values()), True
        if not self.restarts:
            self.dds.publish(RESET, new("Empty"))
            self._show_route()
            self._clear()
        self._show_route()

    def _show_route(self) -> None:
        if any(self.dds.subscribers(topic) for topic in (ROUTE, SET_SPEED)):
            for topic, message in route_messages(self.setup, self.epoch).items():
                self.dds.publish(topic, message)

    def _clear(self) -> None:
        """Show the nodes an empty road until they report no more objects than they did the first time."""
        usual, self.is_clearing = self._usual_objects, True
        for step in range(_MOST_EMPTY_STEPS):
            context = empty_scene(self.setup, step * self.setup.dt)
            counts = {slot: slot.objects_in_empty_scene(context) for slot in self.expected}
            if step + 1 >= _FEWEST_EMPTY_STEPS and max(counts.values()) <= (usual or 0):
                break
        self.is_clearing, slot = False, max(counts, key=counts.__getitem__)
        if usual is not None and counts[slot] > usual:
            raise slot.error(
                f"still report objects from the last episode after {_MOST_EMPTY_STEPS} steps of an empty road. Give a "
                f"`launch` command, which is restarted for each episode, or let them forget all on {RESET}."
            )
        if usual is None and counts[slot]:
            logging.getLogger("jaywalk").warning("The ROS 2 nodes for %s report objects on an empty road.", slot.role)
        self._usual_objects, self.ids = counts[slot] if usual is None else usual, {}
        self.epoch = self.stamp + round(self.setup.dt * NANOSECONDS)

    def advance(self, context: Context) -> None:
        """Go on to a step, unless another slot has done so."""
        if (stamp := self.epoch + round(context.time * NANOSECONDS)) != self.stamp or not self._has_stepped:
            self.receive()
            self.inbox.clear()
            self.sent.clear()
            self.stamp, self._has_stepped = stamp, True
            if (rig := context.setup.rig) != self._rig:
                self._rig = rig
                self.dds.publish(TF_STATIC, static_transforms(context.setup, stamp))
            if context.setup.route.profile:
                self.publish(SET_SPEED, lambda: set_speed_message(context.setup, context.set_speed))

    def publish(self, topic: str, build: Callable[[], Message]) -> None:
        """Publish this step's message on a topic, once. It is only built if a node subscribes."""
        if topic not in self.sent and self.dds.subscribers(topic):
            self.sent[topic] = build()
            self.dds.publish(topic, self.sent[topic])

    def show_clock(self, time: int) -> None:
        """Publish a time on /clock."""
        if time != self.clock:
            self.earlier_clock, self.clock = self.clock, time
        self.dds.publish(CLOCK, new("Clock", as_time(time)))

    def receive(self, seconds: float = 0.0) -> None:
        """Take in announcements and replies, after waiting for any for up to so long."""
        self.dds.wait(seconds)
        self.dds.discover()
        for topic, data in self.dds.take():
            self.inbox[topic].append(data)

    def stop(self) -> None:
        """End the launch and leave the domain. The next episode starts afresh."""
        self._is_open, self.launch, self.active = False, None, []
        self._resources.close()

    def leave(self, slot: "Slot") -> None:
        """Take a slot out for good. The last one to leave closes the session."""
        self.slots = [each for each in self.slots if each is not slot]
        if slot in self.active or not self.slots:
            self.stop()
        if not self.slots:
            self._reserved.close()
            _sessions.pop(id(self), None)


def _key(settings: RosSettings) -> tuple[object, ...]:
    return settings.launch, settings.launch and settings.folder, settings.domain
