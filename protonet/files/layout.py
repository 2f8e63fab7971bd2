"""Which file of a folder belongs to which class."""

import os.path
import unicodedata
from collections import Counter
from collections.abc import Sequence

from protonet import limits
from protonet.errors import InputError

Parts = tuple[str, ...]

_LITTER = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "@eadir", "__pycache__"}
_SPLITS = {"train", "training", "val", "valid", "validation", "dev", "test", "testing"}
# Only to find the class folders: inside one, a file is tried whatever its extension.
_DOCUMENTS = (
    ".txt",
    ".md",
    ".csv",
    ".tsv",
    ".json",
    ".xml",
    ".html",
    ".pdf",
    ".docx",
    ".xlsx",
    ".zip",
)


def split_path(path: str) -> Parts:
    """Zips from Windows separate with backslashes, and a Mac decomposes accents."""
    parts = unicodedata.normalize("NFC", path).replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", "."))


def is_litter(parts: Parts) -> bool:
    """What operating systems leave in folders."""
    return (
        not parts
        or parts[-1].endswith(":Zone.Identifier")
        or any(part.startswith(".") or part.lower() in _LITTER for part in parts)
    )


def arrange(paths: Sequence[str]) -> tuple[dict[str, list[str]], list[str]]:
    """The paths in each class, and a message for each file that is in none.

    Below any wrapper folders, a class is the shallowest folder that holds pictures.
    """
    limits.FILES.check(len(paths), "the folder")
    files = sorted(
        ((parts, path) for path in paths if not is_litter(parts := split_path(path))),
        key=lambda file: [part.casefold() for part in file[0]],
    )
    holders = {parts[:-1] for parts, _ in files if not parts[-1].lower().endswith(_DOCUMENTS)}
    holders.discard(())
    if len(holders) > 1:
        holders.discard(tuple(os.path.commonprefix(list(holders))))

    folders: dict[Parts, list[str]] = {}
    skipped = []
    for parts, path in files:
        above = (parts[:depth] for depth in range(1, min(len(parts), 32)))
        if folder := next((folder for folder in above if folder in holders), None):
            folders.setdefault(folder, []).append(path)
        else:
            skipped.append(f"{'/'.join(parts)}: not in a folder of pictures for a class")
    limits.CLASSES.check(len(folders), "the folder")
    if not folders:
        raise InputError("no classes found: put each class's pictures in a sub-folder of its own")
    wrapper = len(os.path.commonprefix(list(folders)))
    _refuse_splits([folder[wrapper:] for folder in folders])

    # Two alphabets may each have a "character01"; such classes go by their whole path.
    uses = Counter(folder[-1] for folder in folders)
    return {
        folder[-1] if uses[folder[-1]] == 1 else "/".join(folder[wrapper:]): members
        for folder, members in folders.items()
    }, skipped


def _refuse_splits(folders: list[Parts]) -> None:
    """Or train/cat and test/cat would compete as two classes."""
    inside = [folder for folder in folders if len(folder) > 1 and folder[0].casefold() in _SPLITS]
    if len({folder[1:] for folder in inside}) < len(inside):
        names = ", ".join(sorted({folder[0] for folder in inside}))
        raise InputError(f"the same classes are in several splits ({names}): choose one of those")
