import re
import shutil
from base64 import b64encode

import pytest
from playwright.sync_api import expect

from benchmarks.serving import Server
from protonet import classify
from tests.making import ARROWS, CROSS, SAMPLES, SQUARE, UP, UP_FILE, ZIGZAG, png, snapshot

DOODLES = dict.fromkeys(["ghost", "rocket", "robot", "kite"], 4)
ARROW_SIZES = dict.fromkeys(["down", "left", "right", "up"], 3)


def open_arrows(app):
    app.by("open-project").set_input_files(SAMPLES / "archives" / "from-a-mac.zip")
    app.expect_classes(ARROW_SIZES)


def test_it_opens_on_a_working_example_that_fits_a_projector(app):
    app.expect_classes(DOODLES)
    app.expect_winner("ghost")
    expect(app.by("map").locator(".tiles image")).to_have_count(16)
    expect(app.by("plane")).to_contain_text("ghost")
    assert app.page.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    ) == [1366, 768]


def test_teaching_two_classes_from_empty(app):
    explanation = app.page.locator("#explanation")
    app.button("Start empty").click()
    expect(explanation).to_contain_text("Give two classes")
    app.card(0).get_by_test_id("class-name").fill("box")
    app.teach(0, SQUARE)
    expect(explanation).to_contain_text("One class has examples")
    app.draw(ZIGZAG)
    app.page.keyboard.press("2")
    app.expect_classes({"box": 1, "Class 2": 1})
    expect(app.page.locator("#unscored")).to_contain_text("only one example each: box, Class 2")

    app.draw([[(x * 0.8, y) for x, y in SQUARE[0]]], lift=False)
    app.expect_winner("box")  # with the pen still down
    app.page.mouse.up()
    app.draw(CROSS[:1])
    with_slash = app.distances("euclidean")
    app.page.locator("#undo-stroke").click()
    assert app.distances("euclidean")["box"] < with_slash["box"]
    app.by("clear-pad").click()
    app.expect_winner("")
    expect(app.by("clear-pad")).to_be_enabled()


def test_the_scoreboard_follows_an_example_that_changes_class_but_not_place(app):
    app.button("Start empty").click()
    for index, strokes in [(0, SQUARE), (0, SQUARE), (1, SQUARE), (1, ZIGZAG), (1, ZIGZAG)]:
        app.teach(index, strokes)
    score = app.page.locator("#matrices caption").first
    expect(score).to_contain_text("4 / 5")
    app.card(1).get_by_test_id("example").first.drag_to(app.card(0))
    expect(score).to_contain_text("5 / 5")


def test_every_change_to_the_classes_can_be_undone(app):
    app.card(0).get_by_test_id("example").first.click()
    app.page.locator(".floating .item", has_text="kite").click()
    app.card(1).get_by_test_id("example").first.drag_to(app.card(3))
    app.card(1).get_by_test_id("example").first.press("Delete")
    app.button("Delete the class robot").click()
    app.by("add-class").click()
    app.page.keyboard.type("new one\n")
    app.expect_classes({"ghost": 3, "rocket": 2, "kite": 6, "new one": 0})
    app.card(0).get_by_test_id("class-name").fill(" kite ")
    app.page.keyboard.press("Enter")
    app.expect_classes({"rocket": 2, "kite": 9, "new one": 0})
    for _ in range(7):
        app.page.keyboard.press("Control+z")
    app.expect_classes(DOODLES)
    app.page.locator("#redo").click()
    app.expect_classes(DOODLES | {"ghost": 3, "kite": 5})
    expect(app.page.locator("#redo")).to_be_enabled()
    app.card(1).get_by_test_id("example").first.press("Delete")
    expect(app.page.locator("#redo")).to_be_disabled()  # it would write over the new change


