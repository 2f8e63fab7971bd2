"""t-SNE (van der Maaten and Hinton, 2008): a flat map that keeps near neighbours together.

scikit-learn's takes 250 steps at least, even from a layout that is all but right. This one stops
when the map has settled, which after one new example is within milliseconds.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from protonet.explain.projection import Positions

Pairs = NDArray[np.float32]
"""(P, P): a number for each pair of points."""

_MOST_STEPS = 300
_SPRING = 1e-3  # a faint pull to the middle, or separate clusters would drift apart for ever


def tsne(
    distances: Positions, start: Positions, perplexity: float, settled: float = 1e-8
) -> Positions:
    """From squared distances, (P, P), and a first layout that is not much less than 1 across.

    It stops at a step that lowers the cost by less than the share `settled`.
    """
    p = neighbour_probabilities(distances, perplexity)
    # Points that start in one place, or in one line, would stay there.
    nudge = np.random.default_rng(0).normal(0, 1e-3 * start.std(), start.shape)
    first = (start - start.mean(axis=0) + nudge).ravel()

    def cost(flat: Positions) -> tuple[float, Positions]:
        layout = flat.reshape(-1, 2)
        value, gradient = divergence(layout, p)
        spring = _SPRING / p.size * layout
        return value + float(np.vdot(spring, layout)), (gradient + 2 * spring).ravel()

    limits = {"ftol": settled, "gtol": 0, "maxiter": _MOST_STEPS}
    return minimize(cost, first, method="L-BFGS-B", jac=True, options=limits).x.reshape(-1, 2)


def large_tsne(points: Positions, perplexity: float) -> Positions:
    """Barnes and Hut's approximation, which needs no table of all pairs.  (P, D) -> (P, 2)"""
    from sklearn.manifold import TSNE  # a second of imports that the page never needs

    model = TSNE(
        perplexity=perplexity, early_exaggeration=4, max_iter=500, angle=0.8, random_state=0
    )
    return model.fit_transform(points.astype(np.float32)).astype(float)


def neighbour_probabilities(distances: Positions, perplexity: float) -> Pairs:
    """Each point picks a neighbour by a softmax of distance, as wide as gives the perplexity."""
    count = len(distances)
    others = distances + np.diag(np.full(count, np.inf))
    # Beyond three times the perplexity, a neighbour's chance is next to nothing.
    reach = min(count - 1, int(3 * perplexity) + 1)
    nearest = others.argpartition(reach - 1)[:, :reach]
    near = np.take_along_axis(others, nearest, axis=1)
    near -= near.min(axis=1, keepdims=True)
    near = (near / (near.mean(axis=1, keepdims=True) + 1e-300)).astype(np.float32)

    sharpness = np.ones((count, 1), dtype=np.float32)
    for halving in range(16):  # bisection on its logarithm
        energies = np.minimum(near * sharpness, 60)
        weights = np.exp(-energies)
        total = weights.sum(axis=1, keepdims=True)
        entropy = np.log(total) + np.vecdot(weights, energies)[:, None] / total
        sharpness *= np.exp(np.sign(entropy - np.log(perplexity)) * 8 / 2**halving)
    p = np.zeros((count, count), dtype=np.float32)
    np.put_along_axis(p, nearest, weights / total, axis=1)
    return (p + p.T) / (2 * count)


def divergence(layout: Positions, p: Pairs) -> tuple[float, Positions]:
    """The sum of p log(p / q), less a constant, and its gradient for the layout."""
    # In place, as fresh (P, P) arrays would cost more than the arithmetic.
    y = layout.astype(np.float32)
    across, down = (np.subtract.outer(axis, axis) for axis in y.T.copy())
    spread = np.square(across, out=across)
    spread += np.square(down, out=down)
    spread += 1
    attraction = np.vecdot(p, np.log(spread, out=down)).sum(dtype=float)
    closeness = np.reciprocal(spread, out=spread)  # q, before it is scaled to sum to 1
    np.fill_diagonal(closeness, 0)
    total = float(closeness.sum(axis=1).sum(dtype=float))
    pull = np.multiply(closeness, -1 / total, out=down)
    pull += p
    pull *= closeness
    gradient = 4 * (pull.sum(axis=1, keepdims=True) * y - pull @ y)
    return attraction + np.log(total), gradient
