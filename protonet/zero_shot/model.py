"""Zero-shot learning: a class's prototype comes from a description, with no example.

Shapes are as in `method.py`, with A attributes. The paper learns its two maps by gradient
descent. Least squares did better on validation classes, and has one exact answer.
"""

import torch
from torch import Tensor, nn

from protonet.method import class_means, squared_euclidean, unit_length

_PENALTY = 3


class ZeroShot(nn.Module):
    """Two linear maps into one space, as in the paper: g for attributes, a head for pictures."""

    temperature: Tensor

    def __init__(self, dimensions: int, attributes: int) -> None:
        super().__init__()
        self.head = nn.Linear(dimensions, dimensions)
        self.g = nn.Linear(attributes, dimensions)
        self.register_buffer("temperature", torch.ones(()))
        self.requires_grad_(False)

    def prototypes(self, attributes: Tensor) -> Tensor:
        """c = g(v), at unit length.  (K, A) -> (K, D)"""
        return unit_length(self.g(attributes))

    def forward(self, embeddings: Tensor, attributes: Tensor) -> Tensor:
        """From each picture to each described class.  (Q, D), (K, A) -> (Q, K)"""
        return squared_euclidean(self.head(embeddings), self.prototypes(attributes))


def learn(
    embeddings: Tensor, labels: Tensor, attributes: Tensor, standardise: bool = False
) -> ZeroShot:
    """From classes that have both pictures and attributes.  (N, D), (N,), (K, A)"""
    model = ZeroShot(embeddings.shape[1], attributes.shape[1])
    _apply_centred(model.head, embeddings, _whitening(embeddings))
    means = class_means(model.head(embeddings), labels)
    spread = attributes.std(dim=0)
    # Unless all columns are made to vary equally, only the widest quarter are evened out.
    unit = spread if standardise else spread.clamp(min=spread.quantile(0.75))
    gain = (1 / unit).where(spread > 1e-9, 0)
    described = unit_length((attributes - attributes.mean(dim=0)) * gain)
    _apply_centred(model.g, attributes, gain[:, None] * ridge(described, means))
    return model


def ridge(inputs: Tensor, targets: Tensor) -> Tensor:
    """The W for which inputs @ W is nearest the targets, kept small.  (K, A), (K, D) -> (A, D)"""
    classes, attributes = inputs.shape
    penalty = _PENALTY * classes / attributes * torch.eye(attributes)
    return torch.linalg.solve(inputs.T @ inputs + penalty, inputs.T @ targets)


def _whitening(embeddings: Tensor) -> Tensor:
    """Shrinks the directions that vary most, and gives lengths of about 1.  (N, D) -> (D, D)"""
    variances, axes = torch.linalg.eigh(embeddings.T.cov())
    damped = (variances + variances.mean()).clamp(min=1e-12)  # or noise would be magnified
    return axes / (damped * (variances / damped).sum().clamp(min=1e-12)).sqrt()


def _apply_centred(layer: nn.Linear, inputs: Tensor, matrix: Tensor) -> None:
    layer.weight.copy_(matrix.T)
    layer.bias.copy_(-inputs.mean(dim=0) @ matrix)
