import json

import numpy as np
import pytest
import torch
from scipy import stats
from scipy.special import log_softmax
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score

from protonet.classifier.task import Task
from protonet.data.public import omniglot, photos, quickdraw
from protonet.episodes import EpisodeShape
from protonet.evaluation.calibration import CAUTION, calibrate, fit_temperature
from protonet.evaluation.scoring import (
    LabelledEmbeddings,
    accuracy,
    auroc,
    calibration_error,
    correct,
    evaluate,
)
from protonet.locations import ASSETS
from tests.running import command


def test_calibration_error_matches_scikit_learns_bins():
    rng = np.random.default_rng(0)
    confidence = rng.random(3000)
    right = rng.random(3000) < confidence**2
    observed, claimed = calibration_curve(right, confidence, n_bins=15, strategy="uniform")
    expected = np.average(abs(observed - claimed), weights=np.histogram(confidence, 15, (0, 1))[0])
    assert calibration_error(torch.tensor(confidence), torch.tensor(right)) == pytest.approx(
        expected
    )


def test_separation_is_scikit_learns_auroc_even_with_ties():
    rng = np.random.default_rng(0)
    members, outsiders = rng.integers(0, 9, 300) / 2, rng.integers(3, 12, 200) / 2
    expected = roc_auc_score([0] * 300 + [1] * 200, np.r_[members, outsiders])
    assert auroc(torch.tensor(members), torch.tensor(outsiders)) == pytest.approx(expected)


def test_the_interval_is_over_episodes():
    distances = torch.tensor(np.random.default_rng(0).random((40, 3, 2, 3)))
    scores = correct(distances).numpy().mean(axis=(1, 2))
    assert accuracy(distances) == pytest.approx(
        {"accuracy": scores.mean(), "ci95": 1.96 * stats.sem(scores)}
    )


def test_the_fitted_temperature_is_the_one_that_theory_gives():
    """For unit Gaussians around widely spread means, T is about 2 (1 + 1 / shots)."""
    rng = np.random.default_rng(0)
    points = 3 * rng.normal(size=(300, 1, 2)) + rng.normal(size=(300, 20, 2))
    scale = calibrate(
        [
            LabelledEmbeddings(
                torch.tensor(points).flatten(0, 1), torch.arange(300).repeat_interleave(20)
            )
        ]
    ).raw
    assert scale.temperature("euclidean", 1) == pytest.approx(4, rel=0.1)
    assert scale.temperature("euclidean", 5) == pytest.approx(2.4 * CAUTION, rel=0.1)


@pytest.mark.parametrize("apart", [0.3, 1.0, 3.0])
def test_the_fitted_temperature_is_the_likeliest_of_a_fine_grid(apart):
    rng = np.random.default_rng(0)
    distances = torch.tensor(10 + rng.normal(size=(200, 4, 3, 4)) - apart * np.eye(4)[:, None])
    grid = np.geomspace(0.1, 10, 400)
    losses = [-np.einsum("ekqk->", log_softmax(-distances.numpy() / t, axis=-1)) for t in grid]
    assert fit_temperature([distances.float()])[0] == pytest.approx(
        grid[np.argmin(losses)], rel=0.02
    )


@pytest.mark.parametrize(("data", "least"), [("quickdraw:test", 0.78), ("lake", 0.975)])
def test_the_recorded_figures_are_what_the_encoder_scores(public_data, data, least):
    rows = json.loads((ASSETS / "results" / "comparison.json").read_bytes())["rows"]
    row = next(row for row in rows if (row["encoder"], row["data"]) == ("drawing", data))
    measured = command("evaluate", data, "--queries", row["queries"], "--json").json
    assert measured["encoder"] == "drawing"
    low, high = measured["euclidean"].pop("interval")  # which the recorded rows do not have
    assert low < row["euclidean"]["accuracy"] <= high
    assert measured["euclidean"] == pytest.approx(row["euclidean"], abs=0.003)
    assert measured["euclidean"]["accuracy"] >= least
    assert measured["unfamiliar"]["fair_queries_flagged"] <= 0.1


def test_a_quarter_of_the_fruit_is_classified_well_and_its_outsiders_are_caught(public_data, photo):
    pool = Task.fit(photos.load_grocery("test").sample(14, 10)).support
    measured = evaluate(pool, EpisodeShape(5, 5, 5), episodes=500, seed=0)
    assert measured["euclidean"]["accuracy"] >= 0.94
    assert measured["unfamiliar"]["fair_queries_flagged"] <= 0.1
    assert measured["unfamiliar"]["outsiders_flagged"] >= 0.6


@pytest.mark.parametrize("experiment", ["encoder", "ablation"])
def test_a_rehearsal_of_an_experiment_writes_its_file(
    public_data, tmp_path, monkeypatch, experiment
):
    for data in (quickdraw, omniglot):  # tracing every drawing would take minutes
        monkeypatch.setattr(
            data, "load", lambda split, whole=data.load: whole(split).sample(60, 20)
        )
    monkeypatch.setattr(quickdraw, "bitmaps", dict)
    assert command("reproduce", experiment, "--budget", 0.0002, "--out", tmp_path).code == 0
    [written] = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert (ASSETS / written.relative_to(tmp_path)).is_file()
