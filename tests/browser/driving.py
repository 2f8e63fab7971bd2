"""The page, as a person uses it."""

from playwright.sync_api import expect


class Playground:
    def __init__(self, context, url, address="", login=None):
        self.context, self.url, self.page = context, url, context.new_page()
        self.by = self.page.get_by_test_id
        self.page.goto(f"{url}/{address}")
        if login:
            self.log_in(*login)
        self.settle()

    def log_in(self, user, password):
        self.page.locator("input[type=text]").fill(user)
        self.page.locator("input[type=password]").fill(password)
        self.button("Login").click()

    def another_tab(self, address=""):
        return Playground(self.context, self.url, address)

    def reload(self):
        self.page.reload()
        self.settle()

    def settle(self):
        expect(self.by("verdict-euclidean")).to_have_attribute(
            "aria-busy", "false", timeout=120_000
        )

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def card(self, index):
        return self.by("class-card").nth(index)

    def notice(self, text):
        return self.page.locator(".notice", has_text=text)

    def choose(self, menu, item):
        self.page.locator("summary", has_text=menu).click()
        self.page.locator(".menu[open] .item", has_text=item).first.click()
        expect(self.page.locator(".menu[open]")).to_have_count(0)

    def draw(self, strokes, lift=True):
        self.by("pad").scroll_into_view_if_needed()
        box = self.by("pad").bounding_box()
        for stroke in strokes:
            self.page.mouse.up()
            for index, (x, y) in enumerate(stroke):
                self.page.mouse.move(
                    box["x"] + 40 + 1.5 * x, box["y"] + 30 + 1.5 * y, steps=3 if index else 1
                )
                if not index:
                    self.page.mouse.down()
        if lift:
            self.page.mouse.up()

    def teach(self, index, strokes):
        self.draw(strokes)
        self.card(index).get_by_test_id("add-example").click()

    def expect_classes(self, sizes):
        self.page.wait_for_function(
            """wanted => JSON.stringify(wanted) === JSON.stringify(
                [...document.querySelectorAll("[data-testid=class-card]")].map(card =>
                    [card.querySelector("input").value,
                     card.querySelectorAll("[data-testid=example]").length]))""",
            arg=[list(item) for item in sizes.items()],
        )

    def expect_winner(self, name):
        for metric in ("euclidean", "cosine"):
            expect(self.by(f"verdict-{metric}").get_by_test_id("winner")).to_have_text(name)
        self.settle()

    def distances(self, metric):
        self.settle()
        rows = self.by(f"verdict-{metric}").locator(".score").all()
        return {
            row.locator("bdi").inner_text(): float(row.locator("span").last.inner_text())
            for row in rows
        }

    def stored(self):
        """The records in this browser's storage."""
        return self.page.evaluate("""() => new Promise(done => {
            indexedDB.open("protonet").onsuccess = ({target: {result: database}}) => {
                const store = database.transaction("records").objectStore("records");
                const keys = store.getAllKeys();
                store.getAll().onsuccess = ({target: {result: values}}) => {
                    database.close();
                    done(Object.fromEntries(keys.result.map((key, n) => [key, values[n]])));
                };
            };
        })""")

    def download(self, act):
        with self.page.expect_download() as started:
            act()
        return started.value.path()


def settle_lesson(page):
    expect(page.locator("article section").first).to_be_visible()
    expect(page.locator("article [aria-busy=true]")).to_have_count(0, timeout=60_000)


def open_lesson(app, address):
    app.page.goto(f"{app.url}/#lessons/{address}")
    name = address.partition("?")[0]
    expect(app.page.locator(f"[aria-current][href$='/{name}']")).to_be_visible()
    settle_lesson(app.page)
    return app.page
