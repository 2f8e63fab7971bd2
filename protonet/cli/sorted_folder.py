"""The folder that `classify --sort-into` copies pictures to."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from protonet.classifier.sorting import Group, Names, folder_names
from protonet.cli.printing import print_message
from protonet.errors import InputError
from protonet.images.picture import Source, encode
from protonet.writing import holds, write_new


class SortedFolder:
    """It has a sub-folder for each group. Sorting the same pictures again adds nothing to it."""

    def __init__(self, path: Path, classes: Sequence[str], support: str) -> None:
        if _is_within(path, support):
            raise InputError("sorting_into_support", name=path)
        if path.exists() and not path.is_dir():
            raise InputError("output_not_a_folder", name=path)
        self._path = path
        self._folders = {group: path / name for group, name in folder_names(classes).items()}
        self._names = defaultdict[Group, Names](Names)
        self._sorted, self._already_there = Counter[Group](), 0

    def unsorted(self, queries: list[Source], named: Sequence[str]) -> list[Source]:
        """Leaves out an earlier run's copies, which a query folder around this one would hold."""
        tops = [Path(query) for query in named if _is_within(self._path, query)]
        inner = [top / self._path.resolve().relative_to(top.resolve()) for top in tops]
        homes = {place / folder.name for place in inner for folder in self._folders.values()}
        kept = [query for query in queries if not homes or Path(query.name).parent not in homes]
        if len(kept) < len(queries):
            print_message(f"skipped {len(queries) - len(kept):,} already sorted in {self._path}")
        return kept

    def copy(self, query: Source, group: Group) -> Path:
        """Copies the picture under its own name, or a numbered one if that is another file's."""
        data = query.read() if query.read else encode(query.open().image)
        name = query.name if query.read else f"{query.name.removesuffix('.png')}.png"
        self._sorted[group] += 1
        while True:
            path = self._folders[group] / self._names[group].file(name)
            if holds(path, data):
                self._already_there += 1
                return path
            if write_new(path, data):
                if Path(name).is_file():  # a photo keeps its date
                    original = Path(name).stat()
                    os.utime(path, ns=(original.st_atime_ns, original.st_mtime_ns))
                return path

    def print_summary(self) -> None:
        for group, folder in self._folders.items():
            if self._sorted[group]:
                print_message(f"sorted {self._sorted[group]:,} into {folder}")
        if self._already_there:
            print_message(f"{self._already_there:,} of these had been copied there before")


def _is_within(path: Path, folder: str) -> bool:
    return Path(folder).is_dir() and path.resolve().is_relative_to(Path(folder).resolve())
