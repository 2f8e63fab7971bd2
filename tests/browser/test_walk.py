"""A seeded random walk over the page's actions, in two tabs, with undo, redo and reloads.

The page, the saved file, the link and the exports must agree wherever it stops.
To walk other ways: PROTONET_WALK_SEEDS="1 2 3" pytest tests/browser/test_walk.py
"""

import csv
import io
import os
import random
import re
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.making import CROSS, SQUARE, UP, ZIGZAG, png
from tests.running import command

SEEDS = [int(seed) for seed in os.environ.get("PROTONET_WALK_SEEDS", "0").split()]
STEPS_BETWEEN_CHECKS = 7
METRICS = ("euclidean", "cosine")
NAMES = ["A", "a", "kite", "小房子", "<b>bold"]
STILL = {"reduced_motion": "reduce"}  # three maps that glide would take most of the time

CLASSES = """() => [...document.querySelectorAll("[data-testid=class-card]")].map(card => [
    card.querySelector("input").value,
    [...card.querySelectorAll("[data-testid=example] img")].map(image => image.src)])"""
LEFT_OUT = """() => [...document.querySelectorAll("[data-testid=example]")]
    .findIndex(tile => tile.hasAttribute("data-absent"))"""


def classes_of(tab):
    """Each class's name and thumbnails. A drawing's thumbnail holds its every point."""
    return tab.page.evaluate(CLASSES)


def expect_same_classes(tab, classes):
    same = f"wanted => JSON.stringify(({CLASSES})()) === JSON.stringify(wanted)"
    tab.page.wait_for_function(same, arg=classes, polling=50)


def view_of(tab):
    tab.settle()
    return {
        "classes": classes_of(tab),
        "left out": tab.page.evaluate(LEFT_OUT),
        "settings": tab.page.locator("#encoder-name").text_content(),
        "verdicts": tab.page.locator(".verdicts").inner_text(),
        "explanation": tab.page.locator("#explanation").inner_text(),
        "scoreboard": tab.page.locator("#matrices").inner_text(),
    }


class Walk:
    """`history` models Undo: it holds the classes that each step leads back to."""

    def __init__(self, tab, seed):
        self.tab, self.other, self.random = tab, tab.another_tab(), random.Random(seed)
        self.history = []

    def take(self, action):
        before, newest = classes_of(self.tab), self.newest_step()
        print(action.__name__)  # shown if the test fails
        action()
        self.tab.settle()
        if action not in (self.undo, self.undo_and_redo):
            if self.newest_step() != newest:
                self.history.append(before)
            else:
                assert classes_of(self.tab) == before, "a change that cannot be undone"
        expect_same_classes(self.other, classes_of(self.tab))

    def route(self):
        """Every action at least once, in a random order."""
        changes = [self.teach, self.add_class, self.rename, self.rename]
        changes += [self.delete_class, self.delete_example, self.move_example, self.upload]
        changes += [self.open_set, self.file_pad]
        others = [self.draw, self.leave_out, self.leave_out, self.toggle]
        travels = [self.undo, self.undo_and_redo, self.switch_tabs] * 2 + [self.reload]
        actions = changes + others + travels
        return self.random.sample(actions, len(actions))

    def newest_step(self):
        steps = {key: step for key, step in self.tab.stored().items() if key.startswith("step:")}
        return max(steps, key=lambda key: steps[key]["order"], default=None)

    def any(self, locator):
        return locator.nth(self.random.randrange(locator.count()))

    def strokes(self):
        """Points that fall between pixels, as a real pen's do."""
        shape, jitter = self.random.choice([CROSS, SQUARE, UP, ZIGZAG]), self.random.uniform
        return [[(x + jitter(0, 15), y + jitter(0, 15)) for x, y in stroke] for stroke in shape]

    def has_spare_class(self):
        """Whether a class can go, and still leave two to tell apart."""
        return sum(bool(examples) for _, examples in classes_of(self.tab)) > 2

    def example_menu(self):
        self.any(self.tab.by("example")).click()
        return self.tab.page.locator(".floating .item")

    def draw(self):
        self.tab.draw(self.strokes())

    def file_pad(self):
        self.any(self.tab.by("add-example")).click()

    def teach(self):
        self.draw()
        self.file_pad()

    def upload(self):
        count = self.tab.by("example").count()
        file = {"name": "drawn.png", "mimeType": "", "buffer": png(self.strokes())}
        self.any(self.tab.by("upload-examples")).set_input_files(file)
        expect(self.tab.by("example")).to_have_count(count + 1)

    def add_class(self):
        self.tab.by("add-class").click()
        self.tab.page.keyboard.press("Enter")

    def rename(self):
        """Two classes that get one name are merged."""
        if self.has_spare_class():
            self.any(self.tab.by("class-name")).fill(self.random.choice(NAMES))
            self.tab.page.keyboard.press(self.random.choice(["Enter", "Enter", "Tab", "Escape"]))

    def delete_class(self):
        if self.has_spare_class():
            self.any(self.tab.page.locator(".card .delete")).click()

    def delete_example(self):
        if self.has_spare_class():
            self.example_menu().filter(has_text="Delete").click()

    def move_example(self):
        if self.has_spare_class():
            self.any(self.example_menu().filter(has=self.tab.page.locator(".marker"))).click()

    def leave_out(self):
        self.example_menu().filter(has_text="Try it").click()

    def toggle(self):
        self.tab.choose("Encoder", "Normalise")

    def open_set(self):
        self.tab.choose("Examples", "An invented alphabet")
        expect(self.tab.notice("Opened An invented")).to_be_visible()

    def undo(self):
        button = self.tab.page.locator("#undo")
        expect(button).to_be_enabled(enabled=bool(self.history))
        if self.history:
            button.click()
            assert classes_of(self.tab) == self.history.pop()

    def undo_and_redo(self):
        undone = []
        for _ in self.history[-2:]:
            undone.append(classes_of(self.tab))
            self.undo()
        while undone:
            self.history.append(classes_of(self.tab))
            self.tab.page.locator("#redo").click()
            assert classes_of(self.tab) == undone.pop()

    def reload(self):
        # Each tab has a pad of its own, and the one that was changed last is stored.
        self.random.choice([self.draw, self.leave_out])()
        before = view_of(self.tab)
        self.tab.reload()
        assert view_of(self.tab) == before

    def switch_tabs(self):
        self.tab, self.other = self.other, self.tab


