"""Joins the tables of a drive's labels, and tells the ego from the objects."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from jaywalk.core.errors import InputError
from jaywalk.logs.readers.cleaning import with_kinds
from jaywalk.logs.readers.tabular import headings
from jaywalk.logs.readers.tabular.cells import Cells, where
from jaywalk.logs.readers.tabular.classes import VAGUE_KINDS, VEHICLES, are_vague
from jaywalk.logs.readers.tabular.columns import SECONDS, words
from jaywalk.logs.readers.tabular.files import holds_ego
from jaywalk.logs.readers.tabular.headings import Convention
from jaywalk.logs.readers.tabular.places import (
    RELATIVE_ADVICE,
    from_ego_frame,
    going_sideways,
    in_metres,
    seem_relative,
)
from jaywalk.logs.readers.tabular.rows import Remarks, bodies, with_usual_sizes
from jaywalk.logs.readers.tabular.values import numbers, seconds, texts, unit_of
from jaywalk.scenarios.conditions import EGO
from jaywalk.scenarios.drives.record import MAX_DRIVE_SECONDS, SIZE

_EGO_NAMES = {"ego", "av", "sdc", "hero", "host", "self", "egovehicle", "egocar", "vut"}
_LONGEST_GAP = 2.0
_MOST_BLANK, _FEW_ROWS = 0.4, 10
"""If this share of the rows lacks a time or an id, skipping them would leave another drive."""
_SAME_PLACE = 0.5
"""Two rows of one id and time that lie closer are one label, m."""
_FASTEST, _LEAP = 90.0, 10.0
"""No ego is faster, m/s, beyond the jumps of its position, m."""


class Labels(NamedTuple):
    """A drive's motion in the world frame, with what it takes to read its detections in the same way."""

    ego: pl.DataFrame
    objects: pl.DataFrame
    start: float
    """The ego's first time as the table has it, s."""
    time_unit: float
    origin: tuple[float, float] | None
    """The longitude and latitude of the world's origin, if the table is in degrees."""
    convention: Convention


def _is_ego_name(names: pl.Series) -> pl.Series:
    return names.is_in([name for name in names.drop_nulls().unique() if "".join(words(name)) in _EGO_NAMES])


def _with_one_spelling(ids: pl.Series, times: pl.Series, remarks: Remarks) -> pl.Series:
    """Join ids such as `Ego` and `ego`, or `007` and `7`, unless they are there at the same time."""
    plain = pl.col("id").str.normalize("NFKC").str.to_lowercase().str.strip_chars_start("0").str.strip_chars_end(".")
    spellings = ids.alias("id").value_counts().drop_nulls().sort("count", "id", descending=True)
    alike = spellings.with_columns(usual=pl.first("id").over(plain)).filter(pl.col("usual").is_duplicated())
    if not len(alike):
        return ids
    rows = pl.DataFrame({"id": ids, "time": times}).join(alike, on="id").unique(["id", "time"])
    apart = rows.filter(pl.struct("usual", "time").is_duplicated())
    alike = alike.join(apart, on="usual", how="anti", maintain_order="left").filter(pl.col("id") != pl.col("usual"))
    if len(alike):
        remarks.notes.append(
            f"Ids that are spelt alike are one object, as {alike['id'][0]!r} and {alike['usual'][0]!r}."
        )
    return ids.replace(alike["id"], alike["usual"])


