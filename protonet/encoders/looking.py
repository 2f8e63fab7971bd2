"""Many pictures opened and looked at, on several cores, with only a few in memory at once."""

import multiprocessing
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from protonet.encoders import sights
from protonet.errors import InputError
from protonet.pictures.kind import Kind
from protonet.pictures.picture import Picture, Source

Look = Callable[[Picture], Tensor]
_Outcome = tuple[np.ndarray, Kind | None] | InputError
_Open = Callable[[Source], _Outcome]

_MOST_CORES = 4  # each may be decoding a picture of hundreds of megabytes
_ROUND = 32
_WORTH_FORKING = 200  # pictures
_MANY_STEPS = (sights.ink_lines, sights.thin_ink_lines, sights.grey_page, sights.cropped_page)


def look_at(
    look: Look,
    sources: Iterable[Source],
    errors: dict[int, str] | None = None,
    kinds: list[Kind] | None = None,
) -> Iterator[Tensor]:
    """Their sights, in order.

    Given `errors`, an unreadable picture is noted there and left out. Given `kinds`, each
    picture's kind is added to it.
    """
    opening = partial(_outcome, look, kinds is not None)
    cores = min(torch.get_num_threads(), _MOST_CORES)
    outcomes: Iterable[_Outcome]
    if not (cores > 1 and isinstance(sources, Sequence) and _may_share(sources)):
        # Also for a generator, whose next picture may overwrite or close its last.
        outcomes = map(opening, sources)
    elif look in _MANY_STEPS and _may_fork(sources):
        outcomes = _in_processes(opening, sources, cores)
    else:
        outcomes = _in_threads(opening, sources, cores)
    for position, outcome in enumerate(outcomes):
        if not isinstance(outcome, InputError):
            sight, kind = outcome
            if kinds is not None and kind:
                kinds.append(kind)
            yield torch.from_numpy(sight)
        elif errors is None:
            raise outcome
        else:
            errors[position] = str(outcome)


def _outcome(look: Look, with_kind: bool, source: Source) -> _Outcome:
    try:
        picture = source.open()
        return look(picture).numpy(), picture.kind if with_kind else None
    except InputError as error:
        return error


def _may_share(sources: Sequence[Source]) -> bool:
    """No pool can start once the main thread has ended."""
    return len(sources) > 1 and threading.main_thread().is_alive()


def _in_threads(opening: _Open, sources: Sequence[Source], cores: int) -> Iterator[_Outcome]:
    """Enough for large photos, whose decoding lets go of the interpreter's lock."""
    with ThreadPoolExecutor(cores) as pool:
        for start in range(0, len(sources), _ROUND):
            yield from list(pool.map(opening, sources[start : start + _ROUND]))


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


def _in_processes(opening: _Open, sources: Sequence[Source], cores: int) -> Iterator[_Outcome]:
    """A small drawing takes many short steps, so threads would only take turns."""
    loader = DataLoader[Source](
        sources,  # type: ignore[arg-type]
        _ROUND,
        num_workers=cores,
        collate_fn=lambda listed: list(map(opening, listed)),
        multiprocessing_context="fork",
        generator=torch.Generator(),  # or it would draw from the caller's random numbers
    )
    outcomes = chain.from_iterable(loader)
    # In long turns, as a network that runs meanwhile keeps waiting for its other cores.
    while turn := list(islice(outcomes, 64 * _ROUND)):
        yield from turn
