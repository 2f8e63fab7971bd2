"""The files in a folder or a zip, read the same way and within the limits."""

import io
import os
import threading
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from protonet import limits
from protonet.errors import InputError
from protonet.pictures.picture import Source, read_file


@dataclass(frozen=True)
class File:
    name: str
    """How messages and results refer to it."""
    read: Callable[[limits.Limit], bytes]

    def source(self) -> Source:
        return Source.of_file(self.name, partial(self.read, limits.PICTURE_BYTES))


Tree = dict[str, File]
"""By path from the top."""


def open_tree(path: Path) -> Tree:
    if not path.exists():
        raise InputError(f"{path}: no such folder or zip")
    return folder_tree(path) if path.is_dir() else zip_tree(path, str(path))


def folder_tree(top: Path) -> Tree:
    tree: Tree = {}
    for folder, subfolders, names in os.walk(top, followlinks=True):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for path in (Path(folder, name) for name in names):
            tree[path.relative_to(top).as_posix()] = File(str(path), partial(read_file, path))
        limits.FILES.check(len(tree), str(top))
    return tree


def zip_tree(source: Path | bytes, name: str) -> Tree:
    """Nothing is unpacked to disk, so no path inside the zip can point anywhere."""
    file = io.BytesIO(source) if isinstance(source, bytes) else source

    @cache
    def archive(_process: int) -> zipfile.ZipFile:
        """One for each process, as a forked one would share the file's position."""
        return zipfile.ZipFile(file, metadata_encoding="utf-8")

    turn = threading.Lock()  # in some Pythons, threads can move each other's position too

    try:
        _check_directory_size(file, name)
        listed = archive(os.getpid()).infolist()
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError(
            f"{name}: its file names are not in UTF-8, so they could be misread; "
            "unzip it and use the folder"
        ) from None
    except (zipfile.BadZipFile, OSError, NotImplementedError, ValueError) as error:
        raise InputError(f"{name}: not a zip file, or a damaged one ({error})") from error
    members = [info for info in listed if not info.filename.endswith(("/", "\\"))]
    limits.FILES.check(len(members), name)
    limits.UNPACKED_BYTES.check(sum(info.file_size for info in members), name)

    def read(info: zipfile.ZipInfo, label: str, limit: limits.Limit) -> bytes:
        limit.check(info.file_size, label)
        if info.flag_bits & 1:
            raise InputError(f"{label}: the zip is protected by a password")
        # Python cannot stop the other methods at a size.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{label}: packed in an unusual way; unzip it and use the folder")
        try:
            with turn, archive(os.getpid()).open(info) as member:
                return member.read(info.file_size)
        except Exception as error:  # zipfile and zlib raise all sorts on damage
            raise InputError(f"{label}: damaged in the zip ({error})") from error

    labels = (f"{name}/{info.filename}".replace("\\", "/") for info in members)
    return {
        info.filename: File(label, partial(read, info, label))
        for info, label in zip(members, labels, strict=True)
    }


def _check_directory_size(file: io.BytesIO | Path, name: str) -> None:
    """ZipFile lists every entry before it can be asked how many there are."""
    with file.open("rb") if isinstance(file, Path) else io.BytesIO(file.getvalue()) as stream:
        end = zipfile._EndRecData(stream)  # type: ignore[attr-defined]
    if end:
        limits.FILES.check(end[zipfile._ECD_SIZE] // 200, name)  # type: ignore[attr-defined]
