"""How well "none of these" tells a class's members from pictures of no class, on test classes."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import torch

from protonet.data.catalogue import load_data
from protonet.encoders.catalogue import load_encoder
from protonet.encoders.encoder import Embedded
from protonet.episodes import Sampler, Shape
from protonet.experiments.bench import TEST_EPISODES, Bench
from protonet.files.collection import Collection
from protonet.pictures.kind import Kind
from protonet.support import Support
from protonet.task import Task, calibrated_support

SETS: dict[str, Kind] = {
    "quickdraw:test": "drawing",
    "omniglot:test": "drawing",
    "grocery:test": "photo",
    "objects:test": "photo",
    "rubbish:test": "photo",
}
"""Each kind is also the name of its encoder."""
WAY, QUERIES = 5, 3


def run(bench: Bench) -> Path:
    data = {name: load_data(name) for name in SETS}
    rows = []
    for name, kind in SETS.items():
        task = Task.of(data[name].sample(100, 100), kind)
        others = [data[other].sample(20, 5) for other in SETS if SETS[other] != kind]
        foreigners = _embedded(kind, others)
        for shot in (1, 3, 5):
            shares = measure(task, foreigners, shot, bench.episodes(TEST_EPISODES))
            rows.append({"data": name, "encoder": kind, "shot": shot} | shares)
    return bench.write("outsiders", {"seed": 0, "rows": rows})


def _embedded(encoder: str, collections: list[Collection]) -> Embedded:
    sources = [source for collection in collections for source in collection.sources()]
    return load_encoder(encoder).embed_readable(sources)


def measure(task: Task, foreigners: Embedded, shot: int, episodes: int) -> dict[str, float]:
    """An episode draws one class more than it is shown, and that class gives the outsiders."""
    pool = task.support
    way = min(WAY, len(pool.shots) - 1)
    labels = [label for label in range(way) for _ in range(shot)]
    sampler = Sampler(pool.labels, Shape(way + 1, shot, QUERIES))
    flags = defaultdict(list)

    def judged(support: Support, indices: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        verdicts = support.verdicts(support.place(pool.embeddings[indices]))
        unfamiliar = support.unfamiliar(verdicts, [pool.kinds[n] for n in indices.tolist()])
        return unfamiliar, verdicts["euclidean"].probabilities.amax(dim=-1) > 0.9

    for episode in sampler.draw(np.random.default_rng(0), episodes):
        shown = episode[:way, :shot].flatten().tolist()
        kinds = [pool.kinds[index] for index in shown]
        embeddings = pool.embeddings[shown]
        support = calibrated_support(task.encoder, task.settings, embeddings, labels, kinds)
        caught, sure = judged(support, episode[way])
        flags["fair_queries_flagged"].append(judged(support, episode[:way, shot:].flatten())[0])
        flags["outsiders_flagged"].append(caught)
        flags["outsiders_accepted_confidently"].append(sure & ~caught)
        verdicts = support.verdicts(support.place(foreigners.embeddings))
        flags["other_kind_flagged"].append(support.unfamiliar(verdicts, foreigners.kinds))
    return {"way": way} | {name: torch.cat(f).double().mean().item() for name, f in flags.items()}
