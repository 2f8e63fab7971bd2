"""The routes that compare the encoders on a person's own examples.

The page asks for one encoder's row at a time, so that the table fills in and can be stopped.
"""

from typing import TypedDict

from protonet.classifier.fitting import fit
from protonet.data.settings import EncoderChoice
from protonet.encoders.downloads import megabytes_to_download
from protonet.errors import InputError
from protonet.evaluation.own_examples import score_left_out
from protonet.evaluation.uncertainty import Score, clearly_behind
from protonet.limits import MB

from ..server.cache import Cache, key_for
from ..server.classifiers import CachedExamples, Classifiers, NotReadyError, WaitingReply
from ..server.messages import Key, SupportRequest, VisitorRequest
from ..server.routes import Endpoint


class RankRequest(VisitorRequest):
    rows: dict[EncoderChoice, Key]
    """The keys that `/compare/row` gave, for the same examples."""


class DownloadsReply(TypedDict):
    megabytes: dict[str, int]
    """What each encoder would download first. It is 0 for one that is on the server's disk."""


class Mistake(TypedDict):
    example: int
    said: int | None
    """The label that the example was given, or None for a tie."""


class Cell(TypedDict):
    right: int
    total: int
    interval: tuple[float, float]
    mistakes: list[Mistake]


class RowReply(TypedDict):
    key: str
    cells: dict[str, Cell]
    """By method. It is empty if the encoder can read too few of the examples."""
    refused: int
    copies: int


class RankReply(TypedDict):
    behind: dict[str, list[str]]
    """For each encoder, the methods under which it clearly loses to some other cell."""


class Comparing:
    def __init__(self, classifiers: Classifiers) -> None:
        self.classifiers = classifiers
        self._rows = Cache[dict[str, Score]](
            8 * MB, lambda row: sum(score.outcomes.nbytes for score in row.values())
        )

    def downloads(self, request: VisitorRequest) -> DownloadsReply:
        offered = self.classifiers.encoders.sources
        return {"megabytes": {name: megabytes_to_download(name) for name in offered}}

    def row(self, request: SupportRequest) -> RowReply | WaitingReply:
        # The support set is not cached, as it would push out the one that gives the verdicts.
        examples, settings = CachedExamples(self.classifiers, request), request.settings
        try:
            fitted = fit(examples, settings.encoder, settings)
        except NotReadyError as waiting:
            return waiting.reply
        scores = score_left_out(fitted)
        key = key_for(request.token, request.model_dump_json().encode())
        self._rows.put(request.token, key, scores.methods)
        cells: dict[str, Cell] = {
            method: {
                "right": score.right,
                "total": score.total,
                "interval": score.interval,
                "mistakes": [{"example": n, "said": k} for n, k in scores.mistakes[method].items()],
            }
            for method, score in scores.methods.items()
        }
        return {"key": key, "cells": cells, "refused": len(fitted.refused), "copies": scores.copies}

    def rank(self, request: RankRequest) -> RankReply:
        scores = {
            (encoder, method): score
            for encoder, key in request.rows.items()
            for method, score in self._rows.require(request.token, key).items()
        }
        if len({len(score.outcomes) for score in scores.values()}) > 1:
            raise InputError("invalid", problem="rows: they are for different examples")
        behind = clearly_behind(scores)
        return {"behind": {name: [m for e, m in behind if e == name] for name in request.rows}}


def endpoints(classifiers: Classifiers) -> dict[str, Endpoint]:
    comparing = Comparing(classifiers)
    return {
        "compare/downloads": Endpoint(comparing.downloads),
        "compare/row": Endpoint(comparing.row),
        "compare/rank": Endpoint(comparing.rank),
    }
