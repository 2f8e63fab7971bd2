"""A trained network made quicker, with the same answers to within float32 rounding.

On x86, torch multiplies with MKL, which lays the weights out afresh at each call and runs at half
speed on AMD. These layers call oneDNN instead, by the operators that `torch.compile` would choose;
compiling itself would need a C++ compiler.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn

_ONE_DNN = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def quickened(network: nn.Module) -> nn.Module:
    """Changes the network, which can then no longer be trained."""
    network.eval().requires_grad_(False)
    for block in list(network.modules()):
        if isinstance(block, nn.Sequential):
            _fold_batch_norms(block)
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    for block in list(network.modules()) if _ONE_DNN else []:
        for name, layer in block.named_children():
            if quicker := _QUICKER.get(type(layer)):
                setattr(block, name, quicker(layer))
    return network


def _fold_batch_norms(block: nn.Sequential) -> None:
    for index, (convolution, norm) in enumerate(pairwise(list(block))):
        if isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
            block[index] = nn.utils.fuse_conv_bn_eval(convolution, norm)
            block[index + 1] = nn.Identity()


class _Linear(nn.Module):
    def __init__(self, plain: nn.Linear) -> None:
        super().__init__()
        self.plain = plain

    def forward(self, features: Tensor) -> Tensor:
        if features.ndim < 3:  # too few rows to gain
            return self.plain(features)
        weight, bias = self.plain.weight, self.plain.bias
        return torch.ops.mkldnn._linear_pointwise(features, weight, bias, "none", [], "")


class _Convolution(nn.Module):
    """For a lone picture, laying out the weights is half of the work, so it is done once."""

    def __init__(self, plain: nn.Conv2d) -> None:
        super().__init__()
        self.plain = plain
        self.geometry = (plain.padding, plain.stride, plain.dilation, plain.groups)
        self.laid_out: dict[tuple[int, ...], Tensor] = {}

    def __getstate__(self) -> dict[str, object]:
        """oneDNN's tensors cannot be copied or pickled."""
        return super().__getstate__() | {"laid_out": {}}

    def forward(self, features: Tensor) -> Tensor:
        plain, operators = self.plain, torch.ops.mkldnn
        if len(features) > 1:
            return plain(features)
        # The best layout depends on both, and a wrong one is ten times slower than none.
        key = (*features.shape, torch.get_num_threads())
        if (weight := self.laid_out.get(key)) is None:
            weight = self.laid_out[key] = operators._reorder_convolution_weight(
                plain.weight, *self.geometry, features.shape
            )
        return operators._convolution_pointwise.default(
            features, weight, plain.bias, *self.geometry, "none", [], ""
        )


_QUICKER: dict[type, type[nn.Module]] = {nn.Linear: _Linear, nn.Conv2d: _Convolution}
