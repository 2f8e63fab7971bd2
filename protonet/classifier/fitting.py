"""From examples to prototypes: chooses the encoder, embeds, and picks the calibration.

The page and the library both call `fit`. They differ only in where their embeddings are kept.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import torch

from protonet.classifier.prototypes import Support
from protonet.classifier.selection import Choice, choose_encoder
from protonet.data.dataset import Dataset
from protonet.data.settings import Settings
from protonet.encoders.encoder import Embedding, Encoder, stack
from protonet.encoders.registry import load_encoder
from protonet.errors import Message
from protonet.images.kind import Kind, overall_kind


class Examples(Protocol):
    """Labelled pictures that any encoder can be asked about."""

    labels: list[int]
    drawn: int
    """How many of them are pen strokes."""

    def kind(self) -> Kind: ...

    def encoder(self, name: str) -> Encoder: ...

    def embed(self, name: str, indices: list[int]) -> list[Embedding | Message]: ...


@dataclass(frozen=True)
class Fit:
    encoder: Encoder
    choice: Choice | None
    """How `auto` chose the encoder, if it did."""
    used: list[int]
    """The indices of the examples that the encoder could read."""
    refused: dict[int, Message]
    """Why it could not read each of the others."""
    classes: list[int]
    """The labels that still have examples. The support set numbers them from 0."""
    support: Support | None
    """None with fewer than two classes."""


def fit(examples: Examples, name: str, settings: Settings) -> Fit:
    """Fits the examples' prototypes under the encoder of this name, or "auto"."""
    choice = None
    if name == "auto":
        choice = choose_encoder(examples.kind(), examples.labels, examples.drawn, examples.embed)
        name = choice.encoder
    outcomes = dict(enumerate(examples.embed(name, list(range(len(examples.labels))))))
    used = {index: found for index, found in outcomes.items() if isinstance(found, Embedding)}
    refused = {index: why for index, why in outcomes.items() if isinstance(why, Message)}
    classes = sorted({examples.labels[index] for index in used})
    encoder, support = examples.encoder(name), None
    if len(classes) > 1:
        numbers = {label: number for number, label in enumerate(classes)}
        labels = [numbers[examples.labels[index]] for index in used]
        support = calibrated_support(encoder, settings, list(used.values()), labels)
    return Fit(encoder, choice, list(used), refused, classes, support)


def calibrated_support(
    encoder: Encoder, settings: Settings, embeddings: Sequence[Embedding], labels: list[int]
) -> Support:
    """Returns the support set, under the encoder's calibration for its kind of picture."""
    kinds = [embedding.kind for embedding in embeddings]
    calibration = encoder.calibration_for(settings.normalise, overall_kind(kinds))
    return Support.fit(stack(embeddings), torch.tensor(labels), calibration, settings, kinds)


class DatasetExamples:
    """A data set's pictures, each embedded once at most under each encoder."""

    def __init__(self, dataset: Dataset, given: Encoder | None = None) -> None:
        """`given` is an encoder that is already open."""
        self.sources, self.labels = dataset.sources(), dataset.labels().tolist()
        self.kind = dataset.kind
        self.drawn = sum(source.strokes is not None for source in self.sources)
        self._given = given
        self._known = defaultdict[str, dict[int, Embedding | Message]](dict)

    def encoder(self, name: str) -> Encoder:
        return self._given or load_encoder(name)

    def embed(self, name: str, indices: list[int]) -> list[Embedding | Message]:
        known = self._known[name]
        new = [index for index in indices if index not in known]
        outcomes = self.encoder(name).try_embed([self.sources[index] for index in new])
        known.update(zip(new, outcomes, strict=True))
        return [known[index] for index in indices]
