""" "None of these", ties, and warnings about the examples."""

import csv
import io
import json
import shutil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from protonet import ProtoNetError, classify
from protonet.classifier.leave_one_out import TIED, leave_one_out
from protonet.classifier.prototypes import Prediction, Support, spread
from protonet.classifier.task import Task
from protonet.data import starters
from protonet.data.project import write_project
from protonet.data.reading import load_data, read_dataset
from protonet.data.settings import Settings
from protonet.experiments.outsiders import measure
from protonet.explain.map import fit_map
from protonet.explain.placement import place_query
from protonet.explain.tables import results_csv
from protonet.explain.tiles import arrange_tiles
from protonet.images.kind import foreign_kinds
from protonet.locations import ASSETS
from protonet.method import squared_euclidean
from tests.making import ARROWS, SQUARE, UP_FILE, png, snapshot
from tests.running import command

LABELS = torch.arange(4).repeat_interleave(5)


def outsider(support, point):
    return Prediction(point, support.verdicts(point[None]), unfamiliar=True)


def clusters(seed, width=1.0):
    rng = np.random.default_rng(seed)
    return torch.tensor(3 * rng.normal(size=(4, 16))[LABELS] + width * rng.normal(size=(20, 16)))


@given(st.integers(0, 999))
def test_the_spread_is_the_pooled_variance(seed):
    points = clusters(seed)
    variances = [points[label == LABELS].numpy().var(axis=0, ddof=1).sum() for label in range(4)]
    assert spread(points, LABELS, squared_euclidean).item() == pytest.approx(np.mean(variances))


@given(st.integers(0, 999), st.floats(0.1, 5))
def test_strictness_only_adds_flags_and_never_changes_the_nearest(drawing, seed, width):
    points, queries = clusters(seed, width), clusters(seed, 2 * width)
    nearest = torch.cdist(queries, points.unflatten(0, (4, 5)).mean(dim=1)).argmin(dim=1)
    flags = []
    for strictness in (0, 0.01, 0.1, 0.5):
        support = Support.fit(
            points, LABELS, drawing.calibration_for(), Settings(strictness=strictness)
        )
        verdicts = support.verdicts(queries)
        assert verdicts["euclidean"].winners.equal(nearest)
        assert verdicts["euclidean"].probabilities.argmax(dim=1).equal(nearest)
        flags.append(support.unfamiliar(verdicts, ["drawing"] * 20).int())
    assert not flags[0].any()
    assert torch.stack(flags).diff(dim=0).min() >= 0


def test_a_tighter_task_gets_a_nearer_threshold_and_a_lower_temperature(drawing):
    scale = drawing.calibration_for()
    typical = scale.spreads[scale.far_metric].typical
    tight, loose = scale.far([5, 5], [typical / 2, typical], 0.08)[:, 0]
    assert tight < 0.9 * loose
    typical = scale.spreads["euclidean"].typical
    tight, loose = scale.temperatures_for("euclidean", [5, 5], [typical / 2, typical])
    assert tight < 0.9 * loose


def test_the_recorded_figures_are_what_the_encoder_scores(public_data, drawing):
    rows = json.loads((ASSETS / "results" / "outsiders.json").read_bytes())["rows"]
    [row] = [row for row in rows if (row["data"], row["shot"]) == ("quickdraw:test", 5)]
    task = Task.fit(load_data("quickdraw:test").sample(100, 100), drawing)
    photos = drawing.try_embed(load_data("rubbish:test").sources())
    measured = measure(task, photos, shot=5, episodes=1000)
    assert measured.pop("other_kind_flagged") == 1
    assert measured == pytest.approx({name: row[name] for name in measured}, abs=0.003)
    assert measured["fair_queries_flagged"] <= 0.1
    assert measured["outsiders_accepted_confidently"] <= 0.15


def test_a_photo_is_none_of_some_drawings_and_the_reverse(photo, tmp_path):
    assert classify(ARROWS, snapshot((200, 90, 40)))["results"][0]["unfamiliar"]
    for name, colour in {"red": (220, 40, 40), "green": (40, 200, 60)}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "one.jpg").write_bytes(snapshot(colour))
    assert classify(tmp_path, UP_FILE)["results"][0]["unfamiliar"]


def test_a_class_of_clip_art_among_photos_lets_no_drawing_in():
    photos = ["photo"] * 3
    assert foreign_kinds([photos, photos, ["graphic"] * 3]) == ["drawing"] * 3
    assert foreign_kinds([photos, ["photo", "photo", "drawing"]]) == ["drawing", None]
    assert foreign_kinds([photos, ["drawing"] * 3]) == ["drawing", "photo"]


