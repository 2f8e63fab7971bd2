"""The routes that test and sort many pictures.

A picture is embedded once, and is then named by its key. So after a correction, sorting again sends
no picture. The embeddings have a cache of their own, where they cannot push out anyone's examples.
"""

import math
from dataclasses import replace
from typing import Annotated, NotRequired, Self, TypedDict

from pydantic import BaseModel, Field, NonNegativeInt, model_validator

from protonet.classifier.leave_one_out import TIED, UNSCORED
from protonet.classifier.prototypes import Support
from protonet.classifier.sorting import (
    APART,
    CSV_HEADER,
    Apart,
    Group,
    Names,
    Placement,
    csv_row,
    folder_names,
    grouped,
)
from protonet.data.project import ClassName
from protonet.data.tables.spreadsheet import csv_file
from protonet.encoders.encoder import Embedding
from protonet.errors import InputError
from protonet.evaluation.held_out import confusion_matrix, match_classes, score_held_out
from protonet.evaluation.repeats import with_repeats_left_out
from protonet.limits import MB, PAGE_QUERIES, UPLOAD_BYTES

from ..server.cache import Cache, key_for
from ..server.classifiers import Classifiers
from ..server.messages import CLASSES, FAIL_FAST, EmbedRequest, Key, SupportKeyRequest, Text
from ..server.replies import Phrase, to_phrase
from ..server.routes import Endpoint
from .listing import list_folder, list_zip

_QUERIES = Field(max_length=PAGE_QUERIES)


class QueryKey(BaseModel):
    key: Key
    example: NonNegativeInt | None = None
    """The class of which it is an example. A person put it there, so that is where it belongs."""
    label: Text = ""
    """The class that it should be given, if it is a test picture."""


class SortRequest(SupportKeyRequest):
    classes: Annotated[list[ClassName], FAIL_FAST, CLASSES]
    pictures: Annotated[list[QueryKey], FAIL_FAST, _QUERIES]


class FilesRequest(SortRequest):
    paths: Annotated[list[Text], FAIL_FAST, _QUERIES]
    """The path of each picture."""
    unsorted: Annotated[list[tuple[Text, Text]], FAIL_FAST, _QUERIES]
    """The path of each other file, and why it has no verdict."""
    apart: dict[Apart, Text]
    """The names of the folders that are not classes, in the page's language."""

    @model_validator(mode="after")
    def _has_paths(self) -> Self:
        if len(self.paths) != len(self.pictures):
            raise InputError("invalid", problem="paths: there must be one for each picture")
        return self


class EmbeddedQuery(TypedDict):
    key: str
    refused: NotRequired[Phrase]
    """Why the encoder cannot read it."""


class EmbeddedQueries(TypedDict):
    pictures: list[EmbeddedQuery]


class MissingReply(TypedDict):
    missing: list[int]
    """The pictures that must be embedded again."""


class SortedGroup(TypedDict):
    group: Group
    pictures: list[int]
    """They are least sure first."""


class SortedPicture(TypedDict):
    nearest: dict[str, list[int]]
    probabilities: dict[str, float]


class WrongVerdict(TypedDict):
    picture: int
    label: int
    said: int | None
    """None for a tie."""


class MetricScore(TypedDict):
    right: int
    total: int
    interval: tuple[float, float]
    confusion: list[list[int]]
    """It has a row for each class and then each stranger, and a last column for ties."""
    mistakes: list[WrongVerdict]


class Marks(TypedDict):
    """The results of a test."""

    metrics: dict[str, MetricScore]
    """It is empty if no picture can be scored."""
    strangers: list[str]
    """The labels that name no class. They are numbered after the classes."""
    renamed: dict[str, str]
    """The class that each differently spelt label was taken for."""
    repeats: list[int]
    """The pictures that are also examples."""
    unscored: int
    """How many of those are their class's only example."""
    unfamiliar: int


class SortReply(TypedDict):
    groups: list[SortedGroup]
    pictures: list[SortedPicture]
    test: Marks | None
    """None if no label names a class."""


class FilesReply(TypedDict):
    csv: str
    paths: list[str]
    """Where each picture goes in the zip."""


