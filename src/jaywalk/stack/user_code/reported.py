"""The files of a user's code that runs in another program, as the adapter to that program reports them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self

from jaywalk.stack.user_code.origins import Origin
from jaywalk.stack.user_code.source_files import SourceFile, content_hash

_being_built: ContextVar["ReportedCode | None"] = ContextVar("being_built", default=None)


class ReportedCode(Origin):
    """Code that jaywalk does not import itself."""

    @staticmethod
    def being_built() -> "ReportedCode":
        """Return the origin of the component whose constructor is running. Outside one, return a new origin."""
        return _being_built.get() or ReportedCode()

    @contextmanager
    def starting(self) -> Iterator[None]:
        """Run its constructor."""
        token = _being_built.set(self)
        try:
            with self.active():
                yield
        finally:
            _being_built.reset(token)

    def report(self, loaded: Iterable[tuple[str, str]], written: Iterable[str] = ()) -> None:
        """Add files as they are now, each a full path and its module's name or "". Remove those that were `written`.

        Raise `InputError` if one was loaded before with other content.
        """
        self.add(SourceFile(path, content_hash(path), module) for path, module in loaded)
        for path in written:
            self._in_workers.pop(path, None)

    def loaded_here(self) -> list[SourceFile]:
        """Return the files that have been reported."""
        return list(self._in_workers.values())

    def path_now(self, file: SourceFile) -> str:
        """Return the file's own path, since only the other program knows where it would look."""
        return file.path

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self
