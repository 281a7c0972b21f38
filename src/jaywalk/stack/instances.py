"""The lifetime of a user's stages and agents: each class is constructed once, and closed once."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, Self

from jaywalk.stack.activity import running
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.timeout import StageTimeout, allowed_seconds, stage_timeout

_current: ContextVar["Instances | None"] = ContextVar("instances", default=None)


class Instances:
    """The instances that jaywalk has constructed for one command, worker or environment.

    As a context manager, it serves every `CheckedStage` that is made inside, and closes the instances at the end.
    """

    def __init__(self) -> None:
        self._built: dict[ComponentSpec, Any] = {}

    @classmethod
    def current(cls) -> "Instances":
        """Return the one that is active, or else a new one."""
        return _current.get() or cls()

    @classmethod
    def shared(cls) -> AbstractContextManager["Instances"]:
        """Return a context that goes on with the one that is active, or else opens and closes its own."""
        return nullcontext(active) if (active := _current.get()) else cls()

    @contextmanager
    def active(self) -> Iterator[Self]:
        """Serve the stages that are made in a block, and close nothing at its end."""
        token = _current.set(self)
        try:
            yield self
        finally:
            _current.reset(token)

    def get(self, spec: ComponentSpec, build: Callable[[], Any]) -> Any:
        """Return a component's instance, which is built if there is none."""
        if spec not in self._built:
            self._built[spec] = build()
        return self._built[spec]

    def __contains__(self, spec: ComponentSpec) -> bool:
        return spec in self._built

    def discard(self, spec: ComponentSpec) -> None:
        """Close a component's instance, if it has one. A failure is only logged, so that no result is lost to it."""
        instance, seconds = self._built.pop(spec, None), allowed_seconds()
        try:
            with running(spec.label, "while it was being closed", seconds), stage_timeout(seconds):
                if callable(close := getattr(instance, "close", None)):
                    close()
        except (Exception, SystemExit, StageTimeout) as error:
            problem = f"no answer for {seconds:g} s" if isinstance(error, StageTimeout) else repr(error)
            logging.getLogger("jaywalk").warning("Closing %s failed: %s", spec.label, problem)

    def close(self) -> None:
        """Close every instance, the newest first. Ctrl-C in one does not keep the others open."""
        with ExitStack() as closing:
            for spec in self._built:
                closing.callback(self.discard, spec)

    def __enter__(self) -> Self:
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)
        self.close()
