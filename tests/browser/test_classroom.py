import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.serving import COMMAND, Server
from protonet.data import starters
from protonet.data.reading import read_dataset
from tests.browser.rooms import (
    KITE,
    PHONE,
    STARTER,
    close_room,
    expect_delivered,
    held,
    join,
    open_room,
    send,
)
from tests.making import CROSS, SQUARE, UP, UP_FILE, snapshot


def test_a_class_builds_a_classifier_that_the_teacher_moderates(visit, server):
    teacher = visit()
    code = open_room(teacher)
    wall = teacher.another_tab("?projector#classroom")
    ann = visit(**PHONE)
    ann.page.get_by_role("tab", name="Classroom").click()
    ann.page.get_by_label("Room code").fill(f" {code[:5]}-{code[5:]}".lower().replace("0", "o"))
    ann.button("Join").click()
    bob = join(visit, server.url, code)

    send(ann, KITE, "kite")
    expect_delivered(ann, 1)
    for strokes in (UP, CROSS):
        send(bob, strokes)
    expect(held(teacher)).to_have_count(3)
    expect(wall.page.get_by_text("Waiting for approval: 3").first).to_be_visible()
    expect(wall.page.locator(".tile:visible")).to_have_count(0)
    teacher.expect_classes(STARTER)

    teacher.button("Accept all").click()
    expect(wall.by("map").locator(".tiles g")).to_have_count(19)
    teacher.page.locator(".inbox .thumbnails .tile").first.click()
    teacher.button("Remove all, and block this sender").click()
    teacher.expect_classes(STARTER | {"kite": 5})
    expect(bob.by("room-status")).to_contain_text("stopped pictures")

    teacher.page.get_by_label("Lock").check()
    expect(ann.by("room-status")).to_contain_text("locked")
    send(ann, SQUARE, "robot")
    expect(ann.by("delivered")).to_contain_text("1 on the way")
    teacher.page.get_by_label("Lock").uncheck()
    teacher.button("Accept").click()
    saved = read_dataset(teacher.download(teacher.by("save-project").click))
    assert [len(sources) for sources in saved.classes.values()] == [4, 4, 5, 5]

    close_room(teacher)
    expect(ann.by("room-status")).to_contain_text("closed")
    teacher.expect_classes(STARTER | {"robot": 5, "kite": 5})
    assert server.files_on_disk() == []


def test_the_challenge_is_judged_and_adds_no_examples(visit, server):
    teacher = visit()
    student = join(visit, server.url, open_room(teacher, approve=False))
    teacher.button("Challenge").click()
    expect(student.by("room-status")).to_contain_text("Challenge")
    for meant in ("kite", "ghost"):
        student.draw(KITE)
        student.expect_winner("kite")
        student.button(f"Send as {meant}").click()
    row = teacher.page.locator(".contest tr", has_text="of 2 queries")
    expect(row.locator("td")).to_have_text(["1", "1"])
    teacher.expect_winner("kite")
    teacher.expect_classes(STARTER)
    assert read_dataset(teacher.download(teacher.by("save-project").click)).query is None
    teacher.button("Reset the score").click()
    teacher.expect_winner("ghost")  # the teacher's own pad again


def test_undo_takes_a_query_off_the_wall(visit, server):
    teacher = visit()
    student = join(visit, server.url, open_room(teacher))
    teacher.button("Challenge").click()
    expect(student.by("room-status")).to_contain_text("Challenge")
    send(student, KITE)
    teacher.button("Accept").click()
    teacher.expect_winner("kite")
    teacher.page.keyboard.press("Control+z")
    teacher.expect_winner("ghost")
    expect(held(teacher)).to_have_count(1)


def test_reloads_and_a_restart_lose_and_duplicate_nothing(visit, tmp_path):
    with Server(tmp_path, [*COMMAND, "--classroom"]) as server:
        teacher = visit(server.url)
        server.wait_for(f"Teacher: open {server.url}/#classroom")
        student = join(visit, server.url, open_room(teacher, approve=False))

        # The teacher stores this one, but the server never hears so.
        def unless_confirming(route):
            route.abort() if route.request.post_data_json["stored"] else route.continue_()

        teacher.page.route("**/host", unless_confirming)
        send(student, UP)
        teacher.expect_classes(STARTER | {"ghost": 5})
        # The server takes this one, but the teacher never gets it.
        with student.page.expect_response("**/send"):
            send(student, CROSS, "kite")
        student.reload()
        expect(student.by("delivered")).to_have_text("2 on the way")
        expect(student.button("Send as robot")).to_be_visible()
        server.stop()
        send(student, SQUARE, "robot")
        server.start()
        teacher.page.unroute("**/host")
        teacher.reload()
        expect_delivered(student, 3)
        teacher.expect_classes(STARTER | {"ghost": 5, "robot": 5, "kite": 5})


