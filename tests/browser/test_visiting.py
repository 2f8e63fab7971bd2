"""A first visit, a second, and one that outlasts an update."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import requests
from playwright.sync_api import expect

from tests.browser.rooms import KITE, join, open_room

_FETCHED = """() => performance.getEntriesByType("resource")
    .filter(({name}) => /\\/page\\/\\w+\\//.test(name))
    .map(({name, transferSize}) => [name, transferSize])"""


def test_the_html_names_every_file_of_a_first_visit_and_a_second_fetches_none(app):
    named = app.page.evaluate("[...document.head.children].map(tag => tag.href ?? tag.src)")
    assert len(fetched := dict(app.page.evaluate(_FETCHED))) > 40 and set(fetched) <= set(named)
    html = app.page.request.get(app.url).text()
    assert all(name.removeprefix(f"{app.url}/") in html for name in fetched)
    again = dict(app.another_tab().page.evaluate(_FETCHED))
    assert len(again) > 40 and not any(size for name, size in again.items() if ".svg" not in name)


def test_a_page_from_before_an_update_asks_for_a_reload_and_loses_nothing(app):
    def as_older(route):
        route.continue_(headers=route.request.headers | {"x-version": "0123456789ab"})

    app.page.route("**/playground/*", as_older)
    app.page.route("**/lessons/lessons.js", lambda route: route.fulfill(status=404))
    app.draw(KITE)
    expect(app.notice("has been updated")).to_be_visible()
    app.page.get_by_role("tab", name="Lessons").click()
    expect(app.notice("could not be loaded")).to_be_visible()
    app.page.get_by_role("tab", name="Playground").click()
    app.page.unroute("**/lessons/lessons.js")
    with app.page.expect_navigation():
        app.button("Reload").first.click()
    app.page.unroute("**/playground/*")
    app.expect_winner("kite")


def test_thirty_phones_at_one_address_get_in_together(app, visit, server):
    """Each fetches what a real phone did, over six connections as a browser has."""
    code = open_room(app)
    phone = join(visit, server.url, code).page
    names = phone.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    files = [server.url, *(name for name in names if not name.startswith(f"{server.url}/playg"))]
    assert len(files) > 80

    def connection(number):
        with requests.Session() as session:
            return {session.get(url, timeout=120).status_code for url in files[number % 6 :: 6]}

    def attend(_):
        reply = server.post(f"room/{code}/attend", token=secrets.token_hex(16), waiting=[])
        return reply.json()["state"]

    with ThreadPoolExecutor(30 * 6) as pool:
        assert set().union(*pool.map(connection, range(30 * 6))) == {200}
        assert list(pool.map(attend, range(30))) == ["open"] * 30
    expect(app.page.get_by_text("31 students are here")).to_be_visible()
