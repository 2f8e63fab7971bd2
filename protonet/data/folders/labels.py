"""The classes of pictures that share a folder, from a table of labels or from their names."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from protonet import limits
from protonet.data.folders.names import split_path, suffix
from protonet.data.folders.tree import Tree
from protonet.data.tables.rows import decode, read_rows

_TEACHABLE_MACHINE = re.compile(r"(.+)-!-\d+")
_LABELLED = [
    re.compile(r"(.+?)[ ._(-]+\d+(?:[ ._)-].*)?"),  # cat.1, cat (2), cat_3_flipped
    re.compile(r"(.+?)[ ._(-]+\d+\)?"),  # Class 1_004
    re.compile(r"(\D+)\d+"),  # cat1
    re.compile(r"(?:.*\D)?\d+[ ._-]+(\D+)"),  # 001_cat, img_001_cat
    re.compile(r"([^\d_]+)_[0-9a-z]+"),  # cat_a, cat_f3b9
]
# Cameras and programs number their files after these words.
_AUTOMATIC = re.compile(
    r"(img|image|images|mvimg|dsc[fn]?|dcim|pxl|p|dji|gopr|win|vid|photo|foto|pic|picture|scan"
    r"|screen ?shot|capture|bildschirmfoto|frame|file|download|untitled|unnamed|whatsapp|signal"
    r"|fb|received|mmexport|微信图片|屏幕截图|截屏|截图|图片|照片)(?![a-z]).*",
    re.IGNORECASE,
)
_OTHER_TABLE = re.compile(r"submission|(?<![a-z])(test|val)", re.IGNORECASE)
_LABEL_COLUMN = re.compile(
    r"(label|class|category|breed|species|target)s?([ _]?name)?|类别|标签", re.I
)


def is_table(path: str) -> bool:
    return suffix(path) in (".csv", ".tsv")


def teachable_machine_labels(paths: Sequence[str]) -> dict[str, str]:
    """Its project file is a zip of CLASS-!-NUMBER.jpg and manifest.json."""
    found = {path: _TEACHABLE_MACHINE.fullmatch(_stem(path)) for path in paths}
    return {path: match[1].strip() for path, match in found.items() if match and match[1].strip()}


def labels_in_names(paths: Sequence[str]) -> dict[str, str]:
    """Empty unless most names are a word and a number, and the words make several classes."""
    for pattern in _LABELLED:
        found = {path: pattern.fullmatch(_stem(path)) for path in paths}
        words = {path: match[1].strip(" ._-") for path, match in found.items() if match}
        labels = {
            path: word
            for path, word in words.items()
            if any(map(str.isalpha, word)) and not _AUTOMATIC.fullmatch(word)
        }
        names = set(labels.values())
        numbers = {_stem(path).replace(word, "", 1) for path, word in labels.items()}
        # Downloads have a word and a number too, but neither is repeated.
        meant = len(labels) >= 2 * min(len(names), len(numbers))
        if len(names) > 1 and 2 * len(labels) > len(paths) and meant:
            return labels
    return {}


def labels_in_tables(
    tree: Tree, paths: Sequence[str], aside: Collection[str]
) -> dict[str, set[str]] | None:
    """Each picture's labels, or None if no table is about these pictures.

    A row has a picture's name, and its class in a column or as a 1 under the class's name.
    `aside` names the splits whose tables and rows do not count.
    """
    labels: dict[str, set[str]] | None = None
    by_name: dict[str, list[str]] = {}
    for path in paths:
        for name in {split_path(path)[-1], _stem(path)}:
            by_name.setdefault(name, []).append(path)
    for table in filter(is_table, tree.files):
        file = tree.files[table]
        # These would be about other pictures, which may have the same names.
        if _OTHER_TABLE.search(_stem(table)) or set(split_path(table)) & set(aside):
            continue
        text = decode(file.read(limits.TABLE_BYTES), file.name)
        mark = max(",;\t", key=text.partition("\n")[0].count)
        rows = [cells for _, cells in read_rows(text, mark, file.name)]
        if len(rows) == 1 and rows[0][0].lower() in ("filename", "file_name"):
            labels = labels or {}
        for name, classes in _labelled(rows, by_name):
            labels = labels or {}
            for path in by_name[split_path(name)[-1]]:
                # A row about test/1.png says nothing about train/1.png.
                if not set(split_path(name)[:-1]) & set(aside):
                    labels.setdefault(path, set()).update(classes)
    return labels


def _labelled(rows: list[list[str]], pictures: dict[str, list[str]]) -> list[tuple[str, list[str]]]:
    """For each row that names one of the pictures: that name, and its classes."""
    width = len(rows[0]) if rows else 0
    rows = [row for row in rows if len(row) == width]

    def is_named(cell: str) -> bool:
        return bool(parts := split_path(cell)) and parts[-1] in pictures

    # A label or a row number can equal a stem, as in 1.png, but names less often repeat.
    counts = [len({row[n] for row in rows if is_named(row[n])}) for n in range(width)]
    if not any(counts):
        return []
    key = max(range(width), key=lambda n: (counts[n], bool(rows[0][n])))
    header = [""] * width if is_named(rows[0][key]) else rows[0]
    body = [row for row in rows if is_named(row[key])]
    others = [n for n in range(width) if n != key]
    titled = [n for n in others if _LABEL_COLUMN.fullmatch(header[n])]
    if titled or len(others) == 1:
        # Of a number and a name for the same class, the name says more.
        column = min(titled or others, key=lambda n: body[0][n].isdecimal())
        return [(row[key], [row[column]] if row[column] else []) for row in body]
    if others and all(header[n] and row[n] in ("0", "1") for row in body for n in others):
        return [(row[key], [header[n] for n in others if row[n] == "1"]) for row in body]
    return []


def _stem(path: str) -> str:
    return PurePosixPath(split_path(path)[-1]).stem
