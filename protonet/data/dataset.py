"""Named classes of pictures, wherever they came from."""

import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import torch
from torch import Tensor

from protonet.data.settings import Settings
from protonet.errors import InputError
from protonet.images.kind import Kind, even_sample, overall_kind
from protonet.images.picture import Source


@dataclass
class Dataset:
    classes: dict[str, list[Source]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    """One message for each file that was left out, with the reason."""
    credit: str = ""
    query: Source | None = None
    held_out: Source | None = None
    """The example that the query is, which must not count towards its own prototype."""
    settings: Settings | None = None
    styles: dict[str, int] = field(default_factory=dict)
    """Which colour and marker each class had in the page."""
    left_aside: dict[str, dict[str, list[Source]]] = field(default_factory=dict)
    """The classes of each split that gives no examples. Unlabelled pictures are under ""."""
    files: list[str] = field(default_factory=list)
    """The files that the classes were read from, which no output may replace."""

    def add(self, name: str, sources: list[Source]) -> str:
        """Files the pictures under the class of that name, and returns how that is spelt."""
        name = name_key(name)
        self.classes.setdefault(name, []).extend(sources)
        return name

    def sources(self) -> list[Source]:
        return [source for sources in self.classes.values() for source in sources]

    def labels(self) -> Tensor:
        """The number of each of `sources`' class."""
        sizes = torch.tensor(list(map(len, self.classes.values())), dtype=torch.long)
        return torch.arange(len(sizes)).repeat_interleave(sizes)

    def kind(self) -> Kind:
        """Returns the kind of most of the pictures. It opens only a sample of them."""
        kinds = []
        for source in even_sample(self.sources()):
            with suppress(InputError):
                kinds.append(source.open().kind)
        return overall_kind(kinds)

    def held_out_place(self) -> tuple[int, int] | None:
        """The index of `held_out`'s class, and its own index in that class."""
        for label, sources in enumerate(self.classes.values()):
            for index, source in enumerate(sources):
                if source is self.held_out:
                    return label, index
        return None

    def hold_out(self, listed: Sequence[Sequence[Source | None]], place: tuple[int, int]) -> None:
        """Makes an example the query. `listed` has None for an example whose file is missing."""
        label, index = place
        if label >= len(listed) or index >= len(listed[label]):
            raise InputError("held_out_missing")
        self.query = self.held_out = listed[label][index]

    def sample(self, classes: int, examples: int) -> "Dataset":
        """Some classes, evenly spread through the listing, with the first examples of each."""
        names = list(self.classes)
        count = min(classes, len(names))
        chosen = (names[index * len(names) // count] for index in range(count))
        return Dataset({name: self.classes[name][:examples] for name in chosen}, credit=self.credit)

    def __len__(self) -> int:
        return sum(map(len, self.classes.values()))


def name_key(name: str) -> str:
    """Names that differ only in outer spaces, or in how an accent is stored, are one class."""
    return unicodedata.normalize("NFC", name.strip())


def stored_names(version: int) -> Callable[[str], str]:
    """Gives the class that a name in a project file or a link stands for.

    In version 1, names that differed only in case were one class, under the first spelling.
    """
    first: dict[str, str] = {}
    if version > 1:
        return name_key
    return lambda name: first.setdefault(name_key(name).casefold(), name_key(name))
