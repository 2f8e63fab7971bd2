"""The evidence as outlines to draw on the picture, and what erasing the strongest would do."""

from typing import Literal, TypedDict

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from skimage.measure import find_contours

from protonet.encoders.encoder import Encoder
from protonet.explain.evidence import CELLS, Evidence, point_of
from protonet.explain.margin import Margin
from protonet.images.erasing import Eraser

Side = Literal["winner", "rival"]

LEVELS = (0.2, 0.5)
"""Evidence is marked from the first of these on, and as strong from the second."""
_SIGNS: dict[Side, int] = {"winner": 1, "rival": -1}
_HALO = 2.3  # cells; a mark is wider than the stroke that it marks


class Mark(TypedDict):
    side: Side
    strong: bool
    outlines: list[list[list[float]]]
    """Closed lines of (x, y), in the picture's pixels. One inside another is a hole."""


class Erasure(TypedDict):
    """The verdict without the winner's strongest mark."""

    margin: float
    winner: int


def find_marks(evidence: Evidence) -> list[Mark]:
    """Returns each side's marks, with a strong one after the weak one that surrounds it."""
    values = np.pad(evidence.values, 4)
    gaps, nearest = ndimage.distance_transform_edt(values == 0, return_indices=True)
    widened = np.where(gaps <= _HALO, values[tuple(nearest)], 0)
    low, high = np.reshape(evidence.box, (2, 2))
    marks: list[Mark] = []
    for side, sign in _SIGNS.items():
        for level in LEVELS:
            region = ndimage.gaussian_filter((sign * widened >= level).astype(float), 0.8)
            lines = find_contours(region, 0.5)
            placed = [low + (line[:, ::-1] - 3.5) / CELLS * (high - low) for line in lines]
            if outlines := [line.round(2).tolist() for line in placed]:
                marks.append({"side": side, "strong": level == LEVELS[-1], "outlines": outlines})
    return marks


def erase_strongest(
    encoder: Encoder, eraser: Eraser, margin: Margin, marks: list[Mark]
) -> Erasure | None:
    """Really erases the mark. Returns None if the winner has none, or nothing would be left."""
    if not (own := [mark for mark in marks if mark["side"] == "winner"]):
        return None
    inside = np.zeros(eraser.picture.image.size[::-1], dtype=bool)
    for outline in own[-1]["outlines"]:
        filled = Image.new("1", eraser.picture.image.size)
        ImageDraw.Draw(filled).polygon(np.subtract(outline, 0.5).round().ravel().tolist(), fill=1)
        inside ^= np.asarray(filled)
    left = eraser.erase(Image.fromarray(inside).convert("L"))
    if (point := point_of(encoder, left, margin)) is None:
        return None
    return {"margin": float(margin.at(point)), "winner": margin.winner_at(point)}
