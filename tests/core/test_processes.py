"""The child process that the CARLA bridge and the local executor share."""

import os
import signal
import time
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import pytest

from jaywalk.core.processes import ChildDied, ChildProcess


@pytest.fixture
def child():
    """A child that calls each request, and writes the file `cleaned` as its clean-up."""

    def service(file):
        try:
            yield lambda request: request()
        finally:
            file.touch()

    # The lambda makes the service travel by value, since the child cannot import this module.
    process = ChildProcess(lambda file: contextmanager(service)(file), Path("cleaned").absolute(), env={"MARK": "set"})
    assert process.call(os.getpid) != os.getpid()
    yield process
    process.close(0)


def test_a_child_has_its_environment_ignores_ctrl_c_and_cleans_up(child):
    os.kill(child.call(os.getpid), signal.SIGINT)
    assert child.call(partial(os.getenv, "MARK")) == "set"
    assert child.close() == 0 and Path("cleaned").exists()


def test_a_crash_is_an_exception_with_an_exit_code(child):
    with pytest.raises(ChildDied):
        child.call(partial(os._exit, 7))
    assert child.close() == 7


def test_an_interrupted_call_drops_the_child_with_half_a_reply_unread(child, monkeypatch):
    def interrupted_recv(pipe):
        os.read(pipe.fileno(), 100)
        raise KeyboardInterrupt

    monkeypatch.setattr(Connection, "recv", interrupted_recv)
    with pytest.raises(KeyboardInterrupt):
        # This is more than the pipe holds, so the child is still writing.
        child.call(partial(bytes, 10**7))
    assert not child.is_connected
    assert child.close(30) == 0 and Path("cleaned").exists()


def test_a_cancelled_child_cleans_up(child):
    child.send(partial(time.sleep, 600))
    child.cancel()
    assert child.close(30) == 0 and Path("cleaned").exists()


def test_a_child_that_does_not_exit_is_killed(child):
    child.send(partial(time.sleep, 600))
    assert child.close(0.1) == -signal.SIGKILL


@pytest.mark.filterwarnings("ignore:This process:DeprecationWarning")
def test_a_fork_of_the_parent_does_not_keep_the_child_alive(child):
    if not (fork := os.fork()):
        time.sleep(60)
        os._exit(0)
    try:
        assert child.close(20) == 0
    finally:
        os.kill(fork, signal.SIGKILL)
        os.waitpid(fork, 0)
