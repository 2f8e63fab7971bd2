"""Every view: axe-core's rules, the size of what a finger must hit, and Chinese."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from demo.lessons.registry import NAMES
from tests.browser.driving import open_lesson
from tests.browser.rooms import PHONE, join, open_room, send
from tests.making import SAMPLES, UP

SMALL_TARGETS = """() => [...document.querySelectorAll(
    "#protonet :is(button, summary, select, a, label, input[type=text], input[type=range])")]
    .filter(element => element.checkVisibility({visibilityProperty: true}))
    .filter(element => {
        const {width, height} = element.getBoundingClientRect();
        return Math.min(width, height) < 43.5;
    }).map(element => element.outerHTML.slice(0, 90))"""


def faults(page, touch):
    found = Axe().run(page, "#protonet").response["violations"]
    return [
        (rule["id"], node["html"][:90], node["failureSummary"][:200])
        for rule in found
        for node in rule["nodes"]
        if rule["impact"] in ("serious", "critical")
    ] + (page.evaluate(SMALL_TARGETS) if touch else [])


@pytest.mark.parametrize("options", [{}, PHONE | {"color_scheme": "dark"}], ids=["laptop", "phone"])
def test_no_view_has_a_serious_fault_or_a_small_target(visit, server, options):
    app, touch = visit(**options), bool(options)
    found = {"playground": faults(app.page, touch)}
    app.page.locator("#encoder-name").click()
    found["menu"] = faults(app.page, touch)
    app.page.keyboard.press("Escape")
    for name in NAMES:
        found[name] = faults(open_lesson(app, name), touch)
    app.page.get_by_role("tab", name="Classroom").click()
    expect(app.button("Open a room")).to_be_visible()
    found["lobby"] = faults(app.page, touch)
    student = join(visit, server.url, open_room(app))
    app.button("Challenge").click()
    send(student, UP)
    expect(app.button("Accept")).to_be_visible()
    found |= {"teacher": faults(app.page, touch), "student": faults(student.page, True)}
    assert not "\n".join(f"{view}: {fault}" for view in found for fault in found[view])


def test_the_page_follows_the_browsers_language_errors_and_lessons_too(visit):
    app = visit(locale="zh-CN")
    app.expect_winner("幽灵")
    app.page.locator("#upload-query").set_input_files(SAMPLES / "refused" / "blank.png")
    expect(app.notice("blank.png：图片是空白的。")).to_be_visible()
    app.page.locator("#upload-query").set_input_files(SAMPLES / "refused" / "900-megapixels.png")
    expect(app.notice("超出上限（每张图片 80,000,000 像素）")).to_be_visible()
    for name in NAMES:
        text = open_lesson(app, name).locator("article section").first.inner_text()
        assert not re.search("[a-z]{3} [a-z]{3}|undefined", text)
    app.button("English").click()
    expect(app.page.locator("article h2")).to_have_text("What can you believe on the map?")
    app.reload()
    expect(app.page.get_by_role("tab", name="Lessons")).to_be_visible()
