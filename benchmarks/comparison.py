"""One job, done by a peer and by this project, on the same input and cores."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    job: str
    peer: str
    theirs: float
    ours: float
    """Both in seconds."""
    target: int = 0
    note: str = ""
    most_seconds: float | None = None
    """A target in seconds, in place of one as a ratio."""

    def __str__(self) -> str:
        times = (f"{1000 * s:.1f} ms" if s < 1 else f"{s:.2f} s" for s in (self.theirs, self.ours))
        ratio = self.theirs / self.ours
        goal = f"{self.target}x, missed" if ratio < self.target else f"{self.target}x"
        if self.most_seconds:
            goal = f"{self.most_seconds} s" + ", missed" * (self.ours > self.most_seconds)
        cells = [self.job, self.peer, *times, f"{ratio:.1f}x", goal, self.note]
        return f"| {' | '.join(cells)} |"


def timed[Result](job: Callable[[], Result]) -> tuple[float, Result]:
    began = time.perf_counter()
    result = job()
    return time.perf_counter() - began, result
