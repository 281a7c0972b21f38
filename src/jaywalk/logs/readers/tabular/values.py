"""Turns a table's cells into numbers, times and ids."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import polars as pl

from jaywalk.core.errors import InputError
from jaywalk.logs.readers.tabular.cells import Cells
from jaywalk.logs.readers.tabular.columns import METRES, SECONDS

_NO_VALUE = ("nan", "-nan", "na", "n/a", "#n/a", "<na>", "nat", "null", "none", "-", "--")
_THOUSANDS = {
    ",": r"^-?\d{1,3}(,\d{3})+\.\d+$",
    r"\.": r"^-?\d{1,3}(\.\d{3})+,\d+$",
    "[ ']": r"^-?\d{1,3}([ ']\d{3})+([.,]\d+)?$",
}
"""Each separator of thousands, and the numbers in which it can be nothing else."""
_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y")
_UNIX_SECONDS = 1e8, 1e10
_STEPS = 0.004, 2.0
"""The shortest and the longest time between two rows of an object, s. Only one of s, ms, us and ns can fit them."""
_HOUR, _DAY, _LONGEST_PAUSE = 3600.0, 86_400.0, 30.0
_FRAME_STEP = 20
"""Whole numbers that rise by less may count frames."""


def _given(cells: Cells, field: str) -> pl.Series:
    text = cells.rows[field]
    return text.is_not_null() & ~text.str.to_lowercase().is_in(_NO_VALUE)


def numbers(cells: Cells, field: str) -> pl.Series:
    """Return a field as floats, which are null where a cell is empty or not finite, or the column is missing."""
    if field not in cells.columns:
        return pl.repeat(None, len(cells.rows), dtype=pl.Float64, eager=True)
    values = (text := cells.rows[field]).cast(pl.Float64, strict=False)
    if text.dtype == pl.String and values.null_count() > text.null_count():
        text = text.str.normalize("NFKC").str.replace("\N{MINUS SIGN}", "-")
        for mark, grouped in _THOUSANDS.items():
            text = text.str.replace_all(mark, "").zip_with(text.str.contains(grouped), text)
        places = cells.rows.select(pl.selectors.by_name(field, "x", "y", "latitude", "ahead", require_all=False))
        # Beside decimal points, a comma may as well group thousands.
        if not any(column.cast(pl.String).str.contains(r"\.\d*$").any() for column in places):
            text = text.str.replace(",", ".", literal=True)
        values = text.cast(pl.Float64, strict=False)
        if (wrong := values.is_null() & _given(cells, field)).any():
            advice = "Write numbers with one kind of decimal mark, and without units or thousands separators."
            raise cells.fault(wrong, field, f"which is no number. {advice}")
    return values.set(~values.is_finite().fill_null(True), None)


def unit_of(cells: Cells, field: str, units: Mapping[str, float]) -> float | None:
    """Return the SI value of the unit in a column's name, if it has one."""
    unit = cells.columns[field].unit if field in cells.columns else ()
    return next((units[word] for word in unit if word in units), None)


def metres(cells: Cells, field: str) -> pl.Series:
    """Return a field of lengths, m."""
    if field in cells.columns and {"px", "pixel", "pixels", "yd", "inch"} & {*cells.columns[field].unit}:
        raise InputError(f"{cells.path}: the column '{cells.columns[field].name}' must be in m, cm, mm, km or ft.")
    return numbers(cells, field) * (unit_of(cells, field, METRES) or 1.0)


def texts(cells: Cells, field: str) -> pl.Series:
    """Return ids or names as text. `1.0` is `1`, as it was before a program took the column for floats."""
    text = cells.rows[field]
    text = text.bin.encode("hex") if text.dtype == pl.Binary else text.cast(pl.String)
    distinct = text.unique().drop_nulls()
    clean = distinct.str.normalize("NFC").str.replace_all(r"\x1b\[[\d;]*m|\x00", "").str.replace_all(r"\p{Cc}+", " ")
    clean = clean.str.replace(r"^'([=+\-@])", "$1").str.replace(r"^(-?\d+)[.,]0+$", "$1")
    return text.replace(distinct, clean.set(clean.str.to_lowercase().is_in(("nan", "<na>", "null")), None))


def _unwrapped(seconds: pl.Series, period: float) -> pl.Series:
    """Count on where a clock starts again from zero. That leaves times near both ends, and a long gap between."""
    known = seconds.drop_nulls().unique().sort().to_numpy()
    gaps = np.diff(known)
    if not len(gaps) or gaps.max() < _LONGEST_PAUSE or known[0] + period - known[-1] > _STEPS[1]:
        return seconds
    return seconds + (seconds <= float(known[gaps.argmax()])).cast(pl.Float64) * period


