"""Algorithm 1's sampling: some classes, then some examples of each."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from protonet.errors import InputError


@dataclass(frozen=True)
class EpisodeShape:
    way: int
    shot: int
    queries: int


def largest_shape(
    labels: Tensor,
    way: int | None,
    shot: int,
    queries: int | None,
    most_way: int,
    most_queries: int,
) -> EpisodeShape:
    """What is left as None is as large as its `most`, or as most of the classes allow."""
    sizes = labels.bincount(minlength=2).sort(descending=True).values
    usable = int((sizes >= shot + (queries or 1)).sum())
    way = way or max(2, min(most_way, usable))
    typical = int(sizes[min(max(way - 1, usable * 9 // 10), max(usable - 1, 0))])
    return EpisodeShape(way, shot, queries or max(1, min(most_queries, typical - shot)))


class EpisodeSampler:
    """Draws episodes from the classes that have enough examples."""

    def __init__(self, labels: Tensor, shape: EpisodeShape, purpose: str = "") -> None:
        self.shape = shape
        self._order = labels.argsort(stable=True).numpy()
        sizes = labels.bincount(minlength=1).numpy()
        usable = sizes >= shape.shot + shape.queries
        self._starts, self._sizes = (sizes.cumsum() - sizes)[usable], sizes[usable]
        self.classes, self.too_small = int(usable.sum()), int((~usable & (sizes > 0)).sum())
        if self.classes < shape.way:
            raise InputError(
                "too_few_for_episodes",
                way=shape.way,
                purpose=purpose,
                size=shape.shot + shape.queries,
                shot=shape.shot,
                queries=shape.queries,
                usable=self.classes,
                classes=self.classes + self.too_small,
                largest=sizes.max(),
            )

    def draw(self, rng: np.random.Generator, episodes: int) -> Tensor:
        """Indices of examples: support first, then queries.  (episodes, way, shot + queries)"""
        classes = rng.random((episodes, self.classes)).argsort()[:, : self.shape.way]
        sizes = self._sizes[classes][..., None]
        lots = rng.random((*classes.shape, sizes.max()))
        lots[np.arange(sizes.max()) >= sizes] = np.inf
        members = lots.argsort()[..., : self.shape.shot + self.shape.queries]
        return torch.from_numpy(self._order[self._starts[classes][..., None] + members])

    def split(self, episodes: Tensor) -> tuple[Tensor, Tensor]:
        """(..., way, shot + queries, D) -> support, queries"""
        return episodes[..., : self.shape.shot, :], episodes[..., self.shape.shot :, :]
