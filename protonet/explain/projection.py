"""Flat pictures of many dimensions: PCA, how to turn one, and how much each keeps."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orthogonal_procrustes

Positions = NDArray[np.float64]
"""(P, 2), unless it says otherwise."""


def principal_axes(points: Positions) -> Positions:
    """The two directions along which the points spread most.  (P, D) -> (D, 2)"""
    axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False).Vh[:2].T
    return np.pad(axes, ((0, 0), (0, 2 - axes.shape[1])))


def principal_components(points: Positions) -> Positions:
    """PCA: the points' shadow on their principal axes.  (P, D) -> (P, 2)"""
    return (points - points.mean(axis=0)) @ principal_axes(points)


def to_landscape(positions: Positions) -> Positions:
    """Turned so as to be as low as it can, since a screen is wider than it is high."""
    turns = np.exp(1j * np.radians(np.arange(0, 180, 2)))
    turned = turns[:, None] * (positions @ [1, 1j])
    lowest = turned[np.ptp(turned.imag, axis=1).argmin()]
    return np.column_stack([lowest.real, lowest.imag])


def aligned(positions: Positions, known: NDArray[np.bool_], earlier: Positions) -> Positions:
    """Turned, mirrored and shifted, so that the `known` lie as near as they can to `earlier`."""
    centred = positions - positions[known].mean(axis=0)
    turn, _ = orthogonal_procrustes(centred[known], earlier - earlier.mean(axis=0))
    return centred @ turn + earlier.mean(axis=0)


def neighbours(distances: Positions, count: int) -> NDArray[np.intp]:
    """Each point's nearest others.  (P, P) -> (P, count)"""
    return (distances + np.diag(np.full(len(distances), np.inf))).argsort()[:, :count]


def neighbours_kept(true: Positions, drawn: Positions, count: int) -> float:
    """The share of each point's nearest others that are so in the picture too.  Both (P, P)"""
    really, seemingly = neighbours(true, count), neighbours(drawn, count)
    return float((really[:, :, None] == seemingly[:, None, :]).any(axis=-1).mean())
