"""What every simulator offers: frames for the stack, and exact truth for everything else."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from jaywalk.core.arrays import Floats, Floats32, Ints32
from jaywalk.core.records import Ego, Frame
from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.actor_states import ActorStates, Props
from jaywalk.sim.contact import Contact
from jaywalk.sim.visibility import ActorVisibility

NO_ACTOR = -1


class LidarScan(NamedTuple):
    points: Floats32
    """(P, 4) as in `Frame.points`."""
    actor_ids: Ints32
    """(P,) the actor that each point lies on, or `NO_ACTOR`."""


@dataclass(frozen=True, eq=False)
class GroundTruth:
    step: int
    time: float
    ego: Ego
    actor_states: ActorStates
    visibility: ActorVisibility
    gaps: Floats
    """(N,) least distance between the ego's box and each actor's since the last step, m."""
    contact: Contact | None
    """The first contact since the last step."""
    off_road: bool
    finished: bool
    """Whether the scenario's `until` has held."""
    point_actor_ids: Callable[[], Ints32]
    """Gives `LidarScan.actor_ids` for this moment's frame."""
    pixel_actor_ids: Callable[[int], Ints32]
    """Gives (H, W) for a camera: the actor that each pixel shows, or `NO_ACTOR`."""
    future: Callable[[], Floats]
    """Gives (N, T, 2): where manoeuvres already begun take each actor by `FORECAST_TIMES`, m, world frame."""


class SimStep(NamedTuple):
    frame: Frame
    truth: GroundTruth


class Simulator(Protocol):
    name: str
    address: str
    """What `--sim` takes to open it again."""
    repeatable: bool
    """Whether the same controls give the same episode, bit for bit."""

    @property
    def instance(self) -> ScenarioInstance:
        """The current episode as it is played. A backend may move it to its own town, and add that town's actors."""

    @property
    def props(self) -> Props:
        """The scenery of the current episode, as far as it is known."""

    def notes(self) -> dict[str, Any]:
        """What a result should say about the backend and the current episode."""

    def reset(self, instance: ScenarioInstance, rig: Rig) -> SimStep: ...

    def step(self, accel: float, steer: float) -> SimStep:
        """Hold a command, in m/s² and rad, for `DEFAULT_STEP_SECONDS`."""

    def close(self) -> None:
        """It may be called twice, and a later `reset` opens the simulator again."""
