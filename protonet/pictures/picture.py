"""A decoded picture, and a picture that is yet to be read."""

import io
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from protonet import limits
from protonet.errors import InputError
from protonet.pictures.decoding import decode, standardise
from protonet.pictures.framing import square_around, trimmed
from protonet.pictures.ink import Ink, find_ink
from protonet.pictures.kind import Kind, judge_kind
from protonet.pictures.paper import find_paper
from protonet.pictures.strokes import Strokes, render_strokes


@dataclass
class Picture:
    name: str
    image: Image.Image
    """Upright, opaque, "L" or "RGB", and without metadata."""
    # Not cached properties: before Python 3.12 those make every thread wait for one lock.
    _kind: Kind | None = field(default=None, init=False, repr=False)
    _ink: Ink | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        counts = self.image.histogram()
        if all(counts[start : start + 256].count(0) >= 255 for start in range(0, len(counts), 256)):
            raise self._blank()

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Picture":
        limits.PICTURE_BYTES.check(len(data), name)
        return cls(name, decode(data, name))

    @classmethod
    def from_strokes(cls, strokes: Strokes, name: str = "the drawing") -> "Picture":
        picture = cls(name, render_strokes(strokes))
        picture._kind = "drawing"
        return picture

    @property
    def kind(self) -> Kind:
        self._kind = self._kind or judge_kind(self.image)
        return self._kind

    @property
    def ink(self) -> Ink:
        self._ink = self._ink or find_ink(find_paper(self.image))
        if self._ink is None:
            raise self._blank()
        return self._ink

    def around_ink(self) -> Image.Image:
        """The square around the ink, in the picture's own colours."""
        return square_around(self.image, self.ink.box)

    def framed(self) -> Image.Image:
        """The whole picture, less its bare paper or its plain margins."""
        if self.kind == "drawing":
            with suppress(InputError):  # the ink may be too faint to find
                return self.around_ink()
        return trimmed(self.image)

    def thumbnail(self) -> Image.Image:
        # Not by Pillow's `thumbnail`, which can round a thin picture's width down to 0.
        image = self.framed()
        width, height = (max(1, side * 96 // max(96, *image.size)) for side in image.size)
        return image.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=2)

    def _blank(self) -> InputError:
        return InputError(f"{self.name}: the picture is blank")


@dataclass(frozen=True)
class Source:
    """A picture that is decoded only when needed, so that thousands fit in memory."""

    name: str
    open: Callable[[], Picture]
    strokes: Strokes | None = None
    read: Callable[[], bytes] | None = None
    """The file behind it, if there is one."""

    @classmethod
    def of_file(cls, name: str, read: Callable[[], bytes]) -> "Source":
        return cls(name, lambda: Picture.from_bytes(read(), name), read=read)

    @classmethod
    def of_strokes(cls, name: str, strokes: Strokes) -> "Source":
        return cls(name, lambda: Picture.from_strokes(strokes, name), strokes)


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
            name = str(getattr(picture, "filename", "") or "the picture")
            return Source(name, lambda: Picture(name, standardise(picture, name)))
        case str() | os.PathLike():
            return Source.of_file(os.fspath(picture), lambda: read_file(Path(picture)))
        case bytes() | bytearray() | memoryview():
            return Source.of_file("the picture", lambda: bytes(picture))
        case object(read=read):
            # At once, as the file may be closed later, and can be read only once.
            if isinstance(picture, io.TextIOBase):
                raise InputError('open the picture\'s file with mode "rb"')
            data = read(limits.PICTURE_BYTES.most + 1)
            return Source.of_file(str(getattr(picture, "name", "the picture")), lambda: data)
        case _ if hasattr(picture, "__array__"):
            return Source("the array", lambda: _from_array(np.asarray(picture), "the array"))
        case _:
            raise InputError(
                "a picture is a path, bytes, an open file, a PIL image or an array, "
                f"not {type(picture).__name__}"
            )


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
        raise InputError(
            f"{name}: its shape must be (height, width) or (height, width, 3 or 4), "
            f"not {array.shape}"
        )
    if array.dtype.kind in "bf" and array.max() <= 1:
        array = 255 * array.astype(np.float32)
    if array.dtype.kind not in "iuf" or not 0 <= array.min() <= array.max() <= 255:
        raise InputError(f"{name}: its values must run from 0 to 255, or from 0.0 to 1.0")
    pixels = array.round().astype(np.uint8)
    image = Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)
    return Picture(name, standardise(image, name))


def read_file(path: Path, limit: limits.Limit = limits.PICTURE_BYTES) -> bytes:
    try:
        limit.check(path.stat().st_size, str(path))
        if not path.is_file():
            raise InputError(f"{path}: not a file")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def encode(image: Image.Image, suffix: str = "PNG", **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, suffix, **options)
    return file.getvalue()
