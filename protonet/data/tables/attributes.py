"""A table of classes by attributes, as spreadsheets save it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from protonet import limits
from protonet.data.dataset import name_key
from protonet.data.tables.cells import check_marks, is_value, number_in, ticks_for
from protonet.data.tables.rows import Row, decode, read_rows
from protonet.errors import InputError, Message
from protonet.images.picture import read_file

_TOTALS = (
    r"(grand |sub)?totals?|sum|summe|gesamt|somme|合计|总计|小计"
    r"|average|avg\.?|mean|mittelwert|durchschnitt|moyenne|promedio|平均值?"
)
_STATISTICS = r"median|min(imum)?|max(imum)?|count|std|st\.? ?dev|sd"
_NOTE = re.compile(r"(sources?|notes?|quelle|(数据)?来源|备?注)\s*[:\uff1a]", re.IGNORECASE)
_NAME_COLUMN = re.compile(r"(class|name|label|category|类别|名称)?", re.IGNORECASE)


@dataclass(frozen=True)
class Attributes:
    classes: list[str]
    names: list[str]
    values: Tensor  # (K, A)
    skipped: list[str] = field(default_factory=list)
    """One message for each row below the heading that is not a class."""

    def rows(self, classes: Sequence[str]) -> list[int]:
        """A name may differ from its row's in case, unless only case tells two classes apart."""
        asked = list(map(name_key, classes))
        places = {name_key(name): row for row, name in enumerate(self.classes)}
        spare: dict[str, list[int]] = {}
        for name in places.keys() - set(asked):
            spare.setdefault(name.casefold(), []).append(places[name])
        for name in asked:
            if name not in places and len(spare.get(name.casefold(), [])) == 1:
                places[name] = spare[name.casefold()].pop()
        if missing := [name for name in asked if name not in places]:
            raise InputError(
                "class_not_in_table",
                missing=", ".join(map(repr, missing[:5])),
                listed=", ".join(map(repr, self.classes[:3])),
            )
        return [places[name] for name in asked]

    def of(self, classes: Sequence[str]) -> Tensor:
        return self.values[self.rows(classes)]


def read_attributes(path: Path, known: Collection[str] = ()) -> Attributes:
    """A row for each class, with its name first, under a row that names the attributes.

    The `known` names are classes, even if they read like a total or a note.
    """
    text, name = read_text(path), str(path)
    start = "".join(text.splitlines(keepends=True)[:30])
    delimiter = max(";\t,", key=lambda mark: _likeness(read_rows(start, mark, name)))
    rows = read_rows(text, delimiter, name)
    try:
        return _attributes(rows, delimiter, {name_key(k).casefold() for k in known})
    except InputError as error:
        raise InputError("problem_with", name=path, problem=error.message) from error


def read_text(path: Path) -> str:
    return decode(read_file(path, limits.TABLE_BYTES), str(path))


def _likeness(rows: list[Row]) -> int:
    """How many of the rows read as a name and then values, perhaps after a row number."""
    return sum((_is_data(cells) or _is_data(cells[1:])) + (len(cells) > 1) for _, cells in rows)


def _is_data(cells: list[str]) -> bool:
    values = [cell for cell in cells[1:] if cell]
    return bool(values) and all(map(is_value, values))


def _attributes(rows: list[Row], delimiter: str, known: set[str]) -> Attributes:
    rows = _without_margins(rows)
    heading = _heading(rows)
    titles, body = rows[heading][1], rows[heading + 1 :]
    ticks = ticks_for([cell for _, cells in body for cell in cells[1:]])
    reasons = _notes(body, known)
    reasons |= _summaries([row for row in body if row[0] not in reasons], ticks, known)
    skipped = [
        f"row {n} of the table, {cells[0]!r}: {reasons[n]}" for n, cells in body if n in reasons
    ]
    body = [row for row in body if row[0] not in reasons]

    columns = {n: title for n, title in enumerate(titles) if n and title}
    for number, cells in body:
        if stray := [cell for n, cell in enumerate(cells) if n and cell and n not in columns]:
            raise InputError("value_without_attribute", row=number, value=repr(stray[0]))
    classes = _class_names(body)
    check_marks([cell for _, cells in body for cell in cells[1:]], delimiter)
    values = [_column(body, n, title, ticks) for n, title in columns.items()]
    table = torch.tensor(values, dtype=torch.float32).T.contiguous()
    return Attributes(classes, list(columns.values()), table, skipped)


def _without_margins(rows: list[Row]) -> list[Row]:
    """Rows of one length, without empty columns, or a first one that only numbers the rows."""
    width = max((len(cells) for _, cells in rows), default=0)
    limits.CLASSES.check(len(rows) - 1, Message("its_rows"))
    limits.ATTRIBUTES.check(width - 1, Message("its_columns"))
    used = [n for n in range(width) if any(n < len(cells) and cells[n] for _, cells in rows)]
    rows = [(number, [cells[n] if n < len(cells) else "" for n in used]) for number, cells in rows]
    names = [cells[1] for _, cells in rows if len(cells) > 2 and re.fullmatch(r"\d+\.?", cells[0])]
    if 2 * sum(bool(name) and not is_value(name) for name in names) > len(names):
        # A note, or the word "Total", may stand where the numbers do.
        return [(number, [cells[1] or cells[0], *cells[2:]]) for number, cells in rows]
    return rows