def _rows_of(cells: Cells, are_poses: bool, rate: float | None, remarks: Remarks) -> tuple[pl.DataFrame, float]:
    """Return one file's usable rows, with those `marked` that say that they are the ego's, and its unit of time."""
    has_ids = "id" in cells.columns and not are_poses
    if not (has_ids or are_poses or holds_ego(cells.path)):
        raise cells.lacks("the id", "Name it 'id'. Detections, which have none, go in --detections.")
    ids = texts(cells, "id") if has_ids else pl.repeat(EGO, len(cells.rows), eager=True)
    times, unit = seconds(cells, rate, ids)
    ids = _with_one_spelling(ids, times, remarks)
    marked = _is_ego_name(ids)
    if "class" in cells.columns:
        marked |= _is_ego_name(texts(cells, "class"))
    elif not marked.all():
        raise cells.lacks("the class", "Name it 'class', with words such as car and pedestrian.")
    if "is_ego" in cells.columns:
        marked |= texts(cells, "is_ego").str.to_lowercase().is_in(("1", "true", "yes"))
    if not (rate or unit == 1 or unit_of(cells, "time", SECONDS)):
        remarks.notes.append(f"The times of {cells.path.name} are taken to be in units of {unit:g} s.")
    visible = cells.rows.get_column("visible", default=times.clear(len(times))).cast(pl.Float64, strict=False)
    rows = bodies(
        cells,
        remarks,
        time=times,
        id=ids,
        marked=marked.fill_null(False),
        is_vague=are_vague(cells) if "class" in cells.columns else pl.lit(False),
        visible=visible if visible.is_between(0, 1).all() else visible.clear(len(visible)),
    )
    for name in ("time", "id", "x", "y"):
        if rows[name].is_null().all():
            raise InputError(f"{cells.path} has no rows" + f" with a value for {name}" * bool(len(rows)) + ".")
    placed = rows.filter(pl.col("x").is_not_null() & pl.col("y").is_not_null())
    for name in ("time", "id"):
        if len(blank := placed.filter(pl.col(name).is_null())) > max(len(placed) * _MOST_BLANK, _FEW_ROWS):
            raise InputError(
                f"{where(cells.path, blank['line'][0])}: there is no {name}, as in {len(blank):,} of {len(placed):,} "
                f"rows. Write the {name} in every row, also where cells were merged."
            )
    lacking = pl.any_horizontal(pl.col("time", "id", "x", "y").is_null())
    return remarks.without(rows, "without a time, an id or a position", lacking), unit


def _with_own_ids(parts: list[pl.DataFrame], paths: list[Path]) -> list[pl.DataFrame]:
    """If files number their objects apart, put before each id the words that set its file's name apart."""
    if len(with_ego := [path for part, path in zip(parts, paths, strict=True) if EGO in part["id"]]) > 1:
        raise InputError(f"both {with_ego[0]} and {with_ego[1]} hold an ego. If each is a drive, give one of them.")
    ids = pl.concat([part["id"].unique() for part in parts])
    if ids.n_unique() == len(ids):
        return parts
    names = [words(str(path.with_suffix(""))) for path in paths]
    prefixes = ["".join(f"{word}-" for word in name if not all(word in other for other in names)) for name in names]
    return [
        part.with_columns(id=pl.when(pl.col("id") != EGO).then(pl.lit(prefix) + pl.col("id")).otherwise("id"))
        for part, prefix in zip(parts, prefixes, strict=True)
    ]


def _is_repeat() -> pl.Expr:
    return (pl.col("id") == pl.col("id").shift()) & (pl.col("time") == pl.col("time").shift())


def _moved() -> pl.Expr:
    return (pl.col("x").diff() ** 2 + pl.col("y").diff() ** 2).sqrt()


def _sorted(rows: pl.DataFrame) -> pl.DataFrame:
    """Sort by id and time. Where each class has its own numbers, an id gets its kind before it."""
    rows = rows.sort("id", "time", "x", "y")
    if len(shared := rows.filter(_is_repeat() & (pl.col("kind") != pl.col("kind").shift()) & (_moved() > 0))):
        apart = pl.when(pl.col("id").is_in(shared["id"].unique().implode())).then(pl.format("{}-{}", "kind", "id"))
        return rows.with_columns(id=apart.otherwise("id")).sort("id", "time", "x", "y")
    return rows


def _ego_id(rows: pl.DataFrame, given: str | None, log: Path) -> str:
    actors = rows.group_by("id").agg(pl.col("marked").any(), pl.col("kind").is_in(VEHICLES).any(), rows=pl.len())
    ids = actors["id"].to_list()
    if given is None:
        found = [EGO] if EGO in ids else actors.filter("marked")["id"].to_list()
    else:
        number = given.removesuffix(".0").lstrip("0").lower()
        found = [given] if given in ids else [each for each in ids if each.lstrip("0").lower() == number]
    if len(found) == 1:
        return str(found[0])
    vehicles = found or actors.filter("kind").sort("rows", "id", descending=[True, False])["id"].to_list()
    problem = "has several egos" if found else "does not say which id is the ego" if given is None else ""
    advice = f"Choose one with --ego ID, such as: {', '.join(sorted(vehicles[:8]))}." if vehicles else "It has no car."
    apart = " If the ego is in another file, give the folder of both, or that file as --poses." * (not found)
    raise InputError(f"{log} {problem or f'has no id {given!r}'}. {advice}{apart}")


def first_leap(ego: pl.DataFrame) -> dict[str, Any] | None:
    """Return the first row that no car could have reached, with how far it `moved`, m, and how long it `waited`, s."""
    excess = pl.col("moved") - _FASTEST * pl.col("waited")
    steps = ego.with_columns(moved=_moved(), waited=pl.col("time").diff())
    return next(
        steps.filter((excess > _LEAP) | (excess > 0) & ((excess > 0).mean() > 0.25)).iter_rows(named=True), None
    )


