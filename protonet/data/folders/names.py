"""What a file's name says: its order, its type, and whether it is hidden."""

import mimetypes
import re
import unicodedata
from functools import lru_cache

Parts = tuple[str, ...]

DEEPEST = 32
"""Folders below this depth count as part of the one above them."""

_LITTER = {
    "__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "@eadir", "__pycache__",
    "$recycle.bin",
}  # fmt: skip
_PICTURE_SUFFIXES = {
    ".apng", ".avif", ".bmp", ".dib", ".gif", ".heic", ".heif", ".hif", ".ico", ".j2k", ".jfif",
    ".jp2", ".jpe", ".jpeg", ".jpg", ".mpo", ".pbm", ".pcx", ".pgm", ".png", ".pnm", ".ppm",
    ".psd", ".qoi", ".tga", ".tif", ".tiff", ".webp",
}  # fmt: skip
# Python's own table of types is the same on every system, but it lacks the newer ones.
_DOCUMENT_SUFFIXES = {
    *mimetypes.MimeTypes().types_map[True],
    *(".md", ".rtf", ".docx", ".xlsx", ".pptx", ".ipynb", ".yaml", ".yml", ".toml", ".jsonl"),
} - _PICTURE_SUFFIXES


def split_path(path: str) -> Parts:
    """Zips from Windows separate with backslashes, and a Mac decomposes accents."""
    parts = unicodedata.normalize("NFC", path).replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", ".", ".."))


def natural_key(path: str) -> str:
    """Sorts 2 before 10, whatever the case, and keeps each folder's files together."""
    return "\0".join(map(_padded, split_path(path)))


@lru_cache(maxsize=1024)  # a folder's name comes once for each of its files
def _padded(name: str) -> str:
    numbers_alike = re.sub(r"[0-9]+", lambda number: number[0].zfill(20), name.casefold())
    return f"{numbers_alike}\0{name}"


def unnumbered(name: str) -> str:
    """What batch1 and batch2 have in common."""
    return re.sub(r"\d+$", "#", name)


def suffix(name: str) -> str:
    _, dot, ending = name.rpartition(".")
    return f".{ending.lower()}" if dot else ""


def is_picture(name: str) -> bool:
    """The name only helps to find the classes. A picture is always read by its content."""
    return suffix(name) in _PICTURE_SUFFIXES


def is_document(name: str) -> bool:
    return suffix(name) in _DOCUMENT_SUFFIXES


def is_hidden(name: str) -> bool:
    """A name such as ".22 calibre" starts with a number, and was not meant to be hidden."""
    return name.startswith(".") and not name[1:2].isdecimal()


def is_litter(parts: Parts) -> bool:
    """Whether the file is one that operating systems and tools leave in folders."""
    return (
        not parts
        or parts[-1].startswith("._")
        or parts[-1].endswith(":Zone.Identifier")
        or (is_hidden(parts[-1]) and not is_picture(parts[-1]))
        or not _LITTER.isdisjoint(map(str.lower, parts))
    )


def is_undecoded(name: str) -> bool:
    """Whether the name has bytes that were not UTF-8, which Python keeps as lone surrogates."""
    return bool(re.search("[\ud800-\udfff]", name))
