"""From a folder of pictures to both verdicts, in one call."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import torch
from torch import Tensor

from protonet.choosing import Choice, choose_encoder
from protonet.data.catalogue import load_data
from protonet.encoders.catalogue import load_encoder
from protonet.encoders.encoder import Embedded, Encoder
from protonet.encoders.memo import EmbeddingMemo
from protonet.errors import InputError
from protonet.explaining.warnings import support_warnings
from protonet.files.collection import Collection
from protonet.files.reading import pictures_in
from protonet.pictures.inputs import PictureLike, is_one_picture
from protonet.pictures.kind import Kind, overall_kind
from protonet.pictures.picture import Source
from protonet.settings import Settings
from protonet.support import Support

EncoderLike = str | os.PathLike[str] | Encoder
Outcome = dict[str, Any]


def results(
    encoder: Encoder, queries: Sequence[Source], judge: Callable[[Embedded], Iterable[Outcome]]
) -> list[Outcome]:
    """For each query: its name, and what `judge` makes of it or why it has no embedding."""
    embedded = encoder.embed_readable(queries)
    outcomes = {place: {"error": message} for place, message in embedded.errors.items()}
    if embedded.positions:
        outcomes.update(zip(embedded.positions, judge(embedded), strict=True))
    return [{"query": query.name, **outcomes[place]} for place, query in enumerate(queries)]


def kind_of_sources(sources: Sequence[Source]) -> Kind:
    def kind_of(source: Source) -> Kind | None:
        try:
            return source.open().kind
        except InputError:
            return None

    return overall_kind(sources, kind_of)


def calibrated_support(
    encoder: Encoder, settings: Settings, embeddings: Tensor, labels: list[int], kinds: list[Kind]
) -> Support:
    """With the encoder's calibration for this kind of picture."""
    scale = encoder.scale(settings.normalise, overall_kind(kinds, lambda kind: kind))
    rules = settings.normalise, settings.unscaled, settings.strictness
    return Support.of(embeddings, torch.tensor(labels), scale, *rules, kinds)


@dataclass(frozen=True)
class Task:
    """Named classes of pictures, embedded and ready for queries."""

    classes: list[str]
    sources: list[Source]
    encoder: Encoder
    support: Support
    settings: Settings
    skipped: list[str]
    choice: Choice | None
    """How `auto` chose the encoder, if it did."""

    @classmethod
    def of(
        cls,
        collection: Collection,
        encoder: EncoderLike | None = None,
        normalise: bool | None = None,
        unscaled: bool | None = None,
        strictness: float | None = None,
    ) -> "Task":
        """What is left as None is taken from the project file, if the collection is one."""
        settings = (collection.settings or Settings()).overridden(
            normalise=normalise, unscaled=unscaled, strictness=strictness
        )
        if encoder is None and settings.encoder == "trained":
            raise InputError("this project was made with a trained encoder; name its file")
        encoder, choice, sources = encoder or settings.encoder, None, collection.sources()
        memo = EmbeddingMemo(sources)
        if encoder == "auto":
            drawn = sum(source.strokes is not None for source in sources)
            kind, everyone = kind_of_sources(sources), collection.labels().tolist()
            choice = choose_encoder(kind, everyone, drawn, memo.embed)
            encoder = choice.encoder
        encoder = encoder if isinstance(encoder, Encoder) else load_encoder(encoder)
        embedded = memo.embed_all(encoder)

        names = [name for name, members in collection.classes.items() for _ in members]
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
        support = calibrated_support(encoder, settings, embedded.embeddings, labels, embedded.kinds)
        return cls(list(numbers), embedded.sources, encoder, support, settings, skipped, choice)

    def without(self, example: Source | None) -> "Task":
        """For a query that is one of the examples. A class keeps its only example."""
        for index, label in enumerate(self.support.labels.tolist()):
            if self.sources[index] is example and self.support.shots[label] > 1:
                sources = self.sources[:index] + self.sources[index + 1 :]
                return replace(self, sources=sources, support=self.support.without(index))
        return self

    def warnings(self) -> list[dict[str, Any]]:
        """What is amiss with the examples; see `SupportWarning`."""
        found = support_warnings(self.support, lambda n: self.sources[n].open().image.tobytes())
        return [
            {
                "about": warning.about,
                "classes": [self.classes[label] for label in warning.labels],
                "example": None if warning.example is None else self.sources[warning.example].name,
            }
            for warning in found
        ]

    def report(self, queries: Sequence[Source]) -> dict[str, Any]:
        """What `protonet classify --json` prints."""
        return {
            "encoder": self.encoder.name,
            "choice": self.choice and asdict(self.choice),
            "classes": self.classes,
            "skipped": self.skipped,
            "warnings": self.warnings(),
            "results": results(self.encoder, queries, self._outcomes),
        }

    def _outcomes(self, queries: Embedded) -> Iterator[Outcome]:
        verdicts = self.support.verdicts(self.support.place(queries.embeddings))
        for row, unfamiliar in enumerate(self.support.unfamiliar(verdicts, queries.kinds).tolist()):
            yield {"unfamiliar": unfamiliar} | {
                metric: {
                    "label": self.classes[verdict.winners[row]],
                    "tied": [self.classes[label] for label in verdict.tied(row)],
                    "distances": self._by_class(verdict.distances[row]),
                    "probabilities": self._by_class(verdict.probabilities[row]),
                    "temperature": verdict.temperature,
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
    strictness: float | None = None,
) -> dict[str, Any]:
    """Both verdicts for each query, as `protonet classify --json` prints them.

    `support` is a folder with a sub-folder per class, a zip of one, a project file or a named set.
    A query is a path, bytes, an open file, a PIL image or an array.
    """
    if not isinstance(support, str | os.PathLike):
        raise InputError(f"the support set is a path or a set's name, not {type(support).__name__}")
    listed: Any = [queries] if is_one_picture(queries) else queries
    sources = [source for query in listed for source in pictures_in(query)]
    collection = load_data(os.fspath(support))
    return Task.of(collection, encoder, normalise, unscaled, strictness).report(sources)
