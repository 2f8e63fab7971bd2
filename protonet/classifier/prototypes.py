"""A support set's prototypes, and each metric's verdict on queries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypedDict

import torch
from torch import Tensor

from protonet.data.settings import DEFAULTS, Settings
from protonet.encoders.calibration import ShotCalibration
from protonet.encoders.encoder import Embedding, stack
from protonet.images.kind import Kind, foreign_kinds
from protonet.method import METRICS, Distance, class_means, log_probabilities, unit_length

_ROUNDING = 1e-5  # distances that differ by less than this share are a tie


class VerdictResult(TypedDict):
    """One metric's answer for one query, as plain values. Classes go by their labels."""

    winner: int
    tied: list[int]
    """All the nearest classes, if there are several."""
    distances: list[float]
    probabilities: list[float]
    temperature: float


@dataclass(frozen=True)
class Verdict:
    """One metric's answer for Q queries."""

    nearest: Tensor
    """(Q, K): whether each class is the nearest. In a tie, several are."""
    distances: Tensor  # (Q, K)
    probabilities: Tensor  # (Q, K)
    temperature: float

    @classmethod
    def from_distances(cls, distances: Tensor, temperature: float, unscaled: bool = False) -> Self:
        least, used = distances.amin(dim=-1, keepdim=True), 1.0 if unscaled else temperature
        nearest = distances <= least + _ROUNDING * (least + temperature)
        return cls(nearest, distances, log_probabilities(distances, used).exp(), used)

    @property
    def winners(self) -> Tensor:
        """Returns the nearest class, or the first of those that tie.  (Q,)"""
        return self.nearest.byte().argmax(dim=-1)

    def row(self, query: int) -> "Verdict":
        one = slice(query, query + 1)
        return Verdict(
            self.nearest[one], self.distances[one], self.probabilities[one], self.temperature
        )

    def result(self) -> VerdictResult:
        """Returns the answer for the first query."""
        labels = self.nearest[0].nonzero()[:, 0].tolist()
        return {
            "winner": labels[0],
            "tied": labels if len(labels) > 1 else [],
            "distances": self.distances[0].tolist(),
            "probabilities": self.probabilities[0].tolist(),
            "temperature": self.temperature,
        }


@dataclass(frozen=True)
class Prediction:
    """Every metric's verdict on one query."""

    point: Tensor
    """(D,): the query, from `Prototypes.transform`."""
    verdicts: dict[str, Verdict]
    unfamiliar: bool
    """Whether the query is "none of these"."""

    @property
    def winner(self) -> int:
        """Returns the Euclidean verdict."""
        return int(self.verdicts["euclidean"].winners)

    @property
    def disputed(self) -> bool:
        """Says whether each metric has one winner, and those differ. A tie is no disagreement."""
        nearest = torch.cat([self.verdicts[metric].nearest for metric in ("euclidean", "cosine")])
        return int(nearest.sum()) == int(nearest.any(dim=0).sum()) == 2


