"""How good the estimated temperatures and thresholds of `timm/NAME` are.

python -m benchmarks.timm_models SPLIT NAME...     # test, or val to tune on
"""

import sys

import numpy as np

from protonet.classifier.task import Task
from protonet.data.dataset import Dataset
from protonet.data.public import photos, quickdraw
from protonet.episodes import EpisodeShape
from protonet.evaluation.scoring import evaluate


def data_sets(split: str) -> dict[str, Dataset]:
    return {
        "groceries": photos.load_grocery(split).sample(8, 9),
        "objects": photos.load_objects(split).sample(8, 9),
        "rubbish": photos.load_rubbish(split).sample(4, 14),
        "doodles": quickdraw.load(split).sample(8, 9),
    }


def main(split: str, *names: str) -> None:
    print("| encoder | shots | accuracy | calibration error | members flagged | outsiders caught |")
    print("| --- " * 6 + "|")
    for name in names:
        pools = [Task.fit(dataset, name).support for dataset in data_sets(split).values()]
        for shot in (1, 5):
            runs = [
                evaluate(pool, EpisodeShape(min(5, len(pool.shots)), shot, 3), 300, seed=0)
                for pool in pools
            ]
            cells = [
                _mean_and_range([run[group][figure] for run in runs])
                for group, figure in [
                    ("euclidean", "accuracy"),
                    ("euclidean", "calibration_error"),
                    ("unfamiliar", "fair_queries_flagged"),
                    ("unfamiliar", "outsiders_flagged"),
                ]
            ]
            print(f"| `{name}` | {shot} | {' | '.join(cells)} |", flush=True)


def _mean_and_range(shares: list[float]) -> str:
    return f"{100 * np.mean(shares):.0f} ({100 * min(shares):.0f} to {100 * max(shares):.0f})"


if __name__ == "__main__":
    main(*sys.argv[1:])
