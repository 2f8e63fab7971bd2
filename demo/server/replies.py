"""The parts of replies that several tabs share."""

from base64 import b64encode
from typing import NotRequired, TypedDict

from PIL import Image

from protonet.errors import Message
from protonet.images.kind import Kind
from protonet.images.picture import Picture, Source, encode
from protonet.images.stored_copy import stored_copy
from protonet.images.strokes import Strokes


class CodedPhrase(TypedDict):
    """A message that the page puts into its own language."""

    key: str
    values: dict[str, "CodedPhrase | str"]


Phrase = CodedPhrase | str


class ErrorReply(TypedDict):
    """The page shows `phrase`. `error` is the same in English, for other programs."""

    error: str
    phrase: Phrase


class EmptyReply(TypedDict):
    pass


class StoredPicture(TypedDict):
    """A picture as the browser keeps it: pen strokes, or a file in base64 with its thumbnail."""

    kind: Kind
    strokes: NotRequired[Strokes]
    data: NotRequired[str]
    thumbnail: NotRequired[str]


def to_phrase(text: str) -> Phrase:
    if not isinstance(text, Message):
        return text
    return {
        "key": f"error.{text.code}",
        "values": {k: to_phrase(v) for k, v in text.values.items()},
    }


def stored_picture(source: Source) -> StoredPicture:
    """Returns the picture small, upright and without metadata."""
    if source.strokes:
        return {"kind": "drawing", "strokes": source.strokes}
    original = source.read() if source.read else encode(source.open().image)
    picture = Picture.from_bytes(original, source.name)
    data = b64encode(stored_copy(picture, original)).decode()
    return {"kind": picture.kind, "data": data, "thumbnail": data_url(picture.thumbnail())}


def data_url(image: Image.Image) -> str:
    small_and_grey = image.mode == "L" or image.width <= 48
    suffix = "png" if small_and_grey else "jpeg"
    return f"data:image/{suffix};base64,{b64encode(encode(image, suffix, quality=85)).decode()}"
