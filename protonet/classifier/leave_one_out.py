"""Leave-one-out: each example is classified by the prototypes of all the others."""

import torch
from torch import Tensor

from protonet.classifier.prototypes import Support, Verdict
from protonet.method import METRICS, Distance

UNSCORED = -1
"""The prediction for a class's only example, which would leave its class no prototype."""
TIED = -2


def left_out_distances(
    examples: Tensor, labels: Tensor, prototypes: Tensor, distance: Distance
) -> Tensor:
    """Returns distances with each example left out, and NaN for a class's only one.  (N, K)"""
    shots = labels.bincount()[labels, None]
    others = (prototypes[labels] * shots - examples) / (shots - 1).where(shots > 1, torch.nan)
    own = distance(examples[:, None], others[:, None])[:, 0]
    return distance(examples, prototypes).scatter(1, labels[:, None], own)


def leave_one_out_distances(support: Support) -> dict[str, Tensor]:
    return {
        metric: left_out_distances(support.examples, support.labels, support.prototypes, distance)
        for metric, distance in METRICS.items()
    }


def leave_one_out(support: Support) -> dict[str, Tensor]:
    """Returns each example's predicted class, `TIED` or `UNSCORED`, by metric.  (N,)"""
    return {
        metric: predicted_classes(support.verdict(metric, distances, support.shots), support.labels)
        for metric, distances in leave_one_out_distances(support).items()
    }


def predicted_classes(verdict: Verdict, labels: Tensor) -> Tensor:
    """Returns the class that each left-out example was given, `TIED` or `UNSCORED`.  (N,)"""
    said = verdict.winners.masked_fill(verdict.nearest.sum(dim=-1) > 1, TIED)
    return said.masked_fill(labels.bincount()[labels] == 1, UNSCORED)
