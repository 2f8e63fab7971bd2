"""Results go to stdout, and everything else to stderr."""

import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from protonet.errors import InputError


def tell(message: str) -> None:
    print("\n".join(map(_inert, message.split("\n"))), file=sys.stderr)


def tell_skipped(messages: Iterable[str]) -> None:
    for message in messages:
        tell(f"skipped {message}")


def tell_errors(messages: Collection[str]) -> int:
    """Returns the exit code."""
    for message in messages:
        tell(f"error: {message}")
    return 1 if messages else 0


def print_table(rows: Sequence[Sequence[str]]) -> None:
    cells = [[_inert(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def check_destination(path: Path) -> None:
    """Before the work, rather than after it."""
    if path.is_dir():
        raise InputError(f"{path}: a folder; name a file")
    path.parent.mkdir(parents=True, exist_ok=True)


def _inert(text: str) -> str:
    """A file's name must not be able to steer the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
