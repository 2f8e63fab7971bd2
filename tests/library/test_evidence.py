"""Evidence lies where its cause is, and predicts what erasing does."""

import io
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import ExifTags, Image, ImageDraw
from sklearn.metrics import pairwise_distances

from protonet import explain_verdict, load_encoder
from protonet.classifier.prototypes import Support
from protonet.classifier.task import Task
from protonet.data import starters
from protonet.data.dataset import Dataset
from protonet.data.settings import Settings
from protonet.encoders.encoder import Embedding
from protonet.experiments.evidence import measure
from protonet.explain.evidence import margin_of
from protonet.explain.explanation import Explanation
from protonet.explain.margin import Margin, pulls
from protonet.images.erasing import Eraser
from protonet.images.inputs import as_source
from protonet.images.picture import Picture, encode
from protonet.images.strokes import render_strokes
from tests.making import ARROWS, CROSS, SQUARE, UP_FILE, snapshot
from tests.running import command


@pytest.mark.parametrize("normalise", [False, True])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_pulls_are_what_fitting_again_without_each_example_gives(drawing, metric, normalise):
    rng, flips = np.random.default_rng(0), 0
    labels = np.array([0, 0, 0, 1, 1, 2, 3, 3])
    for _ in range(10):
        raw = rng.normal(size=(9, 4)).astype(np.float32)
        points = raw / np.linalg.norm(raw, axis=1, keepdims=True) if normalise else raw

        def distances(kept, points=points):
            means = {k: points[:8][kept & (labels == k)].mean(0) for k in set(labels[kept])}
            name = metric.replace("euclidean", "sqeuclidean")
            found = pairwise_distances(points[8:], list(means.values()), metric=name)[0]
            return dict(zip(means, found, strict=True))

        fitted = torch.tensor(raw[:8]), torch.tensor(labels), drawing.calibration_for()
        support = Support.fit(*fitted, Settings(normalise=normalise))
        [prediction] = support.predict([Embedding(raw[8], "drawing")])
        margin, whole = Margin.of(support, prediction, metric), distances(labels >= 0)
        assert [margin.winner, margin.rival] == sorted(whole, key=whole.get)[:2]
        for index, pull in enumerate(pulls(margin, support)):
            left = distances(np.arange(8) != index)
            assert pull["winner"] == min(left, key=left.get)
            flips += pull["winner"] != margin.winner
            if {margin.winner, margin.rival} <= left.keys():
                expected = margin.value - (left[margin.rival] - left[margin.winner])
                assert pull["pull"] == pytest.approx(expected, abs=1e-5)
            else:
                assert pull["pull"] is None
    assert flips > 5


def side_by_side(left, right, size, corner, side):
    page = Image.new("RGB", size, "white")
    for number, image in enumerate([left, right]):
        page.paste(image.resize((side, side)), (corner[0] + number * side, corner[1]))
    return page


def sums_by_side(report, size, corner, side):
    """Returns the evidence on the left half, on the right half, and off both."""
    grid = np.asarray(Image.fromarray(np.float32(report["evidence"])).resize(size, 0)).copy()
    (x, y), spill = corner, max(size) // 100
    halves = [grid[y : y + side, x + n * side : x + (n + 1) * side].sum() for n in (0, 1)]
    grid[max(y - spill, 0) : y + side + spill, max(x - spill, 0) : x + 2 * side + spill] = 0
    return *halves, np.abs(grid).sum()


