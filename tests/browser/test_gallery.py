"""Many pictures as queries: the gallery, corrections, a test, and the downloads."""

import csv
import io
import zipfile
from base64 import b64encode

import numpy as np
from playwright.sync_api import expect

from protonet import classify
from protonet.data.alphabet import invent_character, write
from tests.browser.rooms import PHONE
from tests.browser.test_access import faults
from tests.making import ARROWS, SQUARE, UP, png, zipped

SIZES = {"down": 3, "left": 3, "right": 3, "up": 3}
TRAIN = {f"train/{p.parent.name}/{p.name}": p.read_bytes() for p in sorted(ARROWS.glob("*/*"))}
DOWN = [[(x, 100 - y) for x, y in stroke] for stroke in UP]


def file(name, content):
    return {"name": name, "mimeType": "", "buffer": content}


def drop(app, selector, name, content):
    transfer = app.page.evaluate_handle(
        """([name, data]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([Uint8Array.from(atob(data), c => c.charCodeAt())], name));
            return transfer;
        }""",
        [name, b64encode(content).decode()],
    )
    app.page.locator(selector).dispatch_event("drop", {"dataTransfer": transfer})


def tile(app, path):
    return app.by("gallery").get_by_title(path, exact=True)


def shelf_of(app, path):
    has = app.page.get_by_title(path, exact=True)
    return app.by("gallery").locator(".shelf", has=has).locator("h4")


def expect_status(app, text):
    expect(app.by("sort-status")).to_contain_text(text)
    expect(app.page.locator("#gallery [aria-busy=true]")).to_have_count(0)


def table(app):
    text = app.download(app.button("Download a CSV").click).read_text("utf-8-sig")
    return {row["query"]: row for row in csv.DictReader(io.StringIO(text))}


def test_a_split_is_tested_corrected_fairly_and_downloaded_as_it_came(app):
    test = {
        "test/up/箭头.png": png(UP),
        "test/up/old/箭头.png": png(UP, pen=3),
        "test/up/copy.png": TRAIN["train/up/1.png"],
        "test/down/fine.png": png(DOWN),
        "test/right/box.png": png(SQUARE),
        "test/left/broken.png": b"no picture",
    }
    drop(app, ".why", "arrows.zip", zipped(TRAIN | test))
    app.expect_classes(SIZES)
    app.button("Test on “test”").click()
    expect_status(app, "Sorted 5 of 6")
    score = app.by("test").locator("[data-metric=euclidean]")
    expect(score).to_contain_text("4 of 5 right")
    expect(score.get_by_role("row").last).to_have_text("up3")
    expect(app.by("test")).to_contain_text("1 test picture is also an example: test/up/copy.png")
    score.get_by_text("1 mistake").click()
    expect(score.get_by_test_id("query")).to_have_text("box.png")
    expect(shelf_of(app, "test/right/box.png")).to_contain_text("None of these")

    sent = []
    app.page.on("request", lambda request: sent.append(request.url.partition("playground/")[2]))
    tile(app, "test/right/box.png").press("Enter")
    app.page.locator(".floating .item", has_text="right").press("Enter")
    expect(shelf_of(app, "test/right/box.png")).to_have_text("right1")
    expect(app.by("test")).to_contain_text("2 test pictures are also examples")
    expect(score).to_contain_text("4 of 5 right")  # neither 5 of 5 nor 4 of 4
    expect(app.page.locator("#gallery .query:focus")).to_have_count(1)
    assert "sort" in sent and not [r for r in sent if r.startswith(("sort/embed", "picture"))]

    saved = zipfile.ZipFile(app.download(app.button("Download as folders").click))
    assert {name: saved.read(name) for name in saved.namelist()} == {
        "up/箭头.png": test["test/up/old/箭头.png"],
        "up/箭头 (2).png": test["test/up/箭头.png"],
        "up/copy.png": test["test/up/copy.png"],
        "down/fine.png": test["test/down/fine.png"],
        "right/box.png": test["test/right/box.png"],
    }
    expect(app.notice("1 file was not sorted")).to_contain_text("broken.png")
    rows = table(app)
    assert (
        rows["test/right/box.png"]["example of"] == rows["test/right/box.png"]["group"] == "right"
    )
    assert "not a picture" in rows["test/left/broken.png"]["error"]
    [expected] = classify(ARROWS, png(DOWN))["results"]
    given = float(rows["test/down/fine.png"]["cosine probability"])
    assert abs(given - expected["cosine"]["probabilities"]["down"]) < 1e-4

    app.page.keyboard.press("Control+z")
    expect(shelf_of(app, "test/right/box.png")).to_contain_text("None of these")
    app.page.keyboard.press("Control+z")  # the import was not made here
    app.expect_classes(SIZES)
    app.page.keyboard.press("Control+y")
    app.expect_classes(SIZES | {"right": 4})
    app.reload()
    drop(app, ".paper", "again.zip", zipped(TRAIN | test))
    expect(tile(app, "test/right/box.png")).to_contain_text("example")
    app.expect_classes(SIZES | {"right": 4})


