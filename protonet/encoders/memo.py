"""Embeds each of some pictures once at most under each encoder."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from protonet.encoders.catalogue import load_encoder
from protonet.encoders.encoder import Embedded, Encoder
from protonet.pictures.kind import Kind
from protonet.pictures.picture import Source


class EmbeddingMemo:
    """What `auto` embedded to compare the encoders need not be embedded again."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources
        self._found = defaultdict[Encoder, dict[int, tuple[Tensor, Kind]]](dict)
        self._errors = defaultdict[Encoder, dict[int, str]](dict)

    def embed(self, name: str, indices: list[int]) -> list[Tensor | None]:
        """None stands for a picture that the encoder refuses."""
        found = self._fill(load_encoder(name), indices)
        return [found[index][0] if index in found else None for index in indices]

    def embed_all(self, encoder: Encoder) -> Embedded:
        if not self._found[encoder]:
            return encoder.embed_readable(self._sources)
        found = self._fill(encoder, range(len(self._sources)))
        positions = sorted(found)
        return Embedded(
            [self._sources[index] for index in positions],
            torch.stack([found[index][0] for index in positions]),
            [found[index][1] for index in positions],
            positions,
            dict(sorted(self._errors[encoder].items())),
        )

    def _fill(self, encoder: Encoder, indices: Iterable[int]) -> dict[int, tuple[Tensor, Kind]]:
        found, errors = self._found[encoder], self._errors[encoder]
        new = [index for index in indices if index not in found and index not in errors]
        embedded = encoder.embed_readable([self._sources[index] for index in new])
        outcomes = zip(embedded.embeddings, embedded.kinds, strict=True)
        found.update(zip((new[place] for place in embedded.positions), outcomes, strict=True))
        errors.update((new[place], why) for place, why in embedded.errors.items())
        return found
