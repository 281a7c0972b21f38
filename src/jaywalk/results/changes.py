"""Names what has changed since a result was stored: versions, weights, settings and the content of files."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from jaywalk.core.config.registry import ORACLE
from jaywalk.core.errors import InputError
from jaywalk.results.manifests import LIBRARIES
from jaywalk.stack import ROLES
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack, stored_components

_SHOWN_DIGITS = 12


def _as_mapping(stored: Any) -> Mapping[str, Any]:
    """A damaged part of a manifest says nothing about what changed."""
    return stored if isinstance(stored, Mapping) else {}


def changed_versions(manifest: Mapping[str, Any], libraries: Iterable[str] = LIBRARIES) -> list[str]:
    """Return a clause for each library whose installed version is not the one in a manifest."""
    stored = _as_mapping(manifest.get("versions"))
    return [
        f"{name} was {stored[name]} and is {installed}"
        for name in libraries
        if name in stored and stored[name] != (installed := version(name))
    ]


def changed_weights(stored: Any, present: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """Return a clause for each stage whose weights or precision differ. Both arguments give the provenance by stage."""
    clauses = []
    for stage, provenance in present.items():
        for key, before in _as_mapping(_as_mapping(stored).get(stage)).items():
            if (after := provenance.get(key, before)) != before:
                if key.endswith("sha256"):
                    key, before, after = "weights' hash", str(before)[:_SHOWN_DIGITS], after[:_SHOWN_DIGITS]
                clauses.append(f"the {stage} stage's {key} was {before} and is {after}")
    return clauses


def changed_code(stored: Any, present: Iterable[Mapping[str, str]]) -> list[str]:
    """Return a clause for each file whose content is not among those that a result lists, if it lists any."""
    hashes = [_as_mapping(file).get("sha256") for file in stored] if isinstance(stored, list) else []
    return [f"the file {file['path']} differs" for file in present if hashes and file["sha256"] not in hashes]


def changed_keys(before: Any, after: Any, path: str = "") -> Iterator[str]:
    """Yield the dotted path of each value that differs between two documents."""
    if isinstance(before, Mapping) and isinstance(after, Mapping):
        for key in {**before, **after}:
            yield from changed_keys(before.get(key), after.get(key), f"{path}.{key}" if path else key)
    elif before != after:
        yield path


def changed_settings(stored: Mapping[str, Any], stack: Stack, agent: ComponentSpec) -> list[str]:
    """Return the keys of a stack file, and `agent`, whose values differ from a stored description.

    The description is read with the present schema, so a key that was added after it was stored counts only if it
    is not at its default. No code that the description names is loaded.

    Args:
        stored: What `Stack.describe` returned, with the agent's description under `agent`.
    """
    before = dict(stored)
    with suppress(InputError):
        stack_file = {key: value for key, value in stored.items() if key != "agent"}
        completed = Stack.load(stack_file, dict.fromkeys(stored_components(stored), ORACLE)).describe()
        before |= {key: value for key, value in completed.items() if key not in ROLES}
    for role, component in (stack.components | {"agent": agent}).items():
        if component.capabilities.trusted and _as_mapping(stored.get(role)).get("use") == component.name:
            with suppress(InputError):
                before[role] = ComponentSpec.choose(role, stored[role]).describe()
    present = stack.describe() | {"agent": agent.describe()}
    return [key for key, value in present.items() if before.get(key, None if key in ROLES else value) != value]
