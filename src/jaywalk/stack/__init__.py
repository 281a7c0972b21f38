"""The system under test: its configuration, and the loading and validation of its components."""

from pathlib import Path

from jaywalk.core.config.library import Library

STACKS = Library("stack", Path(__file__).parent / "presets")
PIPELINE = ("detection", "localization", "tracking", "prediction")
STAGES = (*PIPELINE, "latency")
BOXED = PIPELINE[:3]
"""The stages that `perception` stands for."""
ROLES = (*BOXED, "perception", "prediction")
"""Every role that a stack can fill, in the order in which they run."""
TRACK_ERRORS = ("existence", "position", "velocity")
"""The kinds of error by which the tracks of `perception` are repaired."""
WORLD_CHANGES = ("sensor_faults", "weather", "light")
"""What can be repaired for an agent that reads the sensors itself."""
TERMS = (*BOXED, *TRACK_ERRORS, *WORLD_CHANGES, "prediction", "latency")
"""All that some stack lets a rerun repair."""
