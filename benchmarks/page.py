"""Pen-up to a painted answer in Chromium, beside the stock app's answer over HTTP alone."""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from gradio_client import Client, handle_file

from benchmarks.serving import ROOT, Server, chromium_page
from protonet.data import quickdraw
from protonet.files.collection import Collection
from protonet.pictures.picture import Source

SIZES = [(5, 5), (20, 20)]
QUERIES = 20

_STOPWATCH = """() => {
    const verdict = document.querySelector("[data-testid=verdict-euclidean]");
    window.lap = new Promise(done => addEventListener("pointerup", ({timeStamp}) => {
        const check = () => {
            if (verdict.ariaBusy === "true") return;
            observer.disconnect();
            // A task queued from a frame's callback runs once that frame has been painted.
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
        };
        const observer = new MutationObserver(check);
        observer.observe(verdict, {attributeFilter: ["aria-busy"]});
        check();
    }, {once: true}));
}"""


def write_support(support: Collection, folder: Path) -> Path:
    """As a folder for the stock app, and as the zip that it returns for the page."""
    for name, sources in support.classes.items():
        (folder / "support" / name).mkdir(parents=True)
        for number, source in enumerate(sources):
            source.open().image.save(folder / "support" / name / f"{number}.png")
    return Path(shutil.make_archive(str(folder / "all"), "zip", folder / "support"))


def stock_milliseconds(folder: Path, queries: list[Source]) -> float:
    command = [sys.executable, str(ROOT / "benchmarks" / "stock_app.py"), str(folder / "support")]
    laps = []
    with Server(folder / "stock", command) as server:
        client = Client(server.url, verbose=False, analytics_enabled=False)
        for query in queries:
            query.open().image.save(folder / "query.png")
            began = time.perf_counter()
            client.predict(handle_file(folder / "query.png"), api_name="/classify")
            laps.append(1000 * (time.perf_counter() - began))
        client.close()
    return median(laps[1:])


def page_milliseconds(folder: Path, queries: list[Source], examples: int) -> float:
    laps = []
    with Server(folder / "page") as server, chromium_page() as page:
        mouse = page.context.new_cdp_session(page)
        page.goto(server.url)
        page.wait_for_selector(".page.ready")
        page.get_by_test_id("open-project").set_input_files(folder / "all.zip")
        page.wait_for_function(
            "n => document.querySelectorAll('.tiles g').length === n", arg=examples
        )
        page.wait_for_timeout(1000)
        box = page.get_by_test_id("pad").bounding_box()
        assert box
        for query in queries:
            page.get_by_test_id("clear-pad").click()
            strokes = [
                np.array(stroke) + np.array([box["x"], box["y"]]) + 20
                for stroke in query.strokes or []
            ]
            for number, stroke in enumerate(strokes, 1):
                if number == len(strokes):
                    page.evaluate(_STOPWATCH)
                # The pen lifts at a new point, so no earlier answer can stand for this one.
                kinds = ["mousePressed", *["mouseMoved"] * (len(stroke) - 1), "mouseReleased"]
                for kind, (x, y) in zip(
                    kinds, [*stroke.tolist(), (stroke[-1] + 3).tolist()], strict=True
                ):
                    mouse.send(
                        "Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, "button": "left"}
                    )
            laps.append(page.evaluate("window.lap"))
    return float(median(laps[1:]))


def main() -> None:
    categories = quickdraw.load(["test"])
    print("| classes x examples | stock app | this page | ratio |\n| --- | --- | --- | --- |")
    for way, shot in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            folder, support = Path(scratch), categories.sample(way, shot)
            write_support(support, folder)
            names = list(support.classes)
            queries = [
                categories.classes[names[n % way]][shot + n // way] for n in range(QUERIES + 1)
            ]
            stock, page = (
                stock_milliseconds(folder, queries),
                page_milliseconds(folder, queries, way * shot),
            )
        print(f"| {way} x {shot} | {stock:.0f} ms | {page:.1f} ms | {stock / page:.0f}x |")


if __name__ == "__main__":
    main()