def check_copies(tab, visitor):
    """The project file and the link show another visitor just what the page shows."""
    view = view_of(tab)
    saved = tab.download(tab.by("save-project").click)
    copies = [lambda: visitor.by("open-project").set_input_files(saved)]
    if all("svg" in image for _, images in view["classes"] for image in images):
        tab.choose("More", "Share as a link")
        link = tab.page.get_by_role("textbox", name="Share as a link").input_value()
        tab.page.keyboard.press("Escape")
        copies.append(lambda: visitor.page.goto(link))
    for open_copy in copies:
        visitor.page.locator("#start-empty").click()
        open_copy()
        expect(visitor.notice("Opened")).to_be_visible()
        assert view_of(visitor) == view
    return saved


def check_numbers(tab, saved):
    """The exports, and the command on the project file, give the page's numbers."""
    results = tab.download(lambda: tab.choose("More", "Results (CSV)"))
    rows = list(csv.DictReader(io.StringIO(results.read_text(encoding="utf-8-sig"))))
    embeddings = zipfile.ZipFile(tab.download(lambda: tab.choose("More", "Embeddings")))
    vectors = np.loadtxt(embeddings.open("vectors.tsv"))
    points = [line.split("\t") for line in embeddings.read("metadata.tsv").decode().splitlines()]
    examples = [name for name, images in classes_of(tab) for _ in images]
    assert [name for name, kind, _ in points[1:] if kind == "example"] == examples

    for metric in METRICS:
        scored = [row for row in rows if row["metric"] == metric and row["picture"] != "query"]
        assert [row["class"] for row in scored] == examples
        right = sum(row["verdict"] == row["class"] for row in scored)
        total = sum(bool(row["verdict"]) for row in scored)
        caption = tab.page.locator(f"#matrices [data-metric={metric}] caption")
        expect(caption).to_have_text(re.compile(f" {right} / {total}$"))

    queries = {row["metric"]: row for row in rows if row["picture"] == "query"}
    assert bool(queries) == bool(tab.distances("euclidean"))
    if not queries:
        return
    [classified] = command("classify", saved, "--json").json["results"]
    for metric, row in queries.items():
        shown = pytest.approx(tab.distances(metric), rel=0.005, abs=1e-6)
        assert tab.page.evaluate(LEFT_OUT) >= 0 or classified[metric]["distances"] == shown
        assert {name: float(row[f"distance: {name}"]) for name in set(examples)} == shown
    measured = {
        name: np.square(vector - vectors[-1]).sum()
        for (name, kind, _), vector in zip(points[1:], vectors, strict=True)
        if kind == "prototype"
    }
    assert measured == pytest.approx(tab.distances("euclidean"), rel=0.005, abs=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_page_the_file_the_link_and_the_exports_agree_after_any_actions(visit, seed):
    walk, visitor = Walk(visit(**STILL), seed), visit(**STILL)
    for number, action in enumerate(walk.route(), 1):
        walk.take(action)
        if number % STEPS_BETWEEN_CHECKS == 0:
            check_numbers(walk.tab, check_copies(walk.tab, visitor))
    while walk.history:
        walk.take(walk.undo)


def test_a_disagreement_is_still_one_when_it_is_saved_shared_or_exported(visit):
    app = visit(**STILL)
    app.choose("Examples", "An invented alphabet")
    expect(app.notice("Opened")).to_be_visible()
    app.button("Show me a disagreement").click()
    expect(app.page.locator("#pad-note")).to_contain_text("left out")
    assert "disagree" in view_of(app)["explanation"]
    check_numbers(app, check_copies(app, visit(**STILL)))
