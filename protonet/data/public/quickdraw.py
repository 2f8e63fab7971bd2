"""The Quick, Draw! Dataset."""

import json
import re
from collections.abc import Sequence
from functools import cache, partial
from http import HTTPStatus
from itertools import islice
from pathlib import Path
from urllib.parse import quote

import numpy as np
import requests
from PIL import Image
from pydantic import BaseModel

from protonet.data.dataset import Dataset
from protonet.data.public.download import TIMEOUT, fetch, local_copy
from protonet.errors import InputError
from protonet.images.picture import Picture, Source
from protonet.images.strokes import Strokes
from protonet.locations import ASSETS
from protonet.progress import progress_bar

CREDIT = "The Quick, Draw! Dataset, by Google and the game's players (CC BY 4.0). Not screened."
ADDRESS = "https://storage.googleapis.com/quickdraw_dataset/full/simplified/"

_DOWNLOADED = 100  # drawings a category; whole files run to tens of megabytes
_ALSO_STROKES = 41  # the first bitmaps of a category repeat its strokes


class _Record(BaseModel):
    drawing: list[tuple[list[int | float], list[int | float]]]
    recognized: bool = True


@cache
def splits() -> dict[str, list[str]]:
    """The categories in "train", "val" and "test"."""
    return json.loads((ASSETS / "data" / "quickdraw-splits.json").read_bytes())


def categories() -> list[str]:
    return sorted(name for names in splits().values() for name in names)


def load(split: str) -> Dataset:
    """Or categories with commas between them, of which "train" is one."""
    return load_categories(splits().get(split) or split.split(","))


def load_categories(names: Sequence[str]) -> Dataset:
    dataset = Dataset(credit=CREDIT)
    for category in progress_bar(names, "Quick, Draw!", unit=" categories"):
        name, sources = drawings(category)
        if name not in dataset.classes:
            dataset.add(name, sources)
    return dataset


def drawings(category: str) -> tuple[str, list[Source]]:
    """The category as the data set spells it, and its first recognised drawings."""
    name = " ".join(category.lower().split())
    # It becomes part of a path and of a URL.
    if not re.fullmatch(r"[a-z][a-z -]{0,40}", name):
        raise _unknown(category)
    known = ((split, n) for split, names in splits().items() for n in names if n.lower() == name)
    folder, name = next(known, ("other", name))

    def first_lines(url: str, output: str, _pooch: object) -> None:
        with requests.get(url, stream=True, timeout=TIMEOUT) as response:
            if response.status_code == HTTPStatus.NOT_FOUND:
                raise _unknown(category)
            response.raise_for_status()
            lines = filter(_is_recognised, response.iter_lines(2**14))
            data = b"\n".join(islice(lines, _DOWNLOADED))
        _parse(data)
        Path(output).write_bytes(data)

    path, url = f"quickdraw/{folder}/{name}.ndjson", f"{ADDRESS}{quote(name)}.ndjson"
    file = fetch(path, url, None, first_lines)
    try:
        drawn = _parse(file.read_bytes())
    except ValueError as error:
        if local_copy():
            raise InputError("damaged_data_file", name=file) from error
        file.unlink(missing_ok=True)
        drawn = _parse(fetch(path, url, None, first_lines).read_bytes())
    return name, [Source.of_strokes(f"{name}/{n}", s) for n, s in enumerate(drawn, 1)]


def _is_recognised(line: bytes) -> bool:
    return bool(line) and _Record.model_validate_json(line).recognized


def _parse(data: bytes) -> list[Strokes]:
    """Raises a ValueError if there is no drawing, or one is cut short."""
    records = map(_Record.model_validate_json, data.splitlines() or [b""])
    return [[list(zip(*axes, strict=True)) for axes in record.drawing] for record in records]


def bitmaps() -> dict[str, list[Source]]:
    """More drawings of the training categories, where a local copy has them only at 28 x 28."""
    folder = local_copy()
    if folder is None or not (file := folder / "quickdraw" / "train_bitmaps.npz").is_file():
        return {}

    def enlarged(name: str, bitmap: np.ndarray) -> Picture:
        large = Image.fromarray(np.pad(bitmap, 2)).resize((128, 128), Image.Resampling.BICUBIC)
        return Picture(name, large.point(lambda value: 0 if value > 85 else 255))

    with np.load(file) as categories:
        return {
            name: [
                Source(name, partial(enlarged, name, bitmap)) for bitmap in drawn[_ALSO_STROKES:]
            ]
            for name, drawn in categories.items()
        }


def _unknown(category: str) -> InputError:
    return InputError("unknown_category", category=repr(category))
