"""Turns the nearest triangles into pixels: light, texture, shadow, lamps, fog, tone curve and sensor noise."""

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Bytes, Floats, Floats32, Ints32
from ...core.jit import fast_kernel, inline, lean_kernel
from .lighting import Lighting
from .materials import GLOSS, TEXTURE_OF, Material
from .raster import edge_planes
from .textures import LEVEL_START, LEVELS, SIDE, TEXELS

f32, u64 = np.float32, np.uint64

# A triangle's row in the plane table: six planes of three numbers each, then four constants.
_NEARNESS, _U, _V, _RED, _GREEN, _BLUE = 0, 3, 6, 9, 12, 15
_TEXTURE, _TEXEL_AREA, _GLOWING, _GROUND, PLANE_COLUMNS = range(18, 23)
_SKY, _LAST_GROUND = int(Material.SKY), int(Material.GRASS)
_LEVEL_START = LEVEL_START.astype(np.uint64)


@inline
def _corner_colour(
    vertices: Floats32, vertex: int, material: int, sunlit: Floats32, light: Lighting
) -> tuple[float, float, float, float]:
    """Weights of the sun, ambient, zenith and horizon light; the first two are reflected in the surface's colour."""
    x, y, z = vertices[vertex, 0], vertices[vertex, 1], vertices[vertex, 2]
    nx, ny, nz = vertices[vertex, 3], vertices[vertex, 4], vertices[vertex, 5]
    distance = np.sqrt(x * x + y * y + z * z) + 1e-6
    sun = light.sun_direction
    direct = max(nx * sun[0] + ny * sun[1] + nz * sun[2], 0.0) * sunlit[int(vertices[vertex, 8])]
    ambient = 0.72 + 0.28 * nz + 0.1 * (nx * sun[0] + ny * sun[1])
    mirrored = upwards = 0.0
    if material == _SKY:
        direct, ambient, mirrored, upwards = 0.0, 0.0, 1.0, z / distance
    elif material <= _LAST_GROUND:
        direct, ambient = direct * (1.0 - 0.4 * light.wetness), ambient * (1.0 - 0.4 * light.wetness)
    elif GLOSS[material] > 0.0:
        facing = min(abs(nx * x + ny * y + nz * z) / distance, 1.0)
        upwards = z / distance + 2.0 * facing * nz
        mirrored = (GLOSS[material] + 0.3 * (1.0 - facing) ** 5) * min(max(0.5 + 2.0 * upwards, 0.12), 1.0)
    high = min(max(2.5 * upwards, 0.0), 1.0)
    return direct, ambient, mirrored * high, mirrored * (1.0 - high)


@lean_kernel
def fill_planes(
    vertices: Floats32,
    projected: Floats,
    faces: Ints32,
    drawn: Ints32,
    palettes: Floats32,
    sunlit: Floats32,
    light: Lighting,
    table: Floats32,
) -> None:
    """Into (drawn, PLANE_COLUMNS) zeros: what a sample needs, as linear functions of its (x, y, 1) over its depth."""
    sun, ambient, zenith, horizon = light.sun, light.ambient, light.zenith, light.horizon
    for row, face in enumerate(drawn):
        material, instance = faces[face, 3], int(vertices[faces[face, 0], 8])
        glow = palettes[instance, material, 3]
        edges = edge_planes(projected, faces, face)
        # Texture coordinates are counted from a nearby tile, or single precision would blur them.
        u_origin, v_origin = np.floor(vertices[faces[face, 0], 6]), np.floor(vertices[faces[face, 0], 7])
        for corner in range(3):
            vertex, edge = faces[face, corner], edges[corner]
            weights = _corner_colour(vertices, vertex, material, sunlit, light)
            for term in range(3):
                table[row, _NEARNESS + term] += edge[term]
                table[row, _U + term] += edge[term] * (vertices[vertex, 6] - u_origin) * SIDE
                table[row, _V + term] += edge[term] * (vertices[vertex, 7] - v_origin) * SIDE
            for channel in range(3):
                lit = weights[0] * sun[channel] + weights[1] * ambient[channel] + glow
                colour = palettes[instance, material, channel] * lit
                colour += weights[2] * zenith[channel] + weights[3] * horizon[channel]
                for term in range(3):
                    table[row, _RED + 3 * channel + term] += edge[term] * colour / 255.0
        planes = table[row]
        table[row, _TEXEL_AREA] = 6.0 * abs(
            planes[0] * (np.float64(planes[4]) * planes[8] - np.float64(planes[5]) * planes[7])
            - planes[1] * (np.float64(planes[3]) * planes[8] - np.float64(planes[5]) * planes[6])
            + planes[2] * (np.float64(planes[3]) * planes[7] - np.float64(planes[4]) * planes[6])
        )
        table[row, _TEXTURE] = TEXTURE_OF[material] * TEXELS
        table[row, _GLOWING] = glow > 0.0 or material == _SKY
        table[row, _GROUND] = _SKY < material <= _LAST_GROUND


