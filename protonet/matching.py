"""Matching Networks (Vinyals et al., 2016), the method that the paper compares with."""

from torch import Tensor

from protonet.method import Distance, log_probabilities


def matching_distances(
    support: Tensor, queries: Tensor, distance: Distance, temperature: float | Tensor = 1.0
) -> Tensor:
    """-log p(class): a softmax over single examples, summed per class.

    Shaped like `method.episode_distances`: (..., K, S, D), (..., K, Q, D) -> (..., K, Q, K)
    """
    way = support.shape[-3]
    to_examples = distance(queries.flatten(-3, -2), support.flatten(-3, -2))
    attention = log_probabilities(to_examples, temperature)
    return -attention.unflatten(-1, (way, -1)).logsumexp(dim=-1).unflatten(-2, (way, -1))


def matching_loss(
    support: Tensor, queries: Tensor, distance: Distance, temperature: float | Tensor = 1.0
) -> Tensor:
    """The mean of -log p(true class).  (..., K, S, D), (..., K, Q, D) -> ()"""
    surprise = matching_distances(support, queries, distance, temperature)
    return surprise.diagonal(dim1=-3, dim2=-1).mean()
