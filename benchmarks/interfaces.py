"""Each feature through each interface, on small and large sets of handwritten characters.

python -m benchmarks.interfaces

A command's time includes starting Python, and its memory is the whole process's peak. Linux only.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from gradio_client import handle_file
from playwright.sync_api import Page

from benchmarks.clients import ask
from benchmarks.comparison import timed
from benchmarks.growth import status_bytes
from benchmarks.inputs import characters
from benchmarks.serving import Server, chromium_page
from protonet import PrototypeClassifier, classify, load_encoder
from protonet.images.inputs import as_source

LARGE = [(5, 10), (10, 50), (100, 50)]  # classes, and pictures in each
PAGE = [(5, 5), (20, 20), (20, 50)]
API = [(5, 10), (10, 50), (40, 50)]

_THEN_STATUS = """
import atexit, runpy
atexit.register(lambda: print(open("/proc/self/status").read()))
runpy.run_module("protonet", run_name="__main__")
"""

Cells = Iterator[tuple[str, str]]


def seconds(job: Callable[[], object]) -> str:
    return f"{timed(job)[0]:.2f} s"


def command(*words: str | Path) -> str:
    run = partial(subprocess.run, capture_output=True, check=True, text=True)
    taken, done = timed(lambda: run([sys.executable, "-c", _THEN_STATUS, *words]))
    return f"{taken:.1f} s, {status_bytes('VmHWM', done.stdout) / 1e6:,.0f} MB"


def commands_and_python(data: Path) -> Cells:
    files = sorted(data.glob("*/*"))
    query, table = files[0], data.with_suffix(".csv")
    names = sorted({file.parent.name for file in files} | {"unseen", "unseen too"})
    values = np.random.default_rng(0).integers(0, 9, (len(names), 20))
    rows = [["class", *(f"a{n}" for n in range(20))], *np.column_stack([names, values])]
    table.write_text("\n".join(map(",".join, rows)))
    yield "`protonet classify`", command("classify", data, query)
    yield "`protonet evaluate`", command("evaluate", data)
    yield "`protonet map`", command("map", data, query, "--out", data.with_suffix(".png"))
    yield "`protonet zero-shot`", command("zero-shot", data, table, query)
    out = data.with_suffix(".safetensors")
    yield (
        "`protonet train`, 100 episodes",
        command("train", data, "--out", out, "--episodes", "100"),
    )

    encoder, labels = load_encoder("drawing"), [file.parent.name for file in files]
    points = encoder.embed(files)
    yield "Python: `classify`", seconds(partial(classify, data, query))
    estimate = PrototypeClassifier().fit(points, labels)
    yield (
        "Python: `fit` and `predict`",
        seconds(lambda: estimate.fit(points, labels).predict(points)),
    )


def api(server: Server, data: Path) -> Cells:
    query, packed = as_source(next(data.glob("*/*"))), handle_file(data.with_suffix(".zip"))
    with server.client() as client:
        ask(client, data.parent, query, packed)  # the client's first call sets itself up
        yield "HTTP: `/classify`", f"{ask(client, data.parent, query, packed):.2f} s"


def in_page(server: Server, page: Page, data: Path) -> Cells:
    def opened() -> None:
        page.get_by_test_id("open-project").set_input_files(data.with_suffix(".zip"))
        count = len(list(data.glob("*/*")))
        page.wait_for_function(f"document.querySelectorAll('.tiles g').length === {count}")

    def reloaded() -> None:
        page.goto(server.url)
        page.wait_for_selector(".tiles g")

    def download(button: str, menu: bool = True) -> None:
        if menu:
            page.get_by_text("Export & more", exact=True).click()
        with page.expect_download():
            page.get_by_role("button", name=button).click()

    reloaded()
    yield "page: open a zip, to the map", seconds(opened)
    yield "page: reload, to the map", seconds(reloaded)
    yield "page: save", seconds(partial(download, "Save", menu=False))
    yield "page: export the map", seconds(partial(download, "Map: PNG"))
    yield "page: export the results", seconds(partial(download, "Results"))


def print_table(scratch: Path, sizes: list[tuple[int, int]], jobs: Callable[[Path], Cells]) -> None:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    columns = [dict(jobs(characters(*size, folder / f"{size[0]}x{size[1]}"))) for size in sizes]
    print("|", *(f"| {way * shot:,} pictures, {way} classes" for way, shot in sizes), "|")
    print("| --- " * (len(sizes) + 1) + "|")
    for job in columns[0]:
        print("|", " | ".join([job, *(column[job] for column in columns)]), "|")
    print(flush=True)


def main(scratch: Path) -> None:
    print(f"`protonet --help`: {command('--help')}\n")
    print_table(scratch, LARGE, commands_and_python)
    with Server(scratch / "page") as server, chromium_page() as page:
        print_table(scratch, API, partial(api, server))
        print_table(scratch, PAGE, partial(in_page, server, page))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
