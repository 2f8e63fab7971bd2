"""What teachers and students may send."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from protonet import limits
from protonet.method import METRICS
from protonet.pictures.kind import Kind
from protonet.settings import EncoderChoice, Settings

from ..messages import Key, Named, Sent, Text, Visit

Round = Literal["examples", "challenge"]
_Id = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
_Vector = Annotated[
    list[Annotated[float, Field(ge=-1e9, le=1e9)]], Field(max_length=4096, fail_fast=True)
]
_CLASSES = Field(max_length=limits.PAGE_CLASSES.most)


class RoomClass(Named):
    id: Key


class Classifier(BaseModel):
    """All that students' verdicts need. It stays on the server."""

    classes: Annotated[list[RoomClass], Field(min_length=2), _CLASSES]
    prototypes: Annotated[list[_Vector], _CLASSES]
    shots: Annotated[list[Annotated[int, Field(ge=1, le=limits.PAGE_EXAMPLES.most)]], _CLASSES]
    spreads: dict[Key, Annotated[float, Field(ge=0, le=1e18)]]
    foreign: Annotated[list[Kind | None], _CLASSES]
    encoder: EncoderChoice
    kind: Kind
    settings: Settings

    @model_validator(mode="after")
    def _is_regular(self) -> Self:
        counts = {len(self.classes), len(self.prototypes), len(self.shots), len(self.foreign)}
        if len(counts) > 1 or len(set(map(len, self.prototypes))) > 1:
            raise ValueError("each class needs one prototype, of one length, and its shots")
        if self.spreads.keys() != METRICS.keys():
            raise ValueError("each metric needs its spread")
        return self


class Board(BaseModel):
    """The room as the teacher has set it."""

    classes: Annotated[list[RoomClass], _CLASSES]
    round: Round
    locked: bool
    blocked: Annotated[set[Key], Field(max_length=limits.ROOM_PICTURES.most)]
    classifier: Classifier | None


class Secret(BaseModel):
    secret: _Id


class Hosting(Secret):
    board: Board | None = None
    """None if it has not changed."""
    stored: Annotated[list[Key], Field(max_length=limits.BATCH.most)]
    wanted: Annotated[int, Field(ge=0, le=limits.BATCH.most)]
    """How many more pictures the teacher's browser can take."""


class Attending(Visit):
    waiting: Annotated[list[_Id], Field(max_length=limits.OUTBOX.most)]


class Asking(Visit):
    picture: Sent


class Sending(Asking):
    id: _Id
    class_id: Key
    round: Round


class Address(BaseModel):
    link: Text
