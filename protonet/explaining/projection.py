"""Ways to flatten many dimensions into two, and how much each keeps."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orthogonal_procrustes

Positions = NDArray[np.float64]
"""(P, 2), unless it says otherwise."""


def tsne(distances: Positions, start: Positions, perplexity: float, exaggeration: int) -> Positions:
    """From squared distances, (P, P), and a first layout."""
    from sklearn.manifold import TSNE  # a second of imports that a verdict must not wait for

    # Points that start in one place, or in one line, would stay there.
    nudge = np.random.default_rng(0).normal(0, 1e-3 * start.std(), start.shape)
    model = TSNE(
        perplexity=perplexity,
        early_exaggeration=exaggeration,
        # The default, 50 at least, throws a handful of points about.
        learning_rate=max(len(start) / 12, 0.5),
        max_iter=300 if exaggeration == 1 else 500,
        metric="precomputed",
        init=start + nudge,
        method="exact" if len(start) < 200 else "barnes_hut",
    )
    # scikit-learn squares them again.
    return np.asarray(model.fit_transform(np.sqrt(distances / distances.max())), dtype=np.float64)


def principal_axes(points: Positions) -> Positions:
    """The two directions along which the points spread most.  (P, D) -> (D, 2)"""
    axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False).Vh[:2].T
    return np.pad(axes, ((0, 0), (0, 2 - axes.shape[1])))


def principal_components(points: Positions) -> Positions:
    """PCA: the points' shadow on their principal axes.  (P, D) -> (P, 2)"""
    return (points - points.mean(axis=0)) @ principal_axes(points)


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
