"""Child processes that answer requests over a pipe, and that are cleaned up however their parent ends."""

import errno
import math
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from time import monotonic
from typing import IO, Any, Protocol
from weakref import WeakSet, finalize

from loky.backend import get_context

CLEAN_UP_SECONDS = 120.0
"""How long a child may take to clean up before it is killed, by default."""
STOP_SECONDS = 10.0
"""The same for a command, once it has been told to stop."""
_STDERR = 2
_POLL_SECONDS = 0.1
"""How often a silent child is checked. A process that it started may hold its pipes open after its death."""
_SAFE_PATH, _ONLY_TO_START = "PYTHONSAFEPATH", "jaywalk"

Handler = Callable[[Any], Any]
"""Takes a request and returns its reply."""
Service = Callable[..., AbstractContextManager[Handler]]
"""Makes a context manager that gives a handler on entry, and cleans up on exit."""


_open_pipes: "WeakSet[Messages]" = WeakSet()


def _close_inherited_pipes() -> None:
    for pipe in _open_pipes:
        pipe.close()


if sys.platform != "win32":
    # A fork, such as a data loader's worker, would keep the pipes open, and so hide that their other side has ended.
    os.register_at_fork(after_in_child=_close_inherited_pipes)


@contextmanager
def _safe_path() -> Iterator[None]:
    """Start Python without the working folder on its path, where a `queue.py` would replace the standard one."""
    os.environ[_SAFE_PATH] = os.environ.get(_SAFE_PATH) or _ONLY_TO_START
    try:
        yield
    finally:
        _end_safe_path()


def _end_safe_path() -> None:
    if os.environ.get(_SAFE_PATH) == _ONLY_TO_START:
        os.environ.pop(_SAFE_PATH, None)


class ChildDied(Exception):
    """The child process ended without a reply."""


class ProcessTree:
    """Runs a command. It and all its descendants are gone after `close`, and soon after this process ends in any way.

    They get `stop_signal`, and whichever is left after `stop_seconds` is killed. They are in a session of their own, so
    a terminal's Ctrl-C does not reach them. A command that cannot start raises `OSError`, as with `subprocess.Popen`.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        env: Mapping[str, str] | None = None,
        cwd: str | None = None,
        stdin: int | None = subprocess.DEVNULL,
        output: int | IO[bytes] = _STDERR,
        pass_fds: Sequence[int] = (),
        stop_signal: int = signal.SIGTERM,
        stop_seconds: float = STOP_SECONDS,
    ) -> None:
        """`env` is its whole environment. `output` takes both of its streams, which keeps them out of our results."""
        if sys.platform == "win32":
            raise OSError(errno.ENOTSUP, "jaywalk starts other programs only on Linux and macOS")
        self._pipe, reapers_end = Pipe()
        _open_pipes.add(self._pipe)
        with reapers_end:
            reaper = subprocess.Popen(
                [sys.executable, "-I", "-S", Path(__file__).with_name("reaper.py"), str(reapers_end.fileno())],
                stdin=stdin,
                stdout=output,
                stderr=output,
                pass_fds=(reapers_end.fileno(), *pass_fds),
                start_new_session=True,
            )
        self._exit_code: int | None = None
        self._stop_seconds = stop_seconds
        self._finalizer = finalize(self, _stop_tree, self._pipe, reaper, stop_seconds)
        self._reaper = reaper
        options = {"args": list(command), "env": dict(os.environ if env is None else env), "cwd": cwd}
        try:
            self._pipe.send((options | {"pass_fds": tuple(pass_fds)}, int(stop_signal), stop_seconds))
            if isinstance(started := self._pipe.recv(), Exception):
                raise started
        except BaseException:
            self._finalizer()
            raise
        self.pid: int = started

    def wait(self, timeout: float = 0.0) -> int | None:
        """Return the command's exit code, or None if it still runs after `timeout` seconds. Its children may go on."""
        if self._exit_code is None and not self._pipe.closed and self._pipe.poll(timeout):
            try:
                self._exit_code = self._pipe.recv()
            except (EOFError, OSError):
                self._exit_code = -signal.SIGKILL
        return self._exit_code

    def is_alive(self) -> bool:
        """Tell whether the command itself still runs."""
        return not self._pipe.closed and self.wait() is None

    def close(self, timeout: float | None = None) -> int:
        """End them all, and return the command's exit code. `timeout` takes the place of `stop_seconds`."""
        if self._finalizer.detach():
            late_code = _stop_tree(self._pipe, self._reaper, self._stop_seconds if timeout is None else timeout)
            self._exit_code = late_code if self._exit_code is None else self._exit_code
        return -signal.SIGKILL if self._exit_code is None else self._exit_code


