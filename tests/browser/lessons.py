"""A lesson, as a student reads it."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.driving import open_lesson

_FAULTS = Path(__file__).with_name("lesson_faults.js").read_text("utf-8")


def live(page, name):
    return page.locator(f"[data-live={name}]").first


def faults(page):
    return page.evaluate(_FAULTS)


def reopened(app, address):
    """Opens an address, never mistaking the last one's picture for its own."""
    app.page.evaluate("document.querySelector('#lessons article')?.remove()")
    return open_lesson(app, address)


def checked(page):
    """Answers the prediction, and watches its check to the end."""
    page.locator(".option").first.click()
    button = page.locator(".prediction > button").last
    button.click()
    expect(button).to_be_enabled()
