"""The winner's lead over a rival, and what each example does to it."""

from dataclasses import dataclass
from typing import Self, TypedDict

import numpy as np
import torch
from torch import Tensor

from protonet.classifier.prototypes import Prediction, Prototypes, Support, Verdict
from protonet.method import METRICS


class Pull(TypedDict):
    """What leaving out one example would do."""

    pull: float | None
    """How much smaller the margin would be. None if the winner or the rival would be gone."""
    winner: int
    """The class that would then be nearest."""


@dataclass(frozen=True)
class Margin:
    """The query's distance from the rival, less its distance from the winner."""

    classifier: Prototypes
    metric: str
    winner: int
    rival: int
    point: Tensor
    """(D,): the query, from `Prototypes.transform`."""

    @classmethod
    def of(
        cls, classifier: Prototypes, prediction: Prediction, metric: str, rival: int | None = None
    ) -> Self:
        """The rival is the given class, else the other metric's winner, else the runner-up."""
        verdict = prediction.verdicts[metric]
        winner = int(verdict.winners)
        winners = (int(other.winners) for other in prediction.verdicts.values())
        choices = [rival, *winners, _nearest_but(verdict.distances[0], winner)]
        chosen = next(label for label in choices if label is not None and label != winner)
        return cls(classifier, metric, winner, chosen, prediction.point)

    @property
    def value(self) -> float:
        return float(self.at(self.point))

    def at(self, point: Tensor) -> Tensor:
        """Returns the margin that a query at this point would have.  (D,) -> ()"""
        distances = METRICS[self.metric](point[None], self._pair)[0]
        return distances[1] - distances[0]

    def winner_at(self, point: Tensor) -> int:
        return int(self.classifier.verdicts(point[None])[self.metric].winners)

    def direction(self) -> Tensor:
        """Returns the way in which the margin grows, halfway between the two prototypes.  (D,)

        The Euclidean margin is linear, so for it this is the same everywhere.
        """
        with torch.enable_grad():
            halfway = self._pair.mean(dim=0).requires_grad_()
            return torch.autograd.grad(self.at(halfway), halfway)[0]

    @property
    def _pair(self) -> Tensor:
        return self.classifier.prototypes[[self.winner, self.rival]]


def pulls(margin: Margin, support: Support) -> list[Pull]:
    """Returns each example's exact pull. Leaving one out moves only its own class's prototype."""
    distance, labels, query = METRICS[margin.metric], support.labels, margin.point[None]
    shots = torch.tensor(support.shots)[labels]
    sums = support.prototypes[labels] * shots[:, None] - support.examples
    moved = distance(query, sums / (shots[:, None] - 1).clamp(min=1))[0]
    moved = moved.where(shots > 1, torch.inf)  # a class is gone with its only example
    now = distance(query, support.prototypes)[0]
    side = (labels == margin.winner).double() - (labels == margin.rival).double()
    changes = (side * (moved - now[labels])).where(side != 0, 0)

    # Of the classes that stay put, only the nearest can win.
    still = torch.where(labels == margin.winner, _nearest_but(now, margin.winner), margin.winner)
    contenders = torch.stack([labels, still], dim=-1)
    temperature = support.fitted_temperature(margin.metric, support.shots)
    nearest = Verdict.from_distances(torch.stack([moved, now[still]], dim=-1), temperature).nearest
    winners = contenders.where(nearest, len(now)).amin(dim=-1)
    return [
        {"pull": change if np.isfinite(change) else None, "winner": winner}
        for change, winner in zip(changes.tolist(), winners.tolist(), strict=True)
    ]


def strongest(found: list[Pull], winner: int) -> list[int]:
    """Ranks the examples that matter: those that would flip the verdict, then by their pull."""
    sizes = [np.inf if pull["pull"] is None else abs(pull["pull"]) for pull in found]
    keys = [(pull["winner"] != winner, size) for pull, size in zip(found, sizes, strict=True)]
    return sorted((n for n, key in enumerate(keys) if any(key)), key=keys.__getitem__, reverse=True)


def _nearest_but(distances: Tensor, label: int) -> int:
    return next(other for other in distances.argsort(stable=True).tolist() if other != label)
