"""The folders that hold pictures, as a tree that can be tidied before classes are read from it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from protonet.data.folders.names import DEEPEST, Parts, is_document, is_picture, split_path

_COPY = re.compile(
    r"^copy of |(?:[ _-]+(?:copy|kopie|copie|copia|副本|backup|bak)(?: \(?\d+\)?)?| \(\d+\))$",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Folder:
    parts: Parts = ()
    pictures: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    """Files beside the pictures whose names do not say that they are pictures."""
    folders: dict[str, "Folder"] = field(default_factory=dict)

    @classmethod
    def of(cls, paths: Iterable[str]) -> "Folder":
        top = cls()
        files = {path: split_path(path) for path in paths}
        for path, parts in files.items():
            if is_picture(parts[-1]):
                top._make(parts[:-1]).pictures.append(path)
        # Pictures may have lost their extensions. Their folder counts if it is beside others'.
        known = {folder.parts for folder in top.walk()}
        parents = {folder.parts[:-1] for folder in top.walk() if folder.pictures and folder.parts}
        for path, parts in files.items():
            if is_picture(parts[-1]):
                continue
            if parts[:-1] in known:
                top._make(parts[:-1]).others.append(path)
            elif not is_document(parts[-1]) and (parts[:-2] in parents or not parents):
                top._make(parts[:-1]).pictures.append(path)
        return top

    @property
    def name(self) -> str:
        return self.parts[-1].strip() if self.parts else ""

    def walk(self) -> Iterator["Folder"]:
        """This folder, and then all that are below it."""
        yield self
        for folder in self.folders.values():
            yield from folder.walk()

    def all_pictures(self) -> list[str]:
        return [path for folder in self.walk() for path in folder.pictures]

    def all_files(self) -> list[str]:
        return [path for folder in self.walk() for path in (*folder.pictures, *folder.others)]

    def leaves(self) -> list["Folder"]:
        """The folders below this one that have no sub-folders."""
        return [folder for folder in self.walk() if folder is not self and not folder.folders]

    def absorb(self, other: "Folder") -> None:
        """Takes in the other's files, and joins sub-folders of the same name."""
        self.pictures += other.pictures
        self.others += other.others
        for name, folder in other.folders.items():
            self._make((name,)).absorb(folder)

    def remove_copies(self, above: tuple["Folder", ...] = ()) -> list[str]:
        """Removes each folder that only repeats the files of another, and returns its files."""
        removed = []
        for name, folder in list(self.folders.items()):
            stem = _COPY.sub("", name)
            originals = [self.folders[stem]] if stem != name and stem in self.folders else []
            # Two classes may each have a 1.png, so equal file names are not evidence enough.
            originals += [f for f in (*above, self) if f.name == stem or len(folder.folders) > 1]
            if any(folder._repeats(original) for original in originals):
                removed += self.folders.pop(name).all_files()
        for name, folder in list(self.folders.items()):
            removed += folder.remove_copies((*above, self))
            if not (folder.pictures or folder.folders):
                del self.folders[name]
        return removed

    def _repeats(self, other: "Folder") -> bool:
        return (
            all(
                name in other.folders and folder._repeats(other.folders[name])
                for name, folder in self.folders.items()
            )
            and self._file_names <= other._file_names
        )

    @cached_property
    def _file_names(self) -> set[str]:
        return {split_path(path)[-1] for path in self.pictures}

    def _make(self, parts: Parts) -> "Folder":
        folder = self
        for name in parts[:DEEPEST]:
            if name not in folder.folders:
                folder.folders[name] = Folder((*folder.parts, name))
            folder = folder.folders[name]
        return folder
