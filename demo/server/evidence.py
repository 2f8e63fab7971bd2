"""The evidence on a query, for the playground and for a student in a room."""

from base64 import b64encode
from typing import Annotated, TypedDict

import numpy as np
from pydantic import Field

from protonet import limits
from protonet.classifier.prototypes import Prototypes
from protonet.encoders.encoder import Embedding, Encoder
from protonet.explain.evidence import find_evidence
from protonet.explain.margin import Margin
from protonet.explain.marks import Erasure, Mark, erase_strongest, find_marks
from protonet.images.erasing import Eraser
from protonet.images.picture import encode
from protonet.images.strokes import placement
from protonet.method import check_metric

from .messages import Key, PicturePayload, VisitorRequest


class EvidenceRequest(VisitorRequest):
    picture: PicturePayload
    metric: Key
    rival: Annotated[int, Field(ge=0, lt=limits.PAGE_CLASSES.most)] | None = None
    """The usual rival stands in for a rival that has become the winner, or has gone."""


class Canvas(TypedDict):
    """What the page needs to erase a picture that is a file."""

    size: tuple[int, int]
    ground: str
    """What erasing leaves, as a PNG in base64 that is stretched over the picture."""


class EvidenceReply(TypedDict):
    winner: int
    rival: int
    margin: float
    marks: list[Mark]
    """For pen strokes, the outlines are in the strokes' own units."""
    erasure: Erasure | None
    canvas: Canvas | None


def margin_for(request: EvidenceRequest, classifier: Prototypes, query: Embedding) -> Margin:
    check_metric(request.metric)
    [prediction] = classifier.predict([query])
    rival = request.rival if request.rival in range(len(classifier.shots)) else None
    return Margin.of(classifier, prediction, request.metric, rival)


def evidence_reply(encoder: Encoder, payload: PicturePayload, margin: Margin) -> EvidenceReply:
    eraser = Eraser(payload.source().open())
    marks, size = find_marks(find_evidence(encoder, eraser, margin)), eraser.picture.image.size
    erasure = erase_strongest(encoder, eraser, margin, marks)
    canvas: Canvas | None = None
    if payload.strokes:
        middle, scale = placement(payload.strokes)
        for mark in marks:
            moved = (middle + (line - np.divide(size, 2)) / scale for line in mark["outlines"])
            mark["outlines"] = [line.round(3).tolist() for line in moved]
    else:
        canvas = {"size": size, "ground": b64encode(encode(eraser.ground)).decode()}
    return {
        "winner": margin.winner,
        "rival": margin.rival,
        "margin": margin.value,
        "marks": marks,
        "erasure": erasure,
        "canvas": canvas,
    }
