"""Reads tables of numbers that commas, semicolons, tabs or spaces separate."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np

from jaywalk.core.arrays import Bools, Floats
from jaywalk.core.errors import InputError

MAX_BYTES, MAX_FRAME = 500_000_000, 200_000
Skips = Counter[str]
"""How many rows or files were left out, by reason."""
Line = tuple[int, list[str]]
_SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")


def read_lines(path: Path) -> list[Line]:
    """Return the number and the fields of each line that is neither blank nor a comment."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as that.") from None
    lines = ((number, line.replace('"', "").strip(" \t,;")) for number, line in enumerate(text.splitlines(), 1))
    return [(number, _SEPARATOR.split(line)) for number, line in lines if line and not line.startswith("#")]


def _is_number(field: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d*\.?\d+|\d+\.)(e[-+]?\d+)?|nan", field, re.IGNORECASE))


def read_table(path: Path, widths: Collection[int], what: str, words: Mapping[str, float] | None = None) -> Floats:
    """Read an (N, width) table, and skip any headings above it. A field among `words` stands for its number."""
    lines, known = read_lines(path), words or {}
    first = next((n for n, (_, row) in enumerate(lines) if 2 * sum(map(_is_number, row)) > len(row)), len(lines))
    if first > 3 or (first == len(lines) and any(len(row) not in widths for _, row in lines[-1:])):
        raise InputError(f"{path} holds no {what}: its first lines are not numbers.")
    width = len(lines[first][1]) if first < len(lines) else min(widths)
    table = np.empty((len(lines) - first, width))
    for row, (number, fields) in zip(table, lines[first:], strict=True):
        if len(fields) != width or width not in widths:
            usual = width if width in widths else " or ".join(map(str, widths))
            advice = "Is a cell empty, the file cut short, or are there decimal commas?"
            raise InputError(f"{path}, line {number}: {len(fields)} values, where {what} have {usual}. {advice}")
        try:
            row[:] = [known.get(field.lower()) if field.lower() in known else float(field or "nan") for field in fields]
        except ValueError as error:
            names = f" Types are {', '.join(known)}." * bool(known)
            raise InputError(f"{path}, line {number}: {str(error).rpartition(': ')[2]} is no number.{names}") from None
    return table


def kept_rows(table: Floats, skips: Skips, **faults: Bools | np.bool_) -> Floats:
    """Return the usable rows, sorted by the frame in column 0.

    Rows that are not finite, or are marked in one of the named `faults`, are counted in `skips`.
    """
    bad = np.zeros(len(table), bool)
    for reason, rows in {"NaN or infinity": ~np.isfinite(table).all(axis=1), **faults}.items():
        skips.update({f"rows with {reason.replace('_', ' ')}": int((rows & ~bad).sum())} if (rows & ~bad).any() else {})
        bad |= rows
    kept = table[~bad]
    # The order of a frame's rows must not decide between equals.
    return kept[np.lexsort(kept.T[::-1])]


def check_frames(path: Path, frames: Floats, first: int) -> None:
    """Raise `InputError` unless all frame numbers are whole numbers from `first` to `MAX_FRAME`."""
    if len(wrong := frames[(frames < first) | (frames > MAX_FRAME) | (frames != np.round(frames))]):
        raise InputError(f"{path}: frames are whole numbers from {first} to {MAX_FRAME:,}, not {wrong[0]:g}.")


def text_files(folder: Path) -> list[Path]:
    """Return the .txt and .csv files at any depth of a folder, except hidden ones."""
    files = (path for path in folder.rglob("*") if path.suffix.lower() in (".txt", ".csv") and path.is_file())
    return sorted(path for path in files if not any(part.startswith(".") for part in path.relative_to(folder).parts))
