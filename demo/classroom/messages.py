"""The requests and replies of the Classroom tab."""

from typing import Annotated, Literal, Required, Self, TypedDict

from pydantic import BaseModel, Field, model_validator

from protonet import limits
from protonet.classifier.prototypes import VerdictResult
from protonet.data.settings import EncoderChoice, Settings
from protonet.errors import InputError
from protonet.images.kind import Kind
from protonet.method import METRICS

from ..server.classifiers import Explained, Frame
from ..server.evidence import EvidenceReply
from ..server.messages import Key, NamedClass, PicturePayload, Text, VisitorRequest
from ..server.replies import StoredPicture

Round = Literal["examples", "challenge"]
_Id = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
_Vector = Annotated[
    list[Annotated[float, Field(ge=-1e9, le=1e9)]], Field(max_length=4096, fail_fast=True)
]
_CLASSES = Field(max_length=limits.PAGE_CLASSES.most)


class RoomClass(NamedClass):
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
            raise InputError("irregular_prototypes")
        if self.spreads.keys() != METRICS.keys():
            raise InputError("spreads_missing")
        return self


class Board(BaseModel):
    """The room as the teacher has set it."""

    classes: Annotated[list[RoomClass], _CLASSES]
    round: Round
    locked: bool
    blocked: Annotated[set[Key], Field(max_length=limits.ROOM_PICTURES.most)]
    classifier: Classifier | None


class TeacherRequest(BaseModel):
    secret: _Id


class HostRequest(TeacherRequest):
    board: Board | None = None
    """The board, or None if it has not changed."""
    stored: Annotated[list[Key], Field(max_length=limits.BATCH.most)]
    wanted: Annotated[int, Field(ge=0, le=limits.BATCH.most)]
    """How many more pictures the teacher's browser can take."""


class AttendRequest(VisitorRequest):
    waiting: Annotated[list[_Id], Field(max_length=limits.OUTBOX.most)]


class RoomPredictRequest(VisitorRequest):
    picture: PicturePayload


class RoomFrameRequest(RoomPredictRequest):
    picture: Frame


class SendRequest(RoomPredictRequest):
    id: _Id
    class_id: Key
    round: Round


class QrRequest(BaseModel):
    link: Text


class QrReply(TypedDict):
    image: str


class CodeReply(TypedDict):
    code: str


class PrototypesReply(TypedDict):
    """The numbers of a `Classifier`, which the teacher's browser passes on to the room."""

    prototypes: list[list[float]]
    shots: list[int]
    spreads: dict[str, float]
    foreign: list[Kind | None]
    kind: Kind


class SentPicture(TypedDict):
    id: str
    sender: str
    classId: str
    round: Round
    picture: StoredPicture


class HostReply(TypedDict):
    arrivals: list[SentPicture]
    present: int


Admission = Literal["open", "locked", "blocked", "full", "absent"]


class AttendReply(TypedDict, total=False):
    """An absent room gives only `state`, and one that is closed to the student no board."""

    state: Required[Admission]
    stored: list[str]
    queued: list[str]
    classes: list[RoomClass]
    round: Round
    revision: int
    ready: bool


class SendReply(TypedDict):
    queued: bool


class RoomEvidenceReply(TypedDict):
    """It tells of the student's own picture alone, and of no example."""

    evidence: EvidenceReply
    classes: list[RoomClass]


class RoomPredictReply(Explained):
    encoder: EncoderChoice
    verdicts: dict[str, VerdictResult]
    classes: list[RoomClass]
