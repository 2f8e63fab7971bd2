"""The live camera, played by a canvas. test_engines.py has real cameras' mirrors and refusals."""

import json
import re
from itertools import pairwise

from playwright.sync_api import expect

from tests.browser.rooms import PHONE, STARTER, expect_delivered, join, open_room

# `scene` has the colours that take turns, frame by frame, and whether the square moves.
CAMERA = """
window.scene = {colours: ["red"], moves: true};
window.flights = {now: 0, most: 0, frames: 0};
(navigator.mediaDevices ?? {}).getUserMedia = async () => {
    const canvas = Object.assign(document.createElement("canvas"), {width: 320, height: 240});
    const context = canvas.getContext("2d");
    let step = 0;
    setInterval(() => {
        step += scene.moves;
        context.fillStyle = scene.colours[flights.frames % scene.colours.length];
        context.fillRect(0, 0, 320, 240);
        context.fillStyle = "white";
        context.fillRect(step * 13 % 240, 0, 80, 60);
    }, 30);
    return (window.stream = canvas.captureStream());
};
const send = fetch;
window.fetch = (url, options) => {
    if (!/(frame|gather)$/.test(url)) return send(url, options);
    flights.most = Math.max(flights.most, ++flights.now);
    return send(url, options).finally(() => (flights.now--, flights.frames++));
};
"""
WATCH = """() => new Promise(done => {
    const panel = document.querySelector(".verdict"), shown = [], end = flights.frames + 12;
    const observer = new MutationObserver(() => {
        const [a, b] = [...panel.querySelectorAll(".score > :last-child")].map(e => +e.textContent);
        shown.push({
            at: performance.now(),
            name: panel.querySelector("[data-testid=winner]").textContent,
            nearest: a < b ? "Class 1" : "Class 2",
            held: !panel.querySelector(".winner i").hidden,
        });
        if (flights.frames > end) done(shown), observer.disconnect();
    });
    observer.observe(panel, {subtree: true, childList: true});
})"""


def show(app, *colours, moves=True):
    app.page.evaluate("next => scene = next", {"colours": colours, "moves": moves})
    app.page.wait_for_timeout(150)


def turn_on(app):
    app.button("Camera").click()
    expect(app.by("live")).to_contain_text("Camera on")


def examples(app, index):
    return app.card(index).get_by_test_id("example")


def is_off(app):
    expect(app.by("live")).to_have_count(0)
    return app.page.evaluate("stream.getTracks().every(track => track.readyState === 'ended')")


def pictures_stored(app):
    return set(re.findall(r'"data": "([^"]+)"', json.dumps(app.stored())))


def test_a_classifier_is_taught_and_followed_by_camera_from_an_empty_page(visit):
    app = visit(script=CAMERA)
    app.button("Start empty").click()
    app.page.locator("#encoder-name").click()
    app.page.locator("#encoder-menu input[value=pixels]").check()
    app.page.keyboard.press("Escape")
    turn_on(app)

    app.card(0).get_by_test_id("add-example").hover()
    app.page.mouse.down()
    expect(examples(app, 0).nth(2)).to_be_visible()
    app.page.mouse.up()
    # Gathering goes on while the encoder downloads.
    loading = {"encoder": "photo", "loading": {"done": 22e6, "total": 88e6}}
    app.page.route("**/support", lambda route: route.fulfill(json=loading))
    show(app, "blue")
    app.page.keyboard.down("2")
    expect(examples(app, 1).nth(2)).to_be_visible()
    expect(app.notice("22 of 88")).to_be_visible()
    app.page.unroute("**/support")

    show(app, "blue", moves=False)
    expect(app.by("live")).to_contain_text("Move it for more")
    gathered = examples(app, 1).count()
    app.page.wait_for_timeout(600)
    app.page.keyboard.up("2")
    expect(app.notice(f"Added {gathered} examples to Class 2")).to_be_visible()
    app.page.keyboard.press("Control+z")
    expect(examples(app, 1)).to_have_count(0)
    app.page.keyboard.press("Control+y")
    expect(examples(app, 1)).to_have_count(gathered)
    app.expect_winner("Class 2")
    expect(app.page.locator("[data-testid=map] .query")).to_be_visible()
    expect(app.page.locator("[data-testid=plane] circle.query")).to_be_visible()
    expect(app.by("live")).to_contain_text("nothing has moved")

    # While the frames' winners take turns, a name lasts half a second, and says when it is held.
    show(app, "red", "blue")
    shown = app.page.evaluate(WATCH)
    assert {state["nearest"] for state in shown} == {"Class 1", "Class 2"}
    assert all(state["held"] for state in shown if state["name"] != state["nearest"])
    changes = [new["at"] for old, new in pairwise(shown) if old["name"] != new["name"]]
    assert all(later - earlier > 400 for earlier, later in pairwise(changes))
    assert any(state["held"] for state in shown)
    show(app, "green")
    expect(app.page.locator("#explanation")).to_contain_text("None of these")
    show(app, "red", moves=False)
    app.expect_winner("Class 1")
    expect(app.by("live")).to_contain_text("nothing has moved")
    assert app.page.evaluate("flights.most") == 1
    assert len(pictures_stored(app)) == app.by("example").count()

    live = app.distances("euclidean")
    app.by("why").click()
    expect(app.by("forecast")).to_contain_text("Class 1")
    assert is_off(app) and app.distances("euclidean") == live

    turn_on(app)
    app.page.evaluate("""() => {
        Object.defineProperty(document, "hidden", {value: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    assert is_off(app) and app.distances("euclidean") == live


def test_a_phone_gathers_by_its_chips_and_a_student_sends_a_frame(visit, server):
    teacher = visit(script=CAMERA, **PHONE)
    turn_on(teacher)
    box = teacher.page.locator("#chips button", has_text="ghost").bounding_box()
    finger = teacher.context.new_cdp_session(teacher.page)
    touch = {"touchPoints": [{"x": box["x"] + 20, "y": box["y"] + 20}]}
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", **touch})
    expect(examples(teacher, 0).nth(5)).to_be_attached()
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    teacher.notice("examples to ghost").get_by_role("button", name="Undo").tap()
    teacher.expect_classes(STARTER)
    assert not pictures_stored(teacher)

    code = open_room(teacher, approve=False)
    teacher.page.get_by_role("tab", name="Lessons").click()
    assert is_off(teacher)
    student = join(visit, server.url, code, script=CAMERA)
    turn_on(student)
    expect(student.by("winner").first).not_to_be_empty()
    student.button("Send as kite").click()
    expect_delivered(student, 1)
    expect(student.by("live")).to_contain_text("Camera on")
    teacher.expect_classes(STARTER | {"kite": 5})
