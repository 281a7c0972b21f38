"""Turns the nearest triangles into pixels: light, texture, shadow, lamps, fog, tone curve and sensor noise."""

import numpy as np
from numpy.typing import NDArray

from jaywalk.core.arrays import Bytes, Floats, Floats32, Ints32
from jaywalk.core.jit import fast_kernel, inline, lean_kernel
from jaywalk.core.world.rig import MOST_PIXELS
from jaywalk.sim.embedded.lighting import Lighting
from jaywalk.sim.embedded.materials import GLOSS, TEXTURE_OF, Material
from jaywalk.sim.embedded.raster import edge_planes
from jaywalk.sim.embedded.textures import LEVELS, SIDE, TEXELS

f32, i32, u64 = np.float32, np.int32, np.uint64

# A triangle's row in the plane table: six planes of three numbers each, then four constants.
_NEARNESS, _U, _V, _RED, _GREEN, _BLUE = 0, 3, 6, 9, 12, 15
_TEXTURE, _TEXEL_AREA, _GLOWING, _GROUND, PLANE_COLUMNS = range(18, 23)
_SKY, _LAST_GROUND = int(Material.SKY), int(Material.GRASS)


@inline
def _corner_colour(
    vertices: Floats32, vertex: int, material: int, sunlit: Floats32, light: Lighting
) -> tuple[float, float, float, float]:
    """Return the weights of the sun, ambient, zenith and horizon light. The first two take the surface's colour."""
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
    """Fill a (drawn, `PLANE_COLUMNS`) table of zeros with each triangle's colour and texture coordinates.

    Each quantity, divided by depth, is a linear function of a sample's (x, y, 1).
    """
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


Texels = NDArray[np.uint32]
Plane = tuple[np.float32, np.float32, np.float32]
Surface = tuple[Plane, Plane, Plane, Plane, Plane, Plane, np.float32, np.float32]
Sample = tuple[np.float32, np.float32, np.float32, np.float32, np.float32]


@inline
def _plane(table: Floats32, row: np.uint64, column: int) -> Plane:
    return table[row, column], table[row, column + 1], table[row, column + 2]


@inline
def _surface(table: Floats32, row: np.uint64) -> Surface:
    """Return a triangle's row as plain numbers, which a loop can keep in registers."""
    near, u, v = _plane(table, row, _NEARNESS), _plane(table, row, _U), _plane(table, row, _V)
    red, green, blue = _plane(table, row, _RED), _plane(table, row, _GREEN), _plane(table, row, _BLUE)
    return near, u, v, red, green, blue, table[row, _TEXTURE], table[row, _TEXEL_AREA]


@inline
def _at(plane: Plane, x: np.float32, y: np.float32) -> np.float32:
    return plane[0] * x + plane[1] * y + plane[2]


@inline
def _sample(surface: Surface, x: np.float32, y: np.float32) -> Sample:
    """Return red, green and blue before texturing, the texel's index in the atlas, and the depth."""
    near, along, across, red, green, blue, texture, texel_area = surface
    depth = f32(1.0) / max(_at(near, x, y), f32(1e-4))
    # The exponent of the area that a pixel covers in texels picks the mip level.
    area = f32(texel_area * depth * depth * depth)
    level = min(i32(max(i32((area.view(np.int32) >> 23) - 127), i32(0)) >> 1), i32(LEVELS - 1))
    u = i32(i32(np.floor(_at(along, x, y) * depth)) & (SIDE - 1)) >> level
    v = i32(i32(np.floor(_at(across, x, y) * depth)) & (SIDE - 1)) >> level
    # Each level is a quarter of the last, so those before it add up to the leading bits of the whole.
    finer = i32(TEXELS & (-1 << i32(2 * (LEVELS - level))))
    texel = texture + f32(i32(finer + i32(v << i32(LEVELS - 1 - level)) + u)) * f32(texture > 0)
    return _at(red, x, y) * depth, _at(green, x, y) * depth, _at(blue, x, y) * depth, texel, depth


@inline
def _byte(texel: np.uint32, index: int) -> np.float32:
    return f32(i32(texel >> 8 * index & 255))


