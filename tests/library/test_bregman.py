import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from protonet.bregman import DIVERGENCES, best_centre, l1, recluster, total_divergence
from protonet.method import cosine, log_probabilities, unit_length

seeds = st.integers(0, 10_000)
CLOSED_FORMS = {
    "euclidean": lambda z, c: (z - c) ** 2,
    "kl": special.kl_div,
    "itakura-saito": lambda z, c: z / c - np.log(z / c) - 1,
}
DENSITIES = {
    "euclidean": lambda z, mean: stats.norm.pdf(z, mean, np.sqrt(1 / 2)),
    "kl": stats.poisson.pmf,
    "itakura-saito": lambda z, mean: stats.expon.pdf(z, scale=mean),
}


def positive(seed, count):
    return torch.tensor(np.random.default_rng([seed, count]).uniform(0.2, 6, (count, 2)))


@pytest.mark.parametrize("name", DIVERGENCES)
@given(seed=seeds)
def test_the_gap_above_the_tangent_is_the_named_divergence(name, seed):
    z, c = positive(seed, 4), positive(seed, 3)
    expected = CLOSED_FORMS[name](z[:, None].numpy(), c.numpy()).sum(axis=-1)
    assert DIVERGENCES[name](z, c).numpy() == pytest.approx(expected)


@pytest.mark.parametrize("name", DIVERGENCES)
@given(seed=seeds)
def test_any_centre_is_worse_than_the_mean_by_its_divergence_from_it(name, seed):
    d, points, centres = DIVERGENCES[name], positive(seed, 5), positive(seed, 3)
    mean = points.mean(dim=0, keepdim=True)
    excess = total_divergence(points, centres, d) - total_divergence(points, mean, d)
    assert excess.numpy() == pytest.approx(5 * d(mean, centres)[0].numpy())
    assert best_centre(points, d).numpy() == pytest.approx(mean[0].numpy(), abs=1e-3)


@given(seeds)
def test_l1_wants_the_median_and_cosine_the_mean_direction(seed):
    points = positive(seed, 5)
    assert l1(points, points).numpy() == pytest.approx(cdist(points, points, "cityblock"))
    assert best_centre(points, l1).numpy() == pytest.approx(np.median(points, axis=0), abs=1e-3)
    direction = unit_length(unit_length(points).mean(dim=0)).numpy()
    assert unit_length(best_centre(points, cosine)).numpy() == pytest.approx(direction, abs=1e-3)


@pytest.mark.parametrize("name", DIVERGENCES)
@given(seed=seeds)
def test_bayes_rule_on_the_matching_family_is_the_softmax(name, seed):
    d, z, means = DIVERGENCES[name], positive(seed, 4).ceil(), positive(seed, 3)
    joint = DENSITIES[name](z[:, None].numpy(), means.numpy()).prod(axis=-1)
    expected = joint / joint.sum(axis=-1, keepdims=True)
    assert d.posterior(z, means).numpy() == pytest.approx(expected)
    assert log_probabilities(d(z, means)).exp().numpy() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "theta", "psi", "constant"),
    [
        ("euclidean", lambda mu: 2 * mu, lambda t: t**2 / 4, 0),
        ("kl", torch.log, torch.exp, 0),
        ("itakura-saito", lambda mu: -1 / mu, lambda t: -(-t).log(), -1),
    ],
)
def test_each_bowl_is_the_conjugate_of_its_familys_cumulant(name, theta, psi, constant):
    d, mu = DIVERGENCES[name], positive(0, 4)
    t = theta(mu).requires_grad_()
    assert torch.allclose(torch.autograd.grad(psi(t).sum(), t)[0], mu)
    assert torch.allclose(mu * t - psi(t), d.phi(mu) + constant)
    assert torch.allclose(d.slope(mu), t)


def test_rounds_of_reclustering_are_k_means():
    points, labels = positive(1, 30), torch.arange(30) % 3
    start = np.stack([points[labels == label].mean(dim=0) for label in range(3)])
    for _ in range(20):
        labels = recluster(points, labels, DIVERGENCES["euclidean"])
    assert labels.tolist() == KMeans(3, init=start, tol=0).fit_predict(points).tolist()
