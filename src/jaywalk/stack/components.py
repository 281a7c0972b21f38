"""The description of one stage or agent as the user chose it: what to build, and with which options."""

import inspect
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from jaywalk.agents import AGENTS
from jaywalk.core.capabilities import Capabilities, bundled
from jaywalk.core.config.documents import Document, Location, read_document
from jaywalk.core.config.registry import ORACLE, Entry, Registry, is_user_code
from jaywalk.core.errors import InputError, JaywalkError, StageError
from jaywalk.core.models.weights import BUNDLED
from jaywalk.perception import DETECTORS, LOCATORS, TRACKERS
from jaywalk.perception.camera.networks import COCO
from jaywalk.prediction import PREDICTORS

MODELLED, RECORDED, SAVED_POLICY = "modelled", "recorded", "sb3"
_FILE_OPTIONS = ("weights", "model", "policy")


def _with_modelled(registry: Registry, class_name: str, summary: str) -> Registry:
    """Add the modelled stage. It reads the ground truth, so the packages under test cannot list it themselves."""
    entry = Entry(
        f"jaywalk.loop.surrogate.stages:{class_name}", summary, bundled(reads_ground_truth=True, has_weights=True)
    )
    return replace(registry, built_in=registry.built_in | {MODELLED: entry})


REGISTRIES = {
    registry.role: registry
    for registry in (
        _with_modelled(
            DETECTORS, "ModelledDetector", "Misses and false positives from an error model, with no rendering"
        ),
        _with_modelled(LOCATORS, "ModelledLocator", "Bias and noise from an error model"),
        TRACKERS,
        PREDICTORS,
        AGENTS,
    )
}


def own_files(options: Mapping[str, Any]) -> dict[str, str]:
    """Return the options that name a file which does not come with jaywalk."""
    return {key: str(options[key]) for key in _FILE_OPTIONS if options.get(key) not in (None, BUNDLED, COCO)}


def _as_stage(role: str, choice: Any) -> Any:
    """Wrap a Stable-Baselines3 model, or a function from observation to action, so that it can drive as an agent."""
    if role != "agent" or isinstance(choice, type) or hasattr(choice, "act"):
        return choice
    from jaywalk.agents.policies import ModelPolicy, Policy

    if hasattr(choice, "predict") and hasattr(choice, "observation_space"):
        return ModelPolicy(choice)
    return Policy(choice) if callable(choice) else choice


def _settings_model(cls: type) -> Any:
    """Return the pydantic model by which a class declares its options, or None if it takes them as keywords."""
    return getattr(cls, "Settings", None)


def _with_full_paths(name: str, options: dict[str, Any], source: Document, at: Location) -> tuple[str, dict[str, Any]]:
    """Resolve the files that a document names, which are relative to that document."""
    file, colon, class_name = name.rpartition(":") if ".py:" in name else (name, "", "")
    if file.endswith(".py"):
        name = f"{source.folder(at or ['use']) / file}{colon}{class_name}"
    elif not is_user_code(name):
        name = name.lower()
    paths = {key: source.folder([*at, key]) / os.path.expanduser(named) for key, named in own_files(options).items()}
    return name, options | {key: str(path.resolve()) for key, path in paths.items() if os.path.isfile(path)}