@inline
def _plane(table: Floats32, row: np.uint64, column: int, x: np.float32, y: np.float32) -> np.float32:
    value: np.float32 = table[row, column] * x + table[row, column + 1] * y + table[row, column + 2]
    return value


@inline
def _sample(
    table: Floats32, atlas: NDArray[np.uint32], row: np.uint64, x: np.float32, y: np.float32
) -> tuple[np.float32, np.float32, np.float32, np.float32, np.float32]:
    """Red, green, blue, night glow and depth of one triangle at one place."""
    depth = f32(1.0) / max(_plane(table, row, _NEARNESS, x, y), f32(1e-4))
    texel = np.uint32(0x00FFFFFF)
    if table[row, _TEXTURE] > 0:
        # The exponent of the area that a pixel covers in texels picks the mip level.
        area = f32(table[row, _TEXEL_AREA] * depth * depth * depth)
        level = min(max((int(area.view(np.int32)) >> 23) - 127, 0) >> 1, LEVELS - 1)
        u = (np.int64(np.floor(_plane(table, row, _U, x, y) * depth)) & (SIDE - 1)) >> level
        v = (np.int64(np.floor(_plane(table, row, _V, x, y) * depth)) & (SIDE - 1)) >> level
        texel = atlas[u64(np.int64(table[row, _TEXTURE]) + v * (SIDE >> level) + u) + _LEVEL_START[u64(level)]]
    return (
        _plane(table, row, _RED, x, y) * depth * f32(np.int32(texel & 255)),
        _plane(table, row, _GREEN, x, y) * depth * f32(np.int32(texel >> 8 & 255)),
        _plane(table, row, _BLUE, x, y) * depth * f32(np.int32(texel >> 16 & 255)),
        f32(np.int32(texel >> 24)),
        depth,
    )


# Rows of the buffer that holds one row of pixels between the passes.
_R, _G, _B, _WINDOW, _DEPTH, _SELF_LIT, _ON_GROUND, _LAMP_LIGHT = range(8)


@lean_kernel
def _resolve_row(table: Floats32, atlas: NDArray[np.uint32], winners: Ints32, y: int, pixels: Floats32) -> None:
    """Average each pixel's four samples. Where they all show one triangle, one look-up at the centre will do."""
    upper, lower = u64(2 * y), u64(2 * y + 1)
    for x in range(u64(pixels.shape[1])):
        left, right = x + x, x + x + u64(1)
        first = winners[upper, left]
        if (first == winners[upper, right]) & (first == winners[lower, left]) & (first == winners[lower, right]):
            row = u64(first)
            red, green, blue, window, depth = _sample(
                table, atlas, row, f32(np.int32(left)) + f32(0.5), f32(2 * y + 0.5)
            )
            glowing, ground = table[row, _GLOWING], table[row, _GROUND]
        else:
            red = green = blue = window = glowing = ground = f32(0.0)
            depth = f32(1e4)
            for sample in range(u64(4)):
                column, line = left + (sample & u64(1)), upper + (sample >> u64(1))
                row = u64(winners[line, column])
                found = _sample(table, atlas, row, f32(np.int32(column)), f32(np.int32(line)))
                red, green, blue = red + f32(0.25) * found[0], green + f32(0.25) * found[1], blue + f32(0.25) * found[2]
                window, depth = window + f32(0.25) * found[3], min(depth, found[4])
                glowing, ground = max(glowing, table[row, _GLOWING]), ground + f32(0.25) * table[row, _GROUND]
        pixels[_R, x], pixels[_G, x], pixels[_B, x], pixels[_WINDOW, x] = red, green, blue, window
        pixels[_DEPTH, x], pixels[_SELF_LIT, x], pixels[_ON_GROUND, x] = depth, glowing, ground


