"""The server under load: its memory, and how much heavy work delays another visitor's verdict.

python -m benchmarks.load [ROUNDS]
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.clients import Visitor
from benchmarks.comparison import timed
from benchmarks.inputs import phone_photos, sketches
from benchmarks.serving import Server, session
from demo.lessons.registry import NAMES
from protonet.data.dataset import Dataset
from protonet.encoders.registry import ENCODERS
from protonet.images.picture import Source

PHOTOS = 200
VISITORS = 80
_BARE = "import psutil, {}; print(psutil.Process().memory_info().rss / 1e6)"


def bare_megabytes(modules: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", _BARE.format(modules)]))


def fresh(queries: list[Source]) -> Iterator[Source]:
    """Shaken, so that no answer comes from a cache."""
    rng = np.random.default_rng(0)
    for query in cycle(queries):
        strokes = [np.add(s, rng.normal(size=(len(s), 2))).tolist() for s in query.strokes or []]
        yield Source.of_strokes(query.name, strokes)


def import_photos(visitor: Visitor, photos: list[bytes]) -> None:
    """As the page does: each is reduced, and then all are embedded, a few at a time."""
    address = f"{visitor.server.url}/playground/picture"
    kept = [{"data": session().post(address, photo).json()["data"]} for photo in photos]
    for start in range(0, len(kept), 4):
        visitor.call("embed", encoder="photo", pictures=kept[start : start + 4])


def train_lesson(visitor: Visitor) -> None:
    state = {"shot": 5, "episodes": 300}
    while True:
        shown = visitor.call("scene/training", lesson="learning", scene="training", state=state)
        if shown["reply"]["done"] == state["episodes"]:
            return


def open_lessons(visitor: Visitor) -> None:
    for name in NAMES:
        for scene, about in visitor.call("lesson", lesson=name)["scenes"].items():
            visitor.call(f"scene/{about['pool']}", lesson=name, scene=scene, state={})


def delays(
    server: Server, support: Dataset, queries: Iterator[Source], photos: list[bytes]
) -> None:
    drawer = Visitor(server, support)
    drawer.fit_map()
    others: dict[str, Callable[[Visitor], object]] = {
        "nothing": lambda _: time.sleep(10),
        f"importing {len(photos)} phone photos": lambda other: import_photos(other, photos),
        "a lesson's training": train_lesson,
    }
    print("| a verdict beside | median | 95th percentile |\n| --- | --- | --- |")
    for name, work in others.items():
        with ThreadPoolExecutor(1) as pool:
            busy: Future[object] = pool.submit(work, Visitor(server, support))
            laps = []
            while not busy.done():
                query = next(queries)
                laps.append(1000 * timed(lambda: drawer.predict(query))[0])  # noqa: B023
                time.sleep(0.03)
            busy.result()
        print("| {} | {:.1f} ms | {:.1f} ms |".format(name, *np.percentile(laps, [50, 95])))


def draw_for_a_while(server: Server, support: Dataset, queries: Iterator[Source]) -> None:
    for _ in range(VISITORS):
        visitor = Visitor(server, support)
        visitor.fit_map()
        for _ in range(10):
            visitor.predict(next(queries))


def use_everything(server: Server, support: Dataset, photos: list[bytes]) -> None:
    for encoder in ENCODERS:
        visitor = Visitor(server, support, encoder)
        visitor.fit_map()
        visitor.predict(support.sources()[0])
    import_photos(visitor, photos[:20])
    open_lessons(visitor)
    train_lesson(visitor)
    classes = [{"name": name, "style": 0} for name in support.classes]
    query = {"strokes": support.sources()[0].strokes}
    about = {"token": visitor.token, "support": visitor.support, "classes": classes}
    server.post("export", **about, what="plane", query=query).raise_for_status()


def main(folder: Path, rounds: int = 6) -> None:
    support, listed = sketches(5, 5, folder)
    queries, photos = fresh(listed), [photo for _, photo in phone_photos(PHOTOS)]
    bare, libraries = bare_megabytes("demo.app"), bare_megabytes("torch, gradio")
    print(f"The server's imports: {bare:.0f} MB, of which torch and gradio: {libraries:.0f} MB")
    with Server(folder / "page") as server:
        drawing, mixed = [], []
        for _ in range(rounds):
            draw_for_a_while(server, support, queries)
            drawing.append(round(server.megabytes() - bare))
        print(f"More while only drawing, after each {VISITORS} visitors: {drawing} MB", flush=True)
        for _ in range(rounds):
            use_everything(server, support, photos)
            draw_for_a_while(server, support, queries)
            mixed.append(round(server.megabytes() - bare))
        print(f"More with every encoder and lesson, after each round: {mixed} MB\n")
        delays(server, support, queries, photos)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *map(int, sys.argv[1:]))
