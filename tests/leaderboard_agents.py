"""Leaderboard agents for the tests, written as files, since that is how they are named."""

import json
from pathlib import Path
from textwrap import dedent, indent

import numpy as np
import pytest

EXAMPLE = str(Path(__file__).parents[1] / "examples" / "leaderboard.yaml")
OPEN = {"road": {"scenery": "open"}, "ego": {"kph": 0}, "duration": 0.1}
CAMERA = {"type": "sensor.camera.rgb", "id": "camera", "z": 1.5, "width": 96, "height": 64, "fov": 90}
LIDAR = {"type": "sensor.lidar.ray_cast", "id": "lidar", "z": 2.0}
GNSS = {"type": "sensor.other.gnss", "id": "gnss"}
IMU = {"type": "sensor.other.imu", "id": "imu"}
SPEED = {"type": "sensor.speedometer", "id": "speed", "reading_frequency": 20}

_AGENT = """\
import ctypes, json, os, subprocess, time
import carla
import numpy as np
from leaderboard.autoagents.autonomous_agent import AutonomousAgent, Track
from srunner.scenariomanager.carla_data_provider import CarlaDataProvider
from srunner.scenariomanager.timer import GameTime

def get_entry_point():
    return "Mine"

def note(*words):
    with open("notes.txt", "a") as file:
        print(json.dumps(words, default=lambda value: value.tolist()), file=file)

class Mine(AutonomousAgent):
    def sensors(self):
        return {sensors!r}

    def run_step(self, data, timestamp):
        control = carla.VehicleControl()
{step}
        return control

{rest}
"""
KEEP = "np.savez(f'step{GameTime.get_frame() - 1}', **{id: each for id, (_, each) in data.items() if id != 'speed'})"


_OPTIONS = {"use": "leaderboard", "agent": "mine.py"}


@pytest.fixture(autouse=True)
def in_bare_python(bare_python, monkeypatch):
    """In a module that imports this, agents run in an environment without jaywalk, which starts sooner."""
    monkeypatch.setitem(_OPTIONS, "python", bare_python)


def write_agent(sensors=(SPEED,), step="", rest="", **options):
    """Write an agent whose `run_step` runs `step` from line 21 on, and return its mapping. `rest` are more methods."""
    code = {"step": indent(dedent(step).strip(), " " * 8), "rest": indent(dedent(rest), " " * 4)}
    Path("mine.py").write_text(_AGENT.format(sensors=list(sensors), **code))
    return _OPTIONS | options


def notes():
    """Return the arguments of each call of `note` in the agent."""
    return [json.loads(line) for line in Path("notes.txt").read_text().splitlines()]


def kept(step):
    """Return the arrays that `KEEP` saved at a step."""
    with np.load(f"step{step}.npz") as arrays:
        return dict(arrays)
