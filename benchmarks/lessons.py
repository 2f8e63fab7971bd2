"""How often a dragged picture updates, and how soon training shows."""

import tempfile
import time
from pathlib import Path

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


if __name__ == "__main__":
    main()
