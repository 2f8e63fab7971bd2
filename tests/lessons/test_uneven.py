"""What lesson 3 says of uneven shots is what its pictures show."""

import pytest

from demo.lessons.uneven import Newcomer, Uneven, samples


@pytest.mark.parametrize(("query", "right"), [("bush", "cosine"), ("tree", "euclidean")])
def test_many_trees_split_the_metrics_and_either_can_be_right(show, query, right):
    even, uneven = (show(Uneven(query=query, trees=trees)) for trees in (1, 7))
    assert even["winners"]["euclidean"] == even["winners"]["cosine"]
    winners, truth = uneven["winners"], samples()["examples"][uneven["query"]]["label"]
    assert winners["euclidean"] != winners["cosine"] == winners["evened"]
    assert samples()["names"][truth] == query and winners[right] == [truth]
    assert uneven["query"] not in uneven["examples"]


def test_cosine_leads_on_a_small_class_alone_and_only_until_the_classes_are_even(show):
    for reply in (show(Newcomer(few=few)) for few in (1, 2, 4)):
        assert reply["small"]["cosine"] > reply["small"]["euclidean"]
        assert abs(reply["large"]["cosine"] - reply["large"]["euclidean"]) < 0.01
    for shares in show(Newcomer(few=8)).values():
        assert abs(shares["cosine"] - shares["euclidean"]) < 0.01 and shares["split"] < 0.04
