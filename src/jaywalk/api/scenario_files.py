"""Load a scenario as a Python object."""

from collections.abc import Mapping
from typing import Any

from jaywalk.scenarios.logical import LogicalScenario, Source
from jaywalk.scenarios.schema import Scenario


def load_scenario(scenario: Source, *, seed: int = 0, set: Mapping[str, Any] | None = None) -> Scenario:
    """Load a bundled scenario, or a YAML or .xosc file, and fill in its parameters. Arguments are as in `run`."""
    return LogicalScenario.load(scenario).case(seed, set).instance.scenario
