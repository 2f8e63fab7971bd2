"""Records the README's animation, by following the page's prompts with a built-in drawing.

python -m docs.animation     # needs the packages of `./run test`
"""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Page

from benchmarks.serving import Server, chromium_page
from protonet.data import starters

NAME = "tree"
WIDTH = 960


class Recording:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []

    def hold(self, milliseconds: int, pointer: tuple[float, float] | None = None) -> None:
        """Adds the settled page as a frame. A screenshot has no pointer, so a ring stands in."""
        self.page.wait_for_selector("[data-testid=verdict-euclidean][aria-busy=false]")
        frame = Image.open(io.BytesIO(self.page.screenshot(animations="disabled"))).convert("RGB")
        if pointer:
            ImageDraw.Draw(frame).circle(pointer, 14, outline="#d55e00", width=4)
        frame.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
        self.frames.append(frame)
        self.milliseconds.append(milliseconds)

    def press(self, name: str) -> None:
        button = self.page.get_by_role("button", name=name, exact=True)
        box = button.bounding_box()
        assert box
        self.hold(1000, (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
        button.click()

    def draw(self) -> None:
        strokes, mouse = starters.load("garden").classes[NAME][0].strokes, self.page.mouse
        box = self.page.get_by_test_id("pad").bounding_box()
        assert box and strokes
        for stroke in strokes:
            points = 0.65 * np.array(stroke) + (box["x"] + 60, box["y"] + 25)
            mouse.move(*points[0])
            mouse.down()
            for part in np.array_split(points, 3):
                for x, y in part:
                    mouse.move(x, y)
                self.hold(160, (x, y))
            mouse.up()

    def save(self, path: Path) -> None:
        # With one palette, a frame needs to hold only what has changed.
        palette = Image.fromarray(np.vstack([np.asarray(f) for f in self.frames])).quantize(128)
        first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.milliseconds, loop=0)


def record(page: Page) -> Recording:
    recording = Recording(page)
    page.wait_for_selector(".tiles g")
    recording.hold(1500)
    recording.draw()
    recording.press("make it a class")
    page.keyboard.type(f"{NAME}\n")
    recording.hold(1200)
    recording.press("find a disagreement")
    page.wait_for_selector("#prompt[data-name=why]")
    recording.hold(2500)
    recording.press("See why")
    page.wait_for_selector("#marks:not(.outdated) path", state="attached")
    recording.hold(4500)
    return recording


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Server(Path(folder)) as server, chromium_page() as page:
        page.goto(server.url)
        record(page).save(Path(__file__).with_name("playground.gif"))
