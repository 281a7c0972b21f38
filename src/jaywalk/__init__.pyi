# The public names. lazy_loader reads this file, and takes only relative imports.
from .agents.policies import Policy as Policy
from .api.episodes import explain as explain, run as run
from .api.error_models import train_error_model as train_error_model
from .api.exports import export as export
from .api.gate import check as check
from .api.imports import Imported as Imported, import_log as import_log
from .api.replays import Replay as Replay, replay as replay
from .api.scenario_files import load_scenario as load_scenario
from .api.searches import search as search
from .api.stage_checks import check_stage as check_stage
from .api.studies import load_study as load_study, study as study, sweep as sweep
from .api.tracking import Tracked as Tracked, track as track
from .attribution.explanation import Explanation as Explanation
from .core.errors import (
    InputError as InputError,
    JaywalkError as JaywalkError,
    SimulatorError as SimulatorError,
    StageError as StageError,
)
from .core.geometry.frames import to_ego as to_ego, to_world as to_world
from .core.records import (
    COASTING as COASTING,
    FORECAST_TIMES as FORECAST_TIMES,
    Context as Context,
    Control as Control,
    Detections as Detections,
    Forecasts as Forecasts,
    Setup as Setup,
    Tracks as Tracks,
    point_sets as point_sets,
)
from .core.stages import (
    Agent as Agent,
    Detector as Detector,
    Locator as Locator,
    Predictor as Predictor,
    Tracker as Tracker,
)
from .core.world.kinds import Category as Category
from .core.world.weather import Weather as Weather
from .experiments.gate.results import Checked as Checked
from .experiments.search.findings import Findings as Findings
from .experiments.studies.summary import Study as Study
from .experiments.sweeps.results import Sweep as Sweep
from .perception.image_tracking import Followed as Followed, ImageTracker as ImageTracker
from .results.error_models import FittedDetector as FittedDetector
from .results.runs import Run as Run
from .scenarios.conditions import Check as Check, Condition as Condition, Meeting as Meeting
from .scenarios.events import Action as Action, Event as Event
from .scenarios.roads.layouts import RoadSpec as RoadSpec
from .scenarios.schema import (
    Actor as Actor,
    Background as Background,
    EgoSpec as EgoSpec,
    Scenario as Scenario,
    Temperament as Temperament,
)
from .scenarios.units import Place as Place
from .sim.embedded.scene import CLASS_NAMES as CLASS_NAMES
from .stack.fault_specs import Fault as Fault
