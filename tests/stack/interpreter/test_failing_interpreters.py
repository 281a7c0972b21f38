"""An interpreter that fails ends in one message, and leaves no process behind, as `left_behind` checks."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import jaywalk
from jaywalk.stack.adapters.interpreter import client

DAEMON = "subprocess.Popen(['sleep', '600'], start_new_session=True)"
SOCKET = "[fd for fd in range(3, 999) if os.path.exists(f'/dev/fd/{fd}') and os.fstat(fd).st_mode >> 12 == 12][0]"
IN_A_STEP = {
    "raises": ("1 / 0", "ZeroDivisionError: division by zero (HERE/mine.py, line 9)"),
    "raises in a library": ("subprocess.run(['./none'])", "'./none' (HERE/mine.py, line 9)"),
    "exits": ("os._exit(0)", "its interpreter PYTHON exited with code 0."),
    "crashes": ("ctypes.string_at(0)", "its interpreter PYTHON crashed (Segmentation fault) (HERE/mine.py, line 9)."),
    "is killed": ("os.kill(os.getpid(), 9)", "its interpreter PYTHON was killed, perhaps for lack of memory."),
    "leaves a fork": ("os.fork() or time.sleep(600); os._exit(2)", "its interpreter PYTHON exited with code 2."),
    "hangs": ("time.sleep(600)", "it gave no answer for 1 s (HERE/mine.py, line 9), so PYTHON was ended."),
    "hangs in native code": ("sum(range(10**15))", "it gave no answer for 1 s (HERE/mine.py, line 9), so"),
    "is stopped": ("os.kill(os.getpid(), signal.SIGSTOP)", "it gave no answer for 1 s"),
    "writes rubbish": (f"os.write({SOCKET}, b'no'); time.sleep(600)", "it answered with rubbish (b'no'), so"),
    "writes half a message": (f"os.write({SOCKET}, b'jwk1'); time.sleep(600)", "it gave no answer for 1 s"),
    "writes a broken pickle": (f"os.write({SOCKET}, b'jwk1' + bytes(8))", "it answered with rubbish"),
    "returns no Control": ("return self", "returned Mine instead of Control at 0.2 s"),
    "returns a function": ("return lambda: 0", "its result cannot be sent to jaywalk"),
}
SLOW = ("hangs in native code", "is stopped", "writes half a message", "is killed", "raises in a library")
AT_THE_START = {
    "exits": ("exit 7", "exited with code 7"),
    "prints rubbish and never answers": ("echo rubbish; sleep 600", "it gave no answer for 1 s"),
}


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setenv("JAYWALK_STAGE_SECONDS", "1")


@pytest.mark.parametrize("case", [pytest.param(c, marks=[pytest.mark.slow] * (c in SLOW)) for c in IN_A_STEP])
def test_a_failure_in_a_step_is_one_message_and_exit_code_3(case, agent, cli, bare_python, impatient, left_behind):
    statement, expected = IN_A_STEP[case]
    inline = json.dumps(agent(f"{DAEMON}; {statement}"))
    code, _, err = cli("run", "ncap/cpna", "--stack", "ideal", "--agent", inline, "--no-report")
    assert not left_behind()
    assert code == 3 and err.startswith("jaywalk: the agent mine.py ") and err.count("\n") == 1
    assert expected.replace("HERE", os.getcwd()).replace("PYTHON", bare_python) in err  # noqa: PTH109
    assert err.count("at 0.2 s") == 1 and "client.py" not in err


@pytest.mark.parametrize("case", AT_THE_START)
def test_a_program_that_is_no_python_is_a_stage_error(case, agent, drive, write, impatient, monkeypatch):
    monkeypatch.setattr(client, "LEAST_IMPORT_SECONDS", 0)
    script, expected = AT_THE_START[case]
    Path(write("fake", f"#!/bin/sh\n{script}")).chmod(0o755)
    with pytest.raises(jaywalk.StageError, match=f"the agent mine.py failed to start: .*{expected}"):
        drive(agent() | {"python": "./fake"})


def test_a_constructor_that_raises_names_its_line(agent, drive):
    with pytest.raises(jaywalk.StageError, match=r"failed to start: KeyError: 0 \(.*mine.py, line 13\)") as raised:
        drive(agent(rest="def __init__(self): {}[0]"))
    assert "def __init__(self): {}[0]" in str(raised.value.__cause__)


@pytest.mark.slow
def test_the_limit_holds_in_a_thread_and_the_class_is_still_closed(agent, drive, impatient):
    with ThreadPoolExecutor() as pool, pytest.raises(jaywalk.StageError, match="no answer for 1 s"):
        pool.submit(drive, agent("time.sleep(600)")).result()
    assert Path("closed.txt").read_text() == "closed\n"


def test_what_it_starts_ends_with_a_run_that_succeeds(agent, drive, left_behind):
    drive(agent(DAEMON))
    assert not left_behind()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "number", "exit_code"),
    [
        ("run", signal.SIGINT, 130),
        ("run", signal.SIGKILL, -9),
        ("study", signal.SIGKILL, -9),
        ("run", signal.SIGTERM, -15),
        ("run", None, 3),
    ],
)
def test_nothing_outlives_the_command(command, number, exit_code, agent, left_behind):
    inline = json.dumps(agent(f"{DAEMON}; open('ready', 'w'); time.sleep(600)"))
    arguments = [sys.executable, "-m", "jaywalk", command, "ncap/cpna", "--stack", "ideal", "--agent", inline]
    env = os.environ | {"JAYWALK_STAGE_SECONDS": "0" if number else "1"}
    workers = ["--workers", "1"] * (command == "study")
    with subprocess.Popen([*arguments, *workers], env=env, start_new_session=True, stderr=subprocess.PIPE) as process:
        while not Path("ready").exists() and process.poll() is None:
            time.sleep(0.05)
        if number:
            os.killpg(process.pid, number)
        err = process.communicate()[1].decode()
    assert process.returncode == exit_code and "Traceback" not in err
    assert not psutil.wait_procs(left_behind(), timeout=30 if number == signal.SIGKILL else 0)[1]
    assert Path("closed.txt").read_text() == "closed\n"
