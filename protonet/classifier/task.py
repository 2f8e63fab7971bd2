"""From a folder of pictures to both verdicts, in one call."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from protonet.classifier.fitting import DatasetExamples, fit
from protonet.classifier.prototypes import Support
from protonet.classifier.results import Result, named_verdict, query_results
from protonet.classifier.selection import Choice
from protonet.classifier.warnings import support_warnings
from protonet.data.dataset import Dataset
from protonet.data.reading import load_data, pictures_in
from protonet.data.settings import Settings
from protonet.encoders.encoder import Embedding, Encoder
from protonet.encoders.registry import load_encoder
from protonet.errors import InputError, Message, indented
from protonet.images.inputs import PictureLike, is_one_picture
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
        if encoder is None and settings.encoder == "trained":
            raise InputError("needs_trained_encoder")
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
            "classes": self.classes,
            "skipped": list(map(str, self.skipped)),
            "warnings": self.warnings(),
            "results": query_results(self.encoder, queries, self._predict),
        }

    def _predict(self, queries: list[Embedding]) -> Iterator[Result]:
        for prediction in self.support.predict(queries):
            named = {
                metric: named_verdict(v, self.classes) for metric, v in prediction.verdicts.items()
            }
            yield {"unfamiliar": prediction.unfamiliar, **named}


def classify(
    support: str | os.PathLike[str],
    queries: PictureLike | Iterable[PictureLike],
    encoder: EncoderLike | None = None,
    normalise: bool | None = None,
    unscaled: bool | None = None,
    strictness: float | None = None,
) -> dict[str, Any]:
    """Returns both verdicts for each query, as `protonet classify --json` prints them.

    `support` is a folder with a sub-folder per class, a zip of one, a project file or a named set.
    A query is a path, bytes, an open file, a PIL image or an array.
    """
    if not isinstance(support, str | os.PathLike):
        raise InputError("bad_support_type", type=type(support).__name__)
    listed: Any = [queries] if is_one_picture(queries) else queries
    sources = [source for query in listed for source in pictures_in(query)]
    overrides = {"normalise": normalise, "unscaled": unscaled, "strictness": strictness}
    return Task.fit(load_data(os.fspath(support)), encoder, **overrides).report(sources)
