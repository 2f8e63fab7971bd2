"""How near `auto` comes to the best encoder on each kind of picture, and whether it flickers.

python -m benchmarks.auto [SPLIT]     # test, or val to tune on
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from torch import Tensor

from benchmarks.picture_sets import SETS
from protonet.classifier.fitting import calibrated_support
from protonet.classifier.selection import choose_encoder
from protonet.data.dataset import Dataset
from protonet.data.settings import Settings
from protonet.encoders.encoder import Embedding, stack
from protonet.encoders.registry import ENCODERS, load_encoder
from protonet.episodes import EpisodeSampler, EpisodeShape
from protonet.images.kind import overall_kind
from protonet.method import class_means, squared_euclidean

WAY, QUERIES, EPISODES, ARRIVALS = 5, 2, 300, 30


class Pool:
    """One set of pictures, under every encoder."""

    def __init__(self, data: Dataset) -> None:
        sources = data.sources()
        self.labels, self.kinds = data.labels(), [source.open().kind for source in sources]
        self.outcomes = {name: load_encoder(name).try_embed(sources) for name in ENCODERS}

    def episodes(self, shot: int, queries: int, count: int) -> Tensor:
        shape = EpisodeShape(min(WAY, len(self.labels.unique())), shot, queries)
        return EpisodeSampler(self.labels, shape).draw(np.random.default_rng(0), count)

    def choice(self, examples: Sequence[int]) -> str:
        return choose_encoder(
            overall_kind([self.kinds[n] for n in examples]),
            self.labels[list(examples)].tolist(),
            0,
            lambda name, indices: [self.outcomes[name][examples[n]] for n in indices],
        ).encoder

    def accuracy(self, name: str, support: Tensor, queries: Tensor) -> float:
        """A query that the encoder refuses is wrong, and an example that it refuses is left out."""
        shown, labels = self._embedded(name, support)
        asked, truth = self._embedded(name, queries)
        classes, labels = labels.unique(return_inverse=True)
        said = classes[
            squared_euclidean(stack(asked), class_means(stack(shown), labels)).argmin(dim=-1)
        ]
        return (said == truth).sum().item() / queries.numel()

    def flagged(self, support: Tensor, queries: Tensor) -> float:
        """The share of fair queries that are called "none of these" under `auto`."""
        name = self.choice(support.flatten().tolist())
        (shown, labels), (asked, _) = (
            self._embedded(name, indices) for indices in (support, queries)
        )
        numbers = labels.unique(return_inverse=True)[1].tolist()
        fitted = calibrated_support(load_encoder(name), Settings(), shown, numbers)
        return float(np.mean([prediction.unfamiliar for prediction in fitted.predict(asked)]))

    def _embedded(self, name: str, indices: Tensor) -> tuple[list[Embedding], Tensor]:
        outcomes = {n: self.outcomes[name][n] for n in indices.flatten().tolist()}
        found = {n: outcome for n, outcome in outcomes.items() if isinstance(outcome, Embedding)}
        return [*found.values()], self.labels[[*found]]


def compare(pool: Pool, shot: int) -> str:
    scores = defaultdict[str, float](float)
    for episode in pool.episodes(shot, QUERIES, EPISODES):
        support, queries = episode[:, :shot], episode[:, shot:]
        accuracies = {name: pool.accuracy(name, support, queries) for name in ENCODERS}
        choice = pool.choice(support.flatten().tolist())
        for name, score in (accuracies | {"auto": accuracies[choice]}).items():
            scores[name] += score
    best = max(ENCODERS, key=scores.__getitem__)
    auto, top = (100 * scores[name] / EPISODES for name in ("auto", best))
    return f"{auto:.1f} / {top:.1f} (`{best}`)"


def wrongly_flagged(pool: Pool, shot: int) -> float:
    episodes = pool.episodes(shot, QUERIES, EPISODES)
    return float(np.mean([pool.flagged(drawn[:, :shot], drawn[:, shot:]) for drawn in episodes]))


def flickering(pool: Pool, shot: int) -> float:
    """The share of sets whose encoder changes and then changes back, as examples arrive."""
    returns = []
    for number, episode in enumerate(pool.episodes(shot, 0, ARRIVALS)):
        # Half of the users fill one class at a time, and half go round the classes.
        arrivals = (episode if number % 2 else episode.T).flatten().tolist()
        place = episode.flatten().tolist().index
        stages = (sorted(arrivals[: n + 1], key=place) for n in range(len(arrivals)))
        choices = (pool.choice(s) for s in stages if len(pool.labels[s].unique()) > 1)
        changes = [name for name, _ in groupby(choices)]
        returns.append(len(changes) > len(set(changes)))
    return float(np.mean(returns))


def main(split: str = "test") -> None:
    print("| pictures | 3 shots: `auto` / best | 5 shots | flicker | fair queries flagged |")
    print("| --- | --- | --- | --- | --- |")
    for name, load in SETS.items():
        pool = Pool(load(split))
        fewest = int(pool.labels.bincount().min())
        shots = [shot for shot in (3, 5) if shot + QUERIES <= fewest]
        scores = [compare(pool, shot) if shot in shots else "" for shot in (3, 5)]
        shares = f"{flickering(pool, 5):.0%} | {wrongly_flagged(pool, shots[-1]):.0%}"
        print(f"| {name} | {' | '.join(scores)} | {shares} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
