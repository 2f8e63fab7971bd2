"""A support set's prototypes, and each metric's verdict on queries."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from protonet.encoders.calibration import STRICTNESS, Scale
from protonet.method import METRICS, Distance, class_means, log_probabilities, unit_length
from protonet.pictures.kind import Kind, foreign_kinds

_ROUNDING = 1e-5  # embeddings of one picture differ by less than this, from batch to batch


@dataclass(frozen=True)
class Verdict:
    """One metric's answer for Q queries."""

    nearest: Tensor
    """(Q, K): whether each class is the nearest. In a tie, several are."""
    distances: Tensor  # (Q, K)
    probabilities: Tensor  # (Q, K)
    temperature: float

    @property
    def winners(self) -> Tensor:
        """(Q,): the nearest class, or the first of those that tie."""
        return self.nearest.byte().argmax(dim=-1)

    def tied(self, query: int) -> list[int]:
        """The classes that tie for this query, if any do."""
        labels = self.nearest[query].nonzero()[:, 0].tolist()
        return labels if len(labels) > 1 else []


@dataclass(frozen=True, eq=False)
class Prototypes:
    """Verdicts need the prototypes and a few facts about the examples, but not the examples."""

    prototypes: Tensor  # (K, D)
    shots: list[int]
    spreads: dict[str, float]
    """By metric; see `spread`."""
    foreign: list[Kind | None]
    """For each class, a kind of picture that cannot belong to it."""
    scale: Scale
    normalise: bool
    unscaled: bool
    strictness: float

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
        fitted = self.fitted_temperature(metric, shots)
        temperature = 1.0 if self.unscaled else fitted
        least = distances.amin(dim=-1, keepdim=True)
        nearest = distances <= least + _ROUNDING * (least + fitted)
        return Verdict(
            nearest, distances, log_probabilities(distances, temperature).exp(), temperature
        )

    def fitted_temperature(self, metric: str, shots: Sequence[int]) -> float:
        """For classes of these sizes that spread as these do."""
        return float(self.scale.temperatures_for(metric, shots, self.spreads[metric]))

    def unfamiliar(self, verdicts: dict[str, Verdict], kinds: Sequence[Kind]) -> Tensor:
        """Whether each query is "none of these": far from every class, or foreign to it.  (Q,)"""
        metric = self.scale.far_metric
        far = torch.from_numpy(self.scale.far(self.shots, self.spreads[metric], self.strictness))
        foreign = torch.tensor([[kind == other for other in self.foreign] for kind in kinds])
        return ((verdicts[metric].distances > far) | foreign).all(dim=-1) & (self.strictness > 0)


@dataclass(frozen=True, eq=False)
class Support(Prototypes):
    """The prototypes, with the examples whose means they are."""

    embeddings: Tensor
    """(N, D), as the encoder gave them."""
    labels: Tensor
    """(N,), with every class from 0 to K - 1 present."""
    points: Tensor
    """(N + K, D): the examples as `place` gives them, then the prototypes."""
    kinds: Sequence[Kind]
    """Each example's kind of picture, or empty if those are not known."""

    @classmethod
    def of(
        cls,
        embeddings: Tensor,
        labels: Tensor,
        scale: Scale,
        normalise: bool = False,
        unscaled: bool = False,
        strictness: float = STRICTNESS,
        kinds: Sequence[Kind] = (),
    ) -> "Support":
        examples = _placed(embeddings, normalise)
        prototypes, shots = class_means(examples, labels), labels.bincount().tolist()
        members: list[list[Kind]] = [[] for _ in shots]
        for label, kind in zip(labels.tolist(), kinds, strict=False):
            members[label].append(kind)
        return cls(
            prototypes,
            shots,
            {name: float(spread(examples, labels, metric)) for name, metric in METRICS.items()},
            foreign_kinds(members),
            scale,
            normalise,
            unscaled,
            strictness,
            embeddings,
            labels,
            torch.cat([examples, prototypes]),
            kinds,
        )

    def without(self, example: int) -> "Support":
        """For a query that is one of the examples, and must not count towards its prototype."""
        kept = torch.arange(len(self.labels)) != example
        rules = self.scale, self.normalise, self.unscaled, self.strictness
        kinds = [kind for index, kind in enumerate(self.kinds) if index != example]
        return Support.of(self.embeddings[kept], self.labels[kept], *rules, kinds)

    @property
    def examples(self) -> Tensor:
        return self.points[: len(self.labels)]

    @property
    def nbytes(self) -> int:
        return self.embeddings.nbytes + self.points.nbytes + self.prototypes.nbytes


def spread(examples: Tensor, labels: Tensor, distance: Distance) -> Tensor:
    """The pooled variance within classes, under this distance.  (..., N, D), (N,) -> (...)"""
    prototypes = class_means(examples, labels)
    own = distance(examples[..., None, :], prototypes[..., labels, None, :])
    # Each prototype is drawn towards its examples, and so uses up one of them.
    return own.sum(dim=(-3, -2, -1)) / max(1, len(labels) - prototypes.shape[-2])


def _placed(embeddings: Tensor, normalise: bool) -> Tensor:
    return unit_length(embeddings.double()) if normalise else embeddings.double()
