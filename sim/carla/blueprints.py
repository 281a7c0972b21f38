"""Chooses one of the server's blueprints for each kind of actor, and measures its real size."""

from typing import Any

import carla

from jaywalk.core.errors import SimulatorError
from jaywalk.core.world.kinds import KIND_NAMES, KIND_SIZE, Kind
from jaywalk.sim.carla.handedness import transform, triple
from jaywalk.sim.carla.messages import ActorModel

ROLE_NAME = "jaywalk"
"""The `role_name` of every actor that jaywalk spawns. It identifies those that a dead client left behind."""

_CHILDREN = (*range(9, 15), 48, 49)
_PREFERRED = {
    Kind.ADULT: [f"walker.pedestrian.{number:04}" for number in range(1, 48) if number not in _CHILDREN],
    Kind.CHILD: [f"walker.pedestrian.{number:04}" for number in _CHILDREN],
    Kind.CYCLIST: ["vehicle.bh.crossbike", "vehicle.diamondback.century", "vehicle.gazelle.omafiets"],
    Kind.MOTORCYCLIST: ["vehicle.yamaha.yzf", "vehicle.kawasaki.ninja", "vehicle.harley-davidson.low_rider"],
    # The first is the ego's: it is the nearest in size to the NCAP scenarios' hatchback.
    Kind.CAR: [
        "vehicle.seat.leon",
        "vehicle.audi.tt",
        "vehicle.toyota.prius",
        "vehicle.tesla.model3",
        "vehicle.nissan.patrol",
    ],
    Kind.VAN: ["vehicle.mercedes.sprinter", "vehicle.volkswagen.t2", "vehicle.ford.ambulance"],
    Kind.BUS: ["vehicle.mitsubishi.fusorosa"],
    Kind.OBSTACLE: ["static.prop.vendingmachine"],
}
_KIND_OF_TAG = {12: Kind.ADULT, 14: Kind.CAR, 15: Kind.VAN, 16: Kind.BUS, 18: Kind.MOTORCYCLIST, 19: Kind.CYCLIST}
SCENERY_TAGS = (14, 15, 16, 18, 19)
_SHORTEST_VALID_SIDE = 0.15
_PROBE_HEIGHT = 300.0


def kind_of(tags: Any) -> Kind:
    """Return the kind of actor that CARLA's semantic tags stand for. The default is a car."""
    return next((_KIND_OF_TAG[int(tag)] for tag in tags if int(tag) in _KIND_OF_TAG), Kind.CAR)


def measure(type_id: str, box: Any, kind: Kind) -> ActorModel:
    """Return the model that a CARLA bounding box describes.

    A two-wheeler's box can have no width. Its offset is then wrong too, and the kind's usual size is used.
    """
    size = (2 * box.extent.x, 2 * box.extent.y, 2 * box.extent.z)
    if not min(size) > _SHORTEST_VALID_SIDE:
        length, width, height = KIND_SIZE[kind].tolist()
        return ActorModel(type_id, (length, width, height), (0.0, 0.0, 0.0), True)
    x, y, z = triple(box.location)
    return ActorModel(type_id, size, (x, y, z - size[2] / 2), False)


class BlueprintCatalog:
    """The blueprints of one server, with their measured sizes."""

    def __init__(self, world: Any) -> None:
        self._library = world.get_blueprint_library()
        self._present = {blueprint.id for blueprint in self._library}
        self._models: dict[str, ActorModel] = {}

    def blueprint(self, name: str, **attributes: object) -> Any:
        """Return a blueprint with these attributes set, and marked as jaywalk's."""
        if name not in self._present:
            raise SimulatorError(f"the server has no blueprint {name}.")
        blueprint = self._library.find(name)
        # A hit on an invincible walker goes unreported.
        for attribute, value in ({"role_name": ROLE_NAME, "is_invincible": "false"} | attributes).items():
            if attribute in attributes or blueprint.has_attribute(attribute):
                blueprint.set_attribute(attribute, str(value))
        return blueprint

    def model(self, client: Any, world: Any, kind: Kind, look: int) -> ActorModel:
        """Return the model for a kind of actor. `look`, the seed of its appearance, chooses among the blueprints.

        A blueprint's size is known only once it has been spawned, so each is spawned once, high in the air.
        """
        names = [name for name in _PREFERRED[kind] if name in self._present]
        if not names:
            raise SimulatorError(
                f"the server has no blueprint for a {KIND_NAMES[kind]}, such as {_PREFERRED[kind][0]}."
            )
        name = names[look % len(names)]
        if name not in self._models:
            probe = world.spawn_actor(self.blueprint(name), transform(0, 0, _PROBE_HEIGHT, 0))
            try:
                self._models[name] = measure(name, probe.bounding_box, kind)
            finally:
                # Before the next tick, a handle may take its actor for dead already, and destroy nothing.
                client.apply_batch_sync([carla.command.DestroyActor(probe.id)], False)
        return self._models[name]


def weather_parameters(light: str, rain: float, fog: float) -> Any:
    """Return CARLA's weather for a time of day, and for rain and fog from 0 to 1."""
    return carla.WeatherParameters(
        cloudiness=max(15.0, 100 * min(2 * (rain + fog), 1)),
        precipitation=100 * rain,
        precipitation_deposits=70 * rain,
        wetness=100 * rain,
        fog_density=100 * fog,
        fog_falloff=0.2,
        sun_azimuth_angle=140.0,
        sun_altitude_angle={"day": 50.0, "dusk": 4.0, "night": -40.0}[light],
    )
