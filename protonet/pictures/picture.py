"""A decoded picture, and a picture that is yet to be read."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from protonet import limits
from protonet.errors import InputError
from protonet.pictures.decoding import decode, standardise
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
        return cls(name, render_strokes(strokes))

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

    def framed(self) -> Image.Image:
        """A photo as it is; a drawing in a square around its ink, in its own colours."""
        if self.kind == "photo":
            return self.image
        left, top, right, bottom = self.ink.box
        side = round(max(right - left, bottom - top) * 8 / 7) + 2
        paper = self.image.getpixel((max(left - 4, 0), max(top - 4, 0)))
        square = Image.new(self.image.mode, (side, side), paper)
        square.paste(self.image, ((side - left - right) // 2, (side - top - bottom) // 2))
        return square

    def thumbnail(self) -> Image.Image:
        image = self.framed().copy()
        image.thumbnail((96, 96), Image.Resampling.LANCZOS)
        return image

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


PictureLike = str | os.PathLike[str] | Image.Image | Picture | Source


def as_source(picture: PictureLike) -> Source:
    match picture:
        case Source():
            return picture
        case Picture():
            return Source(picture.name, lambda: picture)
        case Image.Image():
            name = str(getattr(picture, "filename", "") or "the picture")
            return Source(name, lambda: Picture(name, standardise(picture, name)))
        case _:
            return Source.of_file(os.fspath(picture), lambda: read_file(Path(picture)))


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
