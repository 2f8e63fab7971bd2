"""How well "none of these" tells a class's members from pictures of no class, on test classes."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import torch

from protonet.classifier.fitting import calibrated_support
from protonet.classifier.task import Task
from protonet.data.dataset import Dataset
from protonet.data.reading import load_data
from protonet.encoders.encoder import Embedding
from protonet.encoders.registry import load_encoder
from protonet.episodes import EpisodeSampler, EpisodeShape
from protonet.experiments.workspace import TEST_EPISODES, Workspace
from protonet.images.kind import Kind

SETS: dict[str, Kind] = {
    "quickdraw:test": "drawing",
    "omniglot:test": "drawing",
    "grocery:test": "photo",
    "objects:test": "photo",
    "rubbish:test": "photo",
}
"""Each kind is also the name of its encoder."""
WAY, QUERIES = 5, 3


def run(workspace: Workspace) -> Path:
    data = {name: load_data(name) for name in SETS}
    rows = []
    for name, kind in SETS.items():
        task = Task.fit(data[name].sample(100, 100), kind)
        others = [data[other].sample(20, 5) for other in SETS if SETS[other] != kind]
        foreigners = _embedded(kind, others)
        for shot in (1, 3, 5):
            shares = measure(task, foreigners, shot, workspace.episodes(TEST_EPISODES))
            rows.append({"data": name, "encoder": kind, "shot": shot} | shares)
    return workspace.write("outsiders", {"seed": 0, "rows": rows})


def _embedded(encoder: str, datasets: list[Dataset]) -> list[Embedding]:
    sources = [source for dataset in datasets for source in dataset.sources()]
    return [e for e in load_encoder(encoder).try_embed(sources) if isinstance(e, Embedding)]


def measure(task: Task, foreigners: list[Embedding], shot: int, episodes: int) -> dict[str, float]:
    """Returns the shares flagged. Each episode draws one extra class, for its outsiders."""
    pool = task.support
    way = min(WAY, len(pool.shots) - 1)
    labels = [label for label in range(way) for _ in range(shot)]
    sampler = EpisodeSampler(pool.labels, EpisodeShape(way + 1, shot, QUERIES))
    flags = defaultdict[str, list[bool]](list)
    examples = list(map(Embedding, pool.embeddings.numpy(), pool.kinds))

    def at(indices: torch.Tensor) -> list[Embedding]:
        return [examples[index] for index in indices.flatten().tolist()]

    for episode in sampler.draw(np.random.default_rng(0), episodes):
        support = calibrated_support(task.encoder, pool.settings, at(episode[:way, :shot]), labels)
        flags["fair_queries_flagged"] += [
            p.unfamiliar for p in support.predict(at(episode[:way, shot:]))
        ]
        for outsider in support.predict(at(episode[way])):
            sure = bool(outsider.verdicts["euclidean"].probabilities.max() > 0.9)
            flags["outsiders_flagged"].append(outsider.unfamiliar)
            flags["outsiders_accepted_confidently"].append(sure and not outsider.unfamiliar)
        flags["other_kind_flagged"] += [p.unfamiliar for p in support.predict(foreigners)]
    return {"way": way} | {name: float(np.mean(found)) for name, found in flags.items()}
