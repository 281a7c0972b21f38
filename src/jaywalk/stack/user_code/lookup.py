"""Finds a component in a module, and constructs it. Another interpreter runs this too."""

from collections.abc import Mapping
from inspect import isfunction
from types import ModuleType
from typing import Any

from jaywalk.core.errors import InputError, unknown


def component_name(module: ModuleType, source: str, class_name: str, method: str) -> str:
    """Return `class_name` if the module has it. Without one, return the name of its only class with `method`."""
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    fitting = [key for key, cls in classes.items() if hasattr(cls, method) and cls.__module__ == module.__name__]
    if not class_name and len(fitting) != 1:
        raise InputError(f"{source}: {len(fitting)} classes have '{method}'. Name one, as {source}:Class.")
    if class_name and class_name not in vars(module):
        functions = [key for key, value in vars(module).items() if isfunction(value)]
        raise InputError(f"{source}: {unknown('class', class_name, fitting or functions)}")
    return class_name or fitting[0]


def settings_model(cls: type) -> Any:
    """Return the pydantic model by which a class declares its options, or None if it takes them as keywords."""
    return getattr(cls, "Settings", None)


def construct(cls: type, options: Mapping[str, Any]) -> Any:
    """Make an instance of a class with its options."""
    settings = settings_model(cls)
    return cls(settings(**options)) if settings else cls(**options)
