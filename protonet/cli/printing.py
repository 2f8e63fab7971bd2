"""Results go to stdout, and everything else to stderr."""

import sys
from collections.abc import Collection, Iterable, Sequence

_MOST_ALIKE = 20


def print_message(message: str) -> None:
    print("\n".join(map(_inert, message.split("\n"))), file=sys.stderr)


def print_skipped(messages: Iterable[str]) -> None:
    """A split of thousands of pictures must not scroll the results away."""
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
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _inert(text: str) -> str:
    """A file's name must not be able to steer the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
