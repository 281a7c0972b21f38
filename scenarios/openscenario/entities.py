"""Reads the entities: their kinds, their bounding boxes, and which of them is the ego."""

from typing import Any, NamedTuple

from jaywalk.core.errors import suggestion
from jaywalk.core.world.kinds import KIND_SIZE, Kind
from jaywalk.core.world.rig import Vehicle
from jaywalk.scenarios.events import EGO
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
    if (trailer := element.find("Trailer")) and trailer.one().text("entityRef", "its own"):
        raise trailer.unsupported()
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
