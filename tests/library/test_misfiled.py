"""Examples that look misfiled, and the interval of episodes, on simulated classes."""

import numpy as np
import pytest
import torch

from benchmarks import episodes
from benchmarks.misfiled import figures
from protonet import load_encoder
from protonet.classifier.misfiled import misfiled, misfits
from protonet.classifier.prototypes import Support
from protonet.classifier.task import Task
from protonet.data.reading import load_data
from protonet.data.registry import DATA_SETS


def clouds(shots, apart):
    rng, labels = np.random.default_rng(0), np.arange(len(shots)).repeat(shots)
    points = rng.normal(size=(len(labels), 24)) + apart * np.eye(24)[labels]
    calibration = load_encoder("pixels").calibration_for()
    return Support.fit(torch.tensor(points), torch.tensor(labels), calibration)


def test_a_misfit_compares_the_classmates_with_the_nearest_other_class():
    support = clouds([1, 2, 6], apart=3)
    points, labels = support.examples.numpy(), support.labels.numpy()
    scores, rivals = misfits(support)
    assert scores[0].isnan() and misfiled(clouds([1, 1], apart=3)) == []
    for n in range(1, len(labels)):
        groups = [np.delete(points, n, 0)[np.delete(labels, n) == k] for k in range(3)]
        distances = [np.square(points[n] - group.mean(axis=0)).sum() for group in groups]
        own, rival = labels[n], min({0, 1, 2} - {labels[n]}, key=distances.__getitem__)
        excess = max(1, (1 + 1 / len(groups[own])) / (1 + 1 / len(groups[rival])))
        assert rivals[n] == rival
        assert scores[n].exp() == pytest.approx(distances[own] / distances[rival] / excess, 1e-4)


def test_a_moved_example_is_found_and_clean_sets_seldom_alarm():
    first, marked, sent_home, alarms = figures(clouds([20] * 8, apart=6), 5, 5, 60)
    assert first > 0.95 and marked > 0.8 and sent_home > 0.95 and alarms < 0.05
    assert figures(clouds([20] * 8, apart=2), 5, 5, 60)[-1] < 0.1


@pytest.mark.parametrize("name", DATA_SETS["starter"].splits)
def test_no_built_in_set_raises_an_alarm(name):
    assert misfiled(Task.fit(load_data(f"starter:{name}")).support) == []


def test_the_interval_of_episodes_holds_the_truth_where_the_papers_does_not():
    runs = list(episodes.trials(clouds([40] * 8, apart=4), 4, 4, 1, count=40))
    papers, ours, width = np.mean(runs, axis=0)
    assert papers < 0.6 and ours >= 0.95 and width < 0.65