def test_a_student_keeps_what_the_teachers_browser_cannot_store(visit, server):
    teacher = visit()
    student = join(visit, server.url, open_room(teacher))
    teacher.page.evaluate("""() => {
        window.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
    }""")
    send(student, UP)
    expect(teacher.notice("storage is full")).to_be_visible()
    student.page.wait_for_timeout(1500)
    expect(student.by("delivered")).to_have_text("1 on the way")
    teacher.page.evaluate("() => { IDBObjectStore.prototype.put = window.put; }")
    expect_delivered(student, 1)
    teacher.reload()
    expect(held(teacher)).to_have_count(1)


def test_a_phone_on_plain_http_sends_a_photo_from_its_rear_camera(visit, server):
    teacher = visit()
    code = open_room(teacher, approve=False)
    student = join(visit, server.url.replace("127.0.0.1", "school.test"), code)
    assert not student.page.evaluate("isSecureContext")
    with student.page.expect_file_chooser() as asked:
        student.button("Camera").click()
    assert asked.value.element.get_attribute("capture") == "environment"
    asked.value.set_files({"name": "a.jpg", "mimeType": "", "buffer": snapshot((90, 160, 60))})
    expect(student.page.locator("#pad-picture")).to_be_visible()
    student.button("Send as kite").click()
    teacher.expect_classes(STARTER | {"kite": 5})
    saved = zipfile.ZipFile(teacher.download(teacher.by("save-project").click))
    assert not any(b"Exif" in saved.read(name) for name in saved.namelist())


@pytest.mark.parametrize("size", [(360, 640), (820, 1180)])
def test_a_finger_draws_without_scrolling_and_the_drawing_survives_rotation(visit, server, size):
    teacher = visit()
    viewport = dict(zip(("width", "height"), size, strict=True))
    student = join(visit, server.url, open_room(teacher), viewport=viewport)
    page, box = student.page, student.by("pad").bounding_box()
    finger = student.context.new_cdp_session(page)
    for kind, y in [("touchStart", 170), ("touchMove", 100), ("touchMove", 20), ("touchEnd", 0)]:
        points = [{"x": box["x"] + y, "y": box["y"] + y}] if y else []
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(student.by("winner").first).not_to_be_empty()
    before = student.distances("euclidean")
    for width, height in (size, size[::-1]):
        page.set_viewport_size({"width": width, "height": height})
        expect(student.by("pad")).to_be_in_viewport(ratio=1)
        expect(student.button("Send as kite")).to_be_in_viewport(ratio=1)
        assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, width]
    assert student.distances("euclidean") == before


def test_a_link_hands_out_the_classes_once_and_can_be_undone(visit, server):
    teacher = visit()
    teacher.choose("Examples", "An invented alphabet")
    teacher.choose("Encoder", "Normalise")
    teacher.choose("More", "Share as a link")
    link = teacher.page.get_by_role("textbox", name="Share as a link").input_value()
    letters = dict.fromkeys(starters.load("alphabet").classes, 4)

    student = visit(address=link.removeprefix(f"{server.url}/"))
    student.expect_classes(letters)
    expect(student.page.locator("#encoder-name")).to_contain_text("normalised")
    student.teach(0, UP)
    student.reload()
    student.expect_classes(letters | {"ka": 5})
    for _ in range(2):
        student.page.locator("#undo").click()
    student.expect_classes(STARTER)


def test_a_set_that_fits_no_link_is_saved_as_a_file(app):
    app.card(0).get_by_test_id("upload-examples").set_input_files(UP_FILE)
    app.expect_classes(STARTER | {"ghost": 5})
    assert len(read_dataset(app.download(lambda: app.choose("More", "Share as a link")))) == 17
    expect(app.notice("saved as a file")).to_be_visible()


def test_the_pen_is_under_the_pointer_in_the_projector_view(visit):
    app = visit(address="?projector")
    app.draw([[(0, 0), (40, 0)]])
    assert app.by("pad").evaluate("pad => pad.getContext('2d').getImageData(70, 30, 1, 1).data[3]")
    assert app.page.evaluate("document.documentElement.scrollHeight") <= 768
