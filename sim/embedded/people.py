"""Meshes of people, on foot or on two wheels. They face x, stand on z = 0 and are 1.75 m tall."""

from functools import cache

import numpy as np

from jaywalk.core.randomness import generator
from jaywalk.sim.embedded.gaits import CRANK, ELBOW, KNEE, RIGHT, Bone
from jaywalk.sim.embedded.materials import Material
from jaywalk.sim.embedded.mesh import Mesh, box, column, ellipsoid, join, lathe, rings, surface, tube

OUTFITS = 40
"""People's meshes come in this many cuts; colours and height vary on top of that."""


def _head(rng: np.random.Generator, child: bool, helmet: bool, fine: bool) -> list[Mesh]:
    sides = 10 if fine else 6
    size = 1.3 if child else 1.0
    skull = np.array(
        [
            (-0.235, 0.03, 0.03, 0.028),
            (-0.195, 0.015, 0.074, 0.06),
            (-0.13, 0.003, 0.095, 0.076),
            (-0.07, 0.0, 0.102, 0.082),
            (-0.02, -0.005, 0.076, 0.062),
            (0.0, -0.005, 0.0, 0.0),
        ]
    ) * size + (1.75, 0.015, 0, 0)
    forwards = np.cos((np.arange(sides) + 1) * 2 * np.pi / sides)
    long_hair, capped = rng.random() < 0.4, rng.random() < 0.2
    hairline = np.array([-2.0, -0.4, 0.4, 2.0, 2.0])[:, None]
    cover = np.where(forwards < hairline, Material.HAIR, Material.SKIN)
    if capped or helmet:
        cover[3:] = Material.ACCENT
    parts = [column(skull, cover, sides, bone=Bone.TORSO)]
    parts.append(column([(1.44, 0, 0.055, 0.055), (1.58, 0.01, 0.048, 0.046)], Material.SKIN, 5, bone=Bone.TORSO))
    if long_hair:
        parts.append(ellipsoid((-0.05, 0, 1.56), (0.075, 0.095 * size, 0.17), Material.HAIR, 6, Bone.TORSO))
    if fine:
        face = 0.015 + 0.092 * size
        parts.append(ellipsoid((face, 0, 1.75 - 0.14 * size), (0.022, 0.015, 0.028), Material.SKIN, 4, Bone.TORSO))
        parts += [
            ellipsoid((face - 0.008, y * size, 1.75 - 0.105 * size), (0.012, 0.02, 0.01), Material.HAIR, 4, Bone.TORSO)
            for y in (-0.034, 0.034)
        ]
    return parts


def _limbs(rng: np.random.Generator, girth: float, skirt: bool, sides: int) -> list[Mesh]:
    sleeve = Material.SKIN if rng.random() < 0.35 else Material.TOP
    shin = Material.SKIN if skirt or rng.random() < 0.15 else Material.BOTTOM
    slim = 0.85 if shin == Material.SKIN else 1.0
    limbs = {
        Bone.THIGH: (0.088, [(KNEE - 0.04, 0.058), (0.72, 0.08), (0.97, 0.088)], Material.BOTTOM),
        Bone.SHIN: (0.095, [(0.07, 0.044 * slim), (0.36, 0.062 * slim), (KNEE + 0.04, 0.056 * slim)], shin),
        Bone.UPPER_ARM: (0.205, [(ELBOW - 0.03, 0.042), (1.39, 0.055), (1.465, 0.01)], Material.TOP),
        Bone.FOREARM: (
            0.215,
            [(0.74, 0.012), (0.8, 0.036), (0.87, 0.03), (ELBOW + 0.03, 0.045)],
            [[Material.SKIN], [Material.SKIN], [sleeve]],
        ),
    }
    shoe = [(0.0, 0.05, 0.13, 0.048), (0.045, 0.048, 0.125, 0.05), (0.11, 0.0, 0.045, 0.04)]
    parts = []
    for sign, side in ((1, 0), (-1, RIGHT)):
        for bone, (y, radii, material) in limbs.items():
            profile = [(z, 0, radius * girth, radius * girth) for z, radius in radii]
            parts.append(column(profile, np.array(material), sides, y=sign * y * girth**0.7, bone=bone + side))
        parts.append(column(shoe, Material.SHOES, sides, y=sign * 0.095, bone=Bone.FOOT + side))
    return parts


