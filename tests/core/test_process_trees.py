"""A command and all its descendants end with their owner."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from jaywalk.core.processes import ProcessTree

# One child stays in the group, and one is a daemon in a session of its own. Both ignore the polite signal.
FAMILY = "trap '' TERM; sleep 600 & echo $! >> pids; (setsid sleep 600 & echo $! >> pids); echo $$ >> pids; touch ready"


def family():
    while not Path("ready").exists():
        time.sleep(0.01)
    return [psutil.Process(int(pid)) for pid in Path("pids").read_text().split()]


def test_close_kills_descendants_that_ignore_the_signal_or_left_the_group():
    tree = ProcessTree(["sh", "-c", f"{FAMILY}; wait"])
    processes = family()
    assert tree.is_alive() and tree.pid == processes[-1].pid
    assert tree.close(0.05) == -signal.SIGKILL == tree.close()
    assert not any(each.is_running() for each in processes)


def test_a_command_gets_its_stop_signal_its_environment_and_time_to_clean_up():
    script = "trap 'sleep 0.1; echo $WORD; exit 4' INT; touch pids ready; while :; do sleep 0.01; done"
    with Path("log").open("wb") as log:
        tree = ProcessTree(["sh", "-c", script], env={"WORD": "bye"}, output=log, stop_signal=signal.SIGINT)
    family()
    assert tree.close() == 4 and Path("log").read_text() == "bye\n"


def test_the_children_of_a_command_that_has_exited_run_until_close():
    tree = ProcessTree(["sh", "-c", "sleep 600 & echo $! > pids; touch ready; exit 5"])
    (child,) = family()
    assert tree.wait(30) == 5 and not tree.is_alive() and child.is_running()
    assert tree.close() == 5 and not child.is_running()


def test_a_command_that_cannot_start_is_an_os_error():
    with pytest.raises(FileNotFoundError, match="no-such-program"):
        ProcessTree(["./no-such-program"])


def test_a_tree_that_nothing_refers_to_is_closed():
    pid = ProcessTree(["sleep", "600"]).pid
    assert not psutil.pid_exists(pid)


@pytest.mark.slow
def test_the_tree_ends_when_its_owners_whole_group_is_killed():
    start = f"tree = ProcessTree(['sh', '-c', {FAMILY + '; wait'!r}], stop_seconds=0.05)"
    code = f"from jaywalk.core.processes import ProcessTree; {start}; tree.wait(600)"
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True) as owner:
        processes = family()
        os.killpg(owner.pid, signal.SIGKILL)
    assert not psutil.wait_procs(processes, timeout=30)[1]
