"""The system under test: its configuration, and the loading and validation of its components."""

from pathlib import Path

from jaywalk.core.config.library import Library

STACKS = Library("stack", Path(__file__).parent / "presets")
PIPELINE = ("detection", "localization", "tracking", "prediction")
STAGES = (*PIPELINE, "latency")
