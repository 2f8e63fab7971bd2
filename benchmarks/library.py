"""Embedding and evaluating, beside timm and easyfsl."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import easyfsl.utils
import timm
import torch
from easyfsl.datasets import FeaturesDataset
from easyfsl.methods import PrototypicalNetworks
from easyfsl.samplers import TaskSampler
from safetensors.torch import load_file
from torch.utils.data import DataLoader, Sampler
from torchvision.datasets import ImageFolder

from benchmarks.comparison import Comparison, timed
from benchmarks.inputs import PHONE, WEB, characters, write_photos
from protonet import load_encoder
from protonet.classifier.task import Task
from protonet.data.reading import read_dataset
from protonet.encoders.networks import twin_lines_network
from protonet.encoders.registry import DINOV2, DRAWING_WEIGHTS
from protonet.encoders.transforms import ink_lines
from protonet.episodes import EpisodeShape
from protonet.evaluation.scoring import LabelledEmbeddings, accuracy, evaluate, measure_distances
from protonet.images.picture import Picture

CORES = os.cpu_count() or 1


class _AnySampler(Sampler):
    def __init__(self, **_unused: Any) -> None:
        """easyfsl 1.5 passes an argument that torch no longer takes."""


class Tasks(TaskSampler, _AnySampler):
    pass


def easyfsl_episodes(data: Any, shape: EpisodeShape, episodes: int) -> DataLoader:
    tasks = Tasks(data, shape.way, shape.shot, shape.queries, episodes)  # type: ignore[call-arg]
    return DataLoader(data, batch_sampler=tasks, collate_fn=tasks.episodic_collate_fn)


def in_workers(data: Any, batch: int) -> DataLoader:
    """Forked, as the peers would lose seconds to workers that import torch again."""
    return DataLoader(data, batch, num_workers=CORES, multiprocessing_context="fork")


def photos(scratch: Path) -> Iterator[Comparison]:
    yield _photos(write_photos(200, WEB, scratch / "web"), "web-sized photos", with_workers=False)
    yield _photos(
        write_photos(500, PHONE, scratch / "phone"), "12-megapixel JPEGs", with_workers=True
    )


def _photos(folder: Path, what: str, with_workers: bool) -> Comparison:
    encoder = load_encoder("photo")
    model = timm.create_model(
        DINOV2.repo.removeprefix("timm/"), True, num_classes=0, **DINOV2.options
    ).eval()
    config = timm.data.resolve_model_data_config(model) | {"input_size": (3, 224, 224)}
    data = ImageFolder(folder, timm.data.create_transform(**config))

    @torch.inference_mode()
    def peer() -> torch.Tensor:
        batches = in_workers(data, 16) if with_workers else DataLoader(data, 16)
        return torch.cat([model(batch) for batch, _ in batches])

    results = timed(peer), timed(lambda: encoder.embed([path for path, _ in data.samples]))
    scores = [
        accuracy(measure_distances(labelled, EpisodeShape(5, 1, 5), 4000, seed=0)["euclidean"])[
            "accuracy"
        ]
        for _, points in results
        for labelled in [LabelledEmbeddings(points, torch.tensor(data.targets))]
    ]
    job, note = f"embed {len(data)} {what}", "accuracy {:.1%} and {:.1%}".format(*scores)
    against = "timm and a DataLoader" if with_workers else "the same model in plain timm"
    return Comparison(job, against, results[0][0], results[1][0], 4, note)


def evaluation(scratch: Path) -> Iterator[Comparison]:
    """Both sides have the `drawing` encoder's weights, and its way of looking at a picture."""
    shape = EpisodeShape(20, 1, 15)
    for way in (20, 100):
        folder = characters(way, 20, scratch / str(way))
        their_reading, features = timed(partial(_easyfsl_features, folder))
        theirs, their_score = timed(partial(_easyfsl_accuracy, features, shape))
        our_reading, task = timed(partial(_task, folder))
        ours, scores = timed(partial(evaluate, task.support, shape, 1000, seed=0))
        job = f"1,000 {shape.way}-way episodes, from {20 * way:,} pictures"
        note = (
            f"episodes alone {theirs:.2f} and {ours:.2f} s; "
            f"accuracy {their_score:.1%} and {scores['euclidean']['accuracy']:.1%}"
        )
        totals = their_reading + theirs, our_reading + ours
        yield Comparison(job, "easyfsl, features first", *totals, 5, note)


def _easyfsl_features(folder: Path) -> FeaturesDataset:
    network = twin_lines_network().eval()
    network.load_state_dict(load_file(DRAWING_WEIGHTS))
    data = ImageFolder(folder, lambda image: ink_lines(Picture("", image.convert("L"))))
    table = easyfsl.utils.predict_embeddings(in_workers(data, 64), network)
    table["class_name"] = table["class_name"].map(int)
    return FeaturesDataset.from_dataframe(table)


def _easyfsl_accuracy(features: FeaturesDataset, shape: EpisodeShape) -> float:
    episodes = easyfsl_episodes(features, shape, 1000)
    return easyfsl.utils.evaluate(PrototypicalNetworks(), episodes, "cpu", use_tqdm=False)


def _task(folder: Path) -> Task:
    return Task.fit(read_dataset(folder), DRAWING_WEIGHTS)
