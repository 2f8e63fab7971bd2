"""How often a dragged picture updates, how soon training shows, and what it costs a drawer."""

import secrets
import tempfile
import threading
import time
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Page

from benchmarks.serving import Server, chromium_page

DRAGGED = {
    "mean": ["points"],
    "probability": ["softmax", "linear"],
    "metrics": ["regions"],
    "bregman": ["gap", "centre", "clusters", "mixture"],
}
SECONDS = 3

_COUNT_FRAMES = """section => {
    window.updates = 0;
    let changed = false;
    new MutationObserver(() => (changed = true))
        .observe(section.querySelector("[clip-path]"), {childList: true});
    const frame = () => {
        window.updates += changed;
        changed = false;
        if (section.isConnected) requestAnimationFrame(frame);
    };
    frame();
}"""


def updates_a_second(page: Page, scene: str) -> float:
    """Frames that show a new answer from the server, while a handle is dragged to and fro."""
    section = page.locator(f"[data-scene={scene}][aria-busy=false]")
    handle = section.locator(".grip .reach").last
    handle.hover()
    box = handle.bounding_box()
    assert box
    page.mouse.down()
    section.evaluate(_COUNT_FRAMES)
    began, moves = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - began) < SECONDS:
        moves += 1
        page.mouse.move(box["x"] + 15 + 8 * abs(moves % 16 - 8), box["y"] + 15)
    page.mouse.up()
    return float(page.evaluate("window.updates") / elapsed)


def seconds_to_learn(page: Page) -> float:
    """From Start until the score on unseen letters is 20 points higher."""
    page.locator("[data-scene=training][aria-busy=false]").wait_for()
    score = "parseFloat(document.querySelector('[data-live=accuracy]').textContent)"
    goal, began = page.evaluate(score) + 20, time.perf_counter()
    page.get_by_role("button", name="Start", exact=True).click()
    page.wait_for_function(f"{score} >= {goal}")
    return time.perf_counter() - began


def embedding_milliseconds(server: Server, trainers: int) -> float:
    done = threading.Event()

    def train() -> None:
        asking = {"token": secrets.token_hex(16), "lesson": "learning", "scene": "training"}
        while not done.is_set():
            server.post("scene/training", **asking, state={"shot": 5, "episodes": 300})

    threads = [threading.Thread(target=train) for _ in range(trainers)]
    for thread in threads:
        thread.start()
    laps, asking = [], {"token": secrets.token_hex(16), "encoder": "drawing"}
    for strokes in np.random.default_rng(0).uniform(0, 200, (100, 2, 5, 2)).tolist():
        began = time.perf_counter()
        server.post("embed", **asking, pictures=[{"strokes": strokes}]).raise_for_status()
        laps.append(1000 * (time.perf_counter() - began))
    done.set()
    for thread in threads:
        thread.join()
    return median(laps)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch)) as server,
        chromium_page() as page,
    ):
        for lesson, scenes in DRAGGED.items():
            for scene in scenes:
                page.goto("about:blank")
                page.goto(f"{server.url}/#lessons/{lesson}")
                print(f"{lesson}, {scene}: {updates_a_second(page, scene):.0f} updates a second")
        page.goto(f"{server.url}/#lessons/learning")
        print(f"20 points of learning: {seconds_to_learn(page):.1f} s")
        page.close()
        for trainers in (0, 10):
            taken = embedding_milliseconds(server, trainers)
            print(f"a drawing embedded beside {trainers} training visitors: {taken:.1f} ms")


if __name__ == "__main__":
    main()