@fast_kernel
def _lamp_row(rays: Floats32, lamps: Floats32, y: int, pixels: Floats32) -> None:
    """Add up the light of the ego's low beam, `lamps[0]`, and of street lamps. Both are in the ego's axes."""
    depths, ground, light = pixels[_DEPTH], pixels[_ON_GROUND], pixels[_LAMP_LIGHT]
    ray_x = rays[0, 1] * f32(y) + rays[0, 2]
    ray_y = rays[1, 1] * f32(y) + rays[1, 2]
    ray_z = rays[2, 1] * f32(y) + rays[2, 2]
    step_x, step_y, step_z = rays[0, 0], rays[1, 0], rays[2, 0]
    light[:] = 0.0
    for lamp in range(len(lamps)):
        lamp_x, lamp_y, lamp_z, is_beam = lamps[lamp, 0], lamps[lamp, 1], lamps[lamp, 2], f32(lamp == 0)
        for x in range(u64(len(depths))):
            column = f32(np.int32(x))
            dx = depths[x] * (ray_x + step_x * column) - lamp_x
            dy = depths[x] * (ray_y + step_y * column) - lamp_y
            dz = depths[x] * (ray_z + step_z * column) - lamp_z
            falloff = f32(1.0) / (dx * dx + dy * dy + dz * dz + f32(2.0))
            sideways = dy * dy * falloff
            # A low beam has a sharp upper edge near the horizon, and little stray light above it.
            below_edge = min(max(f32(0.6) - f32(40.0) * dz * np.sqrt(falloff), f32(0.1)), f32(1.0))
            beam = f32(dx > 0) * below_edge * f32(170.0) * falloff / (f32(1.0) + f32(150.0) * falloff)
            beam *= (f32(1.0) - f32(0.3) * ground[x]) / (f32(1.0) + f32(14.0) * sideways) ** 2
            downwards = max(-dz, f32(0.0)) * np.sqrt(falloff)
            street = f32(9.0) * falloff * downwards * (f32(0.6) + ground[x] * downwards)
            light[x] += is_beam * beam + (f32(1.0) - is_beam) * street


@fast_kernel
def _develop_row(pixels: Floats32, shadows: Bytes, y: int, light: Lighting, noise: Floats32, levels: Bytes) -> None:
    """Shadow, lamps, fog, tone curve and noise, into (3, W) grey levels."""
    depths, ground, self_lit = pixels[_DEPTH], pixels[_ON_GROUND], pixels[_SELF_LIT]
    windows, lamp_light = pixels[_WINDOW], pixels[_LAMP_LIGHT]
    upper, lower = shadows[2 * y].view(np.uint16), shadows[2 * y + 1].view(np.uint16)
    extinction, grain = f32(light.extinction), f32(light.noise)
    for channel in range(3):
        colours, out = pixels[channel], levels[channel]
        sun = light.sun[channel] * light.sun_direction[2]
        shadow_loss = f32(0.25 * sun / (sun + light.ambient[channel]))
        warmth = light.lamps * (1.0, 0.9, 0.72)[channel]
        lamp_gain, window_gain = f32(warmth / (light.ambient[channel] + sun)), f32(warmth * warmth * 0.3 / 255.0)
        fog = light.horizon[channel]
        for x in range(u64(len(depths))):
            # Each of the four samples is 1 in the sun's shadow and 2 under a vehicle.
            both = np.int32(upper[x]) | np.int32(lower[x]) << 2
            in_shadow = f32(np.int32((both & 1) + (both >> 2 & 1) + (both >> 8 & 1) + (both >> 10 & 1)))
            covered = f32(np.int32((both >> 1 & 1) + (both >> 3 & 1) + (both >> 9 & 1) + (both >> 11 & 1)))
            gain = f32(1.0) - ground[x] * (shadow_loss * in_shadow + f32(0.225) * covered)
            gain += lamp_gain * lamp_light[x] * (f32(1.0) - self_lit[x]) * (f32(1.0) - f32(0.2) * ground[x] * covered)
            path = extinction * depths[x]
            clear = f32(1.0) / (f32(1.0) + path * (f32(0.5) + path * (f32(0.125) + path * f32(0.026)))) ** 2
            value = max(fog + clear * (colours[x] * gain + window_gain * windows[x] - fog), f32(0.0))
            value = np.sqrt(value / (f32(0.82) + f32(0.3) * value))
            level = f32(255.0) * value + grain * noise[x + u64(channel)] + f32(0.5)
            out[x] = np.uint8(np.int32(min(max(level, f32(0.0)), f32(255.0))))


@fast_kernel
def shade(
    table: Floats32,
    atlas: NDArray[np.uint32],
    winners: Ints32,
    shadows: Bytes,
    light: Lighting,
    rays: Floats32,
    lamps: Floats32,
    noise: Floats32,
    noise_starts: NDArray[np.int64],
) -> Bytes:
    """(H, W, 3) RGB from (2 H, 2 W) samples.

    `rays` is (3, 3), from a pixel's (x, y, 1) to its ray at depth 1, and `lamps` is (L, 3), m from the camera; both are
    in the ego's axes. Each row reads the standard normal `noise` from its own start.
    """
    height, width = winners.shape[0] // 2, winners.shape[1] // 2
    image = np.empty((height, width, 3), np.uint8)
    pixels, levels = np.zeros((8, width), np.float32), np.empty((3, width), np.uint8)
    for y in range(height):
        _resolve_row(table, atlas, winners, y, pixels)
        if light.lamps > 0.0:
            _lamp_row(rays, lamps, y, pixels)
        _develop_row(pixels, shadows, y, light, noise[noise_starts[y] :], levels)
        line = image[y].ravel()
        for x in range(u64(width)):
            line[u64(3) * x] = levels[0, x]
            line[u64(3) * x + u64(1)] = levels[1, x]
            line[u64(3) * x + u64(2)] = levels[2, x]
    return image
