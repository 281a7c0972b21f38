import os
from pathlib import Path
from textwrap import dedent

import psutil
import pytest

import jaywalk

SHORT = {"road": {"scenery": "open"}, "duration": 0.5}


@pytest.fixture
def write():
    """Writes a file, and gives its name."""

    def call(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(dedent(text).lstrip())
        return name

    return call


@pytest.fixture
def agent(write, bare_python):
    """Writes an agent whose `act` runs a statement on line 9 from 0.2 s on, and gives its mapping."""

    def call(statement="pass", rest=""):
        text = f"""
            import ctypes, os, signal, subprocess, sys, time
            from jaywalk import Control

            class Mine:
                def reset(self, setup):
                    pass
                def act(self, tracks, forecasts, context):
                    if context.time > 0.15:
                        {statement}
                    return Control(0.0)
                def close(self):
                    print("closed", file=open("closed.txt", "a"), flush=True)
                {rest}
            """
        return {"use": write("mine.py", text), "python": bare_python}

    return call


@pytest.fixture
def drive():
    """Runs half a second on an empty road."""
    return lambda agent, **keywords: jaywalk.run(SHORT, agent=agent, **{"stack": "ideal"} | keywords)


@pytest.fixture(autouse=True)
def left_behind(tmp_path):
    """Lists the processes that run in the test's folder. After the test there must be none."""

    def call():
        found = psutil.process_iter(["cwd", "cmdline"])
        inside = [each for each in found if each.info["cwd"] == str(tmp_path) and each.pid != os.getpid()]
        # Python keeps one such helper for all the workers that a process ever starts.
        return [each for each in inside if "resource_tracker" not in " ".join(each.info["cmdline"] or ())]

    yield call
    assert not call()
