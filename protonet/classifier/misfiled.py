"""Finds examples that look far more like another class than like the rest of their own."""

import math
from statistics import NormalDist

import torch
from torch import Tensor

from protonet.classifier.leave_one_out import left_out_distances
from protonet.classifier.prototypes import Support
from protonet.method import squared_euclidean

_LEAST_RATIO = 1.6  # chosen on validation classes, with `benchmarks/misfiled.py`


def misfits(support: Support) -> tuple[Tensor, Tensor]:
    """Returns how badly each example fits its class, and the nearest other class.  (N,), (N,)

    A misfit is the logarithm of the squared distance to the mean of the example's classmates, over
    that to the other class's prototype. It is NaN for a class's only example.
    """
    labels, shots = support.labels, torch.tensor(support.shots, dtype=torch.float64)
    distances = left_out_distances(support.examples, labels, support.prototypes, squared_euclidean)
    distances += 1e-6 * support.fitted_temperature("euclidean", support.shots)  # for exact copies
    own = distances.gather(1, labels[:, None])[:, 0]
    other, rivals = distances.scatter(1, labels[:, None], math.inf).min(dim=1)
    # A mean of n examples seems 1 + 1 / n times too far. That must not count against a small class.
    allowance = (1 + 1 / (shots[labels] - 1)) / (1 + 1 / shots[rivals])
    return (own / other / allowance.clamp(min=1)).log(), rivals


def misfiled(support: Support) -> list[tuple[int, int]]:
    """Returns each doubtful example's index and the class that it resembles, the worst first.

    Its misfit must be large, and more likely a mistake than luck. Say that the examples' misfits
    are normal, around -m with variance v, and a misfiled picture's around +m. Then a misfit of x
    multiplies the odds of a mistake by exp(2 m x / v), and those odds start at 1 in N. So nothing
    is said where classes overlap, and more is asked of one among many.
    """
    scores, rivals = misfits(support)
    scored = scores[~scores.isnan()]
    if not len(scored):
        return []
    # Medians estimate m and v, so that the mistakes themselves do not sway them.
    middle = scored.quantile(0.5)
    variance = ((scored - middle).abs().quantile(0.5) / NormalDist().inv_cdf(0.75)) ** 2
    likely = -2 * middle * scores > variance * math.log(len(scored))
    doubtful = (likely & (scores > math.log(_LEAST_RATIO))).nonzero()[:, 0]
    worst_first = doubtful[scores[doubtful].argsort(descending=True, stable=True)]
    return list(zip(worst_first.tolist(), rivals[worst_first].tolist(), strict=True))
