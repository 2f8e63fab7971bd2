"""A visitor who reads nothing but the prompts."""

import pytest
from playwright.sync_api import expect

from tests.browser.rooms import PHONE, STARTER

HOUSE = [[(10, 45), (10, 100), (90, 100), (90, 45)], [(0, 50), (50, 0), (100, 50), (0, 50)]]


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
def test_the_prompts_lead_from_a_drawing_to_why_the_metrics_differ(visit, device):
    app = visit(**device)
    prompt = app.page.locator("#prompt")
    expect(prompt).to_contain_text("Draw anything")
    app.draw(HOUSE)
    app.button("make it a class").dblclick()
    app.expect_classes(STARTER | {"Class 5": 1})
    app.page.keyboard.press("Enter")
    expect(prompt).to_be_in_viewport()
    app.reload()
    app.button("find a disagreement").click()
    expect(prompt).to_contain_text("verdicts differ")
    app.settle()
    euclidean, cosine = app.by("winner").all_inner_texts()
    assert euclidean != cosine
    app.button("See why").press("Enter")
    expect(app.by("why")).to_have_attribute("aria-pressed", "true")
    expect(app.by("why")).to_be_focused()
    expect(app.by("rival").locator("option:checked")).to_have_text(cosine)
    expect(prompt).to_be_hidden()
    expect(app.another_tab().page.locator("#prompt")).to_be_hidden()


def test_the_prompts_go_when_they_are_closed_or_the_opening_example_is(app):
    prompt = app.page.locator("#prompt")
    app.button("Start empty").click()
    expect(prompt).to_be_hidden()
    app.page.keyboard.press("Control+z")
    app.button("Hide these prompts").click()
    app.reload()
    expect(prompt).to_be_hidden()
