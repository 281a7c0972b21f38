"""In the other interpreter: builds the user's class, and answers jaywalk's calls of it one at a time."""

import faulthandler
import inspect
import os
import pickle
import signal
import socket
import sys
import traceback
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from itertools import count
from threading import Lock
from typing import Any
from weakref import finalize

from jaywalk.core.arrays import Array
from jaywalk.core.capabilities import Capabilities
from jaywalk.core.errors import InputError, JaywalkError, SimulatorError
from jaywalk.core.records import Context, Frame, Setup
from jaywalk.stack.adapters.interpreter.server_files import (
    JAYWALK,
    FileLog,
    ignore_users_bytecode,
    import_code,
    installed_packages,
    is_users,
)
from jaywalk.stack.adapters.interpreter.wire import Failure, Read, Reply, Rubbish, SentContext, Wire
from jaywalk.stack.isolation import PrivateFrame
from jaywalk.stack.user_code.lookup import component_name, construct, settings_model


class _Stopped(BaseException):
    """jaywalk has gone, or has told this process to end. It is no `Exception`, so the user's handlers let it pass."""


def _failure(error: BaseException, operation: str) -> Failure:
    """Describe an error by the last line of the user's that led to it, or else by the last of any library."""
    frames = [
        each for each in traceback.extract_tb(error.__traceback__) if not each.filename.startswith(("<", JAYWALK))
    ]
    frames = [each for each in frames if is_users(each.filename)] or frames
    summary = f"{type(error).__name__}: {error}"
    if frames and not isinstance(error, SyntaxError):
        summary += f" ({frames[-1].filename}, line {frames[-1].lineno})"
    if isinstance(error, ImportError) and str(error.name).partition(".")[0] == "jaywalk":
        summary += ". Only jaywalk's records are there, unless you install this version of jaywalk in that environment"
    text = "".join(traceback.format_exception(type(error), error, error.__traceback__))
    # As in jaywalk's own process, any error in a step of the user's code is that code's failure.
    passing = SimulatorError if frames and operation == "call" else JaywalkError
    if isinstance(error, passing) and type(error).__module__ == JaywalkError.__module__:
        return Failure(summary, text, error)
    return Failure(summary, text, None)


class _Sensors(Frame):
    """Asks jaywalk for a frame's data at each read, and so gives new arrays."""

    def __init__(self, server: "_Server", frame: int) -> None:
        self._server, self._frame = server, frame

    def image(self, camera: int = 0) -> Array:
        return self._server.ask(Read(self._frame, camera))

    @property
    def points(self) -> Array:
        return self._server.ask(Read(self._frame, None))

    def unread(self) -> Frame:
        return self


class _ReceivedFrame(PrivateFrame):
    def _owned(self, data: Array) -> Array:
        return data


