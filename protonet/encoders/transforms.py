"""Each transform turns a picture into a network's input: (C, H, W), from 0 to 1."""

from collections.abc import Callable

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import Tensor
from torch.nn.functional import interpolate

from protonet.images.framing import square_around, square_box
from protonet.images.ink import Box
from protonet.images.lines import centre_lines, redraw
from protonet.images.middle_square import middle_square
from protonet.images.paper import find_paper
from protonet.images.picture import Picture

Transform = Callable[[Picture], Tensor]


def ink_lines(picture: Picture) -> Tensor:
    """Returns the ink alone, centred and in one pen width, bright on dark."""
    return torch.from_numpy(redraw(centre_lines(picture.ink.map)))[None]


def thin_ink_lines(picture: Picture) -> Tensor:
    """Is like `ink_lines`, but takes very wide strokes for shade. Saved encoders need it."""
    ink = picture.ink_on(find_paper(picture.image, bold=False))
    return torch.from_numpy(redraw(centre_lines(ink.map)))[None]


def small_ink_lines(picture: Picture) -> Tensor:
    """Returns `ink_lines` at the paper's 28 x 28.

    The paper shrinks the whole page, which suits Omniglot's one pen but not people's own pictures.
    """
    return interpolate(ink_lines(picture)[None], (28, 28), mode="bilinear", antialias=True)[0]


def grey_page(picture: Picture) -> Tensor:
    """Returns the paper's input: the whole picture at 28 x 28, bright on dark."""
    small = picture.image.convert("L").resize((28, 28), Image.Resampling.LANCZOS)
    return 1 - torch.from_numpy(np.array(small))[None] / 255


def cropped_page(picture: Picture) -> Tensor:
    """Returns the square around the dark marks of a clean scan, at 24 x 24, bright on dark."""
    marks = ImageOps.invert(picture.image.convert("L"))
    box = Image.fromarray(np.asarray(marks) > 127).getbbox()
    left, top, right, bottom = box or (0, 0, *marks.size)
    x, y, reach = (
        (left + right) // 2,
        (top + bottom) // 2,
        max(right - left, bottom - top) * 5 // 9 + 1,
    )
    square = marks.crop((x - reach, y - reach, x + reach, y + reach))
    small = square.resize((24, 24), Image.Resampling.BILINEAR)
    return torch.from_numpy(np.asarray(small) / np.float32(255))[None]


def colours(picture: Picture, side: int) -> Tensor:
    """Squeezes the whole picture into a square, so that what is at its edge counts too."""
    return _squeezed(picture.framed(), side)


def colours_with_margins(picture: Picture, side: int) -> Tensor:
    """Keeps the margins, as pretrained networks know them. Only a small subject is cut out."""
    box = subject_to_cut_out(picture)
    return _squeezed(square_around(picture.image, box) if box else picture.image, side)


def subject_to_cut_out(picture: Picture) -> Box | None:
    """Returns the box of a drawing's ink, or of a subject that is small on its plain ground."""
    if box := picture.subject():
        left, _, right, _ = square_box(box)
        if picture.kind == "drawing" or 2 * (right - left) < max(picture.image.size):
            return box
    return None


def middle_colours(picture: Picture, side: int) -> Tensor:
    """Returns the middle square alone."""
    return _channels(middle_square(picture, side))


def _squeezed(image: Image.Image, side: int) -> Tensor:
    return _channels(image.convert("RGB").resize((side, side), Image.Resampling.BICUBIC))


def _channels(image: Image.Image) -> Tensor:
    return torch.from_numpy(np.asarray(image) / np.float32(255)).permute(2, 0, 1)


def as_image(image: Tensor) -> Image.Image:
    """Returns a network's input as an image for people, with dark ink again."""
    pixels = 1 - image[0] if len(image) == 1 else image.permute(1, 2, 0)
    return Image.fromarray((pixels * 255).round().byte().numpy())
