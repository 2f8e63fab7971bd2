"""The paper's f: the one path from a picture to a vector."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor, nn

from protonet.encoders.calibration import Calibration, Scale
from protonet.encoders.looking import Look, look_at
from protonet.errors import InputError
from protonet.method import check_metric
from protonet.pictures.inputs import PictureLike, as_source, is_one_picture
from protonet.pictures.kind import Kind
from protonet.pictures.picture import Source
from protonet.progress import progress_bar

_BATCH_VALUES = 2**19  # of input; a larger batch's features no longer fit in the cache
_MOST_IN_BATCH = 32


@dataclass(frozen=True)
class Embedded:
    """The pictures that could be read, and why the others could not."""

    sources: list[Source]
    embeddings: Tensor
    kinds: list[Kind]
    positions: list[int]
    """Where each of `sources` stood among the pictures given."""
    errors: dict[int, str]


@dataclass(frozen=True, eq=False)
class Encoder:
    name: str
    look: Look
    network: nn.Module
    calibration: Calibration

    def embed(self, pictures: Iterable[PictureLike]) -> Tensor:
        """Paths, bytes, open files, PIL images or arrays -> (N, D)"""
        if is_one_picture(pictures):
            raise InputError("embed takes a list of pictures; put the one picture in a list")
        sources = map(as_source, pictures)
        listed = list(sources) if isinstance(pictures, Sequence) else sources
        return self.embed_sights(look_at(self.look, listed))

    def embed_readable(self, sources: Sequence[Source]) -> Embedded:
        errors: dict[int, str] = {}
        kinds: list[Kind] = []
        sights = look_at(self.look, sources, errors, kinds)
        embeddings = self.embed_sights(
            progress_bar(sights, "embedding", total=len(sources), unit=" pictures")
        )
        positions = [position for position in range(len(sources)) if position not in errors]
        return Embedded([sources[n] for n in positions], embeddings, kinds, positions, errors)

    @torch.no_grad()
    def embed_sights(self, sights: Iterable[Tensor]) -> Tensor:
        """The results of `look` -> (N, D), holding only a batch of them at a time."""
        remaining, batches = iter(sights), []
        for first in remaining:
            more = islice(remaining, min(_BATCH_VALUES // first.numel(), _MOST_IN_BATCH - 1))
            # A copy, as the output may be a slice of every token's features.
            batches.append(self.network(torch.stack([first, *more])).clone())
        return torch.cat(batches) if batches else torch.empty(0, 0)

    def temperature(
        self,
        metric: str,
        shots: int | Sequence[int],
        normalise: bool = False,
        kind: Kind | None = None,
    ) -> float:
        """For a task of typical spread. `shots` is one number, or one for each class."""
        check_metric(metric)
        return self.scale(normalise, kind).temperature(metric, shots)

    def scale(self, normalise: bool = False, kind: Kind | None = None) -> Scale:
        own = next(iter(self.calibration.values()))
        scales = self.calibration.get(kind, own) if kind else own
        return scales.normalised if normalise else scales.raw
