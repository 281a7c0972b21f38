"""Says how the scenarios of a check differ from those of its baseline. Both are given as `Plan.describe` has them."""

from collections.abc import Iterable, Mapping
from typing import Any

from jaywalk.core.hashes import file_hash
from jaywalk.experiments.studies.plan import Plan
from jaywalk.results.changes import changed_keys

_LISTED = 5


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:_LISTED]) + f" and {len(distinct) - _LISTED} more" * (len(distinct) > _LISTED)


def changed_maps(stored: Mapping[str, Any], plan: Plan) -> str:
    """Return a clause that names the plan's maps and drive tables whose content the baseline did not use."""
    changed = sorted(file for file in plan.scenario_files if file_hash(file) not in (stored.get("maps") or ()))
    if tables := [f"{file.parent.name}/{file.name}" for file in changed if file.suffix != ".xodr"]:
        return f"the content of {_listed(tables)} differs"
    names = sorted(file.name for file in changed)
    return f"the map {_listed(names)} differs" if changed else "it used a map or a drive that this check does not"


def changed_scenarios(stored: Mapping[str, Any], present: Mapping[str, Any]) -> list[str]:
    """Return clauses that name the scenarios which were added, removed or edited, and the parameters set otherwise."""
    before, after = ({each["name"]: each for each in plan.get("scenarios", ())} for plan in (stored, present))
    clauses = []
    if removed := [name for name in before if name not in after]:
        clauses.append(f"only the baseline has {_listed(removed)}")
    if added := [name for name in after if name not in before]:
        clauses.append(f"only this check has {_listed(added)}")
    edits = {name: _edited_keys(before[name], after[name]) for name in after if name in before}
    if edited := [f"{name} (at {_listed(keys)})" for name, keys in edits.items() if keys]:
        clauses.append(f"the content differs in {_listed(edited)}")
    if not (removed or added) and (settings := list(changed_keys(_settings(stored), _settings(present)))):
        clauses.append(f"the values set for {_listed(settings)} differ")
    return clauses


def _edited_keys(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """Return the keys that differ in a scenario file, apart from its description."""
    keys = changed_keys(_without_empty_parameter_keys(before), _without_empty_parameter_keys(after))
    # An OpenSCENARIO file is described by its hash alone.
    return ["the file's hash" if key == "sha256" else key for key in keys if key != "description"]


def _without_empty_parameter_keys(scenario: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters are stored with every key written out, and a later version may have more keys."""
    parameters = {
        name: {key: value for key, value in parameter.items() if value not in (None, "", [])}
        for name, parameter in scenario.get("parameters", {}).items()
    }
    return {**scenario, "parameters": parameters}


def _settings(plan: Mapping[str, Any]) -> dict[str, set[str]]:
    """Return the values, as text, that the suite or an arm gives to each parameter."""
    values: dict[str, set[str]] = {}
    for each in (*plan.get("members", ()), *plan["arms"]):
        for name, value in each["set"].items():
            values.setdefault(name, set()).add(str(value))
    return values
