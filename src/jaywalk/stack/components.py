"""The description of one stage or agent as the user chose it: what to build, and with which options."""

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import yaml

from jaywalk.agents import AGENTS
from jaywalk.core.capabilities import Capabilities, bundled
from jaywalk.core.config.documents import Document, Location, read_document
from jaywalk.core.config.registry import ORACLE, Entry, Registry, is_user_code
from jaywalk.core.errors import InputError, JaywalkError, StageError
from jaywalk.core.models.weights import BUNDLED
from jaywalk.perception import DETECTORS, LOCATORS, TRACKERS
from jaywalk.perception.camera.networks import COCO
from jaywalk.prediction import PREDICTORS
from jaywalk.stack.adapters import leaderboard, ros2
from jaywalk.stack.adapters.interpreter.remote_code import PYTHON, RemoteCode, RemoteStage, find_interpreter
from jaywalk.stack.user_code.annotations import signature
from jaywalk.stack.user_code.loading import load
from jaywalk.stack.user_code.lookup import construct, settings_model
from jaywalk.stack.user_code.origins import ImportedCode, NamedCode, Origin
from jaywalk.stack.user_code.proxies import Borrowed, InCheckout
from jaywalk.stack.user_code.reported import ReportedCode
from jaywalk.stack.user_code.source_files import SourceFile, words_in

MODELLED, RECORDED, SAVED_POLICY = "modelled", "recorded", "sb3"
_ROS2, _LEADERBOARD = _ADAPTERS = "ros2", "leaderboard"
"""The bundled names that stand for a user's program."""
_FILE_OPTIONS = ("weights", "model", "policy")


def _with_stand_ins(registry: Registry, class_name: str, errors: str) -> Registry:
    """Add the modelled and the recorded stage. They read the ground truth, so no package under test can list them."""
    declared = bundled(reads_ground_truth=True, has_weights=True)
    modelled = Entry(f"jaywalk.loop.surrogate.stages:Modelled{class_name}", f"{errors} from an error model", declared)
    recorded = Entry(f"jaywalk.loop.recorded.stages:Recorded{class_name}", f"{errors} of a drive's detector", declared)
    return replace(registry, built_in=registry.built_in | {MODELLED: modelled, RECORDED: recorded})


def _with_adapters(registry: Registry) -> Registry:
    adapters = ros2.ENTRIES.get(registry.role, {}) | leaderboard.ENTRIES.get(registry.role, {})
    return replace(registry, built_in=registry.built_in | adapters)


REGISTRIES = {
    registry.role: _with_adapters(registry)
    for registry in (
        _with_stand_ins(DETECTORS, "Detector", "Misses and false positives"),
        _with_stand_ins(LOCATORS, "Locator", "Errors of position, size and heading"),
        TRACKERS,
        Registry("perception", "perceive", {}),
        PREDICTORS,
        AGENTS,
    )
}


def own_files(options: Mapping[str, Any]) -> dict[str, str]:
    """Return the options that name a file which does not come with jaywalk."""
    named = {key: str(options[key]) for key in _FILE_OPTIONS if options.get(key) not in (None, BUNDLED, COCO)}
    return named | {
        key: value for key, value in options.items() if key != PYTHON and isinstance(value, str) and files_in(value)
    }


def starts_programs(described: Mapping[str, Any]) -> bool:
    """Tell whether a component's description may name an interpreter or a command, or reach another program."""
    return PYTHON in described or str(described["use"]).lower() in _ADAPTERS


def needs_consent(described: Mapping[str, Any]) -> bool:
    """Tell whether loading a component by its description could run the user's code. Weights can hold code too."""
    return is_user_code(str(described["use"])) or starts_programs(described) or bool(own_files(described))


def require_whole(stored_stack: Mapping[str, Any]) -> None:
    """Raise `TypeError` if a stored stack extends a file, whose components would be loaded without consent."""
    if "extends" in stored_stack:
        raise TypeError("its stack extends another")


