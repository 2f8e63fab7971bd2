"""Who gives way when the server is full, and whose turn it is when it is busy.

A whole class can have one address, so an address has no fixed quota. It may fill the server, but
only while no one else needs the room.
"""

import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from weakref import WeakValueDictionary

from anyio import CapacityLimiter
from starlette.types import Scope


def address_of(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""


@dataclass(frozen=True)
class Claim[Holder]:
    """A part of something limited, such as one of the rooms or some bytes of memory."""

    holder: Holder
    address: str
    idle_since: float | None
    """None while it is being put to use."""
    size: int = 1


def choose_eviction[Holder](
    claims: Iterable[Claim[Holder]], address: str, size: int = 1
) -> Holder | None:
    """Returns who must make room for a new claim from `address`, or None if it is refused.

    The address that holds the most gives way, starting with what has been idle the longest.
    A claim in use is taken only if its address would still hold as much as the newcomer's.
    """
    claims = list(claims)
    shares = Counter[str]()
    for claim in claims:
        shares[claim.address] += claim.size

    def may_go(claim: Claim[Holder]) -> bool:
        margin = 0 if claim.idle_since is not None else claim.size + size
        return claim.size > 0 and shares[claim.address] >= shares[address] + margin

    def priority(claim: Claim[Holder]) -> tuple[int, bool, float]:
        return -shares[claim.address], claim.idle_since is None, claim.idle_since or 0

    chosen = min(filter(may_go, claims), key=priority, default=None)
    return chosen.holder if chosen else None


class WorkerPool:
    """A pool of threads at which addresses take turns, as do the pages at one address."""

    def __init__(self, threads: int) -> None:
        self.threads, self.limiter = threads, CapacityLimiter(threads)
        self._queues = WeakValueDictionary[tuple[str, ...], asyncio.Semaphore]()
        self._last_used = -math.inf

    @property
    def idle_seconds(self) -> float:
        return 0 if self.limiter.borrowed_tokens else time.monotonic() - self._last_used

    @asynccontextmanager
    async def turn(self, address: str, page: str) -> AsyncIterator[CapacityLimiter]:
        """Waits for a thread.

        Each page and address has only as many requests in line as threads.
        """
        async with self._queue(address, page), self._queue(address):
            try:
                yield self.limiter
            finally:
                self._last_used = time.monotonic()

    def _queue(self, *key: str) -> asyncio.Semaphore:
        return self._queues.setdefault(key, asyncio.Semaphore(self.threads))
