"""The agent that stands for a Leaderboard agent, which always runs in an interpreter of its own."""

import json
import logging
import os
import sys
from pathlib import Path
from typing import Any, Literal

from pydantic import field_validator

from jaywalk.core.config.base import Config
from jaywalk.core.errors import InputError, StageError
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.records import Context, Control, Forecasts, Setup, Tracks
from jaywalk.core.world.road import Road, Route
from jaywalk.sim.carla.pedals import FULL_LOCK, acceleration_of
from jaywalk.stack.adapters.interpreter.client import RemoteObject
from jaywalk.stack.adapters.leaderboard.plan import global_plan
from jaywalk.stack.adapters.leaderboard.readings import Readings
from jaywalk.stack.adapters.leaderboard.sensors import STEP_SECONDS, SensorSuite
from jaywalk.stack.user_code.origins import Address, address_of_file
from jaywalk.stack.user_code.reported import ReportedCode

_HOST = "jaywalk.stack.adapters.leaderboard.peer.host"


class LeaderboardAgent:
    """Gives a Leaderboard agent its sensors' data and its route, and turns its pedals and wheel into a `Control`."""

    class Settings(Config):
        """The options of `leaderboard`."""

        agent: str
        """The agent's file, which has `get_entry_point`."""
        config: str = ""
        """What its `setup` gets."""
        python: str | None = None
        """Its interpreter. By default it is one like jaywalk's own."""
        python_path: tuple[str, ...] = ()
        """Folders to import from, before those of PYTHONPATH."""
        version: Literal[1, 2] | None = None
        """The Leaderboard that it was written for. By default its constructor tells."""
        noise: bool = True
        """Whether GNSS and IMU have the Leaderboard's noise."""

        @field_validator("agent")
        @classmethod
        def _existing_file(cls, file: str) -> str:
            if not (file.endswith(".py") and os.path.isfile(path := os.path.expanduser(file))):
                raise ValueError(f"there is no Python file {file}")
            return str(Path(path).resolve())

        @field_validator("config")
        @classmethod
        def _full_path(cls, text: str) -> str:
            text = os.path.expanduser(text)
            return str(Path(text).absolute()) if os.path.isfile(text) else text

        @field_validator("python_path")
        @classmethod
        def _existing_folders(cls, folders: tuple[str, ...]) -> tuple[str, ...]:
            for folder in folders:
                if not Path(os.path.expanduser(folder)).is_dir():
                    raise ValueError(f"there is no folder {folder}")
            return tuple(str(Path(folder).expanduser().resolve()) for folder in folders)

    def __init__(self, settings: Settings) -> None:
        self._settings, self._origin = settings, ReportedCode.being_built()
        self._name = Path(settings.agent).name
        self._peer: RemoteObject | None = None

    def sensor_config(self) -> dict[str, Any]:
        """Return the rig and the step that it asks for. It is set up for a straight route first, as it may need."""
        suite = self._begin(Road(()), Route(Polyline.through([(0, 0), (100, 0)]), 0.0, 100.0, 10.0), 0)
        if suite.ignored:
            log, keys = logging.getLogger("jaywalk"), ", ".join(suite.ignored)
            log.warning("In the sensors of %s, these have no effect, as on the Leaderboard: %s.", self._name, keys)
        rig = suite.rig()
        return {"rig": rig and rig.describe(), "step": STEP_SECONDS}

    def reset(self, setup: Setup) -> None:
        """Destroy the last route's agent, and set up a new one."""
        if setup.reverse:
            raise InputError("the ego backs in this scenario, and a Leaderboard agent can only drive forwards.")
        suite = self._begin(setup.road, setup.route, setup.seed)
        if setup.dt != STEP_SECONDS or suite.rig() not in (None, setup.rig):
            raise StageError(f"the rig or the step of this episode is not what {self._name} now asks for.")
        self._readings = Readings(suite, setup.seed if self._settings.noise else None)

    def act(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Control:
        """Run one tick."""
        assert self._peer
        frame, data = round(context.time / STEP_SECONDS) + 1, self._readings.read(context)
        answer = self._peer.call("step", frame, STEP_SECONDS, data, self._readings.ego_motion())
        if "refused" in answer:
            raise StageError(self._refusal(answer["refused"]))
        if "invalid" in answer:
            raise StageError(f"{self._name} returned {answer['invalid']}.")
        throttle, steer, brake, hand_brake, reverse = answer["control"]
        if reverse and throttle > 0:
            raise StageError(self._refusal(["reverse gear: the ego never changes direction"]))
        throttle, brake = (min(max(pedal, 0.0), 1.0) for pedal in (throttle, max(brake, hand_brake)))
        return Control(acceleration_of(throttle, brake, context.ego.speed), -FULL_LOCK * min(max(steer, -1.0), 1.0))

    def close(self) -> None:
        """Destroy the agent, and end its interpreter."""
        peer, self._peer = self._peer, None
        if peer:
            peer.close()

    def _begin(self, road: Road, route: Route, seed: int) -> SensorSuite:
        """Set up a new agent for a route, and return its sensors. Raise `InputError` with all that it cannot have."""
        settings, plan = self._settings, global_plan(road, route)
        if self._peer:
            self._peer.call("begin", plan, seed)
        else:
            python, paths = settings.python or sys.executable, [*settings.python_path, *_inherited_paths()]
            peer = RemoteObject(python, self._name, modules=[_HOST], paths=paths, origin=self._origin)
            options = {"file": settings.agent, "config": settings.config, "version": settings.version}
            # The files that it reads in these folders, such as weights, are listed with its code.
            weights = (str(Path(settings.config).absolute()),) if settings.config else ()
            own = address_of_file(file := Path(settings.agent))
            address = Address(_HOST, (str(file.parent), *own.folders), (*own.above, *weights), own.fallbacks)
            peer.build(f"{_HOST}:Host", options | {"plan": plan, "seed": seed}, address)
            self._peer = peer
        sensors, refused = self._peer.call("requests")
        suite = SensorSuite.read(json.loads(sensors))
        if refused := [*refused, *suite.refused]:
            raise InputError(self._refusal(refused))
        return suite

    def _refusal(self, refused: list[str]) -> str:
        return f"{self._name} asks for what cannot be given: {'; '.join(refused)}. See docs/leaderboard.md."


def _inherited_paths() -> list[str]:
    """Return the folders of PYTHONPATH, as the Leaderboard's scripts set it, but for those of jaywalk's own Python."""
    folders = (Path(each).absolute() for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each)
    return [str(each) for each in folders if not any((each / name).exists() for name in ("jaywalk", "numpy"))]
