"""A decoded picture, and a picture that is yet to be read."""

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from PIL import Image

from protonet import limits
from protonet.errors import InputError
from protonet.images.decoding import decode
from protonet.images.framing import square_around, subject_on_plain_ground
from protonet.images.ink import Box, Ink, find_ink
from protonet.images.kind import Kind, predict_kind
from protonet.images.paper import Paper, find_paper
from protonet.images.strokes import THE_DRAWING, Strokes, render_strokes


@dataclass
class Picture:
    name: str
    image: Image.Image
    """Upright, opaque, "L" or "RGB", and without metadata."""

    def __post_init__(self) -> None:
        counts = self.image.histogram()
        if all(counts[start : start + 256].count(0) >= 255 for start in range(0, len(counts), 256)):
            raise self._blank()

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Picture":
        limits.PICTURE_BYTES.check(len(data), name)
        return cls(name, decode(data, name))

    @classmethod
    def from_strokes(cls, strokes: Strokes, name: str = THE_DRAWING) -> "Picture":
        picture = cls(name, render_strokes(strokes))
        picture.kind = "drawing"
        return picture

    @cached_property
    def kind(self) -> Kind:
        return predict_kind(self.image)

    @cached_property
    def ink(self) -> Ink:
        return self.ink_on(find_paper(self.image))

    def ink_on(self, paper: Paper) -> Ink:
        if (ink := find_ink(paper)) is None:
            raise self._blank()
        return ink

    def subject(self) -> Box | None:
        """Returns the box of the ink, or of what lies on a plain ground. Other photos have none."""
        if self.kind == "drawing":
            with suppress(InputError):  # the ink may be too faint to find
                return self.ink.box
        return subject_on_plain_ground(self.image)

    def framed(self) -> Image.Image:
        """Returns the whole picture, less its bare paper or its plain margins."""
        box = self.subject()
        return square_around(self.image, box) if box else self.image

    def thumbnail(self) -> Image.Image:
        # Pillow's `thumbnail` would round a very thin picture's width down to 0.
        image = self.framed()
        width, height = (max(1, side * 96 // max(96, *image.size)) for side in image.size)
        return image.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=2)

    def _blank(self) -> InputError:
        return InputError("blank_picture", name=self.name)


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


def read_file(path: Path, limit: limits.Limit = limits.PICTURE_BYTES) -> bytes:
    try:
        limit.check(path.stat().st_size, str(path))
        if not path.is_file():
            raise InputError("not_a_file", name=path)
        return path.read_bytes()
    except OSError as error:
        raise InputError("problem_with", name=path, problem=error.strerror) from error


def encode(image: Image.Image, suffix: str = "PNG", **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, suffix, **options)
    return file.getvalue()
