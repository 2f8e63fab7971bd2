"""A first and a second visit on school Wi-Fi, and a class that scans the room's code together."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, BrowserContext, Page

from benchmarks.clients import stock_server
from benchmarks.comparison import Comparison
from benchmarks.inputs import sketches
from benchmarks.serving import Server, chromium_page

SCHOOL_WIFI = {
    "offline": False,
    "latency": 100,
    "downloadThroughput": 5e6 / 8,
    "uploadThroughput": 5e6 / 8,
}
RUNS, PHONES = 5, 30

_VERDICT = "document.querySelector('[data-testid=winner]')?.textContent"
_STOCK_PAD = "document.querySelector('canvas')"


def first_visit(scratch: Path) -> Iterator[Comparison]:
    sketches(5, 5, scratch)
    with Server(scratch / "page") as server, chromium_page() as page:
        browser = page.context.browser
        assert browser
        ours = _visits(browser, server.url, _VERDICT)
        with stock_server(scratch) as stock:
            theirs = _visits(browser, stock.url, _STOCK_PAD)
        for number, (name, most) in enumerate([("first", 2.5), ("second", 1.5)]):
            seconds, requests = ours[number]
            yield Comparison(
                f"a {name} visit at 5 Mbit/s and 100 ms, to the first verdict",
                "the stock app, to its empty pad",
                theirs[number][0],
                seconds,
                note=f"{requests:.0f} requests",
                most_seconds=most,
            )


def _visits(browser: Browser, url: str, shown: str) -> list[tuple[float, float]]:
    """Returns the median seconds and requests of a first visit, and of a second in a new tab."""
    runs = []
    for _ in range(RUNS):
        with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
            runs.append([_visit(context, url, shown) for _ in range(2)])
    return [
        (median(seconds for seconds, _ in visits), median(count for _, count in visits))
        for visits in zip(*runs, strict=True)
    ]


def _visit(context: BrowserContext, url: str, shown: str) -> tuple[float, int]:
    with _open_on_wifi(context, url) as page:
        at = page.wait_for_function(f"{shown} && performance.now()", timeout=120_000).json_value()
        sent = "performance.getEntriesByType('resource').filter(e => e.transferSize).length"
        return at / 1000, 1 + page.evaluate(sent)


def _open_on_wifi(context: BrowserContext, url: str) -> Page:
    page = context.new_page()
    network = context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", SCHOOL_WIFI)
    page.goto(url, wait_until="commit", timeout=300_000)
    return page


def scan_together(scratch: Path) -> None:
    """Prints how long thirty new browsers take to be in one room. They share the server's cores."""
    with Server(scratch) as server, chromium_page() as teacher:
        browser = teacher.context.browser
        assert browser
        teacher.goto(f"{server.url}/#classroom")
        teacher.get_by_role("button", name="Open a room").click()
        code = teacher.get_by_test_id("room-code").inner_text().replace(" ", "")
        contexts = [
            browser.new_context(viewport={"width": 390, "height": 760}) for _ in range(PHONES)
        ]
        began = time.perf_counter()
        phones = [_open_on_wifi(context, f"{server.url}/#classroom/{code}") for context in contexts]
        for phone in phones:
            phone.get_by_role("button", name="Send as ghost").wait_for(timeout=300_000)
        teacher.get_by_text(f"{PHONES} students are here").wait_for(timeout=300_000)
        print(f"All {PHONES} phones were in after {time.perf_counter() - began:.0f} s.")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        scan_together(Path(folder))
