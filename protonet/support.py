"""A support set's prototypes, and both metrics' verdicts on queries."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from protonet.encoders.calibration import Scale
from protonet.method import METRICS, class_means, log_probabilities, unit_length


@dataclass(frozen=True)
class Verdict:
    """One metric's answer for Q queries."""

    winners: Tensor  # (Q,)
    distances: Tensor  # (Q, K)
    probabilities: Tensor  # (Q, K)
    temperature: float


class Deciding:
    """Verdicts need the prototypes and how many examples made each, but not the examples."""

    prototypes: Tensor
    shots: list[int]
    scale: Scale
    normalise: bool
    unscaled: bool

    def place(self, embeddings: Tensor) -> Tensor:
        """Embeddings as points of the space in which the decision is made."""
        points = embeddings.double()
        return unit_length(points) if self.normalise else points

    def verdicts(self, queries: Tensor) -> dict[str, Verdict]:
        """For each metric.  `queries` is (Q, D), from `place`."""
        return {
            metric: self.verdict(metric, distance(queries, self.prototypes), self.shots)
            for metric, distance in METRICS.items()
        }

    def verdict(self, metric: str, distances: Tensor, shots: list[int]) -> Verdict:
        temperature = 1.0 if self.unscaled else self.scale.temperature(metric, shots)
        probabilities = log_probabilities(distances, temperature).exp()
        return Verdict(distances.argmin(dim=-1), distances, probabilities, temperature)

    def unfamiliar(self, verdicts: dict[str, Verdict]) -> Tensor:
        """Whether each query is far from every class.  (Q,)"""
        far = torch.from_numpy(self.scale.far(self.shots))
        return (verdicts[self.scale.far_metric].distances > far).all(dim=-1)


@dataclass(frozen=True, eq=False)
class Prototypes(Deciding):
    prototypes: Tensor
    shots: list[int]
    scale: Scale
    normalise: bool
    unscaled: bool


@dataclass(frozen=True, eq=False)
class Support(Deciding):
    embeddings: Tensor
    """(N, D), as the encoder gave them."""
    labels: Tensor
    """(N,), with every class from 0 to K - 1 present."""
    scale: Scale
    normalise: bool = False
    unscaled: bool = False

    @cached_property
    def examples(self) -> Tensor:
        return self.place(self.embeddings)

    @cached_property
    def prototypes(self) -> Tensor:  # type: ignore[override]
        return class_means(self.examples, self.labels)

    @cached_property
    def shots(self) -> list[int]:  # type: ignore[override]
        return self.labels.bincount().tolist()
