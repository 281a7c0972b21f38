"""Fits a scenario to a CARLA world: its place in the town, real vehicle sizes, and the vehicles that are there too."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jaywalk.core.errors import NoFit
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.randomness import stream
from jaywalk.core.world.kinds import Kind
from jaywalk.scenarios.instance import ScenarioInstance, instantiate
from jaywalk.scenarios.placed_actors import PlacedActor
from jaywalk.scenarios.references import PlacementError
from jaywalk.scenarios.roads.opendrive import parse_opendrive
from jaywalk.sim.actor_tables import ego_actor
from jaywalk.sim.carla.messages import ExistingActor, Model, Spawn, Town
from jaywalk.sim.scenery import way_of

_IN_SIGHT = 100.0
_CLEAR_OF_OTHERS = 12.0


class SpawnPlan(NamedTuple):
    instance: ScenarioInstance
    ego: Spawn
    actors: list[Spawn]
    residents: list[ExistingActor]
    hidden: list[int]


def _standing(name: str, kind: Kind, pose: tuple[float, ...], size: tuple[float, ...]) -> PlacedActor:
    x, y, heading = pose
    path = Polyline.through([(x, y), (x + math.cos(heading), y + math.sin(heading))])
    return PlacedActor(name, kind, np.array(size), path, keeps_to_lane=True)


def cast(
    instance: ScenarioInstance,
    town: Town,
    own_road: bool,
    traffic: int,
    models: Callable[[list[tuple[int, int]]], list[Model]],
) -> SpawnPlan:
    """Walkers keep the scenario's size, since CARLA's boxes leave out their limbs."""
    (ego_model,) = models([(Kind.CAR, 0)])
    scenario, seed = instance.scenario, instance.seed
    vehicle = scenario.ego.vehicle.model_copy(update=dict(zip(("length", "width"), ego_model.size, strict=False)))
    scenario = scenario.model_copy(update={"ego": scenario.ego.model_copy(update={"vehicle": vehicle})})
    try:
        instance = instantiate(
            scenario, instance.given_seed, None if own_road else parse_opendrive(town.opendrive.encode(), town.name)
        )
    except PlacementError as error:
        raise NoFit(f"{town.name}: {error} Load another town, or add ?road=own to the address.") from None
    route, roles = instance.route, list(instance.actors)
    driven = route.line.poses(np.linspace(route.start, route.goal, 12))[:, :2]

    def from_route(place: tuple[float, ...]) -> float:
        return float(np.hypot(*(driven - place[:2]).T).min())

    starts = [role.first_pose for role in roles]
    free = [p for p in town.spawn_points if all(math.dist(p[:2], s[:2]) > _CLEAR_OF_OTHERS for s in (*starts, *driven))]
    managed = sorted(free, key=from_route)[:traffic]
    roles += [_standing("traffic", Kind.CAR, pose, (1, 1, 1)) for pose in managed]
    chosen = models(
        [(role.kind, stream(seed, f"model {n}") if role.look is None else role.look) for n, role in enumerate(roles)]
    )
    roles = [
        r if r.kind <= Kind.CHILD else replace(r, size=np.array(m.size)) for r, m in zip(roles, chosen, strict=True)
    ]
    actors = [
        Spawn(m, pose, n >= len(starts)) for n, (m, pose) in enumerate(zip(chosen, starts + managed, strict=True))
    ]

    residents, hidden = _residents(town, [replace(ego_actor(instance), directed=True), *roles], from_route)
    for each in residents:
        name = "visitor" if each.is_actor else "scenery"
        roles.append(_standing(name, Kind(each.kind), each.box[:3], (*each.box[3:], each.height)))
    ego = Spawn(ego_model, route.line.pose(route.start))
    return SpawnPlan(replace(instance, actors=tuple(roles)), ego, actors, residents, hidden)


def _residents(
    town: Town, roles: list[PlacedActor], from_route: Callable[[tuple[float, ...]], float]
) -> tuple[list[ExistingActor], list[int]]:
    """The town's own vehicles that join the episode, and the ids of those that stand in somebody's way."""
    ways = np.concatenate([way_of(role) for role in roles if not role.keeps_to_lane or not role.speed])
    residents: list[ExistingActor] = []
    hidden = []
    for resident in sorted(town.residents, key=lambda each: -each.box[3] * each.box[4]):
        box = np.array(resident.box)
        if not resident.is_actor:
            if from_route(resident.box) > _IN_SIGHT:
                continue
            if any(box_gap(box, way) <= 0 for way in ways):
                hidden.append(resident.id)
                continue
            # One parked car may be several meshes.
            if any(box_gap(np.array(other.box), np.r_[box[:3], 0.1, 0.1]) <= 0 for other in residents):
                continue
        residents.append(resident)
    return residents, hidden
