import csv
import io
import zipfile

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path as Outline
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from protonet import PrototypeClassifier, load_encoder
from protonet.classifier.leave_one_out import UNSCORED, leave_one_out
from protonet.classifier.prototypes import Support
from protonet.classifier.task import Task
from protonet.data import starters
from protonet.encoders.encoder import Embedding
from protonet.explain import tables
from protonet.explain.disagreement import unfinished_disagreement
from protonet.explain.map import fit_map
from protonet.explain.plane import decision_plane
from protonet.explain.tiles import arrange_tiles
from protonet.images.picture import Picture

rngs = st.integers(0, 2**32).map(np.random.default_rng)


def support_of(points, labels):
    return Support.fit(
        torch.tensor(np.asarray(points, dtype=float)),
        torch.tensor(labels),
        load_encoder("drawing").calibration_for(),
    )


def clusters(rng, way, shot, dimensions=16):
    centres = rng.normal(size=(way, 1, dimensions)) * rng.uniform(0.3, 2, (way, 1, 1))
    points = centres + 0.6 * rng.normal(size=(way, shot, dimensions))
    return support_of(points.reshape(-1, dimensions), np.arange(way).repeat(shot))


def predicted(support, point):
    return support.predict([Embedding(point.numpy(), "drawing")])[0]


def plane_of(support, query):
    prediction = predicted(support, query)
    return decision_plane(prediction, support.prototypes), prediction.verdicts


@given(rngs, st.integers(2, 5), st.integers(2, 9))
def test_the_plane_agrees_with_both_verdicts(rng, way, dimensions):
    support = clusters(rng, way, 2, dimensions)
    for query in torch.tensor(rng.normal(size=(5, dimensions))):
        plane, verdicts = plane_of(support, query)
        winners = int(verdicts["euclidean"].winners), int(verdicts["cosine"].winners)
        [region] = [r for r in plane.regions if Outline(r.corners).contains_point(plane.query)]
        assert (region.euclidean, region.cosine) == winners
        assert (plane.reason == "agree") == (winners[0] == winners[1])


@pytest.mark.parametrize(("query", "reason"), [([1, 1.3], "longer"), ([9, 8], "shorter")])
def test_a_disagreement_is_explained_on_either_side_of_the_crossing(query, reason):
    plane, _ = plane_of(support_of([[1, 0], [0, 4]], [0, 1]), torch.tensor(query).double())
    assert plane.reason == reason


@pytest.mark.parametrize(
    "prototypes",
    [[[1, 1], [3, 3]], [[1, 0], [-2, 0]], [[0, 0], [1, 2]], [[1, 2], [1, 2]], [[0, 0], [0, 0]]],
)
@pytest.mark.parametrize("query", [[0, 0], [2, 2], [3, -1]])
def test_the_plane_survives_collinear_and_zero_vectors(prototypes, query):
    plane, _ = plane_of(support_of(prototypes, [0, 1]), torch.tensor(query).double())
    corners = [corner for region in plane.regions for corner in region.corners]
    assert np.isfinite([*plane.view, *np.ravel(corners), *plane.query]).all()
    drawn = [np.sum(np.subtract(plane.query, rival.at) ** 2) for rival in plane.rivals]
    assert drawn[0] - drawn[1] == pytest.approx(plane.rivals[0].distance - plane.rivals[1].distance)


@pytest.mark.parametrize(("way", "shot"), [(2, 1), (3, 1), (5, 1), (2, 2), (5, 5)])
def test_on_the_map_a_query_is_nearest_to_its_winner_but_not_on_it(way, shot):
    rng = np.random.default_rng(way + shot)
    support = clusters(rng, way, shot)
    fitted = fit_map(support)
    for query in torch.tensor(rng.normal(size=(50, 16))):
        on_map = np.linalg.norm(fitted.prototypes - fitted.place(query), axis=1)
        assert on_map.argmin() == support.verdicts(query[None])["euclidean"].winners
        assert on_map.min() > 0.02 * np.sort(on_map)[1]
    if shot == 1:
        assert (fitted.examples == fitted.prototypes).all()


