"""Leaves out the empty margins of a picture, so that its subject's size and place do not count."""

import numpy as np
from PIL import Image, ImageChops

from protonet.images.ink import Box

SAME_COLOUR = 12  # of 255; JPEG's ripples stay below it
SEARCHED_SIDE = 250


def square_box(box: Box) -> Box:
    """Returns the square that has the box in its middle. It may reach beyond the picture."""
    left, top, right, bottom = box
    side = round(max(right - left, bottom - top) * 8 / 7) + 2
    x, y = -((side - left - right) // 2), -((side - top - bottom) // 2)
    return x, y, x + side, y + side


def square_around(image: Image.Image, box: Box) -> Image.Image:
    """Returns the box in the middle of a square, with a narrow margin in the colour beside it."""
    left, top, right, bottom = square_box(box)
    ground = image.getpixel((max(box[0] - 4, 0), max(box[1] - 4, 0)))
    square = Image.new(image.mode, (right - left, bottom - top), ground)
    square.paste(image, (-left, -top))
    return square


def trimmed(image: Image.Image) -> Image.Image:
    """Returns the square around the subject, or the whole picture if its border is not plain."""
    box = subject_on_plain_ground(image)
    return square_around(image, box) if box else image


def subject_on_plain_ground(image: Image.Image) -> Box | None:
    """Returns the box of what differs from the picture's border, if that border is plain."""
    factor = max(image.size) // SEARCHED_SIDE or 1
    small = image.reduce(factor)
    ground = Image.new(small.mode, small.size, small.getpixel((0, 0)))
    differs = np.atleast_3d(np.asarray(ImageChops.difference(small, ground))) > SAME_COLOUR
    if differs[[0, -1]].any() or differs[:, [0, -1]].any() or not differs.any():
        return None
    rows = np.flatnonzero(differs.any(axis=(1, 2)))
    columns = np.flatnonzero(differs.any(axis=(0, 2)))
    left, top, right, bottom = (
        factor * int(edge) for edge in (columns[0], rows[0], columns[-1] + 1, rows[-1] + 1)
    )
    return left, top, right, bottom
