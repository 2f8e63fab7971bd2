"""The evidence predicts what the eraser does, on drawings and on photos."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from protonet.images.picture import encode
from tests.browser.rooms import KITE, join, open_room
from tests.making import snapshot, zipped


def forecast(app):
    app.settle()
    expect(app.by("marks").locator("path").first).to_be_attached()
    expect(app.by("evidence")).to_have_attribute("aria-busy", "false")
    return app.by("forecast").inner_text()


def lead(app, winner, rival):
    distances = app.distances("euclidean")
    return distances[rival] - distances[winner]


def drag(app, start, end):
    box, mouse = app.by("pad").bounding_box(), app.page.mouse
    places = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end)]
    mouse.move(*places[0])
    mouse.down()
    mouse.move(*places[1], steps=3)
    mouse.up()


def test_erasing_a_drawing_does_what_was_forecast_and_can_be_undone(app):
    whole = lead(app, "ghost", "rocket")
    app.by("why").press("Enter")
    lost = int(re.search(r"lead should shrink by about (\d+)%", forecast(app))[1])
    expect(app.by("pulls").get_by_role("listitem")).to_have_count(6)
    app.by("erase-winner").press("Enter")
    assert 1 - lead(app, "ghost", "rocket") / whole == pytest.approx(lost / 100, abs=0.1)
    app.page.keyboard.press("Control+z")
    assert lead(app, "ghost", "rocket") == whole
    forecast(app)
    app.by("erase-rival").click()
    assert lead(app, "ghost", "rocket") > whole
    app.by("rival").select_option(label="kite")
    expect(app.by("erase-rival")).to_have_accessible_name("Erase what speaks most for kite")

    # An example that is tried and erased stays left out, and is not changed in its class.
    app.card(0).get_by_test_id("example").first.click()
    app.page.locator(".floating .item", has_text="Try it").click()
    app.by("eraser").click()
    drag(app, (0.3, 0.5), (0.7, 0.5))
    assert app.stored()["pad"]["erased"] and app.stored()["pad"]["heldOut"]
    app.card(1).get_by_test_id("add-example").click()
    app.expect_classes({"ghost": 4, "rocket": 5, "robot": 4, "kite": 4})
    expect(app.by("eraser")).to_have_attribute("aria-pressed", "false")


def test_erasing_the_marked_part_of_a_photo_flips_the_verdict(app):
    red, blue = snapshot((255, 40, 40), size=(200, 200)), snapshot((40, 40, 255), size=(200, 200))
    packed = zipped({"red/1.jpg": red, "blue/1.jpg": blue})
    app.by("open-project").set_input_files({"name": "a.zip", "mimeType": "", "buffer": packed})
    app.expect_classes({"blue": 1, "red": 1})
    app.page.locator("#encoder-name").click()
    app.page.locator("#encoder-menu [value=pixels]").check()
    app.page.keyboard.press("Escape")
    both = Image.new("RGB", (500, 300), "white")
    both.paste(Image.open(io.BytesIO(red)), (30, 50))
    both.paste(Image.open(io.BytesIO(blue)).resize((100, 100)), (330, 100))
    file = {"name": "both.png", "mimeType": "", "buffer": encode(both)}
    app.page.locator("#upload-query").set_input_files(file)
    app.expect_winner("red")
    whole = lead(app, "red", "blue")
    app.by("why").click()
    forecast(app)
    app.by("eraser").click()
    drag(app, (0.1, 0.5), (0.45, 0.5))
    assert lead(app, "red", "blue") < whole
    app.page.locator("#undo-stroke").click()
    assert lead(app, "red", "blue") == whole
    assert "blue should win" in forecast(app)
    app.by("erase-winner").click()
    expect(app.by("verdict-euclidean").get_by_test_id("winner")).to_have_text("blue")


def test_a_student_gets_evidence_on_their_own_picture_and_nothing_of_the_examples(app, visit):
    student = join(visit, app.url, open_room(app))
    student.draw(KITE)
    student.expect_winner("kite")
    with student.page.expect_response("**/why") as reply:
        student.by("why").tap()
    assert "kite" in forecast(student)
    sent = reply.value.json()
    assert sent.keys() == {"evidence", "classes"}
    assert sent["evidence"].keys() == {"winner", "rival", "margin", "marks", "erasure", "canvas"}
    expect(student.by("pulls")).to_be_hidden()
    whole = student.distances("euclidean")["kite"]
    student.by("erase-winner").tap()
    assert student.distances("euclidean")["kite"] > whole
