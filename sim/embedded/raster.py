"""Finds the nearest triangle at every sample of an image, and which samples of the ground lie in shadow.

Triangles are rasterised in homogeneous coordinates, so those that pass behind the camera need no clipping.
"""

import numpy as np

from jaywalk.core.arrays import Bytes, Floats, Floats32, Ints32
from jaywalk.core.jit import fast_kernel, inline, lean_kernel
from jaywalk.sim.embedded.materials import Material

Vector = tuple[float, float, float]
Edges = tuple[Vector, Vector, Vector]
SUN_SHADOW, UNDER_VEHICLE = 1, 2
STRIDE = 8
"""Spans are drawn in whole strides, which the compiler does at once. The buffers need as many spare columns."""
_UNDERSIDE = int(Material.UNDERSIDE)


@inline
def _cross(a: Vector, b: Vector, scale: float) -> Vector:
    return (a[1] * b[2] - a[2] * b[1]) * scale, (a[2] * b[0] - a[0] * b[2]) * scale, (a[0] * b[1] - a[1] * b[0]) * scale


@inline
def _volume(a: Vector, b: Vector, c: Vector) -> float:
    """Return the triple product of a triangle's corners, which is negative if it faces the origin."""
    normal = _cross(b, c, 1.0)
    return a[0] * normal[0] + a[1] * normal[1] + a[2] * normal[2]


@inline
def _corner(projected: Floats, vertex: int) -> Vector:
    return projected[vertex, 0], projected[vertex, 1], projected[vertex, 2]


@inline
def edge_planes(projected: Floats, faces: Ints32, face: int) -> Edges:
    """Return each corner's barycentric weight over depth, as a linear function of the sample's (x, y, 1)."""
    a, b, c = _corner(projected, faces[face, 0]), _corner(projected, faces[face, 1]), _corner(projected, faces[face, 2])
    scale = 1.0 / _volume(a, b, c)
    return _cross(b, c, scale), _cross(c, a, scale), _cross(a, b, scale)


@inline
def _rows(projected: Floats, faces: Ints32, face: int, height: int, width: int) -> tuple[int, int]:
    """Return the rows of samples that a triangle may cover. There are none if it faces away or is out of view."""
    i, j, k = faces[face, 0], faces[face, 1], faces[face, 2]
    a, b, c = _corner(projected, i), _corner(projected, j), _corner(projected, k)
    if min(a[2], b[2], c[2]) > 0.01:
        top = max(np.ceil(min(projected[i, 4], projected[j, 4], projected[k, 4])), 0.0)
        bottom = min(np.floor(max(projected[i, 4], projected[j, 4], projected[k, 4])) + 1.0, height)
        left = max(np.ceil(min(projected[i, 3], projected[j, 3], projected[k, 3])), 0.0)
        right = min(np.floor(max(projected[i, 3], projected[j, 3], projected[k, 3])) + 1.0, width)
        hidden = top >= bottom or left >= right
    else:
        top, bottom = 0.0, float(height)
        hidden = (
            max(a[2], b[2], c[2]) <= 0.0
            or max(a[0], b[0], c[0]) < 0.0
            or min(a[0] - width * a[2], b[0] - width * b[2], c[0] - width * c[2]) > 0.0
        )
    if hidden or _volume(a, b, c) > -1e-9:
        top = bottom = 0.0
    return int(top), int(bottom)


@inline
def _bounds(edge: Vector) -> tuple[float, float, float]:
    """Return an edge as x = slope y + offset: the slope, then the offset as a left and as a right bound."""
    across = edge[0] if abs(edge[0]) > 1e-14 else 1e-14
    offset = -edge[2] / across
    return -edge[1] / across, offset if across > 0 else -1e30, offset if across < 0 else 1e30


@inline
def _span(a: Vector, b: Vector, c: Vector, y: int, width: int) -> tuple[np.uint64, np.uint64]:
    """Return the covered samples of a row. Unsigned indices let the compiler vectorise the loop over them."""
    left = max(a[0] * y + a[1], b[0] * y + b[1], c[0] * y + c[1])
    right = min(a[0] * y + a[2], b[0] * y + b[2], c[0] * y + c[2])
    return (
        np.uint64(np.ceil(min(max(left - 1e-6, 0.0), width))),
        np.uint64(min(max(right + 1.000001, 0.0), width)),
    )


