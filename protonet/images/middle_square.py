"""How `colour-middle` encoders frame a picture. Saved encoders learned from this, so it stays."""

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from protonet.images.framing import square_around
from protonet.images.ink import find_ink
from protonet.images.paper import find_paper
from protonet.images.picture import Picture

_SIDE = 256


def middle_square(picture: Picture, side: int) -> Image.Image:
    """Returns the square around a drawing's ink, or the middle of any other picture."""
    image = picture.image
    if _is_marks_on_paper(image):
        image = square_around(image, picture.ink_on(find_paper(image, bold=False)).box)
    return ImageOps.fit(image.convert("RGB"), (side, side), Image.Resampling.BICUBIC)


def _is_marks_on_paper(image: Image.Image) -> bool:
    """Returns whether it is a sizeable sheet with nothing on it but thin lines and even fills."""
    if max(image.size) > _SIDE * min(image.size):  # shrinking it would leave no pixels
        return False
    if max(image.size) > _SIDE:
        image = image.copy()
        image.thumbnail((_SIDE, _SIDE), Image.Resampling.BOX)
    paper = find_paper(image, bold=False)
    ink = find_ink(paper)
    if ink is None:
        return True
    contrast = np.asarray(paper.contrast)
    inked = contrast >= ink.threshold
    bare = ~ndimage.binary_dilation(inked, iterations=2)
    if paper.sheet is not None:
        if paper.sheet.mean() < 0.2:
            return False
        bare &= np.asarray(Image.fromarray(paper.sheet).resize(image.size))
    if bare.any() and contrast[bare].mean() > 0.125 * ink.threshold:
        return False
    fills = ndimage.binary_erosion(inked, iterations=3)
    if fills.sum() < 0.06 * inked.sum():
        return True
    roughness = ndimage.morphological_gradient(np.asarray(image.convert("L")), 3)[fills]
    return bool(np.median(roughness) <= (3 if fills.sum() > 0.8 * inked.sum() else 10))
