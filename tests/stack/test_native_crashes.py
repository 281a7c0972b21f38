"""However a user's code ends or stalls its process, the result is an error with a message, and never a pass."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import jaywalk
from jaywalk.testing import Marked

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="commands are supervised on Linux")]

BAD = """
import ctypes, os, pathlib, random, signal, sys, time
from jaywalk import Control, Tracks

def segv(): ctypes.string_at(0)
def hard_exit(): ctypes.CDLL(None).exit(0)
def os_exit(): os._exit(0)
def sys_exit(): sys.exit(0)
def prints(): print("hello"); os.write(1, b"native\\n")
def hang():
    # A native call that holds the interpreter's lock, and that no signal ends.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM, signal.SIGTERM])
    ctypes.PyDLL(None).sleep(600)
def forks():
    if not pathlib.Path("mended").exists():
        pathlib.Path("mended").touch()
        if (child := ctypes.PyDLL(None).fork()) == 0:
            time.sleep(600)
            os._exit(0)
        pathlib.Path("child").write_text(str(child))
def fork_segv(): forks(); segv()
def segv_once():
    if not pathlib.Path("mended").exists():
        pathlib.Path("mended").touch()
        segv()
def waits():
    pathlib.Path("child").write_text(str(os.getpid()))
    time.sleep(600)

def at(moment):
    if moment == os.environ.get("WHEN"):
        eval(os.environ["WHAT"])()

at("import")

class Bad:
    def __init__(self): at("construction")
    def reset(self, setup):
        self.is_fast = setup.route.speed > 11
        at("reset")
    def act(self, tracks, forecasts, context):
        if self.is_fast and context.time > 1:
            at("step")
        return Control(0.0)
    def track(self, detections, context):
        at("step")
        return Tracks.empty()