@dataclass(frozen=True, eq=False)
class ComponentSpec:
    """A stage or an agent with its options. It is a description: `build` makes the running instance."""

    role: str
    """One of the four stages, or `agent`."""
    name: str
    """A registered name, `oracle`, `module:Class` or a .py file."""
    options: dict[str, Any] = field(default_factory=dict)
    source: Any = None
    """A class, or the user's own object. It is None for an oracle."""
    given: frozenset[str] = frozenset()
    """The options that the user wrote. The others are defaults."""

    @classmethod
    def choose(cls, role: str, choice: Any) -> Self:
        """Make one from a name, `module:Class`, a .py or .yaml file, a mapping with `use`, a class or an object."""
        if isinstance(choice, ComponentSpec):
            return cls(role, choice.name, choice.options, choice.source, choice.given)
        if isinstance(choice, str | Path) and str(choice).lower().endswith((".yaml", ".yml")):
            document = read_document(Path(choice))
            return cls.read(role, document.data, document, ())
        if role == "agent" and isinstance(choice, str | Path) and str(choice).lower().endswith(".zip"):
            choice = {"use": SAVED_POLICY, "policy": str(choice)}
        if isinstance(choice, str | Path | Mapping):
            return cls.read(role, str(choice) if isinstance(choice, Path) else choice, None, ())
        named = choice if hasattr(choice, "__qualname__") else type(choice)
        return cls(role, f"{named.__module__}:{named.__qualname__}", {}, _as_stage(role, choice))._checked()

    @classmethod
    def read(cls, role: str, spec: Any, document: Document | None, at: Location) -> Self:
        """Make one from a name, or from a mapping of `use` and options, which stands at `at` in a document."""
        source = document or Document(role, {}, {})
        options = dict(spec) if isinstance(spec, Mapping) else {"use": spec}
        name = options.pop("use", None)
        if not isinstance(name, str):
            raise source.error(at, "give a name, or a mapping with 'use: NAME' and its options.")
        name, options = _with_full_paths(name, options, source, at)
        if name == ORACLE and role != "agent":
            if options:
                raise source.error(at, "an oracle takes no options.")
            return cls(role, name)
        try:
            found = REGISTRIES[role].find(name)
        except InputError as error:
            raise (document.error(at, str(error)) if document else error) from error.__cause__
        given = frozenset(options)
        if not isinstance(found, type):
            if options:
                raise source.error(at, f"{name} is no class, so it takes no options.")
            found = _as_stage(role, found)
        elif settings := _settings_model(found):
            options = source.validate(settings, options, at).model_dump(mode="json")
        else:
            try:
                inspect.signature(found).bind(**options)
            except TypeError as error:
                raise source.error(at, f"{name} does not take these options: {error}.") from None
        return cls(role, name, options, found, given)._checked()

    def _checked(self) -> Self:
        for method in () if self.capabilities.trusted else ("reset", REGISTRIES[self.role].method):
            if not callable(getattr(self.source, method, None)):
                raise InputError(
                    f"{self.name} has no method '{method}', which {self.role} needs. See docs/extending.md."
                )
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process cannot import a user's file by its module's name, so it loads the file itself."""
        if self.name.endswith(".py") or ".py:" in self.name:
            return ComponentSpec.choose, (self.role, self.describe())
        return ComponentSpec, (self.role, self.name, self.options, self.source)

    @property
    def is_oracle(self) -> bool:
        """Whether it is the stage's oracle, which has no error of its own."""
        return self.source is None

    @property
    def is_modelled(self) -> bool:
        """Whether an error model stands in for the real stage."""
        return self.name == MODELLED

    @cached_property
    def capabilities(self) -> Capabilities:
        """What it can do: as its registry entry declares for a bundled component, and as its class does otherwise."""
        if self.is_oracle:
            return bundled(reads_ground_truth=True, stateless=self.role in ("detection", "localization"))
        entry = REGISTRIES[self.role].built_in.get(self.name)
        return (entry and entry.capabilities) or Capabilities.declared_by(self.source)

    @property
    def label(self) -> str:
        """How a message refers to it."""
        return f"the agent {self.name}" if self.role == "agent" else f"the {self.role} stage {self.name}"

    def describe(self) -> dict[str, Any]:
        """Return it as a stack file would give it."""
        return {"use": self.name, **self.options}

    def build(self) -> Any:
        """Return a running instance. An object that the user passed in is returned as it is."""
        if not isinstance(self.source, type):
            return self.source
        try:
            if settings := _settings_model(self.source):
                return self.source(settings(**self.options))
            return self.source(**self.options)
        except JaywalkError:
            raise
        except (Exception, SystemExit) as error:
            raise StageError(f"{self.label} failed to start: {type(error).__name__}: {error}") from error
