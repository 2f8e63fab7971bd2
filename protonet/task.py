"""From a folder of pictures to both verdicts, in one call."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from protonet.encoders.catalogue import load_encoder, overall_kind
from protonet.encoders.encoder import Encoder
from protonet.errors import InputError
from protonet.files.collection import Collection
from protonet.files.reading import pictures_in, read_collection
from protonet.pictures.kind import Kind
from protonet.pictures.picture import PictureLike, Source
from protonet.progress import progress_bar
from protonet.settings import Settings
from protonet.support import Support

EncoderLike = str | os.PathLike[str] | Encoder


@dataclass(frozen=True)
class Embedded:
    """The pictures that could be read, and why the others could not."""

    sources: list[Source]
    embeddings: Tensor
    positions: list[int]
    """Where each of `sources` stood among the pictures given."""
    errors: dict[int, str]


def embed_readable(encoder: Encoder, sources: Sequence[Source]) -> Embedded:
    errors = {}

    def sights() -> Iterator[Tensor]:
        for position, source in enumerate(progress_bar(sources, "embedding", unit=" pictures")):
            try:
                yield encoder.look(source.open())
            except InputError as error:
                errors[position] = str(error)

    embeddings = encoder.embed_sights(sights())
    positions = [position for position in range(len(sources)) if position not in errors]
    return Embedded([sources[position] for position in positions], embeddings, positions, errors)


def kind_of_sources(sources: Sequence[Source]) -> Kind:
    def kind_of(source: Source) -> Kind | None:
        try:
            return source.open().kind
        except InputError:
            return None

    return overall_kind(sources, kind_of)


@dataclass(frozen=True)
class Task:
    """Named classes of pictures, embedded and ready for queries."""

    classes: list[str]
    sources: list[Source]
    encoder: Encoder
    support: Support
    settings: Settings
    skipped: list[str]

    @classmethod
    def of(
        cls,
        collection: Collection,
        encoder: EncoderLike | None = None,
        normalise: bool | None = None,
        unscaled: bool | None = None,
    ) -> "Task":
        """What is left as None is taken from the project file, if the collection is one."""
        overrides = {"normalise": normalise, "unscaled": unscaled}
        settings = (collection.settings or Settings()).model_copy(
            update={name: value for name, value in overrides.items() if value is not None}
        )
        names = [name for name, sources in collection.classes.items() for _ in sources]
        sources = collection.sources()
        kind = kind_of_sources(sources)
        if encoder is None and settings.encoder == "trained":
            raise InputError("this project was made with a trained encoder; name its file")
        encoder = encoder or settings.encoder
        if not isinstance(encoder, Encoder):
            encoder = load_encoder(kind if encoder == "auto" else encoder)

        embedded = embed_readable(encoder, sources)
        skipped = [*collection.skipped, *embedded.errors.values()]
        numbers: dict[str, int] = {}
        labels = [numbers.setdefault(names[place], len(numbers)) for place in embedded.positions]
        skipped += [
            f"{name}: a class with no pictures"
            for name in collection.classes
            if name not in numbers
        ]
        if len(numbers) < 2:
            found = f"found only {next(iter(numbers))!r}" if numbers else "found none"
            raise InputError(
                "\n  ".join([f"two classes with pictures are needed; {found}", *skipped[:10]])
            )
        scale = encoder.scale(settings.normalise, kind)
        support = Support(
            embedded.embeddings, torch.tensor(labels), scale, settings.normalise, settings.unscaled
        )
        return cls(list(numbers), embedded.sources, encoder, support, settings, skipped)

    def report(self, queries: Sequence[Source]) -> dict[str, Any]:
        """What `protonet classify --json` prints."""
        embedded = embed_readable(self.encoder, queries)
        outcomes = {place: {"error": message} for place, message in embedded.errors.items()}
        outcomes.update(zip(embedded.positions, self._outcomes(embedded), strict=True))
        return {
            "encoder": self.encoder.name,
            "classes": self.classes,
            "skipped": self.skipped,
            "results": [{"query": query.name, **outcomes[n]} for n, query in enumerate(queries)],
        }

    def _outcomes(self, queries: Embedded) -> Iterator[dict[str, Any]]:
        if not queries.sources:
            return
        verdicts = self.support.verdicts(self.support.place(queries.embeddings))
        for row, unfamiliar in enumerate(self.support.unfamiliar(verdicts).tolist()):
            yield {"unfamiliar": unfamiliar} | {
                metric: {
                    "label": self.classes[verdict.winners[row]],
                    "distances": self._by_class(verdict.distances[row]),
                    "probabilities": self._by_class(verdict.probabilities[row]),
                }
                for metric, verdict in verdicts.items()
            }

    def _by_class(self, values: Tensor) -> dict[str, float]:
        return dict(zip(self.classes, values.tolist(), strict=True))


def classify(
    support: str | os.PathLike[str],
    queries: PictureLike | Iterable[PictureLike],
    encoder: EncoderLike | None = None,
    normalise: bool | None = None,
    unscaled: bool | None = None,
) -> dict[str, Any]:
    """Both verdicts for each query, as `protonet classify --json` prints them.

    `support` is a folder with a sub-folder per class, a zip of one, or a project file.
    """
    listed = (
        queries if isinstance(queries, Iterable) and not isinstance(queries, str) else [queries]
    )
    sources = [source for query in listed for source in pictures_in(query)]
    return Task.of(read_collection(support), encoder, normalise, unscaled).report(sources)
