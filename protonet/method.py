"""Prototypical Networks (Snell, Swersky and Zemel, 2017): all of the method's maths.

Shapes: N examples, Q queries, K classes, S shots, D dimensions. Leading dimensions,
written "...", batch whole episodes.
"""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import normalize

from protonet.errors import InputError

Distance = Callable[[Tensor, Tensor], Tensor]


def class_means(support: Tensor, labels: Tensor) -> Tensor:
    """Equation 1: a prototype is its class's mean.  (..., N, D), (N,) -> (..., K, D)"""
    shots = labels.bincount()
    sums = support.new_zeros(*support.shape[:-2], len(shots), support.shape[-1])
    return sums.index_add(-2, labels, support) / shots[:, None]


def squared_euclidean(queries: Tensor, prototypes: Tensor) -> Tensor:
    """d(z, c) = |z - c|^2.  (..., Q, D), (..., K, D) -> (..., Q, K)"""
    # Expanded, it needs no (Q, K, D) tensor; centred, its large terms do not cancel.
    centre = prototypes.mean(dim=-2, keepdim=True)
    z, c = queries - centre, prototypes - centre
    return (length(z) ** 2 - 2 * (z @ c.mT) + length(c).mT ** 2).clamp(min=0)


def cosine(queries: Tensor, prototypes: Tensor) -> Tensor:
    """d(z, c) = 1 - cos(z, c); 1 for a zero vector.  (..., Q, D), (..., K, D) -> (..., Q, K)"""
    lengths = (length(queries) * length(prototypes).mT).clamp(min=1e-24)
    return (1 - queries @ prototypes.mT / lengths).clamp(min=0)


METRICS: dict[str, Distance] = {"euclidean": squared_euclidean, "cosine": cosine}


def check_metric(name: str) -> None:
    if name not in METRICS:
        raise InputError("unknown_metric", known=list(METRICS), name=repr(name))


def log_probabilities(distances: Tensor, temperature: float | Tensor = 1.0) -> Tensor:
    """Equation 2: a softmax over negative distances.  (..., Q, K) -> (..., Q, K)"""
    return (-distances / temperature).log_softmax(dim=-1)


def episode_loss(
    support: Tensor,
    queries: Tensor,
    distance: Distance = squared_euclidean,
    temperature: float | Tensor = 1.0,
) -> Tensor:
    """Algorithm 1: the mean of -log p(true class).  (..., K, S, D), (..., K, Q, D) -> ()"""
    distances = episode_distances(support, queries, distance)
    return true_class_loss(log_probabilities(distances, temperature))


def true_class_loss(log_p: Tensor) -> Tensor:
    """Class k's queries belong to class k, so the diagonal is the truth.  (..., K, Q, K) -> ()"""
    return -log_p.diagonal(dim1=-3, dim2=-1).mean()


def episode_distances(support: Tensor, queries: Tensor, distance: Distance) -> Tensor:
    """Each class's queries to every prototype.  (..., K, S, D), (..., K, Q, D) -> (..., K, Q, K)"""
    way, shot = support.shape[-3:-1]
    labels = torch.arange(way, device=support.device).repeat_interleave(shot)
    prototypes = class_means(support.flatten(-3, -2), labels)
    return distance(queries.flatten(-3, -2), prototypes).unflatten(-2, (way, -1))


def linear_layer(prototypes: Tensor) -> tuple[Tensor, Tensor]:
    """-|z - c|^2 = w . z + b - |z|^2.  (..., K, D) -> (..., K, D), (..., K)"""
    return 2 * prototypes, -prototypes.square().sum(dim=-1)


def length(vectors: Tensor) -> Tensor:
    """|z|.  (..., D) -> (..., 1)"""
    return torch.linalg.vector_norm(vectors, dim=-1, keepdim=True)


def unit_length(vectors: Tensor) -> Tensor:
    """z / |z|; a zero vector stays zero.  (..., D) -> (..., D)"""
    return normalize(vectors, dim=-1)
