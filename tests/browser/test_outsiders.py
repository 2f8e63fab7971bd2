""" "None of these", ties, warnings and `auto`'s reasons, in the page."""

from playwright.sync_api import expect

from benchmarks.serving import Server
from tests.making import SAMPLES, SQUARE, UP, png, snapshot

WINDOW = [*SQUARE, [(0, 50), (100, 50)], [(50, 0), (50, 100)]]
ARROW_SIZES = dict.fromkeys(["down", "left", "right", "up"], 3)


def file(content, name="picture.png"):
    return {"name": name, "mimeType": "image/png", "buffer": content}


def open_arrows(app):
    app.by("open-project").set_input_files(SAMPLES / "archives" / "plain.zip")
    app.expect_classes(ARROW_SIZES)


def upload_clip_art(app, name):
    app.button("Start empty").click()
    folders = sorted((SAMPLES / "clip-art" / name / "support").iterdir())[:2]
    for index, folder in enumerate(folders):
        app.card(index).get_by_test_id("upload-examples").set_input_files(sorted(folder.iterdir()))
    app.expect_classes({"Class 1": 4, "Class 2": 4})


def test_none_of_these_is_the_headline_and_one_click_makes_it_a_class(app):
    open_arrows(app)
    app.draw(WINDOW)
    expect(app.by("verdict-euclidean").get_by_text("None of these")).to_be_visible()
    expect(app.by("map").get_by_text("None of these")).to_be_visible()
    assert app.by("winner").first.inner_text() in ARROW_SIZES
    app.button("Make it a new class").click()
    expect(app.by("class-card")).to_have_count(5)
    expect(app.card(4).get_by_test_id("example")).to_have_count(1)


def test_the_strictness_changes_the_verdict_and_survives_a_reload(app):
    open_arrows(app)
    app.draw(WINDOW)
    app.button("Too strict?").click()
    app.page.keyboard.press("Home")
    expect(app.page.locator("#explanation")).not_to_contain_text("None of these")
    app.reload()
    expect(app.page.locator('[name="strictness"]')).to_have_value("0")


def test_a_photo_among_drawings_is_told_why(app):
    app.page.locator("#upload-query").set_input_files(file(snapshot((200, 90, 40))))
    expect(app.page.locator("#explanation")).to_contain_text("This looks like a photo")


def test_one_picture_in_two_classes_is_a_tie_and_is_pointed_out(app):
    app.button("Start empty").click()
    for index in (0, 1):
        app.card(index).get_by_test_id("upload-examples").set_input_files(file(png(UP)))
    expect(app.page.locator("#warnings")).to_contain_text("The same picture is in both")
    app.draw(UP)
    app.expect_winner("Class 1 = Class 2")
    expect(app.page.locator("#explanation")).to_contain_text("A tie between")


def test_classes_that_look_the_same_offer_another_encoder(photo, app):
    upload_clip_art(app, "colours")
    app.choose("Encoder", "A small network")
    expect(app.page.locator("#warnings")).to_contain_text("look the same to the drawing encoder")
    app.button("Use photo").click()
    expect(app.page.locator("#warnings")).to_be_hidden()


def test_without_a_download_clip_art_still_gets_a_verdict_and_the_map_says_why_not(visit, tmp_path):
    with Server(
        tmp_path, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path), XDG_CACHE_HOME=str(tmp_path)
    ) as offline:
        app = visit(offline.url)
        upload_clip_art(app, "traffic-lights")
        expect(app.notice("could not be downloaded, so it was not tried")).to_be_visible()
        expect(app.page.locator("#encoder-name")).to_have_text("Encoder: pixels (auto)")
        app.choose("Encoder", "DINOv2")
        expect(app.page.locator("[data-testid=map] + p")).to_contain_text("could not download")


def test_no_agreement_is_claimed_when_nothing_was_scored(app):
    app.button("Start empty").click()
    app.teach(0, UP)
    app.teach(1, SQUARE)
    app.button("Show me a disagreement").click()
    expect(app.notice("No example is scored")).to_be_visible()
