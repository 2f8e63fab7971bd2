"""The page in Chromium, beside the stock app and scikit-learn's t-SNE."""

import io
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from matplotlib.figure import Figure
from playwright.sync_api import Page
from sklearn.manifold import TSNE

from benchmarks.clients import QUERIES, STOCK, Visitor, stock_seconds
from benchmarks.comparison import Comparison, timed
from benchmarks.inputs import sketches
from benchmarks.serving import Server, chromium_page
from protonet.classifier.task import Task
from protonet.images.picture import Source

ADDITIONS = 9

# A task queued from a frame's callback runs once that frame has been painted.
_STOPWATCH = """([watched, finished]) => {
    const element = document.querySelector(watched);
    window.lap = new Promise(done => addEventListener("pointerup", ({timeStamp}) => {
        const check = () => {
            if (!element.matches(finished)) return;
            observer.disconnect();
            const changed = performance.now() - timeStamp;
            const painted = () => done([performance.now() - timeStamp, changed]);
            requestAnimationFrame(() => setTimeout(painted));
        };
        const observer = new MutationObserver(check);
        observer.observe(element, {attributeFilter: ["aria-busy"], childList: true});
        check();
    }, {once: true}));
}"""


def open_support(page: Page, server: Server, folder: Path, examples: int) -> None:
    page.goto(server.url)
    page.wait_for_selector(".page.ready")
    page.get_by_test_id("open-project").set_input_files(folder / "support.zip")
    page.wait_for_function("n => document.querySelectorAll('.tiles g').length === n", arg=examples)
    page.wait_for_timeout(1000)


def draw(page: Page, query: Source, rest: float = 0, flick: int = 0) -> np.ndarray:
    """Seconds from pen-up until the verdicts, plane and map point are painted, and were changed.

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
    return np.array(page.evaluate("window.lap")) / 1000


def verdict(scratch: Path) -> Iterator[Comparison]:
    for way, shot, target in [(5, 5, 25), (20, 20, 60)]:
        _, queries = sketches(way, shot, folder := scratch / str(way))
        with Server(folder / "page") as server, chromium_page() as page:
            open_support(page, server, folder, way * shot)
            draw(page, queries[-1])
            rested = list(map(partial(draw, page), queries, np.linspace(0, 0.05, QUERIES)))
            flicked = [draw(page, query, flick=3) for query in queries[QUERIES : 2 * QUERIES]]
        stock = stock_seconds(folder, queries)
        for job, laps in [
            (f"pen-up to verdicts, plane and map point, {way} classes of {shot}", rested),
            ("the same, lifting in mid-move", flicked),
        ]:
            painted, changed = np.median(laps, axis=0)
            note = f"the page had changed after {1000 * changed:.1f} ms"
            yield Comparison(job, STOCK, stock, painted, target, note)


def settled_map(scratch: Path) -> Iterator[Comparison]:
    for way, shot in [(5, 5), (20, 20)]:
        support, queries = sketches(way, shot, folder := scratch / str(way))
        added = [(number % way, query) for number, query in enumerate(queries[:ADDITIONS])]
        with Server(folder / "page") as server:
            visitor = Visitor(server, support)
            visitor.fit_map()
            served = [timed(partial(_add_over_http, visitor, *new))[0] for new in added]
            with chromium_page() as page:
                open_support(page, server, folder, way * shot)
                painted = [_add_in_page(page, *new) for new in added]
        theirs = []
        for label, query in added:
            support.add(list(support.classes)[label], [query])
            points = Task.fit(support).support.embeddings.numpy()
            theirs.append(timed(partial(_plot_from_scratch, points))[0])
        for job, laps in [
            (f"add an example, to the settled map over HTTP, {way * shot} examples", served),
            ("the same, from the click until painted", painted),
        ]:
            yield Comparison(
                job, "t-SNE from scratch, and matplotlib", median(theirs), median(laps), 3
            )


def _add_over_http(visitor: Visitor, label: int, example: Source) -> None:
    visitor.embed(label, [{"strokes": example.strokes}])
    visitor.fit()
    visitor.fit_map()


def _add_in_page(page: Page, label: int, example: Source) -> float:
    draw(page, example)
    count = page.locator(".tiles g").count() + 1
    page.evaluate(_STOPWATCH, [".tiles", f":has(> :nth-child({count}))"])
    page.get_by_test_id("add-example").nth(label).click()
    seconds = page.evaluate("window.lap")[0] / 1000
    page.wait_for_timeout(600)  # until the thumbnails have glided to their places
    return seconds


def _plot_from_scratch(points: np.ndarray) -> None:
    figure = Figure()
    layout = TSNE(perplexity=min(30, (len(points) - 1) / 3), random_state=0).fit_transform(points)
    figure.subplots().scatter(*layout.T)
    figure.savefig(io.BytesIO(), format="png")