class Sorting:
    def __init__(self, classifiers: Classifiers) -> None:
        self.classifiers = classifiers
        self.embeddings = Cache[Embedding](64 * MB, lambda embedding: embedding.vector.nbytes)

    def embed(self, request: EmbedRequest) -> EmbeddedQueries:
        token, encoder = request.token, self.classifiers.encoders.get(request.encoder)
        pictures: list[EmbeddedQuery] = []
        # One picture at a time takes one core, and leaves the other to the verdicts.
        for picture in request.pictures:
            key = key_for(token, picture.content())
            try:
                opened = picture.source().open()
                embedding = Embedding(encoder.vector(opened), opened.kind)
            except InputError as error:
                pictures.append({"key": key, "refused": to_phrase(error.message)})
            else:
                self.embeddings.put(token, encoder.name + key, embedding)
                pictures.append({"key": key})
        return {"pictures": pictures}

    def sort(self, request: SortRequest) -> SortReply | MissingReply:
        support, embeddings, missing = self._look_up(request)
        if missing:
            return {"missing": missing}
        placements = _placements(request, support, embeddings)
        groups = grouped(placements, len(request.classes))
        return {
            "groups": [{"group": group, "pictures": found} for group, found in groups.items()],
            "pictures": [
                {"nearest": p.nearest, "probabilities": p.probabilities} for p in placements
            ],
            "test": _marks(request, support, embeddings),
        }

    def files(self, request: FilesRequest) -> FilesReply | MissingReply:
        """Returns the CSV, and the paths for the zip, which the browser packs itself."""
        support, embeddings, missing = self._look_up(request)
        if missing:
            return {"missing": missing}
        placements, classes = _placements(request, support, embeddings), request.classes
        folders = folder_names(classes, APART | request.apart)
        names = {group: Names() for group in folders}
        rows, paths = [], []
        for path, picture, placed in zip(request.paths, request.pictures, placements, strict=True):
            example = "" if picture.example is None else classes[picture.example]
            rows.append([*csv_row(path, placed, classes), picture.label, example])
            paths.append(f"{folders[placed.group]}/{names[placed.group].file(path)}")
        rows += [[*csv_row(path, why, classes), "", ""] for path, why in request.unsorted]
        header = [*CSV_HEADER, "label", "example of"]
        return {"csv": csv_file([header, *rows]).decode(), "paths": paths}

    def _look_up(self, request: SortRequest) -> tuple[Support, list[Embedding], list[int]]:
        """Returns all the examples, the pictures' embeddings, and which of those are missing."""
        fitted = self.classifiers.fitted(request)
        way, name = len(fitted.whole.shots), fitted.encoder.name
        if len(request.classes) != way or any((p.example or 0) >= way for p in request.pictures):
            raise InputError("invalid", problem="classes: they are not those of the support set")
        found = [self.embeddings.get(request.token, name + p.key) for p in request.pictures]
        missing = [index for index, embedding in enumerate(found) if embedding is None]
        return fitted.whole, list(filter(None, found)), missing


def _placements(
    request: SortRequest, support: Support, embeddings: list[Embedding]
) -> list[Placement]:
    placements = map(Placement.of, support.predict(embeddings))
    return [
        p if picture.example is None else replace(p, group=picture.example, sureness=math.inf)
        for picture, p in zip(request.pictures, placements, strict=True)
    ]


def _marks(request: SortRequest, support: Support, embeddings: list[Embedding]) -> Marks | None:
    tested = [index for index, picture in enumerate(request.pictures) if picture.label]
    spelt, way = [request.pictures[index].label for index in tested], len(request.classes)
    names, labels = match_classes(request.classes, spelt)
    if all(label >= way for label in labels):
        return None
    pairs = zip((embeddings[index] for index in tested), labels, strict=True)
    scores = with_repeats_left_out(support, score_held_out(support, pairs))
    scored = scores.said["euclidean"] != UNSCORED

    def result(metric: str) -> MetricScore:
        score, said = scores.methods[metric], scores.said[metric]
        return {
            "right": score.right,
            "total": score.total,
            "interval": score.interval,
            "confusion": confusion_matrix(scores.labels[scored], said[scored], way),
            "mistakes": [
                {"picture": picture, "label": label, "said": None if given == TIED else given}
                for picture, label, given in zip(tested, labels, said.tolist(), strict=True)
                if given not in (label, UNSCORED)
            ],
        }

    return {
        "metrics": {metric: result(metric) for metric in scores.methods if scored.any()},
        "strangers": names[way:],
        "renamed": {old: names[k] for old, k in zip(spelt, labels, strict=True) if old != names[k]},
        "repeats": [tested[picture] for picture in scores.repeats],
        "unscored": int((~scored).sum()),
        "unfamiliar": int((scores.unfamiliar & (scores.labels < way)).sum()),
    }


def endpoints(classifiers: Classifiers) -> dict[str, Endpoint]:
    sorting = Sorting(classifiers)
    return {
        "sort/folder": Endpoint(list_folder, UPLOAD_BYTES),
        "sort/zip": Endpoint(list_zip, UPLOAD_BYTES),
        "sort/embed": Endpoint(sorting.embed),
        "sort": Endpoint(sorting.sort),
        "sort/files": Endpoint(sorting.files),
    }
