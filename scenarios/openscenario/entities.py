"""Reads the entities: their kinds, their bounding boxes, and which of them is the ego."""

from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from jaywalk.core.config.documents import first_problem
from jaywalk.core.errors import suggestion
from jaywalk.core.world.kinds import KIND_SIZE, Kind
from jaywalk.core.world.rig import Vehicle
from jaywalk.scenarios.conditions import EGO
from jaywalk.scenarios.events import MAX_TRAILERS
from jaywalk.scenarios.openscenario.elements import Element

_VEHICLES = {
    Kind.CAR: ("car",),
    Kind.VAN: ("van", "trailer"),
    Kind.BUS: ("bus", "truck", "semitrailer", "tram", "train"),
    Kind.MOTORCYCLIST: ("motorbike",),
    Kind.CYCLIST: ("bicycle",),
}
_KINDS = {category: kind for kind, categories in _VEHICLES.items() for category in categories}
_TYPES = {"Vehicle": "vehicle", "Pedestrian": "pedestrian", "MiscObject": "miscellaneous"}
_EGO_NAMES = ("ego", "hero", "vut", "host")
_TALLEST_CHILD = 1.45


def checked[Model: BaseModel](model: type[Model], keys: dict[str, Any], source: Element) -> Model:
    """Validate a part of a scenario now, so that a value out of range is reported at the element that gave it."""
    try:
        return model.model_validate(keys)
    except ValidationError as error:
        location, problem = first_problem(error, model)
        raise source.error(f"{location[-1]} {problem}" if location else problem) from None


class Entity(NamedTuple):
    """One `<ScenarioObject>`."""

    element: Element
    """Its `<Vehicle>`, `<Pedestrian>` or `<MiscObject>`."""
    kind: Kind
    size: list[float]
    """Its length, width and height, m."""
    centre: tuple[float, float]
    """How far its box's centre lies ahead and to the left of its reference point, m."""
    controller: Element | None

    def limits(self) -> dict[str, float]:
        """Return the `Driving` keys for its `<Performance>`. A limit of 0 is a placeholder, and is left out."""
        performance = self.element.find("Performance")
        keys = {"max_kph": ("maxSpeed", 3.6), "accel": ("maxAcceleration", 1.0), "decel": ("maxDeceleration", 1.0)}
        given = {key: unit * abs(performance.number(name, 0.0)) for key, (name, unit) in keys.items() if performance}
        return {key: limit for key, limit in given.items() if limit}

    def as_vehicle(self) -> dict[str, Any]:
        """Return the ego's `Vehicle` keys. A value that is missing or out of range is the default car's."""
        usual, axles, performance = Vehicle(), self.element.find("Axles"), self.element.find("Performance")
        body = {"length": self.size[0], "width": self.size[1], "rear_axle": self.centre[0] or usual.rear_axle}
        if axles and (front := axles.find("FrontAxle")):
            wheelbase = front.number("positionX") - axles["RearAxle"].number("positionX")
            body["wheelbase"] = wheelbase if 0.5 <= wheelbase <= 12 else usual.wheelbase
        for key, attribute in (("max_accel", "maxAcceleration"), ("max_decel", "maxDeceleration")):
            if performance and 0 < (limit := performance.number(attribute, 0.0)) <= 15:
                body[key] = limit
        return body


def _entity(scenario_object: Element, for_carla: bool) -> Entity:
    element = scenario_object.one(*_TYPES, "CatalogReference", "ExternalObjectReference")
    if element.tag not in _TYPES:
        raise element.unsupported()
    box = element["BoundingBox"]
    size = [box["Dimensions"].number(name) for name in ("length", "width", "height")]
    centre = (box["Center"].number("x"), box["Center"].number("y"))
    kind = Kind.OBSTACLE
    if element.tag == "Vehicle":
        kind = _KINDS[element.word("vehicleCategory", _KINDS)]
    elif element.tag == "Pedestrian":
        element.word("pedestrianCategory", ("pedestrian", "wheelchair"), "pedestrian")
        kind = Kind.CHILD if 0 < size[2] < _TALLEST_CHILD else Kind.ADULT
    if min(size) <= 0 or (for_carla and kind <= Kind.CHILD):
        size = KIND_SIZE[kind].tolist()
        box.ignore("the usual size is taken, as " + ("CARLA does" if for_carla else "it has none"))
    controllers = scenario_object.children("ObjectController")
    for controller in controllers:
        controller.dismiss()
    # CARLA places an actor by the centre of its box.
    return Entity(
        element,
        kind,
        [max(side, 0.1) for side in size],
        (0.0, 0.0) if for_carla else centre,
        next(iter(controllers), None),
    )


