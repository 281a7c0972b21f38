"""The result of one check of a stage or an agent."""

from collections.abc import Iterable
from typing import Literal, NamedTuple


class Verdict(NamedTuple):
    """Whether a check holds, and what it found."""

    result: Literal["ok", "note", "failed"]
    """A note is a finding that the author should know of, and that breaks no rule."""
    found: str = ""


TOO_LITTLE = Verdict("note", "it reports too little to be judged")
OK = Verdict("ok")


def joined(mistakes: Iterable[str]) -> str:
    """Return one text for the words of some mistakes. Empty ones are left out."""
    return ". Also, ".join(filter(None, mistakes))


def failure(mistakes: Iterable[str]) -> Verdict:
    """Return the verdict that names some mistakes."""
    return Verdict("failed", joined(mistakes))
