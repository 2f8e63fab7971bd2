"""Opens many pictures and applies a function to each, on several cores."""

import multiprocessing
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import torch
from torch.utils.data import DataLoader

from protonet.errors import InputError, ProtoNetError
from protonet.images.picture import Picture, Source

_MOST_CORES = 8  # each may be decoding a picture of hundreds of megabytes
_WORTH_FORKING = 200  # pictures


def map_pictures[Result](
    function: Callable[[Picture], Result], sources: Iterable[Source]
) -> Iterator[Result | InputError]:
    """Yields each picture's result in order, or the error that says why it has none.

    A result should hold arrays rather than tensors, each of which would take a file to send.
    """

    def apply(source: Source) -> Result | ProtoNetError:
        try:
            return function(source.open())
        except ProtoNetError as error:
            return error

    for outcome in _map(apply, sources):
        if isinstance(outcome, ProtoNetError) and not isinstance(outcome, InputError):
            raise outcome
        yield outcome


def _map[Result](apply: Callable[[Source], Result], sources: Iterable[Source]) -> Iterator[Result]:
    # A generator may reuse one image, and no pool can start once the main thread has ended.
    shareable = isinstance(sources, Sequence) and threading.main_thread().is_alive()
    listed = list(sources) if shareable else []
    cores = min(torch.get_num_threads(), _MOST_CORES, len(listed))
    if cores < 2:
        yield from map(apply, sources)
    elif _may_fork(listed):
        # A small drawing takes many short steps in Python, so threads would mostly take turns.
        loader = DataLoader[Source](
            listed,  # type: ignore[arg-type]
            batch_size=10,
            num_workers=cores,
            collate_fn=lambda batch: list(map(apply, batch)),
            multiprocessing_context="fork",
            generator=torch.Generator(),  # leaves the caller's random numbers alone
        )
        yield from chain.from_iterable(loader)
    else:
        with ThreadPoolExecutor(cores) as pool:
            yield from pool.map(apply, listed)


def _may_fork(sources: Sequence[Source]) -> bool:
    """Forking is safe on Linux alone, and not from a server's threads or with open pictures."""
    return (
        len(sources) >= _WORTH_FORKING
        and sys.platform == "linux"
        and threading.current_thread() is threading.main_thread()
        and Path("/dev/shm").is_dir()  # for the workers' queues
        and not multiprocessing.current_process().daemon
        and all(source.read or source.strokes for source in sources)
    )