def _check_ego(ego: pl.DataFrame, rows: pl.DataFrame, path: Path, remarks: Remarks) -> None:
    """Raise `InputError` if the ego's motion shows that a unit or a row is wrong."""
    if (length := ego["time"][-1]) > MAX_DRIVE_SECONDS + 0.5:
        raise InputError(
            f"{path}: the ego's times span {length:,.0f} s, from line {ego['line'][0]} to line {ego['line'][-1]}, and "
            f"a drive may last {MAX_DRIVE_SECONDS:,.0f} s. Check those times and their unit, or split the table."
        )
    if ego["are_relative"].any():
        raise InputError(f"{path}: the ego needs a position in the world, as 'x' and 'y'.")
    if leap := first_leap(ego):
        line, moved, waited = leap["line"], leap["moved"], leap["waited"]
        raise InputError(
            f"{where(path, line)}: the ego moves {moved:,.1f} m in {waited:.3g} s. Mend that row, or give the units "
            "in the names of the columns, as in 'time (s)' and 'x (cm)'."
        )
    if (gap := np.diff(ego["time"]).max(initial=0)) > _LONGEST_GAP:
        remarks.notes.append(f"The ego has no rows for up to {gap:.1f} s, and goes straight through such gaps.")
    places = rows.select("x", "y").to_numpy()
    if 0 < np.ptp(places, axis=0).max() < 1 and np.abs(places).max() > 1:
        raise InputError(
            f"{path}: all positions lie within 1 m. If they are degrees, name the columns 'longitude' and 'latitude'."
        )


def _with_headings(rows: pl.DataFrame, cells: Cells, remarks: Remarks) -> tuple[pl.DataFrame, Convention]:
    """Return one file's rows with headings in radians. They are null only for what has none and never moves."""
    velocity, is_ego = headings.velocities(rows), (rows["id"] == EGO).to_numpy()
    ways = np.where(rows["are_relative"].to_numpy(), np.nan, headings.directions(velocity))
    # Programs write zero for a heading that they do not know.
    is_blank = (pl.col("heading") == 0).all() & (pl.col("way").cos() < 0.7).any() & (pl.col("id") != EGO).all()
    is_blank |= (pl.col("heading") == 0).all() & ((pl.col("way").sin().abs() > 0.7).mean() > 0.5)
    given = rows.select("id", "heading", way=pl.Series(ways).fill_nan(None))
    on_foot = rows["kind"].is_in(("adult", "child")).fill_null(False)
    blank = given.select(is_blank.over("id").fill_null(False)).to_series() & (on_foot | (rows["heading"] == 0).all())
    turns = (np.abs(np.sin(ways[is_ego])) > 0.5).sum() > _FEW_ROWS
    blank |= pl.Series(is_ego & turns & (rows["heading"].filter(is_ego) == 0).all())
    values = rows["heading"].set(blank, None).to_numpy()
    convention = headings.best_convention(headings.conventions(cells, values), values, ways, is_ego)
    found = convention.radians(values)
    is_askew = headings.turn(found, ways, math.pi) > math.pi / 6
    if (is_askew & is_ego).sum() > max((np.isfinite(found + ways) & is_ego).sum() / 3, 2):
        row = rows.row(int(np.argmax(is_askew & is_ego)), named=True)
        raise InputError(
            f"{where(cells.path, row['line'])}: the ego's heading is {row['heading']:g}, and it moves at "
            f"{math.degrees(ways[is_askew & is_ego][0]):.0f} degrees from x. No unit or sense of rotation makes its "
            "headings fit. Mend them, or remove the column, so that the direction of travel is taken."
        )
    if convention != Convention():
        remarks.notes.append(f"The headings of {cells.path.name} are taken to be {convention}.")
    if np.isnan(found).any():
        remarks.notes.append(f"Where {cells.path.name} has no heading, the direction of travel is taken.")
    ways[is_ego] = headings.facing(ways[is_ego], rows.select("x", "y").to_numpy()[is_ego], velocity[is_ego])
    return headings.filled(rows.with_columns(heading=pl.Series(found).fill_nan(None)), ways), convention


