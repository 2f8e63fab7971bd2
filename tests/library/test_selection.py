"""`auto`, the judge of kinds, and what an encoder is shown."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

from protonet import classify, load_encoder
from protonet.classifier.selection import choose_encoder
from protonet.classifier.task import Task
from protonet.data import starters
from protonet.data.public import photos
from protonet.data.reading import read_dataset
from protonet.encoders import trained, transforms
from protonet.encoders.encoder import Embedding
from protonet.encoders.registry import CALIBRATIONS
from protonet.errors import DownloadError
from protonet.images.inputs import as_source
from tests.making import ARROWS, SAMPLES, UP_FILE, snapshot
from tests.running import command

CALIBRATED = json.loads(CALIBRATIONS.read_bytes())


def embedder(labels, separations, calls=None, offline=()):
    """Each encoder sets the classes this many of their own spreads apart."""
    noise = torch.tensor(np.random.default_rng(0).normal(size=(len(labels), 64))) / 8

    def embed(name, indices):
        if calls is not None:
            calls.append(name)
        if name in offline:
            raise DownloadError("download_offline", name=name, host="the Hub")
        spread = CALIBRATED[name]["drawing"]["raw"]["spreads"]["euclidean"]["typical"]
        centres = torch.eye(64)[labels] * separations.get(name, 0)
        return [Embedding(v, "drawing") for v in ((centres + noise) * spread**0.5)[indices].numpy()]

    return embed


def labelled(way, shot):
    return [label for label in range(way) for _ in range(shot)]


def test_a_clearly_better_encoder_is_chosen_with_its_score():
    labels = labelled(5, 3)
    choice = choose_encoder("drawing", labels, 0, embedder(labels, {"pixels": 3}))
    assert (choice.encoder, choice.usual, choice.total) == ("pixels", "drawing", 6)
    assert choice.right["pixels"] == 6 > choice.right["drawing"]


def test_an_encoder_that_does_well_needs_no_download():
    labels, calls = labelled(5, 5), []
    choose_encoder("drawing", labels, 0, embedder(labels, {"drawing": 3}, calls))
    assert "photo" not in calls


@pytest.mark.parametrize(("shot", "drawn"), [(2, 0), (5, 13)])
def test_few_examples_or_pen_strokes_download_nothing(shot, drawn):
    labels, calls = labelled(5, shot), []
    choice = choose_encoder("drawing", labels, drawn, embedder(labels, {"photo": 3}, calls))
    assert choice.encoder == "drawing"
    assert "photo" not in calls


def test_a_large_set_is_tried_on_a_few_of_its_examples():
    labels, asked = labelled(20, 20), set()
    embed = embedder(labels, {})
    choose_encoder("drawing", labels, 0, lambda name, some: asked.update(some) or embed(name, some))
    assert len(asked) == 5 * 8


def test_the_choice_holds_as_examples_and_classes_arrive():
    labels = labelled(3, 8) + [3] * 8
    embed = embedder(labels, {"pixels": 2, "photo": 2, "drawing": 0.2})
    counts = range(24, len(labels) + 1)
    assert len({choose_encoder("drawing", labels[:n], 0, embed).encoder for n in counts}) == 1


@pytest.mark.parametrize("kind", ["drawing", "graphic"])
def test_without_the_download_another_encoder_answers_and_that_is_said(kind):
    labels = labelled(4, 3)
    choice = choose_encoder(kind, labels, 0, embedder(labels, {}, offline=["photo"]))
    assert choice.encoder != "photo"
    assert choice.unavailable == ["photo"]


@pytest.mark.parametrize("name", ["traffic-lights", "badges", "colours"])
def test_clip_art_is_right_with_default_settings(photo, name):
    folder = SAMPLES / "clip-art" / name
    report = classify(folder / "support", folder / "queries")
    assert report["warnings"] == []
    right = [
        result["euclidean"]["label"] == Path(result["query"]).parent.name
        and not result["unfamiliar"]
        for result in report["results"]
    ]
    assert np.mean(right) >= 0.9


def test_the_command_says_what_it_chose_and_why():
    ran = command("classify", ARROWS, UP_FILE, "--json")
    assert "encoder: drawing (auto: the examples look like drawings)" in ran.err
    assert ran.json["choice"]["kind"] == "drawing"
    assert command("classify", ARROWS, UP_FILE, "--json", "--encoder=pixels").json["choice"] is None


def test_photos_on_a_plain_board_are_not_taken_for_drawings(public_data):
    kinds = [source.open().kind for source in photos.load_rubbish("test").sources()]
    assert "drawing" not in kinds


@pytest.mark.parametrize("data", [read_dataset(ARROWS), starters.load("doodles")])
def test_a_chosen_encoder_is_calibrated_for_the_examples_kind(photo, data):
    assert Task.fit(data, "photo").support.calibration is photo.calibration["drawing"].raw


def test_what_is_at_the_edge_of_a_wide_photo_counts():
    wide = as_source(snapshot((90, 120, 90), size=(640, 200))).open().image
    marked = wide.copy()
    marked.paste((255, 0, 0), (0, 50, 100, 150))
    plain, changed = load_encoder("pixels").embed([wide, marked])
    assert (plain - changed).abs().max() > 0.05


def test_a_colour_encoder_of_version_1_keeps_its_answers():
    """The sample and its embedding come from the release that wrote version 1."""
    encoder = load_encoder(SAMPLES / "colour-v1.safetensors")
    embedding = encoder.embed([Image.open(SAMPLES / "colour-v1.png")])[0]
    assert embedding.numpy() == pytest.approx(np.loadtxt(SAMPLES / "colour-v1.txt"), abs=1e-4)


def test_a_lines_encoder_of_version_1_is_shown_what_it_learnt_from(tmp_path, monkeypatch, drawing):
    monkeypatch.setattr(trained, "VERSION", 1)
    network = trained.ARCHITECTURES["lines"].build()
    trained.save_encoder(path := tmp_path / "mine", "lines", network, drawing.calibration, {})
    assert load_encoder(path).to_tensor is transforms.thin_ink_lines


@pytest.mark.parametrize("shape", [(1000, 1, 3), (3, 1000, 3), (2, 2, 3)])
def test_a_very_thin_picture_has_a_thumbnail(shape):
    picture = as_source(np.random.default_rng(0).random(shape)).open()
    assert 1 <= min(picture.thumbnail().size) <= max(picture.thumbnail().size) <= 96
