"""Training small and quick enough to watch: the paper's network, slimmed, on invented letters."""

import threading
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d

from protonet.data.alphabet import invent_character, write
from protonet.encoders.networks import paper_network
from protonet.episodes import EpisodeSampler, EpisodeShape
from protonet.evaluation.scoring import LabelledEmbeddings, accuracy, measure_distances
from protonet.images.lines import densify, redraw
from protonet.images.strokes import Strokes
from protonet.method import METRICS, episode_loss

QUERIES = 3
HANDS = 10  # examples of each letter
TEST = EpisodeShape(way=5, shot=1, queries=5)

_FILTERS = 24
_SLANT = 0.6  # radians either way: a nuisance that random weights do not see past
_SEEDING = threading.Lock()


@dataclass(frozen=True)
class Letters:
    drawings: list[Strokes]
    images: Tensor  # (N, 1, 24, 24)
    labels: Tensor


def slanted_letters(classes: int, seed: int) -> Letters:
    rng = np.random.default_rng(seed)
    drawings: list[Strokes] = []
    for _ in range(classes):
        character = invent_character(rng)
        for angle in rng.uniform(-_SLANT, _SLANT, HANDS):
            turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            drawings.append([(s @ turn * 100).round().tolist() for s in write(character, rng)])
    images = np.stack([redraw(np.concatenate(densify(drawing))) for drawing in drawings])
    labels = torch.arange(classes).repeat_interleave(HANDS)
    return Letters(drawings, avg_pool2d(torch.from_numpy(images)[:, None], 2), labels)


@cache
def training_letters() -> tuple[Tensor, Tensor]:
    """Sights and labels. Each letter makes eight classes, turned and mirrored."""
    images = slanted_letters(60, seed=1).images
    turned = [side.rot90(n, (-2, -1)) for side in (images, images.flip(-1)) for n in range(4)]
    return torch.cat(turned), torch.arange(8 * len(images)) // HANDS


@cache
def unseen_letters() -> Letters:
    return slanted_letters(20, seed=2)


class LiveRun:
    """The same settings give the same run."""

    def __init__(self, way: int, shot: int, metric: str, seed: int) -> None:
        self.metric, self.losses = metric, list[float]()
        self.images, labels = training_letters()
        self.sampler = EpisodeSampler(labels, EpisodeShape(way, shot, QUERIES))
        self.rng = np.random.default_rng(seed)
        with _SEEDING:
            torch.manual_seed(seed)
            self.network: nn.Module = paper_network(channels=1, filters=_FILTERS)
        self.network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.optimiser = torch.optim.Adam(self.network.parameters(), lr=3e-3, fused=True)

    def learn_from_episode(self) -> None:
        pictures = self.images[self.sampler.draw(self.rng, 1)[0]]  # (way, shot + queries, ...)
        embeddings = self.network(pictures.flatten(0, 1)).unflatten(0, pictures.shape[:2])
        support, queries = self.sampler.split(embeddings)
        loss = episode_loss(support, queries, METRICS[self.metric])
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        self.losses.append(loss.item())

    @torch.no_grad()
    def evaluate(self) -> tuple[float, Tensor]:
        """Accuracy on the unseen letters under the run's metric, and their embeddings."""
        unseen = unseen_letters()
        embeddings = self.network.eval()(unseen.images)
        self.network.train()
        distances = measure_distances(
            LabelledEmbeddings(embeddings, unseen.labels), TEST, 100, seed=0
        )
        return accuracy(distances[self.metric])["accuracy"], embeddings
