"""Tells which of a user's stages is running, so that a crash, an exit or a hang in native code never goes unnoticed.

A process that another one watches writes that to shared memory. Any other process can only catch its own `exit`.
"""

import atexit
import ctypes
import faulthandler
import os
import signal
import struct
import sys
from collections.abc import Buffer, Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from time import monotonic
from typing import NoReturn

from jaywalk.core.errors import StageError

LIMIT_VARIABLE = "JAYWALK_STAGE_SECONDS"
_GRACE_SECONDS = 2.0
"""How long after its limit a call may still be interrupted from within, which keeps its process alive."""
_ENTRY = struct.Struct("dd400s40s")
"""The deadline by the monotonic clock, the limit in seconds, who is running, and when in the episode."""
_hard_exit = os._exit

BEFORE_EXIT: list[Callable[[], object]] = []
"""What to call before the last message of a process that a stage ends. pytest stops capturing output here."""


def _text(field: bytes) -> str:
    return field.rstrip(b"\0").decode(errors="ignore")


def how_it_ended(exit_code: int) -> str:
    """Return what a process did, from its exit code. That is negative for a signal."""
    if exit_code >= 0:
        return f"exited with code {exit_code}"
    if exit_code == -signal.SIGKILL:
        return "was killed, perhaps for lack of memory,"
    return f"crashed ({signal.strsignal(-exit_code)})"


def is_interrupt(error: BaseException | None) -> bool:
    """Tell whether an error is Ctrl-C. One that lands in a call from a kernel comes back inside a `SystemError`."""
    while isinstance(error, SystemError):
        error = error.__cause__
    return isinstance(error, KeyboardInterrupt)


class Activity:
    """The call into a user's code that a process is in, kept in `SIZE` bytes that it shares with its watcher."""

    SIZE = _ENTRY.size

    def __init__(self, memory: Buffer) -> None:
        self._memory = memoryview(memory).cast("B")
        self._hang = ""

    def publish(self) -> None:
        """In the watched process: write every call here from now on."""
        global _published
        _published = self
        if os.environ.get("JAYWALK_TRACEBACK"):
            faulthandler.enable(2)

    def write(self, call: "running | None") -> None:
        """Note the call that is running, or that none is. Its time starts now."""
        who, when, seconds = (call.who, call.when, call.seconds) if call else ("", "", 0.0)
        deadline = seconds and monotonic() + seconds + _GRACE_SECONDS
        _ENTRY.pack_into(self._memory, 0, deadline, seconds, who.encode(errors="replace"), when.encode())

    def hangs(self) -> bool:
        """In the watcher: tell whether a call has outlasted its limit. The process must then be killed."""
        deadline, seconds, who, when = _ENTRY.unpack_from(self._memory)
        if 0 < deadline < monotonic():
            self._hang = (
                f"{_text(who)} gave no answer for {seconds:g} s {_text(when)}, and could not be interrupted, so its "
                f"process was killed. {LIMIT_VARIABLE} sets that limit."
            )
        return bool(self._hang)

    def problem(self, exit_code: int) -> str | None:
        """In the watcher: say how a user's code ended the process, or return None if none was running."""
        who, when = map(_text, _ENTRY.unpack_from(self._memory)[2:])
        return self._hang or (f"{who} {how_it_ended(exit_code)} {when}." if who else None)

    def was_killed_by_others(self, exit_code: int) -> bool:
        """In the watcher: tell whether the end came from outside, so that the same code may well succeed next time."""
        return not self._hang and exit_code < 0 and -exit_code in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP)


_published: Activity | None = None
_calls: list["running"] = []


class running:
    """Marks a block as a call into a user's code. If that ends the process, the exit code is 3, with a message."""

    __slots__ = ("seconds", "when", "who")

    def __init__(self, who: str, when: str, seconds: float = 0.0) -> None:
        """`who` is the subject of the message, and `when` its end. A watcher enforces any limit of `seconds`."""
        self.who, self.when, self.seconds = who, when, seconds

    def __enter__(self) -> None:
        _calls.append(self)
        if _published:
            restart_clock()
        elif os._exit is _hard_exit:
            _catch_native_exit()
            os._exit = _exit_from_stage

    def __exit__(self, *_: object) -> None:
        if self in _calls:
            _calls.remove(self)
        if _published:
            restart_clock()
        elif not _calls and os._exit is _exit_from_stage:
            os._exit = _hard_exit


def restart_clock() -> None:
    """Tell the watcher which call is running, and give that call its whole time again."""
    if _published:
        _published.write(next(reversed(_calls), None))


@contextmanager
def unwatched() -> Iterator[None]:
    """Lift the running call's time limit for a block, so that the watcher does not kill this process."""
    with running(_calls[-1].who, _calls[-1].when) if _calls else nullcontext():
        yield


def _fail_if_in_stage() -> None:
    if _calls and not _published:
        try:
            for callback in BEFORE_EXIT:
                callback()
            os.write(2, f"\njaywalk: {_calls[-1].who} ended the process {_calls[-1].when}.\n".encode(errors="replace"))
        finally:
            _hard_exit(StageError.exit_code)


def _exit_from_stage(status: int) -> NoReturn:
    _fail_if_in_stage()
    _hard_exit(status)


@cache
def _catch_native_exit() -> object:
    """Have C's `exit` call back, where the C library allows it. The cache keeps the callback alive."""
    callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: _fail_if_in_stage())
    with suppress(AttributeError, OSError, TypeError):
        library, handle = ctypes.CDLL(None), ctypes.cast(callback, ctypes.c_void_p)
        remove = library["__cxa_finalize"]
        library["__cxa_atexit"](callback, None, handle)
        # At an ordinary exit, C's handlers run when the interpreter is gone. So Python removes this one first.
        atexit.register(remove, handle)
    atexit.register(_calls.clear)
    return callback


def _forget() -> None:
    """A process that a stage forks is its own affair."""
    global _published
    _published = None
    _calls.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget)