def files_in(value: Any) -> list[str]:
    """Return the full paths of files that stand anywhere in an option's value."""
    if type(value) in (dict, list):
        return [file for each in (value.values() if isinstance(value, dict) else value) for file in files_in(each)]
    return [value] if isinstance(value, str) and Path(value).is_absolute() and os.path.isfile(value) else []


def _from_folder(folder: Path, value: Any) -> Any:
    """Give full paths to the files and folders in a value. A bare word is left, as it may be meant as no path."""
    if type(value) is dict:
        return {key: _from_folder(folder, each) for key, each in value.items()}
    if type(value) is list:
        return [_from_folder(folder, each) for each in value]
    if not isinstance(value, str) or Path(value).is_absolute():
        return value
    is_path = os.path.exists(folder / value) if "/" in value else "." in value and os.path.isfile(folder / value)  # noqa: PTH110
    return f"{(folder / value).resolve()}{'/' * value.endswith('/')}" if is_path else value


def _as_stage(role: str, choice: Any) -> Any:
    """Wrap a Stable-Baselines3 model, or a function from observation to action, so that it can drive as an agent."""
    if role != "agent" or isinstance(choice, type) or hasattr(choice, "act"):
        return choice
    from jaywalk.agents.policies import ModelPolicy, Policy

    if hasattr(choice, "predict") and hasattr(choice, "observation_space"):
        return ModelPolicy(choice)
    return Policy(choice) if callable(choice) else choice


def _folder_of_name(source: Document, at: Location) -> Path:
    """Return the folder of the file that gives a component's name. Another file may extend it with options."""
    in_mapping = not at or isinstance(source.data.get(str(at[0])), Mapping)
    return source.folder([*at, "use"] if in_mapping else at)


def _running(origin: Origin | None) -> AbstractContextManager[None]:
    return origin.active() if origin else nullcontext()


def _source_in(role: str, origin: Origin | None, found: Any) -> Any:
    """Return a class as it is, and anything else ready to run."""
    if isinstance(found, type):
        return found
    with _running(origin):
        stage = _as_stage(role, found)
    return InCheckout(stage, origin) if isinstance(origin, NamedCode) else stage


def _with_full_paths(
    role: str, name: str, options: dict[str, Any], source: Document, at: Location
) -> tuple[str, dict[str, Any]]:
    """Resolve the files that a document names, which are relative to that document."""
    file, colon, class_name = name.rpartition(":") if ".py:" in name else (name, "", "")
    if file.endswith(".py"):
        name = f"{_folder_of_name(source, at) / os.path.expanduser(file)}{colon}{class_name}"
    elif not is_user_code(name):
        name = name.lower()
    programs = _programs(name, options, source, at)
    if source.places and (name == _LEADERBOARD or name not in REGISTRIES[role].built_in):
        options = {key: _from_folder(source.folder([*at, key]), value) for key, value in options.items()}
    paths = {key: source.folder([*at, key]) / os.path.expanduser(named) for key, named in own_files(options).items()}
    return name, options | {key: str(path.resolve()) for key, path in paths.items() if os.path.isfile(path)} | programs


def _programs(name: str, options: dict[str, Any], source: Document, at: Location) -> dict[str, Any]:
    """Return the options that say with which interpreter, or in which folder, a user's program runs."""
    if name == _ROS2 and options.get("launch"):
        folder = source.folder([*at, "folder" if "folder" in options else "launch"])
        return {"folder": str((folder / os.path.expanduser(str(options.get("folder") or "."))).resolve())}
    found: dict[str, Any] = {}
    if name == _LEADERBOARD and isinstance(given := options.get("python_path"), str | list | tuple):
        folder, entries = source.folder([*at, "python_path"]), [given] if isinstance(given, str) else given
        found["python_path"] = [str(folder / os.path.expanduser(str(each))) for each in entries]
    if PYTHON not in options or not (name == _LEADERBOARD or is_user_code(name)):
        return found
    try:
        return found | {PYTHON: find_interpreter(options[PYTHON], source.folder([*at, PYTHON]))}
    except InputError as error:
        raise source.error([*at, PYTHON], str(error)) from None