def test_the_plane_draws_the_query_in_the_winners_region(app):
    for card in (0, 3):
        app.card(card).get_by_test_id("example").first.click()
        app.page.locator(".floating .item").first.click()
        app.expect_winner(list(DOODLES)[card])
        regions = app.by("plane").evaluate("""plane => {
            const {cx, cy} = plane.querySelector("circle.query");
            const at = new DOMPoint(cx.baseVal.value, cy.baseVal.value);
            const under = [...plane.querySelectorAll(".region")].filter(r => r.isPointInFill(at));
            return under.map(region => region.dataset.class);
        }""")
        assert regions == [app.card(card).get_attribute("data-class")]


def test_an_example_can_be_moved_by_keyboard_alone(app):
    app.card(0).get_by_test_id("example").first.focus()
    for key in ("Tab", "Enter", "Tab", "Tab", "Enter"):
        app.page.keyboard.press(key)
    app.expect_classes(DOODLES | {"ghost": 3, "rocket": 5})


def test_the_twenty_first_class_is_refused(app):
    for _ in range(17):
        app.by("add-class").click()
    expect(app.by("class-card")).to_have_count(20)
    expect(app.notice("limit of 20 classes")).to_be_visible()


def test_names_stay_text(app):
    name = '<img src=x onerror="throw 1">${7*7}'
    app.card(0).get_by_test_id("class-name").fill(name)
    app.expect_winner(name)
    app.reload()
    app.expect_winner(name)
    expect(app.page.locator('img[src="x"]')).to_have_count(0)


def test_uploads_get_the_commands_numbers(app):
    open_arrows(app)
    for name in ("iphone.HEIC", "exif-turned.jpg", "transparent.png", "pen-on-ruled-paper.jpg"):
        file = SAMPLES / "all-point-up" / name
        app.by("clear-pad").click()
        app.page.locator("#upload-query").set_input_files(file)
        app.expect_winner("up")
        expected = classify(ARROWS, file)["results"][0]["euclidean"]["distances"]
        assert app.distances("euclidean") == pytest.approx(
            expected, rel=0.01 if name != "pen-on-ruled-paper.jpg" else 0.1
        )


def test_bad_files_are_listed_and_the_good_one_is_kept(app):
    refused = sorted((SAMPLES / "refused").iterdir())
    app.card(0).get_by_test_id("upload-examples").set_input_files([*refused, UP_FILE])
    app.expect_classes(DOODLES | {"ghost": 5})
    for file in refused:
        expect(app.notice("Skipped")).to_contain_text(f"{file.name}: ")


def test_a_folder_imports_in_one_step(app, tmp_path):
    shutil.copytree(ARROWS, tmp_path / "wrapper")
    (tmp_path / "wrapper" / "up" / "Thumbs.db").write_text("litter")
    (tmp_path / "wrapper" / "up" / "notes.txt").write_text("no picture")
    with app.page.expect_file_chooser() as chooser:
        app.choose("Examples", "Import a folder")
    chooser.value.set_files(tmp_path)
    app.expect_classes(ARROW_SIZES)
    expect(app.notice("Skipped 1 file")).to_contain_text("notes.txt: not a picture")


def test_pictures_can_be_pasted_dropped_and_photographed(app):
    open_arrows(app)
    transfer = app.page.evaluate_handle(
        """data => {
            const transfer = new DataTransfer();
            const bytes = Uint8Array.from(atob(data), c => c.charCodeAt());
            transfer.items.add(new File([bytes], "up.png"));
            return transfer;
        }""",
        b64encode(png(UP)).decode(),
    )
    app.page.evaluate(
        "clipboardData => document.dispatchEvent(new ClipboardEvent('paste', {clipboardData}))",
        transfer,
    )
    app.expect_winner("up")
    app.card(3).dispatch_event("drop", {"dataTransfer": transfer})
    app.expect_classes(ARROW_SIZES | {"up": 4})
    app.by("clear-pad").click()
    app.button("Camera").click()
    app.button("Take a still").click()
    expect(app.page.locator("#pad-picture")).to_be_visible()


