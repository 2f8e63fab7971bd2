"""Embedding and evaluating, beside timm and easyfsl."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import easyfsl.utils
import numpy as np
import timm
import torch
from easyfsl.datasets import FeaturesDataset
from easyfsl.methods import PrototypicalNetworks
from easyfsl.samplers import TaskSampler
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, Sampler
from torchvision.datasets import ImageFolder

from benchmarks.race import Race, timed
from protonet import load_encoder
from protonet.data import omniglot
from protonet.data.photos import load_grocery
from protonet.episodes import Shape
from protonet.files.reading import read_collection
from protonet.measuring.evaluation import Labelled, accuracy, evaluate, measure_distances
from protonet.pictures.picture import Picture
from protonet.task import Task

PHOTOS = 500
PHONE = (4032, 3024)
CORES = os.cpu_count() or 1


class _AnySampler(Sampler):
    def __init__(self, **_unused: Any) -> None:
        """easyfsl 1.5 passes an argument that torch no longer takes."""


class Tasks(TaskSampler, _AnySampler):
    pass


def easyfsl_episodes(data: Any, shape: Shape, episodes: int) -> DataLoader:
    tasks = Tasks(data, shape.way, shape.shot, shape.queries, episodes)  # type: ignore[call-arg]
    return DataLoader(data, batch_sampler=tasks, collate_fn=tasks.episodic_collate_fn)


def photos(folder: Path) -> Iterator[Race]:
    """The grocery photos, enlarged and given a sensor's grain: they are not phone-sized as made."""
    listed = [(n, s) for n, sources in load_grocery("test").classes.items() for s in sources]
    grain = np.random.default_rng(0).integers(0, 8, (*PHONE[::-1], 3), dtype=np.uint8)
    for number, (name, source) in enumerate(listed[:PHOTOS]):
        (folder / name).mkdir(exist_ok=True)
        large = np.asarray(source.open().image.convert("RGB").resize(PHONE)).clip(0, 248) + grain
        Image.fromarray(large).save(folder / name / f"{number:03}.jpg", quality=92)
    encoder = load_encoder("photo")
    assert isinstance(encoder.network, nn.Sequential)
    model = encoder.network[-1]
    config = timm.data.resolve_model_data_config(model) | {"input_size": (3, 224, 224)}
    data = ImageFolder(folder, timm.data.create_transform(**config))

    @torch.inference_mode()
    def peer() -> torch.Tensor:
        return torch.cat([model(batch) for batch, _ in DataLoader(data, 16, num_workers=CORES)])

    results = timed(peer), timed(lambda: encoder.embed([path for path, _ in data.samples]))
    scores = [
        accuracy(measure_distances(labelled, Shape(5, 1, 5), 4000, seed=0)["euclidean"])["accuracy"]
        for _, points in results
        for labelled in [Labelled(points, torch.tensor(data.targets))]
    ]
    job, note = f"embed {len(data)} 12-megapixel JPEGs", "accuracy {:.1%} and {:.1%}"
    yield Race(job, "timm and a DataLoader", results[0][0], results[1][0], note.format(*scores))


def evaluation(folder: Path) -> Iterator[Race]:
    """Both sides use the `drawing` encoder's network, and its way of looking at a picture."""
    for name, sources in omniglot.load("test").sample(100, 20).classes.items():
        (inside := folder / name.replace("/", " ")).mkdir()
        for number, source in enumerate(sources):
            source.open().image.save(inside / f"{number}.png")
    encoder, shape = load_encoder("drawing"), Shape(20, 1, 15)

    def peer() -> float:
        data = ImageFolder(folder, lambda image: encoder.look(Picture("", image.convert("L"))))
        loader = DataLoader(data, 64, num_workers=CORES)
        table = easyfsl.utils.predict_embeddings(loader, encoder.network)
        table["class_name"] = table["class_name"].map(int)
        episodes = easyfsl_episodes(FeaturesDataset.from_dataframe(table), shape, 1000)
        return easyfsl.utils.evaluate(PrototypicalNetworks(), episodes, "cpu", use_tqdm=False)

    def own() -> float:
        pool = Task.of(read_collection(folder), encoder).support
        return evaluate(pool, shape, 1000, seed=0)["euclidean"]["accuracy"]

    (theirs, their_score), (ours, our_score) = timed(peer), timed(own)
    job = "1,000 20-way episodes, from 2,000 pictures"
    note = f"accuracy {their_score:.1%} and {our_score:.1%}"
    yield Race(job, "easyfsl, features first", theirs, ours, note)
