"""The t-SNE map: fitted when the examples change, and fixed while queries are placed into it."""

from dataclasses import dataclass

import numpy as np
from torch import Tensor

from protonet.classifier.duplicates import unique_rows
from protonet.classifier.prototypes import Support
from protonet.explain.projection import Positions, aligned, principal_components, to_landscape
from protonet.explain.tsne import large_tsne, tsne
from protonet.method import squared_euclidean

_MOST_EXACT = 1200  # points; tables of all pairs grow with the square
_SETTLED = 1e-6  # any further, and whole clusters would slide about under the user's eyes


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
        distances = squared_euclidean(query[None], self.support.points).numpy()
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
    support: Support, perplexity: float | None = None, previous: Positions | None = None
) -> Map:
    """`previous` has the earlier position of each example, or NaN for a new one."""
    distinct, slots = unique_rows(support.points.numpy())  # at one shot, a mean is its example
    most = max(1.0, min(100.0, len(distinct) - 2.0))
    perplexity = min(perplexity or float(np.clip(len(distinct) // 3, 2, 30)), most)
    earlier = np.full((len(slots), 2), np.nan)
    if previous is not None:
        earlier[: len(previous)] = previous
    earlier = earlier[distinct]
    positions = _flattened(support.points[distinct], perplexity, earlier)
    if (known := ~np.isnan(earlier[:, 0])).sum() >= 2:
        positions = aligned(positions, known, earlier[known])
    return Map(support, positions[slots], perplexity, most)


def _flattened(points: Tensor, perplexity: float, earlier: Positions) -> Positions:
    if len(points) < 4:
        return principal_components(points.numpy())  # exact for three points
    if len(points) > _MOST_EXACT:
        return to_landscape(large_tsne(points.numpy(), perplexity))
    distances, known = squared_euclidean(points, points).numpy(), ~np.isnan(earlier[:, 0])
    if known.sum() < 4 or not np.ptp(earlier[known], axis=0).any():
        shadow = principal_components(points.numpy())
        # A few clusters pause on their way to a better arrangement, and are cheap to wait for.
        settled = 1e-8 if len(points) < 100 else _SETTLED
        return to_landscape(tsne(distances, shadow / shadow[:, 0].std(), perplexity, settled))
    # Newcomers start among their four nearest: in a crowd, the many far ones would outweigh them.
    start, to_known = earlier.copy(), distances[~known][:, known]
    to_known[to_known > np.partition(to_known, 3)[:, 3:4]] = np.inf
    start[~known] = _among_neighbours(to_known, earlier[known])
    return tsne(distances, start, perplexity, _SETTLED)


def _among_neighbours(distances: Positions, positions: Positions) -> Positions:
    """A mean weighted steeply by nearness: in many dimensions, all distances are alike."""
    distances = np.maximum(distances, 1e-12)
    weights = (distances.min(axis=1, keepdims=True) / distances) ** 4
    return weights @ positions / weights.sum(axis=1, keepdims=True)
