"""A lesson's picture and its words agree, at awkward settings and with a visitor's own classes."""

import re
from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

from protonet.data.alphabet import invent_character, write
from tests.browser.lessons import faults, live, reopened
from tests.browser.rooms import PHONE
from tests.making import png, zipped

AWKWARD = [
    "mean?points.query=[5.8,3.8]&points.classes=[[[-5.8,-3.8],[-5.7,-3.8],[-5.6,-3.7],[-5.5,-3.8],"
    "[-5.4,-3.6],[-5.3,-3.8],[-5.2,-3.5],[-5.1,-3.8]],[[5.7,3.7]],[[5.4,3.8]]]",
    "probability?softmax.prototypes=[[-5.8,3.8],[-5.8,3.6],[-5.8,-3.8]]&softmax.query=[5.8,0]"
    "&softmax.temperature=0.25&linear.prototypes=[[-5.8,-3.8],[0,0],[0,0]]&linear.query=[-5,-3]",
    "metrics?regions.origin=[5.6,3.6]&regions.query=[5.8,3.8]&regions.normalise=true",
    "bregman?gap.z=0.2&gap.c=4&mixture.means=[0.2,0.3,9]&mixture.z=0.2&centre.centre=[3,2.6]"
    '&mixture.divergence="itakura-saito"',
    'bregman?gap.z=5&gap.c=0.2&gap.divergence="itakura-saito"&centre.divergence="cosine"'
    '&centre.centre=[9,6]&mixture.divergence="kl"&mixture.means=[0.2,4,4]&mixture.z=0.2',
    "episode?steps.slip=true&steps.way=2&steps.shot=3&steps.step=3",
    "episode?steps.slip=true&steps.way=5&steps.shot=1&steps.step=5",
    'ablation?arms.factor="way"',
    'zero-shot?described.classes=[[],[],["wheels","wings","fins"]]',
]
OWN = [
    "mean?shots.own=true",
    "probability?scale.own=true&scale.fitted=1",
    "metrics?measured.own=true",
    "episode?steps.own=true",
    "episode?steps.own=true&steps.way=5&steps.step=5",
    "tsne?views.own=true&views.perplexity=50",
]
LONG_NAMES = [
    "Golden-Delicious",
    "Pineapple",
    "Honeydew-Melon",
    "一座带烟囱的小房子",
    "W" * 30,
]


def bring(app, sizes):
    """Opens classes of these sizes in the playground."""
    rng, files = np.random.default_rng(0), {}
    names = [*LONG_NAMES, *(f"letter {n}" for n in range(len(sizes)))]
    for name, size in zip(names, sizes, strict=False):
        character = invent_character(rng)
        files |= {f"{name}/{n}.png": png(write(character, rng)) for n in range(size)}
    archive = {"name": "mine.zip", "mimeType": "application/zip", "buffer": zipped(files)}
    app.by("open-project").set_input_files(archive)
    expect(app.by("example")).to_have_count(sum(sizes))
    app.settle()


def said(page):
    return page.locator("article section").all_inner_texts()


@pytest.mark.parametrize("device", [PHONE, {"locale": "zh-CN"}], ids=["phone", "Chinese laptop"])
def test_charts_and_sums_stay_whole_at_awkward_settings(visit, device):
    app = visit(**device)
    for address in AWKWARD:
        assert faults(reopened(app, address)) == [], address
        expect(app.page.locator(".notice, .trouble:not(:empty)")).to_have_count(0)


@pytest.mark.parametrize(
    ("divergence", "widening"),
    [
        ("euclidean", [(4, 1.5), (0.2, 4), (5, 1), (0.2, 5)]),
        ("itakura-saito", [(3, 1), (5, 0.4), (5, 0.2)]),
    ],
)
def test_a_wider_gap_is_drawn_longer(app, divergence, widening):
    drawn = []
    for z, c in widening:
        page = reopened(app, f'bregman?gap.z={z}&gap.c={c}&gap.divergence="{divergence}"')
        bar = page.locator("path.gap").bounding_box()
        frame = page.locator("[data-scene=gap] .plot").bounding_box()
        assert frame["y"] <= bar["y"] and bar["y"] + bar["height"] <= frame["y"] + frame["height"]
        drawn.append((float(live(page, "gap").text_content()), bar["height"]))
    assert all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(drawn))


def test_an_episode_stamps_only_the_pictures_that_it_dealt(app):
    page = reopened(app, "episode?steps.step=1")
    stamps = page.locator("[data-mark]").evaluate_all("all => all.map(e => e.dataset.mark)")
    assert sorted(stamps) == ["Q"] * 4 + ["S"] * 8


def test_a_tie_is_called_a_tie(app):
    page = reopened(app, "metrics?regions.query=[-3.5,-3]&regions.normalise=true")
    assert "it has no direction" in said(page)[0] and "aligned" not in said(page)[0]
    expect(page.locator(".notice, .trouble:not(:empty)")).to_have_count(0)
    page = reopened(app, "metrics?regions.prototypes=[[-2.5,-2],[0.5,1],[-5,3]]")
    assert "Best aligned: A and B" in said(page)[0]


def test_sentences_and_columns_follow_a_visitors_uneven_classes(app):
    bring(app, [3, 3, 3, 3, 3, 2, 2, 1, 1, 1, 1, 1])
    words = []
    for address in OWN:
        words += said(reopened(app, address))
        for width in (1060, 1366, 360):
            app.page.set_viewport_size({"width": width, "height": 768})
            assert faults(app.page) == [], (address, width)
    text = " ".join(words)
    assert not re.search("five classes|Quick, Draw|Pure noise|resnet18|±", text)
    assert "2 examples or more: 7 of 12" in text and "7 other classes" in text
    assert "your 12 classes. Each of 19 examples" in text and "Of the 5 that have enough" in text

    # Lesson 9 is still open.
    expect(app.page.get_by_role("slider")).to_have_attribute("aria-valuetext", "22")
    expect(live(app.page, "perplexity")).to_have_text("22")
    expect(app.page.locator("article .legend .tag")).to_have_count(12)

    page = reopened(app, "metrics?measured.own=true")
    rates = page.locator("[data-scene=measured] td:nth-child(4)").all_inner_texts()
    assert live(page, "most").text_content() == max(rates, key=lambda rate: float(rate[:-1]))


def test_controls_show_what_two_classes_allow_and_one_class_says_where_to_go(app):
    bring(app, [2, 3])
    other = app.another_tab()
    page = reopened(app, "episode?steps.own=true")
    expect(page.locator(".choices [aria-pressed=true]")).to_have_text(["2", "1"])
    expect(page.locator(".pool")).to_contain_text(LONG_NAMES[0])

    other.card(0).get_by_role("button", name=re.compile("^(Delete|Remove) ")).first.click()
    expect(page.locator(".trouble")).to_contain_text("you have one. Add another in the Playground")
    expect(page.locator("article .picture")).to_be_hidden()


def test_built_in_names_are_chinese_in_chinese(visit):
    app = visit(locale="zh-CN")
    expect(reopened(app, "episode").locator(".pool")).to_contain_text("火箭")
    assert not re.search("[a-z]{3}", app.page.locator(".pool").inner_text())
    assert not re.search(
        "[a-z]{3}", reopened(app, "zero-shot").locator("article figure").inner_text()
    )
