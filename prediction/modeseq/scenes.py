"""Agents with their histories, and the same seen from each agent's own frame. A point or vector is x + iy."""

from dataclasses import dataclass

import numpy as np

from jaywalk.core.arrays import Array, Bools, Complexes, Floats, Floats32, Ints, Rows
from jaywalk.core.jit import kernel
from jaywalk.core.world.kinds import Category
from jaywalk.prediction.modeseq.design import Design, Span
from jaywalk.prediction.modeseq.lanes import LaneMap, nearest_lanes

EGO = len(Category)
"""The category of the ego, which every agent attends to however far off it is."""
_MOVING = 0.3
_CATEGORY_CODES = np.eye(EGO + 1)


@dataclass(frozen=True, eq=False)
class Agents(Rows):
    """The agents of one or more scenes, in the world frame. Columns of histories are `Span.ago`."""

    scene: Ints
    """(A,) the scene that each agent is in, in ascending order."""
    category: Ints
    position: Complexes
    """(A, T) m; NaN where the agent was not known. It is always known now."""
    velocity: Complexes
    """(A, T) m/s."""
    measured: Bools
    """(A, T) false where the state was only carried on from an earlier one."""
    heading: Floats
    size: Floats
    """(A, 2) length and width, m."""
    accel: Complexes
    uncertainty: Floats
    """(A, 2) standard deviations of position and of velocity."""
    guess: Complexes
    """(A, H) the baseline forecast that the modes correct, at `Span.ahead`."""


@dataclass(frozen=True, eq=False)
class Views(Rows):
    """Each agent's surroundings in its own frame. Mirroring a scene conjugates the vectors and leaves the traits."""

    origin: Complexes
    axis: Complexes
    """(A,) the frame's unit x, in the world."""
    vectors: Array
    """(A, 4) velocity, acceleration, heading doubled, and how far the guess ends from constant velocity."""
    traits: Floats32
    past_vectors: Array
    """(A, T, 3) the past position, and the residuals of position and velocity against constant velocity."""
    past_traits: Floats32
    """(A, T, 3) whether it was known, whether it was measured, and how long ago."""
    lane_vectors: Array
    lane_traits: Floats32
    """(A, M, 6) all zero where there is no lane."""
    neighbours: Ints
    """(A, N) how many rows further on each one is, or 0 for none."""
    guess: Array


@kernel
def _neighbours(scene: Ints, positions: Complexes, category: Ints, count: int) -> Ints:
    found = np.zeros((len(scene), count), np.int64)
    for row in range(len(scene)):
        first, end = np.searchsorted(scene, scene[row]), np.searchsorted(scene, scene[row] + 1)
        gaps = np.abs(positions[first:end] - positions[row]) * (category[first:end] != EGO)
        gaps[row - first] = np.inf
        for slot in range(min(count, end - first - 1)):
            nearest = np.argmin(gaps)
            found[row, slot], gaps[nearest] = first + nearest - row, np.inf
    return found


def views_of(agents: Agents, lanes: LaneMap, design: Design, span: Span) -> Views:
    """Express each agent's history, lanes and neighbours in its own frame, whose x axis is its direction of travel."""
    origin, velocity, ago = agents.position[:, 0].copy(), agents.velocity[:, 0], np.array(span.ago)
    lane, lane_vectors = nearest_lanes(origin, lanes, design.lanes)
    # A standing agent has no direction of travel, and the nearest lane's is steadier than a box's heading.
    facing = np.exp(1j * agents.heading)
    at_rest = np.where(lane[:, 0] >= 0, lane_vectors[:, 0, 1], facing) if design.lanes else facing
    axis = np.exp(1j * np.angle(np.where(np.abs(velocity) > _MOVING, velocity, at_rest)))
    turn, known = axis.conj(), np.isfinite(agents.position)

    past, guess = agents.position - origin[:, None], agents.guess - origin[:, None]
    past = np.stack([past, 2 * (past + velocity[:, None] * ago), 2 * (agents.velocity - velocity[:, None])], axis=2)
    own = [velocity, agents.accel, facing**2 * turn, guess[:, -1] - velocity * span.ahead[-1]]
    traits = [_CATEGORY_CODES[agents.category], np.log(agents.size + 0.1), np.log(agents.uncertainty + 0.02) + 1.5]
    return Views(
        origin,
        axis,
        (np.stack(own, axis=1) * turn[:, None]).astype(np.complex64),
        np.concatenate(traits, axis=1, dtype=np.float32),
        np.where(known[..., None], past * turn[:, None, None], 0).astype(np.complex64),
        np.stack([known, known & agents.measured, known * ago], axis=2, dtype=np.float32),
        (lane_vectors * turn[:, None, None]).astype(np.complex64),
        lanes.traits[lane].astype(np.float32),
        _neighbours(agents.scene, origin, agents.category, design.neighbours),
        (guess * turn[:, None]).astype(np.complex64),
    )
