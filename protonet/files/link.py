"""Drawn classes and settings as text short enough for a link; docs/formats.md describes it."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from protonet import limits
from protonet.errors import InputError, check_version, first_problem
from protonet.files.collection import Collection
from protonet.files.project import ClassName, Style
from protonet.pictures.picture import Source
from protonet.pictures.strokes import CheckedStrokes, Strokes
from protonet.settings import Settings

VERSION = 1

_GRID = 255
_Steps = list[list[Annotated[int, Field(ge=-_GRID, le=_GRID)]]]
"""For each stroke: its first x and y, then each move's."""
_STROKES = TypeAdapter[Strokes](CheckedStrokes)


class _Class(BaseModel):
    name: ClassName
    style: Style | None
    drawings: list[_Steps]


class _Contents(BaseModel):
    classes: list[_Class]
    query: _Steps | None
    settings: Settings
    credit: str


def write_link(collection: Collection) -> str | None:
    """None if it holds anything but pen strokes, or is too large."""
    query = [collection.query] if collection.query else []
    if not all(source.strokes for source in collection.sources() + query):
        return None
    contents = _Contents(
        classes=[
            _Class(name=name, style=collection.styles.get(name), drawings=list(map(_steps, drawn)))
            for name, drawn in collection.classes.items()
        ],
        query=next(map(_steps, query), None),
        settings=collection.settings or Settings(),
        credit=collection.credit,
    )
    packed = zlib.compress(contents.model_dump_json().encode(), 9)
    text = f"{VERSION}.{urlsafe_b64encode(packed).decode().rstrip('=')}"
    return text if len(text) <= limits.LINK.most else None


def read_link(text: str) -> Collection:
    limits.LINK.check(len(text), "the link")
    version, _, packed = text.partition(".")
    if version.isdecimal() and version != str(VERSION):
        check_version(int(version[:9]), VERSION, "the link")
        raise InputError("the link is damaged or cut short; copy all of it")
    try:
        unpacked = zlib.decompress(urlsafe_b64decode(f"{packed}==="))
    except (ValueError, zlib.error):
        raise InputError("the link is damaged or cut short; copy all of it") from None
    limits.check_json(unpacked, "the link")
    try:
        contents = _Contents.model_validate_json(unpacked)
        collection = Collection(credit=contents.credit, settings=contents.settings)
        for entry in contents.classes:
            name = collection.add(entry.name, [_source(entry.name, d) for d in entry.drawings])
            if entry.style is not None:
                collection.styles[name] = entry.style
        collection.query = None if contents.query is None else _source("query", contents.query)
    except ValidationError as error:
        raise InputError(f"the link: {first_problem(error)}") from None
    return collection


def _steps(source: Source) -> _Steps:
    """On a grid as fine as the picture that encoders see, without the points that add nothing."""
    from skimage.measure import approximate_polygon  # half a second that the start must not pay

    lines = [np.asarray(stroke, dtype=float) for stroke in source.strokes or []]
    points = np.concatenate(lines)
    low, scale = points.min(axis=0), _GRID / max(np.ptp(points, axis=0).max(), 1e-6)
    kept = (approximate_polygon((line - low) * scale, 0.5).round().astype(int) for line in lines)
    return [np.diff(line, axis=0, prepend=0).ravel().tolist() for line in kept]


def _source(name: str, steps: _Steps) -> Source:
    strokes = [
        list(zip(np.cumsum(moves[::2]).tolist(), np.cumsum(moves[1::2]).tolist(), strict=False))
        for moves in steps
    ]
    return Source.of_strokes(name, _STROKES.validate_python(strokes))
