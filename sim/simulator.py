"""The interface of every simulator: sensor frames for the stack, and ground truth for everything else."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from jaywalk.core.arrays import Floats, Floats32, Ints32
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Ego, Frame
from jaywalk.core.world.rig import Rig
from jaywalk.core.world.weather import Weather
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.actor_states import ActorStates, Props
from jaywalk.sim.contact import Contact
from jaywalk.sim.visibility import ActorVisibility

NO_ACTOR = -1


class LidarScan(NamedTuple):
    """The points of one LiDAR sweep, with their ground-truth labels."""

    points: Floats32
    """(P, 4) as in `Frame.points`."""
    actor_ids: Ints32
    """(P,) the actor that each point lies on, or `NO_ACTOR`."""


@dataclass(frozen=True)
class WorldChange:
    """What is kept from the sensors. It is all still there, so the grip, the actors and their timing stay."""

    conditions: tuple[str, ...] = ()
    """Any of `rain`, `fog` and `light`, as in `Weather.without`."""
    actors: frozenset[int] = frozenset()
    """The actors that are not rendered."""
    props: frozenset[int] = frozenset()
    """The rows of `Simulator.props` that are not rendered."""


class Rendering(NamedTuple):
    """One step's sensor data, with the parts of `GroundTruth` that describe it."""

    frame: Frame
    visibility: ActorVisibility
    point_actor_ids: Callable[[], Ints32]
    pixel_actor_ids: Callable[[int], Ints32]


@dataclass(frozen=True, eq=False)
class GroundTruth:
    """The true state of the world at one step. The stack under test never sees it."""

    step: int
    """The number of steps since the reset."""
    time: float
    """Time since the reset, s."""
    ego: Ego
    """The ego's own state."""
    actor_states: ActorStates
    """One row for each actor of the scenario, whether or not it is in the scene at this step."""
    visibility: ActorVisibility
    """How much of each actor the rig can see."""
    gaps: Floats
    """(N,) least distance between the ego's box and each actor's since the last step, m."""
    contact: Contact | None
    """The first contact since the last step."""
    off_road: bool
    """Whether the ego is on a pavement, has hit scenery or is far from its route."""
    finished: bool
    """Whether the scenario's `until` has held."""
    point_actor_ids: Callable[[], Ints32]
    """Returns `LidarScan.actor_ids` for the points of this step's frame."""
    pixel_actor_ids: Callable[[int], Ints32]
    """Returns (H, W) for a camera's image in this step's frame: the actor in each pixel, or `NO_ACTOR`."""
    weather: Weather | None = None
    """The present weather, if the scenario has changes. None stands for the scenario's own."""
    render: Callable[[WorldChange], Rendering] | None = None
    """Renders this step again in a changed world, with the same noise. It is None if the simulator cannot."""
    recording_times: Floats | None = None
    """(N,) the time in the recording that each actor's pose is from, s, or NaN if the actor is not a recorded one.

    It runs on while an actor outlasts its labels. It is None in a scenario without a drive.
    """
    delays: Floats | None = None
    """(N,) the time that each actor has lost so far by giving way, s. It is None in a scenario without a drive."""


class SimStep(NamedTuple):
    """What a simulator returns for one step: the sensor data and the ground truth."""

    frame: Frame
    """The newest data that each sensor has delivered."""
    truth: GroundTruth
    """The ground truth at this step, whatever the sensors' delays."""


class Simulator(Protocol):
    """A backend that plays scenario instances, one episode at a time."""

    name: str
    """The kind of backend, which every result records."""
    address: str
    """The value of `--sim` that opens it again."""
    repeatable: bool
    """Whether the same controls give the same episode, bit for bit."""

    @property
    def instance(self) -> ScenarioInstance:
        """The current episode as it is played. A backend may move it to its own town, and add that town's actors."""

    @property
    def props(self) -> Props:
        """The scenery of the current episode, as far as it is known."""

    def notes(self) -> dict[str, Any]:
        """Return what a result should say about the backend and the current episode."""

    def reset(self, instance: ScenarioInstance, rig: Rig, dt: float = DEFAULT_STEP_SECONDS) -> SimStep:
        """Start an episode whose steps last `dt` seconds, and return step 0.

        `rig` is as it is mounted on the body. A backend that cannot serve this `dt` or scenario raises `InputError`.
        """

    def step(self, accel: float, steer: float) -> SimStep:
        """Hold a command, in m/s² and rad, for one step, and return the next step."""

    def close(self) -> None:
        """Release the simulator. It may be called twice, and a later `reset` opens the simulator again."""
