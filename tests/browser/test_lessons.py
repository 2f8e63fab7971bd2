import re

import pytest
from playwright.sync_api import expect

from demo.lessons.registry import NAMES
from tests.browser.driving import open_lesson, settle_lesson
from tests.browser.lessons import checked, faults, live
from tests.browser.rooms import PHONE


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_lesson_costs_nothing_until_it_is_opened(app):
    def fetched():
        names = app.page.evaluate("performance.getEntriesByType('resource').map(r => r.name)")
        return [name for name in names if re.search("lesson|STIX", name)]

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
            assert faults(page) == []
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
    square = page.locator(".plot .ground").first.bounding_box()["width"] / 12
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
    square = page.locator(".plot .ground").first.bounding_box()["width"] / 12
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
    checked(page)
    expect(live(page, "cx")).to_have_text("−1.00")


def test_a_check_keeps_the_students_drawing_and_ticks(app):
    page = open_lesson(app, "zero-shot")
    page.locator(".ticks").get_by_role("button", name="wheels").click()
    page.locator(".sketchpad").click()
    expect(page).to_have_url(re.compile("wheels.*strokes"))
    settle_lesson(page)

    def made():
        ink = page.locator(".sketchpad path").get_attribute("d")
        return page.url, ink, page.locator(".numbers").inner_text()

    before = made()
    checked(page)
    expect(page.locator(".numbers")).to_contain_text("B: octopus")
    expect(page.locator("article figure")).to_be_in_viewport(ratio=1)
    assert page.url == before[0]
    app.button("Back to mine").click()
    expect(page.locator(".numbers")).to_contain_text("B: police car")
    assert made() == before

    # Nor does a look at another lesson lose them.
    page.get_by_role("link", name="Next:").click()
    expect(page.locator("[data-scene=views]")).to_be_visible()
    app.by("lesson-link").nth(NAMES.index("zero-shot")).click()
    expect(page.locator(".numbers")).to_contain_text("B: police car")
    assert made() == before


def test_next_and_check_keep_the_keyboards_focus(app):
    page = open_lesson(app, "episode?steps.step=4")
    app.button("Next step").press("Enter")
    expect(app.button("Next step")).to_be_disabled()
    page.keyboard.press("Enter")
    expect(app.button("Next step")).to_be_focused()
    expect(page.locator(".trouble:not(:empty)")).to_have_count(0)

    page.locator(".option").first.click()
    app.button("Check it in the picture").press("Enter")
    expect(app.button("Back to mine")).to_be_visible()
    expect(app.button("Check it in the picture")).to_be_focused()
    app.button("Back to mine").press("Enter")
    expect(app.button("Next step")).to_be_focused()

    page.get_by_role("link", name="Next:").press("Enter")
    expect(page.get_by_role("heading", name="Where does a good encoder")).to_be_focused()


def episodes_of_runs(page):
    return page.locator(".numbers td:nth-child(2)")


def test_runs_outlast_a_choice_and_all_travel_in_the_link(app, visit):
    page = open_lesson(app, "learning?training.way=2&training.episodes=10")
    app.button("2").click()
    app.button("Cosine").click()
    expect(episodes_of_runs(page)).to_have_text(["10", "0"])
    app.button("Start").click()
    expect(episodes_of_runs(page).last).not_to_have_text("0")
    app.button("Pause").click()
    app.button("Euclidean").click()
    expect(page.locator(".numbers mark")).to_contain_text("Euclidean")
    expect(episodes_of_runs(page).first).to_have_text("10")
    expect(page).to_have_url(re.compile(r"episodes=10&training\.runs=.*cosine"))

    receiver = open_lesson(visit(), page.url.partition("#lessons/")[2])
    expect(receiver.locator(".numbers")).to_have_text(page.locator(".numbers").text_content())
    expect(episodes_of_runs(receiver)).to_have_count(2)


def test_a_check_adds_its_runs_and_cuts_none_short(app):
    page = open_lesson(app, "learning?training.way=2&training.episodes=105")
    page.locator(".option").first.click()
    app.button("Check it in the picture").click()
    expect(page.locator(".numbers mark")).to_contain_text("20-way")
    expect(episodes_of_runs(page)).to_have_text(["105", re.compile(r"\d+")])


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        (
            "learning?training.way=2&training.metric=%22cosine%22&training.seed=1"
            "&training.episodes=15",
            r"2-way 1-shot Cosine, seed 1\s*15",
        ),
        (
            "metrics?regions.query=%5B-0.3,-0.9%5D&regions.normalise=true"
            "&measured.data=%22omniglot-vinyals%3Atest%22",
            r"A\s*1\.00",
        ),
    ],
)
def test_a_link_from_the_first_release_opens(app, address, shown):
    page = open_lesson(app, address)
    expect(page.locator(".numbers").first).to_contain_text(re.compile(shown))
    expect(app.notice("could not be used")).to_have_count(0)
    assert page.url.endswith(address)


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
    before = rows.nth(1).text_content()
    page.locator(".ticks").get_by_role("button", name="wheels").click()
    expect(rows.nth(1)).not_to_have_text(before)
    app.button("Clear the drawing").click()
    expect(page.locator("mark")).to_have_count(0)
    x, y = middle(page.locator(".sketchpad"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y + 30, steps=4)
    expect(page.locator("mark")).to_have_count(1)