def test_it_is_the_headline_and_one_control_sets_it_everywhere(tmp_path):
    (query := tmp_path / "square.png").write_bytes(png(SQUARE))
    assert "none of these; nearest is " in command("classify", ARROWS, query).out
    assert "none of these" not in command("classify", ARROWS, query, "--strictness", 0).out
    assert not classify(ARROWS, query, strictness=0)["results"][0]["unfamiliar"]
    lenient = read_dataset(ARROWS)
    lenient.settings = Settings(strictness=0)
    (project := tmp_path / "project.zip").write_bytes(write_project(lenient))
    assert not classify(project, query)["results"][0]["unfamiliar"]
    with pytest.raises(ProtoNetError, match="strictness"):
        classify(ARROWS, query, strictness=2)


@pytest.mark.parametrize("aspect", [0.7, 1.6])
def test_the_map_keeps_an_outsider_away_from_every_example(drawing, aspect):
    support = Task.fit(starters.load("doodles")).support
    fitted = fit_map(support)
    tiles = arrange_tiles(fitted, aspect)
    for query in support.examples[::4]:
        spot = place_query(fitted, tiles, outsider(support, query))
        assert abs(tiles.centres - spot).max(axis=1).min() > tiles.side
        nearest = np.linalg.norm(fitted.prototypes - spot, axis=1).argmin()
        assert nearest == support.verdicts(query[None])["euclidean"].winners


def test_one_picture_in_two_classes_is_a_tie_and_is_pointed_out(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        shutil.copy(UP_FILE, tmp_path / name)
    ran = command("classify", tmp_path, UP_FILE)
    assert "a = b (50%)" in ran.out
    assert "is in both a and b" in ran.err
    assert "look the same" not in ran.err
    assert classify(tmp_path, UP_FILE)["results"][0]["cosine"]["tied"] == ["a", "b"]


def test_rounding_does_not_win_a_tie(drawing):
    points = clusters(0)[:1].repeat(4, 1) + 1e-7 * clusters(1)[:4]
    support = Support.fit(points, torch.tensor([0, 0, 1, 1]), drawing.calibration_for())
    assert support.verdicts(clusters(2))["euclidean"].nearest.all()
    assert (leave_one_out(support)["cosine"] == TIED).all()


def test_the_results_table_shows_a_tie_and_none_of_these(drawing):
    support = Support.fit(
        clusters(0)[:1].repeat(4, 1), torch.tensor([0, 0, 1, 1]), drawing.calibration_for()
    )
    table = results_csv(support, ["a", "b"], outsider(support, clusters(1)[0])).decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert {row["verdict"] for row in rows} == {"a = b"}
    assert [row["none of these"] for row in rows] == 2 * ["yes"] + 8 * [""]


def test_classes_that_differ_only_in_colour_look_the_same_to_drawing(tmp_path):
    for name in ("red", "blue"):
        (tmp_path / name).mkdir()
        image = Image.new("RGB", (200, 200), "white")
        ImageDraw.Draw(image).circle((100, 100), 70, outline=name, width=5)
        image.save(tmp_path / name / "circle.png")
    [warning] = classify(tmp_path, UP_FILE, "drawing")["warnings"]
    assert (warning["about"], warning["classes"]) == ("alike", ["blue", "red"])


def test_a_photo_among_drawings_is_pointed_out(tmp_path):
    assert classify(ARROWS, UP_FILE)["warnings"] == []
    mixed = shutil.copytree(ARROWS, tmp_path / "mixed")
    (mixed / "up" / "holiday.jpg").write_bytes(snapshot((200, 90, 40)))
    [warning] = classify(mixed, UP_FILE, "drawing")["warnings"]
    assert warning["about"] == "mixed"
    assert warning["example"].endswith("holiday.jpg")


def test_classify_takes_arrays_bytes_open_files_and_named_sets():
    data, image = UP_FILE.read_bytes(), Image.open(UP_FILE).convert("RGB")
    pixels = np.asarray(image)
    expected = classify(ARROWS, UP_FILE)["results"][0]["euclidean"]["distances"]
    for query in (data, io.BytesIO(data), image, pixels, pixels / 255, torch.tensor(pixels)):
        [result] = classify(ARROWS, query)["results"]
        assert result["euclidean"]["distances"] == pytest.approx(expected, rel=1e-3)
    assert len(classify("starter:doodles", np.stack([pixels] * 2))["results"]) == 2
    with pytest.raises(ProtoNetError, match="not int"):
        classify(ARROWS, 3)


def test_a_class_of_one_example_allows_for_its_noisier_prototype(drawing):
    """A member lies at (1 + 1 / n) times the variance from a mean of n examples."""
    lone, large = drawing.calibration_for().far([1, 8], spreads=30, strictness=0.08)
    assert lone / large == pytest.approx((1 + 1 / 1) / (1 + 1 / 8))
