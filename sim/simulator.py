"""What every simulator offers: frames for the stack, and exact truth for everything else."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from jaywalk.core.arrays import Floats, Floats32, Ints32
from jaywalk.core.records import Ego, Frame
from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.instance import Staging
from jaywalk.sim.actor_states import Bodies, Props
from jaywalk.sim.contact import Contact
from jaywalk.sim.visibility import Sight

NO_ACTOR = -1


class Sweep(NamedTuple):
    points: Floats32
    """(P, 4) as in `Frame.points`."""
    owners: Ints32
    """(P,) the actor that each point lies on, or `NO_ACTOR`."""


@dataclass(frozen=True, eq=False)
class Truth:
    step: int
    time: float
    ego: Ego
    bodies: Bodies
    sight: Sight
    gaps: Floats
    """(N,) least distance between the ego's box and each actor's since the last step, m."""
    contact: Contact | None
    """The first contact since the last step."""
    off_road: bool
    finished: bool
    """Whether the scenario's `until` has held."""
    point_owners: Callable[[], Ints32]
    """Gives `Sweep.owners` for this moment's frame."""
    pixel_owners: Callable[[int], Ints32]
    """Gives (H, W) for a camera: the actor that each pixel shows, or `NO_ACTOR`."""
    future: Callable[[], Floats]
    """Gives (N, T, 2): where manoeuvres already begun take each actor by `FORECAST_TIMES`, m, world frame."""


class Moment(NamedTuple):
    frame: Frame
    truth: Truth


class Simulator(Protocol):
    name: str
    address: str
    """What `--sim` takes to open it again."""
    repeatable: bool
    """Whether the same controls give the same episode, bit for bit."""

    @property
    def staging(self) -> Staging:
        """The current episode as it is played. A backend may move it to its own town, and add that town's actors."""

    @property
    def props(self) -> Props:
        """The scenery of the current episode, as far as it is known."""

    def notes(self) -> dict[str, Any]:
        """What a result should say about the backend and the current episode."""

    def reset(self, staging: Staging, rig: Rig) -> Moment: ...

    def step(self, accel: float, steer: float) -> Moment:
        """Hold a command, in m/s² and rad, for `STEP_SECONDS`."""

    def close(self) -> None:
        """It may be called twice, and a later `reset` opens the simulator again."""
