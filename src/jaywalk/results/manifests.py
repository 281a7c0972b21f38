"""Writes the content of a result folder, and reads the manifest that says what the folder holds."""

import json
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jaywalk.core.errors import InputError
from jaywalk.results.folders import MANIFEST, replace_file, to_json, write_table

if TYPE_CHECKING:
    import polars as pl

FORMAT = 1
REPORT = "report.html"
LIBRARIES = ("jaywalk", "numpy", "numba", "openvino", "torch")
"""The distributions whose versions a manifest records, because they can change a result."""


def write_result(
    folder: Path,
    kind: str,
    summary: Mapping[str, Any],
    *,
    tables: "Mapping[str, pl.DataFrame] | None" = None,
    report: str | None = None,
    movable: bool = True,
) -> None:
    """Write a result's tables, its report and its manifest. The manifest comes last, and marks the folder as whole.

    Args:
        folder: An existing folder, such as the one that `new_folder` yields.
        kind: What the folder holds, such as `run` or `study`.
        summary: The result as JSON.
        tables: Each is stored as NAME.parquet.
        report: The HTML of the report, if there is one.
        movable: Whether the folder works under any name. If so, the summary's `out` is not stored.
    """
    for name, table in (tables or {}).items():
        write_table(folder / f"{name}.parquet", table)
    write_report(folder, report)
    content = {name: value for name, value in summary.items() if not (movable and name == "out")}
    header = {"format": FORMAT, "kind": kind, "versions": {name: version(name) for name in LIBRARIES}}
    replace_file(folder / MANIFEST, to_json(header | content).encode())


def write_report(folder: Path, report: str | None) -> None:
    """Write a folder's report from its HTML. With None, nothing is written."""
    if report is not None:
        replace_file(folder / REPORT, report.encode())


def read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    """Return a folder's manifest. Raise `InputError` unless it is of this kind and in a format that can be read."""
    path = folder / MANIFEST
    try:
        content = json.loads(path.read_bytes())
    except OSError:
        raise InputError(
            f"{folder} is not a {kind} folder: it has no {MANIFEST}. Make one with 'jaywalk {kind}'."
        ) from None
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}.") from None
    if not isinstance(content, dict) or content.get("kind") != kind:
        raise InputError(f"{folder} is not a {kind} folder. Make one with 'jaywalk {kind}'.")
    if content.get("format") != FORMAT:
        raise InputError(
            f"{path} has format {content.get('format')}, and this jaywalk reads {FORMAT}. Upgrade jaywalk."
        )
    return content
