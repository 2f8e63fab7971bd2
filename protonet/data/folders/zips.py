"""The files in a zip. Nothing is unpacked to disk, so no path inside it can point anywhere."""

import io
import os
import threading
import zipfile
from functools import cache, partial
from pathlib import Path
from typing import Any

from protonet import limits
from protonet.data.folders.names import is_undecoded
from protonet.data.folders.tree import File, Tree
from protonet.errors import InputError, printable

# These numbers are from PKWARE's APPNOTE.TXT, sections 4.4.2 and 4.4.4.
_ENCRYPTED = 1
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
            paths = _paths(listed, stream)
    except InputError:
        raise
    except (zipfile.BadZipFile, OSError, NotImplementedError, ValueError) as error:
        raise InputError("bad_zip", name=name, cause=error) from error
    limits.FILES.check(sum(not path.endswith("/") for path in paths), name)
    limits.UNPACKED_BYTES.check(sum(info.file_size for info in listed), name)

    @cache
    def archive(_process: int) -> zipfile.ZipFile:
        """Opens the zip once in each process, as a forked one would share the file's position."""
        return zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)

    turn = threading.Lock()  # in some Pythons, threads can move each other's position too

    def read(info: zipfile.ZipInfo, label: str, limit: limits.Limit) -> bytes:
        check_member(info, label, limit)
        try:
            with turn, archive(os.getpid()).open(info) as member:
                return member.read(info.file_size)
        except Exception as error:  # zipfile and zlib raise all sorts on damage
            raise InputError("damaged_in_zip", name=label, cause=error) from error

    def file(info: zipfile.ZipInfo, path: str) -> File | None:
        label = printable(f"{name}/{path}")
        return None if path.endswith("/") else File(label, partial(read, info, label), info)

    return Tree.of((path, file(info, path)) for info, path in zip(listed, paths, strict=True))


def check_member(info: zipfile.ZipInfo, label: str, limit: limits.Limit) -> None:
    """Refuses a member whose record says that it cannot be unpacked within the limit."""
    limit.check(info.file_size, label)
    if info.flag_bits & _ENCRYPTED:
        raise InputError("encrypted_zip", name=label)
    # Python cannot stop the other methods at a size.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("unusual_compression", name=label)


def _paths(listed: list[zipfile.ZipInfo], stream: _Listing) -> list[str]:
    """Returns each member's path. Bytes whose encoding the zip does not tell are left undecoded.

    macOS and Linux write UTF-8 without saying so. Windows writes its local code page, in which
    the two bytes of 猫 are also valid UTF-8, for è. Only longer sequences are no coincidence.
    """
    paths = [info.filename for info in listed]
    if not all(map(str.isascii, paths)):
        # A name with a stated encoding reads the same whichever encoding is assumed.
        again = zipfile.ZipFile(stream, metadata_encoding="latin-1").infolist()
        raw = {
            n: i.filename.encode("latin-1") for n, i in enumerate(again) if i.filename != paths[n]
        }
        from_windows = [name for n, name in raw.items() if listed[n].create_system in _WINDOWS]
        text = b"/".join(from_windows).decode(errors="surrogateescape")
        is_utf_8 = not is_undecoded(text) and max(text, default="") >= "\u0800"
        for n, name in raw.items():
            known = is_utf_8 or listed[n].create_system not in _WINDOWS
            paths[n] = name.decode("utf-8" if known else "ascii", "surrogateescape")
    return [path.replace("\\", "/") for path in paths]
