"""The JSON Schema of scenario and suite files, for editors."""

from typing import Any

from pydantic import Field

from jaywalk.scenarios.parameters import Parameter
from jaywalk.scenarios.schema import Scenario
from jaywalk.scenarios.suites import SuiteFile

_EXPRESSION = {"type": "string", "pattern": "^\\$"}


class ScenarioFile(Scenario):
    """A jaywalk scenario."""

    format: int | None = None
    extends: str | list[str] | None = None
    """Bundled names or files to start from."""
    parameters: dict[str, Parameter | bool | float | str] = Field({})
    derived: dict[str, bool | float | str] = Field({})
    """Named expressions, each of which may use those before it."""


def _loosened(schema: Any) -> Any:
    """Any value may be an expression, or null to remove it, and any key may come from a file that is extended."""
    if isinstance(schema, list):
        return [_loosened(each) for each in schema]
    if not isinstance(schema, dict):
        return schema

    def open_value(inner: dict[str, Any]) -> dict[str, Any]:
        told = {key: inner[key] for key in ("description", "default") if key in inner}
        own = _loosened({key: value for key, value in inner.items() if key not in told})
        return told | {"anyOf": [*(own["anyOf"] if list(own) == ["anyOf"] else [own]), {"$ref": "#/$defs/Expression"}]}

    loose: dict[str, Any] = {}
    for key, value in schema.items():
        if key == "properties":
            loose[key] = {name: open_value(inner) for name, inner in value.items()}
        elif key == "prefixItems":
            loose[key] = [open_value(inner) for inner in value]
        elif key in ("items", "additionalProperties") and isinstance(value, dict):
            loose[key] = open_value(value)
        elif key not in ("required", "title"):
            loose[key] = _loosened(value)
    return loose


def file_schema() -> dict[str, Any]:
    scenario, suite = _loosened(ScenarioFile.model_json_schema()), SuiteFile.model_json_schema()
    suite["properties"]["suite"]["items"] = {"anyOf": [{"type": "string"}, suite["properties"]["suite"]["items"]]}
    suite["properties"]["extends"] = {"type": ["string", "array"]}
    del suite["required"]
    definitions = (
        scenario.pop("$defs") | suite.pop("$defs") | {"Expression": {"anyOf": [_EXPRESSION, {"type": "null"}]}}
    )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "jaywalk scenario or suite",
        "anyOf": [scenario, suite],
        "$defs": definitions,
    }
