"""Runs a command in a forked process, so that it has a true exit code whatever a user's native code does."""

import ctypes
import mmap
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import NoReturn

from jaywalk.core.errors import StageError
from jaywalk.stack.activity import Activity, how_it_ended

_PR_SET_PDEATHSIG = 1
_POLL_SECONDS = 0.5
_SAME_INTERRUPT_SECONDS = 0.5
_UNFINISHED = -1
_ENDING = {each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")}
_UNWIND_SECONDS = 10.0
"""How long a command may take to end after one of those. Native code may never let it notice."""


@contextmanager
def supervised() -> Iterator[None]:
    """Carry on in a child process. This one only waits for it, passes signals on, and exits in its stead.

    It takes Linux: elsewhere a fork is missing or unsafe, and a new interpreter would double the start-up time.
    """
    if sys.platform != "linux":
        yield
        return
    activity, meant = Activity(mmap.mmap(-1, Activity.SIZE)), ctypes.c_int.from_buffer(mmap.mmap(-1, 4))
    meant.value, supervisor = _UNFINISHED, os.getpid()
    forwarded = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2}
    sys.stdout.flush()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, forwarded)
    # A caller that ignores this signal would make the child's exit code vanish.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if child := os.fork():
        _supervise(child, activity, meant, forwarded)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != supervisor:
        signal.raise_signal(signal.SIGKILL)
    activity.publish()
    received = _unwind_at_signals()
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    child, code = os.getpid(), 1
    try:
        yield
        code = 0
    except SystemExit as end:
        code = end.code % 256 if isinstance(end.code, int) else int(end.code is not None)
        raise
    finally:
        if os.getpid() == child:
            meant.value = code
            if received:
                _end_by(received[0])


def _unwind_at_signals() -> list[int]:
    """Make SIGTERM and SIGHUP unwind the command as Ctrl-C does, so that it closes its stages.

    Return a list that will hold those of the two that have come.
    """
    last, received = -_SAME_INTERRUPT_SECONDS, list[int]()

    def interrupt(number: int, _: object) -> None:
        nonlocal last
        received.extend({number} & _ENDING)
        # A signal to the group comes again from the supervisor. The second must not cut the clean-up short.
        if monotonic() - last >= _SAME_INTERRUPT_SECONDS:
            last = monotonic()
            raise KeyboardInterrupt

    def restore() -> None:
        for number in _ENDING:
            if signal.getsignal(number) is interrupt:
                signal.signal(number, signal.SIG_DFL)

    for number in (signal.SIGINT, *_ENDING):
        if signal.getsignal(number) in (signal.default_int_handler, signal.SIG_DFL):
            signal.signal(number, interrupt)
    os.register_at_fork(after_in_child=restore)
    return received


def _end_by(number: int) -> None:
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _supervise(child: int, activity: Activity, meant: ctypes.c_int, forwarded: set[signal.Signals]) -> NoReturn:
    """Wait for the child, and exit with the code that its command meant, or else with 3 and a message."""

    deadlines: dict[int, float] = {}

    def kill_if_stuck(*_: object) -> None:
        if activity.hangs() or any(deadline < monotonic() for deadline in deadlines.values()):
            send(signal.SIGKILL)

    def send(number: int, _: object = None) -> None:
        if number in ending:
            deadlines.setdefault(number, monotonic() + _UNWIND_SECONDS)
        with suppress(ProcessLookupError):
            os.kill(child, number)

    ending = {number for number in _ENDING if signal.getsignal(number) is signal.SIG_DFL}
    for number in forwarded:
        signal.signal(number, send)
    signal.signal(signal.SIGALRM, kill_if_stuck)
    signal.setitimer(signal.ITIMER_REAL, _POLL_SECONDS, _POLL_SECONDS)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, forwarded)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    signal.setitimer(signal.ITIMER_REAL, 0)
    if deadlines or -code in forwarded:
        _end_by(next(iter(deadlines), -code))
    if code >= 0 and meant.value != _UNFINISHED:
        # A library's exit handler can hide a failure, and Python reports output that it could not write.
        os._exit(meant.value or code)
    when = "before the command had finished" if meant.value == _UNFINISHED else "while it was shutting down"
    problem = activity.problem(code) or (
        f"the process {how_it_ended(code)} {when}. A module or a library that it loaded is the likely cause."
    )
    with suppress(OSError):
        print(f"jaywalk: {problem}", file=sys.stderr, flush=True)
    os._exit(StageError.exit_code)
