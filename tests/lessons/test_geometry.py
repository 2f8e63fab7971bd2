"""What lessons 1 to 5 claim. The maths behind lesson 4 is in library/test_bregman.py."""

from itertools import pairwise

import numpy as np
import pytest
import torch
from matplotlib.path import Path
from scipy.special import softmax
from scipy.stats import spearmanr

from demo.lessons.bregman import Centre, Clusters, Gap, Mixture
from demo.lessons.episode import Steps
from demo.lessons.mean import Points, Shots
from demo.lessons.metrics import Measured, Regions
from demo.lessons.probability import Linear, Scale, Softmax
from demo.lessons.sample_sets import letters, starter_sets
from demo.lessons.scene import another, tensor
from protonet.bregman import DIVERGENCES
from protonet.errors import InputError
from tests.lessons.classes import own_classes

SPOTS = np.random.default_rng(0).uniform([-6, -4], [6, 4], (30, 2)).round(1).tolist()
DATA = ["quickdraw:test", "omniglot-vinyals:test", "grocery:test"]


def test_an_outlier_pulls_the_mean_by_its_share(checked):
    before, after = (reply["prototypes"][0] for reply in checked("mean"))
    assert before.tolist() == pytest.approx([-3, 0.5])
    assert (after - before).tolist() == pytest.approx([2, 0])


def test_a_query_joins_the_class_whose_colour_it_is_on(show):
    for query in SPOTS:
        reply = show(Points(query=query))
        assert Path(reply["cells"][reply["winners"][0]]).contains_point(query)


def test_the_methods_tie_at_one_shot_and_then_the_mean_beats_the_nearest_example(show):
    first, *later = rows = show(Shots())["rows"]
    for rival in ("matching", "nearest"):
        assert first[rival] == pytest.approx(first["prototypes"], abs=1e-4)
    assert all(row["prototypes"]["accuracy"] > row["nearest"]["accuracy"] for row in later)
    gains = np.diff([row["prototypes"]["accuracy"] for row in rows])
    assert (np.diff(gains / np.diff([row["shot"] for row in rows])) < 0).all()


def test_shots_are_measured_on_a_visitors_classes(show):
    rows = show(Shots(own=True), letters().support)["rows"]
    assert [row["shot"] for row in rows] == [1, 2, 3, 5]
    assert rows[0]["nearest"] == rows[0]["prototypes"]


def test_heat_changes_the_confidence_and_not_the_verdict(checked):
    cold, warm, hot = (reply["probabilities"] for reply in checked("probability"))
    assert cold.argmax() == warm.argmax() == hot.argmax() == 0
    assert cold[0] > warm[0] > hot[0] and hot[0] < 0.37


def test_the_softmax_its_loss_and_its_shades(show):
    for query in SPOTS:
        reply = show(Softmax(query=query, truth=1))
        expected = softmax(-np.square(np.subtract(Softmax().prototypes, query)).sum(axis=1) / 4)
        assert reply["probabilities"].numpy() == pytest.approx(expected)
        assert float(reply["printed"]["loss"]) == pytest.approx(-np.log(expected[1]), abs=0.005)
        for level, rings in zip((0.5, 0.75, 0.95), reply["bands"][0], strict=True):
            assert any(Path(ring).contains_point(query) for ring in rings) == (expected[0] > level)


def test_fitted_temperatures_bring_the_two_confidences_together(show):
    def gap(fitted):
        replies = [show(Scale(example=n, fitted=fitted)) for n in range(0, 60, 3)]
        tops = [[r[m]["probabilities"].max() for m in ("euclidean", "cosine")] for r in replies]
        return np.abs(np.diff(tops)).mean()

    assert gap(1) < 0.05 < 0.2 < gap(0)


def test_the_linear_layer_gives_the_same_probabilities(show):
    for query in SPOTS:
        reply = show(Linear(query=query))
        assert torch.allclose(reply["byLayer"], reply["byDistance"])


def test_only_cosine_cares_where_the_origin_is(checked):
    winners = [reply["winners"] for reply in checked("metrics")]
    assert len({w["euclidean"][0] for w in winners}) == 1
    assert len({w["cosine"][0] for w in winners}) > 1


@pytest.mark.parametrize("centre", [False, True])
def test_the_shading_is_the_two_verdicts_and_normalising_ends_it(show, centre):
    for query in SPOTS:
        reply = show(Regions(query=query, centre=centre))
        [region] = [
            r for r in reply["regions"] if Path(r.corners).contains_point(reply["vectors"][3])
        ]
        assert {metric: [getattr(region, metric)] for metric in reply["winners"]} == reply[
            "winners"
        ]
        normalised = show(Regions(query=query, centre=centre, normalise=True))["winners"]
        assert normalised["euclidean"] == normalised["cosine"] == reply["winners"]["cosine"]


def test_neither_metric_always_wins_and_uneven_lengths_go_with_disagreement(show):
    rows = [row for data in DATA for row in show(Measured(data=data, shot=1))["rows"]]
    rows += [row for data in DATA for row in show(Measured(data=data, shot=5))["rows"]]
    leads = [row["euclidean"]["accuracy"] - row["cosine"]["accuracy"] for row in rows]
    assert min(leads) < 0 < max(leads)
    spreads, rates = zip(*[(r["length_spread"], r["disagreement"]) for r in rows], strict=True)
    assert spearmanr(spreads, rates).statistic > 0.5
    drawing, _, resnet18, pixels, *_ = np.reshape(leads, (-1, 6)).T
    assert abs(drawing).max() < 0.01 and resnet18.max() < 0 and pixels.min() < 0 < pixels.max()


