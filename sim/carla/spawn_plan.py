"""Fits a scenario to a CARLA world: its place in the town, real vehicle sizes, and the vehicles already there."""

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
from jaywalk.sim.carla.messages import ActorModel, ExistingActor, Spawn, Town
from jaywalk.sim.scenery import way_of

_SCENERY_RANGE = 100.0
_SPAWN_CLEARANCE = 12.0


class SpawnPlan(NamedTuple):
    """What to spawn, keep and hide for one episode. The fields are as in `CarlaEpisodeConfig`."""

    instance: ScenarioInstance
    """The scenario as it is placed in the town, with the background traffic and the existing actors added."""
    ego: Spawn
    actors: list[Spawn]
    existing_actors: list[ExistingActor]
    hidden: list[int]


def _stationary_actor(name: str, kind: Kind, pose: tuple[float, ...], size: tuple[float, ...]) -> PlacedActor:
    x, y, heading = pose
    path = Polyline.through([(x, y), (x + math.cos(heading), y + math.sin(heading))])
    return PlacedActor(name, kind, np.array(size), path, keeps_to_lane=True)


def plan_spawns(
    instance: ScenarioInstance,
    town: Town,
    own_road: bool,
    traffic: int,
    models: Callable[[list[tuple[int, int]]], list[ActorModel]],
) -> SpawnPlan:
    """Place a scenario in a town, or on its own road, with up to `traffic` cars for the Traffic Manager.

    `models` is `Session.models`. Vehicles take their models' sizes. Walkers keep the scenario's, since CARLA's boxes
    leave out their limbs.
    """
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
    route, placed = instance.route, list(instance.actors)
    route_points = route.line.poses(np.linspace(route.start, route.goal, 12))[:, :2]

    def distance_to_route(place: tuple[float, ...]) -> float:
        return float(np.hypot(*(route_points - place[:2]).T).min())

    starts = [actor.first_pose for actor in placed]
    free = [
        p
        for p in town.spawn_points
        if all(math.dist(p[:2], s[:2]) > _SPAWN_CLEARANCE for s in (*starts, *route_points))
    ]
    managed = sorted(free, key=distance_to_route)[:traffic]
    placed += [_stationary_actor("traffic", Kind.CAR, pose, (1, 1, 1)) for pose in managed]
    chosen = models(
        [
            (actor.kind, stream(seed, f"model {n}") if actor.look is None else actor.look)
            for n, actor in enumerate(placed)
        ]
    )
    placed = [
        r if r.kind <= Kind.CHILD else replace(r, size=np.array(m.size)) for r, m in zip(placed, chosen, strict=True)
    ]
    actors = [
        Spawn(m, pose, n >= len(starts)) for n, (m, pose) in enumerate(zip(chosen, starts + managed, strict=True))
    ]

    kept, hidden = _select_existing(town, [replace(ego_actor(instance), directed=True), *placed], distance_to_route)
    for each in kept:
        name = "visitor" if each.is_actor else "scenery"
        placed.append(_stationary_actor(name, Kind(each.kind), each.box[:3], (*each.box[3:], each.height)))
    ego = Spawn(ego_model, route.line.pose(route.start))
    return SpawnPlan(replace(instance, actors=tuple(placed)), ego, actors, kept, hidden)


def _select_existing(
    town: Town, placed: list[PlacedActor], distance_to_route: Callable[[tuple[float, ...]], float]
) -> tuple[list[ExistingActor], list[int]]:
    """Return the existing actors that join the episode, and the ids of the scenery that is in an actor's way."""
    ways = np.concatenate([way_of(actor) for actor in placed if not actor.keeps_to_lane or not actor.speed])
    kept: list[ExistingActor] = []
    hidden = []
    for existing in sorted(town.existing_actors, key=lambda each: -each.box[3] * each.box[4]):
        box = np.array(existing.box)
        if not existing.is_actor:
            if distance_to_route(existing.box) > _SCENERY_RANGE:
                continue
            if any(box_gap(box, way) <= 0 for way in ways):
                hidden.append(existing.id)
                continue
            # One parked car may be several meshes.
            if any(box_gap(np.array(other.box), np.r_[box[:3], 0.1, 0.1]) <= 0 for other in kept):
                continue
        kept.append(existing)
    return kept, hidden
