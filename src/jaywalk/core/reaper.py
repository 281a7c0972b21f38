"""The program that stands between jaywalk and a command, and ends all of the command's descendants with it.

It leads the command's process group, and acts when its pipe to jaywalk closes, so it works however jaywalk ends.
On Linux it also adopts descendants that leave the group. It imports the standard library alone, to start quickly.
"""

import ctypes
import os
import signal
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from time import monotonic

_PR_SET_CHILD_SUBREAPER = 36
_KILL_SECONDS = 5.0
"""How long it tries to kill a process that is stuck in the kernel, or that belongs to another user."""


def _descendants() -> list[int]:
    children = defaultdict(list)
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            children[int((folder / "stat").read_bytes().rpartition(b")")[2].split()[1])].append(int(folder.name))
    found = children.pop(os.getpid(), [])
    for pid in found:
        found += children.pop(pid, [])
    return found


def _reap(command: int, parent: Connection) -> None:
    """Wait until no child is left, and report the command's exit code on the way."""
    with suppress(ChildProcessError):
        while True:
            pid, status = os.wait()
            if pid == command:
                with suppress(OSError):
                    parent.send(os.waitstatus_to_exitcode(status))


def _stop(reaping: Thread, stop_signal: int, seconds: float) -> None:
    os.killpg(0, stop_signal)
    for pid in _descendants():
        with suppress(OSError):
            if os.getpgid(pid) != os.getpid():
                os.kill(pid, stop_signal)
    reaping.join(seconds)
    deadline = monotonic() + _KILL_SECONDS
    while monotonic() < deadline and reaping.is_alive() and (left := _descendants()):
        for pid in left:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        reaping.join(0.05)


def _main(parent: Connection) -> None:
    options, stop_signal, seconds = parent.recv()
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    # The command would inherit an ignored signal, but it does not inherit a handler.
    for number in {stop_signal, signal.SIGINT, signal.SIGTERM, signal.SIGHUP}:
        signal.signal(number, lambda *_: None)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        command = subprocess.Popen(**options)
    except (OSError, ValueError) as error:
        parent.send(error)
        return
    for descriptor in options["pass_fds"]:
        os.close(descriptor)
    with suppress(OSError):
        parent.send(command.pid)
    reaping = Thread(target=_reap, args=(command.pid, parent))
    reaping.start()
    with suppress(EOFError, OSError):
        seconds = parent.recv()
    _stop(reaping, stop_signal, seconds)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    with suppress(EOFError, OSError):
        _main(Connection(int(sys.argv[1])))
