"""The networks that are defined here rather than downloaded."""

from typing import Self

import torch
from torch import Tensor, nn

from protonet.images.lines import SIDE
from protonet.method import unit_length

LINES_DIMENSIONS = 128


def paper_network(channels: int, filters: int = 64) -> nn.Sequential:
    """The paper's four blocks.  (N, channels, 28, 28) -> (N, filters)"""
    blocks = [_pooling_block(inputs, filters) for inputs in (channels, filters, filters, filters)]
    return nn.Sequential(*blocks, nn.Flatten())


def quick_network() -> nn.Sequential:
    """It halves the picture first, where the paper's spends most.  (N, 1, 24, 24) -> (N, 96)"""
    return nn.Sequential(
        _convolution(1, 32, stride=2, kernel=5),
        _pooling_block(32, 64),
        _pooling_block(64, 96),
        nn.Conv2d(96, 96, 3, padding=1, bias=False),
        nn.BatchNorm2d(96),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        _OnSphere(),
    )


def lines_network() -> nn.Sequential:
    """It flattens rather than pools, so that place counts.  (N, 1, SIDE, SIDE) -> (N, 128)"""
    layers: list[nn.Module] = [_convolution(1, 32, stride=2, kernel=5)]
    for inputs, outputs, depth in [(32, 64, 1), (64, 128, 2), (128, 192, 1)]:
        layers.append(_convolution(inputs, outputs, stride=2))
        layers.append(_Residual(*(_convolution(outputs, outputs) for _ in range(depth))))
    head = nn.Linear(192 * (SIDE // 16) ** 2, LINES_DIMENSIONS)
    return nn.Sequential(*layers, nn.Flatten(), nn.Dropout(0.1), head)


class WithMidFeatures(nn.Module):
    """A trained `lines_network`, with an average over its middle layer added to its embedding.

    That layer is shaped less by the training classes, and so helps with new ones.
    """

    centre: Tensor
    length: Tensor

    def __init__(self, member: nn.Sequential) -> None:
        super().__init__()
        self.early, self.late = member[:5], member[5:]
        self.register_buffer("centre", torch.zeros(128))
        self.register_buffer("length", torch.ones(()))

    def forward(self, images: Tensor) -> Tensor:
        middle = self.early(images)
        summary = self.length * unit_length(middle.mean(dim=(-2, -1)) - self.centre)
        return torch.cat([self.late(middle), summary], dim=-1)

    @torch.no_grad()
    def fit(self, images: Tensor) -> Self:
        """Centres the summary, and makes it half as long as the embedding."""
        middle = self.eval().early(images)
        self.centre = middle.mean(dim=(0, -2, -1))
        self.length = self.late(middle).norm(dim=-1).mean() / 2
        return self


class Ensemble(nn.ModuleList):
    """Networks side by side. Trained apart, they err apart, and the errors partly cancel."""

    def forward(self, images: Tensor) -> Tensor:
        return torch.cat([member(images) for member in self], dim=-1)


def twin_lines_network() -> Ensemble:
    """(N, 1, SIDE, SIDE) -> (N, 512)"""
    return Ensemble(WithMidFeatures(lines_network()) for _ in range(2))


class Darkness(nn.Module):
    """No network at all: each pixel's darkness, so that blank paper is the origin."""

    def forward(self, images: Tensor) -> Tensor:
        return 1 - images.flatten(1)


class _OnSphere(nn.Module):
    """Squared distances from 0 to 20 suit the softmax from the very first episode."""

    def forward(self, embeddings: Tensor) -> Tensor:
        return 5**0.5 * unit_length(embeddings.float())


def _pooling_block(inputs: int, outputs: int) -> nn.Sequential:
    # Pooling before the ReLU gives the same numbers as after it, with a quarter of the work.
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.MaxPool2d(2),
        nn.ReLU(),
    )


def _convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding=kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class _Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)
