"""Meshes of cars, vans and buses, at their usual size. They face x and stand on z = 0.

A body is one sheet through rounded rectangles stacked from the floor to the roof. Its cells are painted as lamps,
grille, glass or pillars by their place in that grid.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.world.kinds import KIND_SIZE, Kind
from jaywalk.sim.embedded.materials import Material
from jaywalk.sim.embedded.mesh import Mesh, ellipsoid, join, lathe, quad, surface


@dataclass(frozen=True)
class _Style:
    """The shape of a body. Lengths are m from the centre, and heights m above the ground."""

    belt: float
    """Height of the windows' lower edge."""
    cabin: tuple[float, float]
    """Back and front of the cabin at the belt."""
    roof: tuple[float, float]
    axles: tuple[float, float]
    wheel_radius: float
    nose_drop: float
    """How much lower the bonnet is at the front, as a share of its height."""
    side: str
    """The side from front to back, a letter a cell: glass, black pillar or painted panel."""
    roof_width: float = 0.76


_CARS = (
    _Style(0.98, (-1.68, 1.08), (-0.95, 0.32), (-1.3, 1.36), 0.33, 0.17, "ggbgp"),
    _Style(0.97, (-2.1, 1.1), (-1.6, 0.3), (-1.36, 1.34), 0.32, 0.18, "ggbgg"),
    _Style(0.96, (-2.12, 1.0), (-1.85, 0.3), (-1.26, 1.38), 0.33, 0.14, "gbgbg"),
    _Style(1.0, (-2.1, 0.95), (-1.78, 0.36), (-1.3, 1.36), 0.36, 0.08, "ggbgp", 0.8),
    _Style(0.97, (-1.85, 1.0), (-0.8, 0.2), (-1.32, 1.34), 0.34, 0.2, "ggbgg", 0.72),
)
_VANS = (
    _Style(1.25, (-2.56, 1.85), (-2.48, 1.15), (-1.5, 1.68), 0.36, 0.17, "gbppp", 0.86),
    _Style(1.22, (-2.56, 1.95), (-2.46, 1.2), (-1.5, 1.68), 0.36, 0.2, "gbgbg", 0.86),
)
_BUS = _Style(1.3, (-5.72, 5.72), (-5.66, 5.58), (-2.9, 3.2), 0.5, 0.0, "gbgbgbgbgbgbg", 0.96)

_END_ACROSS = np.array([0.0, 0.28, 0.5, 0.82, 0.93, 1.0])
_END_SETBACK = np.array([0.0, 0.01, 0.04, 0.15, 0.26, 0.48])

_LETTERS = {
    "p": Material.PAINT,
    "g": Material.GLASS,
    "b": Material.BLACK,
    "w": Material.WHITE,
    "h": Material.HEADLAMP,
    "t": Material.TAIL_LAMP,
}


def _outline(style: _Style, back: float, front: float, half_width: float, rounding: float) -> Floats:
    """Return (C, 2) the left half of a rounded rectangle, from the middle of the front to the middle of the back."""
    nose = np.column_stack([front - rounding * _END_SETBACK, half_width * _END_ACROSS])
    tail = np.column_stack([back + 0.75 * rounding * _END_SETBACK, half_width * _END_ACROSS])[::-1]
    widths = np.cumsum([0.12 if cell == "b" else 0.5 if cell == "p" else 1.0 for cell in style.side])
    x = nose[-1, 0] + (tail[0, 0] - nose[-1, 0]) * widths[:-1] / widths[-1]
    return np.vstack([nose, np.column_stack([x, np.full(len(x), half_width)]), tail])


