"""Many photos from a few: parts of them, and cut-outs laid on a plain board."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageChops, ImageEnhance, ImageFilter, ImageOps
from scipy import ndimage

from protonet.experiments.simulated.effects import (
    WHITE,
    as_image,
    colour,
    log_uniform,
    one_of,
    page_size,
    photographed,
    pick,
)
from protonet.images.strokes import Strokes, render_strokes


def photo(doodles: Sequence[Strokes], photos: Sequence[Image.Image], rng: Generator) -> Image.Image:
    """`doodles` give the cut-outs their outlines."""
    part = _part_of(pick(rng, photos), rng)
    if rng.random() < 0.7:
        return photographed(part, rng) if rng.random() < 0.2 else part
    outline = _silhouette(doodles, rng)
    side = round(min(part.size) * rng.uniform(0.4, 1.1))
    mask = Image.new("L", part.size)
    at = (np.subtract(part.size, side) * rng.uniform(0.2, 0.8, 2)).astype(int).tolist()
    mask.paste(outline.resize((side, side)), tuple(at))
    if rng.random() < 0.3:  # as in a shop's catalogue
        return Image.composite(part, Image.new("RGB", part.size, WHITE), mask)
    board = Image.new(
        "RGB", part.size, one_of(rng, colour(rng, 160, 250, 14), colour(rng, tint=50))
    )
    shadow = ImageChops.offset(mask, *rng.integers(-8, 9, 2).tolist())
    shadow = shadow.filter(ImageFilter.GaussianBlur(rng.uniform(1, 8)))
    board.paste((0, 0, 0), mask=ImageEnhance.Brightness(shadow).enhance(rng.uniform(0.1, 0.5)))
    return photographed(Image.composite(part, board, mask), rng)


def _silhouette(doodles: Sequence[Strokes], rng: Generator) -> Image.Image:
    """A solid one, as a thin one would be a drawing."""
    while True:
        lines = render_strokes(pick(rng, doodles), pen=int(rng.integers(16, 50)))
        inked = np.asarray(lines) < 128
        if (filled := ndimage.binary_fill_holes(inked)).sum() > 1.2 * inked.sum():
            return as_image(255 * filled)


def _part_of(whole: Image.Image, rng: Generator) -> Image.Image:
    size = np.array(whole.size) * one_of(rng, 1, rng.uniform(0.7, 1, 2), rng.uniform(0.35, 1, 2))
    corner = (whole.size - size) * rng.random(2)
    part = whole.resize(page_size(rng), Image.Resampling.BICUBIC, (*corner, *(corner + size)))
    if np.asarray(part.convert("L")).std() < 15:  # bare board alone is like bare paper
        part = whole.resize(part.size)
    part = part.rotate(90 * int(rng.integers(4)), expand=True)
    if rng.random() < 0.4:
        part = Image.merge("RGB", [part.split()[band] for band in rng.permutation(3)])
    for quality in (ImageEnhance.Color, ImageEnhance.Contrast, ImageEnhance.Brightness):
        part = quality(part).enhance(log_uniform(rng, 0.65, 1.3))
    if rng.random() < 0.06:  # bars beside it, as a video has
        return ImageOps.pad(part, page_size(rng), color=one_of(rng, "black", "white"))
    return part
