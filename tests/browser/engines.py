"""The page in WebKit, which is Safari's engine, and in Firefox, driven through Selenium."""

import contextlib
import io
import os
import shutil
import subprocess
import time
from zipfile import is_zipfile

import pytest
from PIL import Image
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name}, which .ci/run installs")


@contextlib.contextmanager
def virtual_screen():
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1920x1200x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


@contextlib.contextmanager
def webkit(home):
    """WebKit's own mock cameras, a front and a rear one, stand in for an iPad's."""
    driver_path, options = program("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    options.add_argument("--automation")
    options.add_argument("--enable-mock-capture-devices=true")
    with virtual_screen() as display:
        environment = os.environ | {"DISPLAY": display, "HOME": str(home)}
        # With no graphics card, WebKit's OpenGL copies a video's frames as blanks.
        environment |= {"WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1", "WEBKIT_GST_DISABLE_GL_SINK": "1"}
        service = webdriver.WebKitGTKService(driver_path, env=environment)
        with webdriver.WebKitGTK(options=options, service=service) as driver:
            yield driver


@contextlib.contextmanager
def firefox(home):
    """Its user has refused every site the camera."""
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox") or program("firefox-esr")
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(home))
    options.set_preference("media.navigator.streams.fake", True)
    options.set_preference("permissions.default.camera", 2)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


def eventually(read, wanted=bool, seconds=30):
    """Returns what `read` gives once it equals `wanted`, or passes it if that is a function."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            value = read()
            assert wanted(value) if callable(wanted) else value == wanted, f"got {value!r}"
            return value
        except (AssertionError, WebDriverException):
            if time.monotonic() > deadline:
                raise
        time.sleep(0.05)


def by_id(test_id):
    return f"[data-testid={test_id}]"


class Window:
    def __init__(self, driver, url, home):
        """`home` is the folder that downloads go to."""
        self.driver, self.url, self.home, self.run = driver, url, home, driver.execute_script

    def open(self, address=""):
        """Opens the page as a new visitor."""
        self.driver.get(f"{self.url}/robots.txt")
        self.driver.execute_async_script(
            "indexedDB.deleteDatabase('protonet').onsuccess = () => arguments[0]()"
        )
        self.driver.get(f"{self.url}/{address}")
        self.find(".page.ready")
        return self

    @contextlib.contextmanager
    def another_visitor(self, address):
        """Opens a second window under the server's other name, so that it has its own storage."""
        first = self.driver.current_window_handle
        self.driver.switch_to.new_window("window")
        self.driver.set_window_size(1366, 850)
        try:
            url = self.url.replace("127.0.0.1", "localhost")
            yield Window(self.driver, url, self.home).open(address)
        finally:
            self.driver.close()
            self.driver.switch_to.window(first)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return eventually(lambda: self.all(selector))[0]

    def texts(self, selector):
        """WebKit's driver gives an element an empty `text`."""
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.run(script, selector)

    def press(self, words):
        path = f"//*[self::button or self::summary][normalize-space(text())='{words}'"
        path += f" or @aria-label='{words}'][not(@disabled)]"
        eventually(lambda: self.driver.find_element(By.XPATH, path).click(), None)

    def download(self, button):
        """Presses a button, and returns the zip that it saves."""
        for earlier in self.home.glob("*.zip"):
            earlier.unlink()  # WebKit's test browser saves nothing under a name that is taken
        self.press(button)
        return eventually(lambda: [*filter(is_zipfile, self.home.glob("*.zip"))])[0]

    def drag(self, points):
        """Drags the mouse through points of the window."""
        actions = ActionBuilder(self.driver, duration=0)
        mouse = actions.pointer_action
        mouse.move_to_location(*map(round, points[0])).pointer_down()
        for point in points[1:]:
            mouse.move_to_location(*map(round, point))
        mouse.pointer_up()
        actions.perform()

    def box(self, selector):
        """Returns left, top, right and bottom, as found by asking what lies at points."""
        element = self.find(selector)
        return self.run(
            """const isOn = (x, y) => arguments[0].contains(document.elementFromPoint(x, y));
            for (let y = 0; y < innerHeight; y += 12) for (let x = 0; x < innerWidth; x += 12) {
                if (!isOn(x, y)) continue;
                const reach = (dx, dy, n = 0) => {
                    while (isOn(x + dx * (n + 1), y + dy * (n + 1))) n++;
                    return n;
                };
                const middle = () => {
                    x += Math.round((reach(1, 0) - reach(-1, 0)) / 2);
                    y += Math.round((reach(0, 1) - reach(0, -1)) / 2);
                };
                middle(), middle();
                return [x - reach(-1, 0), y - reach(0, -1), x + reach(1, 0), y + reach(0, 1)];
            }""",
            element,
        )

    def middle(self, selector):
        left, top, right, bottom = self.box(selector)
        return (left + right) / 2, (top + bottom) / 2

    def click(self, selector):
        """WebKit's driver misses an element under a zoom, so this goes by what is on the screen."""
        self.drag([self.middle(selector)])

    def draw(self, strokes):
        left, top, *_ = self.box(by_id("pad"))
        for stroke in strokes:
            self.drag([(left + 40 + 1.5 * x, top + 30 + 1.5 * y) for x, y in stroke])

    def expect_classes(self, sizes):
        script = """return [...document.querySelectorAll("[data-testid=class-card]")].map(card =>
            [card.querySelector("input").value,
             card.querySelectorAll("[data-testid=example]").length])"""
        eventually(lambda: self.run(script), [list(item) for item in sizes.items()])

    def expect_winner(self, name):
        eventually(lambda: self.texts(by_id("winner")), [name, name])
        self.find(f"{by_id('verdict-euclidean')}[aria-busy=false]")

    def screenshot(self, selector):
        """WebKit's driver blacks out a part of a video in a screenshot of one element."""
        return Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).crop(self.box(selector))
