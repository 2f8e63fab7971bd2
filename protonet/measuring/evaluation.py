"""How well embeddings do over many episodes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding  # a table look-up, quicker than indexing

from protonet.encoders.calibration import Scale
from protonet.episodes import Sampler, Shape, fitting_shape
from protonet.method import METRICS, Distance, episode_distances, log_probabilities
from protonet.progress import progress_bar
from protonet.support import Support

Head = Callable[[Tensor, Tensor, Distance], Tensor]


@dataclass(frozen=True)
class Labelled:
    points: Tensor  # (N, D)
    labels: Tensor  # (N,)


def nearest_shape(labels: Tensor, shot: int) -> Shape | None:
    """Five-way with five queries, or as near as the set allows."""
    if (labels.bincount() > shot).sum() < 2:
        return None
    return fitting_shape(labels, None, shot, None, most_way=5, most_queries=5)


def measure_distances(
    data: Labelled, shape: Shape, episodes: int, seed: int, head: Head = episode_distances
) -> dict[str, Tensor]:
    """For each metric, (episodes, way, queries, way); the same episodes for both."""
    parts: dict[str, list[Tensor]] = {metric: [] for metric in METRICS}
    for support, queries in _batches(data, shape, episodes, seed):
        for metric, distance in METRICS.items():
            parts[metric].append(head(support, queries, distance))
    return {metric: torch.cat(distances) for metric, distances in parts.items()}


def _batches(
    data: Labelled, shape: Shape, episodes: int, seed: int
) -> Iterator[tuple[Tensor, Tensor]]:
    sampler, rng = Sampler(data.labels, shape), np.random.default_rng(seed)
    points = data.points.float()
    size = max(1, 2000 // (shape.way * (shape.shot + shape.queries)))
    with progress_bar(None, "evaluating", total=episodes, unit=" episodes", leave=False) as bar:
        for start in range(0, episodes, size):
            count = min(size, episodes - start)
            support, queries = sampler.draw(rng, count).split([shape.shot, shape.queries], dim=-1)
            yield embedding(support, points), embedding(queries, points)
            bar.update(count)


def correct(distances: Tensor) -> Tensor:
    """(..., K, Q, K) -> (..., K, Q)"""
    return distances.argmin(dim=-1) == torch.arange(distances.shape[-1])[:, None]


def accuracy(distances: Tensor) -> dict[str, float]:
    """The mean over episodes, and the half-width of its 95% interval."""
    scores = correct(distances).double().mean(dim=(1, 2))
    # One episode says nothing of the spread, so its interval is everything.
    interval = 1.96 * scores.std().item() / math.sqrt(len(scores)) if len(scores) > 1 else 1.0
    return {"accuracy": scores.mean().item(), "ci95": interval}


def calibration_error(confidence: Tensor, right: Tensor, bins: int = 15) -> float:
    """Top-label expected calibration error over equal bins."""
    which = ((confidence.flatten() * bins).ceil().long() - 1).clamp(0, bins - 1)
    gaps = which.bincount((confidence.double() - right.double()).flatten())
    return gaps.abs().sum().item() / right.numel()


def nearest_distances(distances: Tensor) -> tuple[Tensor, Tensor]:
    """To the nearest prototype: for fair queries, and for the same with their class removed."""
    own = torch.eye(distances.shape[-1], dtype=torch.bool)[:, None, :]
    return distances.amin(dim=-1).flatten(), distances.masked_fill(own, math.inf).amin(
        dim=-1
    ).flatten()


def separation(members: Tensor, outsiders: Tensor) -> float:
    """AUROC: the chance that an outsider is farther than a member."""
    # Importing scikit-learn for this would take longer than the episodes. A tie counts as half.
    near, far = np.sort(members.numpy()), np.sort(outsiders.numpy())
    passed = near.searchsorted(far, "left") + near.searchsorted(far, "right")
    return float(passed.mean() / (2 * len(near)))


def length_spread(points: Tensor) -> float:
    """The standard deviation of the vectors' lengths, as a share of their mean."""
    lengths = points.norm(dim=-1)
    return (lengths.std() / lengths.mean().clamp(min=1e-12)).item()


def evaluate(pool: Support, shape: Shape, episodes: int, seed: int) -> dict[str, Any]:
    """What `protonet evaluate --json` prints, for episodes drawn from the pool's examples."""
    distances = measure_distances(Labelled(pool.examples, pool.labels), shape, episodes, seed)
    return summarise(distances, shape.shot, pool.scale, pool.unscaled)


def summarise(
    distances: dict[str, Tensor], shot: int, scale: Scale, unscaled: bool
) -> dict[str, Any]:
    episodes, way, queries, _ = distances["euclidean"].shape
    results: dict[str, Any] = {"way": way, "shot": shot, "queries": queries, "episodes": episodes}
    for metric, measured in distances.items():
        temperature = 1.0 if unscaled else scale.temperature(metric, shot)
        confidence = log_probabilities(measured, temperature).amax(dim=-1).exp()
        error = calibration_error(confidence, correct(measured))
        results[metric] = accuracy(measured) | {"calibration_error": error}
    differ = distances["euclidean"].argmin(dim=-1) != distances["cosine"].argmin(dim=-1)
    members, outsiders = nearest_distances(distances[scale.far_metric])
    far = scale.far([shot]).item()
    return results | {
        "disagreement": differ.double().mean().item(),
        "unfamiliar": {
            "auroc": separation(members, outsiders),
            "fair_queries_flagged": (members > far).double().mean().item(),
            "outsiders_flagged": (outsiders > far).double().mean().item(),
        },
    }
