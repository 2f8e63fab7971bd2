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


def render_strokes(strokes: Strokes, side: int = 256, pen: int = 4) -> Image.Image:
    """Black strokes, centred and scaled to fill a white square."""
    lines = [np.asarray(stroke, dtype=float) for stroke in strokes]
    points = np.concatenate(lines)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = (side * 7 / 8 - pen) / max((high - low).max(), 1e-6)
    image = Image.new("L", (side, side), "white")
    canvas = ImageDraw.Draw(image)
    for line in lines:
        placed = ((line - (low + high) / 2) * scale + side / 2).round().tolist()
        canvas.line(placed, fill="black", width=pen, joint="curve")
        for end in (placed[0], placed[-1]):
            canvas.circle(end, (pen - 1) / 2, fill="black")
    return image
