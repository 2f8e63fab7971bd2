"""Every sum in a lesson's words can be checked by hand, from the numbers as they are printed."""

import json
import random
import re
from decimal import Decimal
from itertools import pairwise, product

import pytest
import torch

from demo.lessons.ablation import FACTORS, Arms
from demo.lessons.bregman import Centre, Gap, Mixture
from demo.lessons.episode import Steps
from demo.lessons.mean import Points
from demo.lessons.metrics import Regions
from demo.lessons.numerals import decimals, distinguishable, exponential, figures, operands
from demo.lessons.probability import Linear, Scale, Softmax
from demo.lessons.registry import NAMES, lesson
from demo.lessons.tsne import Views
from demo.lessons.uneven import Uneven
from demo.server.languages import lesson_words
from protonet.bregman import DIVERGENCES
from tests.lessons.classes import own_classes

TRIES = 120
rng = random.Random(0)
pick = rng.choice


def tenths(low, high):
    """Often at an end, where numbers are most extreme."""
    return pick([low, high, *(round(rng.uniform(low, high), 1) for _ in range(4))])


def spots(count):
    return [(tenths(-6, 6), tenths(-4, 4)) for _ in range(count)]


def flag():
    return pick([False, True])


SETTINGS = {
    Points: lambda: {"classes": [spots(rng.randint(1, 8)) for _ in "ABC"], "query": spots(1)[0]},
    Softmax: lambda: {
        "prototypes": spots(3),
        "query": spots(1)[0],
        "temperature": pick([0.25, 0.3, 1, 4.8, 64]),
        "truth": rng.randrange(3),
    },
    Scale: lambda: {"example": rng.randrange(60), "fitted": rng.randint(0, 20) / 20, "own": flag()},
    Linear: lambda: {"prototypes": spots(3), "query": spots(1)[0]},
    Regions: lambda: {
        "prototypes": spots(3),
        "origin": spots(1)[0],
        "query": spots(1)[0],
        "normalise": flag(),
        "centre": flag(),
    },
    Uneven: lambda: {"trees": rng.randint(1, 7), "query": pick(["bush", "tree"])},
    Gap: lambda: {"divergence": pick([*DIVERGENCES]), "z": tenths(0.2, 5), "c": tenths(0.2, 5)},
    Mixture: lambda: {
        "divergence": pick([*DIVERGENCES]),
        "means": [tenths(0.2, 9) for _ in "ABC"],
        "z": tenths(0.2, 10),
    },
    Steps: lambda: {
        "way": rng.randint(2, 5),
        "shot": rng.randint(1, 3),
        "seed": rng.randrange(99),
        "slip": flag(),
        "own": flag(),
    },
    Arms: lambda: {"factor": pick([*FACTORS]), "pair": rng.randrange(6)},
    Views: lambda: {"perplexity": pick([2, 3, 5, 10, 20, 30, 50]), "own": True},
}


@pytest.fixture(scope="module")
def visitors():
    sets = [own_classes(s, unit) for s, unit in product([[3, 3], [2] * 12, [9, 1, 4]], [0.1, 5])]
    return [*sets, own_classes([4, 4], normalise=True), own_classes([2] * 7, spread=0)]


def value(side):
    """One side of a printed equation, worked out. None if it has a symbol in it."""
    side = side.replace(r"\allowbreak {}", "")
    side = re.sub(r"\\text\{[^}]*\}\\ ", "", side).replace("−", "-").replace(r"\times", "*")
    side = re.sub(r"\N{MULTIPLICATION SIGN}10(\S[⁰¹²³⁴-⁹]*)", lambda m: f"E{plain(m[1])}", side)
    side = re.sub(r"[\d.]+(E-\d+)?", r"D('\g<0>')", side)
    side = re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"((\1) / (\2))", side)
    side = re.sub(r"e\^\{(.*?)\}", r"(\1).exp()", side)
    side = re.sub(r"\\log (D\S+)", r"\1.ln()", side)
    side = re.sub(r"\^\{(.*?)\}", r"**(\1)", side).replace("^", "**")
    if not side.strip() or re.sub(r"D\('[^']*'\)|\.exp|\.ln|[-+*/() ]", "", side):
        return None
    return eval(side, {"D": Decimal})


