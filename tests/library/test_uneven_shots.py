"""Uneven shots split the metrics, and the playground blames them only when they are the cause."""

import numpy as np
import pytest
import torch

from protonet.classifier.prototypes import Support
from protonet.classifier.task import Task
from protonet.data import starters
from protonet.encoders.encoder import Embedding
from protonet.evaluation.recorded import recorded
from protonet.experiments.drawing import uneven
from protonet.explain.disagreement import whole_disagreement
from protonet.explain.uneven_shots import uneven_shots
from protonet.images.picture import Source


def fitted(drawing, classes):
    labels = torch.tensor([n for n, members in enumerate(classes) for _ in members])
    return Support.fit(torch.tensor(np.concatenate(classes)), labels, drawing.calibration_for())


def predicted(support, points):
    return support.predict([Embedding(np.array(point), "drawing") for point in points])


def test_the_noise_is_how_far_a_mean_lies_from_its_true_centre(drawing):
    rng = np.random.default_rng(0)
    support = fitted(drawing, [rng.normal(size=(shots, 4000)) for shots in (1, 2, 8)])
    assert support.noise.tolist() == pytest.approx(support.prototypes.square().sum(-1), rel=0.07)


@pytest.mark.parametrize("shots", [(1, 8, 8), (3, 5, 2), (4, 4, 4)])
def test_uneven_shots_are_blamed_exactly_when_their_noise_turns_the_verdict(drawing, shots):
    rng = np.random.default_rng(1)
    centres = rng.normal(size=(3, 32)) * [[0.5], [0.7], [1]]
    classes = [centre + rng.normal(size=(n, 32)) for centre, n in zip(centres, shots, strict=True)]
    means = np.array([members.mean(axis=0) for members in classes])
    variance = sum(len(c) * c.var(axis=0).sum() for c in classes) / (sum(shots) - 3)
    support, queries = fitted(drawing, classes), rng.normal(size=(200, 32))
    seen = set()
    for query, prediction in zip(queries, predicted(support, queries), strict=True):
        squares = ((query - means) ** 2).sum(axis=1)
        near, aligned = squares.argmin(), (means @ query / np.linalg.norm(means, axis=1)).argmax()
        cause = near != aligned == (squares - variance / np.array(shots)).argmin()
        found = uneven_shots(support, prediction)
        assert (prediction.disputed, found is not None) == (near != aligned, cause)
        if found:
            assert found.shots == (shots[near], shots[aligned])
            assert found.noise == pytest.approx(variance / np.array(found.shots))
        if prediction.disputed:
            seen.add(bool(cause))
    assert seen == ({False, True} if len(set(shots)) > 1 else {False})


def test_a_tie_is_no_disagreement(drawing):
    [prediction] = predicted(fitted(drawing, [[[1.0, 0]], [[3.0, 0]]]), [[3.0, 1]])
    assert prediction.verdicts["cosine"].nearest.all() and not prediction.disputed


def test_a_class_of_one_beside_the_doodles_gives_a_whole_disagreement(drawing):
    dataset, [mushroom] = starters.load("doodles"), starters.load("garden").classes["mushroom"]
    dataset.add("mushroom", [mushroom])
    support = Task.fit(dataset, drawing).support
    found = whole_disagreement(drawing, support, [mushroom.strokes])
    assert list(map(len, found)) == list(map(len, mushroom.strokes))
    [prediction] = support.predict(drawing.try_embed([Source.of_strokes("found", found)]))
    assert prediction.disputed


def test_the_garden_splits_a_fifth_of_peoples_drawings_in_both_directions(public_data):
    measured = uneven.garden()["all"]
    assert measured["split"] >= 0.2
    assert min(measured["only_euclidean"], measured["only_cosine"]) >= 0.05
    assert measured == pytest.approx(recorded("uneven")["garden"]["all"], abs=0.02)
