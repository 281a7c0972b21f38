"""The closed loop, and everything that reads the truth."""

from pathlib import Path

from ..core.library import Library

STACKS = Library("stack", Path(__file__).parent / "stacks")
PIPELINE = ("detection", "localization", "tracking", "prediction")
STAGES = (*PIPELINE, "latency")
