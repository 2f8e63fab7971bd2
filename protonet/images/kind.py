"""A small network that tells drawings, graphics and photos apart.

`protonet reproduce kinds` trains it.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Literal, get_args

import numpy as np
import torch
from PIL import Image
from safetensors.torch import load_file
from torch import Tensor, nn

from protonet.images.framing import trimmed
from protonet.locations import ASSETS

Kind = Literal["drawing", "graphic", "photo"]
"""A drawing is lines alone, also when it is photographed. A graphic is any other picture that was
made rather than taken: clip art, a flag, a screenshot, a filled or shaded sketch."""
KINDS: tuple[Kind, ...] = get_args(Kind)
KIND_WEIGHTS = ASSETS / "encoders" / "kinds.safetensors"


KIND_SIDE = 96
_OPPOSITES: list[tuple[Kind, Kind]] = [("drawing", "photo"), ("photo", "drawing")]


class KindNetwork(nn.Module):
    """(N, 3, side, side), from 0 to 255 -> (N, kinds)"""

    def __init__(self) -> None:
        super().__init__()
        widths = [3, 16, 24, 48, 64, 64]
        layers: list[nn.Module] = []
        for inputs, outputs in pairwise(widths):
            convolution = nn.Conv2d(inputs, outputs, 3, stride=2, padding=1, bias=False)
            layers += [convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
        self.features, self.head = nn.Sequential(*layers), nn.Linear(widths[-1], len(KINDS))

    def forward(self, pixels: Tensor) -> Tensor:
        # The mean colour is subtracted, as a drawing may be on paper of any colour.
        centred = (pixels - pixels.mean(dim=(-2, -1), keepdim=True)) / 64
        return self.head(self.features(centred).mean(dim=(-2, -1)))


def kind_input(image: Image.Image) -> Tensor:
    """Returns what the network is shown.  (3, side, side), in bytes"""
    small = trimmed(image).resize((KIND_SIDE, KIND_SIDE), Image.Resampling.BILINEAR, reducing_gap=2)
    return torch.from_numpy(np.array(small.convert("RGB"))).permute(2, 0, 1)


@torch.no_grad()
def predict_kind(image: Image.Image) -> Kind:
    return KINDS[int(_network()(kind_input(image)[None].float()).argmax())]


def even_sample[Item](items: Sequence[Item]) -> list[Item]:
    """Returns the evenly spread items, 24 at most, that decide the kind of a set."""
    count = min(len(items), 24)
    return [items[index * len(items) // count] for index in range(count)]


def overall_kind(pictures: Sequence[Kind]) -> Kind:
    """Returns the kind of a set, given its pictures' kinds.

    Two thirds must not be photos, as `photo` copes with drawings and `drawing` cannot with photos.
    A few graphics may be the network's mistakes.
    """
    kinds = Counter(even_sample(pictures))
    judged, others = kinds.total(), kinds["graphic"] + kinds["photo"]
    if 3 * kinds["photo"] <= judged and others < max(min(3, judged // 2 + 1), judged / 4):
        return "drawing"
    return "graphic" if kinds["graphic"] > kinds["photo"] else "photo"


def foreign_kinds(classes: Sequence[Sequence[Kind]]) -> list[Kind | None]:
    """Returns the network's input.

    A photo cannot belong to a class of drawings, nor a drawing to a class of photos. A class that
    is neither goes by the whole set. A graphic is never foreign, as it can look like either.
    """
    in_general = _opposite([kind for members in classes for kind in members])
    opposites = [_opposite(members) or in_general for members in classes]
    return [
        None if kind in members else kind for kind, members in zip(opposites, classes, strict=True)
    ]


def _opposite(kinds: Sequence[Kind]) -> Kind | None:
    return next((other for own, other in _OPPOSITES if 2 * kinds.count(own) > len(kinds)), None)


@cache
def _network() -> KindNetwork:
    network = KindNetwork()
    network.load_state_dict(load_file(KIND_WEIGHTS))
    return network.eval()
