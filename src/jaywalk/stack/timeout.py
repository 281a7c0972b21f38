"""Interrupts a user's stage that does not answer."""

import math
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

from jaywalk.core.errors import InputError
from jaywalk.stack.activity import LIMIT_VARIABLE, restart_clock, unwatched

_USUAL_SECONDS, _LONGEST = 300.0, 1e8


class StageTimeout(BaseException):
    """A stage took too long. It is not an `Exception`, so that the stage's own handlers let it through."""


def allowed_seconds() -> float:
    """Return how long one call of a user's stage may take. 0 means that there is no limit."""
    given = os.environ.get(LIMIT_VARIABLE)
    try:
        if 0 <= (seconds := float(given or _USUAL_SECONDS)) < math.inf:
            return min(seconds, _LONGEST)
    except ValueError:
        pass
    raise InputError(f"{LIMIT_VARIABLE} should be a number of seconds, or 0 for no limit; not {given}.")


def _interrupt(number: int, frame: FrameType | None) -> None:
    """A stage that waits in a debugger has not hung."""
    callers = (each.f_globals.get("__name__", "") for each, _ in walk_stack(frame))
    if not any(name == "bdb" or "pydevd" in name for name in callers):
        raise StageTimeout
    restart_clock()


@contextmanager
def stage_timeout(seconds: float) -> Iterator[None]:
    """Raise `StageTimeout` in the block once it has run for so long.

    Only the main thread can be interrupted, and an alarm that other code has set is left alone.
    """
    is_main = threading.current_thread() is threading.main_thread()
    if not (seconds and is_main and hasattr(signal, "setitimer")) or signal.getitimer(signal.ITIMER_REAL)[0]:
        yield
        return
    before = signal.signal(signal.SIGALRM, _interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL if before is None else before)


@contextmanager
def own_time_limit() -> Iterator[None]:
    """Stop the clock of `stage_timeout` and of the watcher, for an adapter that keeps the limit itself.

    Such an adapter knows what it waits for, and must not be interrupted while it cleans up.
    """
    is_main = threading.current_thread() is threading.main_thread()
    is_armed = is_main and hasattr(signal, "setitimer") and signal.getsignal(signal.SIGALRM) is _interrupt
    seconds = signal.setitimer(signal.ITIMER_REAL, 0)[1] if is_armed else 0.0
    try:
        with unwatched():
            yield
    finally:
        if seconds:
            signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