RED, BLUE = (Image.open(io.BytesIO(snapshot(c))) for c in [(255, 40, 40), (40, 40, 255)])


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize(
    ("size", "corner", "side"),
    [((500, 260), (150, 40), 160), ((2400, 1200), (1900, 120), 200)],
    ids=["framed", "cropped when decoded"],
)
def test_evidence_lies_on_its_cause_in_the_picture_as_it_was_given(metric, size, corner, side):
    classes = {"red": [as_source(RED)], "blue": [as_source(BLUE)]}
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    page = side_by_side(RED, BLUE, size, corner, side).transpose(Image.Transpose.ROTATE_90)
    picture = Picture.from_bytes(encode(page, exif=exif), "query")
    report = Explanation.of(Task.fit(Dataset(classes), "pixels"), picture, metric).report()
    red, blue, elsewhere = sums_by_side(report, size, corner, side)
    winners, rivals = (red, blue) if report["winner"] == "red" else (blue, red)
    assert winners > 0 > rivals
    assert elsewhere == 0
    assert np.divide(*np.shape(report["evidence"])) == pytest.approx(size[1] / size[0], rel=0.05)


@pytest.mark.parametrize("name", ["photo", "resnet18"])
def test_a_pretrained_networks_patches_tell_two_things_apart(photo, name):
    pictures = {"square": render_strokes(SQUARE), "cross": render_strokes(CROSS)}
    task = Task.fit(Dataset({k: [as_source(v)] for k, v in pictures.items()}), name)
    place = (900, 500), (60, 200), 256
    picture = Picture("query", side_by_side(*pictures.values(), *place))
    report = Explanation.of(task, picture, "euclidean").report()
    square, cross, elsewhere = sums_by_side(report, *place)
    assert (square > cross) == (report["winner"] == "square")
    assert elsewhere == 0


def test_on_drawings_the_marked_quarter_matters_most_and_follows_the_weights(public_data, drawing):
    found = measure("quickdraw:val", drawing, 3)
    assert found["euclidean"]["marked"] > max(0.45, found["euclidean"]["random"])
    assert abs(found["correlation"]) < 0.5


def test_erasing_photographed_paper_leaves_paper_and_takes_the_ink(drawing):
    light = np.linspace(0.55, 0.95, 600)[None, :, None] * np.array([255, 245, 225])

    def photographed(strokes):
        page = np.asarray(render_strokes(strokes, 600, 5))[..., None] / 255
        picture = Picture("paper", Image.fromarray((page * light).astype(np.uint8)))
        picture.kind = "drawing"
        return picture

    task = Task.fit(starters.load("doodles").sample(2, 1), drawing)
    both = photographed([*SQUARE, [(30, 30), (70, 70)]])
    margin, mask = Explanation.of(task, both, "euclidean").margin, Image.new("L", (600, 600))
    ImageDraw.Draw(mask).rectangle((150, 150, 450, 450), fill=255)
    left, square = Eraser(both).erase(mask), photographed(SQUARE)
    assert np.abs(np.int16(left.image) - square.image).max() < 6
    read_again = replace(left, image=left.image)
    for picture in (left, read_again):
        expected = margin_of(drawing, square, margin)
        assert margin_of(drawing, picture, margin) == pytest.approx(expected, abs=1)
    assert Eraser(both).erase(Image.new("L", (600, 600), 255)) is None


def test_a_single_dot_can_be_explained(drawing):
    task = Task.fit(starters.load("doodles").sample(2, 1), load_encoder("pixels"))
    report = Explanation.of(task, Picture.from_strokes([[(0, 0)]]), "cosine").report()
    assert np.isfinite(report["evidence"]).all()


def test_the_command_and_python_agree_and_refuse_a_wrong_rival(tmp_path):
    options, figure = ["--metric", "cosine", "--json"], tmp_path / "why.png"
    ran = command("explain", ARROWS, UP_FILE, "--rival", "left", "--out", figure, *options)
    assert ran.json == explain_verdict(ARROWS, UP_FILE, metric="cosine", rival="left").report()
    assert (ran.json["winner"], ran.json["rival"]) == ("up", "left")
    assert Image.open(figure).width > 800
    refused = command("explain", ARROWS, UP_FILE, "--rival", "up", "--encoder", "pixels")
    assert refused.code == 1
    assert "the rival must be one of" in refused.err
