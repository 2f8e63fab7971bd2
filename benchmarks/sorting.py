"""The page's gallery on 500 photos, and what it costs another visitor's verdicts.

python -m benchmarks.sorting
"""

import secrets
import tempfile
import time
import zipfile
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Request, expect

from benchmarks.serving import Server, chromium_page
from protonet.data.reading import load_data

PHOTOS, WAY, SHOTS = 500, 20, 5


def write_fruit(folder: Path) -> None:
    """Writes a training split and a test split. Other groceries, unlabelled, fill up the test."""
    classes = [
        *load_data("grocery:test").classes.items(),
        *load_data("grocery:val").classes.items(),
    ]
    train = [(f"train/{name}", s) for name, sources in classes[:WAY] for s in sources[:SHOTS]]
    test = [(f"test/{name}", s) for name, sources in classes[:WAY] for s in sources[SHOTS:]]
    test += [("test", source) for _, sources in classes[WAY:] for source in sources]
    for place, source in [*train, *test[:PHOTOS]]:
        (folder / place).mkdir(parents=True, exist_ok=True)
        (folder / place / Path(source.name).name).write_bytes(source.read() if source.read else b"")


class Neighbour:
    """Another visitor, who asks for verdicts on new drawings."""

    def __init__(self, server: Server) -> None:
        self.server, self.token, self.asked = server, secrets.token_hex(16), 0
        pictures = [self.drawing(), self.drawing()]
        keys = server.post("embed", token=self.token, encoder="drawing", pictures=pictures).json()
        examples = [{"label": k, "kind": "drawing", "key": keys["keys"][k]} for k in (0, 1)]
        request = {"token": self.token, "settings": {"encoder": "drawing"}, "examples": examples}
        self.support = server.post("support", **request).json()["key"]

    def drawing(self) -> dict[str, list[list[tuple[int, int]]]]:
        self.asked += 1
        return {"strokes": [[(0, 0), (100, 20), (self.asked, 100)]]}

    def milliseconds(self) -> float:
        time.sleep(0.25)
        began = time.perf_counter()
        request = {"token": self.token, "support": self.support, "picture": self.drawing()}
        self.server.post("decide", **request).raise_for_status()
        return 1000 * (time.perf_counter() - began)


def main(scratch: Path) -> None:
    write_fruit(scratch / "fruit")
    with Server(scratch) as server, chromium_page() as page:
        page.goto(server.url)
        page.locator("summary", has_text="Examples").click()
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Import a folder").click()
        chooser.value.set_files(scratch / "fruit")
        expect(page.locator("#encoder-name")).to_contain_text("photo", timeout=300_000)
        expect(page.locator("#matrices tr")).to_have_count(2 * (WAY + 1), timeout=300_000)
        neighbour, process = Neighbour(server), psutil.Process(server.process.pid)
        alone = [neighbour.milliseconds() for _ in range(20)]

        began, used, beside = time.perf_counter(), sum(process.cpu_times()[:2]), []
        page.get_by_role("button", name="Test on “test”").click()
        while not page.get_by_test_id("accuracy").count():
            beside.append(neighbour.milliseconds())
        seconds, cpu = time.perf_counter() - began, sum(process.cpu_times()[:2]) - used
        print(page.get_by_test_id("sort-status").inner_text())
        print(page.locator(".marks p").first.inner_text())
        print(f"sorting: {seconds:.1f} s, with {cpu:.1f} s of the server's CPU")
        print(
            f"a neighbour's verdict: {median(alone):.0f} ms alone, {median(beside):.0f} ms beside"
        )

        sent: list[Request] = []
        page.on("request", lambda request: sent.append(request))
        page.get_by_test_id("gallery").get_by_test_id("query").first.click()
        item = page.locator(".floating .item").first
        item.hover()
        began = time.perf_counter()
        item.click()
        page.wait_for_function("document.querySelector('.says strong')")
        size = sum(len(r.post_data_buffer or b"") for r in sent if "/sort" in r.url)
        print(f"sorting again: {time.perf_counter() - began:.2f} s, sending {size / 1000:.0f} kB")

        began = time.perf_counter()
        with page.expect_download() as started:
            page.get_by_role("button", name="Download as folders").click()
        files = len(zipfile.ZipFile(started.value.path()).namelist())
        print(f"the zip of {files} files: {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
