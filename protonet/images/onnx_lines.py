"""What `paper.py`, `ink.py` and `lines.py` do to a drawing on plain paper, as ONNX operators.

It does not find a sheet, even out its light, or drop ruled lines and dust.
"""

from dataclasses import dataclass

import numpy as np
from PIL.Image import Resampling

from protonet.images.ink import FAINTEST_INK
from protonet.images.lines import FINE, INK, MARGIN, WIDEST_PEN, WORKING_SIDE
from protonet.images.onnx_graph import Value, arange, choose, constant, op, ranked, repeat, stack
from protonet.images.onnx_pillow import Box, box_of, crop, resize, size_of
from protonet.images.paper import SAME_PAPER

_NEIGHBOURS = np.array([[1, 2, 4], [128, 0, 8], [64, 32, 16]], np.float32)
_THINNED = (
    [3, 6, 7, 10, 11, 12, 14, 15, 28, 30, 31, 40, 60, 112, 120, 124, 130, 131, 134, 135, 143, 159,
     160, 161, 193, 194, 195, 198, 199, 207, 225, 227, 231, 240, 241, 243],
    [7, 10, 15, 24, 26, 28, 30, 31, 40, 56, 60, 62, 63, 96, 104, 108, 112, 120, 124, 126, 130, 135,
     160, 176, 192, 193, 195, 199, 224, 225, 240, 241, 248, 249, 252],
)  # fmt: skip
"""The sums of `_NEIGHBOURS` at which scikit-image's `skeletonize` drops a pixel, in each of its two
passes. It is a form of the thinning of Zhang and Suen (1984)."""


@dataclass(frozen=True)
class Ink:
    map: Value
    """(1, h, w), cropped to the ink."""
    box: Box
    found: Value


def find_ink(image: Value) -> Ink:
    pixels = image.to(np.float32)
    contrast = op.Abs(pixels - _paper_colour(pixels).unsqueeze(1, 2)).max(0)
    marked = (contrast >= FAINTEST_INK).to(np.float32).sum()
    enough = op.Ceil(op.Min(size_of(image).max().to(np.float32) / 8, marked / 4))
    peak = ranked(op.Reshape(contrast, [-1]), op.Max(enough, 1), largest=True)
    threshold = 0.4 * op.Max(peak, 1).to(np.float64)
    levels = op.Min(np.arange(256.0) * INK / threshold, 255).to(np.uint8)
    strength = levels[contrast.to(np.int32)]
    box = box_of(strength.to(np.float32) >= INK)
    return Ink(crop(strength, box).unsqueeze(0), box, marked > 0)


def _paper_colour(pixels: Value) -> Value:
    """Returns the rim's usual colour or, if ink reaches the rim, the picture's.  (3,)"""
    sides = (op.Reshape(op.Gather(pixels, [0, -1], axis=axis), [3, -1]) for axis in (1, 2))
    rim = op.Concat(*sides, axis=1)
    size = size_of(pixels)
    step = size.max() // 64 + 1
    sample = op.Reshape(op.Slice(pixels, [0, 0], size, [1, 2], stack(step, step)), [3, -1])
    colour, usual = (ranked(part, size_of(part)[1] // 2 + 1) for part in (rim, sample))

    def share(part: Value, colour: Value, tolerance: int) -> Value:
        return (op.Abs(part - colour.unsqueeze(1)).max(0) <= tolerance).to(np.float32).mean()

    elsewhere = (share(rim, colour, SAME_PAPER) < 0.97) & (share(sample, usual, 1) >= 0.5)
    return op.Where(elsewhere, usual, colour)


def centre_lines(ink: Value) -> Value:
    """Returns the middle of each stroke as a mask. Fills stay filled.  (1, h, w) -> (H, W)"""
    mask = op.Pad(_working_mask(ink)[0].to(np.float32), [1, 1, 1, 1])
    lines, depth = _skeletonize(mask) > 0, _depth(mask)
    on_lines = op.Reshape(op.Where(lines, depth, np.inf), [-1])
    count = op.Max(lines.to(np.float32).sum(), 1)
    twice_median = ranked(on_lines, (count + 1) // 2) + ranked(on_lines, count // 2 + 1)
    pen = op.Min(twice_median, WIDEST_PEN * size_of(mask).max().to(np.float32))
    return lines | (depth > pen + 2)


def _working_mask(ink: Value) -> Value:
    sides = size_of(ink).to(np.float64)
    scale = WORKING_SIDE / sides.max()
    size = op.Ceil(sides * scale).to(np.int64)
    solid = constant([0] * INK + [255] * (256 - INK), np.uint8)
    return choose(
        scale > 1,
        lambda: resize(ink, size, Resampling.BICUBIC).to(np.float32) >= INK - 8,
        lambda: resize(solid[ink.to(np.int32)], size, Resampling.BOX).to(np.float32) > 0,
    )


def _skeletonize(mask: Value) -> Value:
    def thin(_turn: Value, before: Value) -> tuple[Value, Value]:
        after = before
        for dropped in _THINNED:
            kept = constant(~np.isin(np.arange(256), dropped), np.float32)
            sums = op.Conv(after, _NEIGHBOURS[None, None], pads=[1, 1, 1, 1])
            after = after * kept[op.Round(sums).to(np.int32)]
        return after, (after < before).any()

    return repeat(WORKING_SIDE**2, mask.unsqueeze(0, 1), thin)[0][0]


def _depth(mask: Value) -> Value:
    """Returns each pixel's distance from the paper, found down the columns and then the rows."""
    squared = op.Where(mask > 0, np.float32(np.inf), np.float32(0))
    for _axis in range(2):
        places = arange(size_of(squared)[0]).to(np.float32)
        apart = (places.unsqueeze(1) - places).unsqueeze(2)
        squared = op.Transpose((apart * apart + squared.unsqueeze(1)).min(0), perm=[1, 0])
    return op.Sqrt(squared)


def redraw(lines: Value) -> Value:
    """Draws a mask centred and scaled to fit, bright on dark.  (H, W) -> (1, SIDE, SIDE)"""
    box = box_of(lines).to(np.float32)
    low, high = box[0], box[1] - 1
    scale = (FINE - 2 * MARGIN) / op.Max((high - low).max(), 1e-6)

    def nib(axis: int) -> Value:
        """Says which cells each row, or each column, of the mask marks.  (FINE, H or W)"""
        places = arange(size_of(lines)[axis]).to(np.float32)
        cells = op.Floor((places - ((low + high) / 2)[axis]) * scale + FINE / 2)
        return (op.Abs(np.arange(FINE, dtype=np.float32)[:, None] - cells) <= 1).to(np.float32)

    fine = nib(0) @ lines.to(np.float32) @ op.Transpose(nib(1), perm=[1, 0]) > 0
    return op.AveragePool(fine.to(np.float32).unsqueeze(0, 1), kernel_shape=[2, 2], strides=[2, 2])[
        0
    ]
