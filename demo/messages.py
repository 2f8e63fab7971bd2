"""What the page may send. Each request is parsed into one of these, once, at the edge."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Base64Bytes, BaseModel, Field, NonNegativeInt, model_validator

from protonet import limits
from protonet.files.project import ClassName, Style
from protonet.pictures.kind import Kind
from protonet.pictures.picture import Source
from protonet.pictures.strokes import CheckedStrokes
from protonet.settings import EncoderChoice, Perplexity, Settings

Key = Annotated[str, Field(max_length=64)]
Text = Annotated[str, Field(max_length=2000)]
_Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]


def _within(limit: limits.Limit) -> AfterValidator:
    def check(items: list[object]) -> list[object]:
        limit.check(len(items), "the request")
        return items

    return AfterValidator(check)


_CLASSES, _EXAMPLES = _within(limits.PAGE_CLASSES), _within(limits.PAGE_EXAMPLES)
_FAST = Field(fail_fast=True)


class Sent(BaseModel):
    """A picture: pen strokes, or the file that `/picture` gave back."""

    strokes: CheckedStrokes | None = None
    data: Base64Bytes | None = None

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.strokes is None) == (self.data is None):
            raise ValueError("a picture has either strokes or data")
        return self

    def content(self) -> bytes:
        return b"data" + self.data if self.data is not None else repr(self.strokes).encode()

    def source(self, name: str = "the picture") -> Source:
        if self.strokes:
            return Source.of_strokes(name, self.strokes)
        return Source.of_file(name, lambda: self.data or b"")


class Visit(BaseModel):
    token: Annotated[str, Field(min_length=32, max_length=64)]
    """Random, and known only to one browser."""


class Embed(Visit):
    encoder: EncoderChoice
    pictures: Annotated[list[Sent], _FAST, _within(limits.BATCH)]


class Example(BaseModel):
    label: Annotated[int, Field(ge=0, lt=limits.PAGE_CLASSES.most)]
    kind: Kind
    drawn: bool = False
    """Whether it is pen strokes."""
    key: Key | None = None
    """From `/embed` or `/decide`."""


class Describe(Visit):
    settings: Settings
    examples: Annotated[list[Example], _FAST, _EXAMPLES]
    held_out: Annotated[int, Field(ge=0, lt=limits.PAGE_EXAMPLES.most)] | None = None
    """The example that is on the pad, and so must not count towards its own prototype."""

    @model_validator(mode="after")
    def _has_classes(self) -> Self:
        everyone = [example.label for example in self.examples]
        labels = {label for index, label in enumerate(everyone) if index != self.held_out}
        if len(labels) < 2 or labels != set(range(max(everyone) + 1)):
            raise ValueError("labels must run from 0 without a gap, over two classes or more")
        return self


class OnSupport(Visit):
    support: Key


class Lay(OnSupport):
    perplexity: Perplexity | None = None
    aspect: Annotated[float, Field(ge=0.3, le=5)]
    previous: Annotated[list[tuple[_Coordinate, _Coordinate] | None], _FAST, _EXAMPLES]


class Decide(OnSupport):
    picture: Sent
    map: Key | None = None


class Search(OnSupport):
    drawings: Annotated[list[CheckedStrokes], _FAST, _within(limits.BATCH)]


class Named(BaseModel):
    name: ClassName
    style: Style


class Export(OnSupport):
    what: Literal["map", "plane", "results", "embeddings"]
    format: Literal["png", "svg", "pdf"] = "png"
    classes: Annotated[list[Named], _FAST, _CLASSES]
    query: Sent | None = None
    map: Key | None = None
    thumbnails: Annotated[list[Sent], _FAST, _EXAMPLES] = []


class Filled(Named):
    pictures: Annotated[list[Sent], _FAST, _EXAMPLES]


class Project(BaseModel):
    classes: Annotated[list[Filled], _FAST, _CLASSES]
    query: Sent | None = None
    held_out: tuple[NonNegativeInt, NonNegativeInt] | None = None
    """If the query is an example: its class's index, and its index in that class."""
    settings: Settings
    credit: Text = ""


class Link(BaseModel):
    link: str


class Paths(BaseModel):
    paths: Annotated[list[Text], _FAST, _within(limits.FILES)]
    files: dict[Text, Base64Bytes] = {}
    """The content of the files that the last reply asked to read."""


class Folder(BaseModel):
    files: dict[Text, Base64Bytes]


class PublicSet(BaseModel):
    name: Literal["doodles", "alphabet", "quickdraw", "omniglot", "grocery"]
    categories: Annotated[list[Text], _FAST, _CLASSES] = []
    seed: Annotated[int, Field(ge=0)] = 0
