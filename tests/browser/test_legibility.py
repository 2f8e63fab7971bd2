"""Names are whole, the projector view fits its screen, and a notice covers no picture."""

import pytest
from playwright.sync_api import expect

from tests.browser.rooms import KITE, PHONE, join, open_room, send, start_challenge
from tests.making import SAMPLES

PROJECTOR = {"viewport": {"width": 1024, "height": 768}}
PICTURES = ("pad", "verdict-euclidean", "verdict-cosine", "map", "plane")


def overlap(a, b):
    return all(
        a[start] < b[start] + b[size] and b[start] < a[start] + a[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def expect_notice_clear_of_pictures(app):
    app.page.locator("#upload-query").set_input_files(SAMPLES / "refused" / "blank.png")
    notice = app.notice("blank.png")
    expect(notice).to_be_in_viewport(ratio=1)
    boxes = {name: app.by(name).bounding_box() for name in PICTURES}
    assert not [name for name, box in boxes.items() if box and overlap(box, notice.bounding_box())]


@pytest.mark.parametrize("options", [{}, PHONE], ids=["laptop", "phone"])
def test_a_card_shows_its_whole_name(visit, options):
    app = visit(**options)
    for index, name in enumerate(["Pineapple", "小房子", "Golden Delicious apples"]):
        field = app.by("class-name").nth(index)
        field.fill(name)
        field.press("Enter")
        assert field.evaluate("field => field.scrollWidth <= field.clientWidth"), name


def test_a_notice_covers_no_picture(app):
    expect_notice_clear_of_pictures(app)
    app.page.set_viewport_size(PROJECTOR["viewport"])
    expect_notice_clear_of_pictures(app)


def test_every_projector_view_fits_1024_by_768(visit, server):
    def expect_to_fit(*names):
        for name in names:
            expect(wall.by(name)).to_be_in_viewport(ratio=1)
        assert all(wall.by(name).bounding_box()["height"] > 120 for name in {*names} & {*PICTURES})
        size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        assert wall.page.evaluate(size) == [1024, 768]
        expect_notice_clear_of_pictures(wall)

    teacher = visit(**PROJECTOR)
    wall = teacher.another_tab("?projector")
    expect_to_fit(*PICTURES, "add-class")
    student = join(visit, server.url, open_room(teacher, approve=False))
    wall.page.get_by_role("tab", name="Classroom").click()
    expect_to_fit("room-code", "map")
    start_challenge(teacher, student)
    send(student, KITE, "kite")
    wall.expect_winner("kite")
    expect_to_fit("room-code", *PICTURES)
    expect(wall.page.locator(".contest")).to_be_in_viewport(ratio=1)
