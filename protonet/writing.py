"""Every file that a command writes goes through here, so that no work is lost."""

import os
import secrets
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from protonet.errors import InputError


def write_atomically(path: Path, data: bytes) -> None:
    """Replaces the file in one step, so a write that fails or is stopped leaves the old one."""
    target = Path(os.path.realpath(path))  # a link stays a link
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise InputError("write_failed", name=path, cause=error.strerror) from error
    finally:
        partial.unlink(missing_ok=True)


def write_new(path: Path, data: bytes) -> bool:
    """Makes the file and its folders. If the name is taken, it returns False instead."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path):
            return False
        file = path.open("xb")  # this also refuses a file that has only just appeared
        try:
            with file:
                file.write(data)
        except BaseException:
            path.unlink()
            raise
    except OSError as error:
        raise InputError("write_failed", name=path, cause=error.strerror) from error
    return True


def holds(path: Path, data: bytes) -> bool:
    """Returns whether the path is a file of just these bytes."""
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def check_outputs(outputs: Sequence[Path], inputs: Iterable[str | os.PathLike[str]]) -> None:
    """Refuses, before the work, an output that would replace an input or another output.

    Inputs that are not files, such as named sets, are passed over.
    """
    read = set(map(_identity, inputs)) - {None}
    written = set()
    for path in outputs:
        if path.exists() and not path.is_file():
            raise InputError("output_not_a_file", name=path)
        if _identity(path) in read:
            raise InputError("output_is_input", name=path)
        # Windows and macOS take names that differ only in case for one file.
        place = _identity(path) or os.path.realpath(path).casefold()
        if place in written:
            raise InputError("output_named_twice", name=path)
        written.add(place)
    for path in outputs:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not all(os.access(p, os.W_OK) for p in (path, path.parent) if p.exists()):
            raise InputError("output_read_only", name=path)


def _identity(path: str | os.PathLike[str]) -> tuple[int, int] | None:
    """Returns what every spelling of a file, and every link to it, has in common."""
    try:
        # A folder that is yet to be made may still lead back to the file: new/../query.png
        status = Path(os.path.realpath(path)).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
