"""The scenario format, the bundled scenarios and suites, and the roads that they take place on."""

from pathlib import Path

from jaywalk.core.config.library import Library

SCENARIOS = Library("scenario", Path(__file__).parent / "library")
SUITES = Library("suite", Path(__file__).parent / "suites")
