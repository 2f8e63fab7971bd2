"""`paper` and `paper-cosine`: one network, trained with each metric."""

import json

import pytest
from safetensors import safe_open

from protonet import classify, load_encoder
from protonet.classifier.selection import CANDIDATES
from protonet.data import starters
from protonet.data.link import read_link, write_link
from protonet.data.settings import Settings
from protonet.encoders.registry import PAPER_WEIGHTS
from protonet.experiments.omniglot import ENCODER_RECIPE
from protonet.training.episodic import Recipe
from tests.making import ARROWS, SAMPLES

NAMES = ["paper", "paper-cosine"]


@pytest.mark.parametrize("metric", PAPER_WEIGHTS)
def test_the_shipped_weights_differ_from_the_recipe_only_in_their_metric(metric):
    with safe_open(PAPER_WEIGHTS[metric], framework="pt") as file:
        trained = json.loads(file.metadata()["protonet"])["training"]
    assert Recipe(**trained) == Recipe(**vars(ENCODER_RECIPE) | {"metric": metric})


def test_an_arrow_is_recognised_in_any_pen_place_or_paper():
    forms = ["hairline.png", "marker.png", "small-in-corner.png", "pen-on-ruled-paper.jpg"]
    queries = [SAMPLES / "all-point-up" / form for form in [*forms, "white-on-black.png"]]
    for result in classify(ARROWS, queries, "paper")["results"]:
        assert result["euclidean"]["label"] == result["cosine"]["label"] == "up", result["query"]


def test_training_with_cosine_leaves_only_a_few_numbers_above_zero():
    pictures = [source.open() for source in starters.load("alphabet").sources()]
    euclidean, cosine = ((load_encoder(name).embed(pictures) > 0).sum(dim=1) for name in NAMES)
    assert cosine.median() < 8 and euclidean.median() > 48


@pytest.mark.parametrize("name", NAMES)
def test_a_link_keeps_the_encoder_but_auto_never_picks_it(name):
    dataset = starters.load("garden")
    dataset.settings = Settings(encoder=name)
    assert read_link(write_link(dataset)).settings.encoder == name
    assert all(name not in names for names in CANDIDATES.values())
