"""The server's start, and a crowd's queries, beside the stock app."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.inputs import sketches
from benchmarks.race import Race, timed
from benchmarks.serving import Server
from benchmarks.visiting import STOCK, Visitor, ask, stock_server

VISITORS = 30


def crowd(folder: Path) -> Iterator[Race]:
    support, queries = sketches(5, 5, folder)
    with ThreadPoolExecutor(VISITORS) as pool:
        with stock_server(folder) as server, server.client() as client:
            ask(client, folder, queries[-1])
            asking = partial(ask, client, folder)
            theirs, _ = timed(lambda: list(pool.map(asking, queries[: 2 * VISITORS])))
        with Server(folder / "page") as server:
            visitors = [Visitor(server, support) for _ in range(VISITORS)]
            for visitor in visitors:
                visitor.lay()

            def visit(visitor: Visitor) -> None:
                for query in queries[: 2 * VISITORS]:
                    visitor.decide(query)

            ours, _ = timed(lambda: list(pool.map(visit, visitors)))
    each = theirs / (2 * VISITORS), ours / (2 * VISITORS**2)
    note = f"{1 / each[0]:.1f} and {1 / each[1]:.0f} a second"
    yield Race(f"a query, with {VISITORS} visitors at once", STOCK, *each, 50, note)


def start(folder: Path) -> Iterator[Race]:
    support, [query, *_] = sketches(5, 5, folder)
    stock, page = stock_server(folder), Server(folder / "page")

    def theirs() -> None:
        with stock, stock.client() as client:
            ask(client, folder, query)

    def ours() -> None:
        with page:
            Visitor(page, support).decide(query)

    slow, quick = np.median([(timed(theirs)[0], timed(ours)[0]) for _ in range(5)], axis=0)
    yield Race("start to first verdict", STOCK, slow, quick, 2)
