"""The server's start, and a crowd's queries, beside the stock app."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from gradio_client import handle_file

from benchmarks.clients import STOCK, Visitor, ask, stock_server
from benchmarks.comparison import Comparison, timed
from benchmarks.inputs import WEB, sketches, write_classes, write_photos
from benchmarks.serving import Server
from protonet import load_encoder
from protonet.data.reading import read_dataset
from protonet.images.picture import Source

VISITORS = 30


def crowd(folder: Path) -> Iterator[Comparison]:
    support, queries = sketches(5, 5, folder)
    with ThreadPoolExecutor(VISITORS) as pool:
        with stock_server(folder) as server, server.client() as client:
            ask(client, folder, queries[-1])
            asking = partial(ask, client, folder)
            theirs, _ = timed(lambda: list(pool.map(asking, queries[: 2 * VISITORS])))
        with Server(folder / "page") as server:
            visitors = [Visitor(server, support) for _ in range(VISITORS)]
            for visitor in visitors:
                visitor.fit_map()

            def visit(visitor: Visitor) -> None:
                for query in queries[: 2 * VISITORS]:
                    visitor.predict(query)

            ours, _ = timed(lambda: list(pool.map(visit, visitors)))
    each = theirs / (2 * VISITORS), ours / (2 * VISITORS**2)
    note = f"{1 / each[0]:.1f} and {1 / each[1]:.0f} a second"
    yield Comparison(f"a query, with {VISITORS} visitors at once", STOCK, *each, 50, note)


def photo_crowd(folder: Path) -> Iterator[Comparison]:
    """Each query is a new photo. Ours is uploaded and then asked about, as the page does."""
    fruit = read_dataset(write_photos(100, WEB, folder / "fruit"))
    support = fruit.sample(5, 5)
    write_classes(support, folder / "support")
    queries = [source for sources in fruit.classes.values() for source in sources[5:]][
        : 2 * VISITORS
    ]
    load_encoder("photo")  # exports it, if this is its first use
    with ThreadPoolExecutor(VISITORS) as pool:
        with stock_server(folder) as server, server.client() as client:

            def ask_stock(query: Source) -> None:
                client.predict(handle_file(query.name), api_name="/classify")

            ask_stock(support.sources()[0])
            theirs, _ = timed(lambda: list(pool.map(ask_stock, queries)))
        with Server(folder / "page") as server:
            visitors = [Visitor(server, support, "photo") for _ in range(VISITORS)]
            for visitor in visitors:
                visitor.fit_map()
            ours, _ = timed(lambda: list(pool.map(Visitor.predict, 2 * visitors, queries)))
    note = f"{len(queries) / theirs:.1f} and {len(queries) / ours:.1f} a second"
    job = f"a photo query, with {VISITORS} visitors at once"
    yield Comparison(job, STOCK, theirs / len(queries), ours / len(queries), 10, note)


def start(folder: Path) -> Iterator[Comparison]:
    support, [query, *_] = sketches(5, 5, folder)
    stock, page = stock_server(folder), Server(folder / "page")

    def theirs() -> None:
        with stock, stock.client() as client:
            ask(client, folder, query)

    def ours() -> None:
        with page:
            Visitor(page, support).predict(query)

    slow, quick = np.median([(timed(theirs)[0], timed(ours)[0]) for _ in range(5)], axis=0)
    yield Comparison("start to first verdict", STOCK, slow, quick, 2)
