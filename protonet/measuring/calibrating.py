"""Fits temperatures and the "far from every class" threshold on validation classes."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from torch import Tensor

from protonet.encoders.calibration import Scale, Scales
from protonet.measuring.evaluation import (
    Labelled,
    measure_distances,
    nearest_distances,
    nearest_shape,
    separation,
)
from protonet.method import METRICS, log_probabilities, true_class_loss, unit_length

_SHOTS = (1, 2, 3, 5, 10)
_FAIR_QUERIES_FLAGGED = 0.07
_EPISODES = 600


def calibrate(sets: Sequence[Labelled]) -> Scales:
    """Each set counts equally. One needs two classes of two examples at least."""
    normalised = [Labelled(unit_length(data.points), data.labels) for data in sets]
    return Scales(raw=_fit_scale(sets), normalised=_fit_scale(normalised))


def _fit_scale(sets: Sequence[Labelled]) -> Scale:
    measured = {
        shot: [measure_distances(data, shape, _EPISODES, seed=shot) for data, shape in shapes]
        for shot in _SHOTS
        if (
            shapes := [
                (data, shape) for data in sets if (shape := nearest_shape(data.labels, shot))
            ]
        )
    }

    def mean_separation(metric: str) -> float:
        runs = [run[metric] for runs in measured.values() for run in runs]
        return float(np.mean([separation(*nearest_distances(run)) for run in runs]))

    far_metric = max(METRICS, key=mean_separation)
    return Scale(
        shots=list(measured),
        temperatures={
            metric: [fit_temperature([run[metric] for run in runs]) for runs in measured.values()]
            for metric in METRICS
        },
        far_metric=far_metric,
        # The most varied set decides, so that no set's fair queries are flagged too often.
        far_distances=[max(_far(run[far_metric]) for run in runs) for runs in measured.values()],
    )


def fit_temperature(runs: Sequence[Tensor]) -> float:
    """The one that makes the true classes likeliest. Each run is (episodes, K, Q, K)."""

    def loss(log_temperature: float) -> float:
        log_p = (log_probabilities(run, math.exp(log_temperature)) for run in runs)
        return sum(true_class_loss(p).item() for p in log_p)

    # Bounded, as on classes that are never confused the best temperature would be 0.
    typical = math.log(max(runs[0].mean().item(), 1e-9))
    best = minimize_scalar(loss, bounds=(typical - 4.5, typical + 3), options={"xatol": 1e-3})
    return _rounded(math.exp(best.x))


def _far(distances: Tensor) -> float:
    members, _ = nearest_distances(distances)
    return _rounded(max(members.quantile(1 - _FAIR_QUERIES_FLAGGED).item(), 1e-9))


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")
