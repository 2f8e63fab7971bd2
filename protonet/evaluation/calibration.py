"""Fits temperatures and the threshold of "none of these" on validation classes."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor

from protonet.encoders.calibration import STRICTNESS, KindCalibration, ShotCalibration, Spread
from protonet.evaluation.scoring import (
    Episodes,
    LabelledEmbeddings,
    auroc,
    measure_episodes,
    nearest_distances,
    validation_shape,
)
from protonet.method import METRICS, log_probabilities, true_class_loss, unit_length

_SHOTS = (1, 2, 3, 5, 10)
_EPISODES = 600
CAUTION = 1.15
"""The likeliest temperature is raised by this factor, as real queries include outsiders. On the
validation sets it cuts those that pass at over 90% by up to a quarter, and the calibration error
stays at 0.02 or less. One-shot temperatures are cautious enough already."""

Runs = Sequence[Episodes]
"""One for each set."""


def calibrate(sets: Sequence[LabelledEmbeddings]) -> KindCalibration:
    """Each set counts equally. One needs two classes of two examples at least."""
    normalised = [LabelledEmbeddings(unit_length(data.points), data.labels) for data in sets]
    return KindCalibration(raw=_fit_by_shot(sets), normalised=_fit_by_shot(normalised))


def _fit_by_shot(sets: Sequence[LabelledEmbeddings]) -> ShotCalibration:
    measured = {}
    for shot in _SHOTS:
        shapes = [(data, validation_shape(data.labels, shot)) for data in sets]
        # Values fitted on other sets than their neighbours' would not lie on one curve.
        if all(shape for _, shape in shapes):
            measured[shot] = [
                measure_episodes(data, shape, _EPISODES, shot) for data, shape in shapes if shape
            ]
    runs = {m: [[run[m] for run in by_set] for by_set in measured.values()] for m in METRICS}
    fitted = {metric: _fit_metric(by_shot) for metric, by_shot in runs.items()}

    def mean_auroc(metric: str) -> float:
        listed = (run.distances for by_set in runs[metric] for run in by_set)
        return float(np.mean([auroc(*nearest_distances(run)) for run in listed]))

    far_metric = max(METRICS, key=mean_auroc)
    spread = fitted[far_metric][1]

    def far(strictness: float) -> list[float]:
        return [
            _rounded(_far(_scaled(by_set, spread, power), strictness))
            for by_set, power in zip(runs[far_metric], spread.far_powers, strict=True)
        ]

    widths = np.log(np.divide(far(STRICTNESS), far(0.3))) / (
        NormalDist().inv_cdf(0.3) - NormalDist().inv_cdf(STRICTNESS)
    )
    return ShotCalibration(
        shots=list(measured),
        temperatures={metric: temperatures for metric, (temperatures, _) in fitted.items()},
        far_metric=far_metric,
        far_distances=far(STRICTNESS),
        far_width=_rounded(float(widths.mean())),
        spreads={metric: spread for metric, (_, spread) in fitted.items()},
    )


def _fit_metric(by_shot: Sequence[Runs]) -> tuple[list[float], Spread]:
    """A typical task's temperatures, and how tasks differ. One shot, with no spread, is first."""
    seen = torch.cat([run.spreads for run in by_shot[-1]])
    spread = Spread(
        typical=_rounded(seen.mean().item()),
        least=_rounded(seen.quantile(0.01).item()),
        temperature_powers=[],
        far_powers=[],
    )
    temperatures = []
    for runs in by_shot:
        ratios = None if runs is by_shot[0] else [_ratios(run, spread) for run in runs]
        temperature, power = fit_temperature([run.distances for run in runs], ratios)
        temperatures.append(_rounded(temperature * CAUTION) if ratios else temperature)
        spread.temperature_powers.append(round(power, 3))
        spread.far_powers.append(_far_power(runs, spread) if ratios else 0)
    return temperatures, spread


def fit_temperature(
    runs: Sequence[Tensor], ratios: Sequence[Tensor] | None = None
) -> tuple[float, float]:
    """The temperature, and the power of `ratios`, that make the true classes likeliest.

    Each run is (episodes, K, Q, K), and its ratios are (episodes, 1, 1, 1).
    """
    # In float32 the optimiser's small steps would change nothing, and it would stay at its start.
    pairs = list(
        zip(runs, ratios or [torch.ones((), dtype=torch.float64)] * len(runs), strict=True)
    )

    def loss(values: np.ndarray) -> float:
        temperature, power = math.exp(values[0]), values[1]
        log_p = (log_probabilities(run.double(), temperature * r**power) for run, r in pairs)
        return sum(true_class_loss(p).item() for p in log_p)

    # Bounded, as on classes that are never confused the best temperature would be 0.
    typical = math.log(max(runs[0].mean().item(), 1e-9))
    bounds = [(typical - 4.5, typical + 3), (0, 1 if ratios else 0)]
    log_temperature, power = minimize(loss, [typical - 2, 0], bounds=bounds).x
    return _rounded(math.exp(log_temperature)), float(power)


def _far_power(runs: Runs, spread: Spread) -> float:
    """The one under which fewest outsiders pass. Squaring gives the hardest sets most say."""

    def passed(power: float) -> float:
        scaled = _scaled(runs, spread, power)
        far = _far(scaled, STRICTNESS)
        shares = ((nearest_distances(run)[1] <= far).double().mean().item() for run in scaled)
        return sum(share**2 for share in shares)

    return min((step / 20 for step in range(21)), key=passed)


def _far(runs: Sequence[Tensor], strictness: float) -> float:
    """The most varied set decides, so that no set's fair queries are flagged too often."""
    return max(nearest_distances(run)[0].quantile(1 - strictness).item() for run in runs)


def _scaled(runs: Runs, spread: Spread, power: float) -> list[Tensor]:
    return [run.distances / _ratios(run, spread) ** power for run in runs]


def _ratios(run: Episodes, spread: Spread) -> Tensor:
    return torch.from_numpy(spread.ratio(run.spreads.double().numpy()))[:, None, None, None]


def _rounded(value: float) -> float:
    return float(f"{max(value, 1e-9):.4g}")