def _bands(style: _Style, size: Floats) -> tuple[Floats, Ints]:
    """Return the (R, C, 3) points of the left half of the body, and the (R - 1, C - 1) materials between them."""
    length, width, height = size
    belt, cells = style.belt, len(style.side)
    plain, sill = "p" * cells, "b" * cells
    window_top = height - (0.09 if height < 2 else 0.3 if height < 3 else 0.45)
    cabin_rounding = 0.3 if height > 3 else 0.55
    ends = np.array([-length / 2, length / 2])
    inwards = np.array([1, -1])
    rear_glass = "ggggp" if style.side[-2:] != "pp" else "ppppp"
    # Height, back and front, share of the width, rounding, and the band above: front, side and back cells.
    levels = [
        (0.19, ends + 0.14 * inwards, 0.94, 1.0, "bbbbb" + sill + "bbbbb"),
        (0.28 * belt, ends + 0.03 * inwards, 0.99, 1.0, "bbppp" + plain + "ppppp"),
        (0.43 * belt, ends, 1.0, 1.0, "wpppp" + plain + "ppppw"),
        (0.55 * belt, ends, 1.0, 1.0, "ppppp" + plain + "ppppp"),
        (0.68 * belt, ends + 0.02 * inwards, 1.0, 1.0, "bbhhh" + plain + "tttpp"),
        (0.85 * belt, ends + 0.06 * inwards, 0.985, 1.0, "ppppp" + plain + "ppppp"),
        (0.95 * belt, ends + 0.2 * inwards, 0.95, 1.0, "ppppp" + plain + "ppppp"),
        (belt, style.cabin, 0.92, cabin_rounding, "ggggp" + style.side + rear_glass[::-1]),
        (window_top, style.roof, style.roof_width + 0.02, cabin_rounding, "ppppp" + plain + "ppppp"),
        (height - 0.025, style.roof + 0.14 * inwards, style.roof_width - 0.1, 0.5, "ppppp" + plain + "ppppp"),
        (height, style.roof + 0.4 * inwards, 0.0, 0.0, ""),
    ]
    grid = []
    for row, (z, (back, front), share, rounding, _) in enumerate(levels):
        if row < 7:
            back, front = min(back, style.cabin[0]), max(front, style.cabin[1])
        outline = _outline(style, back, front, share * width / 2, min(rounding, 0.3) if height > 3 else rounding)
        nose = np.clip((outline[:, 0] - style.cabin[1] + 0.5) / (length / 2 - style.cabin[1] + 0.5), 0, 1)
        drop = style.nose_drop * nose**2 * (0 < row < 7)
        grid.append(np.column_stack([outline, z * (1 - drop)]))
    return np.array(grid), np.array([[_LETTERS[letter] for letter in level[-1]] for level in levels[:-1]])


def _body(style: _Style, size: Floats, fine: bool) -> Mesh:
    grid, cells = _bands(style, size)
    if not fine:
        rows = np.array([0, 1, 4, 5, 7, 8, 9, 10])
        columns = np.delete(np.arange(grid.shape[1]), [1, 3, -4, -2])
        cells[1] = cells[3]
        grid, cells = grid[rows][:, columns], cells[rows[:-1]][:, columns[:-1]]
    whole = np.concatenate([grid, grid[:, -2:0:-1] * (1, -1, 1)], axis=1)
    return surface(whole, np.concatenate([cells, cells[:, ::-1]], axis=1), closed=True)


def _wheel(x: float, outer_y: float, radius: float, fine: bool) -> list[Mesh]:
    side, sides = np.sign(outer_y), 15 if fine else 7
    inner, outer = (x, outer_y - 0.24 * side, radius), (x, outer_y + 0.012 * side, radius)
    profile = np.array([(0, 0), (0, 1), (0.95, 1), (1, 0.66), (1, 0.58), (1, 0.2), (1.02, 0)]) * (1, radius)
    cells = np.full((6, sides), Material.BLACK)
    cells[3:] = Material.METAL
    cells[4, ::3] = Material.BLACK
    if not fine:
        return [lathe(inner, outer, profile[[0, 1, 2, 3, 6]], cells[[0, 1, 2, 3]], sides)]
    angle = np.linspace(-0.35, np.pi + 0.35, 9)
    arch = np.column_stack([x + side * 1.2 * radius * np.cos(angle), 0 * angle, radius * (1 + 1.2 * np.sin(angle))])
    well = np.array([arch, np.tile((x, 0, 0.6 * radius), (9, 1))]) + (0, outer_y + 0.004 * side, 0)
    return [lathe(inner, outer, profile, cells, sides), surface(well[:, ::-1], Material.BLACK)]


@cache
def vehicle(kind: Kind, variant: int, fine: bool) -> Mesh:
    """Return a car, van or bus. The variant picks the shape of its body."""
    styles = {Kind.CAR: _CARS, Kind.VAN: _VANS, Kind.BUS: (_BUS,)}[kind]
    style, size = styles[variant % len(styles)], KIND_SIZE[kind]
    length, width, _ = size
    floor = quad((0.06 - length / 2, -width / 2, 0.2), (0, width, 0), (length - 0.12, 0, 0), Material.UNDERSIDE)
    parts = [_body(style, size, fine), floor]
    for y in (-width / 2, width / 2):
        for x in style.axles:
            parts += _wheel(x, y, style.wheel_radius, fine)
        if fine:
            mirror = (style.cabin[1] - 0.35, y + 0.02 * np.sign(y), style.belt + 0.07)
            parts.append(ellipsoid(mirror, (0.06, 0.11, 0.07), Material.PAINT, 6))
            for x in (style.cabin[1] - 1.2, style.cabin[1] - 2.15):
                handle = (x, 0.985 * y, 0.85 * style.belt)
                parts.append(ellipsoid(handle, (0.1, 0.025, 0.02), Material.BLACK, 4))
    return join(parts)