"""
SYSTEM = "--stack ideal --agent bad.py:Bad"
RUN = f"run ncap/cpna --set ego_kph=50 {SYSTEM} --no-report"
OPTIONS = {"stack": "ideal", "agent": "bad.py:Bad", "workers": 1, "report": False}
SPEEDS = {"seeds": 1, "set": {"ego_kph": [20, 50, 30]}}


@pytest.fixture
def bad(monkeypatch):
    """Sets what bad.py does and when, and ends any process that it leaves behind."""
    Path("bad.py").write_text(BAD)

    def call(what, when="step"):
        monkeypatch.setenv("WHAT", what)
        monkeypatch.setenv("WHEN", when)

    yield call
    if Path("child").exists() and "fork" in os.environ["WHAT"]:
        os.kill(int(Path("child").read_text()), signal.SIGKILL)


def command(words, **options):
    arguments = [sys.executable, "-m", "jaywalk", *words.split()]
    return subprocess.run(arguments, capture_output=True, text=True, check=False, timeout=200, **options)


@pytest.mark.parametrize(
    ("what", "when", "message"),
    [
        ("hard_exit", "step", "the agent bad.py:Bad exited with code 0 at 1.1 s."),
        ("segv", "step", "the agent bad.py:Bad crashed (Segmentation fault) at 1.1 s."),
        ("sys_exit", "step", "failed at 1.1 s: SystemExit: 0"),
        ("os_exit", "reset", "exited with code 0 before the first step."),
        ("os.abort", "construction", "crashed (Aborted) before the first step."),
        ("hard_exit", "import", "exited with code 0"),
        ("hang", "step", "gave no answer for 1 s at 1.1 s, and could not be interrupted"),
    ],
)
def test_run_exits_with_3_and_says_what_happened(bad, monkeypatch, what, when, message):
    bad(what, when)
    monkeypatch.setenv("JAYWALK_STAGE_SECONDS", "1")
    done = command(RUN)
    assert (done.returncode, done.stdout) == (3, "") and message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        f"check ncap/cpna --baseline base {SYSTEM} --workers 1",
        f"study ncap/cpna --seeds 1 --set ego_kph=50 {SYSTEM} --workers 1 --no-report",
        f"sweep ncap/cpna --seeds 1 --set ego_kph=50 --fault latency.delay=0:0.1:0.1 {SYSTEM} --workers 1 --no-report",
        f"search ncap/cpna --set ego_kph=50:60 --budget 1 {SYSTEM} --workers 1",
        "explain base --agent bad.py:Bad",
        "doctor --stack ideal --use tracking=bad.py:Bad",
        "track base/label_02 --format kitti --use tracking=bad.py:Bad",
        "replay base --stack ideal --use tracking=bad.py:Bad",
    ],
    ids=lambda words: words.split()[0],
)
def test_no_command_takes_a_native_exit_for_success(bad, cli, words):
    Path("brief.yaml").write_text("{extends: kerb-walkers, duration: 0.3}")
    export = "export brief.yaml --format kitti --seeds 1"
    study = "study ncap/cpna --seeds 1 --set ego_kph=50 --stack ideal --agent aeb --workers 1 --no-report"
    if preparation := {"check": study, "explain": RUN, "track": export, "replay": export}.get(words.split()[0]):
        assert cli(*preparation.split(), "--out", "base")[0] == 0
    bad("hard_exit")
    done = command(words)
    assert done.returncode == 3 and "bad.py:Bad exited with code 0 at" in done.stderr


def test_what_a_stage_prints_and_does_at_exit_changes_no_result(bad):
    bad("prints")
    done = command(f"{RUN} --json")
    assert done.returncode == 0 and json.loads(done.stdout)["outcome"]["collided"] and "native" in done.stderr
    bad("lambda: (__import__('atexit').register(os_exit), 1 / 0)")
    assert command(RUN).returncode == 3


@pytest.mark.parametrize("words", [RUN, f"study ncap/cpna --seeds 1 {SYSTEM} --workers 1 --no-report"])
def test_a_breakpoint_reads_the_terminal_and_may_outlast_the_limit(bad, monkeypatch, words):
    bad("breakpoint", "reset")
    monkeypatch.setenv("JAYWALK_STAGE_SECONDS", "1")
    done = command(words, input="import time; time.sleep(4)\np 6 * 7 * 101\nc\nc\n")
    assert done.returncode == 0 and "4242" in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("send", "number", "code"),
    [
        (os.killpg, signal.SIGINT, 130),
        (os.kill, signal.SIGINT, 130),
        (os.kill, signal.SIGTERM, -signal.SIGTERM),
        (os.kill, signal.SIGKILL, -signal.SIGKILL),
    ],
)
def test_a_signal_ends_the_whole_command(bad, send, number, code):
    bad("waits")
    arguments = [sys.executable, "-m", "jaywalk", *RUN.split()]
    with subprocess.Popen(
        arguments,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while process.poll() is None and not Path("child").exists():
                time.sleep(0.02)
            send(process.pid, number)
            # The pipe closes only once both processes are gone.
            said = process.communicate(timeout=30)[1]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert (process.returncode, said) == (code, "" if number == signal.SIGKILL else "jaywalk: interrupted.\n")


@pytest.mark.parametrize(
    ("what", "message", "workers"),
    [
        ("hard_exit", "exited with code 0 at 1.1 s", 1),
        ("segv_once", "crashed (Segmentation fault) at 1.1 s", 1),
        ("fork_segv", "crashed (Segmentation fault) at 1.1 s", 1),
        ("hang", "gave no answer for 1 s at 1.1 s", 1),
        ("hang", "gave no answer for 1 s at 1.1 s", 2),
    ],
)
def test_a_study_in_python_fails_that_episode_and_keeps_the_others(bad, monkeypatch, what, message, workers):
    bad(what)
    monkeypatch.setenv("JAYWALK_STAGE_SECONDS", "1")
    found = jaywalk.study("ncap/cpna", **SPEEDS, **OPTIONS | {"workers": workers})
    assert (found.finished, found.failed) == (2, 1) and message in found.failures[0]


def test_a_stage_may_fork(bad):
    bad("forks")
    assert jaywalk.study("ncap/cpna", **SPEEDS, **OPTIONS).finished == 3


def test_the_episodes_fixture_raises(bad):
    bad("segv")
    with pytest.raises(jaywalk.JaywalkError, match="Segmentation fault"):
        Marked("ncap/cpna", seeds=1, set={"ego_kph": 50}, stack="ideal", agent="bad.py:Bad").play_all(workers=1)


@pytest.mark.parametrize("what", ["hard_exit", "os_exit"])
def test_a_program_that_a_stage_ends_exits_with_3(bad, what):
    bad(what)
    code = "import jaywalk, os; jaywalk.run('ncap/cpna', stack='ideal', agent='bad.py:Bad', set={'ego_kph': %d}); %s"

    def program(kph, last):
        return subprocess.run([sys.executable, "-c", code % (kph, last)], capture_output=True, text=True, check=False)

    done = program(50, "")
    assert (done.returncode, done.stderr.strip()) == (3, "jaywalk: the agent bad.py:Bad ended the process at 1.1 s.")
    assert program(20, "os._exit(0)" if what == "os_exit" else "").returncode == 0


def test_a_class_that_no_worker_can_import_runs_in_this_process(monkeypatch):
    module = type(sys)("made_up")
    exec(BAD, vars(module))
    monkeypatch.setitem(sys.modules, "made_up", module)
    assert jaywalk.study("ncap/cpna", seeds=1, **OPTIONS | {"agent": module.Bad}).finished == 1
    found = jaywalk.study("ncap/cpna", seeds=2, **OPTIONS | {"agent": module.Bad, "workers": 2})
    assert found.failed == 2 and "No module named 'made_up'" in found.failures[0]
