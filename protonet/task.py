"""From a folder of pictures to both verdicts, in one call."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from protonet.encoders.catalogue import load_encoder
from protonet.encoders.encoder import Encoder
from protonet.errors import InputError
from protonet.files.collection import Collection
from protonet.files.reading import pictures_in, read_collection
from protonet.pictures.kind import Kind, overall_kind
from protonet.pictures.picture import PictureLike, Source
from protonet.settings import Settings
from protonet.support import Support

EncoderLike = str | os.PathLike[str] | Encoder
Outcome = dict[str, Any]


def results(
    encoder: Encoder, queries: Sequence[Source], judge: Callable[[Tensor], Iterable[Outcome]]
) -> list[Outcome]:
    """For each query: its name, and what `judge` makes of its embedding or why there is none."""
    embedded = encoder.embed_readable(queries)
    outcomes = {place: {"error": message} for place, message in embedded.errors.items()}
    if embedded.positions:
        outcomes.update(zip(embedded.positions, judge(embedded.embeddings), strict=True))
    return [{"query": query.name, **outcomes[place]} for place, query in enumerate(queries)]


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

        embedded = encoder.embed_readable(sources)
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
        support = Support.of(
            embedded.embeddings, torch.tensor(labels), scale, settings.normalise, settings.unscaled
        )
        return cls(list(numbers), embedded.sources, encoder, support, settings, skipped)

    def report(self, queries: Sequence[Source]) -> dict[str, Any]:
        """What `protonet classify --json` prints."""
        return {
            "encoder": self.encoder.name,
            "classes": self.classes,
            "skipped": self.skipped,
            "results": results(self.encoder, queries, self._outcomes),
        }

    def _outcomes(self, queries: Tensor) -> Iterator[Outcome]:
        verdicts = self.support.verdicts(self.support.place(queries))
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
