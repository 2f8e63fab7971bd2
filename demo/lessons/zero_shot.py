"""Zero-shot."""

from functools import cache
from typing import Annotated

import torch
from pydantic import AfterValidator, Field
from torch import Tensor

from protonet.data import quickdraw
from protonet.encoders.catalogue import load_encoder
from protonet.encoders.sketch_zero_shot import sketch_attributes, sketch_model
from protonet.experiments.recorded import recorded
from protonet.explaining.projection import principal_axes
from protonet.method import log_probabilities, squared_euclidean
from protonet.pictures.picture import Picture
from protonet.pictures.strokes import CheckedStrokes
from protonet.zero_shot import ZeroShot, ridge

from ..replies import Reply
from .numerals import nearest, printed, told_apart
from .scene import Lesson, Scene, Visitor


def _known(attribute: str) -> str:
    if attribute not in sketch_attributes().names:
        raise ValueError("there is no such attribute")
    return attribute


Ticks = Annotated[list[Annotated[str, AfterValidator(_known)]], Field(max_length=60)]


def _ticks(category: str) -> list[str]:
    table = sketch_attributes()
    return [name for name, tick in zip(table.names, table.of([category])[0], strict=True) if tick]


_CLASSES = (_ticks("octopus"), _ticks("police car"), _ticks("traffic light"))
_OCTOPUS: list[list[tuple[float, float]]] = [
    [(30, 50), (27, 34), (33, 19), (50, 11), (67, 19), (73, 34), (70, 50), (50, 56), (30, 50)],
    [(31, 51), (20, 60), (17, 72), (7, 76)],
    [(38, 54), (35, 68), (27, 78), (29, 90)],
    [(47, 56), (49, 70), (43, 82), (46, 93)],
    [(57, 55), (58, 69), (65, 80), (62, 92)],
    [(65, 52), (72, 66), (80, 74), (80, 86)],
    [(70, 48), (82, 55), (87, 65), (96, 66)],
    [(42, 31), (42, 35)],
    [(58, 31), (58, 35)],
]


class Described(Scene, frozen=True):
    classes: tuple[Ticks, Ticks, Ticks] = _CLASSES
    editing: Annotated[int, Field(ge=0, le=2)] = 0
    strokes: CheckedStrokes | None = _OCTOPUS

    def show(self, visitor: Visitor) -> Reply:
        model, names = sketch_model(), sketch_attributes().names
        ticked = torch.tensor([[float(name in ticks) for name in names] for ticks in self.classes])
        prototypes = model.prototypes(ticked)
        seen, axes = _landmarks()
        reply = {
            "prototypes": prototypes @ axes,
            "alike": [
                [quickdraw.splits()["train"][n] for n in closest]
                for closest in squared_euclidean(prototypes, seen).argsort()[:, :3]
            ],
        }
        if not self.strokes:
            return reply
        embedding = load_encoder("drawing").embed([Picture.from_strokes(self.strokes)])
        distances = model(embedding, ticked)[0]
        return reply | {
            "printed": printed(distances=told_apart(distances, 2)),
            "probabilities": log_probabilities(distances, model.temperature).exp(),
            "winners": nearest(distances),
        }


@cache
def _landmarks() -> tuple[Tensor, Tensor]:
    """The training categories' prototypes, and the axes along which they spread most."""
    seen = sketch_model().prototypes(sketch_attributes().of(quickdraw.splits()["train"]))
    return seen, torch.from_numpy(principal_axes(seen.numpy()))


def vocabulary() -> Reply:
    seen, axes = _landmarks()
    return {
        "attributes": sketch_attributes().names,
        "presets": {name: _ticks(name) for name in quickdraw.splits()["test"]},
        "landmarks": dict(zip(quickdraw.splits()["train"], seen @ axes, strict=True)),
        "doodles": recorded("zero-shot"),
        "birds": recorded("birds"),
    }


LESSON = Lesson(
    {"described": Described},
    check=[Described(), Described(classes=(_CLASSES[1], _CLASSES[0], _CLASSES[2]), editing=1)],
    code=[ZeroShot.prototypes, ZeroShot.forward, ridge],
    cast=vocabulary,
)
