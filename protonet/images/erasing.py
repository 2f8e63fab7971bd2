"""Takes a part of a picture away, and leaves its paper or its background there."""

from contextlib import suppress

import numpy as np
from PIL import Image, ImageChops
from scipy import ndimage

from protonet.errors import InputError
from protonet.images.framing import SAME_COLOUR
from protonet.images.ink import Ink
from protonet.images.lines import INK
from protonet.images.picture import Picture

_GROUND_SIDE = 128  # light changes slowly, so the ground is found at about this size


class Eraser:
    def __init__(self, picture: Picture) -> None:
        self.picture, image = picture, picture.image
        self._ink: Ink | None = None
        if picture.kind == "drawing":
            with suppress(InputError):  # the ink may be too faint to find
                self._ink = picture.ink
        if self._ink:
            marks = Image.new("L", image.size)
            marks.paste(_at_least(self._ink.map, INK), self._ink.box)
            ground = _paper(image, marks)
        else:
            ground = _rim_colour(image)
            difference = ImageChops.difference(image, ground.resize(image.size))
            marks = _at_least(difference, SAME_COLOUR).convert("L")
        self.marks = _at_least(marks, 1)
        """White where erasing changes something: the ink, or what differs from the ground."""
        self.ground = ground
        """What erasing leaves, as a small image that is stretched over the picture."""
        self._stretched = ground.resize(image.size, Image.Resampling.BILINEAR)

    def erase(self, mask: Image.Image) -> Picture | None:
        """Returns the picture without what is white in `mask`, or None if that leaves nothing."""
        try:
            left = Picture(
                self.picture.name, Image.composite(self._stretched, self.picture.image, mask)
            )
        except InputError:
            return None
        left.kind = self.picture.kind
        if ink := self._ink:
            # Finding the paper again would take longer than the network does.
            rest = ImageChops.subtract(ink.map, mask.crop(ink.box))
            if not (box := _at_least(rest, INK).getbbox()):
                return None
            x, y = ink.box[:2]
            left.ink = Ink(
                rest.crop(box), (x + box[0], y + box[1], x + box[2], y + box[3]), ink.threshold
            )
        return left


def _at_least(image: Image.Image, level: int) -> Image.Image:
    return image.point(([0] * level + [255] * (256 - level)) * len(image.getbands()))


def _paper(image: Image.Image, ink: Image.Image) -> Image.Image:
    """Returns the sheet in its own light, with the nearest bare paper in place of the ink."""
    factor = max(image.size) // _GROUND_SIDE or 1
    inked = ndimage.binary_dilation(np.asarray(ink.reduce(factor)) > 0, iterations=2)
    if inked.all():
        return _rim_colour(image)
    nearest = ndimage.distance_transform_edt(inked, return_distances=False, return_indices=True)
    return Image.fromarray(np.asarray(image.reduce(factor))[tuple(nearest)])


def _rim_colour(image: Image.Image) -> Image.Image:
    pixels = np.asarray(image)
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return Image.fromarray(np.median(rim, axis=0).astype(np.uint8)[None, None])
