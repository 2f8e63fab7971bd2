"""The live camera with `photo`: its verdicts a second, alone and in a crowd, and what others feel.

python -m benchmarks.live [SECONDS]     # for each row
"""

import cmath
import contextlib
import secrets
import shutil
import sys
import tempfile
import threading
import time
from base64 import b64encode
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.clients import Visitor
from benchmarks.comparison import timed
from benchmarks.filming import filmed, moved
from benchmarks.forms import FORMS
from benchmarks.inputs import WEB, sketches, write_classes, write_photos
from benchmarks.load import fresh
from benchmarks.page import open_support
from benchmarks.serving import Server, session
from protonet.data.reading import read_dataset
from protonet.images.picture import Source

TARGET = 15
CROWD = 10
FRAMES = 60
QUIET = 2.5  # seconds, after which the server gives a camera both cores


def clip(photo: Source, reach: float) -> list[bytes]:
    """Returns two seconds of a camera that circles over the photo, or with no reach stays still."""
    image, rng = photo.open().image, np.random.default_rng(0)
    circle = (cmath.rect(reach, 2 * np.pi * n / FRAMES) for n in range(FRAMES))
    return [filmed(moved(image, movement), rng, flicker=0) for movement in circle]


@contextlib.contextmanager
def cameras(visitors: list[Visitor], frames: list[bytes]) -> Iterator[list[float]]:
    """Has each visitor send frames, one at a time. Afterwards the list has each one's rate."""
    stop, rates = threading.Event(), list[float]()

    def follow(visitor: Visitor) -> float:
        session().headers["x-page"] = secrets.token_hex()
        about = {"support": visitor.support, "map": visitor.map["key"]}
        began, count = time.perf_counter(), 0
        while not stop.is_set():
            picture = {"data": b64encode(frames[count % len(frames)]).decode()}
            visitor.call("frame", **about, picture=picture)
            count += 1
        return count / (time.perf_counter() - began)

    with ThreadPoolExecutor(max(1, len(visitors))) as pool:
        following = pool.map(follow, visitors)
        try:
            yield rates
        finally:
            stop.set()
        rates += following


def rate_in_page(server: Server, folder: Path, frames: list[bytes], seconds: float) -> float:
    """Plays the frames as Chromium's camera, on the server's own cores."""
    (video := folder / "camera.mjpeg").write_bytes(b"".join(frames))
    flags = ["--disable-gpu", "--use-fake-device-for-media-stream"]
    flags += ["--use-fake-ui-for-media-stream", f"--use-file-for-fake-video-capture={video}"]
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        open_support(page, server, folder, 25)
        page.locator("#camera").click()
        page.wait_for_timeout(1000 * QUIET)
        page.evaluate("performance.clearResourceTimings()")
        page.evaluate("performance.setResourceTimingBufferSize(1e5)")
        page.wait_for_timeout(1000 * seconds)
        answered = page.evaluate("""performance.getEntriesByType("resource")
            .filter(entry => entry.name.endsWith("/frame") && entry.responseStatus === 200)""")
        return len(answered) / seconds


def median_wait(ask: Callable[[], object], rest: float, seconds: float) -> float:
    laps, deadline = list[float](), time.monotonic() + seconds
    while time.monotonic() < deadline or len(laps) < 5:
        time.sleep(rest)
        laps.append(1000 * timed(ask)[0])
    return float(np.median(laps))


def main(folder: Path, seconds: float = 10) -> None:
    fruit = read_dataset(write_photos(100, WEB, folder / "fruit"))
    write_classes(support := fruit.sample(5, 5), folder / "support")
    doodles, drawn = sketches(5, 5, folder / "doodles")
    photo, strokes = fruit.classes[next(iter(support.classes))][-1], fresh(drawn)
    moving, still = clip(photo, 0.08), clip(photo, 0)
    sheet = FORMS["pen on paper"](drawn[0].strokes or [], np.random.default_rng(0))
    paper = clip(Source.of_file("sheet", lambda: sheet), 0.03)
    with Server(folder / "page") as server:
        # They share one task, so that its photos are embedded once. Turns go by page.
        crowd = [Visitor(server, support, "photo")] * CROWD
        drawer, reader = Visitor(server, doodles), Visitor(server, doodles)
        for visitor in (uploader := crowd[0], drawer, reader):
            visitor.fit_map()

        print("| camera | verdicts a second | target |\n| --- | --- | --- |")
        for count in (1, CROWD):
            time.sleep(QUIET)
            with cameras(crowd[:count], moving) as rates:
                time.sleep(seconds)
            if count == 1:
                print(f"| a moving scene, over HTTP | {rates[0]:.1f} | {_verdict(rates[0])} |")
            else:
                shares = f"{min(rates):.2f} to {max(rates):.2f} each, {sum(rates):.1f} in all"
                print(f"| {count} cameras at once, over HTTP | {shares} | equal shares |")
        rate = rate_in_page(server, folder, moving, seconds)
        print(f"| a moving scene, in Chromium | {rate:.1f} | {_verdict(rate)} |")
        rate = rate_in_page(server, folder, still, seconds)
        print(f"| a still scene, in Chromium | {rate:.1f} | none needed |\n", flush=True)

        def upload() -> None:
            unique = moving[0] + secrets.token_bytes(8)  # so that no cache has it
            picture = {"data": b64encode(unique).decode()}
            uploader.call("decide", support=uploader.support, picture=picture)

        others: dict[str, tuple[Callable[[], object], float]] = {
            "drawing": (lambda: drawer.predict(next(strokes)), 0.03),
            "a first stroke after a pause": (lambda: drawer.predict(next(strokes)), QUIET),
            "a photo": (upload, 0.03),
        }
        neighbours = {
            "alone": ([], moving),
            "beside a camera": (crowd[:1], moving),
            f"beside {CROWD}": (crowd, moving),
            "beside one with `drawing`": ([reader], paper),
        }
        print(f"| another visitor's verdict | {' | '.join(neighbours)} | target |")
        print("| --- " * (len(neighbours) + 2) + "|")
        for name, (ask, rest) in others.items():
            waits = []
            for visitors, frames in neighbours.values():
                with cameras(visitors, frames):
                    waits.append(median_wait(ask, rest, seconds))
            cells = " | ".join(f"{wait:.1f} ms" for wait in waits)
            target = "2x" + ", missed" * (max(waits) > 2 * waits[0])
            print(f"| {name} | {cells} | {target} |", flush=True)


def _verdict(rate: float) -> str:
    return f"{TARGET}" + ", missed" * (rate < TARGET)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *map(float, sys.argv[1:]))
