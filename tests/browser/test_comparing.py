"""The table that compares the encoders."""

import re

from playwright.sync_api import expect

from tests.making import ZIGZAG

UNDOWNLOADED = {"photo": 88, "resnet18": 47}


def open_table(app):
    """Opens the table by keyboard, as if the server had downloaded nothing."""

    def with_sizes(route):
        route.fulfill(json={"megabytes": route.fetch().json()["megabytes"] | UNDOWNLOADED})

    app.page.route("**/compare/downloads", with_sizes)
    app.page.locator("#encoder-name").press("Enter")
    app.by("compare").press("Enter")
    return app.page.get_by_role("dialog", name="Compare the encoders")


def cell(app, encoder, method):
    return app.page.locator(f"[data-encoder={encoder}] [data-method={method}]")


def test_the_table_follows_edits_agrees_with_the_scoreboard_and_leads_to_a_mistake(app):
    asked = []
    app.page.on("request", lambda r: asked.append(r.post_data or ""))
    dialog = open_table(app)
    expect(app.by("conclusion")).to_contain_text("Too few examples to tell")
    expect(app.button("Download 88 MB and score it")).to_be_visible()
    assert not re.search('"(photo|resnet18)"', "".join(asked))

    other = app.another_tab()
    other.teach(0, ZIGZAG)
    expect(cell(app, "pixels", "linear")).to_contain_text("/ 17")
    other.page.locator("#undo").click()
    expect(cell(app, "pixels", "linear")).to_contain_text("/ 16")
    other.page.close()
    scores = {
        m: cell(app, "pixels", m).locator("strong").inner_text() for m in ("euclidean", "cosine")
    }

    cell(app, "pixels", "cosine").press("Enter")
    mistakes = dialog.locator(".tile")
    expect(mistakes).to_have_count(16 - int(scores["cosine"].split()[0]))
    said = dialog.locator("li bdi").nth(1).inner_text()
    app.page.keyboard.press("Tab")
    expect(mistakes.first).to_be_focused()
    app.page.keyboard.press("Enter")
    expect(dialog).to_be_hidden()
    expect(app.page.locator("#encoder-name")).to_have_text("Encoder: pixels")
    expect(app.page.locator("#encoder-name")).to_be_focused()
    app.settle()
    expect(app.by("verdict-cosine").get_by_test_id("winner")).to_have_text(said)
    for metric, score in scores.items():
        expect(app.page.locator(f"#matrices [data-metric={metric}] caption")).to_contain_text(score)


def test_on_a_phone_a_row_waits_for_the_verdict_and_can_be_stopped_and_tried_again(visit):
    app = visit(viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True)
    verdicts, held = [], []
    app.page.route("**/decide", lambda route: verdicts.append(route), times=1)
    app.page.route("**/compare/row", lambda route: held.append(route))
    app.draw(ZIGZAG, lift=False)  # a finished stroke would overtake the verdict that is held
    dialog = open_table(app)
    expect(app.button("Download 88 MB and score it")).to_be_visible()
    assert verdicts and not held
    with app.page.expect_request("**/compare/row"):
        verdicts[0].continue_()
    app.button("Stop").tap()
    pixels = dialog.locator("[data-encoder=pixels]")
    expect(pixels).to_contain_text("Stopped")
    held[0].continue_()
    expect(app.by("conclusion")).to_have_text("No encoder has been scored.")
    assert len(held) == 1

    app.page.unroute("**/compare/row")
    app.page.route("**/compare/row", lambda route: route.fulfill(status=500), times=1)
    pixels.get_by_role("button", name="Score it").tap()
    pixels.get_by_role("button", name="Try again").tap()
    expect(cell(app, "pixels", "nearest")).to_contain_text("/ 16")
    assert dialog.evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    pixels.locator("th button").tap()
    expect(app.page.locator("#encoder-name")).to_contain_text("pixels")
