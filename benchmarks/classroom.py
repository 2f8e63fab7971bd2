"""A full room for five minutes: simulated students over HTTP, and a real teacher in Chromium.

python -m benchmarks.classroom [SECONDS]

They send examples for the first three fifths, then challenge queries.
"""

import secrets
import sys
import tempfile
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page

from benchmarks.clients import stock_seconds
from benchmarks.inputs import sketches
from benchmarks.page import open_support
from benchmarks.serving import Server, chromium_page, session
from protonet.data.public import quickdraw
from protonet.images.picture import Source

STUDENTS = 40
STROKE_SECONDS = 0.5
STROKES_A_PICTURE = 20

_WATCH_MAP = """() => {
    window.seen = {};
    new MutationObserver(changes => changes.forEach(({addedNodes}) => addedNodes.forEach(
        tile => (window.seen[tile.dataset.example.slice(-32)] ??= Date.now() / 1000)
    ))).observe(document.querySelector(".tiles"), {childList: true});
}"""


@dataclass
class Student:
    room: str
    sketches: dict[str, list[Source]]
    number: int
    laps: list[float] = field(default_factory=list)
    sent: dict[str, float] = field(default_factory=dict)
    outbox: dict[str, dict[str, Any]] = field(default_factory=dict)
    token: str = field(default_factory=lambda: secrets.token_hex(16))

    def call(self, action: str, **fields: Any) -> dict[str, Any]:
        reply = session().post(f"{self.room}/{action}", json=fields | {"token": self.token})
        reply.raise_for_status()
        return reply.json()

    def exchange(self) -> dict[str, Any]:
        board = self.call("attend", waiting=list(self.outbox))
        for key in board["stored"]:
            del self.outbox[key]
        for key in set(self.outbox) - set(board["queued"]):
            self.call("send", id=key, **self.outbox[key])
        return board

    def work(self, began: float, seconds: float) -> None:
        rng, board = np.random.default_rng(self.number), self.exchange()
        began += STROKE_SECONDS * STROKES_A_PICTURE * self.number / STUDENTS + rng.uniform(0, 0.5)
        pending = deque[list[list[list[float]]]]()
        for tick in range(round(seconds / STROKE_SECONDS)):
            if not pending:
                entry = rng.choice(board["classes"])
                sketch = rng.choice(np.array(self.sketches[entry["name"]])).strokes
                # Shaken, so that no answer can come from a cache.
                pending.extend(
                    [(np.array(s) + rng.normal(0, 1, (len(s), 2))).round(1).tolist() for s in part]
                    for step in range(1, STROKES_A_PICTURE + 1)
                    for part in [sketch[: -(-step * len(sketch) // STROKES_A_PICTURE)]]
                )
            # Timed from when the stroke was due, so that falling behind counts.
            due, picture = began + tick * STROKE_SECONDS, {"strokes": pending.popleft()}
            time.sleep(max(0, due - time.time()))
            assert self.call("decide", picture=picture)["verdicts"]
            self.laps.append(1000 * (time.time() - due))
            if not pending:
                self.sent[key := secrets.token_hex(16)] = time.time()
                self.outbox[key] = {"picture": picture, "class_id": entry["id"]}
                self.outbox[key]["round"] = board["round"]
            if tick % 2 or self.outbox:
                board = self.exchange()
        for _ in range(60):
            if self.outbox:
                time.sleep(STROKE_SECONDS)
                self.exchange()


def open_room(page: Page, server: Server, folder: Path) -> str:
    open_support(page, server, folder, examples=25)
    page.get_by_role("tab", name="Classroom").click()
    page.get_by_role("button", name="Open a room").click()
    page.get_by_label("Hold pictures").uncheck()
    page.evaluate(_WATCH_MAP)
    page.wait_for_timeout(2000)
    code = page.get_by_test_id("room-code").inner_text().replace(" ", "")
    return f"{server.url}/playground/room/{code}"


def main(folder: Path, seconds: float = 300) -> None:
    support, queries = sketches(5, 5, folder)
    stock, drawn = (
        1000 * stock_seconds(folder, queries),
        quickdraw.load_categories(list(support.classes)),
    )
    with (
        Server(folder / "page") as server,
        chromium_page() as page,
        ThreadPoolExecutor(STUDENTS) as pool,
    ):
        room, began, memory = open_room(page, server, folder), time.time() + 1, []
        students = [Student(room, drawn.classes, number) for number in range(STUDENTS)]
        running = [pool.submit(student.work, began, seconds) for student in students]
        for fifth in range(1, 6):
            page.wait_for_timeout(1000 * (began + fifth * seconds / 5 - time.time()))
            memory.append(round(server.megabytes()))
            if fifth == 3:
                page.get_by_role("button", name="Challenge").click()
        errors = [error for run in running if (error := run.exception())]
        page.wait_for_timeout(3000)
        seen = page.evaluate("window.seen")
        accepted = page.locator(".inbox .thumbnails .tile").count()

    laps = [lap for student in students for lap in student.laps]
    sent = {key: at for student in students for key, at in student.sent.items()}
    delays = np.array([seen[key] - at for key, at in sent.items() if key in seen])
    print(f"Errors: {len(errors)} {errors[:3] or ''}")
    print(f"Pictures: {len(sent)} sent, {accepted} with the teacher")
    print(f"Verdicts: {len(laps)}; median, 95th percentile: {np.percentile(laps, [50, 95])} ms")
    print(f"The stock app's median for one user: {stock:.0f} ms")
    print(f"From sending to the map: median, 95th percentile: {np.percentile(delays, [50, 95])} s")
    print(f"Within a second: {(delays < 1).mean():.0%} of {len(delays)} examples")
    print(f"The server's memory after each fifth: {memory} MB")


if __name__ == "__main__":
    np.set_printoptions(precision=2)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *map(float, sys.argv[1:]))