class Entities:
    """The entities of a file by name, and the name of the ego."""

    def __init__(self, entities: Element, for_carla: bool, ego: str) -> None:
        objects = entities.children("ScenarioObject")
        self.all = {each.text("name"): _entity(each, for_carla) for each in objects}
        if len(self.all) < len(objects):
            raise entities.error("two entities have the same name.")
        self._selections = {each.text("name"): each["Members"] for each in entities.children("EntitySelection")}
        for members in self._selections.values():
            members.dismiss()
        vehicles = [name for name, entity in self.all.items() if entity.element.tag == "Vehicle"]
        if not vehicles or (ego and ego not in vehicles):
            raise entities.error(f"there is no vehicle {ego or 'for the agent to drive'}. {suggestion(ego, vehicles)}")
        self.ego = ego or max(vehicles, key=self._ego_likeness)
        if not ego and not any(self._ego_likeness(self.ego)) and len(vehicles) > 1:
            entities.note(f"names no ego, so the agent drives {self.ego}; set ego_entity for another")
        self._tractors: dict[str, str] = {}
        for name in list(self.all):
            self._read_trailers(name, for_carla)

    def _read_trailers(self, name: str, for_carla: bool) -> None:
        """Register the trailer of an entity. One that is defined in place is named after it, with a plus sign."""
        if (holder := self.all[name].element.find("Trailer")) is None:
            return
        trailer = holder.one()
        if trailer.tag == "TrailerRef" and not trailer.text("entityRef"):
            return
        if name == self.ego and trailer.tag != "TrailerRef":
            holder.ignore("the agent drives the ego without it")
            return
        towed = self.one(trailer) if trailer.tag == "TrailerRef" else f"{name}+"
        if trailer.tag != "TrailerRef":
            if towed in self.all or towed.endswith("+" * (MAX_TRAILERS + 1)):
                raise trailer.error(f"its name {towed} is taken, or it is past the limit of {MAX_TRAILERS} trailers.")
            self.all[towed] = _entity(trailer, for_carla)
            self._read_trailers(towed, for_carla)
        self.coupling(holder, name, towed)
        self._tractors[towed] = name

    def tractor_of(self, name: str) -> str | None:
        """Return the entity that tows one at time 0, if any."""
        return self._tractors.get(name)

    def coupling(self, source: Element, tractor: str, trailer: str) -> dict[str, Any]:
        """Return the `Coupling` keys with which one entity tows another."""
        if self.ego in (tractor, trailer):
            raise source.unsupported("coupling another entity to the ego")
        hitch, coupler = self.all[tractor].element["TrailerHitch"], self.all[trailer].element["TrailerCoupler"]
        return {"to": self.actor(tractor), "hitch": hitch.number("dx"), "coupler": coupler.number("dx")}

    def drawbar(self, tractor: str, trailer: str) -> float:
        """Return how far ahead of its tractor's reference point that of a trailer in line is, m. It is negative."""
        coupling = self.coupling(self.all[trailer].element, tractor, trailer)
        return float(coupling["hitch"] - coupling["coupler"])

    def _ego_likeness(self, name: str) -> tuple[bool, ...]:
        properties = (each for group in self.all[name].element.children("Properties") for each in group.node.children)
        marked = any(each.attributes.get("value") == "ego_vehicle" for each in properties)
        return marked, name.lower() in _EGO_NAMES, name.lower().startswith(_EGO_NAMES)

    def of_type(self, by_type: Element) -> list[str]:
        """Return the names of the entities that match a `<ByType>`."""
        wanted = by_type.word("objectType" if "objectType" in by_type else "type", (*_TYPES.values(), "external"))
        return [name for name, entity in self.all.items() if _TYPES[entity.element.tag] == wanted]

    def named(self, reference: Element, attribute: str = "entityRef") -> list[str]:
        """Return the name of the entity that an element refers to, or those of a selection's members."""
        if members := self._selections.get(reference.text(attribute)):
            groups = (self.of_type(each) if each.tag == "ByType" else [self.one(each)] for each in members.children())
            return [name for names in groups for name in names]
        return [self.one(reference, attribute)]

    def one(self, reference: Element, attribute: str = "entityRef") -> str:
        """Return the name of the single entity that an element refers to."""
        return self.known(reference, reference.text(attribute))

    def known(self, source: Element, name: str) -> str:
        """Return `name`, or raise an `InputError` at `source` if no entity has it."""
        if name not in self.all:
            raise source.error(f"there is no entity '{name}'. {suggestion(name, self.all)}")
        return name

    def actor(self, name: str) -> str:
        """Return an entity's name as an actor of the scenario."""
        return EGO if name == self.ego else f"{name} (entity)" if name == EGO else name

    def of_actor(self, actor: str) -> str:
        """Return the name of the entity that is some actor of the scenario."""
        return next(name for name in self.all if self.actor(name) == actor)
