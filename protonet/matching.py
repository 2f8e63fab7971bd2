"""Rivals that keep every example: Matching Networks (Vinyals et al., 2016), nearest neighbour.

Each is shaped like `method.episode_distances`: (..., K, S, D), (..., K, Q, D) -> (..., K, Q, K)
"""

from torch import Tensor

from protonet.method import Distance, log_probabilities, true_class_loss


def matching_distances(
    support: Tensor, queries: Tensor, distance: Distance, temperature: float | Tensor = 1.0
) -> Tensor:
    """Returns -log p(class): a softmax over single examples, summed per class."""
    attention = log_probabilities(_to_examples(support, queries, distance), temperature)
    return -attention.unflatten(-1, support.shape[-3:-1]).logsumexp(dim=-1)


def matching_loss(
    support: Tensor, queries: Tensor, distance: Distance, temperature: float | Tensor = 1.0
) -> Tensor:
    """Returns the mean of -log p(true class).  (..., K, S, D), (..., K, Q, D) -> ()"""
    return true_class_loss(-matching_distances(support, queries, distance, temperature))


def nearest_neighbour(support: Tensor, queries: Tensor, distance: Distance) -> Tensor:
    """Returns the distance to each class's nearest example."""
    return _to_examples(support, queries, distance).unflatten(-1, support.shape[-3:-1]).amin(dim=-1)


def _to_examples(support: Tensor, queries: Tensor, distance: Distance) -> Tensor:
    """Returns the distances to single examples.  (..., K, Q, K * S)"""
    distances = distance(queries.flatten(-3, -2), support.flatten(-3, -2))
    return distances.unflatten(-2, queries.shape[-3:-1])
