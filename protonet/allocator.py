"""What Linux's C library does with freed memory. Training and the server want opposite things."""

import ctypes
import platform
import sys

_GLIBC = (
    ctypes.CDLL(None) if sys.platform == "linux" and platform.libc_ver()[0] == "glibc" else None
)


def keep_freed_memory() -> None:
    """From now on. Faulting each large tensor's pages in again is half of a training step."""
    if _GLIBC:
        trim_threshold, mmap_max = -1, -4  # from malloc.h
        _GLIBC.mallopt(trim_threshold, 2**31 - 1)
        _GLIBC.mallopt(mmap_max, 0)


def return_freed_memory() -> None:
    """Or each thread would hold on to as much as its largest job took."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
