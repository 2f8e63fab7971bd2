"""Tells drawings, photographed ones included, from photos."""

from typing import Literal

import numpy as np
from PIL import Image
from scipy import ndimage

from protonet.pictures.ink import find_ink
from protonet.pictures.paper import find_paper

Kind = Literal["drawing", "photo"]

_SIDE = 256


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
