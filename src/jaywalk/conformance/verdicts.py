"""The result of one check of a stage or an agent."""

from typing import Literal, NamedTuple


class Verdict(NamedTuple):
    """Whether a check holds, and what it found."""

    result: Literal["ok", "note", "failed"]
    """A note is a finding that the author should know of, and that breaks no rule."""
    found: str = ""


TOO_LITTLE = Verdict("note", "it reports too little to be judged")
OK = Verdict("ok")
