"""Sweeps a spinning LiDAR over the scene's triangles.

Each column of rays lies in one vertical half plane. That plane cuts a triangle in a segment, and the beams between the
segment's ends hit it, so no ray is ever tested against a triangle that it misses.
"""

import math

import numpy as np

from jaywalk.core.arrays import Floats, Floats32, Ints, Ints32
from jaywalk.core.geometry.frames import bearing, rotation, to_world
from jaywalk.core.jit import fast_kernel, inline, lean_kernel
from jaywalk.core.randomness import stream
from jaywalk.core.records import Ego
from jaywalk.core.world.rig import Lidar
from jaywalk.core.world.weather import Weather
from jaywalk.sim import noise
from jaywalk.sim.actor_states import ActorStates
from jaywalk.sim.embedded.materials import REFLECTIVITY
from jaywalk.sim.embedded.scene import Scene
from jaywalk.sim.simulator import NO_ACTOR, LidarScan

_WEAKEST_ECHO = 6e-6
"""Reflectivity times transmission over squared range, 1/m², below which a return is lost."""
_RAIN_LOSS = 0.15


class LidarRenderer:
    """Renders one LiDAR, with range noise, dropout and the effects of rain and fog."""

    def __init__(self, scene: Scene, lidar: Lidar, weather: Weather, seed: int) -> None:
        self._scene, self._lidar = scene, lidar
        self._key = stream(seed, "lidar")
        azimuths = np.arange(lidar.columns) * 2 * math.pi / lidar.columns
        self._directions = np.column_stack([np.cos(azimuths), np.sin(azimuths)])
        self._slopes = np.tan(np.radians(np.linspace(lidar.lower_deg, lidar.upper_deg, lidar.beams)))
        # For each small step of slope, the first beam at or above it.
        steps = np.linspace(self._slopes[0], self._slopes[-1], 16 * lidar.beams + 1)
        self._first_beam = np.searchsorted(self._slopes, steps - 1e-12)
        self._reach = np.empty((lidar.columns, lidar.beams), np.float32)
        self._hits = np.empty((lidar.columns, lidar.beams), np.int32)
        loss = 1 - (1 - lidar.dropout) * (1 - _RAIN_LOSS * weather.rain)
        # Near-infrared light is scattered less than the contrast of an image suggests.
        self._optics = np.array([lidar.range, lidar.range_noise * (1 + weather.rain), loss, 0.6 * weather.extinction])

    def sweep(self, actor_states: ActorStates, ego: Ego, step: int) -> LidarScan:
        """Return the points of one step in the ego frame, with the actor that each lies on."""
        scene, lidar = self._scene, self._lidar
        scene.move_actors(actor_states)
        position = np.array([*to_world(lidar.position[:2], ego), lidar.z])
        distance = np.hypot(*(scene.centres - position[:2]).T) - scene.radii
        instances = np.flatnonzero((distance < lidar.range) & scene.valid)
        vertices, faces = scene.triangles(instances, np.zeros(len(instances), np.int64), position)
        local = _in_ego_axes(vertices, rotation(-ego.heading), lidar.columns)
        self._reach.fill(0)
        _cast_rays(local, faces, self._directions, self._slopes, self._first_beam, self._reach, self._hits)
        points, actor_ids = _returns(
            self._reach,
            self._hits,
            vertices,
            faces,
            self._directions,
            self._slopes,
            lidar.position,
            self._optics,
            noise.normal_table(),
            noise.uniform_table(),
            noise.starts(self._key, lidar.columns, step),
            scene.actors,
        )
        return LidarScan(points, actor_ids)


@inline
def _crossing(local: Floats, start: int, end: int, start_side: float, end_side: float) -> tuple[float, float, float]:
    share = start_side / (start_side - end_side)
    return (
        local[start, 0] + share * (local[end, 0] - local[start, 0]),
        local[start, 1] + share * (local[end, 1] - local[start, 1]),
        local[start, 2] + share * (local[end, 2] - local[start, 2]),
    )


@fast_kernel
def _in_ego_axes(vertices: Floats32, turn: Floats, columns: int) -> Floats:
    """Return (V, 4) each vertex's position in the ego's axes, and its bearing in columns."""
    local = np.empty((len(vertices), 4))
    for i in range(len(vertices)):
        x = turn[0, 0] * vertices[i, 0] + turn[0, 1] * vertices[i, 1]
        y = turn[1, 0] * vertices[i, 0] + turn[1, 1] * vertices[i, 1]
        local[i, 0], local[i, 1], local[i, 2] = x, y, vertices[i, 2]
        local[i, 3] = bearing(x, y) * columns / (2 * math.pi)
    return local


