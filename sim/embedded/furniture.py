"""Meshes of buildings, trees and street furniture. They stand on z = 0, with the street towards +y."""

from functools import cache, lru_cache

import numpy as np

from jaywalk.core.randomness import generator
from jaywalk.sim.actor_states import Prop
from jaywalk.sim.embedded.materials import Material
from jaywalk.sim.embedded.mesh import Mesh, box, column, ellipsoid, join, lathe, quad, rings, surface, tube
from jaywalk.sim.scenery import BAY, FLOOR, PROP_SIZE

LAMP_HEAD = (0.0, 1.5, 6.9)
"""Where a street lamp's light comes from, m."""


@lru_cache(maxsize=1024)
def building(length: float, width: float, height: float, variant: int) -> Mesh:
    """Return a building of this size in m. The variant picks its facade, and whether it has shops."""
    facade = (Material.BRICK_FLATS, Material.PLASTER_FLATS, Material.PLASTER_FLATS, Material.OFFICES)[variant % 4]
    shop_height = FLOOR if variant % 3 else 0.0
    corners = np.array([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)]) * (length / 2, width / 2, 0)
    walls = [quad(corners[2] + (0, 0, height), (length, 0, 0), (0, width, 0), Material.WALL)]
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        tiles = np.linalg.norm(end - start) / (4 * BAY)
        upper = height - shop_height
        walls.append(quad(start + (0, 0, shop_height), end - start, (0, 0, upper), facade, (tiles, upper / FLOOR / 4)))
        if shop_height:
            walls.append(quad(start, end - start, (0, 0, shop_height), Material.SHOPS, (tiles, 1)))
    return join(walls)


def _tree(variant: int, fine: bool) -> list[Mesh]:
    rng = generator(variant, "tree")
    parts = [column([(0, 0, 0.2, 0.2), (0.5, 0, 0.14, 0.14), (4.2, 0, 0.1, 0.1)], Material.WOOD, 6 if fine else 4)]
    for clump in range(7):
        angle = clump * 1.05 + rng.uniform(0, 0.6)
        centre = (1.0 * np.cos(angle), 1.0 * np.sin(angle), rng.uniform(4.0, 5.2)) if clump else (0, 0, 5.8)
        crown = ellipsoid(centre, rng.uniform(0.9, 1.25, 3), Material.LEAVES, 8 if fine else 5)
        lumps = np.sin(crown.vertices[:, :3] @ rng.normal(0, 9, (3, 3)))
        crown.vertices[:, :3] += 0.17 * lumps
        crown.vertices[:, 6:8] *= 0.2
        parts.append(crown)
    return parts


def _pole(height: float, radius: float) -> Mesh:
    return tube((0, 0, 0), (0, 0, height), radius, Material.STEEL)


def _parts(kind: Prop, variant: int, fine: bool) -> list[Mesh]:
    length, width, height = PROP_SIZE[kind]
    x, y = length / 2, width / 2
    match kind:
        case Prop.TREE:
            return _tree(variant, fine)
        case Prop.LAMP:
            arm = tube((0, 0, height - 0.3), LAMP_HEAD, 0.04, Material.STEEL, 3)
            return [_pole(height - 0.3, 0.07), arm, ellipsoid(LAMP_HEAD, (0.16, 0.38, 0.1), Material.STREET_LAMP, 5)]
        case Prop.SIGN:
            profile = [(0, 0), (0, 0.2), (0, 0.3), (1, 0.3), (1, 0)]
            rims = [[Material.WHITE], [Material.ACCENT], [Material.METAL], [Material.METAL]]
            return [
                _pole(height, 0.035),
                lathe((-0.07, 0, 2.5), (-0.04, 0, 2.5), profile, rims, (3, 4, 10)[variant % 3]),
            ]
        case Prop.SIGNAL:
            lamps = zip((Material.GREEN, Material.AMBER, Material.RED), (2.5, 2.78, 3.06), strict=True)
            lenses = [ellipsoid((-0.15, 0, z), (0.05, 0.11, 0.11), material, 6) for material, z in lamps]
            return [_pole(2.4, 0.06), box((-0.14, -0.16, 2.3), (0.1, 0.16, height), Material.BLACK), *lenses]
        case Prop.BIN:
            drum = [(0, 0, 0.9 * x, 0.9 * y), (0.8, 0, x, y), (0.93, 0, x, y), (height, 0, 0, 0)]
            return [column(drum, [[Material.ACCENT], [Material.BLACK], [Material.ACCENT]], 8)]
        case Prop.BENCH:
            legs = [box((end - 0.04, -y, 0), (end + 0.04, y, 0.4), Material.STEEL) for end in (0.1 - x, x - 0.1)]
            seat = box((-x, -y, 0.4), (x, y, 0.46), Material.WOOD)
            return [*legs, seat, box((-x, -y, 0.52), (x, 0.06 - y, height), Material.WOOD)]
        case Prop.BOLLARD:
            post = [(0, 0, x, y), (0.7, 0, x, y), (0.82, 0, x, y), (height, 0, 0, 0)]
            return [column(post, [[Material.STEEL], [Material.WHITE], [Material.STEEL]], 5)]
        case Prop.HEDGE:
            grid = rings([(0, 0, x, y), (0.85 * height, 0, x, y), (height, 0, 0.9 * x, 0.7 * y), (height, 0, 0, 0)], 4)
            grid[..., :2] *= 1.128
            return [surface(grid, Material.LEAVES, closed=True, uv=0.3 * (grid[..., [0, 2]] + grid[..., 1:2]))]
        case _:
            poster = box((-x - 0.01, 0.15 - y, 0.5), (x + 0.01, y - 0.15, height - 0.3), Material.TOP)
            return [box((-x, -y, 0), (x, y, height), Material.PAINT), poster]


@cache
def furniture(kind: Prop, variant: int, fine: bool) -> Mesh:
    """Return the mesh of any prop but a building, at its size in `PROP_SIZE`."""
    return join(_parts(kind, variant, fine))
