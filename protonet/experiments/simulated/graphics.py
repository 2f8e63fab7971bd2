"""Clip art, flags, screenshots, and filled or shaded sketches."""

import string
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
from scipy import ndimage

from protonet.experiments.simulated.effects import (
    BLACK,
    WHITE,
    as_image,
    clouds,
    colour,
    log_uniform,
    one_of,
    page_size,
    pick,
)
from protonet.images.strokes import Strokes, render_strokes


def graphic(
    doodles: Sequence[Strokes], photos: Sequence[Image.Image], rng: Generator
) -> Image.Image:
    style = rng.random()
    if style < 0.12:
        return pencil_sketch(pick(rng, photos), rng)
    if style < 0.26:
        return screenshot(photos, rng)
    while style < 0.56:
        sketch = coloured_in(pick(rng, doodles), rng, filled=1)
        # A doodle with nothing closed to fill is still a drawing. Its lines vanish in this filter.
        if (ndimage.maximum_filter(np.asarray(sketch.convert("L")), 12) < 230).mean() > 0.06:
            return _shaded(sketch, rng)
    return _shaded(emblem(rng, rng), rng)


def coloured_in(strokes: Strokes, rng: Generator, filled: float = 0.7) -> Image.Image:
    """As with a paint program's bucket: this share of the closed shapes gets a colour, or black."""
    lines = render_strokes(strokes, pen=int(rng.integers(3, 9)))
    regions, count = ndimage.label(np.asarray(lines) > 128)
    colours = rng.integers(0, 256, (count + 1, 3)) * (rng.random() < 0.7)
    tint = colours[-1].copy()
    colours[rng.random(count + 1) > filled] = WHITE
    colours[0], colours[regions[0, 0]] = one_of(rng, BLACK, BLACK, tint), WHITE
    return as_image(colours[regions])


def pencil_sketch(photo: Image.Image, rng: Generator) -> Image.Image:
    """A photo's edges and shadows in pencil, by the colour dodge of paint programs."""
    grey = photo.convert("L")
    blurred = np.asarray(grey.filter(ImageFilter.GaussianBlur(rng.uniform(2, 6))), dtype=float)
    shade = ((np.asarray(grey) + 4.0) / (blurred + 4)).clip(0, 1) ** rng.uniform(2, 4)
    return as_image(255 * shade).convert("RGB")


def emblem(design: Generator, rng: Generator) -> Image.Image:
    """A flag, a badge or an icon. `design` chooses its parts, and `rng` moves them a little."""
    plain = design.random() < 0.25
    palette = [BLACK, WHITE] if plain else [WHITE, *(colour(design) for _ in range(4))]
    striped = not plain and design.random() < 0.35
    image = Image.new("RGB", (512, 512), WHITE if design.random() < 0.8 else colour(design))
    canvas = ImageDraw.Draw(image)
    if striped:
        stripes, upright = int(design.integers(2, 8)), design.random() < 0.4
        for start in range(0, 512, 512 // stripes):
            band = (start, 0, 512, 512) if upright else (0, start, 512, 512)
            canvas.rectangle(band, one_of(design, *palette))
    outline = one_of(design, None, None, BLACK)
    for part in range(design.integers(1, 7)):
        first = part == 0 and not striped
        radii = design.uniform(130, 220, 2) if first else design.uniform(25, 120, 2)
        radii *= rng.uniform(0.85, 1.15, 2)
        centre = 256 + design.normal(0, 15 if first else 80, 2) + rng.normal(0, 12, 2)
        fill = palette[0 if plain else 1] if first else one_of(design, *palette)
        box, shape = [*(centre - radii), *(centre + radii)], design.integers(5)
        if shape == 0:
            canvas.ellipse(box, fill, outline, 9)
        elif shape == 1:
            canvas.circle(centre.tolist(), radii[0], fill, outline, 9)
        elif shape == 2:
            canvas.rounded_rectangle(box, design.uniform(0, 0.6) * radii.min(), fill, outline, 9)
        elif shape == 3 or first:
            turn = design.uniform(0, 360) + rng.normal(0, 6)
            corners = int(design.integers(3, 7))
            canvas.regular_polygon((*centre, radii[0]), corners, turn, fill, outline, 9)
        else:
            letter, font = one_of(design, *string.printable[:94]), _font(3 * radii[0])
            canvas.text(
                (centre[0], centre[1]), letter, fill, font, "mm", stroke_width=radii[0] // 16
            )
    return image.resize(page_size(rng), Image.Resampling.BOX)


def screenshot(photos: Sequence[Image.Image], rng: Generator) -> Image.Image:
    dark = rng.random() < 0.3
    ground, ink = ((10, 50), (190, 255)) if dark else ((232, 255), (0, 90))
    image = Image.new("RGB", (640, 480), colour(rng, *ground, 5))
    canvas = ImageDraw.Draw(image)
    canvas.rectangle(
        (0, 0, 640, rng.uniform(10, 50)), one_of(rng, colour(rng), colour(rng, tint=5))
    )
    for _ in range(rng.integers(3, 14)):
        x, y = rng.integers(0, (520, 420)).tolist()
        width, height = rng.integers((50, 16), (400, 260)).tolist()
        fill = colour(rng) if rng.random() < 0.25 else colour(rng, *ground, 8)
        edge = one_of(rng, None, colour(rng, 90, 220, 10))
        canvas.rounded_rectangle((x, y, x + width, y + height), rng.uniform(0, 8), fill, edge)
        if rng.random() < 0.08:
            image.paste(pick(rng, photos).resize((width // 2, height // 2)), (x, y))
            continue
        size, pen = log_uniform(rng, 6, 20), colour(rng, *ink, 20)
        for row in np.arange(y + 4, y + height - size, size * rng.uniform(1.3, 4))[:10].tolist():
            letters = rng.choice([*string.ascii_lowercase, *"     "], int(width / size * 1.7))
            canvas.text((x + 5, row), "".join(letters[: rng.integers(4, 90)]), pen, _font(size))
    return image.reduce(2)


def _shaded(image: Image.Image, rng: Generator) -> Image.Image:
    """Some clip art has gradients, and some icons are light on dark."""
    if rng.random() < 0.1:
        return ImageOps.invert(image)
    pixels = np.asarray(image)
    painted = (pixels < 255).any(axis=-1, keepdims=True)
    gradient = one_of(rng, 0, 0, rng.uniform(0, 45)) * clouds(rng, image.size, (3, 3))
    return as_image(pixels + painted * gradient)


def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
