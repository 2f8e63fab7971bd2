"""`protonet fetch`"""

from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor

from protonet.data import omniglot, photos, quickdraw
from protonet.encoders.catalogue import ENCODERS, load_encoder
from protonet.progress import progress_bar

_AT_ONCE = 8


def run(_arguments: Namespace) -> None:
    for name in ENCODERS:
        load_encoder(name)
    omniglot.load("test")
    categories = [name for names in quickdraw.splits().values() for name in names]
    fruit = photos.load_grocery("test").sources()
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for title, total, fetched in [
            ("Quick, Draw!", len(categories), pool.map(quickdraw.drawings, categories)),
            ("grocery photos", len(fruit), pool.map(lambda photo: photo.open().name, fruit)),
        ]:
            try:
                for _ in progress_bar(fetched, title, total=total, unit=" files"):
                    pass
            except BaseException:
                pool.shutdown(cancel_futures=True)  # or each of the rest would wait to fail too
                raise
    print("Every encoder and example set is on this computer. The page now needs no internet.")
