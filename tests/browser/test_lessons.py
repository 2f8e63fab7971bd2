import re

import pytest
from playwright.sync_api import expect

from demo.lessons.catalogue import NAMES
from tests.browser.driving import open_lesson, settle_lesson
from tests.browser.rooms import PHONE


def live(page, name):
    return page.locator(f"[data-live={name}]").first


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_lesson_costs_nothing_until_it_is_opened(app):
    def fetched():
        names = app.page.evaluate("performance.getEntriesByType('resource').map(r => r.name)")
        return [name for name in names if re.search("lesson|math.ttf", name)]

    assert fetched() == []
    app.page.get_by_role("tab", name="Lessons").click()
    settle_lesson(app.page)
    expect(app.by("lesson-link")).to_have_count(len(NAMES))
    assert [name.rpartition("/")[2] for name in fetched() if "/views/" in name] == ["mean.js"]


@pytest.mark.parametrize("name", NAMES)
def test_every_control_of_a_lesson_works_and_fits_a_phone(visit, name):
    page = open_lesson(visit(**PHONE), name)
    expect(page.locator("article math").first).to_be_attached()
    expect(page.locator(".code")).to_contain_text("def ")
    for control in page.locator(".controls :is(button, [type=checkbox]), .algorithm button").all():
        if control.is_visible() and control.is_enabled() and control.inner_text() != "Start":
            control.click()
            settle_lesson(page)
            expect(page.locator(".trouble:not(:empty)")).to_have_count(0)
            assert not re.search(r"undefined|NaN|@|\$|\\", page.locator("article").inner_text()
                                 .partition("The code that did this")[0])  # fmt: skip
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
    verdicts = []
    for option in page.locator(".option").all():
        option.click()
        verdicts.append(page.locator(".feedback strong").inner_text())
    assert sorted(verdicts) == ["Not quite.", "Not quite.", "Right."]


def test_a_handle_follows_mouse_keys_and_its_address(app):
    page = open_lesson(app, "mean")
    handle = page.get_by_role("button", name="Example 1 of A")
    expect(live(page, "cx")).to_have_text("−3.00")
    x, y = middle(handle)
    square = page.locator(".plot").first.bounding_box()["width"] / 12
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 3 * square, y, steps=5)
    expect(live(page, "cx")).to_have_text("−2.00")
    page.mouse.up()
    for _ in range(3):
        handle.press("ArrowRight")
    expect(live(page, "cx")).to_have_text("−1.90")
    expect(page).to_have_url(re.compile(r"points\.classes=.*-0\.9,1\.2"))
    page.reload()
    expect(live(page, "cx")).to_have_text("−1.90")

    page.get_by_role("tab", name="Playground").click()
    app.settle()
    expect(app.by("map").locator(".tiles g").first).to_be_in_viewport()
    page.get_by_role("tab", name="Lessons").click()
    expect(live(page, "cx")).to_have_text("−1.90")


def test_a_handle_follows_a_finger_without_scrolling_the_page(visit):
    page = open_lesson(visit(**PHONE), "mean")
    x, y = middle(page.get_by_role("button", name="Example 1 of A"))
    square = page.locator(".plot").first.bounding_box()["width"] / 12
    finger, scrolled = page.context.new_cdp_session(page), page.evaluate("scrollY")
    for kind, squares in [("touchStart", 0), ("touchMove", 1), ("touchMove", 3)]:
        point = {"x": x, "y": y + squares * square}
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    expect(live(page, "cy")).to_have_text("−0.50")
    assert page.evaluate("scrollY") == scrolled


@pytest.mark.parametrize("settings", ["points.query=[99,0]", "points.query=oops", "points.x=1"])
def test_a_bad_link_says_so_and_starts_afresh(app, settings):
    page = open_lesson(app, f"mean?{settings}")
    expect(app.notice("could not be used")).to_be_visible()
    expect(live(page, "winner")).to_have_text("A")


def test_a_prediction_is_checked_in_the_picture(app):
    page = open_lesson(app, "mean")
    app.button("2 squares").click()
    app.button("Check it in the picture").click()
    expect(live(page, "cx")).to_have_text("−1.00")


def test_lessons_use_the_visitors_classes_or_say_why_not(app):
    app.card(0).get_by_test_id("class-name").fill("<b>mine</b>")
    app.card(0).get_by_test_id("class-name").press("Enter")
    page = open_lesson(app, "episode?steps.own=true")
    expect(page.locator(".pool")).to_contain_text("<b>mine</b>")
    page.get_by_role("tab", name="Playground").click()
    page.locator("#start-empty").click()
    page.get_by_role("tab", name="Lessons").click()
    expect(page.locator(".trouble")).to_contain_text("With your classes")


def test_training_learns_and_stops_when_the_visitor_leaves(app):
    page, asked = open_lesson(app, "learning"), []
    page.on("request", lambda request: "scene/" in request.url and asked.append(request))
    app.button("Start").click()
    expect(live(page, "accuracy")).to_have_text(re.compile(r"^[789]\d\.\d%"), timeout=60_000)
    page.get_by_role("tab", name="Playground").click()
    expect(page.locator("article")).to_have_count(0)
    count = len(asked)
    page.wait_for_timeout(1000)
    assert len(asked) == count > 0


def test_a_drawing_is_named_from_ticks_alone(app):
    page = open_lesson(app, "zero-shot")
    rows = page.locator(".numbers tr")
    expect(rows.filter(has=page.locator("mark"))).to_contain_text("A: octopus")
    before = live(page, "distance").inner_text()
    page.locator(".ticks").get_by_role("button", name="wheels").click()
    expect(live(page, "distance")).not_to_have_text(before)
    app.button("Clear the drawing").click()
    expect(page.locator("mark")).to_have_count(0)
    x, y = middle(page.locator(".sketchpad"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y + 30, steps=4)
    expect(page.locator("mark")).to_have_count(1)
