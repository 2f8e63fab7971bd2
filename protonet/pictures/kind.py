"""Tells drawings, photographed ones included, from photos."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

import numpy as np
from PIL import Image
from scipy import ndimage

from protonet.pictures.ink import find_ink
from protonet.pictures.paper import find_paper

Kind = Literal["drawing", "photo"]

Item = TypeVar("Item")

_SIDE = 256


def overall_kind(examples: Sequence[Item], kind_of: Callable[[Item], Kind | None]) -> Kind:
    """Whether these are drawings or photos, which is also the encoder that `auto` picks.

    A third of photos is enough, as `photo` copes with drawings and `drawing` cannot with
    photos. A spread of 24 examples decides; `kind_of` gives None for an unreadable one.
    """
    count = min(len(examples), 24)
    kinds = [kind_of(examples[index * len(examples) // count]) for index in range(count)]
    return "photo" if 2 * kinds.count("photo") > kinds.count("drawing") else "drawing"


def judge_kind(image: Image.Image) -> Kind:
    """A drawing is a sizeable sheet with nothing on it but thin lines and even fills."""
    if max(image.size) > _SIDE:
        image = image.copy()
        image.thumbnail((_SIDE, _SIDE), Image.Resampling.BOX)
    paper = find_paper(image)
    ink = find_ink(paper)
    if ink is None:
        return "drawing"
    contrast = np.asarray(paper.contrast)
    inked = contrast >= ink.threshold
    bare = ~ndimage.binary_dilation(inked, iterations=2)
    if paper.sheet is not None:
        if paper.sheet.mean() < 0.2:
            return "photo"
        bare &= np.asarray(Image.fromarray(paper.sheet).resize(image.size))
    if bare.any() and contrast[bare].mean() > 0.125 * ink.threshold:
        return "photo"
    fills = ndimage.binary_erosion(inked, iterations=3)
    if fills.sum() < 0.06 * inked.sum():
        return "drawing"
    roughness = ndimage.morphological_gradient(np.asarray(image.convert("L")), 3)[fills]
    return (
        "photo"
        if np.median(roughness) > (3 if fills.sum() > 0.8 * inked.sum() else 10)
        else "drawing"
    )
