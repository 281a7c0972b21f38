"""The ground truth of a drive as arrays. A vector in the plane is a complex number, so a product rotates it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from jaywalk.conformance.drives import Drive
from jaywalk.core.arrays import Complexes, Floats
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.records import Setup
from jaywalk.sim.actor_states import Prop

LEAST_REPORTS, LEAST_OBJECTS = 20, 3
"""A mistake is named only on the evidence of this many rows, about this many objects."""
NO_OBJECT = -1
_NEAR_PROPS, _POLE = 50.0, 0.3


@dataclass(frozen=True, eq=False)
class Truth:
    """The ego and N actors over S steps, in the world frame."""

    setup: Setup
    ego: Complexes
    """(S,) m."""
    ego_heading: Complexes
    """(S,) unit vectors."""
    ego_speed: Floats
    """(S,) m/s."""
    position: Complexes
    """(S, N) m."""
    velocity: Complexes
    """(S, N) m/s."""
    heading: Complexes
    """(S, N) unit vectors."""
    size: Floats
    """(N, 3) length, width and height, m."""
    lamps: Complexes
    """(L,) the street lamps nearby, m. A stage may take them for objects."""

    @classmethod
    def of(cls, drive: Drive) -> Self:
        """Collect it from the steps of a drive."""
        x, y, heading, speed = np.array([truth.ego[:4] for truth in drive.truths]).T
        states = [truth.actor_states for truth in drive.truths]
        lamps = as_points(drive.props.position[drive.props.kind == Prop.LAMP, :2])
        return cls(
            drive.contexts[0].setup,
            x + 1j * y,
            np.exp(1j * heading),
            speed,
            as_points(np.array([each.position[:, :2] for each in states])),
            as_points(np.array([each.velocity for each in states])),
            np.exp(1j * np.array([each.heading for each in states])),
            states[0].size,
            lamps[np.abs(lamps - complex(x[-1], y[-1])) < _NEAR_PROPS],
        )

    def boxes_in_ego_frame(self) -> tuple[Complexes, Complexes, Floats]:
        """Return the (S, N + L) centres and unit headings of the actors and the lamps, and (N + L, 2) their sizes."""
        lamps = np.tile(self.lamps, (len(self.ego), 1))
        centres, headings = np.hstack([self.position, lamps]), np.hstack([self.heading, np.ones_like(lamps)])
        sizes = np.vstack([self.size[:, :2], np.full((len(self.lamps), 2), _POLE)])
        turn = self.ego_heading[:, None]
        return (centres - self.ego[:, None]) / turn, headings / turn, sizes
