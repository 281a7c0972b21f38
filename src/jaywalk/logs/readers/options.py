"""What a user may have to say about a table or a bag, since its files do not."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from jaywalk.core.errors import InputError
from jaywalk.logs.readers.finding import DriveFiles, Format


class LogOptions(NamedTuple):
    """The options of `jaywalk import` that only one format has."""

    ego: str | None = None
    """The ego's id in a table."""
    rate: float | None = None
    """The frames a second of a table that counts frames."""
    labels: str | Path | None = None
    """A bag or a table, in place of a bag's own tracks."""
    topics: Sequence[str] = ()
    """The topics to take, where a bag has several of one type."""

    @classmethod
    def of(
        cls, ego: str | int | None, rate: float | None, labels: str | Path | None, topics: str | Sequence[str]
    ) -> "LogOptions":
        """Build the options from the arguments of `import_log` or `replay`."""
        return cls(None if ego is None else str(ego), rate, labels, [topics] if isinstance(topics, str) else topics)

    def check(self, drive: DriveFiles) -> None:
        """Raise `InputError` if an option is for another format than a drive's."""
        formats = {"ego": Format.TABLE, "rate": Format.TABLE, "labels": Format.BAG, "topic": Format.BAG}
        for (name, format), value in zip(formats.items(), self, strict=True):
            if value not in (None, (), []) and format != drive.format:
                raise InputError(f"--{name} is for a {format}, and {drive.path} is none.")


NO_OPTIONS = LogOptions()
