import json
import os
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from jaywalk.cli.main import main
from jaywalk.core.records import Context, Frame, Setup
from jaywalk.core.world.lane_keeping import follow_route
from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("carla") and find_spec("carla") is None:
        pytest.skip("CARLA's client needs Python 3.12. Run `make test-carla`.")


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[1]


@pytest.fixture
def cli(capfd):
    """Runs a command in this process: (exit code, standard output or its JSON, standard error)."""

    def call(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return ended.value.code, json.loads(out) if "--json" in arguments and out else out, err

    return call


@pytest.fixture
def python():
    """Runs code in a new process, and gives its standard output."""

    def call(code):
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return call


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    """The interpreter of an environment that has this one's NumPy, and nothing else."""
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder, symlinks=True)
    for each in Path(np.__file__).parents[1].glob("numpy*"):
        (next(folder.glob("lib/*/site-packages")) / each.name).symlink_to(each)
    return str(folder / "bin" / "python")


@pytest.fixture(scope="session")
def old_python(root):
    """The interpreter of an environment that has Python 3.9 and NumPy 1, and nothing else."""
    path = Path(os.environ.get("JAYWALK_OLD_PYTHON") or root / ".venv-old" / "bin" / "python")
    if not path.exists():
        pytest.skip("It needs Python 3.9 with NumPy 1. Run `make old-python`.")
    return str(path)


@pytest.fixture
def start():
    """Starts a scenario on open ground with a standing ego: (simulator, first moment)."""

    def call(actors=None, rig=None, seed=0, **body):
        scenario = {"road": {"scenery": "open"}, "ego": {"kph": 0}, "actors": actors or {}} | body
        simulator = EmbeddedSimulator()
        return simulator, simulator.reset(LogicalScenario.load(scenario).case(seed).instance, rig or Rig.of())

    return call


@pytest.fixture
def context_of():
    """What a stage would get at a moment, with other points if they are given."""

    def call(simulator, sim_step, points=None):
        instance = simulator.world.instance
        frame = sim_step.frame if points is None else Frame(sim_step.frame.image, lambda: points.astype(np.float32))
        setup = Setup(simulator.world.rig, instance.scenario.ego.vehicle, instance.road, instance.route)
        return Context(sim_step.truth.time, sim_step.truth.ego, frame, setup)

    return call


@pytest.fixture(scope="session")
def contact_of():
    """The contact that an ego which never brakes makes in a member of a family, if any."""

    def call(logical, settings, seed=0):
        simulator = EmbeddedSimulator()
        truth = simulator.reset(instance := logical.case(seed, settings).instance, Rig.of(cameras=())).truth
        while not (truth.contact or truth.finished or truth.ego.station > instance.route.goal):
            truth = simulator.step(0.0, follow_route(truth.ego, instance.route, instance.scenario.ego.vehicle)).truth
        return truth.contact

    return call
