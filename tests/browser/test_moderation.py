"""What a teacher removes stays removed, and what a student sends is never lost or miscounted."""

import re

from playwright.sync_api import expect

from tests.browser.rooms import (
    KITE,
    STARTER,
    accepted,
    close_room,
    expect_delivered,
    held,
    join,
    open_room,
    send,
    start_challenge,
)
from tests.making import CROSS, SQUARE, UP, UP_FILE


def test_nothing_of_one_room_reaches_the_next_but_the_kept_examples(visit, server):
    teacher = visit()
    student = join(visit, server.url, open_room(teacher, approve=False))
    send(student, SQUARE, "robot")
    send(student, UP)
    teacher.expect_classes(STARTER | {"ghost": 5, "robot": 5})

    # Even with no server to lay out a new map, a removed example leaves the wall.
    wall = teacher.another_tab("?projector#classroom")
    tiles = wall.by("map").locator("[data-example]:visible")
    expect(tiles).to_have_count(18)
    wall.page.route("**/support", lambda route: route.abort())
    accepted(teacher).first.click()
    teacher.button("Remove").click()
    expect(tiles).to_have_count(17)
    wall.page.unroute("**/support")

    start_challenge(teacher, student)
    send(student, KITE)
    wall.expect_winner("kite")
    accepted(teacher).first.click()
    teacher.button("Try it as the query").click()
    accepted(teacher).first.click()
    teacher.button("Remove").click()
    teacher.expect_winner("")
    wall.expect_winner("ghost")  # its own pad again
    teacher.page.locator("#undo-stroke").click()
    teacher.expect_winner("ghost")

    close_room(teacher)
    code = open_room(teacher)
    for keys in ["Control+z"] * 6 + ["Control+y"] * 6:
        teacher.page.keyboard.press(keys)
    expect(teacher.by("room-code")).to_have_text(f"{code[:5]} {code[5:]}")
    expect(teacher.page.locator(".inbox .tile")).to_have_count(0)
    teacher.expect_classes(STARTER | {"robot": 5})
    students_pictures = [key for key in teacher.stored() if "-" in key and "starter" not in key]
    assert [key.partition(":")[0] for key in students_pictures] == ["example"]
    assert not any(key.startswith("step:") for key in teacher.stored())


def test_a_window_that_hears_late_does_not_keep_a_closed_room_open(visit, server):
    teacher = visit()
    code = open_room(teacher)
    # The wall hears of no change until it has opened the room again.
    teacher.context.add_init_script("""BroadcastChannel = class extends BroadcastChannel {
        set onmessage(listener) {
            const heard = [];
            super.onmessage = event => heard.push(event);
            window.catchUp = () => heard.forEach(listener);
        }
    }""")
    wall = teacher.another_tab("?projector#classroom")
    with teacher.page.expect_response("**/close"):
        close_room(teacher)

    def state():
        return server.post(f"room/{code}/attend", token="s" * 32, waiting=[]).json()["state"]

    assert any(wall.page.wait_for_event("response") and state() == "open" for _ in range(30))
    with wall.page.expect_response("**/close"):
        wall.page.evaluate("catchUp()")
    assert state() == "absent"


def test_a_student_does_not_bring_a_left_out_example_into_a_room(visit, server):
    student = visit()
    student.card(0).get_by_test_id("example").first.press("Delete")
    student.card(0).get_by_test_id("example").first.click()
    student.page.locator(".floating .item", has_text="Try it").click()
    student.page.goto(f"{server.url}/#classroom/0123456789")
    expect(student.page.locator("#pad-note")).to_contain_text("Draw here, or")


def test_moderation_takes_one_picture_at_a_time_and_can_be_undone(visit, server):
    teacher = visit()
    student = join(visit, server.url, open_room(teacher))
    for strokes in (UP, CROSS, SQUARE):
        send(student, strokes)
    expect(held(teacher)).to_have_count(3)
    teacher.button("Accept").first.dblclick()
    teacher.expect_classes(STARTER | {"ghost": 5})
    expect(held(teacher)).to_have_count(2)

    # This one is on the server when its sender is blocked.
    teacher.page.route("**/host", lambda route: route.abort())
    expect(teacher.notice("server is away")).to_be_visible()
    with student.page.expect_response("**/send"):
        send(student, KITE, "kite")
    held(teacher).first.click()
    teacher.button("Remove all, and block this sender").click()
    teacher.page.unroute("**/host")
    expect(student.by("room-status")).to_contain_text("stopped pictures")
    expect(student.by("delivered")).to_contain_text("1 on the way")
    teacher.page.keyboard.press("Control+z")
    expect(teacher.notice("Undone: Blocked a sender")).to_be_visible()
    expect(held(teacher)).to_have_count(3)
    expect_delivered(student, 4)


def test_the_challenges_score_follows_the_examples(visit, server):
    teacher = visit()
    student = join(visit, server.url, open_room(teacher, approve=False))
    start_challenge(teacher, student)
    send(student, KITE, "kite")
    score = teacher.page.locator(".contest tr", has_text="of 1 query").locator("td")
    expect(score).to_have_text(["1", "1"])
    other = teacher.another_tab()
    for _ in range(4):
        other.card(3).get_by_test_id("example").first.press("Delete")
    expect(score).to_have_text(["0", "0"])
    other.teach(3, KITE)
    expect(score).to_have_text(["1", "1"])


def test_a_students_photo_waits_offline_and_the_page_says_what_is_true(visit, server):
    teacher = visit()
    student = join(visit, server.url, open_room(teacher))
    student.draw(CROSS)
    student.context.set_offline(True)
    student.page.locator("#upload-query").set_input_files(UP_FILE)
    student.button("Send as kite").click()
    expect(student.by("delivered")).to_have_text("1 on the way")
    student.page.route("**/picture?*", lambda route: route.abort())
    student.context.set_offline(False)
    student.reload()
    expect(student.by("delivered")).to_have_text("1 on the way")
    student.page.unroute("**/picture?*")
    expect_delivered(student, 1)
    expect(held(teacher).locator("img")).to_have_attribute(
        "src", re.compile("^data:image/(png|jp)")
    )

    teacher.page.get_by_label("Lock").check()
    expect(student.by("room-status")).to_contain_text("locked")
    student.reload()
    expect_delivered(student, 1)
    expect(student.page.locator("#explanation")).to_contain_text("while the room is locked")
    student.draw(UP)
    expect(student.page.locator("#explanation")).to_contain_text("while the room is locked")
    expect(student.button("Send as kite")).to_be_enabled()