@cache
def person(variant: int, child: bool, fine: bool, rider: bool = False) -> Mesh:
    """Return a standing person. The variant picks the build and the clothes, and a rider wears a helmet."""
    rng = generator(variant, "person")
    girth = rng.uniform(1.0, 1.2) if child else rng.uniform(0.88, 1.18)
    skirt, coat, open_jacket, backpack = rng.random(4) < (0.18 * (not rider), 0.2 * (not rider), 0.3, 0.25)
    waist, sides = rng.uniform(0.9, 1.12), 10 if fine else 6
    hem = 0.68 if coat else rng.uniform(0.84, 0.95)
    trunk = np.array(
        [
            (hem, 0, 0.125 + 0.03 * coat, 0.182 + 0.02 * coat),
            (1.08, 0.005, 0.112 * waist, 0.158 * waist),
            (1.3, 0.012, 0.124, 0.176),
            (1.43, 0, 0.088, 0.196),
            (1.495, -0.005, 0.05, 0.06),
        ]
    ) * (1, 1, girth, girth**0.8)
    cloth = np.full((4, sides), Material.TOP)
    if open_jacket:
        cloth[:, -1] = Material.ACCENT
    seat = [(0.55, 0, 0.2, 0.22), (1.0, 0, 0.1, 0.15)] if skirt else [(0.8, 0, 0.09, 0.15), (1.0, -0.005, 0.11, 0.165)]
    parts = [
        column(trunk, cloth, sides, bone=Bone.TORSO),
        column(np.array(seat) * (1, 1, girth, girth**0.8), Material.BOTTOM, sides, bone=Bone.TORSO),
        *_head(rng, child, rider, fine),
        *_limbs(rng, girth, skirt, 7 if fine else 4),
    ]
    if backpack:
        parts.append(ellipsoid((-0.17 * girth, 0, 1.22), (0.095, 0.15, 0.22), Material.ACCENT, 6, Bone.TORSO))
    return join(parts)


def _spoked_wheel(x: float, radius: float, tyre: float, sides: int) -> Mesh:
    inner = radius - 2 * tyre
    profile = [(0.5, inner), (0, radius - tyre), (0.5, radius), (1, radius - tyre), (0.5, inner)]
    return lathe((x, -tyre, radius), (x, tyre, radius), profile, Material.BLACK, sides)


@cache
def cyclist(variant: int, fine: bool) -> Mesh:
    """Return a bicycle with its rider."""
    rear, front, crank = (-0.54, 0, 0.35), (0.54, 0, 0.35), (CRANK[0], 0, CRANK[1])
    saddle, stem = (-0.24, 0, 0.88), (0.38, 0, 0.92)
    frame = [(rear, crank), (rear, saddle), (crank, saddle), (crank, stem), (saddle, stem), (front, (0.35, 0, 1.06))]
    return join(
        [
            person(variant, False, fine, True),
            *(_spoked_wheel(x, 0.35, 0.026, 16 if fine else 9) for x in (-0.54, 0.54)),
            *(tube(start, end, 0.022, Material.PAINT, 3) for start, end in frame),
            tube((0.38, -0.27, 1.06), (0.38, 0.27, 1.06), 0.016, Material.BLACK, 3),
            ellipsoid((0.45, 0, 0.92), (0.03, 0.035, 0.035), Material.HEADLAMP, 4),
            ellipsoid((-0.36, 0, 0.8), (0.03, 0.035, 0.035), Material.TAIL_LAMP, 4),
        ]
    )


@cache
def motorcyclist(variant: int, fine: bool) -> Mesh:
    """Return a motorcycle with its rider."""
    sides = 10 if fine else 6
    screen = rings([(0.7, 0.55, 0.2, 0.16), (0.95, 0.52, 0.2, 0.22), (1.15, 0.42, 0.04, 0.13)], sides)
    return join(
        [
            person(variant, False, fine, True),
            ellipsoid((0.01, 0, 1.51), (0.15, 0.13, 0.145), Material.PAINT, sides),
            ellipsoid((0.07, 0, 1.5), (0.11, 0.1, 0.06), Material.GLASS, 6),
            *(_spoked_wheel(x, 0.32, 0.07, sides + 4) for x in (-0.72, 0.72)),
            surface(screen, [[Material.PAINT], [Material.GLASS]], closed=True),
            ellipsoid((0.14, 0, 0.8), (0.32, 0.17, 0.15), Material.PAINT, sides),
            ellipsoid((-0.52, 0, 0.76), (0.46, 0.16, 0.09), Material.BLACK, sides),
            box((-0.3, -0.17, 0.22), (0.32, 0.17, 0.68), Material.STEEL),
            tube((-0.9, -0.2, 0.45), (-0.1, -0.2, 0.28), 0.05, Material.METAL),
            tube((0.72, 0, 0.32), (0.45, 0, 0.95), 0.05, Material.METAL),
            tube((0.36, -0.36, 1.02), (0.36, 0.36, 1.02), 0.02, Material.BLACK, 3),
            ellipsoid((0.72, 0, 0.86), (0.05, 0.08, 0.06), Material.HEADLAMP, 6),
            ellipsoid((-0.98, 0, 0.78), (0.04, 0.07, 0.04), Material.TAIL_LAMP, 4),
        ]
    )
