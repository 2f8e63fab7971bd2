"""Training on Omniglot, beside easyfsl's loop. Pictures are in memory on both sides."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from easyfsl.datasets import FeaturesDataset
from easyfsl.methods import PrototypicalNetworks
from torch import nn

from benchmarks.library import easyfsl_episodes
from benchmarks.race import Race, timed
from protonet.data import omniglot
from protonet.encoders.trained import ARCHITECTURES
from protonet.episodes import Shape
from protonet.measuring.evaluation import accuracy, measure_distances
from protonet.training.episodic import Recipe, Seen, train
from protonet.training.hardware import Hardware

PAPERS_EPISODE = Shape(way=60, shot=1, queries=5)
GOAL = 0.94


def _seen(split: str, network: str) -> Seen:
    return Seen.of(omniglot.load_vinyals(split), ARCHITECTURES[network].look)


def _easyfsl_training(data: Seen) -> Iterator[nn.Module]:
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
    pictures = FeaturesDataset(data.labels.tolist(), data.sights / 255, [])
    for support, labels, queries, truth, _ in easyfsl_episodes(pictures, PAPERS_EPISODE, 10**6):
        model.train()
        optimiser.zero_grad()
        model.process_support_set(support, labels)
        # easyfsl's scores are minus the distance, which the paper squares.
        nn.functional.cross_entropy(-model(queries).square(), truth).backward()
        optimiser.step()
        halving.step()
        yield network


def episodes(_scratch: Path) -> Iterator[Race]:
    data, count = _seen("val", "paper"), 100
    steps, hardware = _easyfsl_training(data), Hardware.choose("cpu")
    next(steps)
    theirs, _ = timed(lambda: [next(steps) for _ in range(count)])
    recipe = Recipe("paper", **vars(PAPERS_EPISODE), episodes=count, as_paper=True)
    ours, _ = timed(lambda: train(recipe, data, None, hardware))
    job, note = "a training episode, the paper's", "ours in bfloat16" * hardware.bfloat16
    yield Race(job, "easyfsl", theirs / count, ours / count, note)


def _score(network: nn.Module, test: Seen) -> float:
    distances = measure_distances(test.embedded(network.eval()), Shape(20, 1, 5), 1000, seed=0)
    return accuracy(distances["euclidean"])["accuracy"]


def time_to_accuracy(_scratch: Path) -> Iterator[Race]:
    """Only training is timed. Ours must know its length beforehand, so it tries longer runs."""
    training, test = _seen("train", "paper"), _seen("test", "paper")
    theirs, steps, done = 0.0, _easyfsl_training(training), 0
    while True:
        began, done = time.perf_counter(), done + 200
        network = [next(steps) for _ in range(200)][-1]
        theirs += time.perf_counter() - began
        if _score(network, test) >= GOAL:
            break
    for count in (round(100 * 1.25**n) for n in range(20)):
        recipe = Recipe("paper", 60, 1, 2, count)
        ours, (network, _) = timed(partial(train, recipe, training, None, Hardware.choose("cpu")))
        if _score(network, test) >= GOAL:
            break
    job = f"train to {GOAL:.0%} on Omniglot, 20-way 1-shot"
    yield Race(job, "the paper's recipe, in easyfsl", theirs, ours, f"{done} and {count} episodes")
