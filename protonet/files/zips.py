"""The files in a zip. Nothing is unpacked to disk, so no path inside it can point anywhere."""

import io
import os
import struct
import threading
import zipfile
import zlib
from functools import cache, partial
from pathlib import Path
from typing import Any

from protonet import limits
from protonet.errors import InputError
from protonet.files.names import is_undecoded, printable
from protonet.files.tree import File, Tree

# These numbers are from PKWARE's APPNOTE.TXT, sections 4.4.2, 4.4.4 and 4.6.9.
_ENCRYPTED, _UTF_8 = 1, 1 << 11
_UNICODE_PATH = 0x7075
_WINDOWS = (0, 10, 11, 14)

_BYTES_AN_ENTRY = 200  # an allowance for each file's record in the zip's directory


class _Listing(io.BufferedReader):
    """ZipFile parses its whole directory before it can be counted, so a huge one is not read."""

    subject = ""

    def read(self, size: int | None = -1, /) -> bytes:
        limits.FILES.check((size or 0) // _BYTES_AN_ENTRY, self.subject)
        return super().read(size)


def zip_tree(source: Path | bytes, name: str) -> Tree:
    def opened() -> Any:
        return io.BytesIO(source) if isinstance(source, bytes) else io.FileIO(source)

    try:
        with _Listing(opened()) as stream:
            stream.subject = name
            listed = zipfile.ZipFile(stream).infolist()
    except InputError:
        raise
    except (zipfile.BadZipFile, OSError, NotImplementedError, ValueError) as error:
        raise InputError(f"{name}: not a zip file, or a damaged one ({error})") from error
    paths = _paths(listed)
    limits.FILES.check(sum(not path.endswith("/") for path in paths), name)
    limits.UNPACKED_BYTES.check(sum(info.file_size for info in listed), name)

    @cache
    def archive(_process: int) -> zipfile.ZipFile:
        """One for each process, as a forked one would share the file's position."""
        return zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)

    turn = threading.Lock()  # in some Pythons, threads can move each other's position too

    def read(info: zipfile.ZipInfo, label: str, limit: limits.Limit) -> bytes:
        limit.check(info.file_size, label)
        if info.flag_bits & _ENCRYPTED:
            raise InputError(f"{label}: the zip is protected by a password")
        # Python cannot stop the other methods at a size.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{label}: packed in an unusual way; unzip it and use the folder")
        try:
            with turn, archive(os.getpid()).open(info) as member:
                return member.read(info.file_size)
        except Exception as error:  # zipfile and zlib raise all sorts on damage
            raise InputError(f"{label}: damaged in the zip ({error})") from error

    def file(info: zipfile.ZipInfo, path: str) -> File | None:
        label = printable(f"{name}/{path}")
        return None if path.endswith("/") else File(label, partial(read, info, label))

    return Tree.of((path, file(info, path)) for info, path in zip(listed, paths, strict=True))


def _paths(listed: list[zipfile.ZipInfo]) -> list[str]:
    """Each member's path. Bytes whose encoding the zip does not tell are left undecoded.

    macOS and Linux write UTF-8 without saying so. Windows writes its local code page, in which
    the two bytes of 猫 are also valid UTF-8, for è. Only longer sequences are no coincidence.
    """
    stated = list(map(_stated_path, listed))
    stored = {
        n: info.orig_filename.encode("cp437")
        for n, info in enumerate(listed)
        if stated[n] is None  # zipfile has then decoded it as cp437, which loses nothing
    }
    from_windows = [name for n, name in stored.items() if listed[n].create_system in _WINDOWS]
    text = b"/".join(from_windows).decode(errors="surrogateescape")
    is_utf_8 = not is_undecoded(text) and max(text, default="") >= "\u0800"
    for n, name in stored.items():
        known = is_utf_8 or listed[n].create_system not in _WINDOWS
        stated[n] = name.decode("utf-8" if known else "ascii", "surrogateescape")
    return [(path or "").replace("\\", "/") for path in stated]


def _stated_path(info: zipfile.ZipInfo) -> str | None:
    """The path, if it is marked as UTF-8 or repeated in UTF-8 in an extra field."""
    if info.flag_bits & _UTF_8:
        return info.filename
    # The checksum shows that no other tool has renamed the file since.
    opening = struct.pack("<BI", 1, zlib.crc32(info.orig_filename.encode("cp437")))
    start = 0
    while start + 4 <= len(info.extra):
        kind, size = struct.unpack_from("<HH", info.extra, start)
        body = info.extra[start + 4 : start + 4 + size]
        if kind == _UNICODE_PATH and body.startswith(opening):
            return body.removeprefix(opening).decode(errors="surrogateescape")
        start += 4 + size
    return None
