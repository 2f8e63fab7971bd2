"""The requests and replies of the Playground tab."""

from typing import Annotated, Literal, NotRequired, TypedDict

from pydantic import Base64Bytes, BaseModel, Field, NonNegativeInt

from protonet import limits
from protonet.classifier.prototypes import VerdictResult
from protonet.data.settings import Perplexity, Settings
from protonet.images.strokes import CheckedStrokes, Strokes

from ..server.classifiers import Explained
from ..server.messages import (
    CLASSES,
    EXAMPLES,
    FAIL_FAST,
    Key,
    NamedClass,
    PicturePayload,
    SupportKeyRequest,
    Text,
    within,
)
from ..server.replies import Phrase, StoredPicture

_Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]


class MapRequest(SupportKeyRequest):
    perplexity: Perplexity | None = None
    aspect: Annotated[float, Field(ge=0.3, le=5)]
    previous: Annotated[list[tuple[_Coordinate, _Coordinate] | None], FAIL_FAST, EXAMPLES]


class PredictRequest(SupportKeyRequest):
    picture: PicturePayload
    map: Key | None = None


class DisagreementRequest(SupportKeyRequest):
    drawings: Annotated[list[CheckedStrokes], FAIL_FAST, within(limits.BATCH)]


class ExportRequest(SupportKeyRequest):
    what: Literal["map", "plane", "results", "embeddings", "classifier"]
    format: Literal["png", "svg", "pdf"] = "png"
    classes: Annotated[list[NamedClass], FAIL_FAST, CLASSES]
    query: PicturePayload | None = None
    map: Key | None = None
    thumbnails: Annotated[list[PicturePayload], FAIL_FAST, EXAMPLES] = Field(default_factory=list)


class ClassPayload(NamedClass):
    pictures: Annotated[list[PicturePayload], FAIL_FAST, EXAMPLES]


class ProjectRequest(BaseModel):
    classes: Annotated[list[ClassPayload], FAIL_FAST, CLASSES]
    query: PicturePayload | None = None
    held_out: tuple[NonNegativeInt, NonNegativeInt] | None = None
    """If the query is an example: its class's index, and its index in that class."""
    settings: Settings
    credit: Text = ""


class LinkRequest(BaseModel):
    link: str


class LayoutRequest(BaseModel):
    paths: Annotated[list[Text], FAIL_FAST, within(limits.FILES)]
    files: dict[Text, Base64Bytes] = {}
    """The content of the files that the last reply asked to read."""


class FolderRequest(BaseModel):
    files: dict[Text, Base64Bytes]


class SetRequest(BaseModel):
    name: Key
    """One of `importing.EXAMPLE_SETS`."""
    categories: Annotated[list[Text], FAIL_FAST, CLASSES] = []
    seed: Annotated[int, Field(ge=0)] = 0


class MapReply(TypedDict):
    """Positions are in the map's own units, with y running down."""

    key: str
    examples: list[list[float]]
    prototypes: list[list[float]]
    tiles: list[list[float]]
    side: float
    view: tuple[float, float, float, float]
    perplexity: float
    mostPerplexity: float


class VerdictWithExamples(VerdictResult):
    nearest: list[int]
    """The indices of the nearest examples."""


class PredictReply(Explained):
    key: str
    verdicts: dict[str, VerdictWithExamples]
    point: list[float] | None
    """The query's place on the map, if the request named one."""


class DisagreementReply(TypedDict):
    strokes: Strokes | None


class LinkReply(TypedDict):
    link: str | None


class LayoutReply(TypedDict, total=False):
    """It has `project`, or `read`, or else the other two."""

    project: bool
    read: list[str]
    """The files whose content decides the classes."""
    classes: list[tuple[str, list[str]]]
    skipped: list[Phrase]


class ImportedClass(TypedDict):
    name: str
    style: int | None


class ImportHeading(TypedDict):
    classes: list[ImportedClass]
    total: int
    skipped: list[Phrase]
    settings: Settings | None
    credit: str


class ImportedPicture(TypedDict):
    label: int | None
    """None for the query."""
    picture: NotRequired[StoredPicture]
    heldOut: NotRequired[bool]
    skip: NotRequired[Phrase]


class ImportEnd(TypedDict):
    end: bool


ImportLine = ImportHeading | ImportedPicture | ImportEnd
