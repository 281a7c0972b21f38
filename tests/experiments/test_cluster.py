"""Against a real Ray on this machine's loopback address."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import cloudpickle
import pytest

import jaywalk
from jaywalk.experiments.executors.shipping import pack_whole
from jaywalk.experiments.executors.tasks import Job
from jaywalk.loop.surrogate.model import BUNDLED_MODEL
from jaywalk.scenarios.roads.opendrive_export import to_opendrive
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack

HEAD = """
import sys, ray
started = ray.init(address="local", num_cpus=2, include_dashboard=False, object_store_memory=10**8,
                   _node_ip_address="127.0.0.1", log_to_driver=False)
print(started.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""
MORTAL = """
import os, signal
from pathlib import Path
from jaywalk import Control
from helper import BRAKING

class Mortal:
    def reset(self, setup): pass
    def act(self, tracks, forecasts, context):
        order = Path({order!r})
        if context.time > 1 and order.exists():
            order.rename(order.with_name("killed")) if {once} else None
            os.kill(os.getpid(), signal.SIGKILL)
        return Control(BRAKING)
"""
QUICK = {"stack": "surrogate", "report": False}


@pytest.fixture(scope="module")
def address():
    environment = os.environ | {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HEAD], text=True, env=environment, **pipes) as head:
        yield head.stdout.readline().strip()


def mortal(once):
    Path("helper.py").write_text("BRAKING = -0.5")
    Path("mortal.py").write_text(MORTAL.format(order=str(Path("order").absolute()), once=once))
    return "mortal.py"


def test_a_study_has_the_same_digest_on_ray_although_a_worker_is_killed(cli, address):
    arguments = ("study", "starter", "--seeds", 4, "--stack", "surrogate", "--agent", mortal(once=True), "--no-report")
    alone = cli(*arguments, "--workers", 1, "--json")[1]
    Path("order").touch()
    done = subprocess.run(
        [sys.executable, "-m", "jaywalk", *map(str, arguments), "--ray", address, "--json"],
        capture_output=True,
        check=False,
    )
    shared = json.loads(done.stdout)
    assert (shared["digest"], shared["failed"]) == (alone["digest"], 0) and Path("killed").exists()


def test_an_episode_that_kills_every_worker_fails_alone(address):
    Path("order").touch()
    found = jaywalk.study("ncap/cpna", seeds=1, agent=[mortal(once=False), "aeb"], ray=address, **QUICK)
    assert (found.finished, found.failures) == (1, ["the worker process died while running it, twice"])


def test_sweeps_and_searches_with_a_map_file_agree_with_one_worker(address):
    Path("road.xodr").write_text(to_opendrive(jaywalk.RoadSpec()))
    scenario = {
        "extends": "ncap/cpna",
        "road": {"file": "road.xodr", "length": None, "markings": None, "lane_width": None},
    }
    options = {"agent": "aeb", **QUICK}
    sweeps, searches = [], []
    for number, place in enumerate(({"workers": 1}, {"ray": address})):
        sweeps.append(jaywalk.sweep(scenario, {"latency.delay": [0, 1]}, seeds=2, **options, **place).study.digest)
        doses = {"faults": {"latency.delay": "1:2"}, "confirm": "surrogate", "budget": 4, "keep": 1}
        (found,) = jaywalk.search(scenario, out=f"out{number}", **doses, **options, **place).found
        searches.append(Path(found.file).read_text())
    assert sweeps[0] == sweeps[1] and searches[0] == searches[1] and "file: road-" in searches[0]


def test_a_packed_job_needs_none_of_the_senders_files(python, tmp_path, monkeypatch):
    (sender := tmp_path / "sender").mkdir()
    monkeypatch.chdir(sender)
    monkeypatch.delitem(sys.modules, "helper", raising=False)
    model = {"use": "modelled", "model": str(shutil.copy(BUNDLED_MODEL, sender / "mine.npz"))}
    stack = Stack.load("surrogate", {"detection": model, "localization": model})
    (tmp_path / "job").write_bytes(pack_whole(Job([(stack, ComponentSpec.choose("agent", mortal(once=True)))], print)))
    expected = jaywalk.run(stack="surrogate", agent="mortal.py").digest
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(sender)
    code = """
import cloudpickle, jaywalk

pytestmark = pytest.mark.slow
stack, agent = cloudpickle.load(open("job", "rb")).drivers[0]
print(jaywalk.run(stack="surrogate", use=stack.parts, agent=agent).digest)
"""
    assert python(code) == expected and not cloudpickle.list_registry_pickle_by_value()


def test_refusals(cli):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        code, _, said = cli("study", "ncap/cpna", "--ray", f"127.0.0.1:{bound.getsockname()[1]}")
    assert code == 3 and "no Ray cluster answers" in said
    assert "HOST:PORT" in cli("study", "ncap/cpna", "--ray", "somewhere")[2]
    assert "embedded simulator only" in cli("study", "ncap/cpna", "--ray", "auto", "--sim", "carla://127.0.0.1:1")[2]
