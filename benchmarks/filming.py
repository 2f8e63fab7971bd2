"""A simulated camera, as the public data has no video: photos that move, in a sensor's noise."""

import cmath

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from protonet.images.picture import encode

SIZE = (480, 360)
"""The size of the page's frames."""


def moved(image: Image.Image, movement: complex, zoom: float = 1.4) -> Image.Image:
    """Returns a view of the picture. A movement of 0.1 shifts it by a tenth, and turns it."""
    image = image.convert("RGB").resize(SIZE)
    middle = complex(*SIZE) / 2
    turn = cmath.exp(2j * movement.real + movement.imag) / zoom
    origin = middle - turn * (middle + SIZE[0] * movement)
    matrix = (turn.real, -turn.imag, origin.real, turn.imag, turn.real, origin.imag)
    ground = image.getpixel((0, 0))
    return image.transform(
        SIZE, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR, fillcolor=ground
    )


def held_up(image: Image.Image, movement: complex, room: Image.Image) -> Image.Image:
    """Returns the picture as a round object, a fifth of the frame, in a room that stays still."""
    outline = Image.new("L", SIZE)
    ImageDraw.Draw(outline).circle((SIZE[0] / 2, SIZE[1] / 2), 170, "white")
    mask = moved(outline, movement, 0.62).convert("L")
    return Image.composite(moved(image, movement, 0.62), room.convert("RGB").resize(SIZE), mask)


def filmed(view: Image.Image, rng: Generator, flicker: float = 0.03) -> bytes:
    """Returns the frame that the page would send."""
    pixels = np.asarray(view, dtype=np.float32) * (1 + rng.uniform(-flicker, flicker))
    pixels += 3 * rng.standard_normal(pixels.shape, dtype=np.float32)
    return encode(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)), "JPEG", quality=90)
