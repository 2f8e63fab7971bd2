"""Tells whether a camera's frame shows anything that a class does not have yet.

It compares thumbnails and needs no encoder, so examples can be gathered during a download.
`python -m benchmarks.bursts` scores this rule beside others.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SIDE = 8
LEAST_DIFFERENCE = 0.11
"""95% of the simulated tremors on validation classes are below this."""


def outline(thumbnail: Image.Image, side: int = SIDE) -> NDArray[np.float64]:
    """Returns the picture blurred, which hides a hand's tremor, as a unit vector with mean 0."""
    small = thumbnail.convert("RGB").resize((side, side), Image.Resampling.BILINEAR)
    values = np.asarray(small, dtype=np.float64).ravel()
    values -= values.mean()
    return values / max(float(np.linalg.norm(values)), 1)


def difference(first: Image.Image, second: Image.Image, side: int = SIDE) -> float:
    """Returns 0 for two pictures that differ only in brightness and contrast, and 2 at most."""
    return float(np.linalg.norm(outline(first, side) - outline(second, side)))


def is_near_duplicate(thumbnail: Image.Image, others: list[Image.Image]) -> bool:
    return any(difference(thumbnail, other) < LEAST_DIFFERENCE for other in others)
