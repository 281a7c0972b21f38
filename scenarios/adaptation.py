"""Adapts a scenario that was written for a built-in road to a map, on which traffic may keep left."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from pydantic import BaseModel

from jaywalk.core.geometry.polyline import Polyline
from jaywalk.scenarios.conditions import Check, Clearance
from jaywalk.scenarios.events import Abreast, Action, Course, LaneChoice
from jaywalk.scenarios.roads.layouts import RoadSpec
from jaywalk.scenarios.schema import Actor, Bend, EgoSpec, Scenario
from jaywalk.scenarios.spots import Displacement, Spot, Vertex
from jaywalk.scenarios.units import Place

_OTHER_SIDE = {"left": "right", "right": "left"}


def _places(value: Any) -> Iterator[Place | Spot]:
    """Yield the places in part of a scenario, except those in an actor's frame."""
    if isinstance(value, Place | Spot):
        yield value
    elif isinstance(value, BaseModel):
        yield from () if isinstance(value, Course) and value.beside else _places(vars(value))
    elif isinstance(value, dict | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _places(part)


def has_map_coordinates(scenario: Scenario) -> bool:
    """Tell whether a scenario gives the ego's path or any place by x and y, which ties it to one road."""
    return bool(scenario.ego.path) or any(
        (place.s if isinstance(place, Place) else place.to) is None for place in _places(scenario)
    )


def _rebuilt(part: Any, changes: Callable[[BaseModel], dict[str, Any]]) -> Any:
    """Return a copy of part of a scenario, in which each model has the fields that `changes` gives for it."""
    if isinstance(part, BaseModel):
        return part.model_copy(update=_rebuilt(vars(part), changes) | changes(part))
    if isinstance(part, dict):
        return {key: _rebuilt(value, changes) for key, value in part.items()}
    return tuple(_rebuilt(value, changes) for value in part) if isinstance(part, tuple) else part


def along_route(scenario: Scenario, line: Polyline, origin: float) -> Scenario:
    """Return a scenario with each x and y as s and d, by the route on its own road and the bumper's arc length, m."""

    def changes(model: BaseModel) -> dict[str, Any]:
        match model:
            case Course(beside=str()):
                return {"path": model.path}
            case Place(x=float(x), y=float(y)):
                s, d = line.project(x, y)
                return {"s": s - origin, "d": d, "x": None, "y": None}
            case Actor(at=Place(x=float(x), y=float(y))):
                turned = math.degrees(line.pose(line.project(x, y)[0])[2])
                return {"heading_deg": (model.heading_deg - turned) % 360}
            case RoadSpec():
                return {"coordinates": "map"}
        return {}

    carried: Scenario = _rebuilt(scenario, changes)
    return carried


def _negated(model: BaseModel, *names: str) -> dict[str, Any]:
    return {name: -value for name in names if (value := getattr(model, name))}


def _swapped(model: BaseModel, name: str) -> dict[str, Any]:
    return {name: _OTHER_SIDE.get(getattr(model, name), getattr(model, name))}


def _mirror_fields(model: BaseModel) -> dict[str, Any]:
    """Return the fields of a model that tell left from right, mirrored."""
    match model:
        case Place():
            return _negated(model, "d", "y")
        case Actor():
            return _negated(model, "heading_deg") | {"centre": (model.centre[0], 0.0 - model.centre[1])}
        case Action():
            return _negated(model, "shift")
        case Abreast():
            return _swapped(model, "side")
        case Check(of="angle_to"):
            return _negated(model, "degrees")
        case Clearance():
            return {"lanes": tuple(tuple(end and -end for end in reversed(span)) for span in model.lanes)}
        case Course():
            return {"headings_deg": tuple(-heading for heading in model.headings_deg)}
        case Vertex():
            return _negated(model, "y", "lanes", "heading_deg") | {"curvature": tuple(-k for k in model.curvature)}
        case Spot():
            return _negated(model, "y", "lanes", "heading_deg")
        case Displacement():
            return _negated(model, "y", "lanes")
        case LaneChoice():
            return _negated(model, "by")
        case Bend():
            return _negated(model, "degrees")
        case EgoSpec():
            return _swapped(model, "turn")
        case RoadSpec():
            return _negated(model, "radius") | _swapped(model, "parking")
    return {}


def mirrored[Part: BaseModel](part: Part) -> Part:
    """Return a scenario without map coordinates, or any part of it, with left and right swapped."""
    mirror: Part = _rebuilt(part, _mirror_fields)
    return mirror


def for_left_hand_traffic(scenario: Scenario) -> Scenario:
    """Return the scenario as it plays on a left-hand map. The result is marked, so that it is not mirrored again."""
    if not scenario.road.mirror or has_map_coordinates(scenario):
        return scenario
    mirror = mirrored(scenario)
    return mirror.model_copy(update={"road": mirror.road.model_copy(update={"mirror": False})})
