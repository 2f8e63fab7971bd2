"""A room, as a teacher and students use it."""

from playwright.sync_api import expect

from protonet.data import starters

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
STARTER = {"ghost": 4, "rocket": 4, "robot": 4, "kite": 4}
KITE = [
    [(x / 4, y / 4) for x, y in stroke[::6] + stroke[-1:]]
    for stroke in starters.load("doodles").classes["kite"][0].strokes
]


def open_room(teacher, approve=True):
    teacher.page.get_by_role("tab", name="Classroom").click()
    teacher.button("Open a room").click()
    expect(teacher.page.get_by_label("Hold pictures")).to_be_checked()
    teacher.page.get_by_label("Hold pictures").set_checked(approve)
    return teacher.by("room-code").inner_text().replace(" ", "")


def close_room(teacher):
    teacher.button("Close room").click()
    teacher.page.locator("dialog .primary").click()


def start_challenge(teacher, *students):
    teacher.button("Challenge").click()
    for student in students:
        expect(student.by("room-status")).to_contain_text("Challenge")


def held(teacher):
    return teacher.page.locator(".held .tile")


def accepted(teacher):
    """The latest first."""
    return teacher.page.locator(".inbox .thumbnails .tile")


def join(visit, url, code, **options):
    student = visit(url, address=f"#classroom/{code}", **PHONE | options)
    expect(student.button("Send as ghost")).to_be_visible()
    return student


def send(student, strokes, name="ghost"):
    student.draw(strokes)
    student.button(f"Send as {name}").click()


def expect_delivered(student, count):
    expect(student.by("delivered")).to_have_text(f"✓ {count} with your teacher", timeout=60_000)