def _stop_tree(pipe: Connection, reaper: "subprocess.Popen[bytes]", seconds: float) -> int | None:
    """Have the reaper end its tree, and wait for that. Return the command's exit code, if that was still unread."""
    exit_code = None
    if pipe.closed:
        # This is a fork, and the tree is its parent's.
        return None
    with pipe, suppress(EOFError, OSError):
        with suppress(OSError):
            pipe.send(seconds)
        while True:
            exit_code = pipe.recv()
    # Something may have killed the reaper before it had done its work.
    with suppress(OSError):
        os.killpg(reaper.pid, signal.SIGKILL)
    reaper.wait()
    return exit_code


class Messages(Protocol):
    """One end of a pipe that carries whole messages, as `multiprocessing`'s do."""

    @property
    def closed(self) -> bool:
        """Whether this end is closed."""

    def fileno(self) -> int:
        """Return its file descriptor."""

    def send(self, message: Any, /) -> None:
        """Write one message."""

    def recv(self) -> Any:
        """Read one message."""

    def close(self) -> None:
        """Close this end."""


class Lockstep:
    """The parent's end of the pipe to a child process that handles one request at a time."""

    def __init__(self, pipe: Messages, process: Any) -> None:
        """`process` needs only `is_alive()`. No fork of this process keeps the pipe open."""
        self._pipe, self._process = pipe, process
        _open_pipes.add(pipe)

    @property
    def is_connected(self) -> bool:
        """Whether the pipe is still open on the parent's side."""
        return not self._pipe.closed

    def send(self, request: Any) -> None:
        """Send a request without waiting for the reply. If the child has died, `receive` says so."""
        with suppress(OSError):
            self._pipe.send(request)

    def receive(self, deadline: float = math.inf) -> Any:
        """Wait for the next reply. Raise `ChildDied`, or `TimeoutError` at a time by the monotonic clock."""
        pipes: list[Any] = [self._pipe]
        try:
            while not wait(pipes, _POLL_SECONDS):
                if not self._process.is_alive() and not wait(pipes, 0):
                    raise ChildDied
                if monotonic() > deadline:
                    raise TimeoutError
            return self._pipe.recv()
        except TimeoutError:
            raise
        except (EOFError, OSError):
            raise ChildDied from None

    def call(self, request: Any, deadline: float = math.inf) -> Any:
        """Send a request and return its reply. Any exception, such as Ctrl-C, also disconnects the child."""
        try:
            self.send(request)
            return self.receive(deadline)
        except BaseException:
            # Half a message may be left in the pipe, and reading on could block for ever.
            self.disconnect()
            raise

    def disconnect(self) -> None:
        """Close the pipe and return at once. The child finishes its current request, cleans up and exits."""
        self._pipe.close()


class ChildProcess(Lockstep):
    """Runs `service(*arguments)` in a new process of this interpreter.

    The child ignores Ctrl-C. It leaves the service's context when the pipe closes, as it also does if the parent is
    killed. It does not import `__main__`, so a user's script needs no guard. `env` adds to its environment.
    """

    def __init__(self, service: Service, *arguments: Any, env: Mapping[str, str] | None = None) -> None:
        context = get_context("loky")
        pipe, child_end = context.Pipe()
        with child_end, _safe_path():
            super().__init__(pipe, context.Process(target=_serve, args=(child_end, service, arguments), env=env))
            self._process.start()

    def cancel(self) -> None:
        """Make the child abandon its current request, and disconnect it. It still cleans up."""
        self._process.terminate()
        self.disconnect()

    def close(self, timeout: float = CLEAN_UP_SECONDS) -> int:
        """Disconnect the child, wait for it and return its exit code. After `timeout` seconds it is killed."""
        self.disconnect()
        deadline = monotonic() + timeout
        while self._process.is_alive() and (left := deadline - monotonic()) > 0:
            self._process.join(min(left, _POLL_SECONDS))
        if self._process.is_alive():
            os.kill(self._process.pid, signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)
            self._process.join()
        return int(self._process.exitcode)


def wait_for_replies[Child: Lockstep](
    children: Iterable[Child], hangs: Callable[[Child], bool] = lambda _: False
) -> list[Child]:
    """Wait until at least one of the children has replied, has died or `hangs`, and return all such children."""
    by_pipe: dict[Any, Child] = {child._pipe: child for child in children}
    while True:
        ready = wait(list(by_pipe), _POLL_SECONDS)
        if found := [c for pipe, c in by_pipe.items() if pipe in ready or not c._process.is_alive() or hangs(c)]:
            return found


def _serve(pipe: Connection, service: Service, arguments: tuple[Any, ...]) -> None:
    _open_pipes.add(pipe)
    _end_safe_path()
    # A terminal sends Ctrl-C to the children too, but the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), service(*arguments) as handle:
        try:
            _answer_until_disconnected(pipe, handle)
        finally:
            # A late `cancel` must not cut the clean-up short.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _answer_until_disconnected(pipe: Connection, handle: Handler) -> None:
    while True:
        try:
            request = pipe.recv()
        except (EOFError, OSError):
            return
        reply = handle(request)
        try:
            pipe.send(reply)
        except OSError:
            return
