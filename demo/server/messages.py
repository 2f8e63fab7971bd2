"""The requests that several tabs send. Each is parsed once, at the edge."""

from typing import Annotated, Self

from pydantic import AfterValidator, Base64Bytes, BaseModel, Field, model_validator

from protonet import limits
from protonet.data.project import ClassName, StyleIndex
from protonet.data.settings import EncoderChoice, Settings
from protonet.errors import InputError, Message
from protonet.images.inputs import THE_PICTURE
from protonet.images.kind import Kind
from protonet.images.picture import Source
from protonet.images.strokes import CheckedStrokes

Key = Annotated[str, Field(max_length=64)]
Text = Annotated[str, Field(max_length=2000)]


def within(limit: limits.Limit) -> AfterValidator:
    def check(items: list[object]) -> list[object]:
        limit.check(len(items), Message("the_request"))
        return items

    return AfterValidator(check)


CLASSES, EXAMPLES = within(limits.PAGE_CLASSES), within(limits.PAGE_EXAMPLES)
FAIL_FAST = Field(fail_fast=True)


class PicturePayload(BaseModel):
    """A picture: pen strokes, or the file that `/picture` gave back."""

    strokes: CheckedStrokes | None = None
    data: Base64Bytes | None = None

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.strokes is None) == (self.data is None):
            raise InputError("strokes_or_data")
        return self

    def content(self) -> bytes:
        return b"data" + self.data if self.data is not None else repr(self.strokes).encode()

    def source(self, name: str = THE_PICTURE) -> Source:
        if self.strokes:
            return Source.of_strokes(name, self.strokes)
        return Source.of_file(name, lambda: self.data or b"")


class VisitorRequest(BaseModel):
    token: Annotated[str, Field(min_length=32, max_length=64)]
    """Random, and known only to one browser."""


class EmbedRequest(VisitorRequest):
    encoder: EncoderChoice
    pictures: Annotated[list[PicturePayload], FAIL_FAST, within(limits.BATCH)]


class Example(BaseModel):
    label: Annotated[int, Field(ge=0, lt=limits.PAGE_CLASSES.most)]
    kind: Kind
    drawn: bool = False
    """Whether it is pen strokes."""
    key: Key | None = None
    """From `/embed` or `/decide`."""


class SupportRequest(VisitorRequest):
    settings: Settings
    examples: Annotated[list[Example], FAIL_FAST, EXAMPLES]
    held_out: Annotated[int, Field(ge=0, lt=limits.PAGE_EXAMPLES.most)] | None = None
    """The example that is on the pad, and so must not count towards its own prototype."""

    @model_validator(mode="after")
    def _has_classes(self) -> Self:
        everyone = [example.label for example in self.examples]
        labels = {label for index, label in enumerate(everyone) if index != self.held_out}
        if len(labels) < 2 or labels != set(range(max(everyone) + 1)):
            raise InputError("labels_have_gap")
        return self


class SupportKeyRequest(VisitorRequest):
    support: Key


class NamedClass(BaseModel):
    name: ClassName
    style: StyleIndex
