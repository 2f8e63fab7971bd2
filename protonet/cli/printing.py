"""Results go to stdout, and everything else to stderr."""

import math
import sys
import unicodedata
from collections.abc import Collection, Iterable, Sequence

METHOD_TITLES = {"euclidean": "Euclidean", "nearest": "nearest neighbour", "linear": "linear probe"}

_MOST_ALIKE = 20


def print_message(message: str) -> None:
    print(_inert_lines(message), file=sys.stderr)


def print_skipped(messages: Iterable[str]) -> None:
    """Prints a few messages for each reason, so that thousands do not hide the results."""
    by_reason: dict[str, list[str]] = {}
    for message in messages:
        by_reason.setdefault(message.rpartition(": ")[2], []).append(message)
    for reason, alike in by_reason.items():
        for message in alike[:_MOST_ALIKE]:
            print_message(f"skipped {message}")
        if len(alike) > _MOST_ALIKE:
            print_message(f"skipped {len(alike) - _MOST_ALIKE:,} more: {reason}")


def print_errors(messages: Collection[str]) -> int:
    """Returns the exit code."""
    for message in messages:
        print_message(f"error: {message}")
    return 1 if messages else 0


def print_table(rows: Sequence[Sequence[str]]) -> None:
    cells = [[_inert(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (c + " " * (width - _width(c)) for c, width in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())


def print_result(text: str) -> None:
    print(_inert_lines(text))


def interval_text(interval: Sequence[float]) -> str:
    """Rounds outwards, as the page does, so that the interval claims no more than it knows."""
    low, high = (round(100 * end, 6) for end in interval)
    return f"{math.floor(low)} to {math.ceil(high)}%"


def _width(text: str) -> int:
    """Returns the columns that a terminal gives the text. A Chinese character takes two."""
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def _inert_lines(text: str) -> str:
    return "\n".join(map(_inert, text.split("\n")))


def _inert(text: str) -> str:
    """Escapes control characters, so that a file's name cannot steer the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
