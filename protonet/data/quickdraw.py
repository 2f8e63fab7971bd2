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

from protonet.data.download import TIMEOUT, fetch, local_copy
from protonet.errors import InputError
from protonet.files.collection import Collection
from protonet.locations import ASSETS
from protonet.pictures.picture import Picture, Source
from protonet.progress import progress_bar

CREDIT = "The Quick, Draw! Dataset, by Google and the game's players (CC BY 4.0). Not screened."
ADDRESS = "https://storage.googleapis.com/quickdraw_dataset/full/simplified/"

_DOWNLOADED = 100  # drawings a category; whole files run to tens of megabytes
_ALSO_STROKES = 41  # the first bitmaps of a category repeat its strokes


@cache
def splits() -> dict[str, list[str]]:
    """The categories in "train", "val" and "test"."""
    return json.loads((ASSETS / "data" / "quickdraw-splits.json").read_bytes())


def load(split: str) -> Collection:
    """Or categories with commas between them, of which "train" is one."""
    return load_categories(splits().get(split) or split.split(","))


def load_categories(categories: Sequence[str]) -> Collection:
    collection = Collection(credit=CREDIT)
    for category in progress_bar(categories, "Quick, Draw!", unit=" categories"):
        name, sources = drawings(category)
        if name not in collection.classes:
            collection.add(name, sources)
    return collection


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
            lines = (line for line in response.iter_lines(2**14) if json.loads(line)["recognized"])
            Path(output).write_bytes(b"\n".join(islice(lines, _DOWNLOADED)))

    url = f"{ADDRESS}{quote(name)}.ndjson"
    path = fetch(f"quickdraw/{folder}/{name}.ndjson", url, None, first_lines)
    records = map(json.loads, path.read_bytes().splitlines())
    return name, [
        Source.of_strokes(
            f"{name}/{n}", [list(zip(*axes, strict=True)) for axes in record["drawing"]]
        )
        for n, record in enumerate(records, 1)
    ]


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
    return InputError(f"Quick, Draw! has no category called {category!r}")
