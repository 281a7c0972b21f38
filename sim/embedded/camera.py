"""Renders a camera's colour image, and on request its depth, class and instance images."""

import math
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Bytes, Floats, Floats32, Ints, Ints32
from jaywalk.core.geometry.frames import rotation, to_ego, to_world
from jaywalk.core.jit import kernel
from jaywalk.core.randomness import stream, uniform
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Ego
from jaywalk.core.world.rig import Camera, Vehicle
from jaywalk.core.world.weather import Weather
from jaywalk.sim import noise
from jaywalk.sim.actor_states import ActorStates, Prop
from jaywalk.sim.embedded import raster
from jaywalk.sim.embedded.furniture import LAMP_HEAD
from jaywalk.sim.embedded.lighting import lighting
from jaywalk.sim.embedded.materials import Material
from jaywalk.sim.embedded.scene import Scene, Triangles
from jaywalk.sim.embedded.shading import PLANE_COLUMNS, fill_planes, shade
from jaywalk.sim.embedded.textures import atlas
from jaywalk.sim.solids import solids_of, sunlit

_FINE_PIXELS_PER_METRE = 17.0
_SMALLEST_PIXELS = 5.0
"""Instances lower than this in the image are left out."""
_STREET_LAMPS = 6
_TOP_LEFT = np.s_[::2, : -raster.STRIDE : 2]


class Labels(NamedTuple):
    """The ground truth of each pixel of a camera's image."""

    depth: Floats32
    """(H, W) along the optical axis, m; infinite in the sky."""
    classes: Bytes
    """(H, W) indices into `scene.CLASS_NAMES`."""
    actors: Ints32
    """(H, W) the actor's id plus one, or 0 where there is no actor."""


