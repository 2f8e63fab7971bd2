"""A support set's prototypes, and each metric's verdict on queries."""

from dataclasses import dataclass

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


@dataclass(frozen=True, eq=False)
class Prototypes:
    """Verdicts need the prototypes and how many examples made each, but not the examples."""

    prototypes: Tensor  # (K, D)
    shots: list[int]
    scale: Scale
    normalise: bool
    unscaled: bool

    def place(self, embeddings: Tensor) -> Tensor:
        """Embeddings as points of the space in which the decision is made."""
        return _placed(embeddings, self.normalise)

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
class Support(Prototypes):
    """The prototypes, with the examples whose means they are."""

    embeddings: Tensor
    """(N, D), as the encoder gave them."""
    labels: Tensor
    """(N,), with every class from 0 to K - 1 present."""
    points: Tensor
    """(N + K, D): the examples as `place` gives them, then the prototypes."""

    @classmethod
    def of(
        cls,
        embeddings: Tensor,
        labels: Tensor,
        scale: Scale,
        normalise: bool = False,
        unscaled: bool = False,
    ) -> "Support":
        examples = _placed(embeddings, normalise)
        prototypes, shots = class_means(examples, labels), labels.bincount().tolist()
        points = torch.cat([examples, prototypes])
        return cls(prototypes, shots, scale, normalise, unscaled, embeddings, labels, points)

    @property
    def examples(self) -> Tensor:
        return self.points[: len(self.labels)]

    @property
    def nbytes(self) -> int:
        return self.embeddings.nbytes + self.points.nbytes + self.prototypes.nbytes


def _placed(embeddings: Tensor, normalise: bool) -> Tensor:
    return unit_length(embeddings.double()) if normalise else embeddings.double()
