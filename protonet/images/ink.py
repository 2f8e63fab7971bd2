"""Picks a drawing's ink out from ruled lines, grain and dust."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from protonet.images.lines import INK
from protonet.images.paper import Paper

Box = tuple[int, int, int, int]

FAINTEST_INK = 12


@dataclass(frozen=True)
class Ink:
    map: Image.Image
    """Cropped to the ink; `lines.INK` and above is ink."""
    box: Box
    """Where that crop lies in the picture."""
    threshold: float
    """The least contrast that counted as ink."""


def find_ink(paper: Paper) -> Ink | None:
    """Returns the ink, or None for blank paper."""
    threshold = _threshold(paper)
    if threshold is None:
        return None
    levels = (np.arange(256) * INK / threshold).clip(0, 255).astype(int)
    strength = paper.contrast.point(levels.tolist())
    left, top, right, bottom = _box(np.asarray(strength) >= INK)
    values = np.array(strength.crop((left, top, right, bottom)))
    kept = _without_dust(values >= INK)
    values[(values >= INK) & ~kept] = 0
    x0, y0, x1, y1 = _box(kept)
    box = (left + x0, top + y0, left + x1, top + y1)
    return Ink(Image.fromarray(values[y0:y1, x0:x1]), box, threshold)


def _box(mask: NDArray[np.bool_]) -> Box:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def _threshold(paper: Paper) -> float | None:
    at_least = np.cumsum(paper.contrast.histogram()[::-1])[::-1]
    if not at_least[FAINTEST_INK]:
        return None
    # A few dark specks must not set the standard for a faint pencil.
    enough = min(max(paper.contrast.size) / 8, at_least[FAINTEST_INK] / 4)
    peak = float(np.flatnonzero(at_least >= enough)[-1])
    if paper.sheet is None:
        return 0.4 * peak
    rim = _rim_contrast(paper.contrast, paper.sheet)
    if peak < 1.15 * rim and peak < 3 * FAINTEST_INK:
        return None
    # Ruled lines and grain run off the sheet; ink that is clearly stronger is the drawing.
    return max(0.4 * peak, 1.1 * rim) if 1.1 * rim < 0.85 * peak else 0.4 * peak


def _rim_contrast(contrast: Image.Image, sheet: NDArray[np.bool_]) -> float:
    """Returns the strongest mark that reaches two opposite edges of the sheet."""
    rim = sheet & ~ndimage.binary_erosion(sheet, iterations=4)
    large = Image.fromarray(rim).resize(contrast.size, Image.Resampling.NEAREST)
    rows, columns = np.nonzero(np.asarray(large))
    values = np.asarray(contrast)[rows, columns]
    down, across = (
        (rows - rows.mean()) / (rows.std() + 1),
        (columns - columns.mean()) / (columns.std() + 1),
    )
    top, bottom, left, right = (
        values[side].max(initial=0)
        for side in (
            -down > abs(across),
            down > abs(across),
            -across > abs(down),
            across > abs(down),
        )
    )
    return float(max(min(top, bottom), min(left, right)))


def _without_dust(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Drops specks that are strewn over the page, but not the dot of an i or a face's eyes."""
    marks, count = ndimage.label(mask, structure=np.ones((3, 3)))
    if count == 1:
        return mask
    boxes = np.array([(y.start, x.start, y.stop, x.stop) for y, x in ndimage.find_objects(marks)])
    starts, stops = boxes[:, :2], boxes[:, 2:]
    sizes = (stops - starts).max(axis=1)
    specks = sizes < 0.045 * sizes.max()
    low, high = starts[~specks].min(axis=0), stops[~specks].max(axis=0)
    outside = np.maximum(low - starts, stops - high).max(axis=1) / (high - low).max()
    strewn = (outside > 0).sum() >= 3 and outside.max() > 0.25
    dust = specks if strewn else outside > 0.6
    return np.concatenate([[False], ~dust])[marks] if dust.any() else mask
