"""Scenarios as Python objects."""

from collections.abc import Mapping
from typing import Any

from jaywalk.scenarios.logical import LogicalScenario, Source
from jaywalk.scenarios.schema import Scenario


def load_scenario(scenario: Source, *, seed: int = 0, set: Mapping[str, Any] | None = None) -> Scenario:
    """A bundled name, or a YAML or .xosc file, with its parameters filled in. Arguments are as in `run`."""
    return LogicalScenario.load(scenario).case(seed, set).instance.scenario
