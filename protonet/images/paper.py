"""Tells paper from what is on it, whatever their colours and however they are lit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops
from scipy import ndimage

Pixels = NDArray[np.uint8]

_COARSE_SIDE = 160  # light changes slowly, so the paper is estimated at this size
_WIDEST_STROKE = 19  # at that size; anything wider counts as shadow or desk
SAME_PAPER = 6


@dataclass(frozen=True)
class Paper:
    contrast: Image.Image
    """How far each pixel stands out from the paper, 0 to 255; 0 off the sheet."""
    sheet: NDArray[np.bool_] | None = None
    """Coarse mask of the sheet, where that had to be found. None for a plain background."""


def find_paper(image: Image.Image, bold: bool = True) -> Paper:
    """Takes an "L" or "RGB" picture. Unless `bold`, very wide strokes are taken for shade."""
    pixels = np.atleast_3d(np.asarray(image))
    sides = [pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]
    colour = _usual_colour(rim := np.concatenate(sides))
    if bold and max(image.size) < 2 * _WIDEST_STROKE:  # too small to tell shade from strokes
        return _plain_paper(image, colour)
    if _share(rim, colour) >= 0.97:
        plain = _plain_paper(image, colour)
        counts = plain.contrast.histogram()
        # Much that differs from the rim is a filled shape, a vignette, or a sheet on a plain desk.
        certain = colour.min() > 240 or sum(counts[SAME_PAPER:]) < 0.2 * sum(counts)
    else:
        step = max(pixels.shape) // 64 + 1
        usual = _usual_colour(sample := pixels[::step, ::step])
        if _share(sample, usual, tolerance=1) >= 0.5:
            colour = usual
        elif not (bold and _around_bold_strokes(sample, rim, colour)):
            return _lit_paper(image)
        plain, certain = _plain_paper(image, colour), _only_ink_at_rim(pixels, sides, colour)
    if certain:
        return plain
    lit = _lit_paper(image)
    return lit if np.asarray(lit.contrast).max() >= 24 else plain


def _usual_colour(pixels: Pixels) -> Pixels:
    listed = pixels.reshape(-1, pixels.shape[-1])
    return np.sort(listed, axis=0)[len(listed) // 2]


def _share(pixels: Pixels, colour: Pixels, tolerance: int = SAME_PAPER) -> float:
    return float((np.abs(pixels.astype(np.int16) - colour).max(axis=-1) <= tolerance).mean())


def _around_bold_strokes(pixels: Pixels, rim: Pixels, colour: Pixels) -> bool:
    """Spots paper by one exact colour that fills half the rim and also reaches the middle."""
    in_middle = _share(pixels[_middle(pixels.shape)], colour, tolerance=0)
    return _share(rim, colour, tolerance=0) >= 0.5 and in_middle >= 0.01


def _middle(shape: tuple[int, ...]) -> tuple[slice, ...]:
    return tuple(slice(side // 6, side - side // 6) for side in shape[:2])


def _only_ink_at_rim(pixels: Pixels, sides: list[Pixels], colour: Pixels) -> bool:
    """Tells ink at the rim from a desk, which fills a corner, or a scanner's edge, a whole side."""
    reach = max(pixels.shape) // 10 + 1
    corners = [pixels[::down, ::across][:reach, :reach] for down in (1, -1) for across in (1, -1)]
    bare = [_share(side, colour) for side in sides]
    # A tight crop touches every side, and may well fill one with a straight stroke. A scan has
    # grain, which must not pass for such a touch.
    touched = all(_share(side, colour, tolerance=40) < 1 for side in sides)
    cropped = touched and max(bare) > 0.1 and _share(pixels[::4, ::4], colour, tolerance=0) > 0.4
    return min(_share(corner, colour) for corner in corners) > 0.1 and (min(bare) > 0.1 or cropped)


def _plain_paper(image: Image.Image, colour: Pixels) -> Paper:
    background = Image.new(image.mode, image.size, tuple(colour.tolist()))
    return Paper(_strongest_band(ImageChops.difference(image, background)))


def _lit_paper(image: Image.Image) -> Paper:
    factor = max(1, round(max(image.size) / _COARSE_SIDE))
    coarse = np.atleast_3d(np.asarray(image.reduce(factor))).astype(np.float32)
    middle = _middle(coarse.shape)
    dark_ink = _marks_are_dark(coarse[middle])
    paper = _without_dark_marks(coarse) if dark_ink else 255 - _without_dark_marks(255 - coarse)
    sheet = _sheet(paper, middle)

    def enlarged(values: NDArray[np.float32]) -> Image.Image:
        small = Image.fromarray(
            (values if values.shape[2] == 3 else values[..., 0]).astype(np.uint8)
        )
        box = (0, 0, image.width / factor, image.height / factor)
        return small.resize(image.size, Image.Resampling.BILINEAR, box)

    lighter, darker = (enlarged(paper), image) if dark_ink else (image, enlarged(paper))
    difference = _strongest_band(ImageChops.subtract(lighter, darker))
    # Shade dims ink and paper alike, so contrast is relative to the light that falls there.
    light = paper.max(axis=2) + 16
    gain = np.minimum(np.median(light[sheet]) / light, 2) * sheet
    scaled = np.asarray(difference) * (
        np.asarray(enlarged(gain[..., None] * 100)) / np.float32(100)
    )
    return Paper(Image.fromarray(scaled.clip(0, 255).astype(np.uint8)), sheet)


def _marks_are_dark(coarse: NDArray[np.float32]) -> bool:
    """Judges by thin marks, which stand out from the local median as a shadow's edge does not."""
    sample = coarse[::2, ::2]
    medians = (
        ndimage.median_filter(sample, _WIDEST_STROKE, mode="nearest", axes=axis) for axis in (0, 1)
    )
    return bool(sum(((sample - median) ** 3).sum() for median in medians) <= 0)


def _without_dark_marks(coarse: NDArray[np.float32]) -> NDArray[np.float32]:
    """Applies a morphological closing. Padding the edge first keeps a strip of desk."""
    reach = _WIDEST_STROKE
    padded = np.pad(coarse, ((reach, reach), (reach, reach), (0, 0)), mode="edge")
    closed = ndimage.grey_closing(padded, (reach, reach, 1))[reach:-reach, reach:-reach]
    # This pulls the paper back from its edges, which would otherwise read as ink.
    return ndimage.minimum_filter(closed, (3, 3, 1))


def _sheet(paper: NDArray[np.float32], middle: tuple[slice, ...]) -> NDArray[np.bool_]:
    """Returns the region around the middle that no sharp edge cuts off."""
    steps = ndimage.morphological_gradient(np.log(paper + 24), (3, 3, 1)).max(axis=2)
    regions, _ = ndimage.label(steps < 0.2)
    shares = np.bincount(regions[middle].ravel(), minlength=2) / regions[middle].size
    # Hard shadows cut a sheet into pieces, so every piece of the middle is kept.
    kept = 1 + np.flatnonzero(shares[1:] >= min(0.12, shares[1:].max()))
    sheet = ndimage.binary_closing(np.pad(np.isin(regions, kept), 6, mode="edge"), iterations=5)
    sheet = ndimage.binary_fill_holes(sheet[6:-6, 6:-6])
    return sheet if sheet.any() else ~sheet


def _strongest_band(image: Image.Image) -> Image.Image:
    strongest, *others = image.split()
    for band in others:
        strongest = ImageChops.lighter(strongest, band)
    return strongest
