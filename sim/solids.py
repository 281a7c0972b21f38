"""The upright boxes by which actors and props block a view, and the rays that meet them."""

import math

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints
from jaywalk.core.geometry.frames import rotation, unrotate
from jaywalk.core.jit import inline, kernel
from jaywalk.sim.actor_states import ACTOR_PARTS, PROP_PARTS, ActorStates, Props, part_table

ACTOR_PART_TABLE, _PROP_PARTS = part_table(ACTOR_PARTS), part_table(PROP_PARTS)
# Columns of a solid: an upright box.
X, Y, COS, SIN, HALF_LENGTH, HALF_WIDTH, BOTTOM, TOP = range(8)


@kernel
def body_solids(kind: Ints, position: Floats, heading: Floats, size: Floats, valid: Bools, parts: Floats) -> Floats:
    """Return (2 N, 8) solids in the world frame, two for each body. Those of an invalid body have no size."""
    solids = np.zeros((2 * len(kind), 8))
    for i in range(len(kind)):
        if not valid[i]:
            continue
        cos, sin = math.cos(heading[i]), math.sin(heading[i])
        for part in range(2):
            back, front, half_width = parts[kind[i], part, 0], parts[kind[i], part, 1], parts[kind[i], part, 2]
            bottom, top = parts[kind[i], part, 3], parts[kind[i], part, 4]
            centre = size[i, 0] * (back + front) / 2
            solids[2 * i + part] = (
                position[i, 0] + cos * centre,
                position[i, 1] + sin * centre,
                cos,
                sin,
                size[i, 0] * (front - back) / 2,
                size[i, 1] * half_width,
                position[i, 2] + size[i, 2] * bottom,
                position[i, 2] + size[i, 2] * top,
            )
    return solids


def solids_of(props: Props) -> Floats:
    """Return the (M, 8) upright boxes of the props' parts that block a view, world frame."""
    solids = body_solids(
        props.kind, props.position, props.heading, props.size, np.ones(len(props), np.bool_), _PROP_PARTS
    )
    return solids[solids[:, HALF_LENGTH] > 0]


@inline
def slab(start: float, step: float, low: float, high: float, enter: float, leave: float) -> tuple[float, float]:
    """Narrow the part of a segment from `enter` to `leave` to where one coordinate is between two bounds."""
    inverse = 1.0 / (step if step != 0.0 else 1e-30)
    first, second = (low - start) * inverse, (high - start) * inverse
    return max(enter, min(first, second)), min(leave, max(first, second))


@inline
def blocks(solids: Floats, i: int, x: float, y: float, z: float, dx: float, dy: float, dz: float) -> bool:
    """Return whether a solid meets the segment from (x, y, z) to (x + dx, y + dy, z + dz)."""
    cos, sin, x, y = solids[i, COS], solids[i, SIN], x - solids[i, X], y - solids[i, Y]
    length, width = solids[i, HALF_LENGTH], solids[i, HALF_WIDTH]
    enter, leave = slab(z, dz, solids[i, BOTTOM], solids[i, TOP], 0.0, 1.0)
    start, step = unrotate(x, y, cos, sin), unrotate(dx, dy, cos, sin)
    enter, leave = slab(start[0], step[0], -length, length, enter, leave)
    enter, leave = slab(start[1], step[1], -width, width, enter, leave)
    return enter < leave


@kernel
def sunlit(points: Floats, sun: Floats, solids: Floats) -> Bools:
    """Return (N,) whether the sun, in a (3,) direction, shines on each of (N, 3) world points."""
    lit = np.ones(len(points), np.bool_)
    for point in range(len(points)):
        x, y, z = points[point]
        for solid in range(len(solids)):
            if blocks(solids, solid, x, y, z, 200 * sun[0], 200 * sun[1], 200 * sun[2]):
                lit[point] = False
                break
    return lit


@kernel
def _blocked_rays(solids: Floats, eye: Floats, points: Floats) -> Ints:
    """Return (N,) how many of the rays from a (3,) eye to (P, 3) points meet each body, given its two solids."""
    counts = np.zeros(len(solids) // 2, np.int64)
    for point in range(len(points)):
        dx, dy, dz = points[point] - eye
        for body in range(len(counts)):
            for part in range(2 * body, 2 * body + 2):
                if solids[part, HALF_LENGTH] > 0.0 and blocks(solids, part, eye[0], eye[1], eye[2], dx, dy, dz):
                    counts[body] += 1
                    break
    return counts


def hidden_by(actor_states: ActorStates, props: Props, actor: int, eye: Floats) -> Floats:
    """Return (N + M,) the share of an actor that each actor, and then each prop, hides from a (3,) world position."""
    states = actor_states
    solids = np.vstack(
        [
            body_solids(states.kind, states.position, states.heading, states.size, states.valid, ACTOR_PART_TABLE),
            body_solids(
                props.kind, props.position, props.heading, props.size, np.ones(len(props), np.bool_), _PROP_PARTS
            ),
        ]
    )
    solids[2 * actor : 2 * actor + 2] = 0.0
    grid = np.stack(np.meshgrid((-0.45, 0.0, 0.45), (-0.45, 0.0, 0.45), (0.15, 0.4, 0.65, 0.9)), -1).reshape(-1, 3)
    offsets = grid * states.size[actor]
    offsets[:, :2] = offsets[:, :2] @ rotation(states.heading[actor]).T
    return _blocked_rays(solids, eye, states.position[actor] + offsets) / len(grid)
