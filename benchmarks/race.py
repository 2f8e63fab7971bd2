"""One job, done by a peer and by this project, on the same input and cores."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Race:
    job: str
    peer: str
    theirs: float
    ours: float
    """Both in seconds."""
    note: str = ""

    def __str__(self) -> str:
        times = (f"{1000 * s:.1f} ms" if s < 1 else f"{s:.2f} s" for s in (self.theirs, self.ours))
        cells = [self.job, self.peer, *times, f"{self.theirs / self.ours:.1f}x", self.note]
        return f"| {' | '.join(cells)} |"


def timed(job: Callable[[], Result]) -> tuple[float, Result]:
    began = time.perf_counter()
    result = job()
    return time.perf_counter() - began, result
