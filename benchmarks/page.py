"""The page and its server, beside the stock app."""

import io
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from gradio_client import Client, handle_file
from matplotlib.figure import Figure
from playwright.sync_api import Page
from sklearn.manifold import TSNE

from benchmarks.race import Race, timed
from benchmarks.serving import ROOT, Server, chromium_page
from protonet.data import quickdraw
from protonet.files.collection import Collection
from protonet.pictures.picture import Source
from protonet.task import Task

STOCK = "the stock app"
QUERIES = 20
VISITORS = 30

# A task queued from a frame's callback runs once that frame has been painted.
_STOPWATCH = """([watched, finished]) => {
    const element = document.querySelector(watched);
    window.lap = new Promise(done => addEventListener("pointerup", ({timeStamp}) => {
        const check = () => {
            if (!element.matches(finished)) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
        };
        const observer = new MutationObserver(check);
        observer.observe(element, {attributeFilter: ["aria-busy"], childList: true});
        check();
    }, {once: true}));
}"""


def sketches(way: int, shot: int, folder: Path) -> tuple[Collection, list[Source]]:
    """Writes the support set as `support/` and `support.zip`. The rest are the queries."""
    whole = quickdraw.load("test").sample(way, 40)
    support = whole.sample(way, shot)
    for name, sources in support.classes.items():
        (folder / "support" / name).mkdir(parents=True)
        for number, source in enumerate(sources):
            source.open().image.save(folder / "support" / name / f"{number}.png")
    shutil.make_archive(str(folder / "support"), "zip", folder / "support")
    return support, [sources[n] for n in range(shot, 40) for sources in whole.classes.values()]


def stock_server(folder: Path) -> Server:
    program = ROOT / "benchmarks" / "stock_app.py"
    return Server(folder / "stock", [sys.executable, program, folder / "support"])


def ask(client: Client, folder: Path, query: Source, *before: Any) -> float:
    """The seconds that an app's /classify takes."""
    query.open().image.save(path := folder / f"{secrets.token_hex()}.png")
    return timed(lambda: client.predict(*before, handle_file(path), api_name="/classify"))[0]


def stock_seconds(folder: Path, queries: list[Source]) -> float:
    with stock_server(folder) as server, server.client() as client:
        return median([ask(client, folder, query) for query in queries[: QUERIES + 1]][1:])


def open_support(page: Page, server: Server, folder: Path, examples: int) -> None:
    page.goto(server.url)
    page.wait_for_selector(".page.ready")
    page.get_by_test_id("open-project").set_input_files(folder / "support.zip")
    page.wait_for_function("n => document.querySelectorAll('.tiles g').length === n", arg=examples)
    page.wait_for_timeout(1000)


