"""Bregman divergences: the distances for which a class's best centre is its mean.

Shapes are as in `method.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.distributions import Distribution, Exponential, Normal, Poisson

from protonet.method import Distance, class_means


@dataclass(frozen=True)
class Bregman:
    phi: Callable[[Tensor], Tensor]
    """A strictly convex curve, applied to each coordinate."""
    slope: Callable[[Tensor], Tensor]
    family: Callable[[Tensor], Distribution]
    """The matching exponential family's member with a given mean."""

    def __call__(self, queries: Tensor, centres: Tensor) -> Tensor:
        """Returns how far phi(z) lies above the tangent at c.

        (..., Q, D), (..., K, D) -> (..., Q, K)
        """
        z, c = queries[..., :, None, :], centres[..., None, :, :]
        return (self.phi(z) - self.tangent(z, c)).sum(dim=-1)

    def tangent(self, z: Tensor, c: Tensor) -> Tensor:
        """Returns the height at z of the line that touches phi at c."""
        return self.phi(c) + (z - c) * self.slope(c)

    def densities(self, queries: Tensor, means: Tensor) -> Tensor:
        """Returns log p(z | class).  (Q, D), (K, D) -> (Q, K)"""
        return self.family(means).log_prob(queries[:, None]).sum(dim=-1)

    def posterior(self, queries: Tensor, means: Tensor) -> Tensor:
        """Returns bayes' rule, with every class equally likely beforehand.

        (Q, D), (K, D) -> (Q, K)
        """
        joint = self.densities(queries, means).exp() / len(means)
        return joint / joint.sum(dim=-1, keepdim=True)


DIVERGENCES = {
    "euclidean": Bregman(torch.square, lambda c: 2 * c, lambda mean: Normal(mean, 0.5**0.5)),
    "kl": Bregman(lambda z: z.xlogy(z) - z, torch.log, Poisson),
    "itakura-saito": Bregman(lambda z: -z.log(), lambda c: -1 / c, lambda m: Exponential(1 / m)),
}


def l1(queries: Tensor, centres: Tensor) -> Tensor:
    """L1 is not a Bregman divergence, and nor is cosine.

    (..., Q, D), (..., K, D) -> (..., Q, K)
    """
    return torch.cdist(queries, centres, p=1)


def total_divergence(points: Tensor, centres: Tensor, distance: Distance) -> Tensor:
    """Sums the divergences from all points to each centre.  (N, D), (K, D) -> (K,)"""
    return distance(points, centres).sum(dim=0)


def best_centre(points: Tensor, distance: Distance) -> Tensor:
    """Finds the best centre by grid search, without using the theorem.  (N, 2) -> (2,)"""
    low, high = points.aminmax(dim=0)
    centre, reach = (low + high) / 2, (high - low) / 2
    offsets = torch.cartesian_prod(*[torch.linspace(-1, 1, 21, dtype=points.dtype)] * 2)
    for _ in range(7):
        candidates = (centre + reach * offsets).clamp(low, high)
        centre = candidates[total_divergence(points, candidates, distance).argmin()]
        reach = reach / 4
    return centre


def recluster(points: Tensor, labels: Tensor, distance: Distance) -> Tensor:
    """Takes each cluster's mean, then moves each point to the nearest.  -> (N,)"""
    present, packed = labels.unique(return_inverse=True)
    return present[distance(points, class_means(points, packed)).argmin(dim=-1)]