def test_sorting_can_stop_and_outlasts_lost_caches_and_another_encoder(visit, server):
    app, rng = visit(**PHONE), np.random.default_rng(0)
    files = [file("=image.png", png(write(invent_character(rng), rng))) for _ in range(10)]
    held = []
    app.page.route("**/sort/embed", lambda route: held.append(route))
    with app.page.expect_request("**/sort/embed"):
        app.page.locator("#upload-query").set_input_files(files)
    expect(app.by("sort-status")).to_have_text("Sorting: 0 of 10")
    with app.page.expect_request("**/sort/embed"):
        held[0].continue_()
    app.button("Stop").tap()
    app.page.unroute("**/sort/embed")  # which lets the held request go
    expect_status(app, "Stopped at 4 of 10")
    app.button("Continue").tap()
    expect_status(app, "Sorted 10 pictures with the drawing encoder")
    expect(app.by("test")).to_be_hidden()
    assert faults(app.page, True) == []

    before = table(app)
    assert len(before) == 10 and "'=image (2).png" in before
    for shelf in app.by("gallery").locator(".shelf").all():
        paths = shelf.get_by_test_id("query").evaluate_all("all => all.map(tile => tile.title)")
        sureness = [float(before[f"'{path}"]["euclidean probability"]) for path in paths]
        assert sureness == sorted(sureness)
    server.post("forget", token=app.stored()["token"])  # as a restart would
    assert table(app) == before

    app.by("query").first.tap()
    app.page.keyboard.press("Escape")
    app.button("Close").tap()
    app.page.locator("#encoder-name").tap()
    app.page.locator("[name=encoder][value=pixels]").check()
    app.page.keyboard.press("Escape")
    app.button("Back to your 10 pictures…").tap()
    expect_status(app, "Sorted 10 pictures with the pixels encoder")


def test_a_set_of_other_classes_is_no_test_and_can_become_the_examples(app):
    # Only the browser itself can make a drop that holds a folder.
    session, box = app.context.new_cdp_session(app.page), app.by("pad").bounding_box()
    data = {"items": [], "files": [str(ARROWS)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        place = {"x": box["x"] + 50, "y": box["y"] + 50}
        session.send("Input.dispatchDragEvent", {"type": step, "data": data, **place})
    expect_status(app, "Sorted 12 pictures")
    app.button("Open them as my examples instead").click()
    app.expect_classes(SIZES)
    project = app.download(app.by("save-project").click).read_bytes()
    drop(app, ".paper", "many.zip", zipped({f"{n}.png": b"" for n in range(2001)}))
    expect(app.notice("sorts up to 2000 pictures")).to_be_visible()
    app.card(0).get_by_role("button", name="Delete the class").click()
    drop(app, ".paper", "project.zip", project)
    app.expect_classes(SIZES)
