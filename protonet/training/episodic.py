"""Algorithm 1: learn the embedding from one small task after another."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import affine_grid, grid_sample

from protonet.encoders.looking import Look, look_at
from protonet.encoders.trained import ARCHITECTURES
from protonet.episodes import Sampler, Shape
from protonet.errors import InputError
from protonet.files.collection import Collection
from protonet.matching import matching_distances, matching_loss
from protonet.measuring.evaluation import Head, Labelled, accuracy, measure_distances, nearest_shape
from protonet.method import METRICS, episode_distances, episode_loss
from protonet.progress import progress_bar
from protonet.training.hardware import Hardware
from protonet.training.loop import History, Plan, fit, halving, one_cycle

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
class Sights:
    """Every picture as the network is shown it."""

    sights: Tensor  # (N, C, H, W), as bytes to save memory
    labels: Tensor  # (N,)
    skipped: Sequence[str] = ()

    @classmethod
    def of(cls, collection: Collection, look: Look) -> "Sights":
        errors: dict[int, str] = {}
        looked = look_at(look, collection.sources(), errors)
        bar = progress_bar(looked, "reading", total=len(collection), unit=" pictures")
        sights = [(sight * 255).round().byte() for sight in bar]
        skipped = [*collection.skipped, *errors.values()]
        if not sights:
            raise InputError("\n  ".join(["no picture could be read", *skipped[:10]]))
        read = [position for position in range(len(collection)) if position not in errors]
        return cls(torch.stack(sights), collection.labels()[read], skipped)

    @torch.no_grad()
    def embedded(self, network: nn.Module) -> Labelled:
        device = next(network.parameters()).device
        parts = [network(batch.to(device) / 255).cpu() for batch in self.sights.split(128)]
        return Labelled(torch.cat(parts), self.labels)


def train(
    recipe: Recipe,
    training: Sights,
    validation: Sights | None,
    hardware: Hardware,
    checkpoint: Path | None = None,
) -> tuple[nn.Module, History]:
    sampler = Sampler(training.labels, Shape(recipe.way, recipe.shot, recipe.queries), "training ")
    loss, head = METHODS[recipe.method]
    torch.manual_seed(recipe.seed)
    network = ARCHITECTURES[recipe.network].build()
    embed = hardware.runner(network)
    # Starting at 0.1, as a scalar moves too slowly to get there from 1 in a short run.
    log_temperature = nn.Parameter(torch.tensor(0.1, device=hardware.device).log())
    model = nn.ModuleList([network, nn.ParameterList([log_temperature] * recipe.learn_temperature)])

    def temperature() -> float | Tensor:
        return log_temperature.exp() if recipe.learn_temperature else 1.0

    def one_episode(rng: np.random.Generator) -> Tensor:
        sights = training.sights[sampler.draw(rng, 1)[0]] / 255
        support, queries = sampler.split(embed(sights if recipe.as_paper else _jitter(sights)))
        return loss(support, queries, METRICS[recipe.metric], temperature())

    @torch.no_grad()
    def validate() -> float:
        assert validation is not None
        shape = nearest_shape(validation.labels, recipe.shot) or Shape(2, 1, 1)
        # Matching's winner depends on the temperature, as the nearest prototype does not.
        matching = partial(matching_distances, temperature=float(temperature()))
        judge = matching if head is matching_distances else head
        measured = measure_distances(validation.embedded(network), shape, 300, recipe.seed, judge)
        return accuracy(measured[recipe.metric])["accuracy"]

    data = hashlib.sha256(training.sights.numpy().data)
    data.update(training.labels.numpy().data)
    plan = Plan(
        recipe.episodes,
        halving if recipe.as_paper else one_cycle(3e-3, recipe.episodes),
        weight_decay=0 if recipe.as_paper else 0.05,
        seed=recipe.seed,
        identity=asdict(recipe) | {"pictures": data.hexdigest()},
    )
    return network, fit(model, one_episode, plan, validate if validation else None, checkpoint)


def _jitter(sights: Tensor) -> Tensor:
    """Each picture slightly turned, stretched and shifted."""
    flat = sights.flatten(0, -4)
    warps = torch.eye(2, 3) + 0.07 * torch.randn(len(flat), 2, 3)
    grid = affine_grid(warps, list(flat.shape), align_corners=False)
    return grid_sample(flat, grid, padding_mode="border", align_corners=False).view_as(sights)
