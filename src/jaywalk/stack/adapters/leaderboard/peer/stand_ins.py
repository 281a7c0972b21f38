"""Supplies the modules that an agent imports and its environment lacks, and closes its ways to CARLA's world."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any, NoReturn

from jaywalk.stack.adapters.leaderboard.peer import carla_types, leaderboard_types

BASE_MODULE = "leaderboard.autoagents.autonomous_agent"
TIMER_MODULE = "srunner.scenariomanager.timer"
PLANNER_MODULE = "agents.navigation.local_planner"
_PROVIDER_MODULE = "srunner.scenariomanager.carla_data_provider"
_PACKAGES = {"carla": "carla", "srunner": TIMER_MODULE, "agents": PLANNER_MODULE, "leaderboard": BASE_MODULE}
"""For each, a module that tells the real package from a folder of the same name."""
_OF_THE_WORLD = "part of CARLA's live world, which an agent does not get here"
_SUPPLIED: dict[str, list[Any]] = {
    "carla": [
        carla_types.VehicleControl,
        carla_types.Vector3D,
        carla_types.Location,
        carla_types.Rotation,
        carla_types.Transform,
    ],
    TIMER_MODULE: [leaderboard_types.GameTime],
    PLANNER_MODULE: [leaderboard_types.RoadOption],
    BASE_MODULE: [leaderboard_types.AutonomousAgent, leaderboard_types.Track],
    "leaderboard.envs.sensor_interface": [leaderboard_types.SensorInterface],
    "leaderboard.utils.route_manipulation": [leaderboard_types.downsample_route],
    _PROVIDER_MODULE: [],
}


class Unavailable(Exception):
    """The agent used something that cannot be given. The message names it."""


class _Placeholder(type):
    """A name that an agent may import, annotate with and pass round, but not call."""

    reason: str

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return placeholder(f"{cls.__name__}.{name}", cls.reason)

    def __call__(cls, *_: Any, **__: Any) -> NoReturn:
        raise Unavailable(f"{cls.__name__}: {cls.reason}")


def placeholder(name: str, reason: str = _OF_THE_WORLD) -> Any:
    """Return what stands for a class, an object or a function that cannot be given."""
    return _Placeholder(name, (), {"reason": reason})


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        package = self.__name__.partition(".")[0]
        return placeholder(f"{self.__name__}.{name}", f"its environment lacks the package '{package}'")


class _Importer(MetaPathFinder, Loader):
    """The last finder on `sys.meta_path`. It makes up any module of the missing packages."""

    def __init__(self, missing: list[str]) -> None:
        self._missing = missing

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_missing = any(f"{name}.".startswith(f"{package}.") for package in self._missing)
        # A user's own modules may lie in a folder called `agents`, and a mistyped name among them should show.
        is_users = name.startswith("agents.") and not name.startswith(("agents.navigation", "agents.tools"))
        return ModuleSpec(name, self, is_package=True) if is_missing and not is_users else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update({each.__name__: each for each in _SUPPLIED.get(module.__name__, ())})

    def supply(self, name: str) -> ModuleType:
        """Put a module in place at once, ahead of any folder of its name, as checkouts have for CARLA's server."""
        if name not in sys.modules:
            parent, _, child = name.rpartition(".")
            module = module_from_spec(ModuleSpec(name, self, is_package=True))
            vars(module)["__path__"] = [] if parent else _folders_of(name)
            self.exec_module(sys.modules.setdefault(name, module))
            if parent not in ("", "agents"):
                setattr(self.supply(parent), child, module)
        return sys.modules[name]


def _folders_of(package: str) -> list[str]:
    spec = find_spec(package)
    return list((spec and spec.submodule_search_locations) or ())


def _is_installed(package: str, module: str) -> bool:
    """Look for a module without importing its package, which may be another of that name."""
    spec = find_spec(package)
    for part in module.split(".")[1:]:
        spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
    return bool(spec and spec.origin)


def install() -> None:
    """Make `carla`, `srunner`, `agents` and `leaderboard` importable. A real package is used wherever there is one."""
    missing = [package for package, module in _PACKAGES.items() if not _is_installed(package, module)]
    importer = _Importer(missing)
    for name in _SUPPLIED:
        if name.partition(".")[0] in missing:
            importer.supply(name)
    sys.meta_path.append(importer)
    # This comes before the import of any real module that would keep a reference to them.
    vars(import_module("carla"))["Client"] = placeholder("carla.Client")
    vars(import_module(_PROVIDER_MODULE))["CarlaDataProvider"] = placeholder("CarlaDataProvider")
