"""How well embeddings do over many episodes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding  # a table look-up, quicker than indexing

from protonet.classifier.prototypes import Support, spread
from protonet.encoders.calibration import STRICTNESS, ShotCalibration
from protonet.episodes import EpisodeSampler, EpisodeShape, largest_shape
from protonet.method import METRICS, Distance, episode_distances, log_probabilities
from protonet.progress import progress_bar

Head = Callable[[Tensor, Tensor, Distance], Tensor]


@dataclass(frozen=True)
class LabelledEmbeddings:
    points: Tensor  # (N, D)
    labels: Tensor  # (N,)


@dataclass(frozen=True)
class Episodes:
    """Many episodes under one metric."""

    distances: Tensor  # (episodes, way, queries, way)
    spreads: Tensor  # (episodes,)


def validation_shape(labels: Tensor, shot: int) -> EpisodeShape | None:
    """Five-way with five queries, or as near as the set allows."""
    if (labels.bincount() > shot).sum() < 2:
        return None
    return largest_shape(labels, None, shot, None, most_way=5, most_queries=5)


def measure_distances(
    data: LabelledEmbeddings,
    shape: EpisodeShape,
    episodes: int,
    seed: int,
    head: Head = episode_distances,
) -> dict[str, Tensor]:
    """For each metric, (episodes, way, queries, way); the same episodes for both."""
    parts: dict[str, list[Tensor]] = {metric: [] for metric in METRICS}
    for support, queries in _batches(data, shape, episodes, seed):
        for metric, distance in METRICS.items():
            parts[metric].append(head(support, queries, distance))
    return {metric: torch.cat(distances) for metric, distances in parts.items()}


def measure_episodes(
    data: LabelledEmbeddings, shape: EpisodeShape, episodes: int, seed: int
) -> dict[str, Episodes]:
    """The episodes of `measure_distances`, each with the spread of its support set."""
    labels = torch.arange(shape.way).repeat_interleave(shape.shot)
    parts: dict[str, list[tuple[Tensor, Tensor]]] = {metric: [] for metric in METRICS}
    for support, queries in _batches(data, shape, episodes, seed):
        for metric, distance in METRICS.items():
            distances = episode_distances(support, queries, distance)
            parts[metric].append((distances, spread(support.flatten(1, 2), labels, distance)))
    return {m: Episodes(*map(torch.cat, zip(*pairs, strict=True))) for m, pairs in parts.items()}


def _batches(
    data: LabelledEmbeddings, shape: EpisodeShape, episodes: int, seed: int
) -> Iterator[tuple[Tensor, Tensor]]:
    sampler, rng = EpisodeSampler(data.labels, shape), np.random.default_rng(seed)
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
    return distances.amin(dim=-1).flatten(), _without_own_class(distances).amin(dim=-1).flatten()


def _without_own_class(distances: Tensor) -> Tensor:
    own = torch.eye(distances.shape[-1], dtype=torch.bool)[:, None, :]
    return distances.masked_fill(own, math.inf)


def auroc(members: Tensor, outsiders: Tensor) -> float:
    """AUROC: the chance that an outsider is farther than a member."""
    # Importing scikit-learn for this would take longer than the episodes. A tie counts as half.
    near, far = np.sort(members.numpy()), np.sort(outsiders.numpy())
    passed = near.searchsorted(far, "left") + near.searchsorted(far, "right")
    return float(passed.mean() / (2 * len(near)))


def length_spread(points: Tensor) -> float:
    """The standard deviation of the vectors' lengths, as a share of their mean."""
    lengths = points.norm(dim=-1)
    return (lengths.std() / lengths.mean().clamp(min=1e-12)).item()


def evaluate(pool: Support, shape: EpisodeShape, episodes: int, seed: int) -> dict[str, Any]:
    """What `protonet evaluate --json` prints, for episodes drawn from the pool's examples."""
    measured = measure_episodes(
        LabelledEmbeddings(pool.examples, pool.labels), shape, episodes, seed
    )
    return summarise(measured, shape.shot, pool.calibration, pool.unscaled, pool.strictness)


def summarise(
    measured: dict[str, Episodes],
    shot: int,
    calibration: ShotCalibration,
    unscaled: bool,
    strictness: float,
) -> dict[str, Any]:
    episodes, way, queries, _ = measured["euclidean"].distances.shape
    results: dict[str, Any] = {"way": way, "shot": shot, "queries": queries, "episodes": episodes}

    def confidence(metric: str, distances: Tensor) -> Tensor:
        fitted = calibration.temperatures_for(metric, [shot], measured[metric].spreads.numpy())
        temperatures = 1.0 if unscaled else torch.from_numpy(fitted)[:, None, None, None]
        return log_probabilities(distances, temperatures).amax(dim=-1).exp()

    for metric, run in measured.items():
        error = calibration_error(confidence(metric, run.distances), correct(run.distances))
        results[metric] = accuracy(run.distances) | {"calibration_error": error}
    euclidean, cosine = measured["euclidean"].distances, measured["cosine"].distances
    judged = measured[calibration.far_metric]
    # As multiples of each episode's own threshold.
    far = calibration.far([shot], judged.spreads.numpy(), strictness or STRICTNESS)
    members, outsiders = nearest_distances(judged.distances / torch.from_numpy(far)[:, None, None])
    limit = 1.0 if strictness else math.inf
    sure = confidence("euclidean", _without_own_class(euclidean)).flatten() > 0.9
    return results | {
        "disagreement": _share(euclidean.argmin(dim=-1) != cosine.argmin(dim=-1)),
        "unfamiliar": {
            "auroc": auroc(members, outsiders),
            "fair_queries_flagged": _share(members > limit),
            "outsiders_flagged": _share(outsiders > limit),
            "outsiders_accepted_confidently": _share((outsiders <= limit) & sure),
        },
    }


def _share(flags: Tensor) -> float:
    return flags.double().mean().item()
