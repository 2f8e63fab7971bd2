"""A test stays fair when some of its pictures have been made examples."""

from functools import cache

import numpy as np
import pytest
import torch
from sklearn.neighbors import NearestCentroid

from protonet import load_encoder
from protonet.classifier.leave_one_out import UNSCORED
from protonet.classifier.prototypes import Support
from protonet.data.folders.layout import arrange
from protonet.data.folders.tree import File, Tree
from protonet.encoders.encoder import Embedding
from protonet.evaluation.held_out import score_held_out
from protonet.evaluation.repeats import with_repeats_left_out


@cache
def calibration():
    return load_encoder("pixels").calibration_for()


def draw(rng, centres, each):
    labels = np.repeat(np.arange(len(centres)), each)
    return centres[labels] + rng.standard_normal((len(labels), centres.shape[1])), labels


def scored(examples, test):
    """Returns the scores with repeats voting for themselves, and then without."""
    support = Support.fit(*map(torch.tensor, examples), calibration())
    pictures = [(Embedding(point, "photo"), int(k)) for point, k in zip(*test, strict=True)]
    plain = score_held_out(support, pictures)
    return plain, with_repeats_left_out(support, plain)


def corrected(examples, test):
    """Adds every mistake to the examples."""
    wrong = NearestCentroid().fit(*examples).predict(test[0]) != test[1]
    return [np.concatenate([old, new[wrong]]) for old, new in zip(examples, test, strict=True)]


def test_a_corrected_picture_is_judged_as_if_it_had_never_been_added():
    rng = np.random.default_rng(0)
    centres = 0.3 * rng.standard_normal((3, 30))
    examples, test = draw(rng, centres, 3), draw(rng, centres, 10)
    plain, fair = scored(examples, test)
    assert fair.methods["cosine"].interval == plain.methods["cosine"].interval

    points, labels = corrected(examples, test)
    expected = []
    for picture in test[0]:
        others = (points != picture).any(axis=1)
        expected += (
            NearestCentroid().fit(points[others], labels[others]).predict([picture]).tolist()
        )
    plain, fair = scored((points, labels), test)
    assert fair.said["euclidean"].tolist() == expected != plain.said["euclidean"].tolist()
    assert fair.methods["euclidean"].right == (expected == test[1]).sum()

    lonely = draw(rng, centres, 1)
    _, fair = scored(lonely, lonely)
    assert fair.said["cosine"].tolist() == [UNSCORED] * 3 and fair.methods["cosine"].total == 0


def test_correcting_every_mistake_does_not_flatter_the_score():
    rng, rows = np.random.default_rng(1), []
    for _ in range(100):
        centres = 0.3 * rng.standard_normal((4, 40))
        test, fresh = draw(rng, centres, 10), draw(rng, centres, 200)
        examples = corrected(draw(rng, centres, 3), test)
        truth = NearestCentroid().fit(*examples).score(*fresh)
        plain, fair = (scores.methods["euclidean"] for scores in scored(examples, test))
        covered = fair.interval[0] <= truth <= fair.interval[1]
        rows.append([plain.right / plain.total - truth, fair.right / fair.total - truth, covered])
    flattery, bias, coverage = np.mean(rows, axis=0)
    assert flattery > 0.15 and abs(bias) < 0.03 and coverage >= 0.93


@pytest.mark.parametrize(
    "paths",
    [
        ["cat_train/1.png", "dog_train/1.png", "cat_test/2.png", "dog_test/2.png"],
        ["train/cat/1.png", "train/dog/1.png", "test/Cats/2.png", "test/test_dog/2.png"],
    ],
)
def test_a_test_split_is_whole_and_labelled_however_it_spells_the_classes(paths):
    layout = arrange(Tree.of((path, File(path, None)) for path in paths))
    assert layout.left_aside == {"test": {"cat": [paths[2]], "dog": [paths[3]]}}