def test_photos_switch_the_encoder_visibly(photo, app):
    def file(colour, seed):
        return {"name": f"{seed}.jpg", "mimeType": "image/jpeg", "buffer": snapshot(colour, seed)}

    app.button("Start empty").click()
    for index, colour in enumerate([(230, 40, 30), (30, 60, 230)]):
        app.card(index).get_by_test_id("upload-examples").set_input_files(
            [file(colour, n) for n in range(2)]
        )
    app.expect_classes({"Class 1": 2, "Class 2": 2})
    app.page.locator("#upload-query").set_input_files(file((30, 60, 230), 9))
    app.settle()
    app.expect_winner("Class 2")
    expect(app.page.locator("#encoder-name")).to_have_text("Encoder: photo (auto)")


def test_a_failed_download_is_explained_and_drawing_still_works(visit, tmp_path):
    with Server(
        tmp_path, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path), XDG_CACHE_HOME=str(tmp_path)
    ) as offline:
        app = visit(offline.url)
        app.choose("Encoder", "resnet18")
        expect(app.page.locator("#explanation")).to_contain_text("could not download")
        app.expect_winner("")
        app.choose("Encoder", "Chooses by")
        app.expect_winner("ghost")


def test_switches_change_the_numbers(app):
    raw = app.distances("euclidean")
    app.choose("Encoder", "Normalise")
    assert max(app.distances("euclidean").values()) <= 4 < min(raw.values())
    app.choose("Encoder", "unscaled")
    expect(app.by("verdict-cosine").locator(".score").first).to_have_attribute(
        "title", re.compile(r"temperature 1\.00;")
    )
    unit = app.distances("cosine")
    app.choose("Encoder", "No learning at all")
    assert app.distances("cosine") != unit


def test_the_map_stays_put_while_drawing_and_links_to_the_cards(app):
    def places():
        return (
            app.by("map")
            .locator(".tiles rect")
            .evaluate_all("tiles => tiles.map(t => [t.getAttribute('x'), t.getAttribute('y')])")
        )

    before = places()
    app.draw(CROSS)
    app.settle()
    assert places() == before
    app.card(1).hover()
    expect(app.by("map").locator(".tiles .lit")).to_have_count(4)
    app.page.locator("#perplexity").fill("2")
    expect(app.page.locator(".slider output")).to_have_text("2")
    assert places() != before


@pytest.mark.parametrize("starter", ["Doodles", "invented alphabet"])
def test_show_me_a_disagreement_finds_a_real_one(app, starter):
    app.choose("Examples", starter)
    expect(app.notice("Opened")).to_be_visible()
    app.button("Show me a disagreement").click()
    expect(app.page.locator("#explanation")).to_contain_text(
        re.compile("disagree.*(points more toward|has only)")
    )
    assert len(set(app.by("winner").all_inner_texts())) == 2


def test_a_scoreboard_cell_shows_its_example_left_out(app):
    app.page.locator('[data-metric="cosine"] button').last.click()
    expect(app.page.locator("#pad-note")).to_contain_text("example of kite, left out")
    app.expect_winner("kite")
    expect(app.by("map").locator(".tiles image")).to_have_count(15)


def test_public_sets_come_with_their_credit(public_data, app):
    app.choose("Examples", "Quick, Draw!")
    app.page.get_by_label("Categories").fill("Owl, crab")
    app.button("Load").click()
    app.expect_classes({"owl": 4, "crab": 4})
    expect(app.page.locator("#credit")).to_contain_text("CC BY 4.0")
    app.choose("Examples", "Omniglot")
    expect(app.page.locator("#credit")).to_contain_text("Lake")


def test_a_phone_shows_pad_and_verdicts_first_and_draws_without_scrolling(visit):
    app = visit(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True)
    expect(app.by("verdict-cosine").get_by_test_id("winner")).to_be_in_viewport(ratio=1)
    before, box = app.distances("cosine"), app.by("pad").bounding_box()
    touch = app.context.new_cdp_session(app.page)
    for kind, y in [("touchStart", 150), ("touchMove", 90), ("touchMove", 20), ("touchEnd", None)]:
        points = [{"x": box["x"] + 100, "y": box["y"] + y}] if y else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert app.distances("cosine") != before
    assert app.page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 390]
    app.page.locator("#chips button", has_text="kite").tap()
    app.expect_classes(DOODLES | {"kite": 5})
