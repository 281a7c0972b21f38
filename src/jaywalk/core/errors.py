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
    """The town that a simulator has loaded has no place that fits a scenario."""


class StageError(JaywalkError):
    """A stage or agent raised, or broke its contract."""


class SimulatorError(JaywalkError):
    """The simulator could not go on."""


class ServerLost(SimulatorError):
    """The server cannot run any episode, so trying another on it is pointless."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the closest known name, or else all of them."""
    names = sorted(map(str, known))
    by_ending = [other for other in names if other.endswith(("/" + name.lower(), "." + name.lower()))]
    close = by_ending or get_close_matches(name.lower(), names, n=1)
    if close:
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."


def counted(count: int, noun: str) -> str:
    """Return a number with its noun, as in "1 episode" and "2 episodes"."""
    return f"{count} {noun}{'s' * (count != 1)}"


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """Return the error for a mistyped name, with a suggestion."""
    return InputError(f"unknown {what} '{name}'. {suggestion(name, known)}")


@contextmanager
def writing(path: object, advice: str = "") -> Iterator[None]:
    """Turn a full disk or a read-only folder into an `InputError` that names the path, followed by `advice`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}. {advice}".strip()) from error
