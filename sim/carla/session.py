"""A connection through the official client. It lives in a child process, since the client can abort natively."""

import re
from contextlib import suppress
from typing import Any

import carla
from carla import command

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import ServerLost, SimulatorError
from jaywalk.core.world.kinds import Kind
from jaywalk.sim.carla.address import Address
from jaywalk.sim.carla.blueprints import MARK, SCENERY_TAGS, BlueprintCatalog, kind_of, measure, weather_parameters
from jaywalk.sim.carla.episode import CarlaEpisode
from jaywalk.sim.carla.handedness import heading_of, triple
from jaywalk.sim.carla.messages import (
    TICK_SECONDS,
    CarlaEpisodeConfig,
    ExistingActor,
    Model,
    Reading,
    ServerState,
    Town,
)

_CLIENT_THREADS = 8
"""With fewer, sensor callbacks can take every thread, and calls then time out."""
_OLDEST = (0, 9, 15)
_SETTINGS = {
    "synchronous_mode": True,
    "no_rendering_mode": False,
    "fixed_delta_seconds": TICK_SECONDS,
    "substepping": True,
    "max_substep_delta_time": 0.01,
    "max_substeps": 10,
}
_WEATHER = (
    "cloudiness precipitation precipitation_deposits wind_intensity sun_azimuth_angle sun_altitude_angle fog_density "
    "fog_distance fog_falloff wetness scattering_intensity mie_scattering_scale rayleigh_scattering_scale dust_storm"
)
_SHORTEST_VEHICLE = 1.2
_FIRST_ANSWER_SECONDS, _FIRST_TICKS = 5.0, 5


