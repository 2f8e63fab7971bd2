"""Doodles in any pen on any paper: painted, scanned or photographed."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageChops, ImageDraw, ImageOps

from protonet.experiments.simulated.effects import (
    BLACK,
    WHITE,
    Colour,
    as_image,
    clouds,
    colour,
    log_uniform,
    one_of,
    page_size,
    photographed,
    pick,
)
from protonet.images.strokes import Strokes, render_strokes


def drawing(
    doodles: Sequence[Strokes], photos: Sequence[Image.Image], rng: Generator
) -> Image.Image:
    """`photos` stand in for whatever lies around a sheet."""
    size = page_size(rng)
    if rng.random() < 0.5:
        ground = one_of(rng, WHITE, WHITE, WHITE, BLACK, colour(rng))
        return _cut_down(_drawn(Image.new("RGB", size, ground), ground, doodles, rng), ground, rng)
    ground = colour(rng, 20, 80, 25) if rng.random() < 0.12 else colour(rng, 190, 250, 18)
    sheet = Image.new("RGB", size, ground)
    if rng.random() < 0.35:
        _rule(sheet, ground, rng)
    drawn = _drawn(sheet.copy(), ground, doodles, rng, thickest=one_of(rng, 0.012, 0.075))
    sheet = Image.blend(sheet, drawn, one_of(rng, 1, rng.uniform(0.4, 1)))  # pencil is faint
    return photographed(_on_desk(sheet, photos, rng) if rng.random() < 0.4 else sheet, rng)


def _cut_down(page: Image.Image, ground: Colour, rng: Generator) -> Image.Image:
    """Now and then it is cropped to the ink, and made as coarse as a data set's characters."""
    inked = page.crop(ImageChops.difference(page, Image.new("RGB", page.size, ground)).getbbox())
    if rng.random() < 0.65 or max(inked.size) > 5 * min(inked.size):
        return page
    page = inked
    if rng.random() < 0.5:
        page = ImageOps.expand(page, one_of(rng, 0, max(page.size) // 6), ground)
        side = round(log_uniform(rng, 8, 64))
        page.thumbnail((side, side), one_of(rng, Image.Resampling.BOX, Image.Resampling.NEAREST))
    return page


def _drawn(
    page: Image.Image,
    ground: Colour,
    doodles: Sequence[Strokes],
    rng: Generator,
    thickest: float = 0.16,
) -> Image.Image:
    dark = sum(ground) < 330
    pens = (WHITE, colour(rng, 170, 255, 40)) if dark else (BLACK, BLACK, colour(rng, 20, 150, 12))
    ink = one_of(rng, *pens, colour(rng))
    while np.abs(np.subtract(ink, ground)).max() < 45:
        ink = colour(rng)
    width = log_uniform(rng, 0.004, thickest)
    count = one_of(rng, 1, 1, 1, 1, 2, 3) if width < 0.02 else 1
    for _ in range(count):
        side = round(min(page.size) * one_of(rng, rng.uniform(0.3, 1), rng.uniform(0.7, 1.15)))
        strokes = _exact_shapes(rng) if rng.random() < 0.15 else pick(rng, doodles)
        # A few strokes alone look like a letter, a digit or a sign.
        strokes = strokes[: one_of(rng, 1, 2, 3, *([None] * 3 if width < 0.06 else []))]
        lines = render_strokes(strokes, 3 * side, max(1, round(3 * side * width))).reduce(3)
        at = (np.subtract(page.size, side) * rng.uniform(0.2, 0.8, 2)).astype(int).tolist()
        pen = Image.new("RGB", lines.size, ink)
        if rng.random() < 0.08:
            pen = as_image(128 + 200 * np.dstack([clouds(rng, pen.size, (3, 3)) for _ in ink]))
        page.paste(pen, tuple(at), ImageOps.invert(lines))
    return page


def _exact_shapes(rng: Generator) -> Strokes:
    """Outlines from a paint program's tools: rectangles, ellipses and other polygons."""
    shapes = []
    for _ in range(one_of(rng, 1, 1, 1, 2, 3)):
        corners = one_of(rng, 3, 4, 4, 4, 5, 6, 60, 60)
        turns = (np.arange(corners + 1) + one_of(rng, 0.5, 0.5, 0, rng.random())) / corners
        outline = np.column_stack([np.sin(2 * np.pi * turns), np.cos(2 * np.pi * turns)])
        radii = rng.uniform(40, 100, one_of(rng, 1, 2))
        shapes.append([(x, y) for x, y in (rng.normal(0, 40, 2) + radii * outline).tolist()])
    return shapes


def _rule(page: Image.Image, ground: Colour, rng: Generator) -> None:
    canvas, tilt = ImageDraw.Draw(page), rng.uniform(-12, 12)
    faint = np.add(ground, rng.uniform(0.1, 0.6) * np.subtract(colour(rng, 90, 170, 50), ground))
    line, squared = tuple(faint.astype(int).tolist()), rng.random() < 0.5
    for offset in np.arange(-12, max(page.size), rng.uniform(6, 26)).tolist():
        canvas.line([(0, offset), (page.width, offset + tilt)], line)
        if squared:
            canvas.line([(offset, 0), (offset - tilt, page.height)], line)
    if rng.random() < 0.4:
        canvas.line([(25, 0), (25 - tilt, page.height)], (220, 130, 130))


def _on_desk(sheet: Image.Image, photos: Sequence[Image.Image], rng: Generator) -> Image.Image:
    size = tuple((np.array(sheet.size) * rng.uniform(1, 1.35, 2)).astype(int).tolist())
    if rng.random() < 0.4:
        desk = pick(rng, photos).resize(size)
    else:
        grain = clouds(rng, size, one_of(rng, (60, 4), (4, 60), (50, 50)))
        desk = as_image(np.array(colour(rng, 30, 200, 45)) * (1 + rng.uniform(0, 0.25) * grain))
    laid = sheet.convert("RGBA").rotate(rng.normal(0, 5), Image.Resampling.BILINEAR, expand=True)
    at = np.subtract(size, laid.size) / 2 + rng.normal(0, 9, 2)
    desk.paste(laid, tuple(at.astype(int).tolist()), laid)
    return desk
