"""Scores on a support set's own examples, and how far they can be trusted."""

import numpy as np
import pytest
import torch
from scipy.stats import binomtest
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from protonet import load_encoder
from protonet.classifier.fitting import Fit
from protonet.classifier.prototypes import Support
from protonet.encoders.downloads import megabytes_to_download
from protonet.encoders.registry import DINOV2
from protonet.errors import Message
from protonet.evaluation import baselines
from protonet.evaluation.own_examples import score_left_out, verdicts
from protonet.evaluation.uncertainty import binomial_interval, clearly_behind


def blobs(rng, shots, dimensions=8, apart=1.0):
    centres = apart * rng.standard_normal((len(shots), dimensions))
    labels = np.repeat(np.arange(len(shots)), shots)
    return centres[labels] + rng.standard_normal((len(labels), dimensions)), labels, centres


def fitted(points, labels, refused=()):
    encoder = load_encoder("pixels")
    used = [n for n in range(len(labels)) if n not in refused]
    classes, numbers = np.unique(labels[used], return_inverse=True)
    support = Support.fit(
        torch.tensor(points[used]), torch.tensor(numbers), encoder.calibration_for()
    )
    reasons = dict.fromkeys(refused, Message("the_file"))
    return Fit(encoder, None, used, reasons, classes.tolist(), support)


@pytest.mark.parametrize("dimensions", [4, 60])
def test_the_mistakes_are_those_of_scikit_learn_fitted_again_each_time(dimensions, monkeypatch):
    monkeypatch.setattr(baselines, "_ROWS", 5)
    points, labels, _ = blobs(np.random.default_rng(0), [3, 9, 6], dimensions, 0.3)
    probe = RidgeClassifier(alpha=points.var(axis=0).sum())
    models = {"euclidean": NearestCentroid(), "nearest": KNeighborsClassifier(1), "linear": probe}
    task, queries = fitted(points, labels), points[::-1] + 0.7
    scores, support = score_left_out(task), task.support
    judged = verdicts(support, support.examples, support.labels, torch.tensor(queries))
    for method, model in models.items():
        said = cross_val_predict(model, points, labels, cv=LeaveOneOut())
        wrong = {n: said[n] for n in np.flatnonzero(said != labels)}
        assert wrong and scores.mistakes[method] == wrong
        assert scores.methods[method].right == len(labels) - len(wrong)
        assert (judged[method].winners.numpy() == model.fit(points, labels).predict(queries)).all()
    signed = cross_val_predict(probe, points, labels, cv=LeaveOneOut(), method="decision_function")
    ours = baselines.probe_scores(support.examples, support.labels)
    assert 2 * ours.numpy() - 1 == pytest.approx(signed)


@pytest.mark.parametrize(("right", "total"), [(0, 4), (3, 4), (4, 4), (431, 500)])
def test_the_interval_is_clopper_and_pearsons(right, total):
    assert binomial_interval(right, total) == pytest.approx(
        tuple(binomtest(right, total).proportion_ci())
    )


def test_intervals_hold_and_luck_crowns_no_one():
    """Two encoders of equal skill, on classes so small that leaving one out handicaps them."""
    rng, held, binomial, marked = np.random.default_rng(0), [], [], 0
    for _ in range(30):
        cells = {}
        for encoder in "ab":
            points, labels, _ = blobs(rng, [2] * 10, 100, 0)
            centres, truth = 4.5 * np.eye(10, 100), labels.repeat(20)
            task = fitted(points + centres[labels], labels)
            new = torch.tensor(centres[truth] + rng.standard_normal((len(truth), 100)))
            judged = verdicts(task.support, task.support.examples, task.support.labels, new)
            for method, score in score_left_out(task).methods.items():
                accuracy = (judged[method].winners.numpy() == truth).mean()
                low, high = binomial_interval(score.right, score.total)
                binomial.append(low <= accuracy <= high)
                held.append(score.interval[0] <= accuracy <= score.interval[1])
                cells[encoder, method] = score
        marked += bool(clearly_behind(cells))
    assert np.mean(binomial) < 0.7 and np.mean(held) > 0.95 and marked <= 1


def test_a_useless_encoder_is_behind_only_once_there_are_enough_examples():
    def behind(shot):
        rows = {
            name: score_left_out(fitted(*blobs(np.random.default_rng(0), [shot] * 4, 8, apart)[:2]))
            for name, apart in {"good": 9, "useless": 0}.items()
        }
        cells = {(e, m): score for e, row in rows.items() for m, score in row.methods.items()}
        return [encoder for encoder, _ in clearly_behind(cells)]

    assert behind(2) == [] and behind(10) == ["useless"] * 4


def test_copies_flatter_a_score_but_win_nothing():
    points, labels, _ = blobs(np.random.default_rng(0), [20, 20], apart=0)
    once = score_left_out(fitted(points, labels))
    twice = score_left_out(fitted(points.repeat(2, axis=0), labels.repeat(2)))
    nearest = twice.methods["nearest"]
    assert (twice.copies, nearest.right, nearest.total) == (40, 80, 80)
    assert nearest.interval == (once.methods["nearest"].interval[0], 1)
    assert clearly_behind(twice.methods) == []


def test_examples_that_all_look_the_same_tie_and_tell_nothing():
    scores = score_left_out(fitted(np.ones((4, 3)), np.array([0, 0, 1, 1])))
    for method in ("euclidean", "cosine", "nearest"):
        assert scores.mistakes[method] == dict.fromkeys(range(4))
    assert {(score.right, score.interval) for score in scores.methods.values()} == {(0, (0, 1))}


def test_a_class_of_one_is_a_rival_but_is_not_scored():
    points, labels = (
        np.array([[9.0], [0], [1], [2], [8], [20], [21]]),
        np.array([1, 2, 2, 2, 2, 3, 3]),
    )
    points, labels = np.r_[[[0.0]], points], np.r_[0, labels]
    scores = score_left_out(fitted(points, labels, refused=[0]))
    assert {score.total for score in scores.methods.values()} == {6}
    assert scores.mistakes["euclidean"] == scores.mistakes["nearest"] == {5: 1}
    assert score_left_out(fitted(points[:3], labels[:3])).methods == {}


def test_an_encoder_gains_nothing_by_refusing_pictures():
    points, labels, _ = blobs(np.random.default_rng(0), [30, 30], apart=9)
    rows = {"all": fitted(points, labels), "half": fitted(points, labels, range(0, 60, 2))}
    cells = {name: score_left_out(task).methods["euclidean"] for name, task in rows.items()}
    assert (cells["half"].right, cells["half"].total) == (30, 30)
    assert clearly_behind(cells) == ["half"]


def test_only_weights_that_are_not_on_disk_count_as_a_download(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert [megabytes_to_download(n) for n in ("photo", "drawing", "trained")] == [88, 0, 0]
    repo = tmp_path / f"models--{DINOV2.repo.replace('/', '--')}"
    for name, text in {"refs/main": "abc", "snapshots/abc/model.safetensors": "weights"}.items():
        (repo / name).parent.mkdir(parents=True)
        (repo / name).write_text(text)
    assert megabytes_to_download("photo") == 0