@fast_kernel
def project(vertices: Floats32, matrix: Floats) -> Floats:
    """Project vertices by a (3, 4) matrix, and return (V, 5) sample coordinates: x w, y w, w, x and y."""
    projected = np.empty((len(vertices), 5))
    for i in range(len(vertices)):
        x, y, z = vertices[i, 0], vertices[i, 1], vertices[i, 2]
        for axis in range(3):
            projected[i, axis] = matrix[axis, 0] * x + matrix[axis, 1] * y + matrix[axis, 2] * z + matrix[axis, 3]
        inverse = 1.0 / max(projected[i, 2], 0.01)
        projected[i, 3], projected[i, 4] = projected[i, 0] * inverse, projected[i, 1] * inverse
    return projected


@lean_kernel
def rasterise(projected: Floats, faces: Ints32, nearness: Floats32, winners: Ints32, drawn: Ints32) -> int:
    """List the faces that cover any sample in `drawn`, and count them.

    The (H, W + `STRIDE`) buffers get the nearest one's inverse depth, and its place in that list.
    """
    height, width, spare = winners.shape[0], winners.shape[1] - STRIDE, np.uint64(STRIDE - 1)
    count = 0
    for face in range(len(faces)):
        top, bottom = _rows(projected, faces, face, height, width)
        if top == bottom:
            continue
        a, b, c = edge_planes(projected, faces, face)
        first, second, third = _bounds(a), _bounds(b), _bounds(c)
        per_column, per_row, constant = np.float32(a[0] + b[0] + c[0]), a[1] + b[1] + c[1], a[2] + b[2] + c[2]
        index, covered = np.int32(count), False
        for y in range(top, bottom):
            left, right = _span(first, second, third, y, width)
            if left >= right:
                continue
            row, start, covered = np.uint64(y), np.float32(per_row * y + constant), True
            end = np.float32(np.int32(right))
            for x in range(left, left + (right - left + spare & ~spare)):
                column = np.float32(np.int32(x))
                near = (start + per_column * column) * np.float32(column < end)
                old = nearness[row, x]
                winners[row, x] = index if near > old else winners[row, x]
                nearness[row, x] = max(near, old)
        if covered:
            drawn[count] = face
            count += 1
    return count


@fast_kernel
def flatten(vertices: Floats32, ground: Floats, towards_light: Floats32) -> Floats32:
    """Return the (V, 3) points at which the vertices' shadows fall. `ground` is the (I,) height below each instance."""
    flat = np.empty((len(vertices), 3), np.float32)
    for i in range(len(vertices)):
        reach = (vertices[i, 2] - ground[int(vertices[i, 8])]) / towards_light[2]
        for axis in range(3):
            flat[i, axis] = vertices[i, axis] - reach * towards_light[axis]
    return flat


@lean_kernel
def stamp(projected: Floats, faces: Ints32, value: int, shadows: Bytes) -> None:
    """Write a value into the (H, W) samples that the faces cover."""
    height, width = shadows.shape
    for face in range(len(faces)):
        top, bottom = _rows(projected, faces, face, height, width)
        if top == bottom:
            continue
        a, b, c = edge_planes(projected, faces, face)
        first, second, third = _bounds(a), _bounds(b), _bounds(c)
        for y in range(top, bottom):
            left, right = _span(first, second, third, y, width)
            for x in range(left, right):
                shadows[np.uint64(y), x] = value


@fast_kernel
def casters(vertices: Floats32, faces: Ints32, solids: int) -> tuple[Floats32, Ints32, Ints32]:
    """Return the vertices and faces that cast shadows, and the vehicles' floors, turned to face up."""
    vertex_count, face_count = len(vertices), len(faces)
    while vertex_count and vertices[vertex_count - 1, 8] >= solids:
        vertex_count -= 1
    while face_count and faces[face_count - 1, 0] >= vertex_count:
        face_count -= 1
    floors = faces[np.flatnonzero(faces[:face_count, 3] == _UNDERSIDE)]
    for floor in floors:
        floor[1], floor[2] = floor[2], floor[1]
    return vertices[:vertex_count], faces[:face_count], floors
