"""Whether the comparison table's intervals and marks keep their word.

Each task is a few examples of real classes. The classes' other pictures give the true accuracy.

python -m benchmarks.intervals [SPLIT] [TASKS]     # test, or val to tune on
"""

import math
import sys
from collections.abc import Callable, Iterator
from statistics import mean

import numpy as np
import torch
from numpy.typing import ArrayLike

from protonet.classifier.fitting import Fit
from protonet.classifier.prototypes import Support
from protonet.classifier.task import Task
from protonet.data.reading import load_data
from protonet.encoders.registry import load_encoder
from protonet.evaluation.own_examples import score_left_out, verdicts
from protonet.evaluation.uncertainty import Score, binomial_interval, clearly_behind

ENCODERS = {
    "quickdraw": ["drawing", "pixels"],
    "omniglot": ["drawing", "pixels"],
    "objects": ["photo", "resnet18", "pixels"],
}
SHAPES = {
    "2 classes of 2": ([2, 2], 1),
    "3 classes of 3": ([3] * 3, 1),
    "5 classes of 5": ([5] * 5, 1),
    "20 classes of 2": ([2] * 20, 1),
    "classes of 1, 2, 7 and 7": ([1, 2, 7, 7], 1),
    "3 classes of 3, each there twice": ([3] * 3, 2),
    "10 classes of 10": ([10] * 10, 1),
    "5 classes of 20": ([20] * 5, 1),
}
"""The classes' sizes, and how many times each example is there."""
COLUMNS: dict[str, Callable[[tuple[float, ...]], float]] = {
    "a binomial interval holds": mean,
    "ours holds": mean,
    "ours, in the worst cell": min,
    "some cell is marked": mean,
    "the best is marked, in the worst set": max,
}
"""How each column joins the data sets' figures."""

Pools = dict[str, Support]
"""The same pictures under each encoder."""
Cells = dict[tuple[str, str], tuple[Score, float]]
"""Each encoder and method's score, with its true accuracy."""


def embedded(name: str, split: str) -> Pools:
    dataset = load_data(f"{name}:{split}").sample(40, 40)
    return {encoder: Task.fit(dataset, encoder).support for encoder in ENCODERS[name]}


def equals(pool: Support) -> Pools:
    """Returns three encoders that are alike but for luck: random projections of one."""
    shape, seeded = (3, pool.examples.shape[1], 6), torch.Generator().manual_seed(0)
    projected = pool.examples @ torch.randn(shape, generator=seeded).double()
    return {str(n): Support.fit(z, pool.labels, pool.calibration) for n, z in enumerate(projected)}


def tasks(pools: Pools, shots: list[int], times: int, count: int) -> Iterator[Cells]:
    rng, everyone = np.random.default_rng(0), next(iter(pools.values())).labels.numpy()
    members = [np.flatnonzero(everyone == label) for label in np.unique(everyone)]
    sizes, classes = torch.tensor(shots), torch.arange(len(shots))
    labels = classes.repeat_interleave(sizes * times)
    unused = load_encoder("pixels")  # scoring takes the embeddings alone
    for _ in range(count):
        chosen = [rng.permutation(members[k]) for k in rng.permutation(len(members))[: len(shots)]]
        shown = np.concatenate([c[:n].repeat(times) for c, n in zip(chosen, shots, strict=True)])
        rest = [c[n:] for c, n in zip(chosen, shots, strict=True)]
        counts = torch.tensor(list(map(len, rest)))
        truth = classes.repeat_interleave(counts)
        # New pictures come from each class as often as the scored examples do.
        weights = (sizes * (sizes > 1) / counts).double()[truth]
        cells: Cells = {}
        for name, pool in pools.items():
            points = pool.examples
            support = Support.fit(points[shown.tolist()], labels, pool.calibration)
            fitted = Fit(unused, None, list(range(len(shown))), {}, classes.tolist(), support)
            judged = verdicts(support, support.examples, labels, points[np.hstack(rest).tolist()])
            for method, score in score_left_out(fitted).methods.items():
                accuracy = np.average(judged[method].winners == truth, weights=weights)
                cells[name, method] = score, float(accuracy)
        yield cells


def holds(bounds: tuple[float, float], accuracy: float) -> bool:
    """Rounds outwards to whole percents, as the page does."""
    return math.floor(100 * bounds[0]) <= 100 * accuracy <= math.ceil(100 * bounds[1])


def figures(runs: list[Cells]) -> list[float]:
    """Returns the table's columns for one data set."""
    binomial = [
        [holds(binomial_interval(s.right, s.total), a) for s, a in run.values()] for run in runs
    ]
    ours = np.array([[holds(s.interval, a) for s, a in run.values()] for run in runs])
    marks = [clearly_behind({key: score for key, (score, _) in run.items()}) for run in runs]
    wronged = [
        any(run[key][1] == max(accuracy for _, accuracy in run.values()) for key in behind)
        for run, behind in zip(runs, marks, strict=True)
    ]
    shares: list[ArrayLike] = [
        binomial,
        ours,
        ours.mean(axis=0).min(),
        list(map(bool, marks)),
        wronged,
    ]
    return [float(np.asarray(share).mean()) for share in shares]


def main(split: str = "test", count: str = "100") -> None:
    sets = [embedded(name, split) for name in ENCODERS]
    sets.append(equals(sets[0]["drawing"]))
    print(f"| examples | {' | '.join(COLUMNS)} |\n" + "| --- " * (1 + len(COLUMNS)) + "|")
    for name, (shots, times) in SHAPES.items():
        by_set = [
            figures(list(tasks(pools, shots, times, int(count))))
            for pools in sets
            for sizes in [next(iter(pools.values())).shots]
            if len(sizes) >= len(shots) and min(sizes) >= 2 * max(shots)
        ]
        joined = zip(COLUMNS.values(), zip(*by_set, strict=True), strict=True)
        print(f"| {name} | {' | '.join(f'{join(x):.0%}' for join, x in joined)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
