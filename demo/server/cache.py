"""All that the server remembers: bounded caches, which the browser can always fill again."""

import ctypes
import hashlib
import platform
import threading
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

from cachetools import TTLCache

_SECONDS = 2 * 60 * 60
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


class CacheMiss(Exception):
    """The browser named something that is no longer here, and should send it again."""


def key_for(token: str, *parts: bytes) -> str:
    digest = hashlib.sha256(token.encode())
    for part in parts:
        digest.update(hashlib.sha256(part).digest())
    return digest.hexdigest()[:32]


class Cache[Value]:
    """Every entry lies under its visitor's token, so that a key alone opens nothing."""

    def __init__(
        self,
        most_bytes: int,
        weigh: Callable[[Value], int],
        most_each: int | None = None,
        seconds: float = _SECONDS,
    ) -> None:
        """With `most_each`, a visitor's new entry pushes out their own oldest."""
        self._most_each = most_each
        self._entries: TTLCache[tuple[str, str | None], Value] = TTLCache(
            most_bytes, seconds, getsizeof=lambda value: weigh(value) + 1000
        )
        self._lock = threading.Lock()
        _caches.add(self)

    def put(self, token: str, key: str, value: Value) -> Value:
        with self._lock:
            self._entries.pop((token, key), None)  # so that it counts as the newest
            self._entries[token, key] = value
            if self._most_each:
                for entry in self._entries_of(token)[: -self._most_each]:
                    self._entries.pop(entry, None)
        return value

    def get(self, token: str, key: str | None) -> Value | None:
        with self._lock:
            return self._entries.get((token, key))

    def require(self, token: str, key: str | None) -> Value:
        if (value := self.get(token, key)) is None:
            raise CacheMiss
        return value

    def expire(self) -> None:
        with self._lock:
            self._entries.expire()

    def forget(self, token: str) -> None:
        with self._lock:
            for entry in self._entries_of(token):
                self._entries.pop(entry, None)

    def _entries_of(self, token: str) -> list[tuple[str, str | None]]:
        """Oldest first."""
        return [entry for entry in self._entries if entry[0] == token]


_caches = WeakSet[Cache[Any]]()


def expire_everywhere() -> None:
    """A cache only hides what has expired, until it is next written to. This frees it."""
    for cache in list(_caches):
        cache.expire()
    if _GLIBC:
        _GLIBC.malloc_trim(0)  # each thread would otherwise keep as much as its largest job took


def forget_everywhere(token: str) -> None:
    for cache in list(_caches):
        cache.forget(token)
