"""Against scikit-learn's t-SNE."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.spatial.distance import pdist, squareform
from scipy.special import softmax
from scipy.stats import entropy
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE, trustworthiness

from protonet.explain.projection import principal_components
from protonet.explain.tsne import divergence, neighbour_probabilities, tsne

rngs = st.integers(0, 2**32).map(np.random.default_rng)


def squared_distances(points):
    return squareform(pdist(points, "sqeuclidean"))


def plain_probabilities(distances, perplexity):
    def conditional(row):
        sharpness = brentq(lambda b: entropy(softmax(-b * row)) - np.log(perplexity), 1e-9, 1e4)
        return softmax(-sharpness * row)

    p = np.array([conditional(row) for row in distances + np.diag([np.inf] * len(distances))])
    return (p + p.T) / (2 * len(p))


def plain_divergence(layout, p):
    apart = ~torch.eye(len(p), dtype=torch.bool)
    closeness = 1 / (1 + (layout[:, None] - layout).square().sum(dim=-1)[apart])
    p = torch.tensor(p).double()[apart]
    return (p.xlogy(p) - p * (closeness / closeness.sum()).log()).sum()


@given(rngs, st.integers(6, 40), st.sampled_from([1e-3, 1, 1e3]))
def test_neighbour_probabilities_follow_their_definition_at_any_scale(rng, count, scale):
    distances, perplexity = squared_distances(rng.normal(size=(count, 8))), count / 3
    expected = plain_probabilities(distances, perplexity)
    found = neighbour_probabilities(scale * distances, perplexity)
    assert found == pytest.approx(expected, abs=0.01 * expected.max())


@given(rngs, st.integers(4, 40))
def test_the_gradient_is_that_of_the_divergence_written_plainly(rng, count):
    p = neighbour_probabilities(squared_distances(rng.normal(size=(count, 8))), 2)
    layout = torch.tensor(3 * rng.normal(size=(count, 2)), requires_grad=True)
    (expected := plain_divergence(layout, p)).backward()
    value, gradient = divergence(layout.detach().numpy(), p)
    assert value + (p[p > 0] * np.log(p[p > 0])).sum() == pytest.approx(expected.item(), abs=1e-4)
    assert gradient == pytest.approx(layout.grad.numpy(), abs=1e-5)


@pytest.mark.parametrize(("count", "perplexity"), [(30, 10), (100, 5), (300, 30)])
def test_the_settled_map_is_as_good_as_scikit_learns(count, perplexity):
    points = load_digits().data[:count]
    distances, start = squared_distances(points), principal_components(points)
    ours = tsne(distances, start / start[:, 0].std(), perplexity)
    theirs = TSNE(perplexity=perplexity, random_state=0).fit_transform(points)
    p = neighbour_probabilities(distances, perplexity)
    assert divergence(ours, p)[0] < divergence(theirs, p)[0] + 0.05
    assert trustworthiness(points, ours) > trustworthiness(points, theirs) - 0.01
