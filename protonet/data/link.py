"""Drawn classes and settings as text short enough for a link; docs/formats.md describes it."""

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from itertools import accumulate
from typing import Annotated

import numpy as np
from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from protonet import limits
from protonet.data.dataset import Dataset, stored_names
from protonet.data.project import ClassName, Place, StyleIndex
from protonet.data.settings import Settings
from protonet.errors import InputError, Message, check_version, first_problem
from protonet.images.picture import Source
from protonet.images.strokes import CheckedStrokes, Strokes

VERSION = 2

_MOST_DECIMALS = 6
_STROKES = TypeAdapter[Strokes](CheckedStrokes)


class _Drawing(BaseModel):
    """Whole numbers and small moves compress far better than coordinates do."""

    decimals: Annotated[int, Field(ge=0, le=_MOST_DECIMALS)]
    moves: list[list[Annotated[int, Field(ge=-(10**13), le=10**13)]]]
    """For each stroke: its first x and y, then each move's, in units of the last decimal."""


def _migrated(moves: object) -> object:
    """Version 1 had only the moves, on a grid of whole numbers."""
    return {"decimals": 0, "moves": moves} if isinstance(moves, list) else moves


class _Points(BaseModel):
    """A drawing with too many decimals for `_Drawing`."""

    strokes: CheckedStrokes


_Packed = Annotated[_Drawing | _Points, BeforeValidator(_migrated)]


class _Class(BaseModel):
    name: ClassName
    style: StyleIndex | None
    drawings: list[_Packed]


class _Contents(BaseModel):
    classes: list[_Class]
    query: _Packed | None
    held_out: Place | None = None
    settings: Settings
    credit: str


def write_link(dataset: Dataset) -> str | None:
    """None if it holds anything but pen strokes, or is too large."""
    place = dataset.held_out_place()
    query = [dataset.query] if dataset.query and not place else []
    if not all(source.strokes for source in dataset.sources() + query):
        return None
    contents = _Contents(
        classes=[
            _Class(name=name, style=dataset.styles.get(name), drawings=list(map(_pack, drawn)))
            for name, drawn in dataset.classes.items()
        ],
        query=next(map(_pack, query), None),
        held_out=place,
        settings=dataset.settings or Settings(),
        credit=dataset.credit,
    )
    packed = zlib.compress(contents.model_dump_json().encode(), 9)
    text = f"{VERSION}.{urlsafe_b64encode(packed).decode().rstrip('=')}"
    return text if len(text) <= limits.LINK.most else None


def read_link(text: str) -> Dataset:
    limits.LINK.check(len(text), Message("the_link"))
    version, _, packed = text.partition(".")
    if not re.fullmatch(r"[1-9][0-9]{0,8}", version):
        raise InputError("damaged_link")
    check_version(int(version), VERSION, Message("the_link"))
    try:
        unpacked = zlib.decompress(urlsafe_b64decode(f"{packed}==="))
    except (ValueError, zlib.error):
        raise InputError("damaged_link") from None
    limits.check_json(unpacked, Message("the_link"))
    try:
        contents = _Contents.model_validate_json(unpacked)
        listed = [[_unpack(c.name, drawing) for drawing in c.drawings] for c in contents.classes]
        query = _unpack("query", contents.query) if contents.query else None
    except ValidationError as error:
        raise InputError("bad_link", problem=first_problem(error)) from None
    dataset = Dataset(credit=contents.credit, query=query, settings=contents.settings)
    class_of = stored_names(int(version))
    for entry, examples in zip(contents.classes, listed, strict=True):
        name = dataset.add(class_of(entry.name), examples)
        if entry.style is not None:
            dataset.styles[name] = entry.style
    if contents.held_out:
        dataset.hold_out(listed, contents.held_out)
    return dataset


def _pack(source: Source) -> _Drawing | _Points:
    """Loses nothing, so that whoever opens the link gets the sender's numbers."""
    lines = [np.asarray(stroke, dtype=float) for stroke in source.strokes or []]
    for decimals in range(_MOST_DECIMALS + 1):
        units = [(line * 10**decimals).round().astype(np.int64) for line in lines]
        if all((u / 10**decimals == line).all() for u, line in zip(units, lines, strict=True)):
            moves = [np.diff(line, axis=0, prepend=0).ravel().tolist() for line in units]
            return _Drawing(decimals=decimals, moves=moves)
    return _Points.model_validate({"strokes": source.strokes})


def _unpack(name: str, drawing: _Drawing | _Points) -> Source:
    if isinstance(drawing, _Points):
        return Source.of_strokes(name, drawing.strokes)
    strokes = [
        [
            (x / 10**drawing.decimals, y / 10**drawing.decimals)
            for x, y in zip(accumulate(moves[::2]), accumulate(moves[1::2]), strict=False)
        ]
        for moves in drawing.moves
    ]
    return Source.of_strokes(name, _STROKES.validate_python(strokes))
