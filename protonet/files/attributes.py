"""A table of classes by attributes, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from charset_normalizer import from_bytes
from torch import Tensor

from protonet import limits
from protonet.errors import InputError
from protonet.files.collection import name_key
from protonet.pictures.picture import read_file

Row = tuple[int, list[str]]
"""Its number in the spreadsheet, and its cells."""

_NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)\s*(%?)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_TOTAL = re.compile(r"\b(totals?|sum|summe|average|mean)\b|合计|总计", re.IGNORECASE)
_TICKS = dict.fromkeys(["yes", "y", "true", "x", "✓"], 1.0) | dict.fromkeys(["no", "n", "false"], 0)


@dataclass(frozen=True)
class Attributes:
    classes: list[str]
    names: list[str]
    values: Tensor  # (K, A)

    def rows(self, classes: Sequence[str]) -> list[int]:
        places = {name_key(name): row for row, name in enumerate(self.classes)}
        if missing := [name for name in classes if name_key(name) not in places]:
            raise InputError(
                f"the attribute table has no row for {', '.join(map(repr, missing[:5]))}; "
                f"its classes start {', '.join(map(repr, self.classes[:3]))}"
            )
        return [places[name_key(name)] for name in classes]

    def of(self, classes: Sequence[str]) -> Tensor:
        return self.values[self.rows(classes)]


def read_attributes(path: Path) -> Attributes:
    """A row for each class, with its name first, under a row that names the attributes."""
    text = read_text(path)
    try:
        delimiter = max(";\t,", key=lambda mark: _likeness(text, mark))
        return _attributes(_rows(text, delimiter), delimiter)
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from error


def read_text(path: Path) -> str:
    data = read_file(path, limits.TABLE_BYTES)
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise InputError(f"{path}: not text; save it as CSV UTF-8")
    return str(text)


def _rows(text: str, delimiter: str) -> list[Row]:
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    rows = [(n, [cell.strip() for cell in row]) for n, row in enumerate(lines, 1)]
    return [(number, cells) for number, cells in rows if any(cells)]


def _likeness(text: str, delimiter: str) -> int:
    """How many of the first rows read as a name and then values."""
    rows = _rows("".join(text.splitlines(keepends=True)[:30]), delimiter)
    return sum(_is_data(cells) + (len(cells) > 1) for _, cells in rows)


def _is_data(cells: list[str]) -> bool:
    values = [cell for cell in cells[1:] if cell]
    return bool(values) and all(_NUMBER.fullmatch(v) or v.lower() in _TICKS for v in values)


def _is_title(cells: list[str], below: list[str]) -> bool:
    """Such as "Animals, 2024", which reads as a class but has a fuller row of words under it."""
    words = [cell for cell in below[1:] if cell and not _is_data(["", cell])]
    return len(words) > sum(map(bool, cells[1:]))


def _attributes(rows: list[Row], delimiter: str) -> Attributes:
    width = max((len(cells) for _, cells in rows), default=0)
    limits.CLASSES.check(len(rows) - 1, "its rows")
    limits.ATTRIBUTES.check(width - 1, "its columns")
    used = [n for n in range(width) if any(n < len(cells) and cells[n] for _, cells in rows)]
    rows = [(number, [cells[n] if n < len(cells) else "" for n in used]) for number, cells in rows]
    # Above the values, the fullest row names the attributes; any before it are titles.
    rows = rows[1:] if len(rows) > 1 and _is_title(rows[0][1], rows[1][1]) else rows
    first = next((n for n, (_, cells) in enumerate(rows) if _is_data(cells)), None)
    if first is None:
        raise InputError(
            "no row has a class's name in its first column, and then only numbers or yes and no"
        )
    counting = [str(n) for n in range(len(used))]
    if len(used) > 3 and rows[first][1][1:] in (counting[1:], counting[:-1]):
        first += 1
    heading = max(range(first), key=lambda n: (sum(map(bool, rows[n][1][1:])), -n), default=None)
    if heading is None or not any(rows[heading][1][1:]):
        raise InputError("a row above the classes must name the attributes")
    columns = [n for n, name in enumerate(rows[heading][1]) if n and name]
    body = rows[heading + 1 :]
    for number, cells in body:
        if any(cell for n, cell in enumerate(cells) if n and n not in columns):
            raise InputError(f"row {number} has a value under no attribute's name")
    classes = _class_names(body)
    _check_marks([cell for _, cells in body for cell in cells[1:]], delimiter)
    names = [rows[heading][1][n] for n in columns]
    values = [_column(body, n, name) for n, name in zip(columns, names, strict=True)]
    table = torch.tensor(values, dtype=torch.float32).T.contiguous()
    kept = len(classes) - _ends_in_total(classes, table)
    return Attributes(classes[:kept], names, table[:kept])


def _ends_in_total(classes: list[str], table: Tensor) -> bool:
    """Such a row would otherwise become an unseen class, and win queries."""
    summaries = (table[:-1].sum(dim=0), table[:-1].mean(dim=0))
    return bool(_TOTAL.search(classes[-1])) and any(
        torch.isclose(table[-1], summary, rtol=0.01, atol=0.01).any() for summary in summaries
    )


def _class_names(body: list[Row]) -> list[str]:
    seen: dict[str, int] = {}
    for number, (name, *_) in body:
        if not name:
            raise InputError(f"row {number} has no class name")
        if (earlier := seen.setdefault(name_key(name), number)) != number:
            raise InputError(f"rows {earlier} and {number} both describe {name!r}")
    return [cells[0] for _, cells in body]


def _check_marks(cells: list[str], delimiter: str) -> None:
    commas, points = ([c for c in cells if mark in c and _NUMBER.fullmatch(c)] for mark in ",.")
    if commas and points:
        raise InputError(
            f"it has both {commas[0]} and {points[0]}; "
            "use one decimal mark, and no thousands separator"
        )
    doubtful = commas or (points if delimiter == ";" else [])
    if doubtful and all(map(_THOUSANDS.fullmatch, doubtful)):
        raise InputError(
            f"{doubtful[0]} could have a decimal mark or a thousands separator; "
            "save it without separators, or with another number of decimals"
        )


def _column(body: list[Row], column: int, name: str) -> list[float]:
    cells = [row[column].lower() for _, row in body]
    # A blank is "no" among ticks. Among measurements it is unknown, which is not zero.
    ticks = _TICKS | ({"": 0} if set(cells) <= {"", "1", *_TICKS} else {})
    values = []
    for (number, _), cell in zip(body, cells, strict=True):
        found = _NUMBER.fullmatch(cell)
        value = float(found[1].replace(",", ".")) / (100 if found[2] else 1) if found else None
        value = ticks.get(cell, value)
        if value is None or abs(value) > 1e15:
            found_text = repr(cell[:40]) if cell else "a blank"
            raise InputError(f"row {number}, {name!r}: {found_text} is not a usable number")
        values.append(value)
    return values
