"""The networks that are defined here rather than downloaded."""

from torch import Tensor, nn

from protonet.pictures.lines import SIDE


def paper_network(channels: int) -> nn.Sequential:
    """The paper's four blocks.  (N, channels, 28, 28) -> (N, 64)"""
    blocks = [
        # Pooling before the ReLU gives the same numbers as after it, with a quarter of the work.
        nn.Sequential(
            nn.Conv2d(inputs, 64, 3, padding=1, bias=False),
            nn.BatchNorm2d(64),
            nn.MaxPool2d(2),
            nn.ReLU(),
        )
        for inputs in (channels, 64, 64, 64)
    ]
    return nn.Sequential(*blocks, nn.Flatten())


def lines_network(
    widths: tuple[int, ...] = (32, 64, 128, 192), size: int = 128, depth=(1, 2, 1)
) -> nn.Sequential:
    """(N, 1, SIDE, SIDE) -> (N, size). It flattens rather than pools, so that place counts."""
    layers: list[nn.Module] = [_convolution(1, widths[0], stride=2, kernel=5)]
    for inputs, outputs, d in zip(widths, widths[1:], depth, strict=False):
        layers += [
            _convolution(inputs, outputs, stride=2),
            _Residual(*[_convolution(outputs, outputs) for _ in range(d)]),
        ]
    cells = (SIDE // 2 ** len(widths)) ** 2
    return nn.Sequential(
        *layers, nn.Flatten(), nn.Dropout(0.1), nn.Linear(widths[-1] * cells, size)
    )


class Darkness(nn.Module):
    """No network at all: each pixel's darkness, so that blank paper is the origin."""

    def forward(self, sights: Tensor) -> Tensor:
        return 1 - sights.flatten(1)


def _convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding=kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class _Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)
