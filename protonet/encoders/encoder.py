"""The paper's f: the one path from a picture to a vector."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor, nn

from protonet.encoders.calibration import Calibration, Scale
from protonet.errors import InputError
from protonet.method import METRICS
from protonet.pictures.kind import Kind
from protonet.pictures.picture import Picture, PictureLike, as_source

_BATCH = 16


@dataclass(frozen=True, eq=False)
class Encoder:
    name: str
    look: Callable[[Picture], Tensor]
    network: nn.Module
    calibration: Calibration

    def embed(self, pictures: Iterable[PictureLike]) -> Tensor:
        """Paths or PIL images -> (N, D)"""
        if isinstance(pictures, str):
            raise InputError("embed takes a list of pictures; put the one path in a list")
        return self.embed_sights(self.look(as_source(picture).open()) for picture in pictures)

    @torch.no_grad()
    def embed_sights(self, sights: Iterable[Tensor]) -> Tensor:
        """The results of `look` -> (N, D), holding only a batch of them at a time."""
        remaining, batches = iter(sights), []
        while batch := list(islice(remaining, _BATCH)):
            batches.append(self.network(torch.stack(batch)))
        return torch.cat(batches) if batches else torch.empty(0, 0)

    def temperature(
        self,
        metric: str,
        shots: int | Sequence[int],
        normalise: bool = False,
        kind: Kind | None = None,
    ) -> float:
        """The page's temperature, given the examples per class: one number, or one a class."""
        if metric not in METRICS:
            raise InputError(f"metric must be one of {list(METRICS)}, not {metric!r}")
        return self.scale(normalise, kind).temperature(metric, shots)

    def scale(self, normalise: bool = False, kind: Kind | None = None) -> Scale:
        own = next(iter(self.calibration.values()))
        scales = self.calibration.get(kind, own) if kind else own
        return scales.normalised if normalise else scales.raw
