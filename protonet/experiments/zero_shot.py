"""Learns the lessons' g on Quick, Draw! training categories, and tests it on unseen ones."""

from pathlib import Path

import numpy as np
from safetensors.torch import save
from torch import Tensor

from protonet.classifier.task import Task
from protonet.data.public import quickdraw
from protonet.episodes import EpisodeSampler, EpisodeShape
from protonet.evaluation.calibration import fit_temperature
from protonet.evaluation.scoring import accuracy
from protonet.experiments.workspace import TEST_EPISODES, Workspace
from protonet.writing import write_atomically
from protonet.zero_shot.doodles import WEIGHTS, sketch_attributes
from protonet.zero_shot.model import ZeroShot, learn

SHAPE = EpisodeShape(way=5, shot=0, queries=15)
LEARNED_FROM = 40  # drawings a category


def episode_distances(model: ZeroShot, task: Task) -> Tensor:
    """(episodes, way, queries, way)"""
    pool = task.support
    to_all = model(pool.embeddings, sketch_attributes().of(task.classes))
    episodes = EpisodeSampler(pool.labels, SHAPE).draw(np.random.default_rng(0), TEST_EPISODES)
    return to_all[episodes[..., None], pool.labels[episodes[:, None, None, :, 0]]]


def run(workspace: Workspace) -> Path:
    everything = quickdraw.load("train")
    some = everything.sample(len(everything.classes), workspace.episodes(LEARNED_FROM))
    training, validation, test = (
        Task.fit(data, "drawing") for data in (some, *map(quickdraw.load, ["val", "test"]))
    )
    table = sketch_attributes()
    model = learn(training.support.embeddings, training.support.labels, table.of(training.classes))
    model.temperature.fill_(fit_temperature([episode_distances(model, validation)])[0])
    write_atomically(workspace.file("encoders", WEIGHTS.name), save(model.state_dict()))
    scores = {
        name: accuracy(episode_distances(model, task))
        for name, task in [("validation", validation), ("test", test)]
    }
    settings = {"attributes": len(table.names), "seen": len(training.classes), "seed": 0}
    return workspace.write(
        "zero-shot", settings | vars(SHAPE) | {"episodes": TEST_EPISODES} | scores
    )