class Session:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._performance: CarlaEpisode | None = None
        self._traffic_manager: Any = None
        self._sent_map: str | None = None
        self.found: ServerState | None = None

    def open(self, found: ServerState | None) -> None:
        """`found` comes from an earlier session that could not clean up after itself."""
        address = self._address
        try:
            self._client = carla.Client(address.host, address.port, _CLIENT_THREADS)
            self._client.set_timeout(min(address.timeout, _FIRST_ANSWER_SECONDS))
            server = self._client.get_server_version()
        except RuntimeError:
            raise ServerLost("no server answers. Start it, or check the host and the port.") from None
        self._check_versions(server, self._client.get_client_version())
        self._client.set_timeout(address.timeout)
        self._world = self._client.get_world()
        self._town = self._world.get_map()
        settings, weather = self._world.get_settings(), self._world.get_weather()
        self.found = found or ServerState(
            server,
            self._town.name,
            {name: getattr(settings, name) for name in _SETTINGS},
            {name: getattr(weather, name) for name in _WEATHER.split()},
        )
        if settings.synchronous_mode:
            self._await_first_state()
        self._apply(_SETTINGS)
        self._world.tick()
        # The server keeps the actors of a client that died.
        orphans = [actor.id for actor in self._world.get_actors() if actor.attributes.get("role_name") == MARK]
        self._client.apply_batch_sync([command.DestroyActor(actor) for actor in sorted(orphans, reverse=True)], False)
        self._world.tick()
        self._wardrobe = BlueprintCatalog(self._world)

    def _await_first_state(self) -> None:
        """The state's stream connects in the background, and misses a tick that comes too soon.

        A tick that timed out may still have run, which does no harm before any episode.
        """
        for _ in range(_FIRST_TICKS):
            with suppress(RuntimeError):
                self._world.tick(1.0)
                return

    def _check_versions(self, server: str, client: str) -> None:
        """After a mismatch the client would only warn, and then abort."""
        if server != client and not self._address.any_version:
            raise ServerLost(
                f"the server is version {server} and the client {client}. Install the server's client, or add "
                "?any_version=true if it was built from the same source."
            )
        if (numbers := re.match(r"(\d+)\.(\d+)\.(\d+)", client)) and tuple(map(int, numbers.groups())) < _OLDEST:
            raise ServerLost(f"version {client} is too old. Use 0.9.15 or 0.9.16.")

    def _apply(self, values: dict[str, Any]) -> None:
        settings = self._world.get_settings()
        for name, value in values.items():
            setattr(settings, name, value or 0.0 if name == "fixed_delta_seconds" else value)
        self._world.apply_settings(settings)

    def _strangers(self) -> list[Any]:
        return [
            actor for actor in self._world.get_actors() if actor.type_id.startswith(("vehicle.", "walker.", "sensor."))
        ]

    def _load(self, load: Any, *arguments: Any) -> None:
        self._client.set_timeout(4 * self._address.timeout)
        self._world = load(*arguments)
        self._client.set_timeout(self._address.timeout)
        self._world.tick()
        self._town = self._world.get_map()

    def prepare(self, opendrive: str | None, reload: bool) -> Town:
        """End the last episode, and load the map that the next one needs: the given one, or the server's own."""
        assert self.found is not None
        self._end_episode()
        strangers = self._strangers()
        if opendrive is not None and opendrive != self._sent_map:
            if strangers:
                raise SimulatorError("loading this scenario's road would destroy the actors that are in the world.")
            # A map that the client cannot parse must not reach the server.
            carla.Map("probe", opendrive).generate_waypoints(50.0)
            self.found.replaced_map = True
            surfaces = carla.OpendriveGenerationParameters(wall_height=0.0, additional_width=0.6)
            self._load(self._client.generate_opendrive_world, opendrive, surfaces, False)
        elif opendrive is None and self.found.replaced_map:
            self._restore_map()
        elif reload and not strangers:
            self._load(self._client.reload_world, False)
        self._sent_map = opendrive
        spawn_points = [
            (*triple(each.location)[:2], heading_of(each.rotation)) for each in self._town.get_spawn_points()
        ]
        return Town(self._town.to_opendrive(), self._town.name, self._residents(strangers), spawn_points)

    def _residents(self, strangers: list[Any]) -> list[ExistingActor]:
        residents = []
        for tag in SCENERY_TAGS:
            for scenery in self._world.get_environment_objects(carla.CityObjectLabel.values[tag]):
                box = scenery.bounding_box
                (x, y, z) = triple(box.location)
                length = 2 * box.extent.x
                width = 2 * box.extent.y
                height = 2 * box.extent.z
                if max(length, width) > _SHORTEST_VEHICLE:
                    ground_box = (x, y, heading_of(box.rotation), length, width)
                    residents.append(
                        ExistingActor(scenery.id, False, kind_of([tag]), ground_box, z - height / 2, height)
                    )
        for actor in strangers:
            if not actor.type_id.startswith("sensor."):
                kind, pose = kind_of(actor.semantic_tags), actor.get_transform()
                (x, y, z), size = triple(pose.location), measure(actor.type_id, actor.bounding_box, kind).size
                residents.append(
                    ExistingActor(actor.id, True, kind, (x, y, heading_of(pose.rotation), *size[:2]), z, size[2])
                )
        return residents

    def models(self, wanted: list[tuple[int, int]]) -> list[Model]:
        """For each kind and look."""
        return [self._wardrobe.model(self._client, self._world, Kind(kind), look) for kind, look in wanted]

    def begin(self, spec: CarlaEpisodeConfig) -> Reading:
        assert self.found is not None
        self._world.set_weather(weather_parameters(spec.weather.light, spec.weather.rain, spec.weather.fog))
        self.found.hidden = spec.hidden
        self._world.enable_environment_objects(spec.hidden, False)
        if any(entrance.by_traffic_manager for entrance in spec.actors):
            # It forgets both at every reload.
            self._traffic_manager = self._client.get_trafficmanager(self._address.traffic_port)
            self._traffic_manager.set_synchronous_mode(True)
            self._traffic_manager.set_random_device_seed(spec.seed % 2**31)
        self._performance = CarlaEpisode(
            self._client, self._world, self._town, self._wardrobe, spec, self._address.timeout
        )
        return self._performance.begin(self._address.traffic_port)

    def step(self, accel: float, steer: float, targets: Floats) -> Reading:
        assert self._performance is not None
        return self._performance.step(accel, steer, targets)

    def _end_episode(self) -> None:
        assert self.found is not None
        if self._performance:
            self._performance.end()
            self._performance = None
            self._world.tick()
        self._world.enable_environment_objects(self.found.hidden, True)
        self.found.hidden = []

    def _restore_map(self) -> None:
        assert self.found is not None
        self._load(self._client.load_world, self.found.map.rpartition("/")[2], False)
        self.found.replaced_map = False

    def close(self) -> None:
        """Leave the server as it was found."""
        if self.found is None:
            return
        self._end_episode()
        if self._traffic_manager:
            with suppress(RuntimeError):
                self._traffic_manager.set_synchronous_mode(False)
                self._traffic_manager.shut_down()
        if self.found.replaced_map:
            self._restore_map()
        self._world.set_weather(carla.WeatherParameters(**self.found.weather))
        self._apply(self.found.settings)
        self.found = None
