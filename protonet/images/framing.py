"""Leaves out the empty margins of a picture, so that its subject's size and place do not count."""

import numpy as np
from PIL import Image, ImageChops

from protonet.images.ink import Box

_SAME_COLOUR = 12  # of 255; JPEG's ripples stay below it
_SEARCHED_SIDE = 250


def square_around(image: Image.Image, box: Box) -> Image.Image:
    """The box in the middle of a square, with a narrow margin in the colour beside it."""
    left, top, right, bottom = box
    side = round(max(right - left, bottom - top) * 8 / 7) + 2
    ground = image.getpixel((max(left - 4, 0), max(top - 4, 0)))
    square = Image.new(image.mode, (side, side), ground)
    square.paste(image, ((side - left - right) // 2, (side - top - bottom) // 2))
    return square


def trimmed(image: Image.Image) -> Image.Image:
    """The square around the subject if the border has one colour; otherwise the whole picture."""
    factor = max(image.size) // _SEARCHED_SIDE or 1
    small = image.reduce(factor)
    ground = Image.new(small.mode, small.size, small.getpixel((0, 0)))
    differs = np.atleast_3d(np.asarray(ImageChops.difference(small, ground))) > _SAME_COLOUR
    if differs[[0, -1]].any() or differs[:, [0, -1]].any() or not differs.any():
        return image
    rows = np.flatnonzero(differs.any(axis=(1, 2)))
    columns = np.flatnonzero(differs.any(axis=(0, 2)))
    left, top, right, bottom = (
        factor * int(edge) for edge in (columns[0], rows[0], columns[-1] + 1, rows[-1] + 1)
    )
    return square_around(image, (left, top, right, bottom))
