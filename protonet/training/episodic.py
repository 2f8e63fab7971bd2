"""Algorithm 1: learn the embedding from one small task after another."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import affine_grid, grid_sample

from protonet.data.dataset import Dataset
from protonet.encoders.loading import map_pictures
from protonet.encoders.trained import ARCHITECTURES
from protonet.encoders.transforms import Transform
from protonet.episodes import EpisodeSampler, EpisodeShape
from protonet.errors import InputError, indented
from protonet.evaluation.scoring import (
    Head,
    LabelledEmbeddings,
    accuracy,
    measure_distances,
    validation_shape,
)
from protonet.matching import matching_distances, matching_loss
from protonet.method import METRICS, episode_distances, episode_loss
from protonet.progress import progress_bar
from protonet.training.hardware import Hardware
from protonet.training.loop import History, Schedule, fit, halving, one_cycle

METHODS: dict[str, tuple[Callable[..., Tensor], Head]] = {
    "prototypical": (episode_loss, episode_distances),
    "matching": (matching_loss, matching_distances),
}


@dataclass(frozen=True)
class Recipe:
    network: str
    way: int
    shot: int
    queries: int
    episodes: int
    metric: str = "euclidean"
    method: str = "prototypical"
    learn_temperature: bool = False
    as_paper: bool = False
    """The paper's halving learning rate and no jitter, rather than one cycle with jitter."""
    seed: int = 0


@dataclass(frozen=True)
class ImageTensors:
    """Every picture as the network is shown it."""

    images: Tensor  # (N, C, H, W), as bytes to save memory
    labels: Tensor  # (N,)
    skipped: Sequence[str] = ()

    @classmethod
    def load(cls, dataset: Dataset, transform: Transform) -> Self:
        outcomes = map_pictures(
            lambda p: (transform(p) * 255).round().byte().numpy(), dataset.sources()
        )
        images, skipped = {}, list(dataset.skipped)
        for index, found in enumerate(
            progress_bar(outcomes, "reading", total=len(dataset), unit=" pictures")
        ):
            if isinstance(found, InputError):
                skipped.append(found.message)
            else:
                images[index] = found
        if not images:
            raise InputError("nothing_readable", skipped=indented(skipped))
        return cls(
            torch.from_numpy(np.stack([*images.values()])), dataset.labels()[[*images]], skipped
        )

    @torch.no_grad()
    def embedded(self, network: nn.Module) -> LabelledEmbeddings:
        device = next(network.parameters()).device
        parts = [network(batch.to(device) / 255).cpu() for batch in self.images.split(128)]
        return LabelledEmbeddings(torch.cat(parts), self.labels)


def train(
    recipe: Recipe,
    training: ImageTensors,
    validation: ImageTensors | None,
    hardware: Hardware,
    checkpoint: Path | None = None,
) -> tuple[nn.Module, History]:
    sampler = EpisodeSampler(
        training.labels, EpisodeShape(recipe.way, recipe.shot, recipe.queries), "training "
    )
    loss, head = METHODS[recipe.method]
    torch.manual_seed(recipe.seed)
    network = ARCHITECTURES[recipe.network].build()
    embed = hardware.prepare(network)
    # Starting at 0.1, as a scalar moves too slowly to get there from 1 in a short run.
    log_temperature = nn.Parameter(torch.tensor(0.1, device=hardware.device).log())
    model = nn.ModuleList([network, nn.ParameterList([log_temperature] * recipe.learn_temperature)])

    def temperature() -> float | Tensor:
        return log_temperature.exp() if recipe.learn_temperature else 1.0

    def one_episode(rng: np.random.Generator) -> Tensor:
        images = training.images[sampler.draw(rng, 1)[0]] / 255
        support, queries = sampler.split(embed(images if recipe.as_paper else _jitter(images)))
        return loss(support, queries, METRICS[recipe.metric], temperature())

    @torch.no_grad()
    def validate() -> float:
        assert validation is not None
        shape = validation_shape(validation.labels, recipe.shot) or EpisodeShape(2, 1, 1)
        # Matching's winner depends on the temperature, as the nearest prototype does not.
        matching = partial(matching_distances, temperature=float(temperature()))
        judge = matching if head is matching_distances else head
        measured = measure_distances(validation.embedded(network), shape, 300, recipe.seed, judge)
        return accuracy(measured[recipe.metric])["accuracy"]

    data = hashlib.sha256(training.images.numpy().data)
    data.update(training.labels.numpy().data)
    schedule = Schedule(
        recipe.episodes,
        halving if recipe.as_paper else one_cycle(3e-3, recipe.episodes),
        weight_decay=0 if recipe.as_paper else 0.05,
        seed=recipe.seed,
        identity=asdict(recipe) | {"pictures": data.hexdigest()},
    )
    return network, fit(model, one_episode, schedule, validate if validation else None, checkpoint)


def _jitter(images: Tensor) -> Tensor:
    """Each picture slightly turned, stretched and shifted."""
    flat = images.flatten(0, -4)
    warps = torch.eye(2, 3) + 0.07 * torch.randn(len(flat), 2, 3)
    grid = affine_grid(warps, list(flat.shape), align_corners=False)
    return grid_sample(flat, grid, padding_mode="border", align_corners=False).view_as(images)
