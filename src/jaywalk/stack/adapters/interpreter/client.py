"""jaywalk's end of an object that lives in another interpreter."""

import math
import os
import pickle
import re
import socket
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic
from typing import Any
from weakref import finalize

from jaywalk.core.errors import InputError, JaywalkError, StageError
from jaywalk.core.processes import ChildDied, Lockstep, ProcessTree
from jaywalk.core.records import Context, Frame, Setup
from jaywalk.stack.activity import LIMIT_VARIABLE, how_it_ended, is_interrupt
from jaywalk.stack.adapters.interpreter.portable import start_script
from jaywalk.stack.adapters.interpreter.wire import Failure, Read, Reply, Rubbish, SentContext, Wire
from jaywalk.stack.timeout import allowed_seconds, own_time_limit
from jaywalk.stack.user_code.origins import Address
from jaywalk.stack.user_code.reported import ReportedCode

_NOT_INHERITED = ("PYTHONPATH", "PYTHONHOME", "PYTHONSAFEPATH", "PYTHONEXECUTABLE", "__PYVENV_LAUNCHER__")
"""These describe jaywalk's own interpreter. Its packages would not load in another."""
LEAST_IMPORT_SECONDS = 10.0
"""A time limit that suits a step may be too short for starting Python, or for importing a library."""
_MOST_START_SECONDS = 60.0
_EXIT_SECONDS = 5.0
"""How long the interpreter may take to clean up and exit."""
_KILL_SECONDS = 1.0
"""How long after SIGTERM one that has failed is killed, with all that it has started."""
_STARTING = "to start"


class RemoteTraceback(Exception):
    """The traceback of an exception in the other interpreter."""


