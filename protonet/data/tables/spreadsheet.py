"""Rows as CSV, in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import TextIO

Cell = str | float


def write_csv(rows: Iterable[Sequence[Cell]], file: TextIO, line_end: str = "\r\n") -> None:
    csv.writer(file, lineterminator=line_end).writerows(map(inert_cell, row) for row in rows)


def csv_file(rows: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO()
    write_csv(rows, text)
    return text.getvalue().encode("utf-8-sig", "replace")  # unmarked, Excel misreads Chinese


def inert_cell(value: Cell) -> Cell:
    """Quotes text that starts like a formula, which a spreadsheet would run."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value
