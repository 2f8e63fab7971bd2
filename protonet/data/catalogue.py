"""The data sets that have a name: NAME, or NAME:SPLIT."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from protonet.data import omniglot, photos, quickdraw, starters
from protonet.errors import InputError
from protonet.files.collection import Collection
from protonet.files.reading import read_collection


@dataclass(frozen=True)
class NamedSet:
    load: Callable[[str], Collection]
    splits: tuple[str, ...]
    """The last is what the bare name means."""
    takes_categories: bool = False


_THREE = ("train", "val", "test")
DATA_SETS = {
    "quickdraw": NamedSet(quickdraw.load, _THREE, True),
    "omniglot": NamedSet(omniglot.load, _THREE),
    "omniglot-vinyals": NamedSet(omniglot.load_vinyals, _THREE),
    "grocery": NamedSet(photos.load_grocery, ("val", "test")),
    "flowers": NamedSet(photos.load_flowers, ("val",)),
    "objects": NamedSet(photos.load_objects, ("val", "test")),
    "rubbish": NamedSet(photos.load_rubbish, ("val", "test")),
    "starter": NamedSet(starters.load, ("alphabet", "doodles")),
}


def load_data(data: str) -> Collection:
    """A folder, a zip or a project file; failing that, a named data set."""
    if Path(data).exists():
        return read_collection(data)
    name, _, split = data.partition(":")
    if name not in DATA_SETS:
        raise InputError(f"{data}: no such folder or zip, nor one of {', '.join(DATA_SETS)}")
    named = DATA_SETS[name]
    if split and split not in named.splits and not named.takes_categories:
        raise InputError(f"{data}: the splits of {name} are {', '.join(named.splits)}")
    return named.load(split or named.splits[-1])