def draw(page: Page, query: Source, rest: float = 0, flick: int = 0) -> float:
    """The seconds from the last pen-up until the verdicts, plane and map point are painted.

    The pen lifts `rest` seconds after its last move, and `flick` pixels past it.
    """
    mouse, box = page.context.new_cdp_session(page), page.get_by_test_id("pad").bounding_box()
    assert box and query.strokes
    page.get_by_test_id("clear-pad").click()
    for number, points in enumerate(query.strokes, 1):
        if number == len(query.strokes):
            page.evaluate(_STOPWATCH, ["[data-testid=verdict-euclidean]", "[aria-busy=false]"])
        stroke = np.array(points) + np.array([box["x"], box["y"]]) + 20
        kinds = ["mousePressed", *["mouseMoved"] * (len(stroke) - 1), "mouseReleased"]
        for kind, (x, y) in zip(
            kinds, [*stroke.tolist(), (stroke[-1] + flick).tolist()], strict=True
        ):
            time.sleep(rest * (kind == "mouseReleased"))
            mouse.send("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, "button": "left"})
    return page.evaluate("window.lap") / 1000


def verdict(scratch: Path) -> Iterator[Race]:
    for way, shot in [(5, 5), (20, 20)]:
        _, queries = sketches(way, shot, folder := scratch / str(way))
        with Server(folder / "page") as server, chromium_page() as page:
            open_support(page, server, folder, way * shot)
            draw(page, queries[-1])
            plain = median(map(partial(draw, page), queries, np.linspace(0, 0.05, QUERIES)))
            flicked = median(draw(page, query, flick=3) for query in queries[QUERIES : 2 * QUERIES])
        stock = stock_seconds(folder, queries)
        job = f"pen-up to verdicts, plane and map point, {way} classes of {shot}"
        yield Race(job, STOCK, stock, plain, "lifting 0 to 50 ms after the last move")
        yield Race("the same", STOCK, stock, flicked, "lifting in mid-move, at a new point")


def settled_map(scratch: Path) -> Iterator[Race]:
    for way, shot in [(5, 5), (20, 20)]:
        support, queries = sketches(way, shot, folder := scratch / str(way))
        ours, theirs = [], []
        with Server(folder / "page") as server, chromium_page() as page:
            open_support(page, server, folder, way * shot)
            for number, query in enumerate(queries[:5]):
                draw(page, query)
                count = way * shot + number + 1
                page.evaluate(_STOPWATCH, [".tiles", f":has(> :nth-child({count}))"])
                page.get_by_test_id("add-example").nth(number).click()
                ours.append(page.evaluate("window.lap") / 1000)
        for number, query in enumerate(queries[:5]):
            support.add(list(support.classes)[number], [query])
            points = Task.of(support).support.embeddings.numpy()
            theirs.append(timed(partial(_plot_from_scratch, points))[0])
        job = f"add an example, to its place on the map, {way * shot} examples"
        yield Race(job, "t-SNE from scratch, and matplotlib", median(theirs), median(ours))


def _plot_from_scratch(points: np.ndarray) -> None:
    figure = Figure()
    layout = TSNE(perplexity=min(30, (len(points) - 1) / 3), random_state=0).fit_transform(points)
    figure.subplots().scatter(*layout.T)
    figure.savefig(io.BytesIO(), format="png")


def visitor(server: Server, support: Collection) -> dict[str, str]:
    """Sends the classes as the page does, and returns what a query must name."""
    token = {"token": secrets.token_hex(16)}
    pictures = [{"strokes": source.strokes} for source in support.sources()]
    keys = server.post("embed", **token, encoder="drawing", pictures=pictures).json()["keys"]
    examples = [
        {"label": label, "kind": "drawing", "key": key}
        for label, key in zip(support.labels().tolist(), keys, strict=True)
    ]
    described = server.post("support", **token, settings={}, examples=examples).json()
    return token | {"support": described["key"]}


def crowd(folder: Path) -> Iterator[Race]:
    support, queries = sketches(5, 5, folder)
    with ThreadPoolExecutor(VISITORS) as pool:
        with stock_server(folder) as server, server.client() as client:
            ask(client, folder, queries[-1])
            asking = partial(ask, client, folder)
            theirs, _ = timed(lambda: list(pool.map(asking, queries[: 2 * VISITORS])))
        with Server(folder / "page") as server:
            visitors = [visitor(server, support) for _ in range(VISITORS)]
            for known in visitors:
                laid = server.post("map", **known, aspect=1.5, previous=[None] * len(support))
                known["map"] = laid.json()["key"]

            def decide(known: dict[str, str]) -> None:
                for query in queries[: 2 * VISITORS]:
                    picture = {"strokes": query.strokes}
                    server.post("decide", **known, picture=picture).raise_for_status()

            ours, _ = timed(lambda: list(pool.map(decide, visitors)))
    each = theirs / (2 * VISITORS), ours / (2 * VISITORS**2)
    note = f"{1 / each[0]:.1f} and {1 / each[1]:.0f} a second"
    yield Race(f"a query, with {VISITORS} visitors at once", STOCK, *each, note)


def start(folder: Path) -> Iterator[Race]:
    support, [query, *_] = sketches(5, 5, folder)
    stock, page = stock_server(folder), Server(folder / "page")

    def theirs() -> None:
        with stock, stock.client() as client:
            ask(client, folder, query)

    def ours() -> None:
        with page:
            picture = {"strokes": query.strokes}
            page.post("decide", **visitor(page, support), picture=picture).raise_for_status()

    laps = [(timed(theirs)[0], timed(ours)[0]) for _ in range(3)]
    yield Race("start to first verdict", STOCK, *np.median(laps, axis=0))
