"""What `decoding.py` and `framing.py` do to a picture's pixels, as ONNX operators."""

import numpy as np
from PIL.Image import Resampling

from protonet.images.decoding import KEPT_SIDE
from protonet.images.framing import SAME_COLOUR, SEARCHED_SIDE
from protonet.images.onnx_graph import Value, choose, op, stack
from protonet.images.onnx_pillow import (
    Box,
    box_of,
    crop,
    crop_beyond,
    grey,
    reduce,
    resize_with_gap,
    size_of,
)

NO_BOX = np.zeros((2, 2), np.int64)
"""Stands for None, which a graph lacks."""


def standardise(pixels: Value) -> Value:
    """Reduces a large picture, or the part with its small subject.  (H, W, 3) -> (3, h, w)"""
    whole = op.Transpose(pixels, perm=[2, 0, 1])

    def large() -> Value:
        image = _reduced(whole)
        shades = grey(image)[0].to(np.float32)
        box = box_of(op.Abs(shades - shades[0][0]) >= 16)
        size = longer_side(box)
        roomy = op.Min(op.Max(box + (size // 3 + 2) * [[-1], [1]], 0), size_of(image))
        scale = size_of(whole)[1].to(np.float64) / size_of(image)[1].to(np.float64)
        part = op.Round(roomy.to(np.float64) * scale).to(np.int64)
        return choose(size > KEPT_SIDE // 4, lambda: image, lambda: _reduced(crop(whole, part)))

    return choose(size_of(whole).max() >= KEPT_SIDE, large, lambda: whole)


def _reduced(image: Value) -> Value:
    sides = size_of(image).to(np.float64)
    size = op.Max(op.Round(sides * (KEPT_SIDE / sides.max())), 1).to(np.int64)
    return choose(
        sides.max() > KEPT_SIDE,
        lambda: resize_with_gap(image, size, Resampling.HAMMING),
        lambda: image,
    )


def longer_side(box: Box) -> Value:
    return (box[1] - box[0]).max()


def square_box(box: Box) -> Box:
    side = op.Round(longer_side(box).to(np.float64) * 8 / 7).to(np.int64) + 2
    corner = 0 - (side - box[0] - box[1]) // 2
    return stack(corner, corner + side)


def framed(image: Value, box: Box) -> Value:
    """Returns `square_around` the box, or the whole image for `NO_BOX`."""

    def square_around() -> Value:
        beside = op.Max(box[0] - 4, 0)
        return crop_beyond(image, square_box(box), crop(image, stack(beside, beside + 1)))

    return choose(longer_side(box) > 0, square_around, lambda: image)


def subject_on_plain_ground(image: Value) -> Box:
    factor = op.Max(size_of(image).max() // SEARCHED_SIDE, 1)
    small = reduce(image, stack(factor, factor)).to(np.float32)
    differs = op.Abs(small - op.Slice(small, [0, 0], [1, 1], [1, 2])).max(0) > SAME_COLOUR
    box = box_of(differs)
    at_border = ((box[0] < 1) | (box[1] >= size_of(small))).any()
    return op.Where(at_border, NO_BOX, box * factor)