class _Server:
    """A request names one of the methods from `load` to `close`, and gives its arguments."""

    def __init__(self, wire: Wire) -> None:
        self._wire, self._files, self._packages = wire, FileLog(), installed_packages()
        self._talking = Lock()
        """A thread of the user's that reads a sensor between two calls has to wait for the next one."""
        self._found: Any = None
        self._instance: Any = None
        self._setup: Any = None
        self._released: list[int] = []

    def load(self, module: str, file: str | None, first: Sequence[str], last: Sequence[str], own: Sequence[str]) -> str:
        """Import a module, with more folders at both ends of `sys.path`, and return its file.

        `own` are the project's folders.
        """
        sys.path[:] = [*first, *sys.path, *last]
        self._files.folders = tuple(own)
        self._found = import_code(module, file)
        return str(getattr(self._found, "__file__", ""))

    def choose(self, source: str, name: str, method: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
        """Find the class in the module, and describe it. Raise `InputError` if it does not fit a role or options."""
        name = component_name(self._found, source, name, method or "")
        found = self._found = vars(self._found)[name]
        try:
            if not isinstance(found, type):
                if options:
                    raise TypeError("it is no class")
            elif settings := settings_model(found):
                settings(**options)
            else:
                inspect.signature(found).bind(**options)
        except (TypeError, ValueError) as error:
            raise InputError(f"{source}:{name} does not take these options: {error}.") from None
        if method == "act" and hasattr(found, "sensor_config"):
            raise InputError(
                f"{source}:{name} has `sensor_config`, which works only in jaywalk's own interpreter. Remove it, and "
                "give the rig in a stack file that extends `sensors`."
            )
        methods = [each for each in ("reset", method) if each and callable(getattr(found, each, None))]
        declared = asdict(Capabilities.declared_by(found))
        return {"name": name, "methods": methods, "declared": declared, "packages": self._packages}

    def build(self, options: Mapping[str, Any]) -> None:
        """Construct the class."""
        self._instance = construct(self._found, options) if isinstance(self._found, type) else self._found
        self._files.folders = ()

    def call(self, method: str, arguments: Sequence[Any]) -> Any:
        """Call a method of the instance."""
        return getattr(self._instance, method)(*map(self._received, arguments))

    def provenance(self) -> dict[str, Any] | None:
        """Return the instance's `provenance` mapping, if it has one."""
        declared = getattr(self._instance, "provenance", None)
        return dict(declared) if isinstance(declared, Mapping) else None

    def close(self) -> None:
        """Call the instance's `close`, the first time only."""
        instance, self._instance = self._instance, None
        if callable(getattr(instance, "close", None)):
            instance.close()

    def _received(self, value: Any) -> Any:
        if isinstance(value, Setup):
            self._setup = value
        if not isinstance(value, SentContext):
            return value
        setup = value.setup or self._setup
        if isinstance(setup, dict):
            setup = replace(self._setup, **setup)
        sensors = _Sensors(self, value.frame)
        finalize(sensors, self._released.append, value.frame)
        frame = _ReceivedFrame(sensors, len(setup.rig.cameras))
        return Context(value.time, value.ego, frame, setup)

    def ask(self, request: Read) -> Array:
        """Get sensor data from jaywalk, or raise what its rendering raised."""
        with self._talking:
            try:
                self._wire.send(request)
                answer: Array | Exception = self._wire.recv()
            except (EOFError, OSError):
                if self._wire.closed:
                    raise RuntimeError("a forked process has only the sensor data that its parent had read") from None
                raise _Stopped from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _reply(self, result: Any, step_latency: Any) -> tuple[str, Sequence[Any]]:
        """Send a result, and return the next request."""
        released = [self._released.pop() for _ in range(len(self._released))]
        reply = Reply(result, step_latency, *self._files.news(), released)
        with self._talking:
            try:
                self._wire.send(reply)
            except pickle.PicklingError as error:
                failure = Failure(f"its result cannot be sent to jaywalk ({error})", "", None)
                self._wire.send(reply._replace(result=failure, step_latency=None))
            request: tuple[str, Sequence[Any]] = self._wire.recv()
        return request

    def run(self) -> None:
        """Say that this process has started, and then answer requests until the socket closes."""
        result = step_latency = None
        while True:
            try:
                operation, arguments = self._reply(result, step_latency)
            except Rubbish as error:
                result = Failure(f"what it was given cannot be loaded in its interpreter ({error})", "", None)
                continue
            try:
                result = getattr(self, operation)(*arguments)
                step_latency = getattr(self._instance, "step_latency", None)
            except _Stopped:
                raise
            except BaseException as error:
                result = _failure(error, operation)


def _leave_to_parent(wire: Wire) -> None:
    wire.close()
    faulthandler.unregister(signal.SIGTERM)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def serve(connection: int, shared_file: int, notes: int) -> None:
    """Serve jaywalk over a socket. At a crash or at SIGTERM, the Python stack is written to the file `notes`."""
    for descriptor in (connection, shared_file, notes):
        os.set_inheritable(descriptor, False)
    wire, pid, signals = Wire(socket.socket(fileno=connection), shared_file, is_server=True), os.getpid(), count()
    server = _Server(wire)

    def stop(*_: object) -> None:
        if not next(signals):
            raise _Stopped

    ignore_users_bytecode()
    signal.signal(signal.SIGTERM, stop)
    faulthandler.enable(notes, all_threads=False)
    faulthandler.register(signal.SIGTERM, notes, all_threads=False, chain=True)
    os.register_at_fork(after_in_child=partial(_leave_to_parent, wire))
    with suppress(_Stopped):
        with suppress(EOFError, OSError):
            server.run()
        # The signal may still come, and must not cut the clean-up short.
        next(signals)
    if os.getpid() == pid:
        wire.close()
        server.close()
