"""Procedural textures that tile, stored with their mip levels in one atlas."""

from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from jaywalk.core.arrays import Floats
from jaywalk.core.randomness import generator

SIDE = 256
LEVELS = 9
TEXELS = sum((SIDE >> level) ** 2 for level in range(LEVELS))
"""Length of one texture in the atlas, all levels together."""

Colour = tuple[float, float, float]


class Texture(IntEnum):
    """The textures in the atlas, in their order."""

    PLAIN = 0
    ASPHALT = 1
    SLABS = 2
    FOLIAGE = 3
    CLOTH = 4
    CLOUDS = 5
    SHOPS = 6
    BRICK_FLATS = 7
    PLASTER_FLATS = 8
    OFFICES = 9


def _noise(rng: np.random.Generator, roughness: float) -> Floats:
    """Return (SIDE, SIDE) tiling noise of unit variance, whose amplitude falls with frequency to a power."""
    frequency = np.hypot(np.fft.fftfreq(SIDE)[:, None], np.fft.rfftfreq(SIDE))
    frequency[0, 0] = np.inf
    field = np.fft.irfft2(np.fft.rfft2(rng.standard_normal((SIDE, SIDE))) / frequency**roughness)
    unit: Floats = field / field.std()
    return unit


def _tinted(shade: Floats, colour: Colour = (1, 1, 1)) -> Floats:
    """Return (SIDE, SIDE, 4) linear RGB and night glow. Rows go up."""
    tinted: Floats = shade[..., None] * np.array([*colour, 0.0])
    return tinted


def _blocks(rng: np.random.Generator, height: int, width: int, joint: float) -> Floats:
    """Return the (SIDE, SIDE) shade of a running bond of bricks or slabs."""
    rows, columns = np.indices((SIDE, SIDE))
    columns = (columns + rows // height % 2 * (width // 2)) % SIDE
    shade = rng.uniform(0.78, 0.95, (SIDE // height, SIDE // width))[rows // height, columns // width]
    return np.where((rows % height == 0) | (columns % width == 0), joint, shade)


def _window(rng: np.random.Generator, image: Floats, left: int, bottom: int, width: int, height: int) -> None:
    image[bottom - 4 : bottom + height + 2, left - 2 : left + width + 2, :3] = 0.7
    image[bottom - 6 : bottom - 4, left - 2 : left + width + 2, :3] *= 0.4
    pane = image[bottom : bottom + height, left : left + width]
    pane[..., :3] = np.linspace(0.4, 1.2, height)[:, None, None] * rng.uniform(0.5, 1.6) * np.array([0.05, 0.07, 0.1])
    pane[height - int(rng.integers(1, height // 2)) :, :, :3] = rng.uniform(0.1, 0.4)
    pane[..., 3] = rng.uniform(0.4, 1.0) * (rng.random() < 0.3)
    pane[:, width // 2 - 1 : width // 2 + 1] = (0.6, 0.6, 0.6, 0)


def _facade(rng: np.random.Generator, wall: Floats, width: int, height: int) -> Floats:
    """Paint the windows of four bays by four floors on a wall."""
    for floor in range(4):
        wall[64 * floor : 64 * floor + 2, :, :3] *= 0.7
        for bay in range(4):
            _window(rng, wall, 64 * bay + 32 - width // 2, 64 * floor + 54 - height, width, height)
    return wall


def _shops(rng: np.random.Generator) -> Floats:
    """Return the shop fronts of four bays by one floor."""
    image = _tinted(0.55 + 0.04 * _noise(rng, 1.0))
    goods = np.clip(0.06 + 0.04 * _noise(rng, 1.4), 0.01, 1)
    for bay in range(4):
        left, sill = 64 * bay, 8 if bay % 2 else 45
        image[sill - 4 : 188, left + 6 : left + 58, :3] = 0.05
        pane = (slice(sill, 182), slice(left + 8, left + 56))
        image[pane] = _tinted(goods, (0.9, 1.0, 1.1))[pane] + (0, 0, 0, 0.5 * (bay != 2))
        image[sill:182, left + 31 : left + 33] = (0.3, 0.3, 0.3, 0)
        image[198:238, left + 4 : left + 60, :3] = rng.uniform(0.15, 0.7, 3) ** 2
        for letter in range(left + 12, left + 52, 5):
            image[208 : 228 - int(rng.integers(6)), letter : letter + 3, :3] = 0.8
    return image


def _paint(texture: Texture) -> Floats:
    rng = generator(0, f"texture {texture.name}")
    match texture:
        case Texture.PLAIN:
            return _tinted(np.ones((SIDE, SIDE)))
        case Texture.ASPHALT:
            return _tinted(0.8 + 0.045 * _noise(rng, 1.2) + 0.06 * _noise(rng, 0.2))
        case Texture.SLABS:
            return _tinted(_blocks(rng, 32, 32, 0.35) + 0.04 * _noise(rng, 0.8))
        case Texture.FOLIAGE:
            return _tinted(np.clip(0.68 + 0.24 * _noise(rng, 0.75), 0.1, 1) ** 2)
        case Texture.CLOTH:
            return _tinted(0.84 + 0.1 * _noise(rng, 1.7))
        case Texture.CLOUDS:
            cover = np.clip(0.25 + 0.45 * _noise(rng, 1.6), 0, 1)
            return _tinted(1 - cover, (0.42, 0.58, 0.85)) + _tinted(cover)
        case Texture.SHOPS:
            return _shops(rng)
        case Texture.BRICK_FLATS:
            return _facade(rng, _tinted(_blocks(rng, 2, 8, 0.9) + 0.08 * _noise(rng, 0.9), (0.4, 0.18, 0.11)), 24, 34)
        case Texture.PLASTER_FLATS:
            return _facade(rng, _tinted(0.7 + 0.035 * _noise(rng, 1.3)), 26, 36)
        case Texture.OFFICES:
            return _facade(rng, _tinted(0.42 + 0.03 * _noise(rng, 1.1)), 54, 40)


@cache
def atlas() -> NDArray[np.uint32]:
    """Return the (textures * TEXELS,) texels, with red in the lowest byte and night glow in the highest."""
    levels = []
    for texture in Texture:
        image = np.clip(_paint(texture), 0, 1)
        for _ in range(LEVELS):
            levels.append(np.rint(image * 255).astype(np.uint8).reshape(-1, 4))
            image = (image[::2, ::2] + image[1::2, ::2] + image[::2, 1::2] + image[1::2, 1::2]) / 4
    return np.concatenate(levels).view("<u4").ravel()