@lean_kernel
def _cast_rays(
    local: Floats, faces: Ints32, directions: Floats, slopes: Floats, first_beam: Ints, reach: Floats32, hits: Ints32
) -> None:
    """Fill (columns, beams) buffers with the inverse of the level distance to the nearest face, and that face."""
    columns, beams = reach.shape
    steps = len(first_beam) - 1
    per_slope = steps / (slopes[-1] - slopes[0])
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        low, high = min(local[a, 3], local[b, 3], local[c, 3]), max(local[a, 3], local[b, 3], local[c, 3])
        if high - low > columns / 2:
            middle = local[a, 3] + local[b, 3] + local[c, 3] - low - high
            if high - middle > columns / 2:
                low, high = high, middle + columns
            elif middle - low > columns / 2:
                low, high = middle, low + columns
            else:
                low, high = 0.0, columns - 1.0
        first, last = int(np.ceil(low - 0.02)), int(np.floor(high + 0.02))
        if first > last:
            continue
        ux, uy, uz = local[b, 0] - local[a, 0], local[b, 1] - local[a, 1], local[b, 2] - local[a, 2]
        vx, vy, vz = local[c, 0] - local[a, 0], local[c, 1] - local[a, 1], local[c, 2] - local[a, 2]
        nx, ny, nz = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
        offset = nx * local[a, 0] + ny * local[a, 1] + nz * local[a, 2]
        if offset > -1e-12:
            continue
        nx, ny, per_beam = nx / offset, ny / offset, np.float32(nz / offset)
        for turned in range(first, last + 1):
            column = turned + columns if turned < 0 else turned - columns if turned >= columns else turned
            cos, sin = directions[column, 0], directions[column, 1]
            side_a = cos * local[a, 1] - sin * local[a, 0]
            side_b = cos * local[b, 1] - sin * local[b, 0]
            side_c = cos * local[c, 1] - sin * local[c, 0]
            if (side_a > 0) == (side_b > 0):
                if (side_a > 0) == (side_c > 0):
                    continue
                one, other = _crossing(local, c, a, side_c, side_a), _crossing(local, c, b, side_c, side_b)
            elif (side_a > 0) == (side_c > 0):
                one, other = _crossing(local, b, a, side_b, side_a), _crossing(local, b, c, side_b, side_c)
            else:
                one, other = _crossing(local, a, b, side_a, side_b), _crossing(local, a, c, side_a, side_c)
            out_one, out_other = cos * one[0] + sin * one[1], cos * other[0] + sin * other[1]
            if max(out_one, out_other) <= 0.0:
                continue
            # An end behind the sensor means that the segment passes straight below or above it.
            steep = 1e3 if per_beam > 0 else -1e3
            slope_one = one[2] / out_one if out_one > 1e-9 else steep
            slope_other = other[2] / out_other if out_other > 1e-9 else steep
            bottom, top = min(slope_one, slope_other) - 1e-9, max(slope_one, slope_other) + 1e-9
            beam = first_beam[int(min(max((bottom - slopes[0]) * per_slope, 0.0), steps))]
            beam += slopes[beam] < bottom
            level = np.float32(nx * cos + ny * sin)
            while beam < beams and slopes[beam] <= top:
                nearness = level + per_beam * np.float32(slopes[beam])
                if nearness > reach[column, beam]:
                    reach[column, beam], hits[column, beam] = nearness, face
                beam += 1


@fast_kernel
def _returns(
    reach: Floats32,
    hits: Ints32,
    vertices: Floats32,
    faces: Ints32,
    directions: Floats,
    slopes: Floats,
    origin: Floats,
    optics: Floats,
    normals: Floats32,
    uniforms: Floats32,
    starts: Ints,
    actors: int,
) -> tuple[Floats32, Ints32]:
    """Return the (P, 4) points that survive dropout and attenuation, with range noise, and their (P,) actors."""
    limit, spread, loss, extinction = optics
    points, actor_ids = np.empty((reach.size, 4), np.float32), np.empty(reach.size, np.int32)
    stretch = np.sqrt(1.0 + slopes * slopes)
    count = np.uint64(0)
    for column in range(np.uint64(reach.shape[0])):
        cos, sin, start = directions[column, 0], directions[column, 1], np.uint64(starts[column])
        for beam in range(np.uint64(reach.shape[1])):
            if reach[column, beam] * limit < stretch[beam] or uniforms[start + beam] < loss:
                continue
            level, face = 1.0 / reach[column, beam], np.uint64(hits[column, beam])
            distance = level * stretch[beam]
            intensity = REFLECTIVITY[np.uint64(faces[face, 3])]
            if extinction > 0.0:
                intensity *= math.exp(-2.0 * extinction * distance)
            if intensity < _WEAKEST_ECHO * distance * distance:
                continue
            level += spread * normals[start + beam] / stretch[beam]
            points[count, 0], points[count, 1] = origin[0] + level * cos, origin[1] + level * sin
            points[count, 2], points[count, 3] = origin[2] + level * slopes[beam], intensity
            instance = int(vertices[np.uint64(faces[face, 0]), 8])
            actor_ids[count] = instance if instance < actors else NO_ACTOR
            count += np.uint64(1)
    return points[:count], actor_ids[:count]
