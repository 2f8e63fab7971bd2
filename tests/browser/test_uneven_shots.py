"""A visitor meets a disagreement that comes from uneven shots, and is told so."""

import re

from playwright.sync_api import expect

HOUSE = [[(20, 50), (20, 100), (80, 100), (80, 50), (50, 15), (20, 50), (80, 50)]]


def test_a_new_class_and_the_garden_disagree_because_of_their_lone_examples(app):
    explanation = app.page.locator("#explanation")
    app.by("add-class").click()
    app.teach(4, HOUSE)
    app.button("Show me a disagreement").click()
    expect(app.notice("new pose")).to_be_visible()
    expect(explanation).to_contain_text(re.compile("disagree.*only one example, and .* has 4"))
    assert len(set(app.by("winner").all_inner_texts())) == 2

    app.choose("Examples", "garden")
    expect(explanation).to_contain_text("bush has only one example, and tree has 8")
    bush, tree, to_bush, to_tree = map(float, re.findall(r"\d+\.?\d+", explanation.inner_text()))
    distances = app.distances("euclidean")
    assert (to_bush, to_tree) == (distances["bush"], distances["tree"])
    assert to_tree < to_bush and to_bush - bush < to_tree - tree