def _inline_mapping(text: str) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError):
        raise InputError(f"{text} is broken YAML. Write it as '{{use: my.py:Class, KEY: VALUE}}'.") from None


@dataclass(frozen=True, eq=False)
class ComponentSpec:
    """A stage or an agent with its options. It is a description: `build` makes the running instance."""

    role: str
    """One of the four stages, `perception` or `agent`."""
    name: str
    """A registered name, `oracle`, `module:Class` or a .py file."""
    options: dict[str, Any] = field(default_factory=dict)
    source: Any = None
    """A class, or the user's own object. It is None for an oracle."""
    given: frozenset[str] = frozenset()
    """The options that the user wrote. The others are defaults."""
    origin: Origin | None = None
    """Where a user's code comes from. It is None for jaywalk's own."""
    attribute: str = ""
    """The name of `source` in the module that the user named."""

    @classmethod
    def choose(cls, role: str, choice: Any) -> Self:
        """Make one from a name, `module:Class`, a .py or .yaml file, a mapping with `use`, a class or an object.

        The command line gives a mapping as YAML in braces.
        """
        if isinstance(choice, str) and choice.startswith("{") and not choice.endswith((".py", ".yaml", ".yml")):
            choice = _inline_mapping(choice)
        if isinstance(choice, ComponentSpec):
            return cls(role, choice.name, choice.options, choice.source, choice.given, choice.origin, choice.attribute)
        if isinstance(choice, str | Path) and str(choice).lower().endswith((".yaml", ".yml")):
            document = read_document(Path(choice))
            return cls.read(role, document.data, document, ())
        if role == "agent" and isinstance(choice, str | Path) and str(choice).lower().endswith(".zip"):
            choice = {"use": SAVED_POLICY, "policy": str(choice)}
        if isinstance(choice, str | Path | Mapping):
            return cls.read(role, str(choice) if isinstance(choice, Path) else choice, None, ())
        named = choice if hasattr(choice, "__qualname__") else type(choice)
        name = f"{named.__module__}:{named.__qualname__}"
        return cls(role, name, {}, _as_stage(role, choice), origin=ImportedCode.of(choice))._checked()

    @classmethod
    def read(cls, role: str, spec: Any, document: Document | None, at: Location) -> Self:
        """Make one from a name, or from a mapping of `use` and options, which stands at `at` in a document."""
        source = document or Document(role, {}, {})
        options = dict(spec) if isinstance(spec, Mapping) else {"use": spec}
        name = options.pop("use", None)
        if not isinstance(name, str):
            raise source.error(at, "give a name, or a mapping with 'use: NAME' and its options.")
        name, options = _with_full_paths(role, name, options, source, at)
        if name == ORACLE and role != "agent":
            if options:
                raise source.error(at, "an oracle takes no options.")
            return cls(role, name)
        registry, beside = REGISTRIES[role], _folder_of_name(source, at) if source.places else None
        try:
            if PYTHON in options and is_user_code(name):
                code = RemoteCode(name, beside, registry.method, options, cls(role, name).label)
                return cls(role, name, options, RemoteStage, frozenset(options), code, code.attribute)._checked()
            target = name if is_user_code(name) else registry.target(name)
            words = () if name in registry.built_in else words_in(str(options))
            module, attribute, origin = load(target, beside if target == name else None, registry.method, words)
        except InputError as error:
            raise (document.error(at, str(error)) if document else error) from error.__cause__
        origin = ReportedCode() if name in _ADAPTERS else origin
        given, found = frozenset(options), vars(module)[attribute]
        if not isinstance(found, type):
            if options:
                raise source.error(at, f"{name} is no class, so it takes no options.")
        elif settings := settings_model(found):
            with _running(origin):
                options = source.validate(settings, options, at).model_dump(mode="json")
        else:
            try:
                with _running(origin):
                    signature(found).bind(**options)
            except TypeError as error:
                raise source.error(at, f"{name} does not take these options: {error}.") from None
        return cls(role, name, options, _source_in(role, origin, found), given, origin, attribute)._checked()

    def _checked(self) -> Self:
        for method in () if self.capabilities.trusted else ("reset", REGISTRIES[self.role].method):
            if not (
                method in self.origin.methods
                if isinstance(self.origin, RemoteCode)
                else callable(getattr(self.source, method, None))
            ):
                raise InputError(
                    f"{self.name} has no method '{method}', which {self.role} needs. See docs/extending.md."
                )
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads named code from its files, since the module's name alone may lead elsewhere."""
        source = None if isinstance(self.origin, NamedCode) else self.source
        return restored, (self.role, self.name, self.options, source, self.given, self.origin, self.attribute)

    @property
    def is_oracle(self) -> bool:
        """Whether it is the stage's oracle, which has no error of its own."""
        return self.source is None

    @property
    def is_modelled(self) -> bool:
        """Whether an error model stands in for the real stage."""
        return self.name == MODELLED

    @property
    def is_recorded(self) -> bool:
        """Whether it replays the errors of an imported drive's detector. A replay's file of detections does not."""
        return self.name == RECORDED and isinstance(self.source, type)

    @property
    def is_adapter(self) -> bool:
        """Whether it stands for a user's code in another program. Its errors then say what that program did."""
        return isinstance(self.origin, ReportedCode)

    @cached_property
    def capabilities(self) -> Capabilities:
        """What it can do: as its registry entry declares for a bundled component, and as its class does otherwise."""
        if self.is_oracle:
            return bundled(reads_ground_truth=True, stateless=self.role in ("detection", "localization"))
        if isinstance(self.origin, RemoteCode):
            return self.origin.capabilities
        if self.name == _ROS2:
            return ros2.capabilities(self.role, self.options)
        is_file = self.name == RECORDED and not self.is_recorded
        entry = None if is_file else REGISTRIES[self.role].built_in.get(self.name)
        return (entry and entry.capabilities) or Capabilities.declared_by(self.source)

    @property
    def label(self) -> str:
        """How a message refers to it."""
        return f"the agent {self.name}" if self.role == "agent" else f"the {self.role} stage {self.name}"

    def describe(self) -> dict[str, Any]:
        """Return it as a stack file would give it."""
        return {"use": self.name, **self.options}

    def files(self) -> list[SourceFile]:
        """Return the files from outside the environment that its code has loaded so far."""
        return self.origin.files() if self.origin else []

    def build(self) -> Any:
        """Return a running instance. An object that the user passed in is returned as it is."""
        if not isinstance(self.source, type):
            return self.source
        if isinstance(self.origin, RemoteCode):
            return self.origin.build(self.options)
        try:
            with self.origin.starting() if self.origin else nullcontext():
                instance = construct(self.source, self.options)
        except JaywalkError:
            raise
        except (Exception, SystemExit) as error:
            raise StageError(f"{self.label} failed to start: {type(error).__name__}: {error}") from error
        return InCheckout(instance, self.origin) if isinstance(self.origin, NamedCode) else instance


def restored(
    role: str, name: str, options: dict[str, Any], source: Any, given: frozenset[str], origin: Any, attribute: str
) -> ComponentSpec:
    """Make a component from its pickled fields."""
    if isinstance(origin, NamedCode):
        source = _source_in(role, origin, vars(origin.module)[attribute])
    return ComponentSpec(role, name, options, source, given, origin, attribute)


def with_own_objects(components: Mapping[str, ComponentSpec]) -> dict[str, ComponentSpec]:
    """Return components whose objects are copies. An object that fills several roles still does.

    An object that cannot be copied is lent instead, to one episode at a time.
    """
    copies, memo = dict(components), dict[int, Any]()
    for role, component in components.items():
        if component.is_oracle or isinstance(source := component.source, type | Borrowed):
            continue
        try:
            # A copy that fails half-way must leave nothing behind for the next role.
            attempt = dict(memo)
            own, memo = deepcopy(source, attempt), attempt
        except Exception as error:
            own = Borrowed(source, role, error)
        copies[role] = replace(component, source=own)
    return copies
