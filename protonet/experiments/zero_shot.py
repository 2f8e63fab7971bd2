"""Learns the lessons' g on Quick, Draw! training categories, and tests it on unseen ones."""

from pathlib import Path

import numpy as np
from safetensors.torch import save
from torch import Tensor

from protonet.data import quickdraw
from protonet.encoders.sketch_zero_shot import WEIGHTS, sketch_attributes
from protonet.episodes import Sampler, Shape
from protonet.experiments.bench import TEST_EPISODES, Bench
from protonet.files.writing import write_atomically
from protonet.measuring.calibrating import fit_temperature
from protonet.measuring.evaluation import accuracy
from protonet.task import Task
from protonet.zero_shot import ZeroShot, learn

SHAPE = Shape(way=5, shot=0, queries=15)
LEARNED_FROM = 40  # drawings a category


def episode_distances(model: ZeroShot, task: Task) -> Tensor:
    """(episodes, way, queries, way)"""
    pool = task.support
    to_all = model(pool.embeddings, sketch_attributes().of(task.classes))
    episodes = Sampler(pool.labels, SHAPE).draw(np.random.default_rng(0), TEST_EPISODES)
    return to_all[episodes[..., None], pool.labels[episodes[:, None, None, :, 0]]]


def run(bench: Bench) -> Path:
    everything = quickdraw.load("train")
    some = everything.sample(len(everything.classes), bench.episodes(LEARNED_FROM))
    training, validation, test = (
        Task.of(data, "drawing") for data in (some, *map(quickdraw.load, ["val", "test"]))
    )
    table = sketch_attributes()
    model = learn(training.support.embeddings, training.support.labels, table.of(training.classes))
    model.temperature.fill_(fit_temperature([episode_distances(model, validation)])[0])
    write_atomically(bench.file("encoders", WEIGHTS.name), save(model.state_dict()))
    scores = {
        name: accuracy(episode_distances(model, task))
        for name, task in [("validation", validation), ("test", test)]
    }
    settings = {"attributes": len(table.names), "seen": len(training.classes), "seed": 0}
    return bench.write("zero-shot", settings | vars(SHAPE) | {"episodes": TEST_EPISODES} | scores)
