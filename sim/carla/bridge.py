"""Runs a `Session` in a child process, so that a native abort in CARLA's client is an error like any other."""

import logging
import os
import signal
from contextlib import suppress
from importlib.util import find_spec
from multiprocessing.connection import Connection
from typing import Any

from filelock import FileLock, Timeout
from loky.backend import get_context

from jaywalk.core.caches import cache_folder
from jaywalk.core.errors import InputError, ServerLost, SimulatorError
from jaywalk.sim.carla.address import Address
from jaywalk.sim.carla.messages import ServerState

_log = logging.getLogger("jaywalk")


def _explained(error: Exception) -> SimulatorError:
    if isinstance(error, SimulatorError):
        return error
    if "time-out" in str(error):
        return ServerLost("the server stopped answering. Start it again, or raise ?timeout= if it is only slow.")
    return SimulatorError(f"{type(error).__name__}: {str(error).strip().rstrip('.')}.")


def _serve(pipe: Connection, address: Address) -> None:
    """Answers calls until it is told to close. If the parent goes first, it still cleans up."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if not os.environ.get("JAYWALK_TRACEBACK"):
        # The client prints its own warnings, and the parent says what matters in one message.
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    from jaywalk.sim.carla.session import Session

    session = Session(address)
    with suppress(EOFError, OSError):
        while True:
            method, arguments = pipe.recv()
            try:
                result = getattr(session, method)(*arguments)
            except Exception as error:
                result = _explained(error)
            pipe.send((result, session.found))
            if method == "close" or isinstance(result, ServerLost):
                os._exit(0)
    with suppress(Exception):
        session.close()
    # An ordinary exit can abort, if the client's threads are still busy.
    os._exit(0)


class Bridge:
    """Connects at the first call, and again after a crash."""

    def __init__(self, address: Address) -> None:
        if find_spec("carla") is None:
            raise InputError("CARLA's client is not installed. Install jaywalk with its extra: pip install '.[carla]'.")
        self._address = address
        self._pipe: Connection | None = None
        self._waiting = self._lost = False
        self._lock = FileLock(
            cache_folder() / f"carla-{'localhost' if address.is_local else address.host}-{address.port}.lock",
            thread_local=False,
        )
        self.found: ServerState | None = None
        """Set for as long as the server is not as it was found."""

    def call(self, method: str, *arguments: Any) -> Any:
        if self._pipe is None:
            try:
                self._lock.acquire(timeout=0)
            except Timeout:
                raise ServerLost(
                    f"CARLA at {self._address.server}: another jaywalk is using it. Wait for that one."
                ) from None
            context = get_context("loky")
            self._pipe, far_end = context.Pipe()
            self._child = context.Process(target=_serve, args=(far_end, self._address))
            self._child.start()
            far_end.close()
            self._waiting = False
            self.call("open", self.found)
        assert self._pipe is not None
        try:
            if self._waiting:
                # The answer to a call that Ctrl-C cut short.
                self._pipe.recv()
            self._waiting = True
            self._pipe.send((method, arguments))
            result, self.found = self._pipe.recv()
            self._waiting = False
        except (EOFError, OSError):
            self._forget_child()
            result = SimulatorError(f"the client crashed (exit code {self._child.exitcode}).")
        if isinstance(result, SimulatorError):
            self._lost = isinstance(result, ServerLost)
            if isinstance(result, ServerLost) or method == "open":
                self._forget_child()
            raise type(result)(f"CARLA at {self._address.server}: {result}")
        return result

    def _forget_child(self) -> None:
        if self._pipe is not None:
            self._pipe.close()
            self._pipe = None
            self._child.join()

    def _try_closing(self) -> SimulatorError | None:
        # Ctrl-C may have cut a message in half. The child then cleans up by itself, as soon as its pipe closes.
        interrupted = self._waiting and self._pipe is not None
        try:
            if not interrupted and (self.found is not None or self._pipe is not None):
                self.call("close")
        except SimulatorError as error:
            return error
        finally:
            self._forget_child()
        return None

    def close(self) -> None:
        """Never raises, since results must not be lost to a failed clean-up. A crash earns a second try."""
        was_lost = self._lost
        if self._try_closing() and not was_lost and (error := self._try_closing()):
            _log.warning("The server could not be put back as it was. %s", error)
        self.found, self._lost = None, False
        self._lock.release(force=True)
