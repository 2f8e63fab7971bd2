"""`protonet score`, and the scores of test pictures behind it."""

import shutil

import numpy as np
import pytest
import torch
from PIL import Image
from scipy import stats
from sklearn import metrics
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from protonet import load_encoder
from protonet.classifier.prototypes import Support
from protonet.data.project import write_project
from protonet.data.reading import read_dataset
from protonet.encoders.encoder import Embedding
from protonet.evaluation.held_out import confusion_matrix, match_classes, score_held_out
from tests.making import ARROWS, SAMPLES, alphabet_folder
from tests.running import command

METHODS = ["euclidean", "cosine", "nearest", "linear"]


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    """Three letters, each with three pictures in train and two in test."""
    top = tmp_path_factory.mktemp("letters")
    for folder in list(alphabet_folder(top / "train", classes=3, examples=5).iterdir()):
        (top / "test" / folder.name).mkdir(parents=True)
        for name in ("3.png", "4.png"):
            (folder / name).rename(top / "test" / folder.name / name)
    return top


def test_scores_agree_with_scikit_learn_and_copies_do_not_narrow_the_interval():
    rng, labels, truth = np.random.default_rng(0), np.arange(20) % 4, np.arange(700) % 4
    examples, tests = (rng.normal(size=(len(y), 9)) + 2 * np.eye(9)[y] for y in (labels, truth))
    calibration = load_encoder("pixels").calibration_for()
    support = Support.fit(torch.tensor(examples), torch.tensor(labels), calibration)

    def scored(points, classes):
        pairs = zip(points, classes.tolist(), strict=True)
        return score_held_out(support, ((Embedding(z, "photo"), label) for z, label in pairs))

    scores = scored(tests, truth)
    padded = scored(np.r_[tests, tests[:9], examples + 0.01], np.r_[truth, truth[:9], labels])
    assert scores.repeats == {} and padded.repeats == {709 + n: n for n in range(20)}
    for method, model in {
        "euclidean": NearestCentroid(),
        "nearest": KNeighborsClassifier(1),
        "linear": RidgeClassifier(alpha=examples.var(axis=0).sum()),
    }.items():
        said = model.fit(examples, labels).predict(tests)
        matrix = np.array(confusion_matrix(scores.labels, scores.said[method], 4))
        assert (matrix == np.c_[metrics.confusion_matrix(truth, said), np.zeros(4)]).all()
        assert scores.mistakes(method) == np.flatnonzero(said != truth).tolist()
        exact = stats.binomtest(int((said == truth).sum()), 700).proportion_ci()
        assert scores.methods[method].interval == pytest.approx(tuple(exact))
        assert padded.methods[method].interval == scores.methods[method].interval


def test_names_match_loosely_only_where_that_is_no_guess():
    classes = ["tea cup", "a", "b", "B", "bu"]
    names, labels = match_classes(classes, ["Tea_cups", "a", "A", "B", "b_", "bus"])
    assert (names[5:], labels) == (["A", "bus"], [0, 1, 5, 3, 2, 6])


def test_a_teacher_marks_a_project_against_a_folder_of_their_own(letters, tmp_path):
    project, mine = tmp_path / "pupil.zip", tmp_path / "mine"
    project.write_bytes(write_project(read_dataset(letters / "train")))
    shutil.copytree(letters / "test" / "letter 0", mine / "Letter_0")
    shutil.copytree(ARROWS / "up", mine / "arrow")
    shutil.copytree(letters / "test" / "letter 1", mine / "letter 1")
    shutil.copy(letters / "test" / "letter 2" / "3.png", mine / "letter 1" / "wrong.png")
    (mine / "letter 1" / "broken.png").write_bytes(b"no picture")
    seen = Image.open(letters / "train" / "letter 1" / "0.png")
    seen.save(mine / "letter 1" / "seen.jpg", quality=90)

    ran = command("score", project, mine, "--json")
    report = ran.json
    assert (ran.code, report["encoder"], report["pictures"]) == (0, "drawing", 9)
    for method in METHODS:
        low, high = report[method]["interval"]
        assert low < report[method]["accuracy"] == 5 / 9 < high
    assert report["euclidean"]["confusion"]["letter 1"] == {"letter 1": 3, "letter 2": 1}
    assert [mistake["class"] for mistake in report["mistakes"]] == [*["arrow"] * 3, "letter 1"]
    [repeat], [skipped] = report["repeats"], report["skipped"]
    assert repeat["picture"].endswith("seen.jpg") and repeat["example"].endswith("1/001.png")
    assert "broken.png" in skipped and "broken.png" in ran.err
    assert report["outsiders"]["classes"] == ["arrow"] and report["untested"] == ["letter 2"]
    table = command("score", project, mine).out
    for words in ("5 of 9", "Letter_0 = letter 0", "no examples of arrow", "wrong.png", "seen.jpg"):
        assert words in table


def test_a_split_that_was_left_aside_is_offered_and_can_be_the_test(letters):
    alone = command("score", letters, "--json")
    assert alone.json["pictures"] == 9 and "--split test" in alone.err
    apart = command("score", letters / "train", letters / "test", "--json").json
    assert (apart["pictures"], apart["repeats"], apart["cosine"]["accuracy"]) == (6, [], 1)
    for asked in ([letters, "--split", "test"], [letters, letters], [letters / "train", letters]):
        assert command("score", *asked, "--json").json == apart


def test_without_a_test_each_example_is_left_out(letters, tmp_path):
    shutil.copytree(letters / "train", tmp_path, dirs_exist_ok=True)
    (tmp_path / "letter 0" / "0.png").rename(tmp_path / "letter 1" / "wrong.png")
    shutil.copy(tmp_path / "letter 2" / "0.png", tmp_path / "letter 2" / "again.png")
    (tmp_path / "lone").mkdir()
    shutil.copy(min((ARROWS / "up").iterdir()), tmp_path / "lone")
    ran = command("score", tmp_path, "--json")
    [mistake], [repeat] = ran.json["mistakes"], ran.json["repeats"]
    assert (ran.json["pictures"], ran.json["untested"]) == (10, ["lone"])
    assert (mistake["class"], mistake["euclidean"]) == ("letter 1", "letter 0")
    assert ran.json["euclidean"]["accuracy"] == 0.9 and repeat["picture"].endswith("again.png")
    assert "wrong.png is in letter 1, but looks more like letter 0" in ran.err


def test_a_test_that_cannot_be_scored_says_why(letters, tmp_path):
    for name in ("up", "down"):
        (tmp_path / "blank" / name).mkdir(parents=True)
        shutil.copy(SAMPLES / "refused" / "blank.png", tmp_path / "blank" / name)
    for asked, message in [
        ([ARROWS, letters], "none of the test's classes (letter 0, letter 1, letter 2)"),
        ([ARROWS, tmp_path / "blank"], "no test picture could be read"),
        ([letters, "--split", "val"], "it has: test"),
        ([alphabet_folder(tmp_path / "single", 2, 1)], "only one example"),
    ]:
        ran = command("score", *asked, "--encoder", "pixels")
        assert (ran.code, ran.out) == (1, "") and message in ran.err
