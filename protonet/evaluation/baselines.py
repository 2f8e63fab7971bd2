"""The rivals of prototypes: Matching Networks, nearest neighbour and a linear probe."""

import math
from collections.abc import Mapping
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from protonet.episodes import EpisodeShape
from protonet.evaluation.scoring import Head, LabelledEmbeddings, accuracy, measure_distances
from protonet.matching import matching_distances, nearest_neighbour
from protonet.method import episode_distances, squared_euclidean

PROBE_PENALTY = 1.0
"""The probe's ridge penalty, in units of the examples' total variance, so that it suits any
encoder's scale. It was chosen on validation classes."""
_ROWS = 1000  # of distances at a time, as all pairs of a large set would not fit in memory


def methods(matching_temperature: float) -> dict[str, Head]:
    return {
        "prototypes": episode_distances,
        "matching": partial(matching_distances, temperature=matching_temperature),
        "nearest": nearest_neighbour,
    }


def compare(
    data: LabelledEmbeddings, shape: EpisodeShape, episodes: int, heads: Mapping[str, Head]
) -> dict[str, dict[str, float]]:
    """Returns each method's Euclidean accuracy, on the same episodes."""
    return {
        name: accuracy(measure_distances(data, shape, episodes, 0, head)["euclidean"])
        for name, head in heads.items()
    }


def neighbour_distances(examples: Tensor, labels: Tensor, queries: Tensor | None = None) -> Tensor:
    """Returns the squared distance to each class's nearest example.  (N, D), (Q, D) -> (Q, K)

    Without queries, each example is the query in turn, and is left out.
    """
    asked = examples if queries is None else queries
    nearest = asked.new_full((len(asked), len(labels.bincount())), math.inf)
    for start in range(0, len(asked), _ROWS):
        rows = slice(start, start + _ROWS)
        distances = squared_euclidean(asked[rows], examples)
        if queries is None:
            distances.diagonal(start).fill_(math.inf)
        nearest[rows].scatter_reduce_(1, labels.expand_as(distances), distances, "amin")
    return nearest


def probe_scores(examples: Tensor, labels: Tensor, queries: Tensor | None = None) -> Tensor:
    """Returns a linear probe's score for each class.  (N, D), (Q, D) -> (Q, K)

    The probe is ridge regression onto one-hot labels, with an intercept. Without queries, each
    example is the query in turn, and is left out. That needs no more fits, as leaving an example
    out divides its residual by 1 minus its leverage.
    """
    centre, targets = examples.mean(dim=0), one_hot(labels).to(examples)
    z, (count, dimensions) = examples - centre, examples.shape
    penalty = PROBE_PENALTY * (z.square().sum() / count).clamp(min=1e-12)
    # Both systems have the same solution, so the smaller is solved.
    if count < dimensions:
        inverse = torch.linalg.solve(z @ z.T + penalty * torch.eye(count).to(z), z).T
    else:
        inverse = torch.linalg.solve(z.T @ z + penalty * torch.eye(dimensions).to(z), z.T)
    weights, intercept = inverse @ targets, targets.mean(dim=0)
    if queries is not None:
        return (queries - centre) @ weights + intercept
    leverage = (z * inverse.T).sum(dim=1, keepdim=True) + 1 / count
    return targets - (targets - z @ weights - intercept) / (1 - leverage)
