"""One picture's time and memory at a usual size and at ten times it, and a refusal's.

Each job runs in a fresh process, after its imports, under a cap on further memory. Linux only.
"""

import io
import multiprocessing
import re
import resource
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks.comparison import timed
from protonet import limits, load_encoder
from protonet.data import starters
from protonet.data.reading import read_dataset
from protonet.errors import LimitError
from protonet.images.picture import Picture
from protonet.images.strokes import render_strokes

CAP = 1500 * limits.MB
GHOST = starters.load("doodles").sources()[0].strokes or []


def status_bytes(field: str, status: str = "") -> int:
    """From a process's /proc status; by default, this one's."""
    status = status or Path("/proc/self/status").read_text()
    return 1024 * int(re.findall(rf"{field}:\s+(\d+)", status)[0])


def measure(name: str, job: Callable[[], object]) -> None:
    def run() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (status_bytes("VmSize") + CAP,) * 2)
        before, began, outcome = status_bytes("VmRSS"), time.perf_counter(), "done"
        try:
            job()
        except LimitError:
            outcome = "refused"
        seconds, megabytes = (
            time.perf_counter() - began,
            (status_bytes("VmHWM") - before) / limits.MB,
        )
        print(f"| {name} | {outcome} | {seconds:.2f} s | {megabytes:.0f} MB |", flush=True)

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    process.join()


def drawing_milliseconds() -> None:
    encoder, doodles = load_encoder("drawing"), starters.load("doodles").sources() * 10
    images = [encoder.to_tensor(source.open()) for source in doodles]
    for name, job in [
        ("the network, one at a time", lambda: [encoder.network(s[None]) for s in images]),
        ("from strokes, one at a time", lambda: [encoder.embed([source]) for source in doodles]),
        ("from strokes, in a list", lambda: encoder.embed(doodles)),
    ]:
        print(f"A drawing, {name}: {1000 * timed(job)[0] / len(doodles):.1f} ms")


def main(folder: Path) -> None:
    torch.set_num_threads(1)
    print("| input | outcome | time | memory |\n| --- | --- | --- | --- |")
    for side in (2236, 7071, 9000):
        file = io.BytesIO()
        render_strokes(GHOST, side, side // 100).convert("RGB").save(file, "PNG", compress_level=1)
        name = f"a PNG of {side**2 / 1e6:.0f} megapixels"
        measure(name, partial(Picture.from_bytes, file.getvalue(), name))
    for count in (2000, 20_000):
        scribble = [np.random.default_rng(0).normal(size=(count, 2)).cumsum(axis=0).tolist()]
        measure(f"a drawing of {count:,} points", partial(Picture.from_strokes, scribble))
    with zipfile.ZipFile(path := folder / "many.zip", "w") as packed:
        for number in range(limits.FILES.most + 1):
            packed.writestr(f"class {number % 10}/{number}.png", b"")
    measure(f"a zip of {limits.FILES.most + 1:,} files", lambda: read_dataset(path))
    drawing_milliseconds()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
