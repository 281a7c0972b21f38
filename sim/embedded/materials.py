"""What surfaces are made of, and the colours that each person, vehicle and building gets."""

from enum import IntEnum, auto

import numpy as np

from jaywalk.core.arrays import Floats, Floats32, Ints
from jaywalk.core.randomness import uniforms
from jaywalk.sim.embedded.textures import Texture


class Material(IntEnum):
    """The kinds of surface. Each has a colour, a texture, a gloss and a LiDAR reflectivity."""

    SKY = 0
    ASPHALT = auto()
    MARKING = auto()
    PAVING = auto()
    KERB = auto()
    GRASS = auto()
    SKIN = auto()
    HAIR = auto()
    TOP = auto()
    BOTTOM = auto()
    SHOES = auto()
    ACCENT = auto()
    PAINT = auto()
    GLASS = auto()
    BLACK = auto()
    UNDERSIDE = auto()
    METAL = auto()
    WHITE = auto()
    HEADLAMP = auto()
    TAIL_LAMP = auto()
    STREET_LAMP = auto()
    RED = auto()
    AMBER = auto()
    GREEN = auto()
    STEEL = auto()
    WOOD = auto()
    LEAVES = auto()
    WALL = auto()
    SHOPS = auto()
    BRICK_FLATS = auto()
    PLASTER_FLATS = auto()
    OFFICES = auto()


# sRGB colour, texture, gloss (the share mirrored head-on) and LiDAR reflectivity.
_PROPERTIES = {
    Material.SKY: ("ffffff", Texture.CLOUDS, 0.0, 0.0),
    Material.ASPHALT: ("77777a", Texture.ASPHALT, 0.0, 0.18),
    Material.MARKING: ("f4f4ee", Texture.ASPHALT, 0.0, 0.8),
    Material.PAVING: ("b4aea4", Texture.SLABS, 0.0, 0.3),
    Material.KERB: ("c4c2bc", Texture.ASPHALT, 0.0, 0.35),
    Material.GRASS: ("708a48", Texture.FOLIAGE, 0.0, 0.3),
    Material.SKIN: ("d0a080", Texture.PLAIN, 0.0, 0.4),
    Material.HAIR: ("302010", Texture.CLOTH, 0.01, 0.15),
    Material.TOP: ("808080", Texture.CLOTH, 0.0, 0.35),
    Material.BOTTOM: ("808080", Texture.CLOTH, 0.0, 0.25),
    Material.SHOES: ("202020", Texture.PLAIN, 0.0, 0.15),
    Material.ACCENT: ("808080", Texture.PLAIN, 0.0, 0.35),
    Material.PAINT: ("808080", Texture.PLAIN, 0.09, 0.4),
    Material.GLASS: ("101416", Texture.PLAIN, 0.035, 0.08),
    Material.BLACK: ("1c1c1e", Texture.PLAIN, 0.0, 0.1),
    Material.UNDERSIDE: ("0a0a0a", Texture.PLAIN, 0.0, 0.1),
    Material.METAL: ("a8aab0", Texture.PLAIN, 0.1, 0.5),
    Material.WHITE: ("ecece4", Texture.PLAIN, 0.0, 0.95),
    Material.HEADLAMP: ("d8dce0", Texture.PLAIN, 0.15, 0.7),
    Material.TAIL_LAMP: ("a01410", Texture.PLAIN, 0.04, 0.9),
    Material.STREET_LAMP: ("ffe8c0", Texture.PLAIN, 0.0, 0.5),
    Material.RED: ("601008", Texture.PLAIN, 0.0, 0.3),
    Material.AMBER: ("604008", Texture.PLAIN, 0.0, 0.3),
    Material.GREEN: ("085028", Texture.PLAIN, 0.0, 0.3),
    Material.STEEL: ("585c60", Texture.PLAIN, 0.02, 0.3),
    Material.WOOD: ("6a5440", Texture.CLOTH, 0.0, 0.3),
    Material.LEAVES: ("587838", Texture.FOLIAGE, 0.0, 0.4),
    Material.WALL: ("c0b8a8", Texture.ASPHALT, 0.0, 0.35),
    Material.SHOPS: ("ffffff", Texture.SHOPS, 0.0, 0.3),
    Material.BRICK_FLATS: ("ffffff", Texture.BRICK_FLATS, 0.0, 0.35),
    Material.PLASTER_FLATS: ("ffffff", Texture.PLASTER_FLATS, 0.0, 0.4),
    Material.OFFICES: ("ffffff", Texture.OFFICES, 0.0, 0.25),
}

TEXTURE_OF = np.array([_PROPERTIES[material][1] for material in Material], np.int64)
GLOSS = np.array([_PROPERTIES[material][2] for material in Material], np.float32)
REFLECTIVITY = np.array([_PROPERTIES[material][3] for material in Material], np.float32)

_CLOTHES = (
    "18181c 24242a 3a3a40 1e2a48 2c4a78 70747c e8e8e4 d8d0c0 8c2020 c83828 "
    "d88828 e0c840 386040 587048 4890b8 784880 d890a8 604830"
)
_WALL_TINTS = "ffffff f4e8d0 f0d8c0 d8dce0 e8d0c8 d0d8c8 c8c4bc fff0c0"
_CHOICES = {
    Material.SKIN: "f2cdb0 e6b896 d8a47c c08860 a06c48 7c5034 583824",
    Material.HAIR: "141210 201812 382418 5c3c20 8c6834 c0a060 883818 a0a0a0",
    Material.TOP: _CLOTHES,
    Material.BOTTOM: "18181c 202028 283858 38507c 506c94 484848 787068 b8a888 584430 d8d8d0 702828",
    Material.SHOES: "141414 202020 483020 e0e0e0 606068",
    Material.ACCENT: _CLOTHES,
    Material.PAINT: "f0f0f0 e8e8e4 b8bcc0 989ca4 585c64 303238 141418 1c2c58 2c58a0 a01818 601820 284838 d8b020 b8a888",
    Material.LEAVES: "587838 486830 6c8c3c 3c5c30 88903c a08030",
    Material.WALL: _WALL_TINTS,
    Material.SHOPS: _WALL_TINTS,
    Material.BRICK_FLATS: _WALL_TINTS,
    Material.PLASTER_FLATS: _WALL_TINTS,
    Material.OFFICES: _WALL_TINTS,
    Material.ASPHALT: "606064 6c6c70 77777a 848484 908c88",
    Material.PAVING: "b4aea4 a0a0a0 c0b4a0 b09890",
}


def _linear(colours: str) -> Floats:
    """Return (N, 3) linear RGB from sRGB hex codes. The camera's gamma is 2."""
    return (np.frombuffer(bytes.fromhex(colours), np.uint8).reshape(-1, 3) / 255.0) ** 2


_BASE = _linear(" ".join(_PROPERTIES[material][0] for material in Material))


def palettes(looks: Ints) -> Floats32:
    """Return (N, materials, 4) linear RGB albedo and glow, for each of (N,) appearance seeds."""
    colours = np.zeros((len(looks), len(Material), 4), np.float32)
    colours[:, :, :3] = _BASE
    for material, codes in _CHOICES.items():
        choices = _linear(codes)
        picked = choices[(uniforms(int(material), looks, 0) * len(choices)).astype(np.int64)]
        shift = np.column_stack([uniforms(int(material), looks, draw) for draw in (1, 2, 3, 4)])
        colours[:, material, :3] = picked * (0.8 + 0.25 * shift[:, :1]) * (0.95 + 0.1 * shift[:, 1:])
    return colours
