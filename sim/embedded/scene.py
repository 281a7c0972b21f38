"""Everything that sensors see, as instances of shared meshes, and the kernel that poses them."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats, Floats32, Ints, Ints32
from jaywalk.core.geometry.frames import rotate
from jaywalk.core.jit import fast_kernel
from jaywalk.core.world.kinds import KIND_NAMES, KIND_SIZE, Kind
from jaywalk.core.world.road import Road
from jaywalk.sim.actor_states import ActorStates, Prop, Props
from jaywalk.sim.embedded.furniture import building, furniture
from jaywalk.sim.embedded.gaits import HEIGHT, pose_table, poses_of
from jaywalk.sim.embedded.lighting import sky_dome
from jaywalk.sim.embedded.materials import Material, palettes
from jaywalk.sim.embedded.mesh import Mesh, box, surface
from jaywalk.sim.embedded.people import OUTFITS, cyclist, motorcyclist, person
from jaywalk.sim.embedded.street import street_meshes
from jaywalk.sim.embedded.vehicles import vehicle
from jaywalk.sim.scenery import PROP_SIZE

CLASS_NAMES = (*KIND_NAMES, *(prop.name.lower() for prop in Prop), "ground", "sky")
"""The name of each value in a class image: the kinds of actor, the kinds of prop, the ground and the sky."""
_LONGEST_KIOSK = 5.0
"""A longer obstacle is a plain block, m. A kiosk's poster would stretch with it, and stick out of its box."""
_OPEN_GROUND, _GROUND_GRID = 4000.0, 20_000.0


class Triangles(NamedTuple):
    """Posed geometry, in world axes with the sensor at the origin."""

    vertices: Floats32
    """(V, 9) position in m, unit normal, texture coordinates and instance."""
    faces: Ints32
    """(F, 4) three vertices and a `Material`."""


@cache
def _block() -> Mesh:
    return box((-0.5, -0.5, 0), (0.5, 0.5, 1), Material.PAINT)


def _open_ground(x: float, y: float) -> Mesh:
    """Return level asphalt round a point, for a world without lanes."""
    grid = np.array(
        [[(x + dx, y + dy, 0.0) for dx in (-_OPEN_GROUND, _OPEN_GROUND)] for dy in (-_OPEN_GROUND, _OPEN_GROUND)]
    )
    return surface(grid, Material.ASPHALT, uv=(grid[..., :2] - (x, y)) / 4)


def _actor_model(kind: Kind, size: Floats, look: int) -> tuple[Callable[[bool], Mesh], Floats]:
    """Return a function that makes an actor's coarse or fine mesh, and the (3,) scale that fits it to the box."""
    if kind in (Kind.ADULT, Kind.CHILD):
        return partial(person, look % OUTFITS, kind == Kind.CHILD), np.full(3, size[2] / HEIGHT)
    if kind in (Kind.CYCLIST, Kind.MOTORCYCLIST):
        return partial(cyclist if kind == Kind.CYCLIST else motorcyclist, look % 8), size / KIND_SIZE[kind]
    if kind == Kind.OBSTACLE and size[0] > _LONGEST_KIOSK:
        return lambda fine: _block(), size
    if kind == Kind.OBSTACLE:
        return partial(furniture, Prop.KIOSK, 0), size / PROP_SIZE[Prop.KIOSK]
    return partial(vehicle, kind, look % 10), size / KIND_SIZE[kind]


