"""The files in a folder, a zip or an upload, read the same way and within the limits."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self
from zipfile import ZipInfo

from protonet import limits
from protonet.data.folders.names import DEEPEST, is_hidden, is_litter, natural_key, split_path
from protonet.errors import Message
from protonet.images.picture import Source, read_file


@dataclass(frozen=True)
class File:
    name: str
    """How messages and results refer to it."""
    read: Callable[[limits.Limit], bytes]
    member: ZipInfo | None = None
    """Its record, if it is in a zip."""

    def source(self) -> Source:
        return Source.of_file(self.name, partial(self.read, limits.PICTURE_BYTES))


@dataclass(frozen=True)
class Tree:
    files: dict[str, File]
    """By path from the top, in natural order."""
    skipped: list[str]
    """One message for each file or folder that is not among them, with the reason."""

    @classmethod
    def of(cls, entries: Iterable[tuple[str, File | None]]) -> Self:
        """Leaves out litter and what is hidden. A folder's entry has None for its file."""
        files: dict[str, File] = {}
        filled: set[tuple[str, ...]] = set()
        skipped, folders = list[str](), []
        for path, file in sorted(entries, key=lambda entry: natural_key(entry[0])):
            parts = split_path(path)
            if is_litter(parts if file else (*parts, "")):
                continue
            if parts[:-1] not in filled:
                filled.update(parts[:depth] for depth in range(min(len(parts), DEEPEST)))
            hidden = next((n for n, part in enumerate(parts) if is_hidden(part)), None)
            if hidden is not None:
                skipped.append(Message("hidden", name="/".join(parts[: hidden + 1])))
            elif file is None:
                folders.append(parts)
            elif files.setdefault(path, file) is not file:
                skipped.append(Message("duplicate_file", name=path))
        for parts in folders:
            if parts not in filled:
                skipped.append(Message("empty_folder", name="/".join(parts)))
        return cls(files, list(dict.fromkeys(skipped)))

    def sources(self) -> list[Source]:
        return [file.source() for file in self.files.values()]


def folder_tree(top: Path) -> Tree:
    entries: list[tuple[str, File | None]] = []
    skipped: list[str] = []
    count = 0

    def unreadable(error: OSError) -> None:
        skipped.append(Message("problem_with", name=error.filename, problem=error.strerror))

    for folder, subfolders, names in os.walk(top, onerror=unreadable, followlinks=True):
        below = Path(folder).relative_to(top)
        for name in list(subfolders):
            if looping := _leads_back(top, below / name):
                skipped.append(Message("looping_link", name=Path(folder, name)))
            else:
                entries.append(((below / name).as_posix(), None))
            if looping or is_hidden(name):
                subfolders.remove(name)
        for name in names:
            path = Path(folder, name)
            entries.append(((below / name).as_posix(), File(str(path), partial(read_file, path))))
        count += len(names)
        limits.FILES.check(max(count, len(entries) - count), str(top))  # files, or folders
    tree = Tree.of(entries)
    return Tree(tree.files, [*tree.skipped, *sorted(skipped)])


def _leads_back(top: Path, below: Path) -> bool:
    """Returns whether following this link would read some pictures twice, or never end."""
    if not (top / below).is_symlink():
        return False
    target, home = (top / below).resolve(), top.resolve()
    if target.is_relative_to(home) and not any(map(is_hidden, target.relative_to(home).parts)):
        return True
    return any((top / above).resolve().is_relative_to(target) for above in below.parents)
