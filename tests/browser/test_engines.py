"""The main jobs in Safari's engine and in Firefox, and what each does unlike Chromium."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver.support.select import Select

from protonet.data.reading import read_dataset
from tests.browser.engines import Window, by_id, eventually, firefox, webkit
from tests.browser.rooms import KITE, STARTER
from tests.making import ARROWS, SAMPLES, UP_FILE

ARROW_SIZES = {"down": 3, "left": 3, "right": 3, "up": 3}


def window_of(engine, server, home):
    with engine(home) as driver:
        driver.set_window_size(1366, 850)
        yield Window(driver, server.url, home)


@pytest.fixture(scope="module")
def safari(server, tmp_path_factory):
    yield from window_of(webkit, server, tmp_path_factory.mktemp("webkit"))


@pytest.fixture(scope="module")
def gecko(server, tmp_path_factory):
    yield from window_of(firefox, server, tmp_path_factory.mktemp("firefox"))


@pytest.fixture(params=["safari", "gecko"], ids=["webkit", "firefox"])
def window(request):
    return request.getfixturevalue(request.param)


def test_work_is_drawn_uploaded_kept_and_handed_on(window):
    window.open().draw(KITE)
    window.expect_winner("kite")
    window.all(by_id("add-example"))[3].click()
    window.expect_classes(STARTER | {"kite": 5})
    window.press("Export & more")
    window.press("Share as a link")
    link = window.find("dialog input").get_property("value")
    window.press("Cancel")

    window.find(by_id("upload-examples")).send_keys(str(UP_FILE))
    window.expect_classes(both := STARTER | {"ghost": 5, "kite": 5})
    window.driver.refresh()
    window.expect_classes(both)
    saved = window.download("Save")
    assert len(read_dataset(saved)) == 18

    window.open(link[link.index("#") :]).expect_classes(STARTER | {"kite": 5})
    window.find(by_id("open-project")).send_keys(str(saved))
    window.expect_classes(both)


def test_a_student_joins_a_room_and_sends_a_drawing(window):
    window.open("#classroom").press("Open a room")
    code = eventually(lambda: "".join(window.texts(by_id("room-code"))))
    with window.another_visitor("#classroom") as student:
        student.find("form.row input").send_keys(code.lower())
        student.press("Join")
        student.find("#sending button")
        student.draw(KITE)
        student.expect_winner("kite")
        student.press("Send as kite")
        eventually(lambda: student.texts(by_id("delivered")), ["✓ 1 with your teacher"])
    window.press("Accept all")
    window.expect_classes(STARTER | {"kite": 5})


def test_the_projector_view_fills_the_window_and_follows_the_pointer(window):
    window.open("?projector").expect_winner("ghost")
    assert window.box(".page")[3] == pytest.approx(window.run("return innerHeight"), abs=2)

    window.draw([[(0, 0), (40, 0)]])
    inked = "return arguments[0].getContext('2d').getImageData(70, 30, 1, 1).data[3]"
    eventually(lambda: window.run(inked, window.find(by_id("pad"))))

    tile = f".card:nth-child(2) {by_id('example')}:nth-child(3)"
    left, _, _, bottom = window.box(tile)
    window.click(tile)
    assert window.box(".floating")[:2] == pytest.approx([left, bottom + 4], abs=3)


def test_a_lessons_handle_stays_under_the_pointer(window):
    window.open("?projector#lessons/mean")
    handle = ".grip[aria-label^='Example 1 of A']"
    eventually(lambda: window.texts("[data-live=cx]")[:1], ["−3.00"])
    x, y = window.middle(handle)
    window.drag([(x, y), (x + 60, y - 20), (x + 120, y - 40)])
    assert window.middle(handle) == pytest.approx((x + 120, y - 40), abs=5)
    eventually(lambda: window.texts("[data-live=cx]")[0] != "−3.00")


def test_a_stroke_that_starts_beside_the_pad_selects_no_text(safari):
    safari.open().expect_winner("ghost")
    left, top, right, bottom = safari.box(by_id("pad"))
    safari.drag([(left - 5, top + 100), (left + 100, top + 150), (right - 20, bottom + 30)])
    assert safari.run("return String(getSelection())") == ""


def test_a_short_name_shares_its_line_with_the_cards_buttons(safari):
    safari.open()
    assert safari.middle(".head input")[1] == pytest.approx(safari.middle(".delete")[1], abs=3)


def test_the_keys_that_end_chinese_input_do_nothing_else(safari):
    """Safari sends them after the composition has ended, and only their code tells."""
    name = safari.open().find(by_id("class-name"))
    name.send_keys("s")
    typed = name.get_property("value")
    press = """arguments[0].dispatchEvent(new KeyboardEvent("keydown",
        {key: arguments[1], keyCode: arguments[2], bubbles: true}));
        return document.activeElement === arguments[0]"""
    assert safari.run(press, name, "Enter", 229) and safari.run(press, name, "Escape", 229)
    assert name.get_property("value") == typed != "ghost"
    assert not safari.run(press, name, "Enter", 13)


def test_a_browser_that_gives_a_file_for_a_folder_is_shown_the_way_by_zip(safari):
    def choose_folder(file):
        safari.press("Examples")
        safari.press("Import a folder…")
        # As on iOS before 18.4, the attribute has no effect.
        chooser = safari.find("#chooser[webkitdirectory]")
        safari.run("arguments[0].webkitdirectory = false", chooser)
        chooser.send_keys(str(file))

    safari.open().run("HTMLInputElement.prototype.click = () => {}")  # the driver does the choosing
    choose_folder(UP_FILE)
    eventually(lambda: "choose Compress" in "".join(safari.texts(".notice")))
    safari.expect_classes(STARTER)
    choose_folder(SAMPLES / "archives" / "plain.zip")
    safari.expect_classes(ARROW_SIZES)


@pytest.mark.parametrize("granted", [False, True])
def test_safari_is_asked_to_keep_new_work_and_a_refusal_offers_a_file(safari, granted):
    safari.open().run(
        """window.asked = 0;
        const persist = async () => (asked++, arguments[0]);
        Object.defineProperty(navigator, "storage", {value: {persist}})""",
        granted,
    )
    safari.find(by_id("open-project")).send_keys(str(SAMPLES / "archives" / "plain.zip"))
    safari.expect_classes(ARROW_SIZES)
    assert safari.run("return asked") == 0, "these examples are safe in their file"
    files = sorted(ARROWS.glob("*/*.png"))[:5]
    safari.find(by_id("upload-examples")).send_keys("\n".join(map(str, files)))
    safari.expect_classes(ARROW_SIZES | {"down": 8})
    assert safari.run("return asked") == 1
    assert bool(safari.all("[data-topic=expiry]")) != granted
    if not granted:
        safari.press("Keep it…")
        assert len(read_dataset(safari.download("Save it as a file"))) == 17


def bars_side(picture):
    """Says which half of a mock camera's picture has its colour bars, by their red one."""
    red, green, blue = np.moveaxis(np.asarray(picture.convert("RGB"), dtype=int), 2, 0)
    columns = np.nonzero((red > 200) & (green < 60) & (blue < 60))[1]
    return columns.size and ("left" if np.median(columns) < picture.width / 2 else "right")