def test_the_map_stays_put_when_an_example_is_added():
    grown = clusters(np.random.default_rng(1), 5, 5)
    before = fit_map(support_of(grown.embeddings[:-1], grown.labels[:-1].tolist())).examples
    after = fit_map(grown, previous=np.vstack([before, [np.nan, np.nan]])).examples
    assert (
        np.median(np.linalg.norm(after[:-1] - before, axis=1)) < 0.1 * np.ptp(before, axis=0).max()
    )


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(rngs, st.integers(2, 12), st.sampled_from([None, 1, 100]))
def test_a_map_comes_of_any_points_and_any_earlier_layout(rng, count, perplexity):
    points = rng.integers(0, 3, (count, rng.integers(1, 4))) * 10.0 ** rng.integers(-3, 4)
    previous = rng.integers(0, 2, (count, 2)) * 10.0 ** rng.integers(-6, 9)
    previous[rng.random(count) < 0.3] = np.nan
    fitted = fit_map(support_of(points, np.arange(count) % 2), perplexity, previous)
    assert np.isfinite([*fitted.positions, fitted.place(torch.tensor(points[0] + 1))]).all()


def test_identical_pictures_make_a_map():
    fitted = fit_map(support_of(np.ones((6, 3)), [0, 0, 0, 1, 1, 1]))
    assert np.isfinite(
        [*arrange_tiles(fitted, 1.5).centres, fitted.place(torch.zeros(3).double())]
    ).all()


def test_leave_one_out_matches_scikit_learn_and_skips_lone_examples():
    points = np.random.default_rng(0).normal(size=(21, 3))
    labels = [*[0, 1, 2, 3] * 5, 4]
    for metric, said in leave_one_out(support_of(points, labels)).items():
        expected = cross_val_predict(PrototypeClassifier(metric), points, labels, cv=LeaveOneOut())
        assert said.tolist() == [*expected[:-1], UNSCORED]


def test_the_invented_alphabet_holds_a_real_disagreement():
    euclidean, cosine = leave_one_out(Task.fit(starters.load("alphabet")).support).values()
    assert (euclidean != cosine).any()


def test_a_found_disagreement_is_real():
    doodles = starters.load("doodles")
    task = Task.fit(doodles)
    found = unfinished_disagreement(
        task.encoder, task.support, [s.strokes for s in doodles.sources()]
    )
    point = task.support.transform(task.encoder.embed([Picture.from_strokes(found)]))
    euclidean, cosine = task.support.verdicts(point).values()
    assert euclidean.winners != cosine.winners


def test_tables_keep_names_as_text():
    support, names = clusters(np.random.default_rng(0), 2, 2), ["=1+1", 'a,"b"\tc']
    table = tables.results_csv(support, names, predicted(support, support.prototypes[0]))
    rows = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
    assert rows[0]["verdict"] == "'=1+1"
    assert float(rows[0]["distance: =1+1"]) == pytest.approx(0)
    assert rows[-1]["class"] == names[1]

    archive = zipfile.ZipFile(io.BytesIO(tables.projector_zip(support, names, None, support)))
    assert np.loadtxt(archive.open("vectors.tsv"), delimiter="\t")[:4] == pytest.approx(
        support.examples.numpy()
    )
    assert [line.count(b"\t") for line in archive.read("metadata.tsv").splitlines()] == [2] * 7


def test_new_examples_join_their_class_on_the_map():
    whole = clusters(np.random.default_rng(0), 3, 20)
    old = torch.arange(60) % 20 < 18
    previous = np.full((60, 2), np.nan)
    previous[old] = fit_map(support_of(whole.embeddings[old], whole.labels[old].tolist())).examples
    grown = fit_map(whole, previous=previous)
    nearest = np.linalg.norm(grown.examples[:, None] - grown.prototypes, axis=-1).argmin(axis=1)
    assert nearest.tolist() == whole.labels.tolist()


def test_fitting_again_and_again_does_not_shrink_the_clusters():
    support = clusters(np.random.default_rng(0), 3, 10)
    maps = [fit_map(support)]
    for _ in range(50):
        maps.append(fit_map(support, previous=maps[-1].examples))
    assert np.ptp(maps[-1].positions) < 1.2 * np.ptp(maps[0].positions)


def test_a_large_map_keeps_its_classes_apart_and_twins_together():
    drawn = clusters(np.random.default_rng(0), 3, 700)
    drawn.embeddings[5] = drawn.embeddings[0]
    support = support_of(drawn.embeddings, drawn.labels.tolist())
    fitted = fit_map(support)
    nearest = np.linalg.norm(fitted.examples[:, None] - fitted.prototypes, axis=-1).argmin(axis=1)
    assert np.mean(nearest == support.labels.numpy()) > 0.97
    assert (fitted.examples[5] == fitted.examples[0]).all()