class RemoteObject:
    """Starts an interpreter, builds one object there, and calls it in lockstep.

    Every failure is a `JaywalkError`. If the process dies, hangs or answers rubbish, it is ended with its descendants.
    """

    def __init__(
        self,
        python: str,
        label: str,
        *,
        modules: Iterable[str] = (),
        paths: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        origin: ReportedCode | None = None,
    ) -> None:
        """Start the interpreter at `python`.

        Args:
            python: The interpreter's path.
            label: The subject of the message, if it fails to start.
            modules: Modules of jaywalk that it needs besides the records.
            paths: Folders for the start of its `sys.path`.
            env: Variables to add to its environment.
            origin: Where to list the user's files that it loads. By default, with the component that is being built.
        """
        self._python, self._label, self._paths, self._seconds = python, label, list(paths), allowed_seconds()
        self._origin = origin or ReportedCode.being_built()
        self._frames: dict[int, Frame] = {}
        self._frame_numbers, self._named_file = count(), ""
        self._setup: Setup | None = None
        self.step_latency: Any = None
        """That attribute of the object, after the last call."""
        shared_file, self._notes = TemporaryFile(), TemporaryFile()  # noqa: SIM115
        for file in (shared_file, self._notes):
            finalize(self, file.close).atexit = False
        inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
        script = str(start_script(tuple(modules)))
        ours, theirs = socket.socketpair()
        ours.settimeout(self._seconds or None)
        wire, descriptors = (
            Wire(ours, shared_file.fileno()),
            [each.fileno() for each in (theirs, shared_file, self._notes)],
        )
        with theirs:
            try:
                self._tree = ProcessTree(
                    [python, "-u", script, *map(str, descriptors)],
                    env=inherited | dict(env or {}),
                    stdin=None,
                    pass_fds=descriptors,
                    stop_seconds=_EXIT_SECONDS,
                )
            except OSError as error:
                raise InputError(f"cannot start {python} for {label}: {error.strerror}.") from None
        self._peer = Lockstep(wire, self._tree)
        self._exchange(None, _STARTING, min(self._import_seconds, _MOST_START_SECONDS))

    @property
    def _import_seconds(self) -> float:
        return self._seconds and max(self._seconds, LEAST_IMPORT_SECONDS)

    def load(self, address: Address, name: str, method: str | None, options: Mapping[str, Any]) -> dict[str, Any]:
        """Import a class, or without a `name` the only one that has `method`, and check its options.

        Return its `name`, its `file`, which of `reset` and `method` are among its `methods`, the capabilities that it
        has `declared`, and the environment's `packages`.
        """
        self._named_file, source = address.file or "", address.file or address.module
        first = [*[str(Path(source).parent)] * bool(address.file), *address.folders, *self._paths]
        last, own = (*address.above, *address.fallbacks), (*address.folders, *address.above)
        file = self._exchange(
            ("load", (address.module, address.file, first, last, own)), _STARTING, self._import_seconds
        )
        if isinstance(file, Failure):
            raise InputError(f"cannot load {source} in {self._python}: {file.summary}") from RemoteTraceback(
                file.traceback
            )
        described: dict[str, Any] = self._request(_STARTING, "choose", source, name, method, options)
        return described | {"file": file}

    def build(self, target: str, options: Mapping[str, Any], address: Address | None = None) -> None:
        """Construct `module:Class`, which `address` may say where to find. If that fails, the interpreter is ended."""
        module, _, name = target.rpartition(":")
        try:
            self.load(address or Address(module, (), (), (str(Path.cwd()),)), name, None, options)
            self._request(_STARTING, "build", options)
        except BaseException:
            self._end(_KILL_SECONDS)
            raise

    def call(self, method: str, *arguments: Any, when: str | None = None) -> Any:
        """Call a method of the object.

        A `CheckedStage` adds the label and the moment to an error. Outside one, give `when`, such as "to start".
        """
        return self._request(when, "call", method, [self._sendable(each) for each in arguments])

    @property
    def provenance(self) -> dict[str, Any] | None:
        """That mapping of the object, if it has one and still runs."""
        return self._request("to give its provenance", "provenance") if self._peer.is_connected else None

    def close(self) -> None:
        """Call the object's own `close`, if it has one, and end the interpreter with all that it has started."""
        try:
            if self._peer.is_connected:
                self._request(None, "close")
                self._peer.disconnect()
                with own_time_limit():
                    self._tree.wait(_EXIT_SECONDS)
        finally:
            self._end(_KILL_SECONDS)

    def _error(self, when: str | None, problem: str) -> StageError:
        return StageError(f"{self._label} failed {when}: {problem}" if when else problem)

    def _sendable(self, value: Any) -> Any:
        if isinstance(value, Setup):
            self._setup = value
        if not isinstance(value, Context):
            return value
        self._frames[number := next(self._frame_numbers)] = value.frame
        if self._setup is None:
            return SentContext(value.time, value.ego, number, value.setup)
        # A fault can change the calibration from one step to the next.
        changed = {name: part for name, part in vars(value.setup).items() if part is not vars(self._setup)[name]}
        return SentContext(value.time, value.ego, number, changed)

    def _request(self, when: str | None, operation: str, *arguments: Any) -> Any:
        result = self._exchange((operation, arguments), when, self._seconds)
        if isinstance(result, Failure):
            error = result.error or self._error(when, result.summary)
            raise error from RemoteTraceback(result.traceback)
        return result

    def _exchange(self, request: Any, when: str | None, seconds: float) -> Any:
        """Send a request, if there is one, serve the sensor data that is asked for, and return the result."""
        if not self._peer.is_connected:
            raise self._error(when, f"{self._python} has ended.")
        deadline = monotonic() + seconds if seconds else math.inf
        with own_time_limit():
            try:
                reply = self._peer.call(request, deadline) if request else self._peer.receive(deadline)
                while isinstance(reply, Read):
                    reply = self._peer.call(self._sensor_data(reply), deadline)
                if not isinstance(reply, Reply):
                    raise Rubbish(f"a {type(reply).__name__}")
            except (ChildDied, TimeoutError, Rubbish, pickle.PicklingError) as error:
                raise self._ended_by(error, when, seconds) from None
            except BaseException:
                self._end(_EXIT_SECONDS)
                raise
        for number in reply.released:
            del self._frames[number]
        self.step_latency = reply.step_latency
        self._origin.report(reply.loaded, reply.written)
        return reply.result

    def _sensor_data(self, read: Read) -> Any:
        """Return an image or a sweep, or else the error, which the user's code may handle as it would here."""
        try:
            frame = self._frames[read.frame]
            return frame.points if read.camera is None else frame.image(read.camera)
        except Exception as error:
            if is_interrupt(error):
                raise KeyboardInterrupt from None
            is_shared = isinstance(error, JaywalkError) or type(error).__module__ == "builtins"
            return error if is_shared else RuntimeError(f"{type(error).__name__}: {error}")

    def _end(self, seconds: float) -> None:
        with own_time_limit():
            # The signal goes first, so that the notes show where the process was.
            self._tree.close(seconds)
        self._peer.disconnect()
        self._frames.clear()

    def _ended_by(self, error: Exception, when: str | None, seconds: float) -> JaywalkError:
        """End the processes, and return the error that says what they did."""
        exit_code = self._tree.wait(_KILL_SECONDS) if isinstance(error, ChildDied) else None
        self._end(_KILL_SECONDS)
        self._notes.seek(0)
        notes = self._notes.read().decode(errors="replace")
        if notes.startswith("unfit: "):
            return InputError(f"{self._python} needs Python 3.9 or later, and NumPy: {notes.removeprefix('unfit: ')}.")
        if isinstance(error, pickle.PicklingError):
            return InputError(f"{self._label} was given a value that cannot go to another interpreter: {error}.")
        own = {self._named_file, *(file.path for file in self._origin.files())}
        frames = re.findall(r'File "(.*)", line (\d+)', notes)
        place = next((f" ({path}, line {line})" for path, line in frames if path in own), "")
        ended = f"so {self._python} was ended."
        if isinstance(error, TimeoutError):
            problem = f"it gave no answer for {seconds:g} s{place}, {ended} {LIMIT_VARIABLE} sets that limit."
        elif isinstance(error, Rubbish):
            problem = f"it answered with rubbish ({error}), {ended}"
        elif exit_code is None:
            problem = f"it closed its connection to jaywalk, {ended}"
        else:
            problem = f"its interpreter {self._python} {how_it_ended(exit_code).rstrip(',')}{place}."
        return self._error(when, problem)