def _check_world_frame(objects: pl.DataFrame, ego: pl.DataFrame, files: list[Cells]) -> None:
    if not ego.select("x", "y").to_numpy().any():
        cells = files[ego["file"][0]]
        if (numbers(cells, "speed").filter(cells.rows["line"].is_in(ego["line"].implode())) > 1).any():
            raise InputError(f"{cells.path}: the ego has a speed, but stays at 0, 0. Give its way in the world.")
    if seem_relative(objects := objects.filter(~pl.col("are_relative")), ego):
        raise InputError(f"{files[0].path}: the objects' positions seem to be in the ego's frame. {RELATIVE_ADVICE}")
    if len(askew := going_sideways(objects)):
        raise InputError(
            f"{where(files[askew['file'][0]].path, askew['line'][0])}: the id {askew['id'][0]!r} moves across its "
            "heading, as most vehicles here do. Measure their headings as the ego's, or leave them empty."
        )


def read_labels(
    log: Path, files: list[Cells], poses: Cells | None, ego_id: str | None, rate: float | None, remarks: Remarks
) -> Labels:
    """Read the tables of one drive. `poses` holds the ego alone."""
    files = [*files, *filter(None, [poses])]
    parts, units = zip(*(_rows_of(cells, cells is poses, rate, remarks) for cells in files), strict=True)
    if poses:
        is_ego = pl.col("marked") | (pl.col("id") == (ego_id or EGO))
        parts = (
            *(remarks.without(part, "of the ego that its poses replace", is_ego) for part in parts[:-1]),
            parts[-1],
        )
    named = _with_own_ids(list(parts), [cells.path for cells in files])
    rows = _sorted(pl.concat(part.with_columns(file=pl.lit(index, pl.UInt8)) for index, part in enumerate(named)))
    del parts, named
    if (ego_id := _ego_id(rows, EGO if poses else ego_id, log)) != EGO:
        rows = rows.with_columns(pl.col("id").replace({ego_id: EGO, EGO: f"other {EGO}"}))
    first, origin = rows.filter(id=EGO).row(0, named=True), None
    if rows["are_degrees"].any():
        if not rows.select((pl.col("are_degrees") | pl.col("are_relative")).all()).item():
            raise InputError(f"{log}: some tables are in degrees, and others in metres. Give all in the same way.")
        rows = in_metres(rows, *(origin := (first["x"], first["y"])))
        remarks.notes.append(f"x points east and y north, from latitude {origin[1]:.6f}, longitude {origin[0]:.6f}.")
    rows = rows.with_columns((pl.col("time") - first["time"]).round(6))
    if len(clash := rows.with_columns(other=pl.col("line").shift()).filter(_is_repeat() & (_moved() > _SAME_PLACE))):
        row = clash.row(0, named=True)
        raise InputError(
            f"{where(files[row['file']].path, row['line'])}: the id {row['id']!r} is in another place at the same "
            f"time in line {row['other']}. Give each object its own id, and each time all of its digits."
        )
    rows = remarks.without(rows, "that repeat an id and a time", _is_repeat())
    _check_ego(rows.filter(id=EGO), rows, files[first["file"]].path, remarks)

    turned = [_with_headings(rows.filter(file=index), cells, remarks) for index, cells in enumerate(files)]
    rows = pl.concat(part for part, _ in turned)
    ego, objects = rows.filter(id=EGO).with_columns(pl.col("heading").fill_null(0.0)), rows.filter(pl.col("id") != EGO)
    is_outside = ~pl.col("time").is_between(0, ego["time"][-1])
    if len(objects) and objects.select(is_outside.all()).item():
        raise InputError(f"{log}: no object is there while the ego is. Do all rows count time in the same way?")
    objects = remarks.without(objects, "from before or after the ego's", is_outside)
    return Labels(ego, _completed(objects, ego, files, remarks), first["time"], units[0], origin, turned[0][1])


def _completed(objects: pl.DataFrame, ego: pl.DataFrame, files: list[Cells], remarks: Remarks) -> pl.DataFrame:
    """Return the objects in the world frame, each with a kind, a heading and a size."""
    for name in ("kind", *SIZE):
        if objects[name].has_nulls():
            objects = objects.with_columns(pl.col(name).forward_fill().backward_fill().over("id"))
    if len(unnamed := objects.filter(pl.col("kind").is_null())):
        row = unnamed.row(0, named=True)
        raise InputError(f"{where(files[row['file']].path, row['line'])}: the id {row['id']!r} has no class.")
    _check_world_frame(objects, ego, files)
    if objects["are_relative"].any():
        objects = from_ego_frame(objects, ego, objects["are_relative"])
        objects = headings.filled(objects, headings.directions(headings.velocities(objects)))
    objects = with_usual_sizes(headings.along_route(objects, ego), "Objects", remarks)
    kind = pl.when("is_vague").then(pl.col("kind").replace(VAGUE_KINDS)).otherwise("kind")
    return with_kinds(objects.with_columns(kind=kind)) if objects["is_vague"].any() else objects
