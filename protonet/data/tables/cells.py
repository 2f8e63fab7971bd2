"""The numbers and ticks in a spreadsheet's cells."""

import re

from protonet.errors import InputError

_NUMBER = re.compile(r"([-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)\s*(%?)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_CHECKS = ["✓", "✔", "✔\ufe0f", "√", "☑", "☑\ufe0f", "✅"]
_YES = ["yes", "y", "true", "ja", "wahr", "oui", "vrai", "是", "有", "对", *_CHECKS]
_NO = ["no", "n", "false", "nein", "falsch", "non", "faux", "否", "无", "错", "❌", "✗", "✘", "☐"]
_CROSSES = ["x", "\N{MULTIPLICATION SIGN}"]
_TICKS = dict.fromkeys(_YES + _CROSSES, 1.0) | dict.fromkeys(_NO, 0.0)


def is_value(cell: str) -> bool:
    return cell.lower() in _TICKS or bool(_NUMBER.fullmatch(cell))


def number_in(cell: str) -> float | None:
    """Takes a comma for a decimal mark, which `check_marks` makes sure that it is."""
    if found := _NUMBER.fullmatch(cell):
        return float(found[1].replace(",", ".").replace("−", "-")) / (100 if found[2] else 1)
    return None


def ticks_for(cells: list[str]) -> dict[str, float]:
    """The value of each tick. A cross means yes, except in a table that has check marks too."""
    return _TICKS | dict.fromkeys(_CROSSES, 0.0) if set(cells) & set(_CHECKS) else _TICKS


def check_marks(cells: list[str], delimiter: str) -> None:
    """Refuses numbers in which a point or a comma could be read two ways."""
    commas, points = ([c for c in cells if mark in c and _NUMBER.fullmatch(c)] for mark in ",.")
    if commas and points:
        raise InputError("two_decimal_marks", comma=commas[0], point=points[0])
    # Where a point separates thousands, spreadsheets do not put commas between cells.
    doubtful = commas or (points if delimiter != "," else [])
    if doubtful and all(map(_THOUSANDS.fullmatch, doubtful)):
        raise InputError("ambiguous_number", value=doubtful[0])
