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
    """The version of the file format, which is 1."""
    extends: str | list[str] | None = None
    """Bundled scenarios or files to start from. Mappings merge, null removes a key, and other values replace."""
    parameters: dict[str, Parameter | bool | float | str] = Field({})
    """Values that the seed samples or `--set` gives. The rest of the file uses them as `$name`."""
    derived: dict[str, bool | float | str] = Field({})
    """Named expressions, each of which may use the parameters and the expressions before it."""


def _relaxed(schema: Any) -> Any:
    """Allow an expression or null for every value, and require no key, since an extended file may supply it."""
    if isinstance(schema, list):
        return [_relaxed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema

    def or_expression(inner: dict[str, Any]) -> dict[str, Any]:
        annotations = {key: inner[key] for key in ("description", "default") if key in inner}
        own = _relaxed({key: value for key, value in inner.items() if key not in annotations})
        return annotations | {
            "anyOf": [*(own["anyOf"] if list(own) == ["anyOf"] else [own]), {"$ref": "#/$defs/Expression"}]
        }

    relaxed: dict[str, Any] = {}
    for key, value in schema.items():
        if key == "properties":
            relaxed[key] = {name: or_expression(inner) for name, inner in value.items()}
        elif key == "prefixItems":
            relaxed[key] = [or_expression(inner) for inner in value]
        elif key in ("items", "additionalProperties") and isinstance(value, dict):
            relaxed[key] = or_expression(value)
        elif key not in ("required", "title"):
            relaxed[key] = _relaxed(value)
    return relaxed


def file_schema() -> dict[str, Any]:
    """Return the JSON Schema that accepts both scenario files and suite files."""
    scenario, suite = _relaxed(ScenarioFile.model_json_schema()), SuiteFile.model_json_schema()
    suite["properties"]["suite"]["items"] = {"anyOf": [{"type": "string"}, suite["properties"]["suite"]["items"]]}
    suite["properties"]["extends"] = {"description": "Suites to start from.", "type": ["string", "array"]}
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
