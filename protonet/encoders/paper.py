"""The input of `paper` and `paper-cosine`."""

from torch import Tensor
from torch.nn.functional import interpolate

from protonet.encoders.transforms import ink_lines
from protonet.images.picture import Picture


def small_ink_lines(picture: Picture) -> Tensor:
    """Returns `ink_lines` at the paper's 28 x 28.

    The paper shrinks the whole page, which suits Omniglot's one pen but not people's own pictures.
    """
    return interpolate(ink_lines(picture)[None], (28, 28), mode="bilinear", antialias=True)[0]
