"""What light, a camera and saving do to a picture."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Colour = tuple[int, ...]
WHITE, BLACK = (255, 255, 255), (0, 0, 0)


def pick[Item](rng: Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


def one_of(rng: Generator, *options: Any) -> Any:
    return pick(rng, options)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def colour(rng: Generator, low: int = 0, high: int = 255, tint: int = 255) -> Colour:
    """Its channels differ from one grey between `low` and `high` by `tint` at most."""
    channels = rng.integers(low, high + 1) + rng.integers(-tint, tint + 1, 3)
    return tuple(channels.clip(0, 255).tolist())


def page_size(rng: Generator) -> tuple[int, int]:
    ratio = log_uniform(rng, 0.75, 1.35)
    return round(256 * ratio), round(256 / ratio)


def clouds(rng: Generator, size: tuple[int, int], cells: tuple[int, int]) -> NDArray[np.float32]:
    """Smooth noise from about -1 to 1.  (height, width, 1)"""
    coarse = Image.fromarray(rng.uniform(-1, 1, cells).astype(np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))[..., None]


def as_image(pixels: NDArray[Any]) -> Image.Image:
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def photographed(scene: Image.Image, rng: Generator) -> Image.Image:
    """Uneven light, a shadow, glare, creases, a colour cast, blur and noise."""
    size = scene.size
    shadow = np.tanh(clouds(rng, size, (2, 3)) / log_uniform(rng, 0.02, 0.6) - rng.uniform(0, 2))
    light = (1 - one_of(rng, 0, rng.uniform(0, 0.28)) * (1 + shadow)) * rng.uniform(0.65, 1.1)
    light = light * (1 + rng.uniform(0, 0.15) * clouds(rng, size, (3, 3)))
    light = light * (1 + log_uniform(rng, 0.002, 0.04) * clouds(rng, size, (14, 14)))
    glare = one_of(rng, 0, 0, rng.uniform(0, 90)) * clouds(rng, size, (4, 4)).clip(0) ** 3
    pixels = np.asarray(scene.filter(ImageFilter.GaussianBlur(rng.uniform(0, 0.9))))
    pixels = pixels * light * rng.uniform(0.86, 1, 3) + glare
    return as_image(pixels + rng.uniform(0, 4) * rng.standard_normal(pixels.shape, np.float32))


def saved(image: Image.Image, rng: Generator) -> Image.Image:
    """Now and then it is made grey, small or a JPEG. Every kind gets the same treatment."""
    if rng.random() < 0.12:
        image = image.convert("L")
    if rng.random() < 0.25:
        side = round(log_uniform(rng, 26, 160))
        image = image.copy()
        image.thumbnail((side, side), one_of(rng, Image.Resampling.BOX, Image.Resampling.LANCZOS))
    if rng.random() < 0.4:
        file = io.BytesIO()
        image.save(file, "JPEG", quality=int(rng.integers(50, 96)))
        image = Image.open(file)
    return image
