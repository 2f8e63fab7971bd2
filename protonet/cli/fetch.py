"""`protonet fetch`"""

from argparse import Namespace
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from protonet.data.public import quickdraw
from protonet.data.reading import load_named
from protonet.data.registry import DATA_SETS
from protonet.encoders.registry import ENCODERS, load_encoder
from protonet.progress import progress_bar

_AT_ONCE = 8


def run(_arguments: Namespace) -> None:
    for name in ENCODERS:
        load_encoder(name)
    _fetch_each("Quick, Draw!", quickdraw.drawings, quickdraw.categories())
    for name, entry in DATA_SETS.items():
        if entry.in_page == "download":
            # Some sets download each picture only when it is read.
            readers = [source.read for source in load_named(name).sources() if source.read]
            _fetch_each(name, lambda read: len(read()), readers)
    print("Every encoder and example set is on this computer. The page now needs no internet.")


def _fetch_each[Item](title: str, fetch: Callable[[Item], object], items: Sequence[Item]) -> None:
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            for _ in progress_bar(pool.map(fetch, items), title, total=len(items), unit=" files"):
                pass
        finally:
            pool.shutdown(cancel_futures=True)  # after one failure, the rest need not fail too
