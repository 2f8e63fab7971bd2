"""Zero-shot."""

from functools import cache
from typing import Annotated, NotRequired, TypedDict

import torch
from pydantic import AfterValidator, Field
from torch import Tensor

from protonet.data.public import quickdraw
from protonet.encoders.registry import load_encoder
from protonet.errors import InputError
from protonet.evaluation.recorded import recorded
from protonet.explain.projection import principal_axes
from protonet.images.picture import Picture
from protonet.images.strokes import CheckedStrokes
from protonet.method import log_probabilities, squared_euclidean
from protonet.zero_shot.doodles import sketch_attributes, sketch_model
from protonet.zero_shot.model import ZeroShot, ridge

from .numerals import distinguishable, nearest, printed
from .scene import Lesson, Matrix, Scene, Vector, Visitor


def _known(attribute: str) -> str:
    if attribute not in sketch_attributes().names:
        raise InputError("unknown_attribute")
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


class DescriptionsReply(TypedDict):
    """The last three are there only while something is drawn."""

    prototypes: Matrix
    alike: list[list[str]]
    printed: NotRequired[dict[str, str | list[str]]]
    probabilities: NotRequired[Vector]
    winners: NotRequired[list[int]]


class Descriptions(Scene, frozen=True):
    classes: tuple[Ticks, Ticks, Ticks] = _CLASSES
    editing: Annotated[int, Field(ge=0, le=2)] = 0
    strokes: CheckedStrokes | None = _OCTOPUS

    def show(self, visitor: Visitor) -> DescriptionsReply:
        model, names = sketch_model(), sketch_attributes().names
        ticked = torch.tensor([[float(name in ticks) for name in names] for ticks in self.classes])
        prototypes = model.prototypes(ticked)
        seen, axes = _landmarks()
        reply: DescriptionsReply = {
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
        return {
            **reply,
            "printed": printed(distances=distinguishable(distances, 2)),
            "probabilities": log_probabilities(distances, model.temperature).exp(),
            "winners": nearest(distances),
        }


@cache
def _landmarks() -> tuple[Tensor, Tensor]:
    """The training categories' prototypes, and the axes along which they spread most."""
    seen = sketch_model().prototypes(sketch_attributes().of(quickdraw.splits()["train"]))
    return seen, torch.from_numpy(principal_axes(seen.numpy()))


class Vocabulary(TypedDict):
    attributes: list[str]
    presets: dict[str, list[str]]
    landmarks: dict[str, Vector]
    seen: int
    doodleAccuracy: float
    birdAccuracy: float
    birdWay: int


def vocabulary() -> Vocabulary:
    seen, axes = _landmarks()
    return {
        "attributes": sketch_attributes().names,
        "presets": {name: _ticks(name) for name in quickdraw.splits()["test"]},
        "landmarks": dict(zip(quickdraw.splits()["train"], seen @ axes, strict=True)),
        "seen": recorded("zero-shot")["seen"],
        "doodleAccuracy": recorded("zero-shot")["test"]["accuracy"],
        "birdAccuracy": recorded("birds")["test"]["accuracy"],
        "birdWay": recorded("birds")["test"]["way"],
    }


LESSON = Lesson(
    {"described": Descriptions},
    check=[
        Descriptions(),
        Descriptions(classes=(_CLASSES[1], _CLASSES[0], _CLASSES[2]), editing=1),
    ],
    code=[ZeroShot.prototypes, ZeroShot.forward, ridge],
    samples=vocabulary,
)
