"""How often a picture that was moved to a wrong class is found, and how often a clean set alarms.

python -m benchmarks.misfiled [SPLIT] [TASKS]     # test, or val to tune on
"""

import sys
from collections.abc import Iterator

import numpy as np
import torch

from protonet.classifier.misfiled import misfiled, misfits
from protonet.classifier.prototypes import Support
from protonet.classifier.task import Task
from protonet.data.reading import load_data

SETS = [("grocery", "photo"), ("quickdraw", "drawing"), ("quickdraw", "pixels")]
SHAPES = [(5, 5), (20, 5)]


def tasks(
    pool: Support, way: int, shot: int, count: int, move: bool
) -> Iterator[tuple[Support, int, int]]:
    """Yields support sets, each with a random example and that example's true class."""
    rng, everyone = np.random.default_rng(int(move)), pool.labels.numpy()
    members = [np.flatnonzero(everyone == label) for label in np.unique(everyone)]
    for _ in range(count):
        chosen = [rng.permutation(members[k])[:shot] for k in rng.permutation(len(members))[:way]]
        labels, example = torch.arange(way).repeat_interleave(shot), int(rng.integers(way * shot))
        home = int(labels[example])
        if move:
            labels[example] = (home + int(rng.integers(1, way))) % way
        points = pool.examples[np.concatenate(chosen).tolist()]
        yield Support.fit(points, labels, pool.calibration), example, home


def figures(pool: Support, way: int, shot: int, count: int) -> list[float]:
    first, marked, sent_home = list[bool](), list[bool](), list[bool]()
    for support, example, home in tasks(pool, way, shot, count, move=True):
        found = dict(misfiled(support))
        first.append(int(misfits(support)[0].argmax()) == example)
        marked.append(example in found)
        sent_home += [found[example] == home] if example in found else []
    alarms = [bool(misfiled(clean)) for clean, _, _ in tasks(pool, way, shot, count, move=False)]
    return [float(np.mean(share or np.nan)) for share in (first, marked, sent_home, alarms)]


def embedded(data: str, encoder: str) -> Support:
    return Task.fit(load_data(data).sample(40, 60), encoder).support


def main(split: str = "test", count: str = "1000") -> None:
    columns = "ranked first | marked | of those, with its true class | clean sets with a mark"
    print(f"| pictures | task | {columns} |\n" + "| --- " * 6 + "|")
    for name, encoder in SETS:
        pool = embedded(f"{name}:{split}", encoder)
        for way, shot in SHAPES:
            shares = " | ".join(f"{share:.1%}" for share in figures(pool, way, shot, int(count)))
            row = f"| {name}, `{encoder}` | {way}-way {shot}-shot | {shares} |"
            print(row.replace("nan%", ""), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
