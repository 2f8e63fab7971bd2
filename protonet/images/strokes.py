"""Pen strokes as a picture."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from PIL import Image, ImageDraw
from pydantic import AfterValidator, Field

from protonet import limits
from protonet.errors import Message

Strokes = Sequence[Sequence[Sequence[float]]]
"""Strokes of (x, y) points, in any unit, with y running down."""
THE_DRAWING = Message("the_drawing")
_SIDE, _PEN = 256, 4


def _within_limits(strokes: Strokes) -> Strokes:
    limits.STROKES.check(len(strokes), THE_DRAWING)
    limits.POINTS.check(sum(map(len, strokes)), THE_DRAWING)
    return strokes


_Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
_Stroke = Annotated[list[tuple[_Coordinate, _Coordinate]], Field(min_length=1, fail_fast=True)]
CheckedStrokes = Annotated[
    list[_Stroke], Field(min_length=1, fail_fast=True), AfterValidator(_within_limits)
]
"""Strokes that come from outside, for pydantic to check."""


def placement(strokes: Strokes, side: int = _SIDE, pen: int = _PEN) -> tuple[np.ndarray, float]:
    """Returns the point that `render_strokes` puts in the middle, and its pixels to a unit."""
    points = np.concatenate([np.asarray(stroke, dtype=float) for stroke in strokes])
    low, high = points.min(axis=0), points.max(axis=0)
    return (low + high) / 2, (side * 7 / 8 - pen) / max((high - low).max(), 1e-6)


def render_strokes(strokes: Strokes, side: int = _SIDE, pen: int = _PEN) -> Image.Image:
    """Draws black strokes, centred and scaled to fill a white square."""
    middle, scale = placement(strokes, side, pen)
    image = Image.new("L", (side, side), "white")
    canvas = ImageDraw.Draw(image)
    for stroke in strokes:
        placed = ((np.asarray(stroke, dtype=float) - middle) * scale + side / 2).round().tolist()
        canvas.line(placed, fill="black", width=pen, joint="curve")
        for end in (placed[0], placed[-1]):
            canvas.circle(end, (pen - 1) / 2, fill="black")
    return image
