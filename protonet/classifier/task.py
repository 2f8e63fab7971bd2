"""From a folder of pictures to both verdicts, in one call."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from protonet.classifier.fitting import DatasetExamples, fit
from protonet.classifier.prototypes import Support
from protonet.classifier.results import Result, named_prediction, query_results
from protonet.classifier.selection import Choice
from protonet.classifier.warnings import support_warnings
from protonet.data.dataset import Dataset
from protonet.data.given import Pictures, SupportLike, read_queries, read_support
from protonet.data.settings import Settings
from protonet.encoders.encoder import Embedding, Encoder
from protonet.encoders.registry import load_encoder
from protonet.encoders.timm_models import TIMM_NAME
from protonet.errors import InputError, Message, indented
from protonet.images.picture import Source

EncoderLike = str | os.PathLike[str] | Encoder


@dataclass(frozen=True)
class Task:
    """Named classes of pictures, embedded and ready for queries."""

    classes: list[str]
    sources: list[Source]
    encoder: Encoder
    support: Support
    skipped: list[str]
    choice: Choice | None
    """How `auto` chose the encoder, if it did."""

    @classmethod
    def fit(cls, dataset: Dataset, encoder: EncoderLike | None = None, **overrides: object) -> Self:
        """Embeds the data set. Whichever `overrides` are not None replace its own settings."""
        settings = (dataset.settings or Settings()).overridden(**overrides)
        if not encoder and settings.encoder == "trained":
            raise InputError("needs_trained_encoder")
        if not encoder and TIMM_NAME.fullmatch(settings.encoder):
            raise InputError("needs_timm_model", name=settings.encoder)
        encoder = encoder or settings.encoder
        if encoder == "auto":
            examples, name = DatasetExamples(dataset), "auto"
        else:
            given = encoder if isinstance(encoder, Encoder) else load_encoder(encoder)
            examples, name = DatasetExamples(dataset, given), given.name
        fitted = fit(examples, name, settings)

        names = list(dataset.classes)
        classes, filled = [names[label] for label in fitted.classes], set(fitted.classes)
        empty = [
            Message("class_without_pictures", name=name)
            for label, name in enumerate(names)
            if label not in filled
        ]
        skipped = [*dataset.skipped, *fitted.refused.values(), *empty]
        if not classes:
            raise InputError("no_classes", skipped=indented(skipped))
        if fitted.support is None:
            raise InputError("one_class", name=repr(classes[0]), skipped=indented(skipped))
        sources = [examples.sources[index] for index in fitted.used]
        return cls(classes, sources, fitted.encoder, fitted.support, skipped, fitted.choice)

    @property
    def calibrated(self) -> bool:
        """Says whether the temperatures were fitted for this encoder, on validation classes."""
        return self.encoder.calibrated and not self.support.settings.unscaled

    def without(self, example: Source | None) -> Self:
        """Leaves out an example that is the query. A class keeps its only example."""
        index = next((n for n, source in enumerate(self.sources) if source is example), None)
        if (support := self.support.without(index)) is self.support:
            return self
        return replace(self, sources=[s for s in self.sources if s is not example], support=support)

    def warnings(self) -> list[dict[str, Any]]:
        """Returns what is amiss with the examples; see `SupportWarning`."""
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
        """Returns what `protonet classify --json` prints."""
        return {
            "encoder": self.encoder.name,
            "choice": self.choice and asdict(self.choice),
            "calibrated": self.calibrated,
            "classes": self.classes,
            "skipped": list(map(str, self.skipped)),
            "warnings": self.warnings(),
            "results": query_results(self.encoder, queries, self._predict),
        }

    def _predict(self, queries: list[Embedding]) -> Iterator[Result]:
        return (named_prediction(p, self.classes) for p in self.support.predict(queries))


def classify(
    support: SupportLike,
    queries: Pictures,
    encoder: EncoderLike | None = None,
    normalise: bool | None = None,
    unscaled: bool | None = None,
    strictness: float | None = None,
) -> dict[str, Any]:
    """Returns both verdicts for each query, as `protonet classify --json` prints them.

    `support` is as for `fit`. A query is a path, bytes, an open file, a PIL image or an array.
    """
    dataset, sources = read_support(support), read_queries(queries)
    overrides = {"normalise": normalise, "unscaled": unscaled, "strictness": strictness}
    return Task.fit(dataset, encoder, **overrides).report(sources)
