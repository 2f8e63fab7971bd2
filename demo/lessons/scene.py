"""The base classes and shared types of lessons and their scenes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from math import gcd
from typing import Annotated, Any, ClassVar, NotRequired, TypedDict

import torch
from contourpy import contour_generator
from pydantic import AfterValidator, BaseModel, Field, GetPydanticSchema
from torch import Tensor

from protonet.classifier.prototypes import Support
from protonet.errors import InputError

from .messages import ScenePool

REACH = (6.0, 4.0)
"""Half the width and half the height of the plane in which points are dragged."""
Tenths = Annotated[float, AfterValidator(lambda value: round(value, 1))]
"""A coordinate. Handles move by tenths, so the page prints their positions exactly."""
Point = tuple[
    Annotated[Tenths, Field(ge=-REACH[0], le=REACH[0])],
    Annotated[Tenths, Field(ge=-REACH[1], le=REACH[1])],
]
ThreePoints = tuple[Point, Point, Point]
Seed = Annotated[int, Field(ge=0, le=9999)]


def _sent_as(json_type: object) -> GetPydanticSchema:
    return GetPydanticSchema(lambda _source, handler: handler.generate_schema(json_type))


# In a reply, each of these may be a tensor, an array or a list. The page gets numbers and lists.
Scalar = Annotated[Any, _sent_as(float)]
Vector = Annotated[Any, _sent_as(list[float])]
Matrix = Annotated[Any, _sent_as(list[list[float]])]
Polygons = Annotated[Any, _sent_as(list[list[list[float]]])]


class Accuracy(TypedDict):
    accuracy: Scalar
    ci95: NotRequired[float]


class Printed(TypedDict):
    """A reply with numbers that are already text. See `numerals.printed`."""

    printed: dict[str, str | list[str]]


@dataclass(frozen=True)
class Visitor:
    token: str
    own: Support | None = None
    """Their classes from the playground, if the scene is set to use them."""


class Scene(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """One picture. Its fields are its controls, and are what its URL carries."""

    pool: ClassVar[ScenePool] = "quick"

    def show(self, visitor: Visitor) -> Mapping[str, Any]:
        """Returns the picture's numbers. Tensors are sent as lists.

        Two fields are read for every scene: "printed", from `numerals.printed`, and "most", the
        largest value of each control that the visitor's classes allow.
        """
        raise NotImplementedError


@dataclass(frozen=True)
class Lesson:
    scenes: Mapping[str, type[Scene]]
    check: Sequence[Scene]
    """Shown one after another, these answer the lesson's question to predict."""
    code: Sequence[Callable[..., Any]]
    samples: Callable[[], Mapping[str, Any]] | None = None
    """Returns the data that the lesson's scenes need only once, such as their drawings."""


def most_shots(support: Support) -> int:
    """Returns the most shots that leave two classes a query each."""
    if (shots := sorted(support.shots)[-2] - 1) < 1:
        raise InputError("needs_two_classes_of_two")
    return shots


def another(index: int, size: int) -> int:
    """Returns an index far enough on to be in another class. Repeated, it visits every index."""
    return (index + next(stride for stride in count(7) if gcd(stride, size) == 1)) % size


def tensor(values: Any) -> Tensor:
    return torch.tensor(values, dtype=torch.float64)


def grid(low: Sequence[float], high: Sequence[float], columns: int, rows: int) -> Tensor:
    """Returns evenly spaced points.  (rows, columns, 2)"""
    xs, ys = (
        torch.linspace(low[axis], high[axis], count, dtype=torch.float64)
        for axis, count in enumerate((columns, rows))
    )
    return torch.stack(torch.meshgrid(xs, ys, indexing="xy"), dim=-1)


def above(spots: Tensor, heights: Tensor, levels: Sequence[float]) -> list[list[Any]]:
    """Returns for each level, the rings around where a surface over a `grid` is higher."""
    x, y = spots.numpy().transpose(2, 0, 1)
    contours = contour_generator(x, y, heights.reshape(x.shape).numpy())
    return [
        [
            points[start:stop].round(2).tolist()
            for points, offsets in zip(*contours.filled(level, float("inf")), strict=True)
            for start, stop in pairwise(offsets)
        ]
        for level in levels
    ]