class Scene:
    """The meshes of one episode. Its instances are the actors, the props, the pieces of ground and the sky."""

    def __init__(
        self,
        road: Road,
        props: Props,
        actor_states: ActorStates,
        seed: int,
        centre: tuple[float, float] = (0.0, 0.0),
        plates: tuple[Mesh, ...] = (),
    ) -> None:
        """`centre` is a world position near the ego, m. If the road has no lanes, open ground lies round it."""
        self.road, self.props = road, props
        models: list[tuple[Mesh, Mesh]] = []
        scales = []
        for kind, size, look in zip(actor_states.kind, actor_states.size, actor_states.look.tolist(), strict=True):
            make, scale = _actor_model(Kind(kind), size, look)
            models.append((make(False), make(True)))
            scales.append(scale)
        for kind, size, look in zip(props.kind, props.size, props.look.tolist(), strict=True):
            if kind == Prop.BUILDING:
                models.append((building(*size.tolist(), look % 12),) * 2)
                scales.append(np.ones(3))
            else:
                models.append((furniture(Prop(kind), look % 3, False), furniture(Prop(kind), look % 3, True)))
                scales.append(size / PROP_SIZE[kind])
        # Meshes have single precision, which is too coarse for a map in geographic coordinates.
        origin = tuple(_GROUND_GRID * round(each / _GROUND_GRID) for each in centre)
        near = (centre[0] - origin[0], centre[1] - origin[1])
        ground = plates + (street_meshes(road, origin) if road.lanes else (_open_ground(*near),))
        models += [(mesh, mesh) for mesh in (*ground, sky_dome())]

        self.actors, self.solids = len(actor_states), len(actor_states) + len(props)
        self.prop_rows = slice(self.actors, self.solids)
        self.sky = len(models) - 1
        self._store(models)
        self._placement = np.zeros((len(models), 7))
        self._placement[:, 4:] = np.concatenate([np.reshape(scales, (-1, 3)), np.ones((len(ground) + 1, 3))])
        self._placement[self.prop_rows, :4] = np.column_stack([props.position, props.heading])
        self._placement[self.solids : self.sky, :2] = origin
        self._poses = np.zeros(len(models), np.int64)

        low = np.array([mesh.vertices[:, :3].min(axis=0) for mesh in ground], dtype=float)
        high = np.array([mesh.vertices[:, :3].max(axis=0) for mesh in ground], dtype=float)
        size = np.concatenate([actor_states.size, props.size, high - low])
        self.centres = np.concatenate([actor_states.position, props.position, (low + high) / 2 + (*origin, 0)])[:, :2]
        """(I - 1, 2) centres of the circles round each instance but the sky, m, world frame."""
        self.valid = np.ones(len(size), np.bool_)
        """(I - 1,) whether each instance but the sky is in the scene."""
        self.radii = np.hypot(size[:, 0], size[:, 1]) / 2 + 0.3
        self.radii[self.prop_rows][props.kind == Prop.LAMP] += 2.0
        self.heights = size[:, 2]
        self.palettes = palettes(np.r_[actor_states.look, props.look, np.full(len(ground) + 1, seed % 2**31)])
        self.classes = np.r_[
            actor_states.kind,
            len(Kind) + props.kind,
            np.full(len(ground), CLASS_NAMES.index("ground")),
            len(CLASS_NAMES) - 1,
        ]

    def _store(self, models: list[tuple[Mesh, Mesh]]) -> None:
        meshes = {id(mesh): mesh for model in models for mesh in model}
        ends = np.cumsum([(0, 0)] + [(len(mesh.vertices), len(mesh.faces)) for mesh in meshes.values()], axis=0)
        spans = dict(zip(meshes, np.column_stack([ends[:-1], ends[1:]]), strict=True))
        self._spans = np.array([[spans[id(mesh)] for mesh in model] for model in models])
        self._vertices = np.concatenate([mesh.vertices for mesh in meshes.values()])
        self._faces = np.concatenate([mesh.faces for mesh in meshes.values()])

    def move_actors(self, actor_states: ActorStates) -> None:
        """Place and pose the actors' instances for one step."""
        self._placement[: self.actors, :3] = actor_states.position
        self._placement[: self.actors, 3] = actor_states.heading
        self._poses[: self.actors] = poses_of(actor_states)
        self.centres[: self.actors] = actor_states.position[:, :2]
        self.valid[: self.actors] = actor_states.valid

    def hide_props(self, props: frozenset[int]) -> None:
        """Leave these props out of the scene, and put all others in."""
        self.valid[self.prop_rows] = True
        for prop in props:
            self.valid[self.actors + prop] = False

    def triangles(self, instances: Ints, fine: Ints, sensor: Floats) -> Triangles:
        """Pose some instances around a (3,) world position. `fine` is 1 for those that need the detailed mesh."""
        self._placement[self.sky, :2] = sensor[:2]
        spans = self._spans[instances, fine]
        return Triangles(
            *_pose(self._vertices, self._faces, instances, spans, self._placement, self._poses, pose_table(), sensor)
        )


@fast_kernel
def _pose(
    vertices: Floats32,
    faces: Ints32,
    instances: Ints,
    spans: Ints,
    placement: Floats,
    poses: Ints,
    bones: Floats32,
    sensor: Floats,
) -> tuple[Floats32, Ints32]:
    posed = np.empty(((spans[:, 2] - spans[:, 0]).sum(), 9), np.float32)
    posed_faces = np.empty(((spans[:, 3] - spans[:, 1]).sum(), 4), np.int32)
    vertex = face = 0
    for row, instance in enumerate(instances):
        for source in range(spans[row, 1], spans[row, 3]):
            for corner in range(3):
                posed_faces[face, corner] = faces[source, corner] + vertex
            posed_faces[face, 3] = faces[source, 3]
            face += 1
        origin_x, origin_y, origin_z, heading, scale_x, scale_y, scale_z = placement[instance]
        cos, sin, pose = np.cos(heading), np.sin(heading), poses[instance]
        for source in range(spans[row, 0], spans[row, 2]):
            x, y, z = vertices[source, 0], vertices[source, 1], vertices[source, 2]
            nx, ny, nz = vertices[source, 3], vertices[source, 4], vertices[source, 5]
            bone = int(vertices[source, 8])
            if bone:
                # Every joint turns about y.
                turn_cos, turn_sin = bones[pose, bone, 0, 0], bones[pose, bone, 2, 0]
                x, z = (
                    turn_cos * x - turn_sin * z + bones[pose, bone, 0, 3],
                    turn_sin * x + turn_cos * z + bones[pose, bone, 2, 3],
                )
                nx, nz = rotate(nx, nz, turn_cos, turn_sin)
            posed[vertex, 0] = origin_x - sensor[0] + cos * scale_x * x - sin * scale_y * y
            posed[vertex, 1] = origin_y - sensor[1] + sin * scale_x * x + cos * scale_y * y
            posed[vertex, 2] = origin_z - sensor[2] + scale_z * z
            posed[vertex, 3], posed[vertex, 4] = rotate(nx, ny, cos, sin)
            posed[vertex, 5] = nz
            posed[vertex, 6] = vertices[source, 6]
            posed[vertex, 7] = vertices[source, 7]
            posed[vertex, 8] = instance
            vertex += 1
    return posed, posed_faces
