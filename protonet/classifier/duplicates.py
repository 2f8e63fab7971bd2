"""Finds the points that are the same but for rounding."""

import numpy as np
from numpy.typing import NDArray


def unique_rows(points: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first of each set of identical points, and which of those each point is.

    Twins may differ by rounding, so they are found as neighbours along a random direction.
    """
    order = (points @ np.random.default_rng(0).standard_normal((points.shape[1],))).argsort()
    steps = np.linalg.norm(np.diff(points[order], axis=0), axis=1)
    groups = np.empty_like(order)
    groups[order] = np.r_[0, np.cumsum(steps > 1e-5 * np.linalg.norm(points, axis=1).max())]
    return np.unique(groups, return_index=True, return_inverse=True)[1:]
