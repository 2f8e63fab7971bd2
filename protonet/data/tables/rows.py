"""The rows of a CSV file, as spreadsheets save it."""

import csv
import io
import re

from bs4 import UnicodeDammit

from protonet.errors import InputError

Row = tuple[int, list[str]]
"""Its number in the spreadsheet, and its cells."""

# Any bytes pass for Windows-1252, but a word with no ASCII letter would be shown garbled.
_OTHER_SCRIPT = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80-\xff]{2,}+(?![A-Za-z])")


def decode(data: bytes, name: str) -> str:
    """The encoding that a byte-order mark gives, or else UTF-8, or else Excel's Windows-1252."""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    western = encoding == "windows-1252" and not _OTHER_SCRIPT.search(data)
    if "\0" in text or not (western or encoding.startswith("utf")):
        raise InputError("unknown_encoding", name=name)
    return text


def read_rows(text: str, delimiter: str, name: str) -> list[Row]:
    """The rows that are not blank."""
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(n, [cell.strip() for cell in row]) for n, row in enumerate(lines, 1)]
    except csv.Error as error:
        raise InputError("not_a_table", name=name, cause=error) from error
    return [(number, cells) for number, cells in rows if any(cells)]
