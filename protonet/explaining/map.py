"""The t-SNE map: fitted when the examples change, and fixed while queries are placed into it."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from protonet.explaining.projection import Positions, aligned, principal_components, tsne
from protonet.method import class_means, squared_euclidean
from protonet.support import Support


@dataclass(frozen=True, eq=False)
class Map:
    support: Support
    positions: Positions
    """The examples, then the prototypes, with y running down."""
    perplexity: float
    most_perplexity: float

    @property
    def examples(self) -> Positions:
        return self.positions[: len(self.support.labels)]

    @property
    def prototypes(self) -> Positions:
        return self.positions[len(self.support.labels) :]

    def place(self, query: Tensor) -> Positions:
        """Near its true neighbours, and always nearest to its Euclidean winner.  (D,) -> (2,)"""
        distances = squared_euclidean(query[None], _points(self.support)).numpy()
        wanted = _among_neighbours(distances, self.positions)[0]
        to_prototypes = distances[0, len(self.support.labels) :]
        winner, runner_up = to_prototypes.argsort(kind="stable")[:2]
        home = self.prototypes[winner]
        rivals, step = self.prototypes - home, wanted - home
        # A mean of neighbours can land on the prototype, which would say that they are the same.
        unlikeness = to_prototypes[winner] / max(to_prototypes[[winner, runner_up]].sum(), 1e-12)
        gap = np.sort(np.hypot(*rivals.T))[1]
        step = step if step.any() else rivals[runner_up] * 1e-9
        step = step * max(1.0, 0.55 * gap * np.sqrt(unlikeness) / max(np.hypot(*step), 1e-300))
        # Walk from the winner towards that spot, stopping short of any other's half of the way.
        progress = 2 * rivals @ step / np.maximum((rivals**2).sum(axis=1), 1e-12)
        return home + step / max(1.0, progress.max() / 0.92)


def fit_map(
    support: Support,
    perplexity: float | None = None,
    previous: Positions | None = None,
    refit: bool = True,
) -> Map:
    """`previous` has the earlier position of each example, or NaN for a new one.

    Without `refit`, new examples are only placed among the others, which is far quicker.
    """
    points = _points(support)
    distances = squared_euclidean(points, points).numpy()
    # Identical vectors are one point: at one shot, a prototype is its example.
    twin = (distances <= 1e-10 * distances.max()).argmax(axis=1)
    distinct, slots = np.unique(twin, return_inverse=True)
    distances = distances[np.ix_(distinct, distinct)]
    most = max(1.0, min(100.0, len(distinct) - 2.0))
    perplexity = min(perplexity or float(np.clip(len(distinct) // 3, 2, 30)), most)

    earlier = np.full((len(points), 2), np.nan)
    if previous is not None:
        earlier[: len(previous)] = previous
    earlier = earlier[distinct]
    known = ~np.isnan(earlier[:, 0])
    if len(distinct) < 4:
        positions = principal_components(points[distinct].numpy())  # exact for three points
    elif known.sum() < 3 or not np.ptp(earlier[known], axis=0).any():
        start = principal_components(points[distinct].numpy())
        fitted = tsne(distances, start * 1e-4 / start[:, 0].std(), perplexity, exaggeration=4)
        positions = principal_components(fitted)  # long side across, like a screen
    elif not refit:
        examples = _grown(distances[slots][:, known], earlier[slots], earlier[known])
        examples = examples[: len(support.labels)]
        middles = class_means(torch.from_numpy(examples), support.labels).numpy()
        return Map(support, np.vstack([examples, middles]), perplexity, most)
    else:
        start = earlier.copy()
        start[~known] = _among_neighbours(distances[~known][:, known], earlier[known])
        positions = tsne(distances, start, perplexity, exaggeration=1)
    if known.sum() >= 2:
        positions = aligned(positions, known, earlier[known])
    return Map(support, positions[slots], perplexity, most)


def _points(support: Support) -> Tensor:
    return torch.cat([support.examples, support.prototypes])


def _grown(distances: Positions, positions: Positions, known: Positions) -> Positions:
    """Fills in each NaN from its few nearest: in a crowd, the many far ones would outweigh them."""
    new, grown = np.isnan(positions[:, 0]), positions.copy()
    near = distances[new] <= np.sort(distances[new])[:, :4].max(axis=1, keepdims=True)
    grown[new] = _among_neighbours(np.where(near, distances[new], np.inf), known)
    return grown


def _among_neighbours(distances: Positions, positions: Positions) -> Positions:
    """A mean weighted steeply by nearness: in many dimensions, all distances are alike."""
    distances = np.maximum(distances, 1e-12)
    weights = (distances.min(axis=1, keepdims=True) / distances) ** 4
    return weights @ positions / weights.sum(axis=1, keepdims=True)