def _heading(rows: list[Row]) -> int:
    """The index of the row that names the attributes. Any rows before it are titles."""
    start = int(len(rows) > 1 and _is_title(rows[0][1], rows[1][1]))
    first = next((n for n in range(start, len(rows)) if _is_data(rows[n][1])), None)
    if first is None:
        raise InputError("table_without_classes")
    # A remark beside a class must not make its row the fullest.
    columns = {n for _, cells in rows[first:] for n, cell in enumerate(cells) if n and cell}
    fullness = {n: sum(bool(rows[n][1][column]) for column in columns) for n in range(start, first)}
    below = [cells for _, cells in rows[first + 1 :]]
    already_named = len(columns) in fullness.values()
    if below and not already_named and _only_looks_like_data(rows[first][1], below):
        return first
    if not any(fullness.values()):
        raise InputError("table_without_heading")
    return max(fullness, key=fullness.__getitem__)


def _is_title(cells: list[str], below: list[str]) -> bool:
    """Such as "Animals, 2024", which reads as a class but has a fuller row of words under it."""
    return sum(bool(cell) and not is_value(cell) for cell in below[1:]) > sum(map(bool, cells[1:]))


def _only_looks_like_data(cells: list[str], below: list[list[str]]) -> bool:
    """Attributes may be called x and y, or be numbered."""
    name, *titles = cells
    counting = [str(n) for n in range(len(cells))]
    if not all(titles) or len(set(titles)) < len(titles):
        return False
    return (
        bool(_NAME_COLUMN.fullmatch(name))
        or (len(titles) > 2 and titles in (counting[1:], counting[:-1]) and not name[0].isdigit())
        or (titles[:2] in (["x", "y"], ["X", "Y"]) and all(row[2] != titles[1] for row in below))
    )


def _notes(body: list[Row], known: set[str]) -> dict[int, str]:
    """By row number. A class may have no tick at all, so a bare row is not always a note."""
    last = max((number for number, cells in body if any(cells[1:])), default=0)
    numbers = {number for number, _ in body}
    gap = next(number for number in range(last, last + len(body) + 2) if number not in numbers)
    return {
        number: "a note, not a class"
        for number, (name, *values) in body
        if name_key(name).casefold() not in known
        and (
            _NOTE.match(name)
            or (number > last and (number > gap or re.search(r"^[*†]|[:=]|(\S+ ){3}", name)))
        )
        and (not _is_data([name, *values]) or not all(values))
    }


def _summaries(body: list[Row], ticks: dict[str, float], known: set[str]) -> dict[int, str]:
    """By row number. Such a row would otherwise become an unseen class, and win queries."""
    names = [name_key(cells[0]).casefold().rstrip(": ") for _, cells in body]
    end = len(body)
    while end and re.fullmatch(f"{_TOTALS}|{_STATISTICS}", names[end - 1]):
        end -= 1
    ends_in_total = any(re.fullmatch(_TOTALS, name) for name in names[end:])
    found = set(range(end, len(body))) if ends_in_total else set()

    # Elsewhere, and under names such as "dim sum", only the arithmetic can tell.
    suspects = [n for n, name in enumerate(names) if re.search(rf"\b({_TOTALS})\b", name)]
    if suspects:
        cells = [[ticks.get(c.lower(), number_in(c)) or 0 for c in row[1:]] for _, row in body]
        table, others = np.array(cells), np.ones(len(body), bool)
        others[[*suspects, *found]] = False
        whole = _sum_and_mean(table[others])
        for before, n in zip([-1, *suspects], suspects, strict=False):
            summaries = [*whole, *_sum_and_mean(table[before + 1 : n])]
            if any(np.allclose(table[n], summary, 0.01, 0.05) for summary in summaries):
                found.add(n)
    return {body[n][0]: "a total or average, not a class" for n in found if names[n] not in known}


def _sum_and_mean(rows: np.ndarray) -> list[np.ndarray]:
    return [rows.sum(axis=0), rows.mean(axis=0)] if len(rows) > 1 else []


def _class_names(body: list[Row]) -> list[str]:
    seen: dict[str, int] = {}
    for number, (name, *_) in body:
        if not name:
            raise InputError("row_without_name", row=number)
        if (earlier := seen.setdefault(name_key(name), number)) != number:
            raise InputError("class_described_twice", first=earlier, second=number, name=repr(name))
    return list(seen)


def _column(body: list[Row], column: int, name: str, ticks: dict[str, float]) -> list[float]:
    cells = [row[column].lower() for _, row in body]
    # A blank is "no" among ticks. Among measurements it is unknown, which is not zero.
    if set(cells) <= {"", "-", "1", *ticks}:
        ticks = ticks | {"": 0, "-": 0}
    values = []
    for (number, _), cell in zip(body, cells, strict=True):
        value = ticks.get(cell, number_in(cell))
        if value is None or abs(value) > 1e15:
            found_text = repr(cell[:40]) if cell else "a blank"
            raise InputError("not_a_number", row=number, attribute=repr(name), value=found_text)
        values.append(value)
    return values
