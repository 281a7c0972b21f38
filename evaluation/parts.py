"""One stage or agent, as chosen by the user: what to build, and with which options."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from ..agents import AGENTS
from ..core.documents import Document, Location, read_document
from ..core.errors import InputError, JaywalkError, StageError
from ..core.registry import ORACLE, Registry, is_user_code
from ..perception import DETECTORS, LOCATORS, TRACKERS
from ..perception.networks import BUNDLED, COCO
from ..prediction import PREDICTORS

REGISTRIES: dict[str, Registry] = {r.role: r for r in (DETECTORS, LOCATORS, TRACKERS, PREDICTORS, AGENTS)}


@dataclass(frozen=True, eq=False)
class Part:
    role: str
    name: str
    options: dict[str, Any] = field(default_factory=dict)
    source: Any = None
    """A class, or the user's own object; None for an oracle."""

    @classmethod
    def choose(cls, role: str, choice: Any) -> Self:
        """From a name, `module:Class`, a .py or .yaml file, a mapping with `use`, a class or an object."""
        if isinstance(choice, Part):
            return cls(role, choice.name, choice.options, choice.source)
        if isinstance(choice, str | Path) and str(choice).lower().endswith((".yaml", ".yml")):
            document = read_document(Path(choice))
            return cls.read(role, document.data, document, ())
        if isinstance(choice, str | Path | Mapping):
            return cls.read(role, str(choice) if isinstance(choice, Path) else choice, None, ())
        named = choice if isinstance(choice, type) else type(choice)
        return cls(role, f"{named.__module__}:{named.__qualname__}", {}, choice)._checked()

    @classmethod
    def read(cls, role: str, spec: Any, document: Document | None, at: Location) -> Self:
        """`spec` is a name, or a mapping of `use` and options, which stands at `at` in a document."""
        source = document or Document(role, {}, {})
        options = dict(spec) if isinstance(spec, Mapping) else {"use": spec}
        name = options.pop("use", None)
        if not isinstance(name, str):
            raise source.error(at, "give a name, or a mapping with 'use: NAME' and its options.")
        file, colon, class_name = name.rpartition(":") if ".py:" in name else (name, "", "")
        if file.endswith(".py"):
            name = f"{source.folder(at or ['use']) / file}{colon}{class_name}"
        elif not is_user_code(name):
            name = name.lower()
        weights = source.folder([*at, "weights"]) / str(options.get("weights"))
        if options.get("weights") not in (None, BUNDLED, COCO) and weights.is_file():
            options["weights"] = str(weights.resolve())
        if name == ORACLE and role != "agent":
            if options:
                raise source.error(at, "an oracle takes no options.")
            return cls(role, name)
        try:
            found = REGISTRIES[role].find(name)
        except InputError as error:
            raise (document.error(at, str(error)) if document else error) from error.__cause__
        if hasattr(found, "Settings"):
            options = source.validate(found.Settings, options, at).model_dump(mode="json")
        else:
            try:
                inspect.signature(found).bind(**options)
            except TypeError as error:
                raise source.error(at, f"{name} does not take these options: {error}.") from None
        return cls(role, name, options, found)._checked()

    def _checked(self) -> Self:
        for method in ("reset", REGISTRIES[self.role].method):
            if not callable(getattr(self.source, method, None)):
                raise InputError(
                    f"{self.name} has no method '{method}', which {self.role} needs. See docs/extending.md."
                )
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process cannot import a user's file by its module's name, so it loads the file itself."""
        if isinstance(self.source, type) and (self.name.endswith(".py") or ".py:" in self.name):
            return Part.choose, (self.role, self.describe())
        return Part, (self.role, self.name, self.options, self.source)

    @property
    def is_oracle(self) -> bool:
        return self.source is None

    @property
    def is_built_in(self) -> bool:
        return self.is_oracle or self.name in REGISTRIES[self.role].built_in

    @property
    def label(self) -> str:
        return f"the agent {self.name}" if self.role == "agent" else f"the {self.role} stage {self.name}"

    def describe(self) -> dict[str, Any]:
        return {"use": self.name, **self.options}

    def build(self) -> Any:
        if not isinstance(self.source, type):
            return self.source
        try:
            if settings := getattr(self.source, "Settings", None):
                return self.source(settings(**self.options))
            return self.source(**self.options)
        except JaywalkError:
            raise
        except (Exception, SystemExit) as error:
            raise StageError(f"{self.label} failed to start: {type(error).__name__}: {error}") from error
