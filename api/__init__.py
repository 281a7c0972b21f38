"""Find out which perception error caused the crash.

Names load on first use, so that importing the package stays quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gymnasium import register

if TYPE_CHECKING:
    from .agents.policies import Policy
    from .core.errors import InputError, JaywalkError, SimulatorError, StageError
    from .core.geometry import to_ego, to_world
    from .core.kinds import Category
    from .core.records import (
        COASTING,
        FORECAST_TIMES,
        Context,
        Control,
        Detections,
        Forecasts,
        Setup,
        Tracks,
        point_sets,
    )
    from .core.stages import Agent, Detector, Locator, Predictor, Tracker
    from .core.weather import Weather
    from .episodes import explain, run
    from .evaluation.explanation import Explanation
    from .evaluation.fault_kinds import Fault
    from .evaluation.gate.checking import Checked
    from .evaluation.runs import Run
    from .evaluation.search.findings import Findings
    from .evaluation.studies.summary import Study
    from .evaluation.studies.sweeps import Sweep
    from .exports import export
    from .gate import check
    from .replays import Replay, replay
    from .scenario_files import load_scenario
    from .scenarios.events import Action, Check, Condition, Event, Meeting
    from .scenarios.roads import RoadSpec
    from .scenarios.schema import Actor, Background, EgoSpec, Scenario, Temperament
    from .scenarios.units import Place
    from .searches import search
    from .stage_checks import check_stage
    from .studies import load_study, study, sweep
    from .tracking import Tracked, track

_HOMES = {
    ".agents.policies": "Policy",
    ".core.errors": "InputError JaywalkError SimulatorError StageError",
    ".core.geometry": "to_ego to_world",
    ".core.kinds": "Category",
    ".core.records": "COASTING FORECAST_TIMES Context Control Detections Forecasts Setup Tracks point_sets",
    ".core.stages": "Agent Detector Locator Predictor Tracker",
    ".core.weather": "Weather",
    ".episodes": "explain run",
    ".evaluation.explanation": "Explanation",
    ".evaluation.fault_kinds": "Fault",
    ".evaluation.gate.checking": "Checked",
    ".evaluation.runs": "Run",
    ".evaluation.search.findings": "Findings",
    ".evaluation.studies.summary": "Study",
    ".evaluation.studies.sweeps": "Sweep",
    ".exports": "export",
    ".gate": "check",
    ".replays": "Replay replay",
    ".scenario_files": "load_scenario",
    ".scenarios.events": "Action Check Condition Event Meeting",
    ".scenarios.roads": "RoadSpec",
    ".scenarios.schema": "Actor Background EgoSpec Scenario Temperament",
    ".scenarios.units": "Place",
    ".searches": "search",
    ".stage_checks": "check_stage",
    ".studies": "load_study study sweep",
    ".tracking": "Tracked track",
}

__all__ = [
    "COASTING",
    "FORECAST_TIMES",
    "Action",
    "Actor",
    "Agent",
    "Background",
    "Category",
    "Check",
    "Checked",
    "Condition",
    "Context",
    "Control",
    "Detections",
    "Detector",
    "EgoSpec",
    "Event",
    "Explanation",
    "Fault",
    "Findings",
    "Forecasts",
    "InputError",
    "JaywalkError",
    "Locator",
    "Meeting",
    "Place",
    "Policy",
    "Predictor",
    "Replay",
    "RoadSpec",
    "Run",
    "Scenario",
    "Setup",
    "SimulatorError",
    "StageError",
    "Study",
    "Sweep",
    "Temperament",
    "Tracked",
    "Tracker",
    "Tracks",
    "Weather",
    "check",
    "check_stage",
    "explain",
    "export",
    "load_scenario",
    "load_study",
    "point_sets",
    "replay",
    "run",
    "search",
    "study",
    "sweep",
    "to_ego",
    "to_world",
    "track",
]

register("jaywalk/Drive-v0", "jaywalk.evaluation.env:DriveEnv")


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(module, __name__), name)
    raise AttributeError(f"module 'jaywalk' has no attribute '{name}'")
