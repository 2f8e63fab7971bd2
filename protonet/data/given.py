"""The forms in which a Python program may give a support set, or several pictures."""

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NoReturn

from protonet import limits
from protonet.data.dataset import Dataset, name_key
from protonet.data.reading import load_data, pictures_in
from protonet.errors import InputError, Message
from protonet.images.inputs import PictureLike, is_one_picture
from protonet.images.picture import Source

Pictures = PictureLike | Iterable[PictureLike]
"""One picture or several. A folder stands for every file in it."""
SupportLike = str | os.PathLike[str] | Mapping[Any, Pictures]


def read_support(support: SupportLike) -> Dataset:
    """Reads what the commands take as SUPPORT, or a dictionary of each class's pictures."""
    if isinstance(support, str | os.PathLike):
        return load_data(os.fspath(support))
    if not isinstance(support, Mapping):
        raise InputError("bad_support_type", type=type(support).__name__)
    limits.CLASSES.check(len(support), Message("the_dictionary"))
    dataset = Dataset()
    for key, pictures in support.items():
        name = class_name(key)
        limits.NAME.check(len(name), Message("the_dictionary"))
        if not name or name in dataset.classes:
            raise InputError("class_needs_own_name", name=repr(key))
        sources = enumerate(_sources(pictures))
        dataset.add(name, [_held(source, f"{name}[{number}]") for number, source in sources])
    dataset.files = [source.name for source in dataset.sources() if source.read]
    return dataset


def class_name(key: object) -> str:
    return name_key(str(key))


def read_queries(pictures: Pictures) -> list[Source]:
    if isinstance(pictures, Sequence):
        return list(_sources(pictures))
    return [_held(source, source.name) for source in _sources(pictures)]


def _sources(pictures: Pictures) -> Iterator[Source]:
    listed: Any = [pictures] if is_one_picture(pictures) else pictures
    for picture in listed:
        yield from pictures_in(picture)


def _held(source: Source, name: str) -> Source:
    """Opens an image or an array now, as its owner may close it, or fill it with the next frame."""
    if source.read or source.strokes:
        return source
    try:
        # Each use gets a copy, so that what it works out about the picture is not kept too.
        return Source(name, partial(copy.copy, source.open()))
    except InputError as error:
        return Source(name, partial(_refuse, error, name))


def _refuse(error: InputError, name: str) -> NoReturn:
    raise type(error)(error.code, **error.values | {"name": name})
