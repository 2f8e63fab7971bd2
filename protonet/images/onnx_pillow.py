"""Pillow's resizing as ONNX operators, which round just as it does.

ONNX's own Resize comes close, but an int8 network rounds differently after the least change.
An image is (channels, height, width), in bytes. Sizes and corners are (row, column).
"""

from collections.abc import Callable
from math import pi
from typing import Any

import numpy as np
from PIL.Image import Resampling

from protonet.images.onnx_graph import Value, arange, choose, constant, op, repeat, stack

Box = Value
"""[[top, left], [bottom, right]]"""

_ONE = 2**22  # Pillow's weights are whole numbers out of this


def _sinc(x: Value) -> Value:
    return op.Where(op.Equal(x, 0), 1, op.Sin(x * pi) / (x * pi))


def _hamming(x: Value) -> Value:
    window = float(np.float32(0.54)) + float(np.float32(0.46)) * op.Sin(x * pi + pi / 2)
    return op.Where(op.Abs(x) < 1, _sinc(x) * window, 0)


def _bicubic(x: Value) -> Value:
    x = op.Abs(x)
    inner, outer = (1.5 * x - 2.5) * x * x + 1, (((x - 5) * x + 8) * x - 4) * -0.5
    return op.Where(x < 1, inner, op.Where(x < 2, outer, 0))


_FILTERS: dict[Resampling, tuple[float, Callable[[Value], Value]]] = {
    Resampling.BOX: (0.5, lambda x: ((x > -0.5) & (x <= 0.5)).to(np.float64)),
    Resampling.BILINEAR: (1, lambda x: op.Max(1 - op.Abs(x), 0)),
    Resampling.HAMMING: (1, _hamming),
    Resampling.BICUBIC: (2, _bicubic),
    Resampling.LANCZOS: (3, lambda x: op.Where(op.Abs(x) < 3, _sinc(x) * _sinc(x / 3), 0)),
}
"""Each filter's reach, and its weight at a distance."""


def size_of(image: Value) -> Value:
    return op.Shape(image, start=-2)


def resize(image: Value, size: Any, resample: Resampling, box: Box | None = None) -> Value:
    """Is `Image.resize`. Its box may end within pixels."""
    size = constant(size)
    box = (stack([0, 0], size_of(image)) if box is None else box).to(np.float32)
    # Pillow rounds after each axis, and starts with the rows only if far more of them go.
    lost = size_of(image) - size.to(np.int64)
    rows_first = lost[0] > op.Max(2 * lost[1], 0)

    def along(axis: Value, image: Value) -> Value:
        return _resize_rows(image, size[axis], resample, box[0][axis], box[1][axis])

    first = (~rows_first).to(np.int64)
    halfway = along(first, choose(rows_first, lambda: image, lambda: _turned(image)))
    done = along(1 - first, _turned(halfway))
    return choose(rows_first, lambda: _turned(done), lambda: done)


def _turned(image: Value) -> Value:
    return op.Transpose(image, perm=[0, 2, 1])


def _resize_rows(image: Value, rows: Value, resample: Resampling, top: Value, end: Value) -> Value:
    reach, weight = _FILTERS[resample]
    height, rows = size_of(image)[0].to(np.float64), rows.to(np.float64)
    scale = (end - top).to(np.float64) / rows
    stretch = op.Max(scale, 1)
    centres = top.to(np.float64) + (arange(rows) + 0.5) * scale
    first = op.Max(op.Floor(centres - reach * stretch + 0.5), 0)
    last = op.Min(op.Floor(centres + reach * stretch + 0.5), height)
    taps = (last - first).max()
    sources = first + arange(taps).unsqueeze(1)  # (taps, rows)
    weights = op.Where(sources < last, weight((sources - centres + 0.5) * (1 / stretch)), 0)
    weights = op.Round(weights / weights.sum(0) * _ONE).to(np.int32).unsqueeze(2)
    sources = op.Min(sources, height - 1).to(np.int64)

    # All the taps at once would take hundreds of megabytes for a large photo.
    def add(tap: Value, total: Value) -> tuple[Value, bool]:
        return total + op.Gather(image, sources[tap], axis=1).to(np.int32) * weights[tap], True

    total = repeat(taps.to(np.int64), constant([[[_ONE // 2]]], np.int32), add)
    return op.Clip(total / _ONE, 0, 255).to(np.uint8)


def resize_with_gap(image: Value, size: Any, resample: Resampling) -> Value:
    """Is `Image.resize` with `reducing_gap=2`."""
    size, whole = constant(size), size_of(image)
    factors = op.Max(whole // (2 * size), 1)
    box = stack([0.0, 0.0], whole.to(np.float64) / factors.to(np.float64))
    return resize(reduce(image, factors), size, resample, box)


def reduce(image: Value, factors: Value) -> Value:
    """Is `Image.reduce`: the mean of each block, of which the last may be smaller.

    Pillow divides roughly by 3 and 5, and is then sometimes one level darker.
    """

    def means() -> Value:
        sums, widths = _block_sums(_turned(image), factors[1])
        sums, heights = _block_sums(_turned(sums), factors[0])
        counts = heights.unsqueeze(1) * widths
        return ((sums + op.Floor(counts / 2)) / counts).to(np.uint8)

    return choose(factors.max() > 1, means, lambda: image)


def _block_sums(image: Value, factor: Value) -> tuple[Value, Value]:
    """Returns the sum of each `factor` rows, and how many rows it has."""
    height = size_of(image)[0]
    starts = op.Range(0, height, factor)

    def add(offset: Value, total: Value) -> tuple[Value, bool]:
        rows = op.Gather(image, op.Min(starts + offset, height - 1), axis=1).to(np.float32)
        return total + rows * (starts + offset < height).to(np.float32).unsqueeze(1), True

    sums = repeat(factor, constant([[[0]]], np.float32), add)
    return sums, op.Min(height - starts, factor).to(np.float32)


def grey(image: Value) -> Value:
    """Is `convert("L")`.  (3, H, W) -> (1, H, W)"""
    weighted = image.to(np.float32) * np.array([19595, 38470, 7471], np.float32)[:, None, None]
    return ((weighted.sum(0) + 2**15) / 2**16).to(np.uint8).unsqueeze(0)


def crop(image: Value, box: Box) -> Value:
    return op.Slice(image, box[0], box[1], [-2, -1])


def crop_beyond(image: Value, box: Box, ground: Any) -> Value:
    """Crops to a box that may reach beyond the image, where it is filled with `ground`."""
    inside = []
    for axis in (0, 1):
        wanted = op.Range(box[0][axis], box[1][axis], 1)
        nearest = op.Clip(wanted, 0, size_of(image)[axis] - 1)
        image = op.Gather(image, nearest, axis=axis + 1)
        inside.append(op.Equal(wanted, nearest))
    return op.Where(inside[0].unsqueeze(1) & inside[1], image, ground)


def box_of(mask: Value) -> Box:
    """Is `getbbox` for a mask (H, W), but gives the whole of one that is empty."""
    marks = mask.to(np.float32)
    lines = marks.max(1), marks.max(0)
    starts = stack(*(op.ArgMax(line, keepdims=0) for line in lines))
    ends = stack(*(op.ArgMax(line, keepdims=0, select_last_index=1) for line in lines))
    return stack(starts, ends + 1)