def plain(raised):
    return raised.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))


def rounds_to(by_hand, result):
    printed = value(result)
    return abs(by_hand - printed) <= Decimal(5).scaleb(printed.as_tuple().exponent - 1)


def sums(part):
    """The displayed equations in which live numbers are worked into a result."""
    texts = [part.get("formula", ""), *(variant["text"] for variant in part.get("variants", []))]
    equations = re.findall(r"\$\$(.*?)\$\$", " ".join(texts))
    return [e for e in equations if e.count("@") > 2 or re.search(r"@(ours|paper)@", e)]


PARTS = [
    pytest.param(lesson(name).scenes[part["scene"]], sums(part), id=f"{name}-{part['scene']}")
    for name in NAMES
    for part in lesson_words("en", name)["parts"]
    if sums(part)
]


@pytest.mark.parametrize(("kind", "equations"), PARTS)
def test_printed_operands_give_the_printed_result(show, visitors, kind, equations):
    rng.seed(0)
    worked = set()
    for scene in [kind(), *(kind(**SETTINGS[kind]()) for _ in range(TRIES))]:
        printed = show(scene, pick(visitors) if getattr(scene, "own", False) else None)["printed"]
        for equation in equations:
            shown = re.sub(r"@(\w+)@", lambda m, known=printed: known.get(m[1], "?"), equation)
            sides = [side for side in shown.split("=") if value(side) is not None]
            for pair in pairwise(sides):
                result, formula = sorted(pair, key=len)
                assert rounds_to(value(formula), result), (shown, scene)
                worked.add(equation)
        assert not re.search(r"\d{13}", json.dumps(printed)), scene
    # The one exception is lesson 5's prototype, which ends in a word.
    assert all(r"\text{mean}" in equation for equation in set(equations) - worked)


def test_bayes_rule_and_the_softmax_follow_from_their_printed_columns(show):
    for _ in range(TRIES):
        printed = show(Mixture(**SETTINGS[Mixture]()))["printed"]
        heights = [value(text) for text in printed["heights"]]
        weights = [(-value(text)).exp() for text in printed["divergences"]]
        for column, results in [(heights, printed["bayes"]), (weights, printed["softmax"])]:
            assert all(map(rounds_to, [each / sum(column) for each in column], results))


@pytest.mark.parametrize("divergence", [*DIVERGENCES, "cosine", "l1"])
def test_the_printed_totals_show_whether_the_mean_is_best(show, divergence):
    for _ in range(12):
        points = [(tenths(0.2, 9), tenths(0.2, 6)) for _ in range(5)]
        reply = show(Centre(divergence=divergence, points=points))
        at_mean, at_bottom = (value(reply["printed"][name]) for name in ("atMean", "atBottom"))
        assert (at_mean == at_bottom) == reply["meanIsBest"] and at_mean >= at_bottom
        assert reply["meanIsBest"] or divergence not in DIVERGENCES


def test_operands_gain_only_the_digits_that_they_need():
    given = [figures(339.08), figures(133.51), figures(1)]
    finer = operands(lambda a, b, t: (a - b) / t, given, figures(205.57))
    assert list(map(str, finer)) == ["339.1", "133.5", "1.00"]


def test_numerals_show_neither_a_false_zero_nor_a_false_tie():
    assert str(exponential(-800)) == "3.67\N{MULTIPLICATION SIGN}10⁻³⁴⁸"
    assert str(decimals(-0.001, 2)) == "0.00"
    close = torch.tensor([6.5012, 6.5034, 9], dtype=torch.float64)
    assert list(map(str, distinguishable(close, 2))) == ["6.501", "6.503", "9.00"]
