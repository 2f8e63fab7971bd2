"""Training on Omniglot, beside easyfsl's loop. Pictures are in memory on both sides."""

from collections.abc import Iterator
from pathlib import Path

import torch
from easyfsl.datasets import FeaturesDataset
from easyfsl.methods import PrototypicalNetworks
from torch import nn

from benchmarks.comparison import Comparison, timed
from benchmarks.library import easyfsl_episodes
from protonet.data.dataset import Dataset
from protonet.data.public import omniglot
from protonet.encoders.transforms import Transform, cropped_page, grey_page
from protonet.episodes import EpisodeShape
from protonet.evaluation.scoring import accuracy, measure_distances
from protonet.training.episodic import ImageTensors, Recipe, train
from protonet.training.hardware import Hardware

PAPERS_EPISODE = EpisodeShape(way=60, shot=1, queries=5)
QUICK = Recipe("quick", way=128, shot=1, queries=1, episodes=500)  # chosen on validation classes
GOAL = 0.94


def _easyfsl_training(data: ImageTensors) -> Iterator[nn.Module]:
    """The paper's recipe, written in the usual way. Yields the network after each episode."""
    torch.manual_seed(0)
    blocks = [
        nn.Sequential(
            nn.Conv2d(n, 64, 3, padding=1), nn.BatchNorm2d(64), nn.ReLU(), nn.MaxPool2d(2)
        )
        for n in (1, 64, 64, 64)
    ]
    model = PrototypicalNetworks(network := nn.Sequential(*blocks, nn.Flatten()))
    optimiser = torch.optim.Adam(model.parameters(), lr=1e-3)
    halving = torch.optim.lr_scheduler.StepLR(optimiser, 2000, 0.5)
    pictures = FeaturesDataset(data.labels.tolist(), data.images / 255, [])
    for support, labels, queries, truth, _ in easyfsl_episodes(pictures, PAPERS_EPISODE, 10**6):
        model.train()
        optimiser.zero_grad()
        model.process_support_set(support, labels)
        # easyfsl's scores are minus the distance, which the paper squares.
        nn.functional.cross_entropy(-model(queries).square(), truth).backward()
        optimiser.step()
        halving.step()
        yield network


def episodes(_scratch: Path) -> Iterator[Comparison]:
    data, count = ImageTensors.load(omniglot.load_vinyals("val"), grey_page), 100
    steps, hardware = _easyfsl_training(data), Hardware.choose("cpu")
    next(steps)
    theirs, _ = timed(lambda: [next(steps) for _ in range(count)])
    recipe = Recipe("paper", **vars(PAPERS_EPISODE), episodes=count, as_paper=True)
    ours, _ = timed(lambda: train(recipe, data, None, hardware))
    job, note = "a training episode, the paper's", "ours in bfloat16" * hardware.bfloat16
    yield Comparison(job, "easyfsl", theirs / count, ours / count, 2, note)


def time_to_accuracy(_scratch: Path) -> Iterator[Comparison]:
    """Only training is timed. The paper's recipe is scored every 100 episodes, and ours once."""
    training, test = _papers_split(grey_page)
    steps, theirs, done, their_score = _easyfsl_training(training), 0.0, 0, 0.0
    while their_score < GOAL and done < 10_000:
        seconds, networks = timed(lambda: [next(steps) for _ in range(100)])
        theirs, done, their_score = theirs + seconds, done + 100, _score(networks[-1], test)
    training, test = _papers_split(cropped_page)
    ours, (network, _) = timed(lambda: train(QUICK, training, None, Hardware.choose("cpu")))
    our_score = _score(network, test)
    assert min(our_score, their_score) >= GOAL, (our_score, their_score)
    note = f"{their_score:.1%} after {done:,} episodes, and {our_score:.1%} after {QUICK.episodes}"
    job = f"train to {GOAL:.0%} on Omniglot, 20-way 1-shot"
    yield Comparison(job, "the paper's recipe, in easyfsl", theirs, ours, 10, note)


def _papers_split(transform: Transform) -> tuple[ImageTensors, ImageTensors]:
    training = omniglot.load_vinyals("train").classes | omniglot.load_vinyals("val").classes
    return ImageTensors.load(Dataset(training), transform), ImageTensors.load(
        omniglot.load_vinyals("test"), transform
    )


def _score(network: nn.Module, test: ImageTensors) -> float:
    distances = measure_distances(
        test.embedded(network.eval()), EpisodeShape(20, 1, 5), 1000, seed=0
    )
    return accuracy(distances["euclidean"])["accuracy"]
