"""Triangle meshes, and the few shapes that everything is modelled from."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from jaywalk.core.arrays import Floats, Floats32, Ints32
from jaywalk.core.jit import kernel

_PLAIN_UV = np.array([(1, 0.3), (1, 0), (0, 1)])


class Mesh(NamedTuple):
    """A triangle mesh with a material for each face."""

    vertices: Floats32
    """(V, 9) position in m, unit normal, texture coordinates and bone, in the model's frame."""
    faces: Ints32
    """(F, 4) three vertices, anticlockwise seen from outside, and a `Material`."""


def join(meshes: Sequence[Mesh]) -> Mesh:
    """Return several meshes as one."""
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]])
    faces = np.concatenate([mesh.faces for mesh in meshes])
    faces[:, :3] += np.repeat(starts, [len(mesh.faces) for mesh in meshes])[:, None].astype(np.int32)
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), faces)


def surface(
    grid: ArrayLike, material: ArrayLike, *, closed: bool = False, uv: ArrayLike | None = None, bone: int = 0
) -> Mesh:
    """Return a smooth sheet through (R, C, 3) points. Seen from outside, columns go right and rows go up.

    `material` is one for all cells, one per row as (R - 1, 1), or one per cell. `closed` joins the last column to the
    first, which adds a column of cells.
    """
    points = np.array(grid, float, order="C")
    materials = np.empty((len(points) - 1, points.shape[1] - (not closed)), np.int32)
    materials[:], flat = material, points.reshape(-1, 3)
    vertices = np.full((len(flat), 9), bone, np.float32)
    vertices[:, :3], vertices[:, 6:8] = flat, flat @ _PLAIN_UV if uv is None else np.reshape(uv, (-1, 2))
    return Mesh(vertices, _triangulate(flat, points.shape[1], materials, vertices))


@kernel
def _edge(points: Floats, start: int, end: int) -> tuple[float, float, float]:
    return points[end, 0] - points[start, 0], points[end, 1] - points[start, 1], points[end, 2] - points[start, 2]


@kernel
def _triangulate(points: Floats, columns: int, materials: Ints32, vertices: Floats32) -> Ints32:
    """Return two faces for each cell, except those without area, and write the vertices' normals."""
    faces, normals, count = np.empty((2 * materials.size, 4), np.int32), np.zeros_like(points), 0
    for half, row, column in np.ndindex(2, materials.shape[0], materials.shape[1]):
        first, right = row * columns + column, row * columns + (column + 1) % columns
        second, third = (right + columns, first + columns) if half else (right, right + columns)
        (ux, uy, uz), (vx, vy, vz) = _edge(points, first, second), _edge(points, first, third)
        normal = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
        area = math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2)
        if area > 1e-9:
            for place, corner in enumerate((first, second, third)):
                faces[count, place] = corner
                for axis in range(3):
                    normals[corner, axis] += normal[axis] / math.sqrt(area)
            faces[count, 3] = materials[row, column]
            count += 1
    for corner in range(len(points)):
        length = math.sqrt(normals[corner, 0] ** 2 + normals[corner, 1] ** 2 + normals[corner, 2] ** 2)
        for axis in range(3):
            vertices[corner, 3 + axis] = normals[corner, axis] / (length + 1e-12)
    return faces[:count]


def rings(profile: ArrayLike, sides: int, y: float = 0.0) -> Floats:
    """Return (R, sides, 3) level ellipses, from rising rows of z, centre x, radius along x and radius along y."""
    z, x, radius_x, radius_y = np.asarray(profile, dtype=float).T[..., None]
    angle = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    # A polygon with few sides would be thinner than its ellipse.
    grow = np.sqrt(2 * np.pi / (sides * np.sin(2 * np.pi / sides)))
    across = (x + grow * radius_x * np.cos(angle), y + grow * radius_y * np.sin(angle))
    return np.stack([*across, z + 0 * angle], axis=-1)


def column(profile: ArrayLike, material: ArrayLike, sides: int, *, y: float = 0.0, bone: int = 0) -> Mesh:
    """Return an upright body through the ellipses of `rings`."""
    return surface(rings(profile, sides, y), material, closed=True, bone=bone)


def lathe(start: ArrayLike, end: ArrayLike, profile: ArrayLike, material: ArrayLike, sides: int) -> Mesh:
    """Return a body of revolution from start to end. A `profile` row is a share of that distance and a radius."""
    origin, axis = np.asarray(start, dtype=float), np.subtract(end, start, dtype=float)
    direction = axis / np.linalg.norm(axis)
    first = np.cross(direction, (1, 0, 0) if abs(direction[0]) < 0.9 else (0, 1, 0))
    first /= np.linalg.norm(first)
    share, radius = np.asarray(profile, dtype=float).T
    local = rings(np.column_stack([share, 0 * share, radius, radius]), sides)
    return surface(origin + local @ np.array([first, np.cross(direction, first), axis]), material, closed=True)


def tube(start: ArrayLike, end: ArrayLike, radius: float, material: int, sides: int = 5) -> Mesh:
    """Return an open cylinder from start to end."""
    return lathe(start, end, [(0, radius), (1, radius)], material, sides)


def ellipsoid(centre: ArrayLike, radii: ArrayLike, material: int, sides: int, bone: int = 0) -> Mesh:
    """Return an ellipsoid with (3,) radii along the axes."""
    latitude = np.linspace(-np.pi / 2, np.pi / 2, sides // 2 + 2)
    unit = rings(np.column_stack([np.sin(latitude), 0 * latitude, np.cos(latitude), np.cos(latitude)]), sides)
    return surface(unit * np.asarray(radii) + np.asarray(centre), material, closed=True, bone=bone)


def quad(corner: ArrayLike, right: ArrayLike, up: ArrayLike, material: int, uv: ArrayLike | None = None) -> Mesh:
    """Return a parallelogram. The first corner has the texture coordinates (0, 0), and the opposite one `uv`."""
    steps = np.array([[(0, 0), (1, 0)], [(0, 1), (1, 1)]], dtype=float)
    grid = np.asarray(corner) + steps @ np.array([right, up])
    return surface(grid, material, uv=None if uv is None else steps * np.asarray(uv))


def box(low: Sequence[float], high: Sequence[float], material: int) -> Mesh:
    """Return a box with sharp edges, between two opposite corners."""
    x, y, z = np.diag(np.subtract(high, low))
    near = [quad(low, right, up, material) for right, up in ((x, z), (z, y), (y, x))]
    return join(near + [quad(high, -right, -up, material) for right, up in ((z, x), (y, z), (x, y))])
