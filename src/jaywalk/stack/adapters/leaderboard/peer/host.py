"""Runs a Leaderboard agent as the Leaderboard's evaluator would: one new agent for each route."""

import inspect
import json
import math
import random
import re
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from jaywalk.core.errors import InputError
from jaywalk.stack.adapters.interpreter.server_files import import_code
from jaywalk.stack.adapters.leaderboard.peer import leaderboard_types, stand_ins

_CONTROL_KEYS = ("throttle", "steer", "brake", "hand_brake", "reverse")
_METHODS = ("setup", "sensors", "set_global_plan", "run_step")
_SERVER = ("localhost", 0, False)
"""The host, port and debug flag of a 2.x constructor. No server listens there."""


def _constructor_parameters(cls: type) -> list[str] | None:
    """Return the names of a constructor's positional parameters, or None if it takes whatever it is given."""
    for each in cls.__mro__[:-1]:
        if "__init__" in vars(each):
            parameters = list(inspect.signature(vars(each)["__init__"]).parameters.values())[1:]
            named = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
            if named or not any(p.kind == p.VAR_POSITIONAL for p in parameters):
                return named
    return None


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, (np.generic, np.ndarray)) else repr(value)


def _is_finite(value: Any) -> bool:
    try:
        return math.isfinite(value)
    except (TypeError, ValueError):
        return False


class Host:
    """One agent's code in this interpreter."""

    def __init__(self, file: str, config: str, version: int | None, plan: list[dict[str, Any]], seed: int) -> None:
        """Load the agent's file, and begin its first route."""
        self._file, self._config, self._version = Path(file), config, version
        stand_ins.install()
        self._carla, self._clock = import_module("carla"), import_module(stand_ins.TIMER_MODULE).GameTime
        self._base = import_module(stand_ins.BASE_MODULE).AutonomousAgent
        self._class: Any = None
        self._agent: Any = None
        self._motion: Any = None
        # Bench2Drive's base class looks the ego up in the world, only to log its motion.
        self._base.get_hero = lambda agent: None
        self._base.hero_actor = stand_ins.placeholder("hero_actor")
        self._base.get_metric_info = lambda agent: self._motion
        self.begin(plan, seed)

    def begin(self, plan: list[dict[str, Any]], seed: int) -> None:
        """Destroy the last agent, and make a new one for a route."""
        self.close()
        self._clock.restart()
        self._sensors: Any = []
        self._refused: list[str] = []
        try:
            self._class = self._class or self._load()
            _seed(seed)
            self._start(*self._routes(plan))
            self._sensors = self._agent.sensors()
        except stand_ins.Unavailable as error:
            self._refused.append(str(error))
            # Half set up, it may or may not tell what else it wants, and clean up.
            with suppress(Exception):
                self._sensors = self._agent.sensors()
            with suppress(Exception):
                self.close()

    def requests(self) -> tuple[str, list[str]]:
        """Return the present agent's sensors as JSON, and what it has been refused so far."""
        return json.dumps(self._sensors, default=_plain), self._refused

    def step(self, frame: int, seconds: float, data: dict[str, Any], motion: dict[str, Any]) -> dict[str, Any]:
        """Give the agent one tick of `seconds`, and return its `control`, what was `refused`, or what is `invalid`."""
        agent = self._agent
        self._clock.on_carla_tick(SimpleNamespace(frame=frame, delta_seconds=seconds, elapsed_seconds=frame * seconds))
        inputs, self._motion = {name: (frame, each) for name, each in data.items()}, motion
        try:
            # The base class's own call would only add a line of print to each step.
            if callable(agent) and type(agent).__call__ is not self._base.__call__:
                agent.sensor_interface = leaderboard_types.SensorInterface(inputs)
                control = agent()
            else:
                control = agent.run_step(inputs, self._clock.get_time())
        except stand_ins.Unavailable as error:
            return {"refused": [str(error)]}
        if not all(hasattr(control, key) for key in _CONTROL_KEYS[:3]):
            return {"invalid": f"{type(control).__name__} instead of a carla.VehicleControl"}
        values = {key: getattr(control, key, 0) for key in _CONTROL_KEYS}
        for key, value in values.items():
            if not _is_finite(value):
                return {"invalid": f"a {key} of {value!r:.40}"}
        return {"control": list(map(float, values.values()))}

    def close(self) -> None:
        """Destroy the present agent, if there is one."""
        agent, self._agent = self._agent, None
        if hasattr(agent, "destroy"):
            agent.destroy()

    def _load(self) -> Any:
        try:
            module = import_code(self._file.stem, str(self._file))
        except ModuleNotFoundError as error:
            raise InputError(
                f"cannot load {self._file} in {sys.executable}: {error}. Name the agent's environment with the option "
                "`python`, and more folders to import from with `python_path`."
            ) from error
        if not hasattr(module, "get_entry_point"):
            raise InputError(f"{self._file} has no get_entry_point(), which must return the name of the agent's class.")
        name = module.get_entry_point()
        if not isinstance(cls := vars(module).get(str(name)), type):
            raise InputError(f"get_entry_point() in {self._file} returns {name!r}, which is no class there.")
        if lacking := [each for each in _METHODS if not hasattr(cls, each)]:
            raise InputError(f"{name} in {self._file} lacks {', '.join(lacking)}. Derive it from AutonomousAgent.")
        if getattr(cls, "get_ros_version", lambda: -1)() != -1:
            raise stand_ins.Unavailable("the Leaderboard's ROS bridge: run its nodes with `use: ros2`")
        return cls

    def _routes(self, plan: list[dict[str, Any]]) -> tuple[list[Any], list[Any]]:
        carla, options = self._carla, import_module(stand_ins.PLANNER_MODULE).RoadOption
        gps = [({"lat": point["lat"], "lon": point["lon"], "z": 0.0}, options[point["option"]]) for point in plan]
        poses = (carla.Transform(carla.Location(p["x"], p["y"], 0.0), carla.Rotation(0.0, p["yaw"], 0.0)) for p in plan)
        return gps, [(pose, options[point["option"]]) for pose, point in zip(poses, plan, strict=True)]

    def _start(self, gps: list[Any], world: list[Any]) -> None:
        """In 1.0 the constructor calls `setup`, and the plan follows. In 2.x the plan comes first."""
        names, stand_in = _constructor_parameters(self._class), leaderboard_types.AutonomousAgent
        takes_server = names is not None and len(names) > 1 and not re.search("conf|path", names[0])
        is_second = takes_server if self._version is None else self._version == 2
        stand_in.plan_spacing = 200.0 if is_second else 50.0
        stand_in.constructor_calls_setup = takes_config = bool(names) and not takes_server
        agent = self._agent = self._class(*([self._config] if takes_config else _SERVER[: len(names or ())]))
        if is_second:
            agent.set_global_plan(gps, world)
        elif isinstance(agent, stand_in) and not takes_config:
            # Nothing shows which version it was written for, so it finds the plan in `setup` as well.
            stand_in.set_global_plan(agent, gps, world)
        if not takes_config:
            agent.setup(self._config)
        if not is_second:
            agent.set_global_plan(gps, world)


def _seed(seed: int) -> None:
    """Seed the global generators, so that an agent which draws from them repeats."""
    random.seed(seed)
    np.random.seed(seed % 2**32)  # noqa: NPY002
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)