_SPAN = 8
# Where each quantity starts in the buffer that holds a row of pixels between the passes. With constant places, the
# compiler knows that they do not overlap, and works on several pixels at once.
_STARTS = np.arange(9, dtype=np.uint64) * u64(MOST_PIXELS + 6 * _SPAN)
_R, _G, _B, _TEXEL, _DEPTH, _SELF_LIT, _ON_GROUND, _LAMP_LIGHT, _BUFFER = _STARTS
_NEUTRAL = 0x010101


@lean_kernel
def _shade_span(table: Floats32, row: np.uint64, first: np.uint64, y: int, pixels: Floats32) -> None:
    """Shade the next pixels, before texturing, as if they all showed one triangle."""
    surface, glowing, ground = _surface(table, row), table[row, _GLOWING], table[row, _GROUND]
    for x in range(first, first + u64(_SPAN)):
        found = _sample(surface, f32(i32(x + x)) + f32(0.5), f32(2 * y + 0.5))
        pixels[_R + x], pixels[_G + x], pixels[_B + x], pixels[_TEXEL + x], pixels[_DEPTH + x] = found
        pixels[_SELF_LIT + x], pixels[_ON_GROUND + x] = glowing, ground


@lean_kernel
def _resolve_row(table: Floats32, atlas: Texels, winners: Ints32, y: int, pixels: Floats32, texels: Texels) -> None:
    """Average each pixel's four samples. Where they all show one triangle, one look-up at the centre will do."""
    upper, lower, shaded, span_end = u64(2 * y), u64(2 * y + 1), i32(-1), u64(0)
    for x in range(u64(len(texels))):
        left, right = x + x, x + x + u64(1)
        first = winners[upper, left]
        if not (first ^ winners[upper, right]) | (first ^ winners[lower, left]) | (first ^ winners[lower, right]):
            if first != shaded or x >= span_end:
                _shade_span(table, u64(first), u64(x), y, pixels)
                shaded, span_end = first, x + u64(_SPAN)
            texels[x] = atlas[u64(i32(pixels[_TEXEL + x]))]
            continue
        red = green = blue = glowing = ground = f32(0.0)
        depth, window = f32(1e4), 0
        for sample in range(u64(4)):
            column, line = left + (sample & u64(1)), upper + (sample >> u64(1))
            row = u64(winners[line, column])
            found = _sample(_surface(table, row), f32(i32(column)), f32(i32(line)))
            texel = atlas[u64(i32(found[3]))]
            red, green = red + found[0] * _byte(texel, 0), green + found[1] * _byte(texel, 1)
            blue, window, depth = blue + found[2] * _byte(texel, 2), window + (texel >> 24), min(depth, found[4])
            glowing, ground = max(glowing, table[row, _GLOWING]), ground + table[row, _GROUND]
        pixels[_R + x], pixels[_G + x], pixels[_B + x] = red / f32(4), green / f32(4), blue / f32(4)
        pixels[_DEPTH + x], pixels[_SELF_LIT + x], pixels[_ON_GROUND + x] = depth, glowing, ground / f32(4)
        texels[x] = (window + 2) // 4 << 24 | _NEUTRAL


@fast_kernel
def _lamp_row(rays: Floats32, lamps: Floats32, y: int, width: int, pixels: Floats32) -> None:
    """Add up the light of the ego's low beam, `lamps[0]`, and of street lamps. Both are in the ego's axes."""
    depths, ground, light = pixels[_DEPTH:], pixels[_ON_GROUND:], pixels[_LAMP_LIGHT:]
    ray_x = rays[0, 1] * f32(y) + rays[0, 2]
    ray_y = rays[1, 1] * f32(y) + rays[1, 2]
    ray_z = rays[2, 1] * f32(y) + rays[2, 2]
    step_x, step_y, step_z = rays[0, 0], rays[1, 0], rays[2, 0]
    light[:width] = 0.0
    for lamp in range(len(lamps)):
        lamp_x, lamp_y, lamp_z, is_beam = lamps[lamp, 0], lamps[lamp, 1], lamps[lamp, 2], f32(lamp == 0)
        for x in range(u64(width)):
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


