"""The local executors, with a job that runs no episode."""

import os
from pathlib import Path

import pytest

from jaywalk.core.errors import InputError, ServerLost
from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.executors.shipping import ShippedFile, pack
from jaywalk.experiments.executors.tasks import DIED_TWICE, EpisodeTask
from jaywalk.loop.episodes import play
from jaywalk.scenarios.schema import Scenario


def run(workers, *actions):
    """Run one task for each action, and return each task's error and process id."""
    folder = Path.cwd()

    class ScriptedJob:
        components = origins = ()
        score = staticmethod(play)

        def run(self, task, simulator):
            action, marker = task.heading["action"], folder / str(task.heading["seed"])
            if action == "lose server":
                raise ServerLost("the server is lost")
            if action == "crash" or (action == "crash once" and not marker.exists()):
                marker.touch()
                os._exit(1)
            return task.heading | {"error": None, "pid": os.getpid()}

    tasks = [EpisodeTask({"seed": seed, "action": action}, 0, Scenario(), {}) for seed, action in enumerate(actions)]
    with ExecutorConfig(workers).executor(ScriptedJob(), len(tasks)) as executor:
        rows = sorted(executor.run(tasks), key=lambda row: row["seed"])
    return [row["error"] for row in rows], {row["pid"] for row in rows if "pid" in row}


def test_a_single_worker_is_this_process_and_a_lost_server_fails_the_rest():
    assert run(1, "pass", "lose server", "pass") == ([None, *["the server is lost"] * 2], {os.getpid()})


def test_workers_share_the_tasks():
    errors, processes = run(2, *["pass"] * 5)
    assert errors == [None] * 5 and len(processes - {os.getpid()}) == 2


@pytest.mark.slow
def test_a_task_whose_worker_dies_gets_one_more_try():
    assert run(2, "crash once", "crash", "pass")[0] == [None, DIED_TWICE, None]


@pytest.mark.slow
def test_a_task_that_loses_every_server_fails():
    assert run(2, "pass", "lose server")[0] == [None, "the server is lost"]


def test_refusals():
    with pytest.raises(InputError, match="at least 1"):
        ExecutorConfig(0)
    with pytest.raises(InputError, match="embedded simulator only"):
        ExecutorConfig(ray="auto").check(["carla://127.0.0.1:1"])
    with pytest.raises(InputError, match="cannot be sent to workers"):
        pack(number for number in ())


def test_weights_are_shipped_with_their_int8_model(tmp_path, monkeypatch):
    monkeypatch.setattr("jaywalk.experiments.executors.shipping.cache_folder", lambda: tmp_path / "cache")
    for suffix in ("pt", "xml", "txt"):
        Path(f"net.{suffix}").write_text(suffix)
    unpacked = Path(ShippedFile.of(Path("net.pt")).unpack())
    assert {file.name: file.read_text() for file in unpacked.parent.iterdir()} == {"net.pt": "pt", "net.xml": "xml"}
