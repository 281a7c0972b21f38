"""Writes tables for people to open in a spreadsheet."""

from pathlib import Path

import polars as pl


def write_csv(table: pl.DataFrame, path: str | Path) -> None:
    """Write a table as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1")).write_csv(path, include_bom=True)
