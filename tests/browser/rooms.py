"""A room, as a teacher and students use it."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
STARTER = {"ghost": 4, "rocket": 4, "robot": 4, "kite": 4}


def open_room(teacher, approve=True):
    teacher.page.get_by_role("tab", name="Classroom").click()
    teacher.button("Open a room").click()
    expect(teacher.page.get_by_label("Hold pictures")).to_be_checked()
    teacher.page.get_by_label("Hold pictures").set_checked(approve)
    return teacher.by("room-code").inner_text().replace(" ", "")


def join(visit, url, code, **options):
    student = visit(url, address=f"#classroom/{code}", **PHONE | options)
    expect(student.button("Send as ghost")).to_be_visible()
    return student


def send(student, strokes, name="ghost"):
    student.draw(strokes)
    student.button(f"Send as {name}").click()


def expect_delivered(student, count):
    expect(student.by("delivered")).to_have_text(f"✓ {count} with your teacher", timeout=60_000)
