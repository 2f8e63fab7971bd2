"""Zero-shot learning: a class's prototype comes from a description, with no example.

Shapes are as in `method.py`, with A attributes.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import nll_loss

from protonet.method import log_probabilities, squared_euclidean, unit_length

_SHARED_DIMENSIONS = 96
_STEPS = 200


class ZeroShot(nn.Module):
    """Two linear maps into one space, as in the paper: g for attributes, a head for pictures."""

    temperature: Tensor

    def __init__(self, dimensions: int, attributes: int) -> None:
        super().__init__()
        self.head = nn.Linear(dimensions, _SHARED_DIMENSIONS)
        self.g = nn.Linear(attributes, _SHARED_DIMENSIONS)
        self.register_buffer("temperature", torch.ones(()))

    def prototypes(self, attributes: Tensor) -> Tensor:
        """c = g(v), at unit length.  (K, A) -> (K, 96)"""
        return unit_length(self.g(attributes))

    def forward(self, embeddings: Tensor, attributes: Tensor) -> Tensor:
        """From each picture to each described class.  (Q, D), (K, A) -> (Q, K)"""
        return squared_euclidean(self.head(embeddings), self.prototypes(attributes))


def learn(
    embeddings: Tensor, labels: Tensor, attributes: Tensor, penalty: float = 0.003
) -> ZeroShot:
    """On classes that have both pictures and attributes.  (N, D), (N,), (K, A)"""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        model = ZeroShot(embeddings.shape[1], attributes.shape[1])
    # Learned on standard scores, so that units do not matter.
    scores = [_Scores(embeddings), _Scores(attributes)]
    pictures, described = scores[0].of(embeddings), scores[1].of(attributes)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(_STEPS):
        loss = nll_loss(log_probabilities(model(pictures, described)), labels)
        optimiser.zero_grad()
        (loss + penalty * model.head.weight.square().sum()).backward()
        optimiser.step()
    for layer, score in zip((model.head, model.g), scores, strict=True):
        score.fold_into(layer)
    return model.requires_grad_(False)


class _Scores:
    def __init__(self, values: Tensor) -> None:
        spread = values.std(dim=0)
        # A column that never varies teaches nothing, and so must count for nothing.
        self.mean, self.gain = values.mean(dim=0), (1 / spread).where(spread > 1e-9, 0)

    def of(self, values: Tensor) -> Tensor:
        return (values - self.mean) * self.gain

    @torch.no_grad()
    def fold_into(self, layer: nn.Linear) -> None:
        layer.weight.mul_(self.gain)
        layer.bias.sub_(layer.weight @ self.mean)
