"""What happens: the scenario format, its library and its roads."""

from pathlib import Path

from jaywalk.core.config.library import Library

SCENARIOS = Library("scenario", Path(__file__).parent / "library")
SUITES = Library("suite", Path(__file__).parent / "suites")