class CameraRenderer:
    """Renders one camera. An image depends on its arguments alone, so frames may be rendered in any order."""

    def __init__(
        self,
        scene: Scene,
        camera: Camera,
        vehicle: Vehicle,
        weather: Weather,
        seed: int,
        dt: float = DEFAULT_STEP_SECONDS,
        noise_seed: int | None = None,
        reverse: bool = False,
    ) -> None:
        # The headlamps shine from the body's front, so images are drawn in the body's frame, whatever the gear.
        camera, self._turn = (camera.turned_round(), math.pi) if reverse else (camera, 0.0)
        self._scene, self._camera, self._weather, self._dt = scene, camera, weather, dt
        self._light = lighting(weather, seed)
        self._key = stream(seed if noise_seed is None else noise_seed, f"camera {camera.name}")
        padded = (2 * camera.height, 2 * camera.width + raster.STRIDE)
        self._nearness, self._winners = np.zeros(padded, np.float32), np.zeros(padded, np.int32)
        self._shadows = np.zeros((2 * camera.height, 2 * camera.width), np.uint8)
        to_pixels = camera.projection[:, :3]
        # Sample (0, 0) is the centre of the top left quarter of the first pixel.
        self._to_samples = np.array([[2, 0, -0.5], [0, 2, -0.5], [0, 0, 1]]) @ to_pixels
        self._rays = (np.linalg.inv(to_pixels) @ np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])).astype(np.float32)
        self._headlamps = np.array([vehicle.length / 2, 0, 0.65])
        props = scene.props
        self._buildings = solids_of(props.select(props.kind == Prop.BUILDING))
        lamps = props.select((props.kind == Prop.LAMP) & weather.street_lamps)
        across = np.column_stack([-np.sin(lamps.heading), np.cos(lamps.heading)])
        self._street_lamps = lamps.position[:, :2] + LAMP_HEAD[1] * across
        self._sunlit = np.ones(scene.sky + 1, np.float32)
        self._sunlit[scene.prop_rows] = self._in_sun(props.position, props.size) | (props.kind == Prop.BUILDING)

    def image(self, actor_states: ActorStates, ego: Ego, step: int) -> Bytes:
        """Return the (H, W, 3) RGB image of one step."""
        scene, light = self._scene, self._light
        triangles, projected, drawn, matrix = self._draw(actor_states, ego)
        self._cast_shadows(triangles, matrix, actor_states)
        self._switch_lamps(actor_states, step * self._dt)
        self._sunlit[: scene.actors] = self._in_sun(actor_states.position, actor_states.size)
        table = np.zeros((len(drawn), PLANE_COLUMNS), np.float32)
        fill_planes(triangles.vertices, projected, triangles.faces, drawn, scene.palettes, self._sunlit, light, table)
        starts = noise.starts(self._key, self._camera.height, step)
        image = shade(
            table,
            atlas(),
            self._winners,
            self._shadows,
            light,
            self._rays,
            self._lamps(ego),
            noise.normal_table(),
            starts,
        )
        if self._weather.rain:
            streaks = int(self._weather.rain * image.size / 900)
            _rain(image, streaks, 60 + 150 * math.sqrt(light.horizon[1]), self._key + 1, step)
        return image

    def labels(self, actor_states: ActorStates, ego: Ego) -> Labels:
        """Return the depth, class and actor at the top left sample of each pixel."""
        triangles, _, drawn, _ = self._draw(actor_states, ego)
        instances = triangles.vertices[triangles.faces[drawn, 0], 8].astype(np.int32)[self._winners[_TOP_LEFT]]
        depth = np.where(instances == self._scene.sky, np.inf, 1 / self._nearness[_TOP_LEFT]).astype(np.float32)
        actors = np.where(instances < self._scene.actors, instances + 1, 0).astype(np.int32)
        return Labels(depth, self._scene.classes[instances].astype(np.uint8), actors)

    def materials(self, actor_states: ActorStates, ego: Ego) -> Ints32:
        """Return the (H, W) `Material` at the top left sample of each pixel."""
        triangles, _, drawn, _ = self._draw(actor_states, ego)
        return np.asarray(triangles.faces[drawn, 3][self._winners[_TOP_LEFT]])

    def _body(self, ego: Ego) -> Ego:
        return ego._replace(heading=ego.heading + self._turn)

    def _in_sun(self, position: Floats, size: Floats) -> Ints:
        middle = position + size * (0, 0, 0.7)
        return sunlit(middle, self._light.sun_direction.astype(float), self._buildings).astype(np.int64)

    def _draw(self, actor_states: ActorStates, ego: Ego) -> tuple[Triangles, Floats, Ints32, Floats]:
        scene, camera = self._scene, self._camera
        scene.move_actors(actor_states)
        ego = self._body(ego)
        position = np.array([*to_world(camera.position[:2], ego), camera.z])
        matrix = np.zeros((3, 4))
        matrix[:, :3] = self._to_samples
        matrix[:, :2] = matrix[:, :2] @ rotation(-ego.heading)
        triangles = scene.triangles(*self._in_view(position, ego.heading), position)
        projected = raster.project(triangles.vertices, matrix)
        drawn = np.empty(len(triangles.faces), np.int32)
        self._nearness.fill(0)
        count = raster.rasterise(projected, triangles.faces, self._nearness, self._winners, drawn)
        return triangles, projected, drawn[:count], matrix

    def _in_view(self, position: Floats, heading: float) -> tuple[Ints, Ints]:
        """Return the instances that may be seen or cast a visible shadow, and whether each needs its fine mesh."""
        scene, camera, sun = self._scene, self._camera, self._light.sun_direction
        offsets = scene.centres - position[:2]
        pixels_per_metre = camera.focal / np.maximum(np.hypot(*offsets.T) - scene.radii, 0.1)
        wanted = pixels_per_metre * scene.heights > _SMALLEST_PIXELS
        wanted[scene.solids :] = True
        wanted &= scene.valid
        if abs(camera.pitch_deg) < 5 and camera.height <= camera.width:
            turn, half_view = rotation(heading + math.radians(camera.yaw_deg)), math.radians(camera.fov_deg / 2 + 4)
            half_shadow = np.outer(scene.heights, -sun[:2] / sun[2] / 2) * self._light.sun.any()
            ahead, beside = ((offsets + half_shadow) @ turn).T
            outside = np.abs(beside) * math.cos(half_view) - ahead * math.sin(half_view)
            wanted &= outside < scene.radii + np.hypot(*half_shadow.T)
        instances = np.append(np.flatnonzero(wanted), scene.sky)
        return instances, np.append(pixels_per_metre[wanted] > _FINE_PIXELS_PER_METRE, 0)

    def _cast_shadows(self, triangles: Triangles, matrix: Floats, actor_states: ActorStates) -> None:
        scene = self._scene
        vertices, faces, floors = raster.casters(triangles.vertices, triangles.faces, scene.solids)
        ground = np.append(actor_states.position[:, 2], np.full(len(scene.props), 0.06)) - self._camera.z
        self._shadows[:] = 0
        if self._light.sun.any():
            flat = raster.flatten(vertices, ground, self._light.sun_direction)
            raster.stamp(raster.project(flat, matrix), faces, raster.SUN_SHADOW, self._shadows)
        flat = raster.flatten(vertices[floors[:, :3].ravel()], ground, np.array([0, 0, 1], np.float32))
        floors[:, :3] = np.arange(len(flat)).reshape(-1, 3)
        raster.stamp(raster.project(flat, matrix), floors, raster.UNDER_VEHICLE, self._shadows)

    def _switch_lamps(self, actor_states: ActorStates, time: float) -> None:
        scene, dark = self._scene, self._light.lamps
        glow = scene.palettes[:, :, 3]
        running = actor_states.odometer > 0
        glow[: scene.actors, Material.HEADLAMP] = 6 * dark * running
        glow[: scene.actors, Material.TAIL_LAMP] = running * (dark + 2.5 * (actor_states.accel < -0.7))
        glow[scene.prop_rows, Material.STREET_LAMP] = 6 * dark * self._weather.street_lamps
        lenses = [Material.GREEN, Material.AMBER, Material.RED]
        for post, signal in enumerate(scene.road.signals, scene.actors):
            glow[post, lenses] = 12 * (np.arange(3) == signal.light(time))

    def _lamps(self, ego: Ego) -> Floats32:
        """Return the ego's headlamps and then the nearest street lamps: (L, 3), m from the camera, ego axes."""
        street = to_ego(self._street_lamps, self._body(ego))
        street = street[np.argsort(np.hypot(*(street - 30 * self._camera.axes[2, :2]).T))[:_STREET_LAMPS]]
        lamps = np.vstack([self._headlamps, np.column_stack([street, np.full(len(street), LAMP_HEAD[2])])])
        return np.asarray(lamps - self._camera.position, np.float32)


@kernel
def _rain(image: Bytes, streaks: int, grey: float, key: int, step: int) -> None:
    height, width = image.shape[:2]
    for streak in range(streaks):
        x, top = uniform(key, 3 * streak, step) * width, int(uniform(key, 3 * streak + 1, step) * height)
        nearness = uniform(key, 3 * streak + 2, step) ** 2
        for y in range(top, min(top + int(height * (0.015 + 0.06 * nearness)), height)):
            column = int(x + 0.15 * (y - top)) % width
            for channel in range(3):
                level = image[y, column, channel]
                image[y, column, channel] = int(level + (0.12 + 0.2 * nearness) * (grey - level))
