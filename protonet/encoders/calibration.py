"""What an encoder needs to give comparable probabilities and to say "far from every class"."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, Field

from protonet.pictures.kind import Kind

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Scale(BaseModel):
    """Values fitted on validation classes, for each of a few numbers of shots."""

    shots: list[int]
    temperatures: dict[str, list[Positive]]
    far_metric: str
    """The metric that best told outsiders from members."""
    far_distances: list[Positive]

    def temperature(self, metric: str, shots: int | Sequence[int]) -> float:
        """For classes of these sizes; one temperature, so that the nearest stays the likeliest."""
        if metric not in self.temperatures:
            return 1.0  # the paper's, for a metric that is newer than the encoder
        return float(self._at(np.mean(1 / np.asarray(shots)), self.temperatures[metric]))

    def far(self, shots: Sequence[int]) -> NDArray[np.float64]:
        """For each class, the distance beyond which a query is unlike it."""
        return self._at(1 / np.asarray(shots), self.far_distances)

    def _at(self, inverse_shots: ArrayLike, values: list[float]) -> NDArray[np.float64]:
        # The error of a mean of n examples goes as 1 / n, so that is the axis to interpolate on.
        fitted_at = 1 / np.array(self.shots[::-1])
        return np.asarray(np.interp(np.asarray(inverse_shots), fitted_at, values[::-1]))


class Scales(BaseModel):
    raw: Scale
    normalised: Scale


Calibration = dict[Kind, Scales]
"""Drawings and photos spread differently under one encoder. The first kind is its own."""
