"""The page stays right when the server's replies come late, twice or never."""

import pytest
from playwright.sync_api import expect

from tests.browser.rooms import (
    KITE,
    STARTER,
    close_room,
    expect_delivered,
    held,
    join,
    open_room,
    send,
)
from tests.making import SQUARE, UP_FILE


class Delayed:
    """Lets requests to one route reach the server, and holds their replies back."""

    def __init__(self, app, route, only=lambda _reply: True):
        self.page, self.only, self.replies, self.holding = app.page, only, [], True
        self.page.route(f"**/{route}", self._receive)

    def _receive(self, route):
        if not self.holding:
            return route.fallback()
        reply = route.fetch()
        if self.only(reply.json()):
            return self.replies.append((route, reply))
        return route.fulfill(response=reply)

    def wait(self, count=1):
        for _ in range(400):
            if len(self.replies) >= count:
                return
            self.page.wait_for_timeout(50)
        pytest.fail("the page sent no such request")

    def deliver(self):
        """Hands the page the oldest reply, and gives it time to act on it."""
        route, reply = self.replies.pop(0)
        route.fulfill(response=reply)
        self.page.wait_for_timeout(200)

    def release(self):
        self.holding = False
        while self.replies:
            self.deliver()


def winner(app):
    return app.by("verdict-euclidean").get_by_test_id("winner")


def expect_busy(app):
    expect(app.by("verdict-euclidean")).to_have_attribute("aria-busy", "true")


def has_arrivals(reply):
    return reply.get("arrivals")


def test_a_late_verdict_is_shown_only_while_its_picture_is_on_the_pad(app):
    app.by("clear-pad").click()
    verdicts = Delayed(app, "decide")
    app.draw(SQUARE[:1], lift=False)
    verdicts.wait()
    assert len(verdicts.replies) == 1  # one request is in flight while the pen moves
    app.page.mouse.up()
    verdicts.wait(count=2)  # the finished stroke does not wait for that one
    app.by("clear-pad").click()
    app.draw(KITE)
    verdicts.deliver()
    verdicts.deliver()
    assert winner(app).inner_text() == ""
    expect_busy(app)
    verdicts.release()
    app.expect_winner("kite")

    # A verdict on part of a drawing never replaces one on all of it, even if it comes last.
    whole = app.distances("euclidean")
    app.by("clear-pad").click()
    verdicts.holding = True
    app.draw(KITE)
    verdicts.wait()
    verdicts.holding = False
    app.page.wait_for_timeout(500)
    verdicts.replies.reverse()
    verdicts.release()
    assert app.distances("euclidean") == whole


@pytest.mark.parametrize("route", ["support", "decide", "map"])
def test_a_late_reply_does_not_bring_back_a_deleted_class(app, route):
    late = Delayed(app, route)
    app.card(3).locator(".delete").click()
    late.wait()
    if route == "map":  # a verdict never waits for the map
        expect(app.by("verdict-euclidean").locator(".score")).to_have_count(3)
    app.card(2).locator(".delete").click()
    expect_busy(app)
    late.release()
    assert set(app.distances("euclidean")) == {"ghost", "rocket"}
    expect(app.by("map").locator(".prototypes polygon")).to_have_count(2)


def test_a_picture_that_is_sent_twice_is_added_once(app):
    def lose_reply(route):
        route.fetch()
        route.abort()

    app.page.route("**/picture?*", lose_reply, times=1)
    app.card(0).get_by_test_id("upload-examples").set_input_files(UP_FILE)
    app.expect_classes(STARTER | {"ghost": 5})
    app.settle()
    app.expect_classes(STARTER | {"ghost": 5})


def test_a_verdict_that_never_comes_is_asked_for_again(app):
    app.by("clear-pad").click()
    app.page.clock.install()
    verdicts = Delayed(app, "decide")
    app.draw(KITE)
    verdicts.wait()
    verdicts.holding = False
    expect_busy(app)
    app.page.clock.fast_forward(31_000)
    expect(winner(app)).to_have_text("kite", timeout=10_000)
    app.settle()
    expect(app.page.locator(".notice[data-topic=away]")).to_have_count(0)


def test_a_lessons_link_stays_in_the_address_while_it_is_being_checked(app):
    checks = Delayed(app, "scene/quick")
    app.page.goto(f"{app.url}/#lessons/mean?points.query=[1,1]")
    checks.wait()
    app.page.wait_for_timeout(500)
    assert "points.query" in app.page.url
    checks.release()


def test_an_arrival_counts_once_if_its_reply_is_lost_or_repeated(visit, server):
    teacher = visit()
    teacher.page.clock.install()
    student = join(visit, server.url, open_room(teacher))
    arrivals = Delayed(teacher, "host", only=has_arrivals)
    send(student, SQUARE)
    arrivals.wait()
    expect(student.by("delivered")).not_to_contain_text("with your teacher")
    arrivals.holding = False
    teacher.page.clock.fast_forward(16_000)
    expect(held(teacher)).to_have_count(1, timeout=10_000)
    expect_delivered(student, 1)

    teacher.button("Accept all").click()
    teacher.expect_classes(STARTER | {"ghost": 5})
    _, first = arrivals.replies[0]
    teacher.page.route("**/host", lambda route: route.fulfill(response=first))
    for _ in range(2):  # the second request shows that the first reply was dealt with
        teacher.page.wait_for_event("response", lambda reply: reply.url.endswith("/host"))
    assert held(teacher).count() == 0
    teacher.expect_classes(STARTER | {"ghost": 5})


def test_an_arrival_that_comes_after_the_room_closed_is_not_taken(visit, server):
    teacher = visit()
    student = join(visit, server.url, open_room(teacher, approve=False))
    arrivals = Delayed(teacher, "host", only=has_arrivals)
    send(student, SQUARE)
    arrivals.wait()
    close_room(teacher)
    expect(teacher.button("Open a room")).to_be_visible()
    with teacher.page.expect_response("**/close"):
        arrivals.release()
    teacher.expect_classes(STARTER)
    assert not [key for key in teacher.stored() if key.startswith("arrival:")]
    expect(student.page.locator(".outbox .tile")).to_have_count(1)  # the student still has it
