"""What an encoder needs to give comparable probabilities and to say "none of these"."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, Field

from protonet.images.kind import Kind

Finite = Annotated[float, Field(allow_inf_nan=False)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]

STRICTNESS = 0.08
"""The default share of true members to call "none of these". They lie beyond `far_distances`."""


class Spread(BaseModel):
    """How a scale follows a task's spread: how far its examples lie from their prototypes.

    A value is multiplied by (spread / typical) ** power. The powers are fitted for each number of
    shots. They are small where there are few examples, as those say little about the spread.
    """

    typical: Positive
    least: Positive
    """A smaller spread counts as this one: near copies of a picture say nothing of new ones."""
    temperature_powers: list[Finite]
    far_powers: list[Finite]

    def ratio(self, spread: ArrayLike) -> NDArray[np.float64]:
        return np.maximum(spread, self.least) / self.typical


class ShotCalibration(BaseModel):
    """Values fitted on validation classes, for each of a few numbers of shots."""

    shots: list[int]
    temperatures: dict[str, list[Positive]]
    far_metric: str
    """The metric that best told outsiders from members."""
    far_distances: list[Positive]
    far_width: Positive = 0.3
    """The standard deviation of the logarithm of a member's distance."""
    spreads: dict[str, Spread] = {}
    """By metric. Without one, the values are the same for every task."""

    def temperature(self, metric: str, shots: int | Sequence[int]) -> float:
        """For a task of typical spread. One serves all classes, so the nearest is the likeliest."""
        if metric not in self.temperatures:
            return 1.0  # the paper's, for a metric that is newer than the encoder
        return self._at(shots, self.temperatures[metric])

    def temperatures_for(
        self, metric: str, shots: Sequence[int], spreads: ArrayLike
    ) -> NDArray[np.float64]:
        """For each of some tasks with classes of these sizes.  (...) -> (...)"""
        usual = np.full(np.shape(spreads), self.temperature(metric, shots))
        if follow := self.spreads.get(metric):
            return usual * follow.ratio(spreads) ** self._at(shots, follow.temperature_powers)
        return usual

    def far(
        self, shots: Sequence[int], spreads: ArrayLike, strictness: float
    ) -> NDArray[np.float64]:
        """For each class, the distance beyond which a query is unlike it.  (...) -> (..., K)"""
        far = np.full(np.shape(spreads), self._at(shots, self.far_distances))
        if follow := self.spreads.get(self.far_metric):
            far = far * follow.ratio(spreads) ** self._at(shots, follow.far_powers)
        # A mean of n examples is itself off by 1 / n of the spread, which adds to every distance.
        noise = 1 + 1 / np.asarray(shots)
        return far[..., None] * noise / noise.mean() * self._leniency(strictness)

    def _leniency(self, strictness: float) -> float:
        if not strictness:
            return np.inf
        quantile = NormalDist(sigma=self.far_width).inv_cdf
        return float(np.exp(quantile(STRICTNESS) - quantile(strictness)))

    def _at(self, shots: int | Sequence[int], values: list[float]) -> float:
        # The error of a mean of n examples goes as 1 / n, so that is the axis to interpolate on.
        fitted_at = 1 / np.array(self.shots[::-1])
        return float(np.interp(np.mean(1 / np.asarray(shots)), fitted_at, values[::-1]))


class KindCalibration(BaseModel):
    raw: ShotCalibration
    normalised: ShotCalibration


Calibration = dict[Kind, KindCalibration]
"""Each kind of picture spreads differently under one encoder. The first kind is its own."""
