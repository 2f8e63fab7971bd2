"""Many pictures opened and looked at, on several cores, with only a few in memory at once."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice

import torch
from torch import Tensor

from protonet.errors import InputError
from protonet.pictures.picture import Picture, Source

Look = Callable[[Picture], Tensor]

_MOST_THREADS = 4  # each may be decoding a picture of hundreds of megabytes
_ROUND = 64


def look_at(
    look: Look, sources: Iterable[Source], errors: dict[int, str] | None = None
) -> Iterator[Tensor]:
    """Their sights, in order. Given `errors`, an unreadable one is noted there and left out."""
    remaining = enumerate(sources)
    with ThreadPoolExecutor(min(torch.get_num_threads(), _MOST_THREADS)) as pool:
        while listed := list(islice(remaining, _ROUND)):
            sights = {n: pool.submit(lambda s: look(s.open()), source) for n, source in listed}
            wait(sights.values())  # the network that comes next wants every core
            for position, sight in sights.items():
                try:
                    yield sight.result()
                except InputError as error:
                    if errors is None:
                        raise
                    errors[position] = str(error)
