"""A click, a key or a file changes what the person meant it to, and nothing else."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.rooms import STARTER
from tests.making import CROSS, SQUARE, UP, png, zipped


def file(name, content):
    return {"name": name, "mimeType": "", "buffer": content}


def test_a_double_click_acts_once(app):
    app.button("Delete the class ghost").dblclick()
    app.expect_classes({"rocket": 4, "robot": 4, "kite": 4})
    before = app.distances("cosine")
    # This menu lies over the pad or the map, which the second click must not reach.
    app.page.locator("summary", has_text="More").click()
    app.page.locator(".menu[open] .item", has_text="Results (CSV)").dblclick()
    assert app.distances("cosine") == before

    app.card(0).get_by_test_id("example").first.focus()
    for _ in range(3):
        app.page.keyboard.down("Delete")  # as when it is held
    app.expect_classes({"rocket": 3, "robot": 4, "kite": 4})


def test_an_edit_of_a_name_is_all_or_nothing(app):
    name, keys = app.by("class-name").first, app.page.keyboard

    def retype(text, ending):
        name.click()
        keys.press("End")
        for _ in "ghost":
            keys.press("Backspace")
        keys.type(text)
        keys.press(ending)

    for text, ending in [("", "Enter"), ("spook", "Escape")]:
        retype(text, ending)
        app.expect_classes(STARTER)
        expect(app.page.locator("#undo")).to_be_disabled()
    retype("kite", "Enter")
    app.expect_classes({"rocket": 4, "robot": 4, "kite": 8})
    app.page.locator("#undo").click()
    app.expect_classes(STARTER)
    retype("kiteS", "Enter")
    app.by("class-name").nth(1).fill("Kite")
    app.reload()
    app.expect_classes({"kiteS": 4, "Kite": 4, "robot": 4, "kite": 4})


def test_moving_the_example_on_the_pad_says_so(app):
    app.card(0).get_by_test_id("example").first.click()
    app.page.locator(".floating .item", has_text="Try it").click()
    app.page.get_by_role("button", name="Move the example on the pad to kite").click()
    app.notice("Moved an example from ghost to kite").get_by_text("Undo").click()
    app.expect_classes(STARTER)
    expect(app.page.locator("#pad-note")).to_contain_text("left out")


def test_the_query_becomes_a_new_class_in_one_step(app):
    app.draw(CROSS)
    app.button("Make it a new class").click()
    app.expect_classes(STARTER | {"Class 5": 1})
    expect(app.by("class-name").last).to_be_focused()
    app.page.locator("#undo").click()
    app.expect_classes(STARTER)
    expect(app.by("winner").first).not_to_be_empty()


def test_a_card_takes_zips_and_pictures_in_natural_order(app):
    packed = zipped({"a/1.png": png(SQUARE), "b/1.png": png(CROSS), "notes.txt": "no picture"})
    files = [file("10.png", png(CROSS)), file("more.zip", packed), file("2.png", png(UP))]
    app.card(0).get_by_test_id("upload-examples").set_input_files(files)
    app.expect_classes(STARTER | {"ghost": 8})
    expect(app.notice("Skipped 1 file")).to_contain_text("notes.txt")
    images = app.card(0).locator("img").evaluate_all("all => all.slice(4).map(i => i.src)")
    assert images[1] == images[3] != images[0]  # the crosses


def test_a_picture_that_is_still_being_read_is_the_one_that_is_added(app):
    app.context.set_offline(True)
    app.page.locator("#upload-query").set_input_files(file("up.png", png(UP)))
    expect(app.page.locator("#pad-note")).to_contain_text("to read up.png")
    app.card(1).get_by_test_id("add-example").click()
    app.context.set_offline(False)
    app.expect_classes(STARTER | {"rocket": 5})
    assert "svg" not in app.card(1).locator("img").last.get_attribute("src")


@pytest.mark.parametrize("route", ["set", "link"])
def test_a_reply_that_cannot_be_read_is_not_called_an_absent_server(app, route):
    app.page.route(f"**/playground/{route}", lambda asked: asked.fulfill(body="<html>Sign in\n"))
    app.choose(*{"set": ("Examples", "Doodles"), "link": ("More", "Share as a link")}[route])
    expect(app.notice("could not be read")).to_be_visible()
    expect(app.notice("server is away")).to_have_count(0)


def test_built_in_names_and_undo_labels_follow_the_language(app):
    app.by("class-name").nth(1).fill("missile")
    app.by("add-class").click()
    app.choose("Examples", "An invented alphabet")
    expect(app.notice("Opened")).to_be_visible()
    app.button("中文").click()
    undo = app.page.locator("#undo")
    expect(undo).to_have_attribute("title", re.compile("^撤销[^a-z]+$"))
    undo.click()
    app.expect_classes({"幽灵": 4, "missile": 4, "机器人": 4, "风筝": 4, "类别 5": 0})
