"""The forms in which a Python program may give a picture."""

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from protonet import limits
from protonet.errors import InputError, Message
from protonet.images.decoding import standardise
from protonet.images.picture import Picture, Source, read_file

THE_PICTURE = Message("the_picture")
PictureLike = (
    str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | NDArray[Any] | Picture | Source
)


def as_source(picture: PictureLike) -> Source:
    match picture:
        case Source():
            return picture
        case Picture():
            return Source(picture.name, lambda: picture)
        case Image.Image():
            name = str(getattr(picture, "filename", "") or THE_PICTURE)
            return Source(name, lambda: Picture(name, standardise(picture, name)))
        case str() | os.PathLike():
            return Source.of_file(os.fspath(picture), lambda: read_file(Path(picture)))
        case bytes() | bytearray() | memoryview():
            return Source.of_file(THE_PICTURE, lambda: bytes(picture))
        case object(read=read):
            # At once, as the file may be closed later, and can be read only once.
            if isinstance(picture, io.TextIOBase):
                raise InputError("file_opened_as_text")
            data = read(limits.PICTURE_BYTES.most + 1)
            return Source.of_file(str(getattr(picture, "name", THE_PICTURE)), lambda: data)
        case _ if hasattr(picture, "__array__"):
            return Source("the array", lambda: _from_array(np.asarray(picture), "the array"))
        case _:
            raise InputError("bad_picture_type", type=type(picture).__name__)


def is_one_picture(value: object) -> bool:
    """Rather than several. Paths, bytes, files and arrays can all be iterated too."""
    if hasattr(value, "__array__") and not isinstance(value, Image.Image):
        array = np.asarray(value)
        return array.dtype.kind in "biuf" and (array.ndim < 3 or _has_channels(array))
    whole = str | bytes | bytearray | memoryview
    return isinstance(value, whole) or hasattr(value, "read") or not isinstance(value, Iterable)


def _has_channels(array: NDArray[Any]) -> bool:
    return array.ndim == 3 and array.shape[-1] in (1, 3, 4)


def _from_array(array: NDArray[Any], name: str) -> Picture:
    if not array.size or not (array.ndim == 2 or _has_channels(array)):
        raise InputError("bad_array_shape", name=name, shape=array.shape)
    if array.dtype.kind in "bf" and array.max() <= 1:
        array = 255 * array.astype(np.float32)
    if array.dtype.kind not in "iuf" or not 0 <= array.min() <= array.max() <= 255:
        raise InputError("bad_array_values", name=name)
    pixels = array.round().astype(np.uint8)
    image = Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)
    return Picture(name, standardise(image, name))
