"""A drawing reduced to its centre lines, and drawn again with one standard pen.

This is what makes a drawing the same whatever its place, size or pen width.
"""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import distance_transform_edt
from skimage.morphology import skeletonize

from protonet.images.strokes import Strokes

Points = NDArray[np.float32]
"""(P, 2) positions, as (row, column)."""

SIDE = 48
"""Width and height of the picture that a drawing's encoder sees."""

INK = 128
"""In an ink map, this value and above is ink."""

WORKING_SIDE = 128
WIDEST_PEN = 0.16  # of the drawing's size; anything wider is a filled shape
FINE = 2 * SIDE  # lines are drawn at twice the size, then averaged, for smooth edges
MARGIN = 5
_NIB = (np.arange(-1, 2)[:, None] * FINE + np.arange(-1, 2)).ravel()


def centre_lines(ink: Image.Image) -> Points:
    """Returns the middle of each stroke in an ink map that is cropped to its ink.

    Fills stay filled.
    """
    mask = np.pad(_working_mask(ink), 1)
    lines = skeletonize(mask)
    if _may_be_filled(mask):
        depth = distance_transform_edt(mask)
        pen = min(2 * np.median(depth[lines]), WIDEST_PEN * max(mask.shape))
        lines |= depth > pen + 2
    return np.argwhere(lines).astype(np.float32)


def _may_be_filled(mask: NDArray[np.bool_]) -> bool:
    """Rules out a fill cheaply: one is over 4 pixels deep, and depths are slow to find."""
    inner = mask[4:-4, 4:-4].copy()
    height, width = inner.shape
    for down, across in [(0, 4), (8, 4), (4, 0), (4, 8), (1, 2), (7, 6), (2, 7), (6, 1)]:
        inner &= mask[down : down + height, across : across + width]
    return bool(inner.any())


def redraw(points: Points) -> NDArray[np.float32]:
    """Draws the points centred and scaled to fit, bright on dark.  (P, 2) -> (SIDE, SIDE)"""
    rows, columns = points.T
    low, high = np.array([rows.min(), columns.min()]), np.array([rows.max(), columns.max()])
    scale = (FINE - 2 * MARGIN) / max((high - low).max(), 1e-6)
    cells = ((points - (low + high) / 2) * scale + FINE / 2).astype(int)
    fine = np.zeros((FINE, FINE), dtype=np.float32)
    fine.ravel()[(cells[:, 0] * FINE + cells[:, 1])[:, None] + _NIB] = 0.25
    return fine[::2, ::2] + fine[1::2, ::2] + fine[::2, 1::2] + fine[1::2, 1::2]


def _working_mask(ink: Image.Image) -> NDArray[np.bool_]:
    scale = WORKING_SIDE / max(ink.size)
    size = (math.ceil(ink.width * scale), math.ceil(ink.height * scale))
    if scale > 1:
        return np.asarray(ink.resize(size, Image.Resampling.BICUBIC)) >= INK - 8
    # Any ink in a cell counts, so that a hairline survives shrinking.
    solid = ink.point([0] * INK + [255] * (256 - INK))
    return np.asarray(solid.resize(size, Image.Resampling.BOX)) > 0


def densify(strokes: Strokes) -> list[Points]:
    """Returns points close enough together to be drawn as unbroken lines."""
    traced = []
    for stroke in centred([np.asarray(stroke, dtype=np.float32)[:, ::-1] for stroke in strokes]):
        travelled = np.r_[0, np.linalg.norm(np.diff(stroke, axis=0), axis=1).cumsum()]
        stops = np.linspace(0, travelled[-1], 2 + int(travelled[-1] * 110))
        traced.append(np.stack([np.interp(stops, travelled, axis) for axis in stroke.T], axis=1))
    return [stroke.astype(np.float32) for stroke in traced]


def centred(parts: list[NDArray[np.float32]]) -> list[Points]:
    points = np.concatenate(parts)
    low, high = points.min(axis=0), points.max(axis=0)
    return [(part - (low + high) / 2) / max(float((high - low).max()), 1e-6) for part in parts]
