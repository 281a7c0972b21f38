"""The errors that users see, each with the exit code of the command line."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class JaywalkError(Exception):
    """A failure whose message is complete without a traceback."""

    exit_code = 3


class InputError(JaywalkError, ValueError):
    """A name, value or file from the user is wrong."""

    exit_code = 2


class NoFit(InputError):
    """A simulator's town has no place for a scenario."""


class StageError(JaywalkError):
    """A stage or agent raised, or broke its contract."""


class SimulatorError(JaywalkError):
    """The simulator could not go on."""


class ServerLost(SimulatorError):
    """The server cannot run any episode, so trying another on it is pointless."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known name, or else all of them."""
    names = sorted(map(str, known))
    by_ending = [other for other in names if other.endswith(("/" + name.lower(), "." + name.lower()))]
    close = by_ending or get_close_matches(name.lower(), names, n=1)
    if close:
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a mistyped name."""
    return InputError(f"unknown {what} '{name}'. {suggestion(name, known)}")


@contextmanager
def writing(path: object, comfort: str = "") -> Iterator[None]:
    """A full disk or a closed folder becomes a message that names the path."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}. {comfort}".strip()) from error
