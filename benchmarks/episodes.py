"""Whether the interval of `protonet evaluate` keeps its word on a small folder.

Each folder is a few pictures of real classes. The classes' other pictures give the true accuracy.

python -m benchmarks.episodes [SPLIT] [FOLDERS]     # test, or val to tune on
"""

import sys
from collections.abc import Iterator
from contextlib import redirect_stderr
from io import StringIO

import numpy as np
import torch

from benchmarks.intervals import holds
from benchmarks.misfiled import embedded
from protonet.classifier.prototypes import Support
from protonet.episodes import EpisodeShape
from protonet.evaluation.scoring import LabelledEmbeddings, accuracy, measure_distances
from protonet.evaluation.uncertainty import episodes_interval, independent_pictures

ENCODERS = ["drawing", "pixels"]
FOLDERS = [(3, 3, 1), (5, 5, 1), (5, 6, 5), (15, 5, 1), (5, 20, 1)]
"""Their classes, their pictures in each class, and the episodes' shots."""
EPISODES = 200


def measure(points: torch.Tensor, shot: int, queries: int, seed: int) -> dict[str, float]:
    """Returns the Euclidean accuracy of episodes from these classes.  (K, N, D)"""
    classes, size, dimensions = points.shape
    flat = points.flatten(0, 1)
    if len(flat) < dimensions:  # the same distances in fewer dimensions are quicker to measure
        flat = torch.linalg.qr(flat.T, mode="r").R.T
    data = LabelledEmbeddings(flat, torch.arange(classes).repeat_interleave(size))
    shape = EpisodeShape(min(5, classes), shot, queries)
    with redirect_stderr(StringIO()):
        return accuracy(measure_distances(data, shape, EPISODES, seed)["euclidean"])


def trials(
    pool: Support, classes: int, size: int, shot: int, count: int
) -> Iterator[tuple[bool, bool, float]]:
    """Yields whether each interval holds the truth, and the width of ours."""
    rng, everyone = np.random.default_rng(0), pool.labels.numpy()
    members = [np.flatnonzero(everyone == label) for label in np.unique(everyone)]
    for seed in range(count):
        chosen = rng.permutation(len(members))[:classes]
        drawn = np.stack([rng.permutation(members[k])[:40] for k in chosen])
        points = pool.examples[torch.from_numpy(drawn)].float()
        truth = measure(points[:, size:], shot, 3, seed)["accuracy"]
        found = measure(points[:, :size], shot, min(15, size - shot), seed)
        share, margin = found["accuracy"], found["ci95"]
        low, high = episodes_interval(share, margin, independent_pictures([size] * classes))
        yield holds((share - margin, share + margin), truth), holds((low, high), truth), high - low


def main(split: str = "test", count: str = "50") -> None:
    pools = [embedded(f"quickdraw:{split}", encoder) for encoder in ENCODERS]
    print("| folder | shots | `ci95` holds | `interval` holds | its width |\n" + "| --- " * 5 + "|")
    for classes, size, shot in FOLDERS:
        runs = [run for pool in pools for run in trials(pool, classes, size, shot, int(count))]
        papers, ours, width = np.mean(runs, axis=0)
        figures = f"{papers:.0%} | {ours:.0%} | {100 * width:.0f} points"
        print(f"| {classes} classes of {size} | {shot} | {figures} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