@inline
def _film(light: Lighting, channel: int, tint: float) -> tuple[np.float32, np.float32, np.float32, np.float32]:
    """Return one channel's loss in shadow, its gains for lamps and for lit windows, and the fog's level."""
    sun, warmth = light.sun[channel] * light.sun_direction[2], light.lamps * tint
    daylight = sun + light.ambient[channel]
    return f32(0.25 * sun / daylight), f32(warmth / daylight), f32(warmth**2 * 0.3 / 255.0), light.horizon[channel]


@fast_kernel
def _develop_row(pixels: Floats32, texels: Texels, shadows: Bytes, y: int, light: Lighting, noise: Floats32) -> None:
    """Apply texture, shadow, lamps, fog, tone curve and noise. Each pixel's texel becomes its three grey levels."""
    upper, lower = shadows[2 * y].view(np.uint16), shadows[2 * y + 1].view(np.uint16)
    extinction, grain = f32(light.extinction), f32(light.noise)
    films, starts = (_film(light, 0, 1.0), _film(light, 1, 0.9), _film(light, 2, 0.72)), (_R, _G, _B)
    for x in range(u64(len(texels))):
        # Each of the four samples is 1 in the sun's shadow and 2 under a vehicle.
        both, ground, texel = i32(upper[x]) | i32(lower[x]) << 2, pixels[_ON_GROUND + x], texels[x]
        in_shadow = ground * f32(i32((both & 1) + (both >> 2 & 1) + (both >> 8 & 1) + (both >> 10 & 1)))
        covered = ground * f32(i32((both >> 1 & 1) + (both >> 3 & 1) + (both >> 9 & 1) + (both >> 11 & 1)))
        lamplit = pixels[_LAMP_LIGHT + x] * (f32(1.0) - pixels[_SELF_LIT + x]) * (f32(1.0) - f32(0.2) * covered)
        path, levels = extinction * pixels[_DEPTH + x], 0
        clear = f32(1.0) / (f32(1.0) + path * (f32(0.5) + path * (f32(0.125) + path * f32(0.026)))) ** 2
        for channel in range(3):
            shadow_loss, lamp_gain, window_gain, fog = films[channel]
            gain = f32(1.0) - shadow_loss * in_shadow - f32(0.225) * covered + lamp_gain * lamplit
            colour = pixels[starts[channel] + x] * _byte(texel, channel) * gain + window_gain * _byte(texel, 3)
            value = max(fog + clear * (colour - fog), f32(0.0))
            value = np.sqrt(value / (f32(0.82) + f32(0.3) * value))
            level = f32(255.0) * value + grain * noise[x + u64(channel)] + f32(0.5)
            levels |= int(i32(min(max(level, f32(0.0)), f32(255.0)))) << 8 * channel
        texels[x] = levels


@fast_kernel
def shade(
    table: Floats32,
    atlas: Texels,
    winners: Ints32,
    shadows: Bytes,
    light: Lighting,
    rays: Floats32,
    lamps: Floats32,
    noise: Floats32,
    noise_starts: NDArray[np.int64],
) -> Bytes:
    """Return the (H, W, 3) RGB image from (2 H, 2 W) samples.

    `rays` is (3, 3), from a pixel's (x, y, 1) to its ray at depth 1, and `lamps` is (L, 3), m from the camera; both are
    in the ego's axes. Each row reads the standard normal `noise` from its own start.
    """
    height, width = shadows.shape[0] // 2, shadows.shape[1] // 2
    image = np.empty((height, width, 3), np.uint8)
    pixels, texels = np.zeros(_BUFFER, np.float32), np.empty(width, np.uint32)
    for y in range(height):
        _resolve_row(table, atlas, winners, y, pixels, texels)
        if light.lamps > 0.0:
            _lamp_row(rays, lamps, y, width, pixels)
        _develop_row(pixels, texels, shadows, y, light, noise[noise_starts[y] :])
        line = image[y].ravel()
        for x in range(u64(width)):
            for channel in range(3):
                line[u64(3) * x + u64(channel)] = texels[x] >> 8 * channel
    return image