def test_only_the_front_cameras_preview_is_mirrored_and_never_the_photo(safari):
    track = "document.querySelector('#live video').srcObject.getVideoTracks()[0]"

    def expect_preview(facing, side):
        eventually(lambda: safari.run(f"return {track}.getSettings().facingMode"), facing)
        eventually(lambda: bars_side(safari.screenshot("#live")), side)
        safari.run(f"(window.tracks ??= []).push({track})")

    safari.open().press("Camera")
    expect_preview("environment", "left")
    Select(safari.find("#live select:enabled")).select_by_index(0)
    expect_preview("user", "right")
    safari.press("Take a still")
    address = eventually(
        lambda: safari.find("#pad-picture").get_property("src"), lambda a: re.match("data:", a)
    )
    assert bars_side(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))) == "left"

    safari.press("Camera")
    expect_preview("user", "right")
    safari.press("Turn off")
    eventually(lambda: safari.run("return tracks.map(track => track.readyState)"), ["ended"] * 3)


def test_a_refused_camera_is_explained(gecko):
    gecko.open().press("Camera")
    eventually(lambda: "not allowed to use the camera" in "".join(gecko.texts(".notice")))
    assert not gecko.all("video")


def test_the_lessons_pad_draws_under_the_pointer(safari):
    pad = safari.open("?projector#lessons/zero-shot").find(".sketchpad")
    eventually(lambda: not safari.all("article [aria-busy=true]"))
    safari.run("arguments[0].scrollIntoView({block: 'center'})", pad)
    safari.click(".sketchpad")
    start = re.findall(r"\d+", safari.find(".sketchpad path").get_attribute("d"))[:2]
    assert list(map(int, start)) == pytest.approx([50, 50], abs=2)
