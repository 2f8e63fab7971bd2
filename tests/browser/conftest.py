import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import Playground

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session, as Playwright's event loop would block other tests' own."""
    flags = [
        "--disable-gpu",
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP *.test 127.0.0.1",  # for pages that are not a secure context
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
    ]
    with sync_playwright() as playwright:
        # The system's Chromium if there is one, else the one from `playwright install chromium`.
        # Its headless shell opens a page in half the time.
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def visit(browser, server):
    """Opens the playground as a new visitor. No page may throw, or call another host."""
    contexts, faults = [], []

    def open_page(url=server.url, script="", address="", login=None, **options):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        contexts.append(context)
        context.set_default_timeout(20_000)
        context.add_init_script(script)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on(
            "request", lambda r: r.url.startswith((url, "data:", "blob:")) or faults.append(r.url)
        )
        return Playground(context, url, address, login)

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def app(visit):
    return visit()
