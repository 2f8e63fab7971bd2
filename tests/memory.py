"""A cap on this process's further memory, on Linux."""

import contextlib
from pathlib import Path


@contextlib.contextmanager
def memory_cap(extra):
    import resource  # Windows has none

    before = resource.getrlimit(resource.RLIMIT_AS)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + extra, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)