def test_centring_a_visitors_embeddings_leaves_euclidean_alone(show):
    raw, normalised, centred = show(Measured(own=True), letters().support)["rows"]
    assert centred["euclidean"] == raw["euclidean"]
    # It is the prototypes' lengths that split the metrics, and normalising leaves those uneven.
    assert normalised["length_spread"] > 0.001


def test_a_point_on_the_origin_ties_under_cosine_and_is_no_error(show):
    for normalise in (False, True):
        on_origin = show(Regions(query=Regions().origin, normalise=normalise))
        assert on_origin["winners"]["cosine"] == [0, 1, 2] and on_origin["lengths"][3] == 0
    # Their mean is the query, but for a float's error.
    prototypes = [(0.1, 0.7), (0.2, -0.3), (0.3, 0.2)]
    centred = show(Regions(prototypes=prototypes, query=(0.2, 0.2), centre=True))
    assert centred["winners"]["cosine"] == [0, 1, 2]


def test_a_query_on_a_border_is_a_tie(show):
    assert show(Points(classes=[[(-1, 0)], [(1, 0)], [(0, 3)]], query=(0, 0)))["winners"] == [0, 1]
    in_line = Regions(prototypes=[(1, 1), (3, 3), (-2, 1)], origin=(0, 0), query=(1, 0.5))
    assert show(in_line)["winners"] == {"euclidean": [0], "cosine": [0, 1]}


@pytest.mark.parametrize("size", [2, 7, 14, 56, 60])
def test_another_example_reaches_them_all(size):
    visited = [0]
    for _ in range(size - 1):
        visited.append(another(visited[-1], size))
    assert sorted(visited) == list(range(size))


@pytest.mark.parametrize("divergence", DIVERGENCES)
def test_the_gap_drawn_is_the_divergence(show, divergence):
    reply = show(Gap(divergence=divergence))
    gap, swapped = (float(reply["printed"][name]) for name in ("gap", "swapped"))
    assert reply["atZ"] - reply["foot"] == pytest.approx(gap, abs=0.005)
    assert (swapped == gap) == (divergence == "euclidean")
    down, up = (float(show(Gap(divergence=divergence, z=z, c=2))["printed"]["gap"]) for z in (1, 3))
    assert (down > up) == (divergence != "euclidean")


def test_the_mean_is_at_the_bottom_but_not_for_cosine_or_l1(show, checked):
    for reply in checked("bregman"):
        assert reply["meanIsBest"] and torch.allclose(reply["bottom"], reply["mean"], atol=1e-3)
    assert not any(show(Centre(divergence=name))["meanIsBest"] for name in ("cosine", "l1"))


@pytest.mark.parametrize("divergence", DIVERGENCES)
def test_no_round_of_clustering_raises_the_total(show, divergence):
    assert not show(Clusters(divergence=divergence))["settled"]
    reply = show(Clusters(divergence=divergence, rounds=8))
    assert reply["settled"] and all(b <= a for a, b in pairwise(reply["totals"]))


@pytest.mark.parametrize("divergence", DIVERGENCES)
@pytest.mark.parametrize("z", [0.2, 3.3, 10])
def test_the_factor_that_cancels_is_the_same_for_every_class(show, divergence, z):
    reply = show(Mixture(divergence=divergence, z=z))
    d = DIVERGENCES[divergence](tensor([[reply["z"]]]), tensor(Mixture().means)[:, None])[0]
    factors = reply["densities"] / (-d).exp()
    assert torch.allclose(factors, factors[0])
    assert reply["printed"]["bayes"] == reply["printed"]["softmax"]


def test_an_episode_is_what_its_steps_say(show):
    pool = starter_sets().support
    for seed in range(10):
        reply = show(Steps(seed=seed))
        chosen = reply["chosen"]
        assert len(chosen.unique()) == 12 and len(reply["classes"].unique()) == 4
        assert (pool.labels[chosen] == reply["classes"][:, None]).all()
        points = pool.examples[chosen]
        expected = torch.cdist(points[:, 2], points[:, :2].mean(dim=1)).square()
        assert np.array(reply["distances"], dtype=float) == pytest.approx(expected.numpy(), abs=0.5)


def test_the_slip_is_harmless_only_with_as_many_ways_as_shots(checked):
    five, four, three = checked("episode")
    assert torch.allclose(five["prototypes"], 3 / 5 * five["means"], atol=1e-5)
    assert torch.equal(three["prototypes"], three["means"])
    assert four["printed"]["loss"] != four["printed"]["trueLoss"]
    assert three["printed"]["loss"] == three["printed"]["trueLoss"]


def test_an_episode_shrinks_to_fit_a_visitors_classes(show):
    reply = show(Steps(way=5, shot=3), own_classes([3, 2, 1]))
    assert reply["chosen"].shape == (2, 2) and reply["most"] == {"way": 2, "shot": 1}


@pytest.mark.parametrize("scene", [Steps(), Shots()])
def test_classes_that_are_too_small_are_named_as_the_cause(show, scene):
    with pytest.raises(InputError, match="two classes with two examples"):
        show(scene, own_classes([5, 1, 1]))
