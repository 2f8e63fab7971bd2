"""What DINOv2 makes of the training sketches, for the shipped encoder to imitate."""

from dataclasses import replace

import torch
from torch import Tensor

from protonet.data.public import quickdraw
from protonet.encoders.registry import DINOV2
from protonet.encoders.transforms import colours
from protonet.method import unit_length
from protonet.progress import progress_bar
from protonet.training.hardware import Hardware

_SIDE = 112


@torch.no_grad()
def teacher_embeddings(hardware: Hardware, most: int) -> Tensor:
    """Centred unit vectors for each category's first sketches, then zeros.  (K, most + 1, D)"""
    embed = hardware.prepare(replace(DINOV2, options={"img_size": _SIDE}).module())
    categories = progress_bar(
        quickdraw.load("train").classes.values(), "teacher", unit=" categories"
    )
    seen = [
        embed(torch.stack([colours(s.open(), _SIDE) for s in sources[:most]])).cpu()
        for sources in categories
    ]
    centre = torch.cat(seen).mean(dim=0)
    table = torch.zeros(len(seen), most + 1, len(centre))
    for row, vectors in zip(table, seen, strict=True):
        row[: len(vectors)] = unit_length(vectors - centre)
    return table