@dataclass(frozen=True, eq=False)
class Prototypes:
    """A fitted classifier: the prototypes, and the few facts that verdicts need beside them."""

    prototypes: Tensor  # (K, D)
    shots: list[int]
    spreads: dict[str, float]
    """The examples' `spread` under each metric."""
    foreign: list[Kind | None]
    """For each class, a kind of picture that cannot belong to it."""
    calibration: ShotCalibration
    settings: Settings

    @property
    def noise(self) -> Tensor:
        """Returns s² / n: each prototype's expected squared distance from its true centre.  (K,)"""
        return self.spreads["euclidean"] / torch.tensor(self.shots, dtype=torch.float64)

    @property
    def far(self) -> Tensor:
        """Returns the distance, under `far_metric`, beyond which a query is unlike each class."""
        spread = self.spreads[self.calibration.far_metric]
        return torch.from_numpy(self.calibration.far(self.shots, spread, self.settings.strictness))

    def predict(self, queries: Sequence[Embedding]) -> list[Prediction]:
        """Judges the queries. The page, the room, the commands and Python all call this."""
        if not queries:
            return []
        points = self.transform(stack(queries))
        verdicts = self.verdicts(points)
        unfamiliar = self.unfamiliar(verdicts, [query.kind for query in queries]).tolist()
        return [
            Prediction(point, {metric: v.row(n) for metric, v in verdicts.items()}, unfamiliar[n])
            for n, point in enumerate(points)
        ]

    def transform(self, embeddings: Tensor) -> Tensor:
        """Returns embeddings as points of the space in which the decision is made."""
        return _transformed(embeddings, self.settings.normalise)

    def verdicts(self, queries: Tensor) -> dict[str, Verdict]:
        """Returns each metric's verdict.  `queries` is (Q, D), from `transform`."""
        return {
            metric: self.verdict(metric, distance(queries, self.prototypes), self.shots)
            for metric, distance in METRICS.items()
        }

    def verdict(self, metric: str, distances: Tensor, shots: list[int]) -> Verdict:
        return Verdict.from_distances(
            distances, self.fitted_temperature(metric, shots), self.settings.unscaled
        )

    def fitted_temperature(self, metric: str, shots: Sequence[int]) -> float:
        """Returns the temperature for classes of these sizes, at this set's spread."""
        return float(self.calibration.temperatures_for(metric, shots, self.spreads[metric]))

    def unfamiliar(self, verdicts: dict[str, Verdict], kinds: Sequence[Kind]) -> Tensor:
        """Returns whether each query is far from, or foreign to, every class.  (Q,)"""
        far = verdicts[self.calibration.far_metric].distances > self.far
        foreign = torch.tensor([[kind == other for other in self.foreign] for kind in kinds])
        return (far | foreign).all(dim=-1) & (self.settings.strictness > 0)


@dataclass(frozen=True, eq=False)
class Support(Prototypes):
    """The prototypes, with the examples whose means they are."""

    embeddings: Tensor
    """(N, D), as the encoder gave them."""
    labels: Tensor
    """(N,), with every class from 0 to K - 1 present."""
    points: Tensor
    """(N + K, D): the examples as `transform` gives them, then the prototypes."""
    kinds: Sequence[Kind]
    """Each example's kind of picture, or empty if those are not known."""

    @classmethod
    def fit(
        cls,
        embeddings: Tensor,
        labels: Tensor,
        calibration: ShotCalibration,
        settings: Settings = DEFAULTS,
        kinds: Sequence[Kind] = (),
    ) -> Self:
        examples = _transformed(embeddings, settings.normalise)
        prototypes, shots = class_means(examples, labels), labels.bincount().tolist()
        members: list[list[Kind]] = [[] for _ in shots]
        for label, kind in zip(labels.tolist(), kinds, strict=False):
            members[label].append(kind)
        return cls(
            prototypes,
            shots,
            {name: float(spread(examples, labels, metric)) for name, metric in METRICS.items()},
            foreign_kinds(members),
            calibration,
            settings,
            embeddings,
            labels,
            torch.cat([examples, prototypes]),
            kinds,
        )

    def without(self, example: int | None) -> "Support":
        """Leaves out an example that is the query. A class keeps its only example."""
        if example is None or self.shots[self.labels[example]] == 1:
            return self
        kept = torch.arange(len(self.labels)) != example
        kinds = [kind for index, kind in enumerate(self.kinds) if index != example]
        return self.fit(
            self.embeddings[kept], self.labels[kept], self.calibration, self.settings, kinds
        )

    @property
    def examples(self) -> Tensor:
        return self.points[: len(self.labels)]

    @property
    def nbytes(self) -> int:
        return self.embeddings.nbytes + self.points.nbytes + self.prototypes.nbytes


def spread(examples: Tensor, labels: Tensor, distance: Distance) -> Tensor:
    """Returns the pooled variance within classes, under this distance.

    (..., N, D), (N,) -> (...)
    """
    prototypes = class_means(examples, labels)
    own = distance(examples[..., None, :], prototypes[..., labels, None, :])
    # Each prototype is drawn towards its examples, and so uses up one of them.
    return own.sum(dim=(-3, -2, -1)) / max(1, len(labels) - prototypes.shape[-2])


def _transformed(embeddings: Tensor, normalise: bool) -> Tensor:
    return unit_length(embeddings.double()) if normalise else embeddings.double()