def _dates(cells: Cells) -> pl.Series:
    """Return dates and times of day as seconds since 1970."""
    text = cells.rows["time"]
    distinct = text.filter(_given(cells, "time")).unique(maintain_order=True)
    clean = distinct.str.replace(r"(\d)T(\d)", "$1 $2").str.replace(r"(:\d\d),", "$1.").str.replace(r" ?(Z|UTC)$", "")
    clean = clean.str.replace(r"^(\d+:\d\d(\.\d+)?)$", "0:$1").str.replace(r"^(\d+:)", "1970-01-01 $1")
    forms = [f"{date} %H:%M:%S%.f{zone}" for date, zone in product(_DATES, ("", "%#z"))]

    def parsed(texts: pl.Series, form: str) -> pl.Series:
        return texts.str.to_datetime(form, time_unit="us", strict=False).dt.epoch("us") / 1e6

    def misfit(seconds: pl.Series) -> tuple[int, float]:
        # A drive that passes midnight shows whether the day or the month comes first. To any other it is all the same.
        return seconds.null_count(), float(seconds.std() or 0.0)  # type: ignore[arg-type]

    fitting = [form for form in forms if parsed(clean[:2], form).is_not_null().any()] or forms[:1]
    seconds = text.replace_strict(distinct, min((parsed(clean, form) for form in fitting), key=misfit), default=None)
    if (wrong := seconds.is_null() & _given(cells, "time")).any():
        raise cells.fault(wrong, "time", "which is no time. Write seconds, or dates as in 2024-01-31 14:05:09.250.")
    if distinct.str.contains(r"^\d+:\d\d([.,]\d+)?$").all():
        return _unwrapped(seconds, _HOUR)
    return _unwrapped(seconds, _DAY) if distinct.str.contains(r"^\d+:").all() else seconds


def _usual_step(values: pl.Series, ids: pl.Series) -> float:
    steps = pl.DataFrame({"id": ids, "time": values}).head(200_000).sort("id", "time")
    step = pl.col("time").diff().filter(pl.col("id") == pl.col("id").shift())
    return float(steps.select(step.filter(step > 0).median()).item() or 0.0)


def _time_unit(cells: Cells, values: pl.Series, ids: pl.Series) -> float:
    """Return the seconds in one unit of a column of times, by how quickly they rise."""
    step, name = _usual_step(values, ids), cells.columns["time"].name
    is_unix = values.is_between(*_UNIX_SECONDS).all()
    may_be_frames = (values == values.round()).all() and step < _FRAME_STEP and not (values > _UNIX_SECONDS[0]).all()
    fitting = [unit for unit in (1.0, 1e-3, 1e-6, 1e-9) if _STEPS[0] <= step * unit <= _STEPS[1]]
    if not step or (is_unix and step < _STEPS[0]):
        return 1.0
    if may_be_frames or not fitting:
        raise InputError(
            f"{cells.path}: {name} rises by {step:g} from one row of an object to the next, which leaves its unit "
            f"open. Name the column '{name} (s)' or '{name} (ms)', or give --rate HZ if it counts frames."
        )
    return fitting[0]


def seconds(cells: Cells, rate: float | None, ids: pl.Series | float) -> tuple[pl.Series, float]:
    """Return each row's time, s, and the seconds in one unit of its column.

    Numbers without a unit are told by how they rise for each of `ids`, unless that is the unit of a related table.
    """
    if not {"time", "frame"} & cells.columns.keys():
        raise cells.lacks("the time", "Name it 'time', or 'frame' if it counts frames.")
    if rate is not None:
        frames = numbers(cells, field := "frame" if "frame" in cells.columns else "time")
        if (wrong := frames != frames.round()).any():
            raise cells.fault(wrong, field, "which is no frame number. --rate is for tables that count frames.")
        return frames / rate, 1 / rate
    if "time" not in cells.columns:
        raise InputError(f"{cells.path} counts frames, and has no times. Give the frames a second with --rate HZ.")
    given = cells.rows["time"]
    if given.dtype == pl.Datetime:
        return given.dt.epoch("us") / 1e6, 1.0
    if given.dtype.is_temporal():
        return given.cast(pl.Duration("us")).cast(pl.Int64) / 1e6, 1.0
    if given.dtype == pl.String and given.head(100).str.contains(r"\d:\d").any():
        return _dates(cells), 1.0
    values = numbers(cells, "time")
    if "nanoseconds" in cells.columns:
        return values + numbers(cells, "nanoseconds") * 1e-9, 1.0
    unit = unit_of(cells, "time", SECONDS) or SECONDS.get(cells.columns["time"].name.lower())
    unit = unit or (ids if isinstance(ids, float) else _time_unit(cells, values, ids))
    return values * unit, unit
