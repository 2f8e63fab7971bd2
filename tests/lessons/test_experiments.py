"""What lessons 6 to 9 claim."""

import numpy as np
import pytest
import torch
from sklearn.decomposition import PCA

from demo.lessons.ablation import Arms
from demo.lessons.learning import LESSON as LEARNING
from demo.lessons.tsne import Views
from demo.lessons.zero_shot import Descriptions, vocabulary
from protonet.data.public import quickdraw
from protonet.evaluation.recorded import recorded
from protonet.explain.projection import principal_components
from protonet.training.live import LiveRun, training_letters, unseen_letters


def test_training_helps_on_unseen_letters_and_more_ways_help_more(show):
    scores = []
    for scene in LEARNING.check:
        while (reply := show(scene))["done"] < scene.episodes:
            pass
        scores.append([accuracy for _, accuracy in reply["accuracies"]])
    two, twenty = scores
    assert twenty[-1] > twenty[0] + 0.2 and twenty[-1] > two[-1] + 0.03


def test_a_run_is_repeatable_and_never_sees_its_exam():
    runs = [LiveRun(5, 1, "cosine", seed) for seed in (1, 1, 2)]
    for run in runs:
        run.learn_from_episode()
    assert runs[0].losses == runs[1].losses != runs[2].losses
    images, labels = training_letters()
    assert len(labels.unique()) == 480
    assert torch.cdist(unseen_letters().images.flatten(1), images.flatten(1)).min() > 0.5


@pytest.mark.parametrize(
    ("factor", "ours", "papers"),
    [
        ("metric", "++++++", "++++++"),
        ("way", "++-+-+", "++++++"),
        ("shot", "++++", "++++"),
        ("method", "++-+", "-+-+"),
        ("learn_temperature", "++++", ""),
    ],
)
def test_each_change_goes_the_way_that_the_lesson_says(show, factor, ours, papers):
    pairs = show(Arms(factor=factor))["pairs"]
    assert "".join("-+"[pair["gain"] > 0] for pair in pairs) == ours
    assert "".join("-+"[pair["paperGain"] > 0] for pair in pairs if pair["paper"]) == papers


def test_a_learned_temperature_wins_back_cosines_gap(checked):
    euclidean, learned = checked("ablation")
    gap, regained = (reply["pairs"][reply["pair"]] for reply in (euclidean, learned))
    assert (gap["same"]["way"], gap["same"]["shot"], round(100 * gap["gain"])) == (5, 5, 12)
    assert regained["ours"][0] == gap["ours"][0] and regained["gain"] > gap["gain"]
    both = zip(learned["pairs"], euclidean["pairs"], strict=False)
    assert sum(a["gain"] > b["gain"] for a, b in both) == 3


def test_a_class_is_nothing_but_its_ticks(show, checked):
    before, swapped = checked("zero-shot")
    assert (before["winners"], swapped["winners"]) == ([0], [1])
    assert torch.allclose(before["probabilities"][[1, 0, 2]], swapped["probabilities"], atol=1e-5)
    twins = show(Descriptions(classes=[Descriptions().classes[0]] * 3))
    assert twins["probabilities"].tolist() == pytest.approx([1 / 3] * 3, abs=1e-4)
    assert twins["winners"] == [0, 1, 2]


def test_the_described_classes_were_never_learned_from():
    assert {"octopus", "police car", "traffic light"} <= set(vocabulary()["presets"])
    assert not set(vocabulary()["presets"]) & set(quickdraw.splits()["train"])
    assert recorded("zero-shot")["seen"] == len(quickdraw.splits()["train"])


def width_ratio(layout):
    return layout[40:].std(axis=0).mean() / layout[:20].std(axis=0).mean()


def test_tsne_evens_out_widths_and_gaps_where_pca_keeps_them(checked):
    [reply] = checked("tsne")
    tsne, pca = reply["tsne"], reply["pca"]
    assert 0.5 < width_ratio(tsne["layout"]) < 2 and width_ratio(pca["layout"]) > 7
    assert tsne["kept"] > pca["kept"] and tsne["order"] < pca["order"]


def test_a_seed_changes_the_map_and_not_the_truth(show):
    one, other = (show(Views(seed=seed)) for seed in (0, 1))
    assert not np.allclose(one["tsne"]["layout"], other["tsne"]["layout"], atol=1)
    assert np.array_equal(one["true"], other["true"])
    assert min(one["tsne"]["kept"], other["tsne"]["kept"]) > 0.6


def test_a_low_perplexity_finds_clumps_in_noise(show):
    def clumpiness(layout):
        distances = torch.cdist(*[torch.tensor(layout)] * 2).sort().values
        return distances.mean() / distances[:, 1].mean()

    reply = show(Views(points="noise", perplexity=2))
    assert clumpiness(reply["tsne"]["layout"]) > 1.5 * clumpiness(reply["pca"]["layout"])


def test_pca_is_scikit_learns():
    points = np.random.default_rng(0).normal(size=(20, 6))
    assert abs(principal_components(points)) == pytest.approx(abs(PCA(2).fit_transform(points)))
